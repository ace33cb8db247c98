"""A reviewed move's reasons, as far as they may be shown, and its sentence."""

from collections.abc import Sequence
from dataclasses import replace

import chess
from chess.engine import Cp

from bot.analysis import Line
from bot.commentary import choose
from bot.commentary.english.phrases import Voice
from bot.commentary.english.sentences import worded
from bot.commentary.evidence import Evidence
from bot.games.game import Game
from bot.review.review import ReviewedMove
from bot.scoring.chances import seen_by
from bot.scoring.labels import Label, MoveFacts
from bot.tactics import reasons
from bot.tactics.decision import Decision
from bot.tactics.findings import Reason, Role
from bot.tactics.outcomes import drawn_at_once
from bot.tactics.sacrifices import offered_piece

_Moves = tuple[chess.Move, ...]
_DRAWN = 20  # centipawns


def decision_of(move: ReviewedMove) -> Decision:
    return Decision.of(move.board, move.move, move.before, move.after)


def faults(game: Game, move: ReviewedMove, decision: Decision) -> tuple[Reason, ...]:
    found = reasons.faults(decision) if move.is_checked else ()
    is_level = Cp(-_DRAWN) <= move.facts.after <= Cp(_DRAWN) and move.facts.before > Cp(0)
    if is_level and (draw := drawn_at_once(game.board(move.ply - 1), move.move)):
        return (
            draw,
            *(reason for reason in found if reason.mate_in and reason.role is Role.MISSED),
        )
    return found


def merits(move: ReviewedMove, decision: Decision) -> tuple[Reason, ...]:
    if not move.is_checked:
        return ()
    return (
        reasons.merits(decision, _offered(move))
        if move.highlight
        else reasons.achievement(decision)
    )


def _offered(move: ReviewedMove) -> chess.Square | None:
    return offered_piece(move.board, move.move) if move.highlight is Label.BRILLIANT else None


def shown(game: Game, move: ReviewedMove, found: Sequence[Reason]) -> tuple[Reason, ...]:
    """What has no move left to show is not told. Only a marked last move is explained in full."""
    if move.ply == len(game.moves) and move.mark:
        return tuple(found)
    kept = []
    for reason in found:
        plies = len(visible(game, move.ply - 1, reason.line))
        if plies == len(reason.line):
            kept.append(reason)
            continue
        is_seen = reason.means is not None and reason.means.plies <= plies
        # A count needs its moves, unless they are only the end of a fork or the like.
        is_evident = (
            plies >= reason.told or (is_seen and reason.told - plies <= 2) or not reason.trade
        )
        if is_evident and plies > reason.start and not (reason.aside and plies <= reason.told):
            kept.append(
                replace(reason, shown=plies, means=reason.means if is_seen else None, aside=())
            )
    return tuple(kept)


def visible(game: Game, ply: int, line: _Moves) -> _Moves:
    """A line that follows the game stops where the game does: it may not have finished."""
    rest = game.moves[ply:]
    return rest if line[: len(rest)] == rest else line


def reasons_of(game: Game, move: ReviewedMove) -> tuple[Reason, ...]:
    """For any move. Those of a merely good one are worked out only when they are wanted."""
    if move.reasons or move.is_error or move.highlight:
        return move.reasons
    return shown(game, move, merits(move, decision_of(move)))


def evidence(move: ReviewedMove, found: Sequence[Reason]) -> Evidence:
    other = move.before.alternative(move.move) if move.is_error or move.highlight else None
    other = other and Line(seen_by(move.colour, other.score), other.moves[:1])
    facts = MoveFacts(move.facts.before, move.facts.after, move.facts.is_best, move.facts.is_book)
    return Evidence(tuple(found), facts, move.label, other, _offered(move), move.is_checked)


def sentence(move: ReviewedMove, found: Sequence[Reason], viewer: chess.Color | None = None) -> str:
    """`viewer` is the side that is addressed as "you"."""
    comment = choose.comment(move.board, move.move, evidence(move, found))
    text = worded(comment, Voice(move.board, viewer))
    if viewer is None:
        return f"{move.written} {text}"
    if viewer == move.colour:
        return f"You played {move.written}, which {text}"
    return f"Your opponent's {move.written} {text}"
