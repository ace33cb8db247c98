from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

import chess
import pytest
from chess.engine import Cp

from bot.analysis import Line
from bot.errors import KibitzError
from bot.runtime.idle_time import IdleTime
from bot.scoring.labels import Label
from bot.storage.tables import cards, now
from bot.training import deck as deck_module
from bot.training.deck import Wanted
from bot.training.exercises import Exercise, clear_answers, confirmed, posed
from bot.training.piles import Pile
from bot.training.practice_engine import PracticeEngine
from bot.training.solving import Attempt, HowSolved, SolvingSession, given_up, hinted, tried
from tests.club.office import ANN, BEN
from tests.training.school import FORK, fork, moment, play

BACK_RANK = "2r3k1/5ppp/8/8/8/8/3Q1PPP/3R2K1 w - - 0 30"
# Each king's move draws by the rules and a pawn's loses, so no engine has an opinion of its own.
FIFTIETH_MOVE = "4k3/q7/8/8/8/8/7P/4K3 w - - 99 80"
TWO_CAPTURES = "6k1/5pp1/7p/3q4/2P1P3/7P/5PP1/6K1 w - - 0 30"


def answers(exercise):
    board = exercise.board()
    return sorted(board.variation_san(line.moves) for line in exercise.lines)


async def test_what_enters_the_deck(school):
    async def entered(*args, **given):
        return await school.services.training.engine.run(partial(confirmed, moment(*args, **given)))

    [line] = answers(await entered())
    assert line.startswith("30. Nc7+") and line.endswith("31. Nxa8")
    mate = await entered(BACK_RANK, "h3")
    assert answers(mate) == ["30. Qd8+ Rxd8 31. Rxd8#"] and mate.task == "Mate in 2."
    equals = await entered(TWO_CAPTURES, "Kh2")
    assert [line[:8] for line in answers(equals)] == ["30. cxd5", "30. exd5"]
    assert await entered(chess.STARTING_FEN, "f3") is None  # many moves will do
    assert await entered(FORK, "Nc7+") is None  # the deeper search disagrees with the review
    assert await entered("r3k3/pp5q/8/3N3r/8/8/PP6/4K3 w - - 0 30", "a3") is None  # lost anyway


@pytest.mark.parametrize(
    ("scores", "count"),
    [
        ((0, -120), 1),
        ((0, -20, -120), 2),
        ((0, -70, -500), 0),
        ((0, 0, 0, 0), 0),
        ((-300, -900), 0),
    ],
)
async def test_an_answer_is_clear_only_with_nothing_close_behind(scores, count):
    class Scripted:
        async def search(self, board, search, unit):
            index = len(search.besides)
            return Line(Cp(scores[index]), (list(board.legal_moves)[index],))

    assert len(await clear_answers(chess.Board(), Scripted())) == count


@pytest.mark.parametrize(
    ("how", "minutes"), [({"misses": 1}, 10), ({"most_hints": 2}, 15), ({"most_hints": 3}, 10)]
)
async def test_a_card_that_took_help_returns_soon(school, how, minutes):
    solving = await school.services.training.deck.open(await school.card(fork()), ANN.id)
    saved = await school.services.training.deck.save(
        replace(solving, attempt=Attempt(is_over=True, **how))
    )
    assert round((saved.returns_at - datetime.now(UTC)) / timedelta(minutes=1)) == minutes


async def test_a_tactic_that_many_moves_avoid_is_asked_from_the_other_side(school):
    fen = "rnbqkbnr/ppp2ppp/3p4/4p3/4P3/2N5/PPPP1PPP/R1BQKBNR w KQkq - 0 3"
    hung = moment(fen, "Qg4", "hangingPiece", is_missed=False)
    exercise = await school.services.training.engine.run(partial(confirmed, hung))
    assert exercise.is_punishment and answers(exercise) == ["3... Bxg4"]


async def test_a_combination_is_played_to_its_end_and_a_wrong_try_is_refuted(school):
    start = SolvingSession(1, ANN.id, fork(), Attempt())
    missed, refutation = await play(school, start, "Nb6")
    assert refutation.moves[1].uci() == "a7b6" and "knight" in refutation.why
    assert "Nc7" not in refutation.why and not missed.attempt.played
    halfway, _ = await play(school, start, "Nc7+")
    assert halfway.attempt.outcome is None and halfway.board().peek().uci() == "e8d7"
    assert (await play(school, halfway, "a3"))[0].attempt.played == halfway.attempt.played
    assert (await play(school, halfway, "Nxa8"))[0].attempt.outcome is HowSolved.CLEAN
    assert (await play(school, missed, "Nc7+", "Nxa8"))[0].attempt.outcome is HowSolved.HELPED


async def test_any_mate_is_right_and_a_slower_one_costs_nothing(school):
    fen = "7k/8/6K1/8/8/8/8/RR6 w - - 0 60"
    solving = SolvingSession(
        1, 1, Exercise(moment(fen, "Kf5"), (Line.from_json("#+1 a1a8"),)), Attempt()
    )
    slower, refutation = await play(school, solving, "Ra7")
    assert refutation.is_near and "more slowly" in refutation.why
    assert (await play(school, slower, "Rb8#"))[0].attempt.outcome is HowSolved.CLEAN


