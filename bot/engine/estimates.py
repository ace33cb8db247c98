"""From the scores of short searches, what a search as long as Lichess's would most likely say."""

import math

from chess.engine import Cp, Score

_LONG_SEARCH = 1_000_000  # nodes
_GROWTH = 0.03  # for each factor of e in nodes; fitted on the benchmark's tuning half
_UNCLEAR, _CLEAR = 100, 200  # centipawns


def grown(score: Score, nodes: int) -> Score:
    """A clear advantage grows as Stockfish searches on, so a short search understates it."""
    if (centipawns := score.score()) is None:
        return score
    clearness = min(1, max(0, (abs(centipawns) - _UNCLEAR) / (_CLEAR - _UNCLEAR)))
    growth = _GROWTH * max(0, math.log(_LONG_SEARCH / nodes))
    return Cp(round(centipawns * (1 + growth * clearness)))


def pooled(first: Score, first_nodes: int, second: Score, second_nodes: int) -> Score:
    """Two opinions of one position, each weighed by its nodes. With a mate, the second stands."""
    one, other = first.score(), second.score()
    if one is None or other is None:
        return second
    return Cp(round((one * first_nodes + other * second_nodes) / (first_nodes + second_nodes)))
