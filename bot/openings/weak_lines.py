"""Lines in which a member scores badly, by more than luck accounts for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import chess

from bot.openings.tree import OpeningTree, score_in
from bot.training.comparison import FALSE_ALARMS
from bot.training.past_games import PastGame

FEWEST_IN_A_LINE = 20
_MOST_PLIES, _HIGHEST_SCORE, _EVEN = 16, 45, 50


@dataclass(frozen=True)
class WeakLine:
    colour: chess.Color
    position: str
    moves: tuple[str, ...]  # in UCI
    games: Sequence[PastGame]
    score: float  # in percent
    usual_score: float  # in all their games


def weak_lines(trees: Sequence[OpeningTree]) -> list[WeakLine]:
    """The surest first. The bar is their own score: who loses everywhere has no weak line."""
    usual = score_in([game for tree in trees for game in tree.games]) or 0
    bar, lines = min(usual, _EVEN) / 100, []
    for tree in trees:
        for position, passages in tree.shared.items():
            if len(passages) >= FEWEST_IN_A_LINE and 0 < passages[0].plies <= _MOST_PLIES:
                games, moves = tree.games_at(position), tree.move_orders(position)[0]
                if _decided(games) >= FEWEST_IN_A_LINE and (score := score_in(games)) is not None:
                    lines.append(WeakLine(tree.colour, position, moves, games, score, usual))
    if not (lines and bar):
        return []

    def shortfall(line: WeakLine) -> float:
        """In standard errors, with half a point's grace as scores come in steps."""
        games = _decided(line.games)
        return ((bar - line.score / 100) * games - 0.5) / math.sqrt(bar * (1 - bar) * games)

    # The more lines are looked at, the likelier that one of them is merely unlucky.
    beyond_chance = NormalDist().inv_cdf(1 - FALSE_ALARMS / len(lines))
    weak = [
        each for each in lines if each.score <= _HIGHEST_SCORE and shortfall(each) > beyond_chance
    ]
    found: list[WeakLine] = []
    for line in sorted(weak, key=lambda line: (-shortfall(line), len(line.moves), line.moves)):
        if not any(_overlap(line, other) for other in found):
            found.append(line)
    return found


def _decided(games: Sequence[PastGame]) -> int:
    return sum(game.score is not None for game in games)


def _overlap(one: WeakLine, other: WeakLine) -> bool:
    """They are mostly the same games, as a line and its continuation are."""
    shared = set(map(id, one.games)) & set(map(id, other.games))
    return 2 * len(shared) > min(len(one.games), len(other.games))
