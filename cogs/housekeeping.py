"""Starts the background work, and does hourly chores that keep the database bounded and true."""

import asyncio
import logging
import math
import random
from datetime import timedelta

import discord
from discord.ext import commands, tasks

from bot.app import Kibitz
from bot.club.results.corrections import expire_waiting
from bot.privacy.stored import erase_left_servers, known_servers, mark_presence

_log = logging.getLogger(__name__)
_HOUR, _HOURS_BETWEEN_AUDITS, _FEWEST_AUDITS = 3600, 24, 50


class Housekeeping(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        self._bot, self._services = bot, bot.services
        self._next_audits: dict[int, int] = {}  # by server, in hours since the start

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
        await services.review.reviewer.store.prune(services.settings.review.keep)
        await database.empty_log()
        await self._audit_some(known & joined)

    async def _audit_some(self, server_ids: set[int]) -> None:
        """Each once a day, spread over its hours. A half-done change goes first."""
        hour = self._hourly.current_loop
        due = [key for key in server_ids if self._next_audits.get(key, 0) <= hour]
        random.shuffle(due)  # or frequent restarts would leave the same ones out
        some = due[: max(_FEWEST_AUDITS, math.ceil(len(server_ids) / _HOURS_BETWEEN_AUDITS))]
        for server_id in await self._services.ledger.half_changed() & server_ids:
            await self._services.ledger.audit(server_id)
        for server_id in some:
            await self._services.ledger.audit(server_id)
            self._next_audits[server_id] = hour + _HOURS_BETWEEN_AUDITS
            if len(due) > _FEWEST_AUDITS:
                await asyncio.sleep(_HOUR / 2 / len(some))


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Housekeeping(bot))
