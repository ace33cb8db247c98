"""When a server is looked at for its puzzle and digest, and how long the digest waits for games."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from bot.community import schedule
from bot.community.schedule import ScheduledPost, Scheduler, note_post
from bot.storage import tables
from bot.storage.database import StorageError
from tests.club.office import ANN
from tests.training.school import export

PUZZLE, DIGEST = ScheduledPost


class Channel:
    """Takes a scheduler's posts, on a clock that begins when they are due."""

    def __init__(self, services):
        self.now = datetime.now(UTC).replace(minute=0, second=0) + timedelta(hours=1)
        self.time = {"posting_hour": self.now.hour, "digest_day": self.now.weekday()}
        self.is_open, self.is_down, self.looks, self.posts = True, False, 0, []
        self.database, followers = services.database, services.following.followers
        self.scheduler = Scheduler(services.ledger, followers, self._may_post_in, self._post)

    async def after(self, **time):
        """What is posted at the next tick."""
        self.now, self.posts = self.now + timedelta(**time), []
        await self.scheduler.tick()
        return self.posts

    def _may_post_in(self, channel_id):
        self.looks += 1
        return self.is_open

    async def _post(self, server_id, channel_id, what, due):
        if not self.is_down:
            self.posts.append(what)
            await note_post(self.database, server_id, what, replace(due, is_done=True))
        return not self.is_down


@pytest.fixture
async def channel(school, monkeypatch):
    channel = Channel(school.services)

    class Clock(datetime):
        @classmethod
        def now(cls, zone):
            return channel.now

    monkeypatch.setattr(schedule, "datetime", Clock)
    await channel.scheduler.start()
    return channel


@pytest.fixture
async def unreviewed(school, sites, channel):
    """The digest is due, and a member's game of the week has not been reviewed."""
    sites.play(export())
    await school.follow()
    await school.services.community.participants.opt_in(1, ANN)
    await school.poll()
    await school.configure(digest_channel=5, **channel.time)
    assert await channel.after() == []


async def test_a_server_is_left_alone_until_its_next_post(school, channel, monkeypatch):
    await school.configure(puzzle_channel=5, digest_channel=5, **channel.time)
    assert await channel.after() == [PUZZLE, DIGEST]
    with monkeypatch.context() as patch:
        patch.setattr(school.services.ledger, "settings", None)
        channel.scheduler.retry_soon(1)
        assert await channel.after(hours=23) == []
    assert await channel.after(hours=1) == [PUZZLE]


@pytest.mark.parametrize("failure", [{"is_open": False}, {"is_down": True}])
async def test_a_failing_post_is_tried_less_and_less_often(school, channel, failure):
    await school.configure(puzzle_channel=5, **channel.time)
    vars(channel).update(failure)
    tried = []
    for minute in range(190):
        before = channel.looks
        await channel.after(minutes=bool(minute))
        tried += [minute] * (channel.looks - before)
    assert tried == [0, 1, 2, 4, 8, 16, 32, 64, 124, 184]
    channel.is_open, channel.is_down = True, False
    assert await channel.after() == []
    channel.scheduler.retry_soon(1)
    assert await channel.after() == [PUZZLE]


async def test_a_server_is_not_forgotten_when_the_database_fails(school, channel, monkeypatch):
    async def failing(server_id):
        raise StorageError("The disk is full.")

    await school.configure(puzzle_channel=5, **channel.time)
    with monkeypatch.context() as patch:
        patch.setattr(school.services.ledger, "settings", failing)
        assert await channel.after() == []
    assert await channel.after() == [PUZZLE]


async def test_the_digest_waits_for_the_weeks_games(school, channel, unreviewed):
    await school.write(tables.feeds.update(), asked_at=channel.now.replace(tzinfo=None))
    await school.configure(puzzle_channel=5)
    assert await channel.after(minutes=1) == [PUZZLE]
    await school.write(tables.backlog.delete())
    assert await channel.after(minutes=1) == [DIGEST]


async def test_the_digest_waits_an_hour_at_most(channel, unreviewed):
    assert await channel.after(minutes=60) == []
    assert await channel.after(minutes=1) == [DIGEST]


async def test_a_wait_that_was_broken_off_does_not_shorten_the_next(school, channel, unreviewed):
    await school.configure(digest_channel=None)
    assert await channel.after(minutes=1) == []
    await school.configure(digest_channel=5)
    assert await channel.after(days=7) == []
    assert await channel.after(minutes=61) == [DIGEST]
