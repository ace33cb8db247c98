"""The hourly chores that keep the database bounded and true."""

import asyncio
import math
import random
from collections.abc import Callable

from bot.privacy.retention import drop_expired, known_servers, mark_presence
from bot.services import Services

_HOUR, _HOURS_BETWEEN_AUDITS, _FEWEST_AUDITS = 3600, 24, 50


class Chores:
    def __init__(self, services: Services, joined_servers: Callable[[], set[int]]) -> None:
        self._services, self._joined_servers = services, joined_servers
        self._next_audits: dict[int, int] = {}  # the hour, by server

    async def run(self, hour: int) -> None:
        """The hour is counted from the bot's start."""
        database = self._services.database
        # The bot may have been added or removed while it was not running.
        known, joined = await known_servers(database), self._joined_servers()
        await mark_presence(database, known & joined, present=True)
        await mark_presence(database, known - joined, present=False)
        await drop_expired(self._services)
        await self._audit_some(known & joined, hour)

    async def _audit_some(self, server_ids: set[int], hour: int) -> None:
        """Each once a day, spread over its hours. A half-done change goes first."""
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
