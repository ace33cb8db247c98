"""How much a longer search of each position could change the labels and the accuracy.

The numbers were fitted on the tuning half of the benchmark's games.
To try others, see benchmarks/tuning.py.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import chess
from chess.engine import Score

from bot.scoring.chances import capped, seen_by, win_percent
from bot.scoring.labels import LICHESS_LIMITS

# A score's error, in points of win percent.
_USUAL_ERROR = 1.6  # after the usual nodes
_SHRINKING = 0.2  # the power of the nodes by which it falls
_PER_POINT_LOST, _PER_POINT_OF_SURPRISE, _GREATEST_SURPRISE = 0.09, 0.15, 10
_LICHESS_ERROR = 0.9  # which no search of ours removes
# What an error is worth removing.
_NEARNESS = 0.35  # to a label's limit, in errors
_AT_A_MATE, _NEARLY_MATED = 1.5, 900  # beyond that score, a longer search often finds a mate
_ENGINE_AGREES = 0.15  # its own move is flagged only if a longer search changes its mind
_ANY_MOVE = 0.003  # for the accuracy


@dataclass(frozen=True)
class Sighting:
    """What is thought of a position so far."""

    mover: chess.Color
    score: Score
    played_best: bool
    searched: float  # times the usual nodes; infinite where the rules decide


def doubts(positions: Sequence[Sighting]) -> list[float]:
    """For each of consecutive positions, what one more node there is worth."""
    moves = list(pairwise(positions))
    losses = [_loss(before, after) for before, after in moves]
    variances = [_error(index, positions, losses) ** 2 for index in range(len(positions))]
    stakes = [
        _at_stake(*move, loss, sum(ends))
        for move, loss, ends in zip(moves, losses, pairwise(variances), strict=True)
    ]
    return [
        variance * sum(beside) / position.searched
        for position, variance, beside in zip(
            positions, variances, pairwise([0, *stakes, 0]), strict=True
        )
    ]


def _loss(before: Sighting, after: Sighting) -> float:
    had, has = (win_percent(seen_by(before.mover, each.score)) for each in (before, after))
    return had - has


def _error(index: int, positions: Sequence[Sighting], losses: Sequence[float]) -> float:
    """It is greatest beside a large loss, which is also what weighs most in the accuracy."""
    position = positions[index]
    if position.score.is_mate():
        return 0
    lost = surprise = 0.0
    for move in range(max(0, index - 1), min(index + 1, len(losses))):
        # The engine's own move should lose nothing, and no move should gain.
        if positions[move].played_best or losses[move] < 0:
            surprise += abs(losses[move])
        else:
            lost += losses[move]
    return (
        _USUAL_ERROR
        * math.pow(position.searched, -_SHRINKING)
        * (1 + _PER_POINT_LOST * lost)
        * (1 + _PER_POINT_OF_SURPRISE * min(_GREATEST_SURPRISE, surprise))
    )


def _at_stake(before: Sighting, after: Sighting, loss: float, variance: float) -> float:
    """Mostly, how likely the move is to lie at a label's limit."""
    error = math.sqrt(variance + _LICHESS_ERROR**2)
    stake = sum(math.exp(-abs(loss - limit) / (_NEARNESS * error)) for limit, _ in LICHESS_LIMITS)
    may_meet_a_mate = max(abs(capped(p.score)) for p in (before, after)) > _NEARLY_MATED
    stake = stake / error + _AT_A_MATE * may_meet_a_mate
    return stake * (_ENGINE_AGREES if before.played_best else 1) + _ANY_MOVE