async def test_a_shared_moment_with_no_single_answer_takes_any_as_good(school):
    engine = school.services.training.engine
    opening = await engine.run(partial(posed, moment(chess.STARTING_FEN, "g4")))
    assert not opening.is_clear
    assert (await play(school, SolvingSession(1, 1, opening, Attempt()), "g4"))[
        0
    ].attempt.misses == 1
    solving = SolvingSession(
        1, 1, await engine.run(partial(posed, moment(FIFTIETH_MOVE, "h3"))), Attempt()
    )
    for move in ("Kd1", "Kd2", "Ke2", "Kf1"):
        assert (await play(school, solving, move))[0].attempt.outcome is HowSolved.CLEAN
    assert (await play(school, solving, "h4"))[0].attempt.misses == 1
    found = await engine.run(partial(posed, moment(FORK, "Nc7+", mark=Label.GREAT)))
    assert found.is_clear and answers(found)[0].startswith("30. Nc7+")


@pytest.mark.parametrize(
    ("move", "score", "outcome", "misses"),
    [
        ("e4", 45, HowSolved.CLEAN, 0),
        ("Nf3", 10, HowSolved.CLEAN, 0),
        ("Nf3", 5, None, 0),
        ("f3", -90, None, 1),
        ("g4", 30, None, 1),  # the mistake itself, whatever a short search makes of it
    ],
)
async def test_as_good_is_within_two_points_of_the_answer(pool, move, score, outcome, misses):
    """Scripted, since engines differ by more than that over a quiet move."""
    board, answer = chess.Board(), Line.from_json("+30 d2d4")

    class Scripted:
        size = 1

        async def run(self, searches, urgent):
            return await searches(self)

        async def search(self, board, search, unit):
            if search.through or search.among:
                return await pool.run(lambda engine: engine.search(board, search, unit))
            found = search.only or next(iter(board.legal_moves))
            return answer if found == answer.moves[0] else Line(Cp(score), (found,))

    exercise = Exercise(moment(board.fen(), "g4"), (answer,), is_clear=False)
    solving = SolvingSession(1, 1, exercise, Attempt())
    engine = PracticeEngine(Scripted(), IdleTime())
    solving, _ = await tried(solving, board.parse_san(move), engine)
    assert (solving.attempt.outcome, solving.attempt.misses) == (outcome, misses)


def test_hints_grow():
    solving, outcomes = SolvingSession(1, 1, fork(), Attempt()), []
    for _ in range(3):
        solving = hinted(solving)
        outcomes.append(Attempt(most_hints=solving.attempt.most_hints, is_over=True).outcome)
    idea, piece, move = solving.hints
    assert "checks" in idea and (piece, move) == ("Move the knight on d5.", "Play Nc7+.")
    assert outcomes == [HowSolved.HELPED, HowSolved.HELPED, HowSolved.SHOWN]


async def test_cards_return_by_how_they_went_until_they_are_learnt(any_school, monkeypatch):
    school, deck, clock = any_school, any_school.services.training.deck, [now()]
    monkeypatch.setattr(deck_module, "now", lambda: clock[0])
    older, newer = await school.card(fork(1), days_ago=2), await school.card(fork(2))
    assert await school.card(fork(2)) == newer

    async def solve_next():
        solving, _ = await play(school, await deck.next(ANN.id, Wanted()), "Nc7+", "Nxa8")
        return await deck.save(solving)

    solved = await solve_next()
    assert solved.id == newer and solved.returns_at > datetime.now(UTC) + timedelta(days=1)
    failed = await deck.save(given_up(await deck.next(ANN.id, Wanted())))
    assert failed.id == older and await deck.next(ANN.id, Wanted()) is None
    clock[0] += timedelta(minutes=11)
    await school.card(fork(3))
    tally = await deck.tally(ANN.id)
    assert (tally.due, tally.new, tally.solved, tally.learnt) == (1, 1, 1, 0)
    assert (await solve_next()).id == older
    for _ in range(12):
        await solve_next()
        clock[0] = max(clock[0], (await deck.tally(ANN.id)).next_due)
    assert (await deck.tally(ANN.id)).learnt == 3
    with pytest.raises(KibitzError, match="no longer in your deck"):
        await deck.open(newer, BEN.id)


async def test_a_drill_takes_one_weakness_and_searches_for_it_at_once(school):
    await school.record(ANN, (40, moment(BACK_RANK, "h3", "backRankMate")), (30, moment()))
    deck = school.services.training.deck
    assert await deck.next(ANN.id, Wanted(Pile.keyed("fork"))) is None
    solving = await deck.next(ANN.id, Wanted(Pile.keyed("fork-missed")))
    assert solving.exercise.moment.fen == FORK and await deck.awaiting(ANN.id) == 1


async def test_a_card_explains_only_its_own_answer_and_an_idea_comes_once(school):
    misled = moment(line=("e1e2",), evidence="30.Kd2?? is slow. Better was 30.Ke2.")
    await school.record(ANN, (40, misled), (30, fork(1).moment))
    await school.study()
    deck = school.services.training.deck
    solving = await deck.next(ANN.id, Wanted())
    assert (
        solving.exercise.moment.why == "30.Kd2?? was played."
        and (await deck.tally(ANN.id)).new == 1
    )
    await deck.drop(solving.id, BEN.id)
    assert await deck.next(ANN.id, Wanted()) == solving
    await deck.drop(solving.id, ANN.id)
    assert await deck.next(ANN.id, Wanted()) is None


async def test_the_deck_is_bounded(any_school, monkeypatch):
    monkeypatch.setattr(deck_module, "MOST_NEW", 2)
    monkeypatch.setattr(deck_module, "MOST_TRIED", 1)
    deck = any_school.services.training.deck
    ids = [await any_school.card(fork(n), days_ago=n) for n in range(4)]
    await deck.save((await play(any_school, await deck.open(ids[0], ANN.id), "Nc7+", "Nxa8"))[0])
    await deck.save(given_up(await deck.open(ids[1], ANN.id)))
    assert sorted(await any_school.column(cards.c.id)) == ids[1:3]
