"""Messages that are kept true to what is stored. One that cannot be shown yet stays owed."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from bot.app import Kibitz
from bot.runtime.tasks import CatchUp
from bot.storage.database import StorageError
from bot.storage.notes import about_server, forget, recall_like, remember

_LONGEST_WAIT_SECONDS = 3600


def wait_after(failing_since: float, shortest: float) -> float:
    """As long again as it has been failing, since that Unix time."""
    return min(max(shortest, time.time() - failing_since), _LONGEST_WAIT_SECONDS)


@dataclass
class _Debt:
    server_id: int
    since: float
    retry: asyncio.TimerHandle | None = None


class Redrawing:
    """What is owed is tried again: less and less often, at each start, and when permissions change.

    `draw` is given each key that has changed, and calls `owe` if it cannot show all.
    """

    def __init__(
        self,
        bot: Kibitz,
        subject: str,
        draw: Callable[[int], Awaitable[None]],
        settle_seconds: float,
        retry_seconds: float = 60,
    ) -> None:
        self._database, self._subject, self._draw = bot.services.database, subject, draw
        self._catch_up, self._retry_seconds = CatchUp(self._attempt, settle_seconds), retry_seconds
        self._debts: dict[int, _Debt] = {}
        bot.add_listener(self._resume, "on_ready")
        bot.add_listener(self._try_in, "on_permissions_changed")

    def changed(self, key: int) -> None:
        self._catch_up.changed(key)

    def is_owed(self, key: int) -> bool:
        return key in self._debts

    async def owe(self, key: int, server_id: int) -> None:
        debt = self._debts.setdefault(key, new := _Debt(server_id, time.time()))
        if debt.retry is None:
            seconds = wait_after(debt.since, self._retry_seconds)
            debt.retry = asyncio.get_running_loop().call_later(seconds, self.changed, key)
        if debt is new:
            with suppress(StorageError):
                await remember(self._database, self._note(key, server_id), f"{key} {server_id}")

    async def close(self) -> None:
        await self._catch_up.close()
        for debt in self._debts.values():
            if debt.retry:
                debt.retry.cancel()

    async def _attempt(self, key: int) -> None:
        if (debt := self._debts.get(key)) and debt.retry:
            debt.retry.cancel()
            debt.retry = None
        try:
            await self._draw(key)
        except StorageError:
            await self.owe(key, debt.server_id if debt else key)
        if debt and debt.retry is None:
            del self._debts[key]
            with suppress(StorageError):
                await forget(self._database, self._note(key, debt.server_id))

    async def _resume(self) -> None:
        for note in await recall_like(self._database, self._note("%", "%")):
            key, server_id = map(int, note.split())
            self._debts.setdefault(key, _Debt(server_id, time.time()))
            self.changed(key)

    async def _try_in(self, server_id: int) -> None:
        for key, debt in self._debts.items():
            if debt.server_id == server_id:
                self.changed(key)

    def _note(self, key: int | str, server_id: int | str) -> str:
        return about_server(server_id, f"owed {self._subject} {key}")
