"""Which members the usernames and site names in a roster or a PGN belong to."""

import asyncio
import logging
from collections.abc import Sequence
from typing import Any

import discord
from discord.http import Route

from bot.club.values import Member
from cogs._outages import OUTAGE
from cogs._people import members_among, server_of
from cogs._routes import Interaction

_log = logging.getLogger(__name__)
_PATIENCE_SECONDS, _SEARCHED = 60, 100


async def members_with_handles(
    interaction: Interaction, handles: Sequence[str]
) -> dict[str, Member]:
    """Whoever is missed is offered their entry when they first use the bot."""
    found = {}
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            # Usernames last, since each costs a request.
            for handle in sorted(handles, key=lambda handle: handle.startswith("discord:")):
                if len(members := await _members_with(interaction, handle)) == 1:
                    found[handle] = members[0]
    except (discord.HTTPException, TimeoutError, *OUTAGE) as error:
        _log.warning("Not every name in a file could be looked up: %r", error)
    return found


async def _members_with(interaction: Interaction, handle: str) -> list[Member]:
    site, _, name = handle.partition(":")
    if site != "discord":
        owners = await interaction.client.services.accounts.owners(handle)
        return await members_among(interaction.guild, owners)
    # discord.py searches only over the gateway, whose allowance the whole bot shares.
    route = Route("GET", "/guilds/{guild_id}/members/search", guild_id=server_of(interaction))
    rows: list[Any] = await interaction.client.http.request(
        route, params={"query": name, "limit": _SEARCHED}
    )
    return [
        Member(int(user["id"]), row.get("nick") or user.get("global_name") or user["username"])
        for row in rows
        if (user := row["user"])["username"].lower() == name
    ]
