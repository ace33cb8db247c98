"""What the bot and its workers agree on. A job names a row of `work`, which holds the rest."""

import procrastinate
import psycopg
import sqlalchemy as sa

from bot.storage.database import Database, StorageError

TASK = "analyse"
ENGINE_NOTE = "workers' engine"
HEARTBEAT_SECONDS, STALLED_SECONDS = 2, 10
OUTAGE = (StorageError, procrastinate.exceptions.ConnectorException, psycopg.OperationalError)
_WAIT_SECONDS = 5


async def open_queue(database: Database) -> procrastinate.App:
    """Close it with `close_async`."""
    url = database.url
    # By name: the two libraries read a password in an address differently.
    given = url.translate_connect_args(username="user", database="dbname") | dict(url.query)
    connector = procrastinate.PsycopgConnector(
        kwargs={"connect_timeout": _WAIT_SECONDS, **given},
        min_size=1,
        max_size=3,
        timeout=_WAIT_SECONDS,
        reconnect_timeout=_WAIT_SECONDS,  # or the pauses between its attempts grow to minutes
    )
    app = procrastinate.App(connector=connector)
    try:
        async with database.write() as connection:
            await app.open_async()
            await connection.execute(sa.text("SELECT pg_advisory_xact_lock(hashtext('kibitz'))"))
            if not await connection.scalar(sa.text("SELECT to_regclass('procrastinate_jobs')")):
                await app.schema_manager.apply_schema_async()
    except BaseException:
        await app.close_async()
        raise
    return app
