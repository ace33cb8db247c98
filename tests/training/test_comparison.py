import random
from dataclasses import asdict, replace

import chess
import pytest

from bot.review.store import StoredReview
from bot.sites.lichess_export import read_export
from bot.training.comparison import Measure, compare
from bot.training.figures import Figures, SideFigures, summarise
from tests.samples import OPERA
from tests.training.school import export

EVEN = SideFigures(80, 30, 3, {"opening": [10, 1]}, [1, 0], 50, False, 0.5)


def game(own=EVEN, other=EVEN, score=0.5):
    sides = [asdict(own), asdict(other)]
    return Figures(True, "", None, None, score, None, None, 80, 30, 3, {}, {}, 50, 50, sides=sides)


def real(games):
    return {each.measure: each.is_better for each in compare(games).values() if each.is_real}


@pytest.mark.parametrize(
    ("extra", "found"),
    [
        ([2] * 20, {Measure.MISTAKES: False}),
        ([-2] * 20, {Measure.MISTAKES: True}),
        ([2] * 19, {}),
        ([25, 20] + [0] * 28, {}),  # two wild games
        ([2, -1] * 10, {}),
    ],
)
def test_a_difference_is_real_only_where_it_is(extra, found):
    assert real([game(replace(EVEN, mistakes=3 + more)) for more in extra]) == found


def test_equals_are_seldom_told_that_they_differ():
    chooser = random.Random(0)

    def side():
        mistakes, tactics = chooser.randrange(7), [chooser.randrange(3), chooser.randrange(2)]
        phases = {"opening": [10, chooser.randrange(2)], "endgame": [chooser.randrange(1, 9), 1]}
        chances, left = chooser.uniform(50, 100), chooser.random()
        return SideFigures(
            chooser.uniform(50, 99), 30, mistakes, phases, tactics, chances, left < 0.2, left
        )

    members = (
        [game(side(), side(), chooser.choice((0, 1))) for _ in range(40)] for _ in range(200)
    )
    assert sum(bool(real(games)) for games in members) <= 10


def test_won_and_lost_positions_are_counted_for_each_side():
    winning = replace(EVEN, highest=85)
    games = [game(winning, EVEN, 1), game(winning, winning, 0.5), game(EVEN, winning, 1)]
    games += [game(winning, EVEN, None), replace(game(), sides=None)]
    compared = compare(games)
    won, lost = compared[Measure.WON_POSITIONS], compared[Measure.LOST_POSITIONS]
    assert (won.own, won.opponents, lost.own, lost.opponents) == ((1, 2), (0, 2), (2, 2), (1, 2))
    assert compared[Measure.MISTAKES].games == 4 and Measure.IN_THE_ENDGAME not in compared


def test_both_sides_clocks_are_read():
    moves = " ".join(OPERA.split()[:8]) + " Nc3 Nc6 Nb1 Nb8" * 2 + " a3 a6 b3 b6 c3 c6 h3 h6 g3 g6"
    moves += " Qxf3 dxe5 a4 a5 h4 h5 g4 g5 c4 c5 b4 b5 Ke2 Ke7"
    clocks = [left for move in range(20) for left in (60000 - 1500 * move, 60000 - 3000 * move)]
    found = read_export(export(moves, clocks=clocks, analysis=[{"eval": 0}] * 40))
    own, other = summarise(
        StoredReview("", found.game, found.analysis), chess.BLACK
    ).figures.both_sides
    assert (own.was_short, own.time_left) == (True, 0.05)
    assert (other.was_short, other.time_left, other.tactics) == (False, 0.525, None)


async def test_both_sides_tactics_are_counted_alike(school):
    stored = await school.paste(export())
    white, black = (summarise(stored, colour).figures.both_sides for colour in chess.COLORS)
    assert white == black[::-1] and [side.tactics for side in white] == [[0, 0], [1, 0]]
