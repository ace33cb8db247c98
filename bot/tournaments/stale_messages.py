"""Which events have changed since their messages were drawn."""

from datetime import timedelta

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.tables import now, rounds, tournaments
from bot.tournaments.boards.lookup import IS_RUNNING

_IS_STALE = tournaments.c.revision != tournaments.c.shown_revision


async def stale_events(database: Database, server_id: int | None = None) -> dict[int, int]:
    """Their servers, by id."""
    query = sa.select(tournaments.c.id, tournaments.c.server_id).where(_IS_STALE)
    query = query.filter_by(server_id=server_id) if server_id else query
    async with database.read() as connection:
        return {row.id: row.server_id for row in await connection.execute(query.order_by("id"))}


async def mark_shown(database: Database, event_id: int, revision: int) -> None:
    async with database.write() as connection:
        shown = tournaments.update().filter_by(id=event_id)
        await connection.execute(shown, {"shown_revision": revision})


async def mark_overdue(database: Database) -> None:
    """Rounds whose time is up become so, once."""
    query = (
        sa.select(*rounds.c["id", "tournament_id", "published_at"], tournaments.c.round_days)
        .join(tournaments)
        .where(rounds.c.is_published, ~rounds.c.is_overdue, rounds.c.published_at.is_not(None))
        .where(tournaments.c.round_days > 0)
    )
    running = sa.select(tournaments.c.id).where(IS_RUNNING).correlate(None)
    async with database.read() as connection:
        rows = (await connection.execute(query.where(rounds.c.tournament_id.in_(running)))).all()
    for row in rows:
        if row.published_at + timedelta(days=row.round_days) < now():
            async with database.write() as connection:
                await connection.execute(rounds.update().filter_by(id=row.id), {"is_overdue": True})
                touched = tournaments.update().filter_by(id=row.tournament_id)
                await connection.execute(touched.values(revision=tournaments.c.revision + 1))
