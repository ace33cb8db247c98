"""The few moves worth a short search of their own, each as the start of a line."""

from collections.abc import Iterator, Sequence

import chess

from bot.analysis import Line
from bot.tactics.material import after, exchange, takings, value_at
from bot.tactics.praise import offered_piece
from bot.tactics.threats import PASS, new_targets, winning_captures

Start = tuple[chess.Move, ...]


def questions(
    board: chess.Board, move: chess.Move, best: Line | None, reply: Line | None
) -> list[Start]:
    """About an error: what was threatened and what is, and why is a loose piece not taken?"""
    starts = list(_tempting(board, (), best.moves)) if best else []
    child = after(board, move)
    is_taken = reply and exchange(child, reply.moves[0]) > takings(board, move) + 1
    if best and not is_taken and _is_quiet(board, best.moves[0]):
        starts.append((best.moves[0], PASS))
    if reply:
        starts += _tempting(board, (), (move, *reply.moves), moved_only=False)
        starts += _tempting(child, (move,), reply.moves)
        # A capture that was on already needs no engine to see it.
        blow = reply.moves[0]
        if not (board.is_check() or child.is_capture(blow)) and after(board, PASS).is_legal(blow):
            starts.append((PASS,))
        if _is_quiet(child, blow):
            starts.append((move, blow, PASS))
    return [start for start in dict.fromkeys(starts) if _goes_on(board, start)]


def _is_quiet(board: chess.Board, move: chess.Move) -> bool:
    """Whatever it threatens takes a search to see."""
    if board.is_capture(move) or move.promotion or board.gives_check(move):
        return False
    return all(value_at(board, square) == 1 for square in new_targets(board, move))


def acceptance(board: chess.Board, move: chess.Move, reply: Line | None) -> list[Start]:
    """About a sacrifice that the engine declines: what if it is taken?"""
    square = offered_piece(board, move)
    if square is None:
        return []
    start = move, winning_captures(after(board, move))[square][1]
    is_accepted = reply is not None and reply.moves[0] == start[1]
    return [start] if _goes_on(board, start) and not is_accepted else []


def _tempting(
    board: chess.Board, prefix: Start, line: Sequence[chess.Move], moved_only: bool = True
) -> Iterator[Start]:
    """The richest capture after the line's first move, if the line does not make it."""
    first = line[0]
    captures = winning_captures(after(board, first))
    if moved_only:
        captures = {square: each for square, each in captures.items() if square == first.to_square}
    gain, capture = max(captures.values(), key=lambda each: each[0], default=(0, PASS))
    is_made = len(line) > 1 and line[1].to_square == capture.to_square
    if gain - takings(board, first) >= 2 and not is_made:
        yield (*prefix, first, capture)
    elif moved_only:
        yield from ((*prefix, *start) for start in declined_recapture(board, line))


def declined_recapture(board: chess.Board, line: Sequence[chess.Move]) -> list[Start]:
    """The line opens with a capture that anyone would answer by taking back, but does not."""
    first, child = line[0], after(board, line[0])
    answers = child.generate_legal_captures(to_mask=chess.BB_SQUARES[first.to_square])
    natural = min(answers, key=lambda move: value_at(child, move.from_square), default=None)
    is_made = [move.to_square for move in line[1:2]] == [first.to_square]
    if not natural or is_made or not board.is_capture(first) or exchange(child, natural) <= 0:
        return []
    return [(first, natural)] if _goes_on(board, (first, natural)) else []


def _goes_on(board: chess.Board, start: Start) -> bool:
    return any(after(board, *start).legal_moves)
