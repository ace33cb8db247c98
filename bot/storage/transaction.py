"""SQLite has one writer for all servers, so writers queue, and a long write lets others in."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Self, TypeVar

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

BATCH = 500  # rows
_MOST_SLICES = 20  # between commits, since a large commit is itself a long wait
_MOST_ROUNDS, _ROUND_SECONDS = 20, 0.002
_T = TypeVar("_T")


@dataclass
class WriteLock:
    """Waiting here is fair, where SQLite's own waiting is a lottery."""

    mutex: asyncio.Lock = field(default_factory=asyncio.Lock)
    waiting: int = 0


class WriteTurn:
    """One writer's hold on the lock. PostgreSQL needs none."""

    def __init__(self, lock: WriteLock | None) -> None:
        self.lock, self._is_held = lock, False

    async def take(self) -> None:
        if self.lock:
            self.lock.waiting += 1
            try:
                self._is_held = await self.lock.mutex.acquire()
            finally:
                self.lock.waiting -= 1

    async def let_others_pass(self) -> None:
        """A server's changes line up here one at a time, so one round lets only its first pass."""
        for _ in range(_MOST_ROUNDS):
            async with self:
                await asyncio.sleep(_ROUND_SECONDS)
                if not (self.lock and self.lock.waiting):
                    return

    def end(self) -> None:
        if self.lock and self._is_held:
            self._is_held = False
            self.lock.mutex.release()

    async def __aenter__(self) -> Self:
        await self.take()
        return self

    async def __aexit__(self, *_: object) -> None:
        self.end()


class Transaction:
    """On SQLite, standing aside commits what there is so far. On PostgreSQL it does nothing.

    So work that stands aside can be repeated, or sets a `guard` that lets it be taken back.
    """

    def __init__(
        self,
        connection: AsyncConnection,
        turn: WriteTurn | None = None,
        begin: Callable[[float], Awaitable[None]] | None = None,
    ) -> None:
        self.connection, self._turn, self._begin = connection, turn or WriteTurn(None), begin
        self.guard: Callable[[], AbstractAsyncContextManager[None]] = nullcontext
        self._slices = 0

    @asynccontextmanager
    async def aside(self) -> AsyncIterator[None]:
        """Let others write, while this one only reads or computes."""
        if not (self._turn.lock and self._begin):
            yield
            return
        async with self.guard():
            await self.connection.commit()
            self._turn.end()
            yield
            since, self._slices = time.monotonic(), 0
            await self._turn.take()
            await self._begin(since)

    async def give_way(self) -> None:
        """Call this between the slices of a long write."""
        self._slices += 1
        if self._turn.lock and (self._turn.lock.waiting or self._slices >= _MOST_SLICES):
            async with self.aside():
                await self._turn.let_others_pass()

    async def slices(self, items: Sequence[_T], size: int = BATCH) -> AsyncIterator[Sequence[_T]]:
        for start in range(0, len(items), size):
            if start:
                await self.give_way()
            yield items[start : start + size]

    async def delete(self, table: sa.Table, *conditions: sa.ColumnElement[bool]) -> None:
        some = sa.select(*table.primary_key).where(*conditions).limit(BATCH)
        statement = table.delete().where(sa.tuple_(*table.primary_key).in_(some.correlate(None)))
        while (await self.connection.execute(statement)).rowcount == BATCH:
            await self.give_way()
