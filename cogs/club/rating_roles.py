"""Give members the roles that their ratings have earned."""

import logging

import discord

from bot.club.ledger.ledger import Ledger
from bot.club.ratings.roles import earned_roles
from cogs.common.messages import OUTAGE

_log = logging.getLogger(__name__)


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


class RatingRoles:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._granted: dict[int, dict[int, int | None]] = {}  # server -> member -> role

    async def assign(self, server: discord.Guild, bands: dict[int, int]) -> bool:
        """False if it is to be tried again."""
        async with self._ledger.read(server.id) as reader:
            earned = await earned_roles(reader)
        refused = {
            role_id: why for role_id in bands if (why := why_not_assignable(server, role_id))
        }
        for why in refused.values():
            _log.warning("Server %d: %s", server.id, why)
        granted = self._granted.setdefault(server.id, {})
        for user_id in earned.keys() | granted.keys():
            wanted = earned.get(user_id)
            if wanted in refused or granted.get(user_id, 0) == wanted:
                continue
            try:
                member = await server.fetch_member(user_id)
                has = {r.id for r in member.roles if r.id in bands and r.id not in refused}
                await member.remove_roles(*map(discord.Object, has - {wanted}), reason="Rating")
                if wanted and wanted not in has:
                    await member.add_roles(discord.Object(wanted), reason="Rating")
            except discord.NotFound:
                pass  # they have left the server
            except (discord.HTTPException, *OUTAGE) as error:
                _log.warning("Cannot assign roles in server %d: %s", server.id, error)
                return False
            granted[user_id] = wanted
        return not any(map(server.get_role, refused))  # a deleted role does not come back
