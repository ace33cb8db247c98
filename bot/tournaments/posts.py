"""Which messages show an event, and which events have changed since they were drawn."""

import json
from dataclasses import asdict, dataclass
from datetime import timedelta

import sqlalchemy as sa

from bot.club.boards.lookup import IS_RUNNING
from bot.storage.database import Database
from bot.storage.notes import about_server, recall_like, remember
from bot.storage.tables import now, rounds, tournaments

_IS_STALE = tournaments.c.revision != tournaments.c.shown_revision


@dataclass(frozen=True)
class Post:
    subject: str  # such as "round 17"
    channel_id: int
    begun_at: float  # noted before it is sent, so that a kill in between can be made good
    message_id: int | None = None
    digest: str = ""  # of what it shows

    async def note(self, database: Database, server_id: int, event_id: int) -> None:
        key = about_server(server_id, f"event {event_id} {self.subject}")
        await remember(database, key, json.dumps(asdict(self)))


async def posts_of(database: Database, server_id: int, event_id: int) -> dict[str, Post]:
    notes = await recall_like(database, about_server(server_id, f"event {event_id} %"))
    return {post.subject: post for post in (Post(**json.loads(note)) for note in notes)}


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
