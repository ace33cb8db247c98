"""Brilliant and Great: where the board's verdict and the scores' agree."""

from dataclasses import replace

from bot.analysis import Line
from bot.review.review import ReviewedMove
from bot.scoring.chances import mates, seen_by
from bot.scoring.labels import ERRORS, Label, Scheme
from bot.tactics.praise import acclaim


def shown_alternative(move: ReviewedMove) -> Line | None:
    """The best other line, if it can be given a score that agrees with the rest of the review."""
    other, facts = move.before.alternative(move.move), move.facts
    if other is None:
        return None
    if move.better:
        # A praised move has no better one, and nor has a move that lost nothing.
        is_better = move.is_error or (not move.highlight and facts.after < facts.before)
        return replace(other, score=move.before.score) if is_better else None
    if not move.highlight:  # the next best has had no more than a peek
        return None
    score = min(seen_by(move.colour, other.score), facts.before, facts.after)
    return replace(other, score=seen_by(move.colour, score))


def acclaimed(move: ReviewedMove, earlier: ReviewedMove | None) -> Label | None:
    """The Chess.com-style label. `earlier` is the same side's move before it."""
    flagged = any(move.labels[scheme] in ERRORS for scheme in (Scheme.LICHESS, Scheme.CHESSCOM))
    if flagged or move.facts.is_book:
        return None
    follows_up = (
        earlier is not None
        and earlier.labels[Scheme.CHESSCOM] is Label.BRILLIANT
        and mates(earlier.facts.after) >= mates(move.facts.after)  # a new mate is a new idea
    )
    return acclaim(
        move.board, move.move, move.facts, move.before, move.after, follows_up=follows_up
    )
