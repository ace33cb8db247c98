"""Bring a database up to the schema that this code expects."""

from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from bot.storage.database import Database, StorageError


def alembic_config(connection: sa.Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    location = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", location.replace("%", "%%"))
    return config


def revisions() -> list[str]:
    """Every schema version, oldest first."""
    scripts = ScriptDirectory.from_config(alembic_config()).walk_revisions()
    return [script.revision for script in scripts][::-1]


async def schema_version(database: Database) -> str | None:
    """None for an empty database. Raises for one that this code must not touch."""
    if database.file:
        try:
            database.file.parent.mkdir(parents=True, exist_ok=True)
            if not database.file.exists():
                database.file.touch(mode=0o600)
        except OSError as error:
            raise StorageError(
                f"Cannot create {database.file}: {error.strerror}. Set database.url."
            ) from error
    async with database.read() as connection:
        version = await connection.run_sync(
            lambda sync: MigrationContext.configure(sync).get_current_revision()
        )
    if version not in (None, *revisions()):
        raise StorageError(
            f"The database (schema {version}) is newer than this Kibitz (schema "
            f"{revisions()[-1]}). Upgrade Kibitz, or restore a backup."
        )
    return version


async def migrate(database: Database, target: str | None = None) -> None:
    """Upgrade in one transaction, so that a failure leaves the database as it was."""
    goal = target or revisions()[-1]
    if await schema_version(database) == goal:
        return
    async with database.write() as connection:
        if not database.file:
            # Another process may be in the middle of the same upgrade.
            await connection.execute(sa.text("SET LOCAL lock_timeout = 0"))
            await connection.execute(sa.text("SELECT pg_advisory_xact_lock(hashtext('kibitz'))"))
        await connection.run_sync(lambda sync: command.upgrade(alembic_config(sync), goal))
