"""How much a deeper search of each position could change the review."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean, harmonic_mean

import chess

from bot.analysis import Evaluation
from bot.games.game import Game
from bot.scoring.accuracy import move_accuracy, volatility_weights
from bot.scoring.chances import curve
from bot.scoring.labels import LICHESS_LIMITS

_LIMITS = [limit for limit, _ in LICHESS_LIMITS]
_GLANCE_ERROR = 4  # in the points that a move loses, in a level position
_ACCURACY_SHARE = 0.0009
_ENGINE_AGREES = 0.45  # the engine's own move is flagged only if a deeper search changes its mind
_USUAL, _MOST, _EVENNESS = 0.6, 4, 0.75


def shares(game: Game, positions: Sequence[Evaluation]) -> list[float]:
    """Each position's share of the nodes, about 1 on average. Both ends of a move share a doubt."""
    ends = pairwise([0, *_doubts(game, positions), 0])
    return [min(_MOST, fmean(doubts) / _USUAL) ** _EVENNESS for doubts in ends]


def _doubts(game: Game, positions: Sequence[Evaluation]) -> list[float]:
    """For each move: is its loss near a label's limit, and does it weigh in the accuracy?"""
    wins = [curve(position.score.score(mate_score=3000)) for position in positions]
    sign = 1 if game.board().turn == chess.WHITE else -1
    losses = [(a - b) * sign * (-1) ** ply for ply, (a, b) in enumerate(pairwise(wins))]
    # The curve flattens at its ends, where an error in the score matters less.
    slopes = [max(0.1, 4 * win / 100 * (1 - win / 100)) for win in wins]
    found = []
    for ply, (loss, leverage) in enumerate(zip(losses, _leverages(wins, losses), strict=True)):
        error = _GLANCE_ERROR * fmean(slopes[ply : ply + 2]) * (1 + max(0, loss) / 25)
        doubt = math.exp(-min(abs(loss - limit) for limit in _LIMITS) / error)
        doubt += _ACCURACY_SHARE * leverage * error
        before, after = positions[ply : ply + 2]
        if before.best_move == game.moves[ply]:
            doubt *= _ENGINE_AGREES
        elif before.score.is_mate() != after.score.is_mate():
            doubt = max(doubt, _USUAL)
        found.append(doubt)
    return found


def _leverages(wins: Sequence[float], losses: Sequence[float]) -> list[float]:
    """How far each loss moves its player's accuracy. A harmonic mean magnifies the worst moves."""
    accuracies = [max(1, move_accuracy(loss)) for loss in losses]
    weights, found = volatility_weights(wins), [0.0] * len(losses)
    for side in range(min(2, len(losses))):
        usual, harmonic = fmean(weights[side::2]), harmonic_mean(accuracies[side::2])
        found[side::2] = [
            accuracy * (weight / usual + (harmonic / accuracy) ** 2) / 2
            for accuracy, weight in zip(accuracies[side::2], weights[side::2], strict=True)
        ]
    return found
