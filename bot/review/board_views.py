"""Positions to show for a move: one for its verdict, and its lines a ply at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import chess
from chess.engine import Score

from bot.games.notation import line_text
from bot.review.review import Review, ReviewedMove
from bot.scoring.chances import a_move_on
from bot.scoring.labels import Label
from bot.tactics.continuation import Continuation
from bot.tactics.findings import Kind, Reason, Role
from bot.tactics.material import after

_FEWEST_PLIES = 4  # after the move, in a line that has no point to reach
_AIMED = (Kind.FORK, Kind.PIN, Kind.SKEWER)


class Showing(StrEnum):
    WHY = "why"
    BEST = "best"


@dataclass(frozen=True)
class BoardView:
    """What a board picture shows. Every arrow starts on a piece that stands in this position."""

    board: chess.Board
    score: Score | None = None
    caption: str = ""
    last: chess.Move | None = None
    mark: Label | None = None  # of the move that is `played`, or else of the last
    better: Sequence[chess.Move] = ()
    threats: Sequence[chess.Move] = ()
    ringed: Sequence[chess.Square] = ()
    played: chess.Move | None = None  # from this position, to be set beside the better move


def of_move(move: ReviewedMove, reasons: Sequence[Reason]) -> BoardView:
    """After the move, with the reply that it allows. Or before it, beside the better move."""
    lead, best = reasons[0] if reasons else None, move.before.best_move
    allows_nothing = move.is_checked and (lead is None or lead.role is Role.MISSED)
    if move.is_error and best and move.better and allows_nothing:
        view = choice(move.board, move.move, move.written, move.mark, best)
        return replace(view, score=move.before.score)
    return after_move(move, reasons)


def after_move(move: ReviewedMove, reasons: Sequence[Reason]) -> BoardView:
    lead, view = reasons[0] if reasons else None, _as_played(move)
    if lead is None or lead.role not in (Role.ALLOWED, Role.MADE):
        return view
    threats = lead.visible[1:2] if lead.role is Role.ALLOWED else _aims(lead, view.board, 1)
    return replace(view, threats=threats, ringed=_ringed(lead, move.board, 1))


def choice(
    board: chess.Board, played: chess.Move, written: str, mark: Label | None, better: chess.Move
) -> BoardView:
    last = board.peek() if board.move_stack else None
    return BoardView(board, None, f"Before {written}", last, mark, [better], played=played)


def whole_game(review: Review) -> list[BoardView]:
    return [BoardView(review.moves[0].board, review.scores[0]), *map(_as_played, review.moves)]


def _as_played(move: ReviewedMove) -> BoardView:
    board = after(move.board, move.move)
    return BoardView(board, move.after.score, move.written, move.move, move.mark)


def played_out(review: Review, move: ReviewedMove, showing: Showing) -> list[BoardView]:
    """Empty if there is no line to show. The first view makes sense alone."""
    reason, line = line_of(move, showing)
    if not line:
        return []
    views = list(_along(review, move, line, reason))
    if showing is Showing.WHY:
        return [replace(_as_played(move), threats=line[1:2], ringed=views[0].ringed), *views[1:]]
    caption = f"Instead of {move.written}"
    return [BoardView(move.board, move.before.score, caption, better=line[:1]), *views]


def line_of(move: ReviewedMove, showing: Showing) -> tuple[Reason | None, tuple[chess.Move, ...]]:
    """The reason that is shown, and its moves from before the move played. There may be none."""
    is_why = showing is Showing.WHY
    roles = (Role.ALLOWED, Role.MADE) if is_why else (Role.MISSED,)
    reason = next((each for each in move.reasons if each.role in roles), None)
    whole = (move.move, *move.reply) if is_why else move.line if move.better else ()
    if reason and len(reason.visible) > is_why:
        return reason, reason.visible
    line = Continuation(move.board, whole).to_a_rest(_FEWEST_PLIES + is_why)
    return None, line if len(line) > is_why else ()


def _along(
    review: Review, move: ReviewedMove, line: Sequence[chess.Move], reason: Reason | None
) -> Iterator[BoardView]:
    board, score, is_in_game = move.board, move.before.score, True
    for index, step in enumerate(line):
        caption, mover = line_text(board, [step]), board.turn
        board, real = after(board, step), review.moves[move.ply - 1 + index :][:1]
        is_in_game = is_in_game and bool(real) and real[0].move == step
        # A sacrifice may be shown as taken, though the engine would not take it.
        tried = (each for each in move.after.checks if line[:2] == (move.move, each.moves[0]))
        if is_in_game:
            score = real[0].after.score
        elif index == 1 and move.reply[:1] != (step,) and (check := next(tried, None)):
            score = check.score
        else:
            score = a_move_on(score, mover, board)
        threats = _aims(reason, board, index + 1) if reason else []
        ringed = _ringed(reason, move.board, index + 1) if reason else []
        yield BoardView(board, score, caption, step, threats=threats, ringed=ringed)


def _ringed(reason: Reason, start: chess.Board, plies: int) -> list[chess.Square]:
    """The pieces that the sentence names, just before the blow and as it lands."""
    found = reason.means or reason.outcome
    if reason.outcome.kind is not Kind.MATERIAL or not 0 <= found.plies - plies <= 1:
        return []
    now, then = (after(start, *reason.line[:each]) for each in (plies, found.plies))
    return [square for square in found.squares if now.piece_at(square) == then.piece_at(square)]


def _aims(reason: Reason, board: chess.Board, plies: int) -> list[chess.Move]:
    """What the move that makes the point threatens."""
    if reason.outcome.kind is Kind.ATTACK and plies == reason.outcome.plies:
        return [chess.Move(*reason.outcome.squares[:2])]
    if not (reason.means and reason.means.kind in _AIMED and plies == reason.means.plies):
        return []
    start = reason.line[plies - 1].to_square
    return [chess.Move(start, end) for end in reason.means.squares if end in board.attacks(start)]
