"""A reviewed move in words, for anyone or for the reader who played the game."""

from collections.abc import Sequence

import chess

from bot.analysis import Line
from bot.commentary import choose
from bot.commentary.english.phrases import Voice
from bot.commentary.english.sentences import worded
from bot.commentary.evidence import Evidence
from bot.games.game import Game
from bot.review import findings as _findings
from bot.review.highlights import alternative
from bot.review.review import ReviewedMove
from bot.scoring.chances import seen_by
from bot.scoring.labels import MoveFacts
from bot.tactics.findings import Finding


def findings_of(game: Game, move: ReviewedMove) -> tuple[Finding, ...]:
    """For any move. Those of a merely good one are worked out only when they are wanted."""
    return move.findings or (() if move.is_error else _findings.merits(game, move))


def evidence(move: ReviewedMove, findings: Sequence[Finding]) -> Evidence:
    other = alternative(move) if move.is_error or move.highlight else None
    other = other and Line(seen_by(move.colour, other.score), other.moves[:1])
    facts = MoveFacts(move.facts.before, move.facts.after, move.facts.is_best, move.facts.is_book)
    return Evidence(tuple(findings), facts, move.label, other)


def sentence(
    move: ReviewedMove, findings: Sequence[Finding], viewer: chess.Color | None = None
) -> str:
    """`viewer` is the side that is addressed as "you"."""
    comment = choose.comment(move.board, move.move, evidence(move, findings))
    text = worded(comment, Voice(move.board, viewer))
    if viewer is None:
        return f"{move.written} {text}"
    if viewer == move.colour:
        return f"You played {move.written}, which {text}"
    return f"Your opponent's {move.written} {text}"
