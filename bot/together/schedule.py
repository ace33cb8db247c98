"""When a server's daily puzzle and weekly digest are due, by its own clock, and only once."""

import json
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, time, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from bot.club.settings import ClubSettings
from bot.storage.database import Database
from bot.storage.notes import about_server, recall, remember
from bot.storage.tables import servers

_A_WEEK = timedelta(days=7)


class Regular(StrEnum):
    PUZZLE = "puzzle"
    DIGEST = "digest"

    def channel(self, settings: ClubSettings) -> int | None:
        return settings.puzzle_channel if self is Regular.PUZZLE else settings.digest_channel

    def last_time(self, settings: ClubSettings, at: datetime) -> datetime:
        """The latest that it was due, up to `at`, in the server's zone."""
        zone = ZoneInfo(settings.timezone)
        today = at.astimezone(zone).date()
        days = (today - timedelta(days=back) for back in range(9))
        its_days = (d for d in days if self is Regular.PUZZLE or d.weekday() == settings.digest_day)
        times = (datetime.combine(day, time(settings.posting_hour), zone) for day in its_days)
        return next(each for each in times if each.timestamp() <= at.timestamp())

    def next_time(self, settings: ClubSettings, at: datetime) -> datetime:
        return self.last_time(settings, at) + (timedelta(1) if self is Regular.PUZZLE else _A_WEEK)


# Between two posts, when the time is changed. Up to the longest, a digest leaves no news out.
_SHORTEST = {Regular.PUZZLE: timedelta(hours=12), Regular.DIGEST: timedelta(days=4)}
_LONGEST = timedelta(days=11)


@dataclass(frozen=True)
class Slot:
    """One day's or one week's post. Times are Unix times."""

    day: int  # an ordinal, by the server's clock
    start: float  # of the news that it covers
    end: float
    begun_at: float | None = None  # noted before it is sent, so that a kill can be made good
    is_done: bool = False

    @property
    def span(self) -> tuple[datetime, datetime]:
        return datetime.fromtimestamp(self.start, UTC), datetime.fromtimestamp(self.end, UTC)


class Schedule:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def servers(self) -> dict[int, ClubSettings]:
        """Those that post either."""
        posting = sa.or_(
            *(servers.c.settings[f"{each}_channel"].as_string().is_not(None) for each in Regular)
        )
        query = servers.select().where(posting, servers.c.left_at.is_(None))
        async with self._database.read() as connection:
            rows = (await connection.execute(query)).all()
        return {row.id: ClubSettings.model_validate(row.settings) for row in rows}

    async def due(
        self, server_id: int, settings: ClubSettings, what: Regular, at: datetime
    ) -> Slot | None:
        """After an outage, only the latest is made up for."""
        due = what.last_time(settings, at)
        since = settings.puzzles_since if what is Regular.PUZZLE else settings.digests_since
        if not what.channel(settings) or due.timestamp() < since:
            return None
        slot = Slot(due.date().toordinal(), (due - _A_WEEK).timestamp(), due.timestamp())
        if not (noted := await recall(self._database, about_server(server_id, what))):
            return slot
        last = Slot(**json.loads(noted))
        gap = timedelta(seconds=slot.end - last.end)
        if slot.day > last.day and gap >= _SHORTEST[what]:
            return replace(slot, start=last.end) if gap <= _LONGEST else slot
        return None if last.is_done else last

    async def note(self, server_id: int, what: Regular, slot: Slot) -> None:
        await remember(self._database, about_server(server_id, what), json.dumps(asdict(slot)))
