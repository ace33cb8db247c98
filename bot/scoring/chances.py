"""Lichess's curve from an engine score to the chance of winning."""

import math
from enum import Enum

import chess
from chess.engine import Cp, Mate, MateGiven, Score

_CAP = 1000
START_SCORE = Cp(15)
_SLOPE = 0.00368208


class Prospects(Enum):
    """How a side stands. Each value is the least win percent for it."""

    WINNING = 85
    CLEARLY_BETTER = 66
    SLIGHTLY_BETTER = 56
    LEVEL = 44
    SLIGHTLY_WORSE = 34
    CLEARLY_WORSE = 15
    LOST = 0


def seen_by(colour: chess.Color, white_score: Score) -> Score:
    return white_score if colour == chess.WHITE else -white_score


def mates(score: Score) -> bool:
    return score.is_mate() and score > Cp(0)


def gets_mated(score: Score) -> bool:
    return score.is_mate() and score < Cp(0)


def a_move_on(score: Score, mover: chess.Color, board: chess.Board) -> Score:
    """White's score on the board after a move of its line. It stands, but a mate comes nearer."""
    if board.is_checkmate():
        return MateGiven if mover else Mate(0)
    mate = score.mate()
    if not mate or (score > Cp(0)) != mover or abs(mate) == 1:
        return score
    return Mate(mate - 1 if mate > 0 else mate + 1)


def capped(score: Score) -> int:
    """Centipawns within the cap. Any mate is worth the cap."""
    return max(-_CAP, min(_CAP, score.score(mate_score=100_000)))


def curve(centipawns: float) -> float:
    """Win percent, with no cap."""
    return 50 + 50 * math.tanh(_SLOPE * centipawns / 2)


def win_percent(score: Score) -> float:
    return curve(capped(score))


def prospects(score: Score) -> Prospects:
    return next(each for each in Prospects if win_percent(score) >= each.value)


def is_decided(*scores: Score) -> bool:
    """One side is winning at all of them."""
    return {prospects(score) for score in scores} in ({Prospects.WINNING}, {Prospects.LOST})
