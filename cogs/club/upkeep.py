"""Keep pinned leaderboards and rating roles in step with the ledger."""

import logging

import discord
from discord.ext import commands

from bot.app import Kibitz
from bot.club.ratings.roles import earned_roles
from bot.club.settings import ClubSettings
from cogs.common.leaderboard import View, table_reply
from cogs.common.messages import redraw
from cogs.common.outages import OUTAGE
from cogs.common.permissions import blocking
from cogs.common.standing_messages import Redrawing

_log = logging.getLogger(__name__)
_SETTLE_SECONDS = 2  # a burst of results makes one update


def why_not_assignable(server: discord.Guild | None, role_id: int) -> str | None:
    if server is None or (role := server.get_role(role_id)) is None:
        return "That role no longer exists."
    if role.is_default() or role.managed:
        return f"{role.name} is managed by Discord or by an integration, so I cannot assign it."
    if role.permissions.value & discord.Permissions.elevated().value:
        return f"{role.name} has moderation rights, so it cannot be earned by rating."
    if not server.me.guild_permissions.manage_roles:
        return "I need the Manage Roles permission to assign roles."
    if role >= server.me.top_role:
        return f"I cannot assign {role.name}: drag my role above it in Server Settings > Roles."
    return None


class Upkeep(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        self._bot, self._ledger = bot, bot.services.ledger
        self._catch_up = Redrawing(bot, "ratings", self._refresh, _SETTLE_SECONDS)
        self._granted: dict[int, dict[int, int | None]] = {}  # server -> member -> role
        self._ledger.subscribe(self._catch_up.changed)

    async def cog_unload(self) -> None:
        await self._catch_up.close()

    async def _refresh(self, server_id: int) -> None:
        settings = await self._ledger.settings(server_id)
        await self._refresh_pins(server_id, settings)
        if settings.role_bands and (server := self._bot.get_guild(server_id)):
            await self._assign_roles(server, settings.role_bands)

    async def _refresh_pins(self, server_id: int, settings: ClubSettings) -> None:
        for pool, pin in settings.pins.items():
            if blocking(self._bot, pin.channel_id):
                await self._catch_up.owe(server_id, server_id)
                continue
            reply = await table_reply(self._ledger, server_id, View(pool), 0, None)
            try:
                await redraw(self._bot, pin.channel_id, pin.message_id, reply)
            except discord.NotFound:
                _log.info("A pinned leaderboard in server %d was deleted", server_id)
                async with self._ledger.change(server_id, "settings", None) as change:
                    kept = {k: v for k, v in change.settings.pins.items() if v != pin}
                    await change.configure(pins=kept)
            except (discord.HTTPException, *OUTAGE) as error:
                _log.warning("Cannot update the leaderboard in server %d: %s", server_id, error)
                await self._catch_up.owe(server_id, server_id)

    async def _assign_roles(self, server: discord.Guild, bands: dict[int, int]) -> None:
        async with self._ledger.read(server.id) as reader:
            earned = await earned_roles(reader)
        refused = {
            role_id: why for role_id in bands if (why := why_not_assignable(server, role_id))
        }
        for why in refused.values():
            _log.warning("Server %d: %s", server.id, why)
        if any(map(server.get_role, refused)):
            await self._catch_up.owe(server.id, server.id)
        granted = self._granted.setdefault(server.id, {})
        for user_id in earned.keys() | granted.keys():
            wanted = earned.get(user_id)
            if wanted in refused or granted.get(user_id, 0) == wanted:
                continue
            try:
                member = await server.fetch_member(user_id)
                held = {r.id for r in member.roles if r.id in bands and r.id not in refused}
                await member.remove_roles(*map(discord.Object, held - {wanted}), reason="Rating")
                if wanted and wanted not in held:
                    await member.add_roles(discord.Object(wanted), reason="Rating")
            except discord.NotFound:
                pass  # they have left the server
            except (discord.HTTPException, *OUTAGE) as error:
                _log.warning("Cannot assign roles in server %d: %s", server.id, error)
                await self._catch_up.owe(server.id, server.id)
                return
            granted[user_id] = wanted
