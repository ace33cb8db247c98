"""Starts the background work, and does hourly chores that keep the database bounded and true."""

import logging
from datetime import timedelta

import discord
from discord.ext import commands, tasks

from bot.app import Kibitz
from bot.club.corrections import expire_waiting
from bot.storage.privacy import erase_left_servers, known_servers, mark_presence

_log = logging.getLogger(__name__)
_HOURS_BETWEEN_AUDITS = 24


class Housekeeping(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        self._bot, self._services = bot, bot.services

    async def cog_load(self) -> None:
        self._hourly.start()
        self._services.background.start()

    async def cog_unload(self) -> None:
        self._hourly.cancel()
        await self._services.background.close()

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
            await self._tidy()
        except Exception:
            _log.exception("Housekeeping failed; it runs again in an hour")

    async def _tidy(self) -> None:
        services, database = self._services, self._services.database
        # The bot may have been added or removed while it was not running.
        known, joined = await known_servers(database), {server.id for server in self._bot.guilds}
        await mark_presence(database, known & joined, present=True)
        await mark_presence(database, known - joined, present=False)
        grace = timedelta(days=services.settings.privacy.keep_left_servers_days)
        await erase_left_servers(database, grace)
        await expire_waiting(services.ledger)
        await services.drafts.prune()
        await services.reviewer.store.prune(services.settings.review.keep)
        await database.empty_log()
        if self._hourly.current_loop % _HOURS_BETWEEN_AUDITS == 0:
            for server_id in known & joined:
                await services.ledger.audit(server_id)


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Housekeeping(bot))
