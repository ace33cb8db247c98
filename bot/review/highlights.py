"""Brilliant and Great: where the board's verdict and the scores' agree."""

from dataclasses import replace

from bot.analysis import Line
from bot.review.review import ReviewedMove
from bot.scoring.chances import seen_by
from bot.scoring.highlights import is_brilliant, is_great, punishes
from bot.scoring.labels import ERRORS, Label, Scheme
from bot.tactics.praise import is_a_find, offered_piece


def alternative(move: ReviewedMove) -> Line | None:
    """The engine's best line among the moves that were not played."""
    return move.before.second if move.before.best_move == move.move else move.before.best


def shown_alternative(move: ReviewedMove) -> Line | None:
    """The same, with a score that agrees with the rest of the review; None if it cannot."""
    other, facts = alternative(move), move.facts
    if other is None:
        return None
    if move.better:
        # A praised move has no better one, and nor has a move that lost nothing.
        is_better = move.is_error or (not move.highlight and facts.after < facts.before)
        return replace(other, score=move.before.score) if is_better else None
    score = min(seen_by(move.colour, other.score), facts.before, facts.after)
    return replace(other, score=seen_by(move.colour, score))


def highlight(move: ReviewedMove) -> Label | None:
    other = alternative(move)
    flagged = any(move.labels[scheme] in ERRORS for scheme in (Scheme.LICHESS, Scheme.CHESSCOM))
    if other is None or flagged or move.facts.is_book:
        return None
    score = seen_by(move.colour, other.score)
    if is_brilliant(move.facts, score) and offered_piece(move.board, move.move) is not None:
        return Label.BRILLIANT
    if is_great(move.facts, score) and is_a_find(move.board, move.move, punishes(move.facts)):
        return Label.GREAT
    return None
