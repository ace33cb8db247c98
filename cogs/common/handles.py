"""Which members the usernames and site names in a roster or a PGN belong to."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import discord
from discord.http import Route

from bot.club.ledger.actions import Action
from bot.club.players import claims
from bot.club.values import Member
from bot.text import counted
from cogs.common import routes
from cogs.common.messages import OUTAGE
from cogs.common.organisers import changing, reading
from cogs.common.people import members_among, server_of
from cogs.common.replies import Reply, button
from cogs.common.routes import Interaction

_log = logging.getLogger(__name__)
_PATIENCE_SECONDS, _SEARCHED = 60, 100


async def members_with_handles(
    interaction: Interaction, handles: Sequence[str]
) -> dict[str, Member]:
    """By their usernames and proofs. A link that is not proven becomes a claim.

    Whoever is missed is offered their entry when they first use the bot.
    """
    found, claimed = {}, list[tuple[Member, str]]()
    services, server = interaction.client.services, interaction.guild
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            # Usernames last, since each costs a request.
            for handle in sorted(handles, key=lambda handle: handle.startswith("discord:")):
                if handle.startswith("discord:"):
                    members = await _members_called(interaction, handle.partition(":")[2])
                else:
                    prover, claimants = await services.accounts.linkers(handle)
                    members = await members_among(server, [prover] if prover else [])
                    claimed += [(each, handle) for each in await members_among(server, claimants)]
                if len(members) == 1:
                    found[handle] = members[0]
    except (discord.HTTPException, TimeoutError, *OUTAGE) as error:
        _log.warning("Not every name in a file could be looked up: %r", error)
    if claimed:
        async with changing(interaction, Action.CLAIM) as change:
            await claims.note_links(change, claimed)
    return found


async def with_link_claims(interaction: Interaction, reply: Reply) -> Reply:
    """For an organiser who imports: a word on the links that were not taken as proof."""
    async with reading(interaction) as reader:
        waiting = await claims.open_link_claims(reader)
    if not waiting:
        return reply
    said = (
        f"Waiting for your approval: {counted(len(waiting), 'linked name')} without proof. Until "
        "then, such a name gives its member no entry, game or place."
    )
    rows = [*reply.rows, [button("See the claims", routes.CLAIMS.id(0))]]
    return replace(reply, text=f"{reply.text} {said}".strip(), rows=rows)


async def _members_called(interaction: Interaction, name: str) -> list[Member]:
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
