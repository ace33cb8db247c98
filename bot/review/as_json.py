"""The fields of `kibitz review --json`. Scripts rely on them: add, but never rename or remove."""

from collections.abc import Iterable
from typing import Any

import chess

from bot.review import insights, wording
from bot.review.explain import findings_of, sentence
from bot.review.review import Review, ReviewedMove
from bot.scoring.labels import ERRORS, Label, Scheme
from bot.scoring.rounding import decimals, whole
from bot.tactics.findings import Finding


def review_json(review: Review) -> dict[str, Any]:
    turning_point = review.turning_point
    return {
        "result": review.game.result,
        "scheme": review.scheme,
        "url": review.game.url,
        "opening": review.opening,
        "scored_by": review.analysis.scored_by,
        "effort": None if review.analysis.imported else review.analysis.effort,
        "short": review.is_short,
        "partial": review.game.truncated,
        "division": {"middle": review.division.middle, "end": review.division.end},
        "turning_point": turning_point.ply if turning_point else None,
        "key_moments": [move.ply for move in insights.key_moments(review)],
        "disagreements": {
            move.ply: insights.why_schemes_differ(move) for move in insights.disagreements(review)
        },
        "white": _side(review, chess.WHITE),
        "black": _side(review, chess.BLACK),
        "moves": [_move(review, move) for move in review.moves],
    }


def _percent(value: float) -> float:
    """Two decimals that round to the same whole number as the exact value does."""
    return min(float(decimals(value, 2)), round(whole(value) + 0.49, 2))


def _side(review: Review, colour: chess.Color) -> dict[str, Any]:
    side, scheme = review.side(colour), review.scheme
    left_book = insights.left_book(review, colour)
    always = [e for e in ERRORS if e is not Label.MISS or scheme is Scheme.CHESSCOM]
    return {
        "name": side.player.name,
        "rating": side.player.rating,
        "accuracy": None if side.accuracy is None else _percent(side.accuracy),
        "acpl": side.acpl,
        "counts": {
            label: side.counts[label] for label in Label if label in (*always, *side.counts)
        },
        "phases": {phase: _percent(accuracy) for phase, accuracy in side.phases.items()},
        "error_cluster": insights.error_cluster(review, colour),
        "left_book": left_book.ply if left_book else None,
        "chesscom_accuracy": wording.their_accuracy(review.game, colour),
    }


def _move(review: Review, move: ReviewedMove) -> dict[str, Any]:
    best, findings = move.before.best, findings_of(review.game, move)
    return {
        "ply": move.ply,
        "san": move.san,
        "uci": move.move.uci(),
        "cp": move.after.score.score(),
        "mate": move.after.score.mate(),
        "best": best.moves[0].uci() if best else None,
        "label": move.label,
        "highlight": move.highlight,
        "motifs": list(move.motifs),
        "why": move.why,
        "comment": move.why or sentence(move, findings),
        "findings": [_finding(found) for found in findings if found.is_certain or found.motif],
        "labels": dict(move.labels),
        "line": [step.uci() for step in move.line],
        "phase": review.division.phase(move.ply),
        "clock": move.clock,
        "time_trouble": insights.time_trouble(review, move),
    }


def _finding(found: Finding) -> dict[str, Any]:
    def named(pieces: Iterable[chess.PieceType]) -> list[str]:
        return [chess.piece_name(piece) for piece in pieces]

    trade = found.trade
    return {
        "kind": found.kind,
        "role": found.role,
        "squares": [chess.square_name(square) for square in found.squares],
        "pieces": [piece.symbol() if piece else None for piece in found.pieces],
        "line": [step.uci() for step in found.line],
        "index": found.index,
        "material": {"won": named(trade.won), "lost": named(trade.lost)} if trade else None,
        "mate_in": found.mate_in,
        "certain": found.is_certain,
    }
