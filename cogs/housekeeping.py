"""Starts the background work, and calls for the chores every hour."""

import logging

import discord
from discord.ext import commands, tasks

from bot.app import Kibitz
from bot.housekeeping import Chores
from bot.privacy.retention import mark_presence

_log = logging.getLogger(__name__)


class Housekeeping(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        self._bot, self._services = bot, bot.services
        self._chores = Chores(bot.services, lambda: {server.id for server in bot.guilds})

    async def cog_load(self) -> None:
        self._hourly.start()
        self._services.following.background.start()

    async def cog_unload(self) -> None:
        self._hourly.cancel()
        await self._services.following.background.close()

    @commands.Cog.listener()
    async def on_guild_join(self, server: discord.Guild) -> None:
        await mark_presence(self._services.database, [server.id], present=True)

    @commands.Cog.listener()
    async def on_guild_remove(self, server: discord.Guild) -> None:
        await mark_presence(self._services.database, [server.id], present=False)

    @tasks.loop(hours=1)
    async def _hourly(self) -> None:
        await self._bot.wait_until_ready()
        try:
            await self._chores.run(self._hourly.current_loop)
        except Exception:
            _log.exception("Housekeeping failed; it runs again in an hour")


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Housekeeping(bot))
