"""What the bot and its workers agree on. A job names a row of `work`, which holds the rest."""

import procrastinate
import sqlalchemy as sa

from bot.storage.database import Database

TASK = "analyse"
ENGINE_NOTE = "workers' engine"
HEARTBEAT_SECONDS, STALLED_SECONDS = 2, 10


async def open_queue(database: Database) -> procrastinate.App:
    """Close it with `close_async`."""
    address = database.url.set(drivername="postgresql").render_as_string(hide_password=False)
    connector = procrastinate.PsycopgConnector(conninfo=address, min_size=1, max_size=3)
    app = procrastinate.App(connector=connector)
    await app.open_async()
    async with database.write() as connection:
        await connection.execute(sa.text("SELECT pg_advisory_xact_lock(hashtext('kibitz'))"))
        if not await connection.scalar(sa.text("SELECT to_regclass('procrastinate_jobs')")):
            await app.schema_manager.apply_schema_async()
    return app
