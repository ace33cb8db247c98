"""One event, `permissions_changed`, for each way in which the bot may be let back in."""

import discord
from discord.ext import commands

from bot.app import Kibitz

_InAServer = discord.abc.GuildChannel | discord.Role | discord.Thread | discord.Member


class PermissionChanges(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        self._bot = bot

    @commands.Cog.listener("on_guild_channel_update")
    @commands.Cog.listener("on_guild_role_update")
    @commands.Cog.listener("on_thread_update")
    @commands.Cog.listener("on_member_update")  # Discord sends only the bot's own
    async def _updated(self, _: _InAServer, changed: _InAServer) -> None:
        self._bot.dispatch("permissions_changed", changed.guild.id)

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener("on_guild_available")
    async def _back(self, server: discord.Guild) -> None:
        if self._bot.is_ready():
            self._bot.dispatch("permissions_changed", server.id)


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(PermissionChanges(bot))
