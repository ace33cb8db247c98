"""Whether a move gives a piece that it did not have to give."""

from collections.abc import Sequence

import chess

from bot.tactics.continuation import Continuation
from bot.tactics.material import after, best_exchange, exchange, takings
from bot.tactics.threats import is_trapped, relative_rank

_AT_HAND = 8  # plies


def offered_piece(board: chess.Board, move: chess.Move) -> chess.Square | None:
    """Where the move leaves a piece to be taken for less than it is worth."""
    if move.promotion:
        return None
    child, took = after(board, move), takings(board, move)
    pieces = child.occupied_co[board.turn] & ~child.pawns
    offers = [(exchange(child, m), m) for m in child.generate_legal_captures(to_mask=pieces)]
    for cost, capture in sorted(offers, key=lambda offer: -offer[0]):
        # An exchange that only costs a pawn gives no piece.
        if cost < 2 or cost <= took:
            break
        square = capture.to_square
        if square == move.to_square:
            is_pinned = board.is_pinned(board.turn, move.from_square)
            is_doomed = is_pinned and _is_lost_anyway(board, cost - took)
            if not (is_doomed or is_trapped(board, move.from_square) or _stops_a_pawn(board, move)):
                return square
        elif not (is_trapped(board, square) or _is_lost_anyway(board, cost - took)):
            # A piece left to attack something as valuable is a trade.
            elsewhere = ~chess.BB_SQUARES[square] & chess.BB_ALL
            if best_exchange(after(child, capture), elsewhere) < cost:
                return square
    return None


def falls_in_both(board: chess.Board, offered: chess.Square, *lines: Sequence[chess.Move]) -> bool:
    """The piece is left where it stands, and the best other move does not save it either."""
    if board.color_at(offered) != board.turn:
        return False
    lost = (Continuation(board, line[:_AT_HAND]).unmatched(_AT_HAND) for line in lines)
    return all(offered in (capture.origin for capture in captures) for captures in lost)


def _stops_a_pawn(board: chess.Board, move: chess.Move) -> bool:
    """A piece for a pawn that is about to promote is no gift."""
    is_a_pawn = board.piece_type_at(move.to_square) == chess.PAWN
    return is_a_pawn and relative_rank(move.to_square, not board.turn) == 6


def _is_lost_anyway(board: chess.Board, cost: int) -> bool:
    """Every move costs about as much, as when a piece is forked or pinned."""
    for move in board.legal_moves:
        # A check only puts it off.
        if board.gives_check(move):
            continue
        if best_exchange(after(board, move)) - takings(board, move) < max(1, cost - 1):
            return False
    return True
