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
from bot.storage.tables import notes, servers

_A_WEEK = timedelta(days=7)


class ScheduledPost(StrEnum):
    PUZZLE = "puzzle"
    DIGEST = "digest"

    def channel(self, settings: ClubSettings) -> int | None:
        return settings.puzzle_channel if self is ScheduledPost.PUZZLE else settings.digest_channel

    def last_time(self, settings: ClubSettings, at: datetime) -> datetime:
        """The latest that it was due, up to `at`, in the server's zone."""
        zone = ZoneInfo(settings.timezone)
        today = at.astimezone(zone).date()
        days = (today - timedelta(days=back) for back in range(9))
        its_days = (
            d for d in days if self is ScheduledPost.PUZZLE or d.weekday() == settings.digest_day
        )
        times = (datetime.combine(day, time(settings.posting_hour), zone) for day in its_days)
        return next(each for each in times if each.timestamp() <= at.timestamp())

    def next_time(self, settings: ClubSettings, at: datetime) -> datetime:
        return self.last_time(settings, at) + (
            timedelta(1) if self is ScheduledPost.PUZZLE else _A_WEEK
        )


# Between two posts, after a late one or a change of time. Up to the longest, no news is left out.
_SHORTEST = {ScheduledPost.PUZZLE: timedelta(hours=12), ScheduledPost.DIGEST: timedelta(days=4)}
_LONGEST = timedelta(days=11)


@dataclass(frozen=True)
class DuePost:
    """One day's or one week's post. Times are Unix times."""

    day: int  # an ordinal, by the server's clock
    start: float  # of the news that it covers
    end: float
    begun_at: float | None = None  # noted before it is sent, so that a kill can be made good
    is_done: bool = False
    posted_at: float | None = None  # None if there was nothing to post

    @property
    def span(self) -> tuple[datetime, datetime]:
        return datetime.fromtimestamp(self.start, UTC), datetime.fromtimestamp(self.end, UTC)


class Schedule:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def next_times(self, at: datetime) -> dict[int, float]:
        """For each server that posts either: the Unix time of its next, which may have come."""
        posting = sa.or_(
            *(
                servers.c.settings[f"{each}_channel"].as_string().is_not(None)
                for each in ScheduledPost
            )
        )
        latest = sa.or_(*(notes.c.key.like(about_server("%", each)) for each in ScheduledPost))
        async with self._database.read() as connection:
            rows = (await connection.execute(servers.select().where(posting))).all()
            noted = {n.key: n.value for n in await connection.execute(notes.select().where(latest))}
        times: dict[int, float] = {}
        for row in rows:
            settings = ClubSettings.model_validate(row.settings)
            for what in (what for what in ScheduledPost if what.channel(settings)):
                due_post = _due(settings, what, noted.get(about_server(row.id, what)), at)
                due = due_post.end if due_post else what.next_time(settings, at).timestamp()
                times[row.id] = min(due, times.get(row.id, due))
        return times

    async def due(
        self, server_id: int, settings: ClubSettings, what: ScheduledPost, at: datetime
    ) -> DuePost | None:
        """After an outage, only the latest is made up for."""
        return _due(settings, what, await recall(self._database, about_server(server_id, what)), at)

    async def note(self, server_id: int, what: ScheduledPost, due_post: DuePost) -> None:
        await remember(self._database, about_server(server_id, what), json.dumps(asdict(due_post)))


def _due(
    settings: ClubSettings, what: ScheduledPost, noted: str | None, at: datetime
) -> DuePost | None:
    due = what.last_time(settings, at)
    since = settings.puzzles_since if what is ScheduledPost.PUZZLE else settings.digests_since
    if not what.channel(settings) or due.timestamp() < since:
        return None
    due_post = DuePost(due.date().toordinal(), (due - _A_WEEK).timestamp(), due.timestamp())
    if not noted:
        return due_post
    last = DuePost(**json.loads(noted))
    posted = last.posted_at or last.begun_at or last.end
    posted_on = datetime.fromtimestamp(posted, due.tzinfo).toordinal()
    gap = timedelta(seconds=due_post.end - posted)
    if due_post.day > max(last.day, posted_on) and gap >= _SHORTEST[what]:
        return replace(due_post, start=last.end) if gap <= _LONGEST else due_post
    return None if last.is_done else last
