"""Counting material, in pawns."""

from collections.abc import Sequence

import chess

from bot.text import counted

VALUES = {
    chess.PAWN: 1,
    chess.KNIGHT: 3,
    chess.BISHOP: 3,
    chess.ROOK: 5,
    chess.QUEEN: 9,
    chess.KING: 100,
}
_NUMBERS = {2: "two", 3: "three", 4: "four"}


def value_at(board: chess.Board, square: chess.Square) -> int:
    piece = board.piece_type_at(square)
    return VALUES[piece] if piece else 0


def name_at(board: chess.Board, square: chess.Square) -> str:
    return chess.piece_name(board.piece_type_at(square) or chess.PAWN)


def piece_in_words(board: chess.Board, square: chess.Square) -> str:
    return f"the {name_at(board, square)} on {chess.square_name(square)}"


def victim(board: chess.Board, move: chess.Move) -> chess.PieceType | None:
    if board.is_en_passant(move):
        return chess.PAWN
    return board.piece_type_at(move.to_square) if board.is_capture(move) else None


def takings(board: chess.Board, move: chess.Move) -> int:
    """What the move adds to its side's lead, before any reply."""
    taken = victim(board, move)
    return (VALUES[taken] if taken else 0) + (VALUES[move.promotion] - 1 if move.promotion else 0)


def after(board: chess.Board, move: chess.Move) -> chess.Board:
    child = board.copy(stack=False)
    child.push(move)
    return child


def exchange(board: chess.Board, move: chess.Move) -> int:
    """What the move wins once both sides have taken on its square for as long as it pays."""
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


def trade_in_words(won: Sequence[chess.PieceType], lost: Sequence[chess.PieceType]) -> str:
    """Such as "the queen for a rook". Even trades are left out."""
    gains, costs = sorted(won, reverse=True), sorted(lost, reverse=True)
    for same_kind in (True, False):
        for piece in list(gains):
            alike = [p for p in costs if (p == piece if same_kind else VALUES[p] == VALUES[piece])]
            if alike:
                gains.remove(piece)
                costs.remove(alike[0])
    if gains == [chess.ROOK] and costs in ([chess.KNIGHT], [chess.BISHOP]):
        return "the exchange"
    return " for ".join(_listed(side) for side in (gains, costs) if side) if gains else ""


def _listed(pieces: Sequence[chess.PieceType]) -> str:
    words = []
    for piece in dict.fromkeys(pieces):
        name, count = chess.piece_name(piece), pieces.count(piece)
        single = "the queen" if piece == chess.QUEEN else f"a {name}"
        several = f"{_NUMBERS[count]} {name}s" if count in _NUMBERS else counted(count, name)
        words.append(single if count == 1 else several)
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))
