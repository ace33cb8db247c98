"""The line of writers at SQLite's one lock."""

import asyncio
from dataclasses import dataclass, field
from typing import Self

_MOST_ROUNDS, _ROUND_SECONDS = 20, 0.002


@dataclass
class WriteLock:
    """Waiting here is fair, where SQLite's own waiting is a lottery."""

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    waiting: int = 0


class WriteTurn:
    """One writer's hold on the lock. PostgreSQL needs none."""

    def __init__(self, at: WriteLock | None) -> None:
        self.at, self._is_held = at, False

    async def take(self) -> None:
        if self.at:
            self.at.waiting += 1
            try:
                self._is_held = await self.at.lock.acquire()
            finally:
                self.at.waiting -= 1

    async def let_others_pass(self) -> None:
        """A server's changes line up here one at a time, so one round lets only its first pass."""
        for _ in range(_MOST_ROUNDS):
            async with self:
                await asyncio.sleep(_ROUND_SECONDS)
                if not (self.at and self.at.waiting):
                    return

    def end(self) -> None:
        if self.at and self._is_held:
            self._is_held = False
            self.at.lock.release()

    async def __aenter__(self) -> Self:
        await self.take()
        return self

    async def __aexit__(self, *_: object) -> None:
        self.end()
