"""A reviewed move in words, for anyone or for the reader who played the game."""

from collections.abc import Sequence

import chess
from chess.engine import Cp

from bot.commentary.english import sentences
from bot.commentary.english.phrases import Voice
from bot.games.game import Game
from bot.review import findings as _findings
from bot.review.highlights import alternative
from bot.review.review import ReviewedMove
from bot.scoring.chances import seen_by
from bot.scoring.labels import Label
from bot.tactics.findings import Finding, Kind, Role

_A_PAWN = 100  # centipawns
_HOPELESS = Cp(-700)
_PRAISE = {
    Label.BOOK: "a book move",
    Label.BEST: "the best move",
    Label.EXCELLENT: "an excellent move",
    Label.GOOD: "a good move",
}


def findings_of(game: Game, move: ReviewedMove) -> tuple[Finding, ...]:
    """For any move. Those of a merely good one are worked out only when they are wanted."""
    return move.findings or (() if move.is_error else _findings.merits(game, move))


def sentence(
    move: ReviewedMove, findings: Sequence[Finding], viewer: chess.Color | None = None
) -> str:
    """`reader` is the side that is addressed as "you"."""
    text = _text(move, findings, Voice(move.board, viewer))
    if viewer is None:
        return f"{move.written} {text}"
    if viewer == move.colour:
        return f"You played {move.written}, which {text}"
    return f"Your opponent's {move.written} {text}"


def _text(move: ReviewedMove, findings: Sequence[Finding], voice: Voice) -> str:
    if move.is_error:
        # Where every move loses, the engine's choice among them means little.
        has_better = move.better and move.facts.before > _HOPELESS
        text = sentences.error_text(findings, voice, move.before.best_move if has_better else None)
        if move.facts.before <= _HOPELESS:
            return f"{text} The game was lost already."
        return f"is a known opening move, but it {text}" if move.facts.is_book else text
    if findings and findings[0].kind is Kind.SACRIFICE:
        return sentences.sacrifice_text(findings, voice, move.facts.after)
    if move.highlight and (other := alternative(move)):
        score = seen_by(move.colour, other.score)
        return sentences.only_move_text(findings, voice, move.facts.after, other.moves[0], score)
    allowed = [found for found in findings if found.role is Role.ALLOWED and found.is_certain]
    if move.board.legal_moves.count() == 1 and not move.san.endswith("#"):
        return sentences.unpraised_text(allowed, voice, "is the only legal move")
    if allowed or (move.facts.centipawns_lost >= _A_PAWN and not move.facts.is_best):
        return sentences.unpraised_text(allowed, voice, "changes little in a game that is decided")
    if move.facts.misses_mate or any(found.role is Role.MISSED for found in findings):
        return f"is enough, but {sentences.error_text(findings, voice, None)}"
    return sentences.good_text(findings, voice, _praise(move))


def _praise(move: ReviewedMove) -> str:
    """Never a word that another scheme's label would contradict."""
    if move.label in _PRAISE:
        return _PRAISE[move.label]
    if move.facts.is_book and move.label is None:
        return _PRAISE[Label.BOOK]
    return "the best move" if move.facts.is_best else "a sound move"
