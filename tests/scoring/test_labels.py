"""The Chess.com-style rules that go beyond the published thresholds."""

import pytest
from chess.engine import Cp, Mate

from bot.scoring.highlights import is_brilliant, is_great
from bot.scoring.labels import Label, MoveFacts, Scheme, label


def facts(before, after, earlier=None, **others):
    before, after, earlier = (Cp(s) if type(s) is int else s for s in (before, after, earlier))
    return MoveFacts(before, after, earlier=earlier, **{"material_lost": 0} | others)


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        (facts(300, 0, earlier=0), Label.MISS),  # it hands back what the opponent gave
        (facts(300, 0, earlier=300, material_missed=3), Label.MISS),
        (facts(300, 0, earlier=0, material_lost=3), Label.BLUNDER),
        (facts(300, Mate(-2), earlier=0), Label.BLUNDER),
        (facts(150, -300, earlier=0), Label.BLUNDER),  # far below where the game stood
        (facts(0, -250), Label.MISTAKE),  # 21 points, but neither a piece nor the game
        (facts(0, -250, material_lost=3), Label.BLUNDER),
        (facts(0, -400), Label.BLUNDER),
        (facts(Mate(1), Mate(3)), Label.EXCELLENT),
        (facts(Mate(2), Mate(1)), Label.BEST),
        (facts(Mate(5), Mate(7)), Label.BEST),
        (facts(-700, Mate(-2)), Label.MISTAKE),
        (facts(250, 150, earlier=100), Label.INACCURACY),
        (facts(0, -115, rating=2000), Label.MISTAKE),
        (facts(0, -115, rating=1000), Label.INACCURACY),
    ],
)
def test_errors(move, expected):
    assert label(Scheme.CHESSCOM, move) is expected


@pytest.mark.parametrize(
    ("score", "next_best", "expected"),
    [(0, -200, True), (0, -100, False), (900, 450, False), (-300, -900, False), (-150, -500, True)],
)
def test_a_great_move_is_the_only_good_one_in_a_game_that_is_still_open(score, next_best, expected):
    assert is_great(facts(score, score, is_best=True), Cp(next_best)) is expected
    assert not is_great(facts(score, score), Cp(next_best))


def test_a_sacrifice_is_not_brilliant_in_a_game_that_is_won_anyway():
    assert is_brilliant(facts(800, 800, is_best=True), Cp(300), lead=0)
    assert not is_brilliant(facts(800, 800, is_best=True), Cp(700), lead=0)
    assert not is_brilliant(facts(400, 400, is_best=True), Cp(300), lead=3)
    assert is_brilliant(facts(Mate(4), Mate(3), is_best=True), Cp(700), lead=3)
