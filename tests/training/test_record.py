import asyncio
import re
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import chess
import pytest

from bot.engine.process import Search
from bot.following.daily_message import DailyMessages
from bot.games.links import LichessGame
from bot.games.speeds import Speed
from bot.privacy.erasure import erase
from bot.privacy.stored import data_of
from bot.storage import tables
from bot.storage.packed_json import unpacked
from bot.storage.tables import backlog, cards, followers, now, played, reviews
from bot.training import deck, record
from bot.training.deck import Wanted
from bot.training.figures import Clock, Figures
from bot.training.report import OwnGame, ProgressReport, example_of
from tests.club.office import ANN, BEN
from tests.samples import LEGAL, OPERA, SCHOLAR, pgn
from tests.standins.engines import faulty_engine
from tests.training.school import export, moment

HANGS = moment(kind="hangingPiece", is_missed=False)


async def test_a_followed_game_is_reviewed_once_and_gives_a_card(any_school, sites):
    school = any_school
    sites.play(export(clocks=[60000] * 5 + [1200, 50000], opening={"name": "Bishop's: Wayward"}))
    await school.follow()
    await school.poll()
    await school.study()
    report = await school.report()
    [game], [cost] = report.games, report.costs
    assert (game.figures.is_white, game.figures.score, game.figures.speed) == (False, 0, "rapid")
    assert game.figures.clocks == {"plenty": [2, 0], "short": [1, 1]}
    assert (game.figures.opening, cost.weakness.title) == ("Bishop's", "Allowing mates")
    assert [each["scored_by"] for each in await school.column(reviews.c.analysis)] == ["Lichess"]
    await school.services.following.followers.stop(ANN.id)
    await school.follow()
    assert await school.poll() == set()
    await school.write(reviews.delete())
    solving = await school.services.training.deck.next(ANN.id, Wanted())
    assert solving.exercise.moment.written == "3…Nf6??" and len((await school.report()).games) == 1


@pytest.mark.parametrize(("sides", "games"), [(("Ann", "Rival"), 2), (("Rival", "Ann"), 1)])
async def test_a_followed_game_leaves_the_card_of_one_with_its_moves(
    any_school, sites, sides, games
):
    school, typed = any_school, await any_school.paste(export(white="One", black="Two", id=None))
    await school.services.review.reviewer.store.claim(typed.id, ANN.id, chess.BLACK)
    await school.study()
    [card] = await school.column(cards.c.id)
    sites.play(export(SCHOLAR, *sides))
    await school.follow()
    await school.poll()
    await school.study()
    assert await school.column(cards.c.id) == [card] and len((await school.report()).games) == games


async def test_members_take_turns(school, sites):
    for name in ("Ann", "Ann", "Ann", "Ben"):
        sites.play(export(black=name))
    await school.follow(ANN)
    await school.follow(BEN)
    await school.poll()
    for _ in range(2):
        await school.services.following.background._backlog.step()
    assert sorted(await school.column(played.c.user_id)) == [ANN.id, BEN.id]


async def test_a_member_who_waits_takes_the_engine_from_work_that_nobody_waits_for(school):
    practice, starts = school.services.training.engine, asyncio.Queue()

    async def endless_at_first(engine):
        starts.put_nowait(engine.pid)
        return await engine.search(chess.Board(), Search(0, nodes), object())

    nodes, quiet = 10**12, asyncio.ensure_future(practice.run_when_idle(endless_at_first))
    pid = await starts.get()
    await asyncio.sleep(0.1)
    nodes = 100
    assert await asyncio.wait_for(practice.reply(chess.Board(), 1500), 30)
    assert (await quiet).moves and await starts.get() == pid


async def test_a_followed_review_stops_for_a_pasted_game_and_is_not_lost(school, sites):
    sites.play(export(LEGAL))
    await school.follow()
    await school.poll()
    queue, studying = school.services.review.queue, asyncio.ensure_future(school.study())
    while not queue.running:
        await asyncio.sleep(0.001)

    with school.services.idle_time.busy():
        await asyncio.sleep(0.5)
        assert (queue.running, queue.done) == (0, 0)
    await studying
    assert len((await school.report()).games) == 1


async def test_a_game_that_breaks_the_engine_waits_and_blocks_no_other(
    open_school, sites, tmp_path
):
    sites.play(export())
    bad = sites.play(export(LEGAL))
    async with open_school(
        engine=faulty_engine(tmp_path, "crash", "g1f3 d7d6 f1c4", once=False)
    ) as school:
        await school.follow()
        await school.poll()
        await school.study()
        assert await school.waiting() == {bad} and len((await school.report()).games) == 1
        assert await school.column(backlog.c.failures) == [1]


