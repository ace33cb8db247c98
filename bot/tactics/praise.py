"""What the board says about a move that might be Brilliant or Great, before any engine does."""

import chess

from bot.tactics.material import after, best_exchange, exchange, takings, value_at
from bot.tactics.motifs import is_trapped

_SMALLEST_SACRIFICE = 2


def offered_piece(board: chess.Board, move: chess.Move) -> chess.Square | None:
    """Where the move leaves a piece to be taken for too little, though it did not have to."""
    if move.promotion:
        return None
    child, took = after(board, move), takings(board, move)
    pieces = child.occupied_co[board.turn] & ~child.pawns
    offers = [(exchange(child, m), m) for m in child.generate_legal_captures(to_mask=pieces)]
    for cost, capture in sorted(offers, key=lambda offer: -offer[0]):
        if cost - took < _SMALLEST_SACRIFICE:
            break
        square = capture.to_square
        if square == move.to_square:
            if not is_trapped(board, move.from_square):
                return square
        elif not (is_trapped(board, square) or _is_lost_anyway(board, cost - took)):
            # A piece left to attack something as valuable is a trade.
            elsewhere = ~chess.BB_SQUARES[square] & chess.BB_ALL
            if best_exchange(after(child, capture), elsewhere) < cost:
                return square
    return None


def _is_lost_anyway(board: chess.Board, cost: int) -> bool:
    """Every move costs about as much, as when a piece is forked or pinned."""
    for move in board.legal_moves:
        if best_exchange(after(board, move)) - takings(board, move) < cost - 1:
            return False
    return True


def is_obvious(board: chess.Board, move: chess.Move) -> bool:
    """A recapture, a free piece, a queening, or a step out of check or out of a cheap attack."""
    if board.is_check() or move.promotion == chess.QUEEN or board.gives_checkmate(move):
        return True
    if board.is_capture(move):
        recapture = bool(board.move_stack) and board.peek().to_square == move.to_square
        return recapture or exchange(board, move) > 0
    attackers = board.attackers(not board.turn, move.from_square)
    worth = value_at(board, move.from_square)
    return not board.gives_check(move) and any(value_at(board, a) < worth for a in attackers)
