"""Connections and transactions, the same for SQLite and PostgreSQL."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, TypeVar

import platformdirs
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.errors import KibitzError
from bot.text import one_line

_log = logging.getLogger(__name__)
_T = TypeVar("_T")
_LOCK_SECONDS = 10
_BATCH = 1000


class StorageError(KibitzError):
    """The database failed; nothing in the transaction was kept."""


class Database:
    def __init__(self, url: str) -> None:
        self.url = sa.make_url(re.sub("^postgres:", "postgresql:", url))
        self.file = Path(self.url.database or "").expanduser() if url.startswith("sqlite") else None
        if self.file:
            target = self.url.set(drivername="sqlite+aiosqlite", database=str(self.file))
            self._engine = create_async_engine(
                target, connect_args={"timeout": _LOCK_SECONDS}, max_overflow=0, pool_size=6
            )
            sa.event.listen(self._engine.sync_engine, "connect", _prepare_sqlite)
        else:
            try:
                self._engine = create_async_engine(
                    self.url.set(drivername="postgresql+psycopg"),
                    connect_args={"connect_timeout": _LOCK_SECONDS},
                    pool_pre_ping=True,
                )
            except ImportError:
                raise StorageError('PostgreSQL needs an extra: pip install ".[postgres]"') from None
        self._engine.sync_engine.hide_parameters = True
        # SQLite has one writer; waiting here is fair, where its own waiting is a lottery.
        self._writer = asyncio.Lock() if self.file else nullcontext()

    @property
    def home(self) -> Path:
        """Where backups go unless a file is named."""
        return self.file.parent if self.file else platformdirs.user_data_path("kibitz")

    async def close(self) -> None:
        await self._engine.dispose()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        with _explained():
            async with self._engine.connect() as connection:
                yield connection

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[AsyncConnection]:
        """A connection whose queries all see the same moment."""
        async with self.read() as connection:
            if self.file:
                await connection.exec_driver_sql("BEGIN")
            else:
                await connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        """A transaction: all of it is kept, or none."""
        with _explained():
            async with self._writer, self._engine.begin() as connection:
                if self.file:
                    await connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield connection


def batches(items: Sequence[_T]) -> Iterator[Sequence[_T]]:
    """Slices small enough for one statement, and for the event loop to get a turn between."""
    return (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))


async def fetch_all(connection: AsyncConnection, query: sa.Executable) -> list[Any]:
    """Every row of a large result, without holding up the event loop."""
    rows: list[Any] = []
    async with connection.stream(query) as result:
        async for part in result.partitions(4 * _BATCH):
            rows += part
    return rows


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


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (sa.exc.IntegrityError, sa.exc.ProgrammingError):
        raise  # our bug, not the database's trouble
    except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
        cause = str(getattr(error, "orig", error))
        _log.error("The database failed: %s", one_line(cause, 300))
        if "locked" in cause:
            text = "The database is locked by another program. Nothing was changed; try again."
        elif re.search("is full|No space left", cause):
            text = "The bot's disk is full, so nothing was saved. Its host needs to free space."
        else:
            text = "The database cannot be used. Nothing was changed; the bot's log says why."
        raise StorageError(text) from error
