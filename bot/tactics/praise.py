"""What the board says about a move that might be Brilliant or Great, before any engine does."""

import chess

from bot.tactics.material import after, best_exchange, exchange, is_recapture, takings, value_at
from bot.tactics.threats import is_trapped, mate_in_one, relative_rank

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
        if _is_immune(child, capture):
            continue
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


def _stops_a_pawn(board: chess.Board, move: chess.Move) -> bool:
    """A piece for a pawn that is about to promote is no gift."""
    is_a_pawn = board.piece_type_at(move.to_square) == chess.PAWN
    return is_a_pawn and relative_rank(move.to_square, not board.turn) == 6


def _is_immune(board: chess.Board, capture: chess.Move) -> bool:
    """Taking it allows mate in one. A piece that has to be taken is given all the same."""
    has_choice = any(move.to_square != capture.to_square for move in board.legal_moves)
    return has_choice and mate_in_one(after(board, capture)) is not None


def _is_lost_anyway(board: chess.Board, cost: int) -> bool:
    """Every move costs about as much, as when a piece is forked or pinned."""
    for move in board.legal_moves:
        # A check only puts it off.
        if board.gives_check(move):
            continue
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


def is_a_find(board: chess.Board, move: chess.Move, punishes: bool) -> bool:
    """It takes some seeing. A free piece counts only if it `punishes` an error just made."""
    if is_recapture(board, move) or move.promotion == chess.QUEEN:
        return False
    if board.is_capture(move) and exchange(board, move) > 0:
        return punishes and not board.gives_checkmate(move)
    if board.is_check():
        return board.legal_moves.count() > 2
    return not is_obvious(board, move)
