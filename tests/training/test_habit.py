"""Sets, streaks, which cards are made, their hints, and Lichess's puzzles."""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

import chess
import pytest

from bot.analysis import Line
from bot.errors import SiteError
from bot.storage.tables import cards
from bot.training import habit as habit_module
from bot.training.card_making import card_for
from bot.training.exercises import Exercise
from bot.training.hints import hints_for
from bot.training.other_exercises import LichessPuzzle
from bot.training.piles import LICHESS_PUZZLES, WHOLE_DECK, Pile
from bot.training.solving import Attempt, HowSolved, SolvingSession
from tests.club.office import ANN
from tests.standins.sites import lichess_puzzle
from tests.training.school import fork, moment, play

THREATENED = "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3"
QUIET = "rnbqkbnr/ppp2ppp/3p4/4p3/4P3/2N5/PPPP1PPP/R1BQKBNR w KQkq - 0 3"
LOOSE_ROOK = "r3k3/8/8/3N4/8/8/PP6/4K3 w - - 0 30"
FREE_QUEEN = "6k1/5pp1/7p/3q4/4P3/7P/1R3PP1/6K1 w - - 0 30"


@pytest.fixture
def clock(monkeypatch):
    now = [datetime(2027, 1, 4, 12)]
    monkeypatch.setattr(habit_module, "now", lambda: now[0])
    return now


async def do_a_set(school, pile=WHOLE_DECK):
    training, done = school.services.training, []
    while solving := await training.habits.next(ANN.id, pile):
        done.append(await training.deck.save(replace(solving, attempt=Attempt(is_over=True))))
        await training.habits.note(done[-1], pile)
        if (await training.habits.of(ANN.id)).is_finished:
            break
    return done


async def test_sets_of_ten_with_a_daily_limit_and_a_streak(any_school, clock):
    school, habits = any_school, any_school.services.training.habits
    for number in range(30):
        await school.card(fork(number))
    await habits.choose(ANN.id, "Pacific/Auckland", new_a_day=12)  # where it is 01:00 on the 5th

    async def day(hours, sets):
        clock[0] += timedelta(hours=hours)
        sizes = [len(await do_a_set(school)) for _ in range(sets)]
        habit = await habits.of(ANN.id)
        return sizes, habit.streak, habit.longest

    assert await habits.goal(ANN.id, WHOLE_DECK, await habits.of(ANN.id)) == 10
    assert await day(0, 3) == ([10, 2, 0], 1, 1)
    assert await day(22, 1) == ([0], 1, 1)
    assert await day(2, 1) == ([10], 2, 2)
    await habits.choose(ANN.id, "America/Los_Angeles")  # which does not bring yesterday back
    assert await day(0, 1) == ([2], 2, 2)
    assert await day(72, 0) == ([], 0, 2)
    assert await day(0, 1) == ([6], 1, 2)


async def test_most_of_a_set_is_on_ones_own_side(any_school):
    for number in range(20):
        await any_school.card(replace(fork(number), is_punishment=number < 10), days_ago=number)
    turned = [each.exercise.is_punishment for each in await do_a_set(any_school)]
    assert (len(turned), sum(turned), turned[0]) == (10, 3, False)


async def made(school, rating, *args, **given):
    return await school.services.training.engine.run(
        partial(card_for, moment(*args, **given), rating)
    )


async def test_a_threat_is_met_from_ones_own_side_with_any_sound_move(school):
    exercise = await made(school, 1600, THREATENED, "Nf6", "mate", is_missed=False)
    assert exercise.board().turn == chess.BLACK and exercise.takes_any_sound_move
    start = SolvingSession(1, ANN.id, exercise, Attempt())
    for move in ("g6", "Qe7"):
        assert (await play(school, start, move))[0].attempt.outcome is HowSolved.CLEAN
    for move in ("Nf6", "a6"):
        assert "Qxf7#" in (await play(school, start, move))[1].why


@pytest.mark.parametrize(
    ("mistake", "easy_from"),
    [((QUIET, "Qg4", "hangingPiece", False), 1200), ((FREE_QUEEN, "Kh2", "hangingPiece"), 1800)],
)
async def test_what_is_trivial_at_a_rating_is_skipped(school, mistake, easy_from):
    for rating in (None, easy_from - 1):
        assert (await made(school, rating, *mistake)).is_punishment == (easy_from == 1200)
    assert await made(school, easy_from, *mistake) is None


@pytest.mark.parametrize(
    ("given", "answer", "idea"),
    [
        ({"line": ("d5c7",)}, "d5c7", "The idea is a fork."),
        ({"line": ("a2a4",), "kind": "hangingPiece"}, "a2a4", "You can win material."),
        ({"line": ("d5c7",)}, "a2a4", "It is neither a check nor a capture."),
        ({"kind": None, "fen": LOOSE_ROOK}, "d5b6", "Look for a move that attacks something."),
        ({"is_missed": False}, "d5c7", "Take care not to allow a fork."),
        ({"kind": None}, "d5c7", "Look at your checks."),
    ],
)
def test_a_hint_is_one_idea_about_the_move_that_it_leads_to(given, answer, idea):
    exercise = Exercise(moment(**given), (Line.from_json(f"+400 {answer}"),))
    assert hints_for(exercise, exercise.board(), exercise.answers[0][0])[0] == idea


async def test_lichess_puzzles_are_on_the_worst_theme_and_rationed(any_school, sites):
    school, training, sets = any_school, any_school.services.training, []
    for _ in range(5):
        await school.record(ANN, (30, moment()), rating=1750)
    await school.write(cards.delete())
    with pytest.raises(SiteError):
        await training.lichess_puzzles.deal(ANN.id, await training.habits.of(ANN.id))
    replies = [
        f"{move} {answer} " for move in ("a3", "a4", "b3", "h3") for answer in ("a6", "a5", "b6")
    ]
    legal = lichess_puzzle("")["game"]["pgn"]
    puzzles = [lichess_puzzle(f"puz{n:02}", each + legal) for n, each in enumerate(replies)]
    sites.replies["/api/puzzle/batch/fork"] = {"puzzles": puzzles}
    for _ in range(4):
        for _ in range(2):
            await training.lichess_puzzles.deal(ANN.id, await training.habits.of(ANN.id))
        sets.append(len(await do_a_set(school, LICHESS_PUZZLES)))
    assert sets == [10, 10, 10, 0] and not await school.column(cards.c.id)
    assert [dict(r.query) for r in sites.requests[1:]] == [{"nb": "10", "difficulty": "harder"}] * 3


async def test_a_lichess_puzzle_is_played_to_its_end(school):
    start = SolvingSession(1, ANN.id, LichessPuzzle.read(lichess_puzzle("legal")), Attempt())
    assert (await play(school, start, "Kxd1"))[0].attempt.misses == 1
    assert (await play(school, start, "Bxf7+", "Nd5#"))[0].attempt.outcome is HowSolved.CLEAN


@pytest.mark.parametrize(
    "wrong",
    [
        {"solution": ["a1a8"]},
        {"solution": []},
        {"solution": ["0000"]},
        {"id": "x)](y"},
        {"rating": "?"},
    ],
)
def test_a_puzzle_that_makes_no_sense_is_left_out(wrong):
    reply = lichess_puzzle("legal")
    assert LichessPuzzle.read(reply | {"puzzle": reply["puzzle"] | wrong}) is None


def test_a_posted_card_of_a_kind_that_is_gone_can_be_finished():
    assert Pile.of_a_card("openFile") == WHOLE_DECK != Pile.of_a_card("fork")
