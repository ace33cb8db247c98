"""Followed games give way to members, but not for good, and leave no engine idle."""

import asyncio
from itertools import pairwise
from math import inf

from bot.analysis import Effort
from bot.review.reviewer import Request
from bot.runtime.idle_time import IdleTime
from bot.scoring.labels import Scheme
from bot.sites.lichess_export import read_export
from bot.storage.tables import mistakes, played
from tests.club.office import ANN, BEN
from tests.samples import LEGAL, OPERA
from tests.training.school import export, moment


async def test_work_that_is_always_stopped_runs_to_its_end_in_its_share():
    idle_time, begun, may_end = IdleTime(0, longest_wait=0.3), asyncio.Queue(), asyncio.Event()

    async def work(is_its_share):
        begun.put_nowait(is_its_share)
        await may_end.wait()
        return "done"

    running, tries = asyncio.ensure_future(idle_time.run(work)), []
    while True not in tries:
        tries.append(await begun.get())
        with idle_time.busy():
            await asyncio.sleep(0.01)
    may_end.set()
    assert await running == "done" and tries[0] is False and begun.empty()


async def test_a_share_is_one_piece_at_a_time_and_a_fifth_of_the_time():
    idle_time, clock, spans = IdleTime(longest_wait=0), asyncio.get_running_loop().time, []

    async def work(_):
        began = clock()
        await asyncio.sleep(0.05)
        spans.append((began, clock()))

    with idle_time.busy():
        await asyncio.gather(*(idle_time.run(work) for _ in range(3)))
    for (began, ended), (next_began, _) in pairwise(spans):
        assert next_began - ended >= 3.9 * (ended - began)


async def test_looking_at_a_message_holds_up_no_followed_game(school, sites):
    sites.play(export(LEGAL))
    await school.follow()
    await school.poll()
    school.services.idle_time._longest_wait = inf
    await asyncio.wait_for(school.services.review.intake.admit(BEN.id, school.study), 120)
    assert len((await school.report()).games) == 1


async def test_a_followed_game_is_reviewed_while_members_never_stop(school, sites):
    sites.play(export(LEGAL))
    await school.follow()
    school.services.idle_time._longest_wait = 0.1
    with school.services.idle_time.busy():
        await school.poll()
        await school.services.following.background._backlog.step()
    assert len((await school.report()).games) == 1


async def test_games_are_reviewed_side_by_side_and_each_once(any_school, sites):
    school, queue = any_school, any_school.services.review.queue
    for moves, name in ((LEGAL, "Ann"), (OPERA, "Ann"), (LEGAL[:-5], "Ben")):
        sites.play(export(moves, black=name))
    await school.follow(ANN)
    await school.follow(BEN)
    await school.poll()
    steps = asyncio.gather(
        *(school.services.following.background._backlog.step() for _ in range(4))
    )
    while queue.running < 2 and not steps.done():
        await asyncio.sleep(0.001)
    assert queue.running == 2
    assert sorted(await steps) == [False, True, True, True] and queue.done == 3
    assert sorted(await school.column(played.c.user_id)) == [ANN.id, ANN.id, BEN.id]


async def test_the_mistakes_of_different_games_are_searched_side_by_side(school):
    for _ in range(2):
        await school.record(ANN, (30, moment()), (20, moment()))
    searched = await asyncio.gather(
        *(school.services.training.deck.search_when_idle() for _ in range(3))
    )
    assert searched == [True, True, False]
    left = await school.column(mistakes.c.points * mistakes.c.awaits_search)
    assert sorted(filter(None, left)) == [20, 20]


async def test_a_followed_game_is_quick_unless_a_deeper_review_of_it_is_stored(school, sites):
    asked_for, other = export(LEGAL), export(OPERA)
    reviewer = school.services.review.reviewer
    request = Request(read_export(asked_for).game, Effort.STANDARD, Scheme.LICHESS)
    stored = await reviewer.keep(request, await reviewer.analyse(request, lambda _: None))
    sites.play(asked_for)
    sites.play(other)
    await school.follow()
    await school.poll()
    await school.study()
    recorded = [await reviewer.stored(each) for each in await school.column(played.c.review_id)]
    assert school.services.settings.review.effort == "standard"
    assert {each.analysis.effort for each in recorded} == {Effort.QUICK, Effort.STANDARD}
    assert stored in recorded and school.services.review.queue.done == 1