async def test_erasure_in_the_middle_of_a_followed_review_leaves_nothing(school, sites):
    sites.play(export(LEGAL))
    sites.play(export())
    await school.follow()
    await school.poll()
    studying = asyncio.ensure_future(school.study())
    while not (await school.column(cards.c.id) and school.services.review.queue.running):
        await asyncio.sleep(0.005)
    data = await data_of(school.database, ANN.id)
    assert (data.following.accounts, data.following.waiting_games) == (1, 1)
    assert (data.training.games, data.training.mistakes, data.training.cards) == (1, 1, 1)
    await erase(school.services, ANN.id)
    await studying
    left = [t.name for t in tables.metadata.sorted_tables if await school.column(t.c[0])]
    assert left == []


async def test_games_that_wait_for_review_lose_an_erased_opponents_name(any_school, sites):
    school, accounts = any_school, any_school.services.accounts
    against_ben, other = export(white="Benny"), export(LEGAL, white="BennyTwo", ago=99)
    for game in (against_ben, other, export("e4", white="Benny")):
        sites.play(game)
    sides = {"white": {"username": "BennyCC"}, "black": {"username": "Ann"}}
    text = pgn(OPERA, Site="Chess.com", White="BennyCC", Black="Ann", Termination="BennyCC won")
    month, ended = f"{datetime.now(UTC):%Y/%m}", int(time.time())
    sites.chesscom_game(987654321, "ann", text, month, end_time=ended, time_control="600", **sides)
    await school.follow(lichess="ann", chesscom="ann")
    for site, name in (("lichess", "benny"), ("chesscom", "bennycc")):
        await accounts.link(BEN.id, site, name)
        await accounts.prove(BEN.id, site, name)
    await school.poll()
    await erase(school.services, BEN.id)
    contents = map(unpacked, await school.column(backlog.c.content))
    waiting = str([*contents, await school.waiting()]).lower()
    assert not re.search(f"benny(?!two)|987654321|{against_ben['id']}", waiting)
    await school.poll()
    await school.study()
    opponents = [each["opponent"] for each in await school.column(played.c.figures)]
    assert sorted(opponents) == ["BennyTwo", "Former member", "Former member"]
    assert set(await school.column(played.c.url)) == {None, LichessGame(other["id"]).url}


@pytest.mark.parametrize(("module", "step"), [(record, "summary_of"), (deck, "card_for")])
async def test_work_under_way_brings_back_no_erased_name(any_school, monkeypatch, module, step):
    school, services, work = any_school, any_school.services, getattr(module, step)
    await services.accounts.link(ANN.id, "lichess", "ann")
    await services.accounts.link(BEN.id, "lichess", "benny")
    await services.accounts.prove(BEN.id, "lichess", "benny")
    await services.review.reviewer.store.note_asker(
        (await school.paste(export(white="Benny"))).id, ANN.id, False
    )

    async def overtaken(*args):
        monkeypatch.setattr(module, step, work)
        await erase(services, BEN.id)
        return await work(*args)

    monkeypatch.setattr(module, step, overtaken)
    await school.study()
    for column in (played.c.figures, tables.mistakes.c.moment, cards.c.exercise):
        [kept] = map(str, await school.column(column))
        assert "Former member" in kept and "Benny" not in kept


async def test_pasted_games_follow_the_link_and_the_claim(any_school):
    school, services = any_school, any_school.services
    stored = await school.paste(export(ago=99))
    twin = await school.paste(export())  # the same moves, in another game
    await school.paste(export(ago=9))  # by somebody else
    for each in (stored, twin):
        await services.review.reviewer.store.note_asker(each.id, ANN.id, False)
    await services.accounts.link(ANN.id, "lichess", "ann")
    assert len((await school.report()).games) == 2
    await services.accounts.link(ANN.id, "lichess", None)
    assert not (await school.report()).games
    for is_white in (False, True):
        await services.review.reviewer.store.claim(stored.id, ANN.id, is_white)
        report = await school.report()
        assert [game.figures.is_white for game in report.games] == [is_white]
        assert bool(report.costs) != is_white
    await services.accounts.link(ANN.id, "lichess", "ann")
    assert [game.figures.is_white for game in (await school.report()).games] == [True, False]
    await services.training.record.disown(ANN.id, stored.id)
    assert [game.figures.is_white for game in (await school.report()).games] == [False, False]


async def test_followed_reviews_push_out_no_pasted_one(any_school, sites):
    pasted = await any_school.paste(export(black="Other"))
    for _ in range(3):
        sites.play(export())
    await any_school.follow()
    await any_school.poll()
    while await any_school.services.following.background._backlog.step():
        pass
    await any_school.services.review.reviewer.store.prune(1)
    kept = await any_school.column(reviews.c.id)
    assert len(kept) == 2 and pasted.id in kept and len((await any_school.report()).games) == 3


async def test_the_record_keeps_the_latest(school, monkeypatch):
    monkeypatch.setattr(record, "MOST_PLAYED", 3)
    for days in (3, 9, 1, 2, 8):
        await school.record(ANN, (20, HANGS), days_ago=days, accuracy=days)
    assert [game.figures.accuracy for game in (await school.report()).games] == [3, 2, 1]
    assert len(await school.column(tables.mistakes.c.id)) == 3


