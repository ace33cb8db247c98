"""SQLite has one writer for all servers, so a long write has to let the others in."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from typing import TypeVar

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.write_lock import WriteTurn

BATCH = 500  # rows
_MOST_SLICES = 20  # between commits, since a large commit is itself a long wait
_T = TypeVar("_T")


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
        if not (self._turn.at and self._begin):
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
        if self._turn.at and (self._turn.at.waiting or self._slices >= _MOST_SLICES):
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
