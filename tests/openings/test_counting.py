"""The tree, repeated errors and weak lines."""

import random
from dataclasses import replace

import chess
import pytest

from bot.games.positions import START
from bot.openings.repeats import repeated_errors
from bot.openings.tree import OpeningTree, score_in
from bot.openings.weak_lines import weak_lines
from tests.openings.games import key, past
from tests.openings.plain_count import by_kibitz, plainly
from tests.openings.real_players import real_players
from tests.samples import needs_shared_data

NIMZO, BY_THE_ENGLISH = "d4 Nf6 c4 e6 Nc3", "c4 e6 d4 Nf6 Nf3"


def trees_of(games):
    return [OpeningTree(games, colour) for colour in chess.COLORS]


def test_move_orders_merge_and_colours_do_not():
    games = [past(NIMZO), past(NIMZO, score=0.5), past(BY_THE_ENGLISH, score=None)]
    tree = OpeningTree([*games, past(NIMZO, chess.BLACK, 0)], chess.WHITE)
    here = key("d4 Nf6 c4 e6")
    assert [(b.move, len(b.games)) for b in tree.branches(here)] == [("b1c3", 2), ("g1f3", 1)]
    assert [order[0] for order in tree.move_orders(here)] == ["d2d4", "c2c4"]
    assert score_in(tree.games_at(here)) == 75
    assert [branch.move for branch in tree.usual_line()] == list(games[0].line.moves)


def test_a_game_that_comes_back_to_a_position_counts_once():
    tree = OpeningTree([past("Nf3 Nf6 Ng1 Ng8 e4")], chess.WHITE)
    assert [(branch.move, len(branch.games)) for branch in tree.branches(START)] == [("g1f3", 1)]


FAULTED = past("e4 e5 Nf3 f6", chess.BLACK, errors={3: "b8c6"})
PASSED, UNREVIEWED = (past("e4 e5 Nf3 f6", chess.BLACK, errors=each) for each in ({}, None))
TRANSPOSED = past("Nf3 e5 e4 f6", chess.BLACK, errors={3: "b8c6"})


@pytest.mark.parametrize(
    ("games", "is_repeated", "is_doubtful"),
    [
        ([FAULTED], False, False),
        ([FAULTED, TRANSPOSED], True, False),
        ([FAULTED, UNREVIEWED], True, False),
        ([FAULTED, PASSED, UNREVIEWED], False, False),
        (
            [FAULTED, TRANSPOSED, *(past("e4 e5 Nf3 f6", False, errors={}) for _ in "123")],
            True,
            True,
        ),
    ],
)
def test_what_counts_as_a_repeated_error(games, is_repeated, is_doubtful):
    others = [past("e4 e5 Nf3 Nc6", chess.BLACK, errors={}), past("e4 e5 Nc3 f6", chess.BLACK)]
    found = repeated_errors(OpeningTree([*games, *others], chess.BLACK))
    told = [(each.move, each.better, each.games, each.is_doubtful) for each in found]
    assert told == [("f7f6", "b8c6", games, is_doubtful)] * is_repeated


def played(moves, wins, losses):
    return [past(moves, score=score) for score in [1] * wins + [0] * losses]


@pytest.mark.parametrize(
    ("french", "others", "is_listed"),
    [
        ((5, 25), (60, 40), True),
        ((0, 19), (60, 40), False),  # too few
        ((12, 18), (60, 40), False),  # could be luck
        ((5, 25), (20, 80), False),  # no worse than they do everywhere
    ],
)
def test_a_line_is_weak_only_where_the_count_bears_it_out(french, others, is_listed):
    games = played("e4 e6 d4 d5", *french) + played("e4 e5 Nf3 Nc6", *others)
    found = [(line.moves, len(line.games)) for line in weak_lines(trees_of(games))]
    assert found == [(("e2e4", "e7e6"), 30)] * is_listed


def test_results_by_chance_seldom_make_a_weak_line():
    lines = [
        f"{first} {reply}" for first in ("e4", "d4", "c4") for reply in ("e6", "c6", "d6", "g6")
    ]
    either = [[past(line, score=score) for score in (0, 1)] for line in lines]
    chooser, alarms = random.Random(0), 0
    for _ in range(100):
        games = [replace(chooser.choice(pair)) for pair in either * 30]
        alarms += bool(weak_lines(trees_of(games)))
    assert alarms <= 5


@needs_shared_data
def test_real_players_agree_with_a_plain_count():
    """The benchmark takes all 60."""
    counts = [(plainly(games), by_kibitz(games)) for games in list(real_players().values())[::8]]
    assert all(plain == own for plain, own in counts)
    assert any(repeated for (_, repeated), _ in counts)
