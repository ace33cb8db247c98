"""Counting material, in pawns."""

import chess

VALUES = {
    chess.PAWN: 1,
    chess.KNIGHT: 3,
    chess.BISHOP: 3,
    chess.ROOK: 5,
    chess.QUEEN: 9,
    chess.KING: 100,
}


def value_at(board: chess.Board, square: chess.Square) -> int:
    piece = board.piece_type_at(square)
    return VALUES[piece] if piece else 0


def victim(board: chess.Board, move: chess.Move) -> chess.PieceType | None:
    if board.is_en_passant(move):
        return chess.PAWN
    return board.piece_type_at(move.to_square) if board.is_capture(move) else None


def takings(board: chess.Board, move: chess.Move) -> int:
    """What the move adds to its side's lead, before any reply."""
    taken = victim(board, move)
    return (VALUES[taken] if taken else 0) + (VALUES[move.promotion] - 1 if move.promotion else 0)


def after(board: chess.Board, *moves: chess.Move) -> chess.Board:
    child = board.copy(stack=False)
    for move in moves:
        child.push(move)
    return child


def exchange(board: chess.Board, move: chess.Move) -> int:
    """What the move wins once both sides have taken on its square for as long as it pays."""
    vacated = board.occupied & ~chess.BB_SQUARES[move.from_square]
    if not board.attackers_mask(not board.turn, move.to_square, vacated):
        return takings(board, move)
    child = after(board, move)
    replies = child.generate_legal_captures(to_mask=chess.BB_SQUARES[move.to_square])
    cheapest = min(replies, key=lambda m: value_at(child, m.from_square), default=None)
    return takings(board, move) - (max(0, exchange(child, cheapest)) if cheapest else 0)


def best_exchange(board: chess.Board, targets: chess.Bitboard = chess.BB_ALL) -> int:
    """The most that the side to move can win at once, by simple capture."""
    captures = board.generate_legal_captures(to_mask=targets)
    return max([0, *(exchange(board, move) for move in captures)])


def is_defended(board: chess.Board, square: chess.Square) -> bool:
    """Also by a piece that stands behind an attacker."""
    colour = bool(board.color_at(square))
    sliders = board.attackers_mask(not colour, square) & ~(board.pawns | board.kings)
    return bool(board.attackers_mask(colour, square, board.occupied & ~sliders))


def is_exposed(board: chess.Board, square: chess.Square) -> bool:
    """Attacked while undefended, or attacked by something cheaper."""
    attackers = board.attackers(not board.color_at(square), square)
    cheaper = any(value_at(board, each) < value_at(board, square) for each in attackers)
    return bool(attackers) and (cheaper or not is_defended(board, square))


def lead(board: chess.Board, colour: chess.Color) -> int:
    own, other = board.occupied_co[colour], board.occupied_co[not colour]
    masks = (board.pawns, board.knights, board.bishops, board.rooks, board.queens)
    return sum(
        VALUES[piece] * ((mask & own).bit_count() - (mask & other).bit_count())
        for piece, mask in enumerate(masks, chess.PAWN)
    )


def is_recapture(board: chess.Board, move: chess.Move) -> bool:
    """The board must know its last move."""
    return follows_a_capture(board) and board.peek().to_square == move.to_square


def follows_a_capture(board: chess.Board) -> bool:
    earlier = board.copy(stack=1)
    return bool(earlier.move_stack) and earlier.is_capture(earlier.pop())


def pieces_left(board: chess.Board) -> int:
    """Of both sides, without kings and pawns."""
    return (board.occupied & ~board.pawns & ~board.kings).bit_count()
