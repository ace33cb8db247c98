"""Brilliant and Great: where the board's verdict and the scores' agree."""

from bot.analysis import Line
from bot.review.review import ReviewedMove
from bot.scoring.chances import seen_by
from bot.scoring.highlights import is_brilliant, is_great, may_be_brilliant
from bot.scoring.labels import ERRORS, Label, Scheme
from bot.tactics.praise import is_obvious, offered_piece


def alternative(move: ReviewedMove) -> Line | None:
    """The engine's best line among the moves that were not played."""
    return move.before.second if move.before.best_move == move.move else move.before.best


def highlight(move: ReviewedMove) -> Label | None:
    other = alternative(move)
    flagged = any(move.labels[scheme] in ERRORS for scheme in (Scheme.LICHESS, Scheme.CHESSCOM))
    if other is None or flagged or move.facts.is_book or not may_be_brilliant(move.facts):
        return None
    score = seen_by(move.colour, other.score)
    if is_brilliant(move.facts, score) and offered_piece(move.board, move.move) is not None:
        return Label.BRILLIANT
    if is_great(move.facts, score) and not is_obvious(move.board, move.move):
        return Label.GREAT
    return None
