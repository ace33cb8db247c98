"""Connections and transactions, the same for SQLite and PostgreSQL."""

import asyncio
import logging
import re
import shutil
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import chain
from math import inf
from pathlib import Path
from typing import Any, Self, TypeVar, TypeVarTuple

import platformdirs
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.errors import KibitzError
from bot.storage.transaction import BATCH, Transaction, WriteLock, WriteTurn
from bot.text import one_line

_log = logging.getLogger(__name__)
_T = TypeVar("_T")
_Row = TypeVarTuple("_Row")
_LOCK_SECONDS = 10
_LOCK_NOT_AVAILABLE = "55P03"  # PostgreSQL's code, in any language
# When this task last began and ended such a wait: a command's next query goes on counting from it.
_held_up = ContextVar("held_up", default=(0.0, -inf))
_SAME_COMMAND_SECONDS = 1
_PARTS_AT_FULL_SPEED = 10
_SPARE_BYTES = 100_000_000
_DISK_FULL = "The bot's disk is full, so nothing was saved. Its host needs to free space."


class StorageError(KibitzError):
    """The database failed; nothing in the transaction was kept."""


class Database:
    def __init__(self, url: str) -> None:
        self.url = sa.make_url(re.sub("^postgres:", "postgresql:", url))
        self.file = Path(self.url.database or "").expanduser() if url.startswith("sqlite") else None
        if self.file:
            self._engine = self._sqlite_engine(max_overflow=0, pool_size=6)
            # Long writes keep their connections while they stand aside, so there is no limit.
            self._writing = self._sqlite_engine(max_overflow=-1, pool_size=2)
        else:
            try:
                self._engine = self._writing = create_async_engine(
                    self.url.set(drivername="postgresql+psycopg"),
                    connect_args={"connect_timeout": _LOCK_SECONDS},
                    pool_pre_ping=True,
                    pool_timeout=_LOCK_SECONDS,
                    hide_parameters=True,
                )
            except ImportError:
                raise StorageError('PostgreSQL needs an extra: pip install ".[postgres]"') from None
        self._lock = WriteLock()
        self._locked_out_at = 0.0

    def _sqlite_engine(self, **pool: int) -> AsyncEngine:
        target = self.url.set(drivername="sqlite+aiosqlite", database=str(self.file))
        engine = create_async_engine(
            target, connect_args={"timeout": _LOCK_SECONDS}, hide_parameters=True, **pool
        )
        sa.event.listen(engine.sync_engine, "connect", _prepare_sqlite)
        return engine

    @property
    def home(self) -> Path:
        """Where backups go unless a file is named."""
        return self.file.parent if self.file else platformdirs.user_data_path("kibitz")

    async def close(self) -> None:
        await self._engine.dispose()
        await self._writing.dispose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def read(self) -> AbstractAsyncContextManager[AsyncConnection]:
        return self._reading(one_moment=False)

    def snapshot(self) -> AbstractAsyncContextManager[AsyncConnection]:
        """A connection whose queries all see the same moment."""
        return self._reading(one_moment=True)

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        """A transaction: all of it is kept, or none."""
        async with self.transaction() as transaction:
            yield transaction.connection

    @asynccontextmanager
    async def transaction(self, since: float | None = None) -> AsyncIterator[Transaction]:
        """A write that may be long. `since` is when its caller began to wait, by monotonic time."""
        since = since or time.monotonic()
        with self._explained():
            async with (
                WriteTurn(self._lock if self.file else None) as turn,
                self._writing.connect() as connection,
            ):
                await self._begin(connection, since)
                yield Transaction(connection, turn, partial(self._begin, connection))
                await connection.commit()

    async def execute(self, statement: sa.Executable, values: Any = None) -> sa.CursorResult[Any]:
        """One write, in a transaction of its own."""
        async with self.write() as connection:
            return await connection.execute(statement, values)

    async def fetch(self, query: sa.Select[*_Row] | sa.CompoundSelect[*_Row]) -> sa.Result[*_Row]:
        async with self.read() as connection:
            return await connection.execute(query)

    async def scalar(self, query: sa.Select[_T]) -> _T | None:
        return (await self.fetch(query)).scalar()

    async def scalars(self, query: sa.Select[_T]) -> list[_T]:
        return list((await self.fetch(query)).scalars())

    def require_spare_room(self) -> None:
        """Even deleting takes space, so a write that may have to be taken back must leave some."""
        if self.file and shutil.disk_usage(self.file.parent).free < _SPARE_BYTES:
            raise KibitzError(_DISK_FULL)

    async def empty_log(self) -> bool:
        """SQLite's log keeps old rows until it is emptied. False if a reader still needs it."""
        if not self.file:
            return True
        with self._explained():
            async with WriteTurn(self._lock), self._writing.connect() as connection:
                await connection.exec_driver_sql("PRAGMA busy_timeout = 50")
                emptied = await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
                return not emptied.scalar()

    @asynccontextmanager
    async def _reading(self, one_moment: bool) -> AsyncIterator[AsyncConnection]:
        since = time.monotonic()
        with self._explained():
            async with self._engine.connect() as connection:
                if not self.file:
                    if one_moment:
                        await connection.execution_options(isolation_level="REPEATABLE READ")
                    await self._begin(connection, since)
                elif one_moment:
                    await connection.exec_driver_sql("BEGIN")
                yield connection

    async def _begin(self, connection: AsyncConnection, since: float) -> None:
        """Time spent in line behind somebody who was locked out counts as waiting for the lock."""
        now, (began, ended) = time.monotonic(), _held_up.get()
        began = began if since - ended < _SAME_COMMAND_SECONDS else since
        if self._locked_out_at > since:
            _held_up.set((began, now))
        waited = now - began if self._locked_out_at > began else 0
        milliseconds = max(1, round(1000 * (_LOCK_SECONDS - waited)))
        if self.file:
            await connection.exec_driver_sql(f"PRAGMA busy_timeout = {milliseconds}")
            await connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            await connection.exec_driver_sql(f"SET LOCAL lock_timeout = {milliseconds}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.IntegrityError, sa.exc.ProgrammingError):
            raise  # our bug, not the database's trouble
        except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
            cause = str(getattr(error, "orig", error))
            _log.error("The database failed: %s", one_line(cause, 300))
            if "locked" in cause or getattr(error.__cause__, "sqlstate", "") == _LOCK_NOT_AVAILABLE:
                self._locked_out_at = time.monotonic()
                text = "The database is locked by another program. Nothing was changed; try again."
            elif isinstance(error, sa.exc.TimeoutError):
                text = "The database is locked or busy. Nothing was changed; try again."
            elif re.search("is full|No space left", cause):
                text = _DISK_FULL
            else:
                text = "The database cannot be used. Nothing was changed; the bot's log says why."
            raise StorageError(text) from error


def batches(items: Sequence[_T]) -> Iterator[Sequence[_T]]:
    """Slices small enough for one statement, and for the event loop to get a turn between."""
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))


