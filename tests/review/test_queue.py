import asyncio
from types import SimpleNamespace

import pytest

from bot.config import QueueSettings
from bot.engine.analyser import AnalysisProgress
from bot.review import pace
from bot.review.queue import AnalysisWork, Priority, QueueFullError, ReviewQueue


@pytest.fixture
async def queue():
    made, started = ReviewQueue(QueueSettings(size=7, per_member=3), lambda: 1), []

    def ask(key, server=1, member=1):
        async def work(_):
            started.append(key)
            return key

        made.require_room(member)
        return made.join(AnalysisWork(key, work, 1), server=server, member=member)

    made.ask, made.started = ask, started
    yield made
    await made.close()


async def test_servers_and_members_take_turns(queue):
    asked = [("a1", 1, 1), ("a2", 1, 1), ("a3", 1, 1), ("b1", 1, 2), ("c1", 2, 3), ("c2", 2, 3)]
    tickets = {key: queue.ask(key, server, member) for key, server, member in asked}
    promised = sorted(tickets, key=lambda key: tickets[key].place)
    await asyncio.gather(*(ticket.outcome for ticket in tickets.values()))
    assert queue.started == promised == ["a1", "a2", "c1", "b1", "c2", "a3"]


async def test_one_analysis_serves_two_and_survives_one_leaving(queue):
    first, second = queue.ask("game", member=1), queue.ask("game", member=2)
    queue.leave(first)
    assert await second.outcome == "game" and queue.started == ["game"]


async def test_bounds(queue):
    own = [queue.ask(f"own {n}") for n in range(3)]
    with pytest.raises(QueueFullError, match="3 reviews"):
        queue.ask("one more")
    queue.leave(own[2])
    for member in range(2, 7):
        queue.ask(f"other {member}", member=member)
    with pytest.raises(QueueFullError, match="full"):
        queue.ask("late", member=9)


async def test_background_work_fills_every_place_and_then_waits_behind_members():
    queue, started = ReviewQueue(QueueSettings(per_member=4), lambda: 2), []

    def ask(key, priority):
        async def work(_):
            started.append(key)
            await asyncio.Future()

        if priority is Priority.BACKGROUND:
            return queue.join_unasked(AnalysisWork(key, work, 1), 1, priority)
        queue.require_room(1)
        return queue.join(AnalysisWork(key, work, 1), server=1, member=1)

    for number in range(3):
        ask(f"followed {number}", Priority.BACKGROUND)
    asked = [ask(key, Priority.INTERACTIVE) for key in ("a", "b", "followed 2")]
    await asyncio.sleep(0)
    assert started == ["followed 0", "followed 1"]
    assert [ticket.place for ticket in (*asked, ask("last", Priority.BACKGROUND))] == [1, 2, 3, 4]
    await queue.close()


async def test_unasked_games_in_their_share_take_room_but_not_the_members_own(queue):
    async def work(_):
        await asyncio.Future()

    for number in range(6):
        queue.join_unasked(AnalysisWork(f"followed {number}", work, 1), 1, Priority.INTERACTIVE)
    queue.ask("own", member=1)
    with pytest.raises(QueueFullError, match="full"):
        queue.ask("late", member=2)


def endless(key, millions):
    async def work(watch):
        watch(AnalysisProgress(0.5))
        await asyncio.Future()

    return AnalysisWork(key, work, millions * 10**6)


async def test_a_wait_counts_only_the_games_that_go_first(queue):
    def wait(key="new", server=1, member=9):
        return queue.seconds_to_wait(key, server=server, member=member)

    assert wait() == 0
    for member in range(1, 5):
        queue.join(endless(f"game {member}", 10), server=1, member=member)
    queue.join_unasked(endless("followed", 1000), 1, Priority.BACKGROUND)
    await asyncio.sleep(0)
    assert wait() == 5 + 30
    assert wait(server=2) == wait("game 3") == 5 + 10
    assert wait("game 1") == 0


async def test_a_wait_follows_this_hosts_pace(monkeypatch):
    clock, finish = SimpleNamespace(now=0), asyncio.Event()
    monkeypatch.setattr(pace, "time", SimpleNamespace(monotonic=lambda: clock.now))
    queue = ReviewQueue(QueueSettings(), lambda: 2)
    timed = [AnalysisWork(key, lambda _: finish.wait(), 50 * 10**6) for key in "ab"]
    tickets = [queue.join(work, server=1, member=1) for work in timed]
    clock.now = 1000  # ten seconds for a million nodes, on engines that both games share
    finish.set()
    await asyncio.gather(*(ticket.outcome for ticket in tickets))
    clock.now = 5000
    cancelled = queue.join(endless("cancelled", 1), server=1, member=1)
    await asyncio.sleep(0.01)
    clock.now = 9000
    queue.leave(cancelled)
    for key in "cd":
        queue.join(endless(key, 1), server=1, member=1)
    await asyncio.sleep(0.01)
    assert queue.seconds_to_wait("new", server=1, member=2) == pytest.approx(10, rel=0.02)
    await queue.close()
