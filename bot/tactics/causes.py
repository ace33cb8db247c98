"""What a move itself did, or left undone, that lets the reply work."""

import chess

from bot.tactics.decision import Decision
from bot.tactics.findings import SIMPLE_CAPTURES, Finding, Kind, Reason
from bot.tactics.material import after, exchange
from bot.tactics.threats import PASS

_AT_HAND = 5  # plies; what takes longer is a plan, and no threat


def cause(decision: Decision, reason: Reason) -> Finding | None:
    """For what an error allows."""
    if reason.means and reason.means.kind in SIMPLE_CAPTURES:
        return _of_a_capture(
            decision.board, reason.line[0], reason.line[1], reason.means.squares[0]
        )
    if not could_have_been_a_threat(decision.board, reason):
        return None
    passed = decision.tried(PASS, reason.line[1])
    if reason.mate_in == 1 or (passed and decision.is_as_bad(passed[0].score)):
        return Finding(Kind.IGNORES_THREAT, 1)
    return None


def could_have_been_a_threat(board: chess.Board, reason: Reason) -> bool:
    """The quoted moves would have gone just the same way without the move."""
    move, *moves = reason.line[: reason.told]
    if board.is_check() or board.is_capture(move) or not 0 < len(moves) <= _AT_HAND:
        return False
    played, passed = after(board, move), after(board, PASS)
    if played.is_check():
        return False
    for step in moves:
        if move.to_square in (step.from_square, step.to_square) or not passed.is_legal(step):
            return False
        if passed.san(step) != played.san(step):
            return False
        played, passed = after(played, step), after(passed, step)
    return reason.means is None or move.to_square not in reason.means.squares


def _of_a_capture(
    board: chess.Board, move: chess.Move, reply: chess.Move, target: chess.Square
) -> Finding | None:
    child, passed = after(board, move), after(board, PASS)
    if board.is_castling(move):
        return None
    if target == move.to_square:
        return Finding(Kind.MOVES_INTO_ATTACK, 1, (target,))
    was_possible = not board.is_check() and passed.is_legal(reply)
    if was_possible and exchange(passed, reply) >= exchange(child, reply):
        return Finding(Kind.LEAVES_ATTACKED, 1, (target,))
    if move.from_square in chess.SquareSet.between(reply.from_square, target):
        return Finding(Kind.OPENS_LINE, 1, (target, reply.from_square))
    if not was_possible or exchange(passed, reply) > 0:
        return None
    for guard in board.attackers(board.turn, target) & ~chess.BB_SQUARES[move.from_square]:
        if move.to_square in chess.SquareSet.between(guard, target):
            return Finding(Kind.BLOCKS_GUARD, 1, (target, guard))
    if target in board.attacks(move.from_square) and target not in child.attacks(move.to_square):
        return Finding(Kind.STOPS_GUARDING, 1, (target,))
    return None
