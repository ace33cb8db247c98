"""Patterns across a review's moves."""

import re

import chess

from bot.review.review import Review, ReviewedMove
from bot.scoring.labels import ERRORS, Label, Scheme
from bot.scoring.rounding import decimals

_CLUSTER_ERRORS, _CLUSTER_PLIES = 3, 10
_TIME_TROUBLE_SHARE, _TIME_TROUBLE_SECONDS = 0.1, 300


def key_moments(review: Review) -> list[ReviewedMove]:
    """Inaccuracies count only in a game with little else."""
    marked = [move for move in review.moves if move.mark]
    weighty = [move for move in marked if move.mark is not Label.INACCURACY]
    return weighty if len(weighty) >= 3 else marked


def disagreements(review: Review) -> list[ReviewedMove]:
    """Moves that the schemes do not all call the same error, or all let pass."""
    return [
        move
        for move in review.moves
        if len({label if label in ERRORS else None for label in move.labels.values()}) > 1
    ]


def why_schemes_differ(move: ReviewedMove) -> str:
    facts, labels = move.facts, move.labels
    if facts.allows_mate or facts.misses_mate:
        what = "allows" if facts.allows_mate else "lets go of"
        return f"It {what} a forced mate, which each scheme weighs by a rule of its own."
    reasons = [
        f"It loses {decimals(facts.points_lost, 1)} points of win chance and "
        f"{facts.centipawns_lost} centipawns."
    ]
    lichess, chesscom = labels[Scheme.LICHESS], labels[Scheme.CHESSCOM]
    if chesscom is Label.MISS:
        reasons.append("Only Chess.com-style has Miss, for giving back a win just offered.")
    elif chesscom is Label.BOOK:
        reasons.append("Chess.com-style lets a known opening move pass.")
    elif lichess is Label.BLUNDER and chesscom is Label.MISTAKE:
        reasons.append("A blunder starts at 15 points for Lichess, at 20 for Chess.com.")
    elif facts.centipawns_lost > 30 * facts.points_lost:
        reasons.append("In a decided position, centipawns barely move the chances.")
    else:
        reasons.append("The limits are 5, 10 and 15 points, or 31, 100 and 300 centipawns.")
    return " ".join(reasons)


def error_cluster(review: Review, colour: chess.Color) -> str | None:
    errors = [move for move in review.moves if move.colour == colour and move.is_error]
    runs = ([e for e in errors if 0 <= e.ply - first.ply <= _CLUSTER_PLIES] for first in errors)
    run = max(runs, key=len, default=[])
    if len(run) < _CLUSTER_ERRORS:
        return None
    span = f"{run[0].board.fullmove_number}–{run[-1].board.fullmove_number}"
    rushed = ", in time trouble" * all(time_trouble(review, move) for move in run)
    return f"{len(run)} of {len(errors)} errors came in moves {span}{rushed}."


def time_trouble(review: Review, move: ReviewedMove) -> str | None:
    """The clock, such as "0:12", where an error was made with little left on it."""
    if move.clock is None or not move.is_error:
        return None
    control = re.match(r"(?:\d+/)?([0-9]{1,5})\b", review.game.tags.get("TimeControl", ""))
    initial = int(control[1]) if control else max(filter(None, review.game.clocks), default=0)
    if move.clock > min(initial * _TIME_TROUBLE_SHARE, _TIME_TROUBLE_SECONDS):
        return None
    return "{}:{:02}".format(*divmod(int(move.clock), 60))
