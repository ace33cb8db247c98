"""Lichess's curve from an engine score to the chance of winning."""

import math

import chess
from chess.engine import Cp, Score

_CAP = 1000
START_SCORE = Cp(15)
_SLOPE = 0.00368208


def seen_by(colour: chess.Color, white_score: Score) -> Score:
    return white_score if colour == chess.WHITE else -white_score


def mates(score: Score) -> bool:
    return score.is_mate() and score > Cp(0)


def gets_mated(score: Score) -> bool:
    return score.is_mate() and score < Cp(0)


def capped(score: Score) -> int:
    """Centipawns within the cap. Any mate is worth the cap."""
    return max(-_CAP, min(_CAP, score.score(mate_score=100_000)))


def curve(centipawns: float) -> float:
    """Win percent, with no cap."""
    return 50 + 50 * math.tanh(_SLOPE * centipawns / 2)


def win_percent(score: Score) -> float:
    return curve(capped(score))
