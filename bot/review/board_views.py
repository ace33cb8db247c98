"""Positions to show for a move: the one after it, and its lines a ply at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import chess
from chess.engine import Cp, Mate, MateGiven, Score

from bot.games.notation import line_text
from bot.review.review import Review, ReviewedMove
from bot.scoring.labels import Label
from bot.tactics.findings import Finding, Kind, Role
from bot.tactics.material import after

_FEWEST_PLIES, _MOST_PLIES, _LONGEST_MATE = 4, 8, 12
_OF_THE_MOVE = (Role.FLAW, Role.ALLOWED, Role.MISSED, Role.MADE)
_AIMED = (Kind.FORK, Kind.DOUBLE_ATTACK, Kind.ATTACK, Kind.TEMPO, Kind.PIN, Kind.SKEWER)


class Showing(StrEnum):
    WHY = "why"
    BEST = "best"


@dataclass(frozen=True)
class BoardView:
    """What a board picture shows."""

    board: chess.Board
    score: Score | None = None
    caption: str = ""
    last: chess.Move | None = None
    mark: Label | None = None  # the last move's
    better: Sequence[chess.Move] = ()
    threats: Sequence[chess.Move] = ()
    ringed: Sequence[chess.Square] = ()


def after_move(move: ReviewedMove, findings: Sequence[Finding]) -> BoardView:
    """With the reply that it allows, the better move, and the pieces that the sentence names."""
    view, lead = _as_played(move), _first(findings, *_OF_THE_MOVE)
    blow = _first(findings, Role.ALLOWED)
    is_told = blow and lead and (lead.role is not Role.MISSED or blow.weight >= lead.weight - 10)
    threats = list(blow.line[1:2]) if blow and is_told else []
    if lead and lead.role is Role.MADE and not lead.index:
        threats = _aims(lead, view.board)
    best = move.before.best_move
    better = [best] if best and move.is_error and move.better else []
    ringed = _ringed(lead, view.board) if lead and lead.index <= 1 else []
    return replace(view, better=better, threats=threats, ringed=ringed)


def whole_game(review: Review) -> list[BoardView]:
    return [BoardView(review.moves[0].board, review.scores[0]), *map(_as_played, review.moves)]


def _as_played(move: ReviewedMove) -> BoardView:
    board = after(move.board, move.move)
    return BoardView(board, move.after.score, move.written, move.move, move.mark)


def played_out(review: Review, move: ReviewedMove, showing: Showing) -> list[BoardView]:
    """Empty if there is no line to show. The first view makes sense alone."""
    found, line = line_of(move, showing)
    if not line:
        return []
    views = list(_along(review, move, line, found))
    if showing is Showing.WHY:
        first = replace(after_move(move, move.findings), better=(), threats=line[1:2])
        return [replace(first, ringed=views[0].ringed), *views[1:]]
    ringed = _ringed(found, move.board) if found and not found.index else []
    caption = f"Instead of {move.written}"
    start = BoardView(move.board, move.before.score, caption, better=line[:1], ringed=ringed)
    return [start, *views]


def line_of(move: ReviewedMove, showing: Showing) -> tuple[Finding | None, tuple[chess.Move, ...]]:
    """The finding that is shown, and its moves from before the move played. There may be none."""
    if showing is Showing.BEST:
        found, whole = _first(move.findings, Role.MISSED), move.line if move.better else ()
        found = found if found and found.line[:1] == whole[:1] else None
    else:
        made = [found for found in move.findings if found.kind is not Kind.SACRIFICE]
        found = _first(move.findings, Role.ALLOWED) if move.is_error else _first(made, Role.MADE)
        found, whole = found if found and found.line[0] else None, (move.move, *move.reply)
    line = found.line if found else ()
    if not all(line):
        line = line[: line.index(chess.Move.null())]
    if whole[: len(line)] == line:
        line = whole[: max(len(line), _FEWEST_PLIES + (showing is Showing.WHY))]
    if showing is Showing.WHY and len(line) < 2:
        return None, ()
    return found, line[: _LONGEST_MATE if found and found.mate_in else _MOST_PLIES]


def _first(findings: Sequence[Finding], *roles: Role) -> Finding | None:
    return next((found for found in findings if found.is_certain and found.role in roles), None)


def _along(
    review: Review, move: ReviewedMove, line: Sequence[chess.Move], found: Finding | None
) -> Iterator[BoardView]:
    board, score, is_in_game = move.board, move.before.score, True
    for index, step in enumerate(line):
        caption, mover = line_text(board, [step]), board.turn
        board, real = after(board, step), review.moves[move.ply - 1 + index :][:1]
        is_in_game = is_in_game and bool(real) and real[0].move == step
        probed = (p for p in move.before.probes if all(p.moves) and p.moves[:2] == tuple(line[:2]))
        if is_in_game:
            score = real[0].after.score
        elif index == 1 and (probe := next(probed, None)) and move.reply[:1] != (step,):
            score = probe.score
        else:
            score = _a_move_on(score, mover, board)
        is_near = found is not None and found.index - 1 <= index <= found.index
        threats = _aims(found, board) if found and index == found.index else []
        ringed = _ringed(found, board) if found and is_near and not found.mate_in else []
        yield BoardView(board, score, caption, step, threats=threats, ringed=ringed)


def _a_move_on(score: Score, mover: chess.Color, board: chess.Board) -> Score:
    """Along a line the score stands, except that a mate comes nearer."""
    if board.is_checkmate():
        return MateGiven if mover else Mate(0)
    mate = score.mate()
    if not mate or (score > Cp(0)) != mover or abs(mate) == 1:
        return score
    return Mate(mate - 1 if mate > 0 else mate + 1)


def _ringed(found: Finding, board: chess.Board) -> list[chess.Square]:
    """Those of its pieces that are in place."""
    pairs = zip(found.squares, found.pieces, strict=True)
    return [square for square, piece in pairs if piece and board.piece_at(square) == piece][:2]


def _aims(found: Finding, board: chess.Board) -> list[chess.Move]:
    """What the move that makes the point threatens."""
    if found.index >= len(found.line):
        return []
    if found.kind in (Kind.MATE_THREAT, Kind.FORK_THREAT, Kind.THREAT):
        return [found.line[-1]]
    start = found.line[found.index].to_square
    targets = _ringed(found, board) if found.kind in _AIMED else []
    return [chess.Move(start, target) for target in targets if target in board.attacks(start)]


def lichess_link(board: chess.Board, side: chess.Color) -> str:
    """The position on Lichess's analysis board."""
    variant, fen = "chess960" if board.chess960 else "standard", board.fen().replace(" ", "_")
    return f"https://lichess.org/analysis/{variant}/{fen}?color={chess.COLOR_NAMES[side]}"