async def fetch_parts(
    connection: AsyncConnection, query: sa.Executable, keep: Callable[[Sequence[Any]], _T]
) -> list[_T]:
    """A large result, as what `keep` makes of each part."""
    kept: list[_T] = []
    async with connection.stream(query) as result:
        began = time.monotonic()
        async for part in result.partitions(2 * BATCH):
            kept.append(keep(part))
            if len(kept) > _PARTS_AT_FULL_SPEED:
                # Fetching takes the interpreter for every row, so leave it to others half the time.
                await asyncio.sleep(time.monotonic() - began)
            began = time.monotonic()
    return kept


async def fetch_all(connection: AsyncConnection, query: sa.Executable) -> list[Any]:
    """Every row of a large result, without holding up the event loop."""
    return list(chain.from_iterable(await fetch_parts(connection, query, list)))


async def find_ids(
    transaction: Transaction, table: sa.Table, condition: sa.ColumnElement[bool]
) -> list[Any]:
    """For rows that no index finds: others may write during the search."""
    async with transaction.aside():
        rows = await fetch_all(transaction.connection, sa.select(table.c.id).where(condition))
    return [row.id for row in rows]


async def count_rows(connection: AsyncConnection, *conditions: sa.ColumnElement[bool]) -> int:
    return await connection.scalar(sa.select(sa.func.count()).where(*conditions)) or 0


async def upsert(
    connection: AsyncConnection,
    table: sa.Table,
    rows: Sequence[Mapping[str, Any]],
    update: Sequence[str] = (),
) -> None:
    """Insert rows. Where the primary key exists, set the `update` columns and keep the others."""
    dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
    statement = dialect.insert(table)
    if update:
        values = {name: statement.excluded[name] for name in update}
        statement = statement.on_conflict_do_update(index_elements=table.primary_key, set_=values)
    else:
        statement = statement.on_conflict_do_nothing()
    for batch in batches(rows):
        await connection.execute(statement, batch)


def _prepare_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None  # transactions begin where we say
    cursor = connection.cursor()
    for pragma in ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
