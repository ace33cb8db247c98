"""Consistent copies of a database. A backup is a SQLite file, whatever it was taken from."""

import asyncio
import os
import secrets
from pathlib import Path

import sqlalchemy as sa

from bot.storage.database import Database, StorageError
from bot.storage.migrate import migrate, revisions, schema_version
from bot.storage.tables import now

_ROWS_AT_ONCE = 500


async def open_database(database: Database) -> Path | None:
    """Migrate to this code's schema. Returns the backup taken first, if there was data to keep."""
    version, saved = await schema_version(database), None
    if version not in (None, revisions()[-1]):
        saved = await back_up(database, default_backup_path(database, f"schema-{version}"))
    await migrate(database)
    return saved


def default_backup_path(database: Database, label: str = "backup") -> Path:
    """With a random ending, as two bots that start in one second may share the folder."""
    return database.home / f"kibitz-{label}-{now():%Y%m%d-%H%M%S}-{secrets.token_hex(3)}.db"


async def back_up(database: Database, target: Path) -> Path:
    """The file appears only once it is whole. The bot may be running."""
    if (database.file and not await _exists(database.file)) or not await schema_version(database):
        raise StorageError(f"There is no Kibitz database at {database.url}. Check database.url.")
    if await _exists(target):
        raise StorageError(f"{target} exists already. Name a new file.")
    partial = target.with_name(f"{target.name}.{os.getpid()}.part")
    try:
        async with Database(f"sqlite:///{partial}") as copy:
            await _copy(database, copy)
        partial.rename(target)
    finally:
        partial.unlink(missing_ok=True)
    return target


async def restore(backup: Path, database: Database) -> None:
    """Fill an empty database, SQLite or PostgreSQL, from a backup or any Kibitz SQLite file."""
    if not await _exists(backup):
        raise StorageError(f"There is no file at {backup}.")
    async with Database(f"sqlite:///{backup}") as source:
        if not await schema_version(source):
            raise StorageError(f"{backup} is not a Kibitz database.")
        await _copy(source, database)


async def _copy(source: Database, target: Database) -> None:
    version = await schema_version(source)
    not_empty = StorageError(f"{target.url} is not empty. Point database.url at a new database.")
    if await schema_version(target) not in (None, version):
        raise not_empty
    await migrate(target, version)
    async with source.snapshot() as reading, target.write() as writing:
        # Reflected, because the schema may be older than this code's.
        schema = sa.MetaData()
        await writing.run_sync(lambda sync: schema.reflect(sync, only=_is_ours))
        for table in schema.sorted_tables:
            if await writing.scalar(sa.select(sa.func.count()).select_from(table)):
                raise not_empty
            for column in table.columns:
                column.type = column.type.as_generic()
            async with reading.stream(table.select()) as rows:
                async for part in rows.mappings().partitions(_ROWS_AT_ONCE):
                    await writing.execute(table.insert(), [dict(row) for row in part])
            if not target.file and "id" in table.c and isinstance(table.c.id.type, sa.Integer):
                sequence = sa.func.pg_get_serial_sequence(table.name, "id")
                highest = sa.func.max(table.c.id)
                await writing.execute(sa.select(sa.func.setval(sequence, highest)))


async def _exists(path: Path) -> bool:
    return await asyncio.to_thread(path.exists)


def _is_ours(table: str, _: sa.MetaData) -> bool:
    return not table.startswith(("alembic_", "procrastinate_"))