async def test_the_costliest_lead_and_allowed_is_apart_from_missed(any_school):
    allowed = moment(kind="fork", is_missed=False)
    await any_school.record(ANN, (80, HANGS), (70, HANGS), (10, allowed), (99, moment(kind="mate")))
    for _ in range(3):
        await any_school.record(ANN, (30, moment()), (12, allowed))
        assert not (await any_school.report()).patterns
    await any_school.record(ANN, (15, replace(HANGS, kind="capture")), (50, moment(kind=None)))
    patterns = (await any_school.report()).patterns
    assert [(c.weakness.title, c.times, c.games, round(c.points, 2)) for c in patterns] == [
        ("Leaving pieces loose", 3, 2, 1.15),
        ("Missing forks", 3, 3, 0.9),
        ("Allowing forks", 4, 4, 0.46),
    ]
    example = await example_of(any_school.database, ANN.id, patterns[2].weakness, 9)
    assert (example.points, example.index, example.out_of) == (10, 3, 4)


async def test_only_a_tactic_is_split_into_allowed_and_missed(any_school):
    missed, allowed = moment(kind="passedPawn"), moment(kind="promotion", is_missed=False)
    await any_school.record(ANN, (20, missed), (30, allowed))
    [cost] = (await any_school.report()).costs
    assert (cost.weakness.title, cost.times, cost.games, cost.points) == ("Passed pawns", 2, 1, 0.5)


async def test_clocks_of_earlier_releases_count_with_todays(school):
    earlier = {"under a tenth": [3, 1], "half to a tenth": [2, 0], "over half": [1, 0]}
    await school.record(clocks=earlier)
    await school.record(clocks={"short": [4, 2]})
    splits = (await school.report()).by_clock()
    moves = [(clock, split.moves) for clock, split in splits.items()]
    assert moves == [(Clock.PLENTY, 1), (Clock.SOME, 2), (Clock.SHORT, 7)]


async def test_a_split_of_few_games_claims_nothing(school):
    parts = {"phases": {"opening": [10, 1, 80]}, "clocks": {"under a tenth": [3, 1]}}
    for score in (1, 1, 0.5, 0, 0):
        await school.record(score=score, opening="Italian Game", **parts)
    await school.record(is_white=False, speed="bullet", opening="French Defense", accuracy=40)
    report = await school.report()

    def told(splits):
        return [(key, split.games, split.is_telling) for key, split in splits.items()]

    assert told(report.by_colour()) == [(chess.WHITE, 5, True), (chess.BLACK, 1, False)]
    assert told(report.by_speed()) == [(Speed.BULLET, 1, False), (Speed.BLITZ, 5, True)]
    assert told(report.by_clock()) == [(Clock.SHORT, 5, False)]
    [opening], white = report.by_phase().values(), report.by_colour()[chess.WHITE]
    assert (opening.mistake_rate, opening.accuracy, opening.is_telling) == (10, 80, True)
    assert (white.score, white.accuracy) == (50, 70)


async def test_accuracy_is_averaged_once_there_are_games_enough(school):
    async def trend():
        return [accuracy for _, accuracy in (await school.report()).accuracy_trend()]

    for number in range(19):
        await school.record(days_ago=30 - number, accuracy=number)
    assert await trend() == list(range(19))
    await school.record(accuracy=19)
    assert await trend() == [first + 4.5 for first in range(11)]


def test_a_long_trend_runs_from_the_first_games_to_the_latest():
    figures = Figures(True, "", None, None, 1, None, None, 0, 30, 0, {}, {}, 50, 50)
    games = [OwnGame("", now(), None, replace(figures, accuracy=n)) for n in range(999)]
    trend = ProgressReport(games, [], {}, 0).accuracy_trend()
    assert (trend[0][1], trend[-1][1]) == (24.5, 973.5) and len(trend) < 125


@pytest.mark.parametrize("has_played", [False, True])
async def test_the_daily_message_comes_once_and_only_with_news(school, has_played):
    await school.follow()
    await school.poll()
    services = school.services
    daily = DailyMessages(school.database, services.training.deck, services.openings.repertoires)
    assert not await daily.due()
    await school.services.following.followers.set_daily_message(ANN.id, True)
    letter = await daily.message_for(ANN.id)
    assert letter.has_news and await daily.due() == [ANN.id]
    await daily.settled(letter)
    assert not await daily.due() and not await daily.message_for(ANN.id)
    if has_played:
        await school.record()
    await school.write(followers.update(), dm_at=now() - timedelta(days=3))
    await daily.settled(letter := await daily.message_for(ANN.id))
    assert letter.has_news == has_played and not await daily.due()
    await school.services.following.followers.set_daily_message(ANN.id, True)
    letter = await daily.message_for(ANN.id)
    await school.services.following.followers.set_daily_message(
        ANN.id, False
    )  # while it is being sent
    await daily.settled(letter)
    assert await school.column(followers.c.dm_at) == [None]
