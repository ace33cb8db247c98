"""Lichess's accuracy and average centipawn loss, from White's scores of positions 0..N."""

import math
from collections.abc import Sequence
from fractions import Fraction

import chess
from chess.engine import Score

from bot.scoring.chances import capped, win_percent
from bot.scoring.rounding import whole


def move_accuracy(drop: float) -> float:
    """Accuracy of a move that lost `drop` points of win percent."""
    if drop <= 0:
        return 100
    raw = 103.1668100711649 * math.exp(-0.04354415386753951 * drop) - 3.166924740191411
    return max(0, min(100, raw + 1))


def volatility_weights(wins: Sequence[float]) -> list[float]:
    """Each ply's weight: how much the win percent moved in the window that ends there."""
    plies = len(wins) - 1
    size = max(2, min(8, plies // 10))
    weights = []
    for ply in range(1, plies + 1):
        end = max(ply + 1, size)
        window = wins[end - size : end]
        mean = sum(window) / size
        deviation = math.sqrt(sum((win - mean) ** 2 for win in window) / size)
        weights.append(max(0.5, min(12, deviation)))
    return weights


def game_accuracy(scores: Sequence[Score], first: chess.Color) -> dict[chess.Color, float]:
    """Both sides' accuracy, or nothing unless both have moved. `first` makes ply 1."""
    if len(scores) < 3:
        return {}
    wins = [win_percent(score) for score in scores]
    weights = volatility_weights(wins)
    found = {}
    for colour in chess.COLORS:
        plies = _plies_of(colour, first, len(scores))
        sign = 1 if colour == chess.WHITE else -1
        each = {ply: move_accuracy(sign * (wins[ply - 1] - wins[ply])) for ply in plies}
        mean = sum(each[p] * weights[p - 1] for p in plies) / sum(weights[p - 1] for p in plies)
        harmonic = len(plies) / sum(1 / max(1, accuracy) for accuracy in each.values())
        found[colour] = (mean + harmonic) / 2
    return found


def average_loss(scores: Sequence[Score], first: chess.Color, colour: chess.Color) -> int | None:
    sign = 1 if colour == chess.WHITE else -1
    losses = [
        max(0, sign * (capped(scores[ply - 1]) - capped(scores[ply])))
        for ply in _plies_of(colour, first, len(scores))
    ]
    return whole(Fraction(sum(losses), len(losses))) if losses else None


def _plies_of(colour: chess.Color, first: chess.Color, positions: int) -> range:
    return range(1 if colour == first else 2, positions, 2)
