"""When a server's daily puzzle and weekly digest are due, by its own clock, and only once."""

import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, time, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from bot.club.ledger.ledger import Ledger
from bot.club.settings import ClubSettings
from bot.community.participants import ids_in
from bot.following.followers import Followers
from bot.storage.database import Database, StorageError
from bot.storage.notes import about_server, recall, remember
from bot.storage.tables import notes, servers

_A_WEEK = timedelta(days=7)
_LONGEST_WAIT_SECONDS = 3600  # between two tries, and for the games of a digest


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
        if self is ScheduledPost.DIGEST:
            days = (day for day in days if day.weekday() == settings.digest_day)
        times = (datetime.combine(day, time(settings.posting_hour), zone) for day in days)
        return next(each for each in times if each.timestamp() <= at.timestamp())

    def next_time(self, settings: ClubSettings, at: datetime) -> datetime:
        interval = timedelta(1) if self is ScheduledPost.PUZZLE else _A_WEEK
        return self.last_time(settings, at) + interval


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


# Given the server and the channel. False if the post stays due.
_Post = Callable[[int, int, ScheduledPost, DuePost], Awaitable[bool]]


async def next_times(database: Database, at: datetime) -> dict[int, float]:
    """For each server that posts either: the Unix time of its next, which may have come."""
    channels = (servers.c.settings[f"{each}_channel"].as_string() for each in ScheduledPost)
    posting = sa.or_(*(channel.is_not(None) for channel in channels))
    latest = sa.or_(*(notes.c.key.like(about_server("%", each)) for each in ScheduledPost))
    async with database.read() as connection:
        rows = (await connection.execute(servers.select().where(posting))).all()
        noted = {n.key: n.value for n in await connection.execute(notes.select().where(latest))}
    times: dict[int, float] = {}
    for row in rows:
        settings = ClubSettings.model_validate(row.settings)
        for what in (what for what in ScheduledPost if what.channel(settings)):
            due = _due(settings, what, noted.get(about_server(row.id, what)), at)
            when = due.end if due else what.next_time(settings, at).timestamp()
            times[row.id] = min(when, times.get(row.id, when))
    return times


async def due_post(
    database: Database, server_id: int, settings: ClubSettings, what: ScheduledPost, at: datetime
) -> DuePost | None:
    """After an outage, only the latest is made up for."""
    return _due(settings, what, await recall(database, about_server(server_id, what)), at)


async def note_post(database: Database, server_id: int, what: ScheduledPost, due: DuePost) -> None:
    await remember(database, about_server(server_id, what), json.dumps(asdict(due)))


class Scheduler:
    """Looks at each server when its time has come. Until then, a server costs nothing."""

    def __init__(
        self, ledger: Ledger, followers: Followers, may_post_in: Callable[[int], bool], post: _Post
    ) -> None:
        self._ledger, self._followers = ledger, followers
        self._may_post_in, self._post = may_post_in, post
        # By server, in Unix time.
        self._next_looks: dict[int, float] = {}
        self._failing_since: dict[int, float] = {}
        self._waiting_since: dict[tuple[int, int], float] = {}  # and by the digest's day

    async def start(self) -> None:
        self._next_looks = await next_times(self._ledger.database, datetime.now(UTC))
        self._ledger.subscribe(self._look_soon)

    async def tick(self) -> None:
        now = datetime.now(UTC).timestamp()
        for server_id in [key for key, when in self._next_looks.items() if when <= now]:
            del self._next_looks[server_id]
            when: float | None = 0
            with suppress(StorageError):  # which is logged where it happens
                when = await self._post_what_is_due(server_id, datetime.now(UTC))
            if when is not None:
                self._next_looks.setdefault(server_id, when)  # it may have changed meanwhile

    def retry_soon(self, server_id: int) -> None:
        if server_id in self._failing_since:
            self._look_soon(server_id)

    def _look_soon(self, server_id: int) -> None:
        self._next_looks[server_id] = 0

    async def _post_what_is_due(self, server_id: int, at: datetime) -> float | None:
        """Returns when to look again."""
        settings, now = await self._ledger.settings(server_id), at.timestamp()
        times, has_failed = [], False
        for what in ScheduledPost:
            if not (channel_id := what.channel(settings)):
                continue
            times.append(what.next_time(settings, at).timestamp())
            if not (due := await due_post(self._ledger.database, server_id, settings, what, at)):
                continue
            if not self._may_post_in(channel_id):
                has_failed = True
            elif what is ScheduledPost.DIGEST and await self._awaits_games(server_id, due, now):
                times.append(0)
            else:
                has_failed |= not await self._post(server_id, channel_id, what, due)
        if has_failed:
            failing_for = now - self._failing_since.setdefault(server_id, now)
            times.append(now + min(failing_for, _LONGEST_WAIT_SECONDS))
        else:
            self._failing_since.pop(server_id, None)
        return min(times, default=None)

    async def _awaits_games(self, server_id: int, due: DuePost, now: float) -> bool:
        """The week's last games may not be fetched or reviewed yet, and no later week has them."""
        key, end = (server_id, due.day), due.span[1].replace(tzinfo=None)
        is_late = now - self._waiting_since.setdefault(key, now) > _LONGEST_WAIT_SECONDS
        if is_late or await self._followers.catch_up(ids_in(server_id), end):
            del self._waiting_since[key]
            return False
        return True


def _due(
    settings: ClubSettings, what: ScheduledPost, noted: str | None, at: datetime
) -> DuePost | None:
    when = what.last_time(settings, at)
    since = settings.puzzles_since if what is ScheduledPost.PUZZLE else settings.digests_since
    if not what.channel(settings) or when.timestamp() < since:
        return None
    due = DuePost(when.date().toordinal(), (when - _A_WEEK).timestamp(), when.timestamp())
    if not noted:
        return due
    last = DuePost(**json.loads(noted))
    posted = last.posted_at or last.begun_at or last.end
    posted_on = datetime.fromtimestamp(posted, when.tzinfo).toordinal()
    gap = timedelta(seconds=due.end - posted)
    if due.day > max(last.day, posted_on) and gap >= _SHORTEST[what]:
        return replace(due, start=last.end) if gap <= _LONGEST else due
    return None if last.is_done else last
