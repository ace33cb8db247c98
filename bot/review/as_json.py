"""The fields of `kibitz review --json`. Scripts rely on them: add, but never rename or remove."""

from collections.abc import Iterable, Iterator
from typing import Any

import chess

from bot.review import insights, wording
from bot.review.explain import reasons_of, sentence, visible
from bot.review.review import Review, ReviewedMove
from bot.scoring.labels import ERRORS, Label, Scheme
from bot.scoring.rounding import decimals, whole
from bot.tactics.findings import SIMPLE_CAPTURES, UNDERMINING, Kind, Reason
from bot.tactics.material import after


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
        "decided_phases": review.decided_phases,
        "turning_point": turning_point.ply if turning_point else None,
        "key_moments": sorted(move.ply for move in insights.key_moments(review)),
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
    best, reasons = move.before.best, reasons_of(review.game, move)
    line = visible(review.game, move.ply - 1, best.moves) if best else ()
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
        "comment": move.why or sentence(move, reasons),
        "findings": findings_json(move.board, reasons),
        "labels": dict(move.labels),
        "line": [step.uci() for step in line],
        "phase": review.division.phase(move.ply),
        "clock": move.clock,
        "time_trouble": insights.time_trouble(review, move),
    }


def findings_json(board: chess.Board, reasons: Iterable[Reason]) -> list[dict[str, Any]]:
    return [found for reason in reasons for found in _findings(board, reason)]


def _findings(board: chess.Board, reason: Reason) -> Iterator[dict[str, Any]]:
    """The outcome, then how it comes about, then what the move did to allow it."""

    def named(pieces: Iterable[chess.PieceType]) -> list[str]:
        return [chess.piece_name(piece) for piece in pieces]

    trade = reason.trade
    for found in filter(None, (reason.outcome, reason.means, reason.cause)):
        # A capture is seen before it is made, and anything else afterwards.
        is_a_capture = found.kind in (Kind.MATERIAL, *SIMPLE_CAPTURES, *UNDERMINING)
        index = min(found.plies - (not is_a_capture), len(reason.visible) - 1)
        squares = found.squares if found.plies <= len(reason.visible) else ()
        pieces = map(after(board, *reason.line[: found.plies]).piece_at, squares)
        yield {
            "kind": found.kind,
            "role": "flaw" if found is reason.cause else reason.role,
            "squares": [chess.square_name(square) for square in squares],
            "pieces": [piece.symbol() if piece else None for piece in pieces],
            "line": [step.uci() for step in reason.visible],
            "index": index,
            "material": {"won": named(trade.won), "lost": named(trade.lost)} if trade else None,
            "mate_in": reason.mate_in,
            "certain": True,
        }
