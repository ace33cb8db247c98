"""The lasting features of a position, each counted for one side."""

import chess

from bot.tactics.threats import relative_rank

CENTRE = chess.SquareSet(chess.BB_CENTER)
_MOST_ENDGAME_PIECES = 5


def is_endgame(board: chess.Board) -> bool:
    """Few enough pieces for the kings to come out."""
    pieces = board.knights | board.bishops | board.rooks
    return not board.queens and pieces.bit_count() <= _MOST_ENDGAME_PIECES


def has_queen(board: chess.Board, colour: chess.Color) -> bool:
    return bool(board.queens & board.occupied_co[colour])


def king_of(board: chess.Board, colour: chess.Color) -> chess.Square:
    return chess.msb(board.kings & board.occupied_co[colour])


def _files_around(square: chess.Square) -> chess.Bitboard:
    file = chess.square_file(square)
    return sum(chess.BB_FILES[max(0, file - 1) : file + 2])


def _ahead(square: chess.Square, colour: chess.Color, depth: int = 7) -> chess.Bitboard:
    rank = chess.square_rank(square)
    ranks = slice(rank + 1, rank + 1 + depth) if colour else slice(max(0, rank - depth), rank)
    return sum(chess.BB_RANKS[ranks])


def cover_pawns(board: chess.Board, colour: chess.Color) -> chess.Bitboard:
    king = king_of(board, colour)
    return board.pieces_mask(chess.PAWN, colour) & _files_around(king) & _ahead(king, colour, 2)


def cover(board: chess.Board, colour: chess.Color) -> int:
    """A pawn next to the king counts double, and only one counts on each file."""
    pawns, near = cover_pawns(board, colour), chess.BB_KING_ATTACKS[king_of(board, colour)]
    return sum(bool(pawns & file) + bool(pawns & file & near) for file in chess.BB_FILES)


def faces_a_rook(board: chess.Board, colour: chess.Color) -> bool:
    """One bears down on the pawns in front of the king."""
    rooks = board.pieces(chess.ROOK, not colour) & _files_around(king_of(board, colour))
    return any(board.attacks_mask(rook) & cover_pawns(board, colour) for rook in rooks)


def king_attackers(board: chess.Board, colour: chess.Color) -> chess.Bitboard:
    """That side's pieces that bear on the squares around the other king."""
    zone = chess.BB_KING_ATTACKS[king_of(board, not colour)]
    pieces = board.occupied_co[colour] & ~board.kings & ~board.pawns
    return sum(1 << sq for sq in chess.scan_forward(pieces) if board.attacks_mask(sq) & zone)


def undeveloped(board: chess.Board, colour: chess.Color) -> chess.Bitboard:
    home = chess.BB_RANK_1 if colour else chess.BB_RANK_8
    knights = board.knights & (chess.BB_FILE_B | chess.BB_FILE_G)
    bishops = board.bishops & (chess.BB_FILE_C | chess.BB_FILE_F)
    minors = board.knights | board.bishops if board.chess960 else knights | bishops
    return minors & home & board.occupied_co[colour]


def is_castled(board: chess.Board, colour: chess.Color) -> bool:
    """On a wing of its back rank, with no rook shut in behind it."""
    king = king_of(board, colour)
    file = chess.square_file(king)
    outside = sum(chess.BB_FILES[:file] if file < 4 else chess.BB_FILES[file + 1 :])
    rank = chess.BB_RANKS[chess.square_rank(king)]
    shut_in = board.pieces_mask(chess.ROOK, colour) & outside & rank
    return relative_rank(king, colour) == 0 and file not in (3, 4, 5) and not shut_in


def can_get_safe(board: chess.Board, colour: chess.Color) -> bool:
    return board.has_castling_rights(colour) or is_castled(board, colour)


def centre_pawns(board: chess.Board, colour: chess.Color) -> int:
    third_rank = chess.A3 if colour else chess.A6
    advanced = (chess.BB_FILE_D | chess.BB_FILE_E) & _ahead(third_rank, colour)
    return (board.pieces_mask(chess.PAWN, colour) & advanced).bit_count()


def passed_pawns(board: chess.Board, colour: chess.Color) -> list[chess.Square]:
    """Most advanced first."""
    enemies = board.pieces_mask(chess.PAWN, not colour)
    pawns = board.pieces(chess.PAWN, colour)
    free = [sq for sq in pawns if not enemies & _files_around(sq) & _ahead(sq, colour)]
    return sorted(free, key=lambda square: -relative_rank(square, colour))


def passer_strength(board: chess.Board, colour: chess.Color) -> int:
    return sum(relative_rank(square, colour) ** 2 for square in passed_pawns(board, colour))


def weak_pawns(board: chess.Board, colour: chess.Color) -> list[chess.Square]:
    """Doubled or isolated, and not passed."""
    pawns, passed = board.pieces_mask(chess.PAWN, colour), passed_pawns(board, colour)
    weak = []
    for square in chess.scan_forward(pawns):
        file = chess.BB_FILES[chess.square_file(square)]
        is_isolated = not pawns & _files_around(square) & ~file
        if (is_isolated or (pawns & file).bit_count() > 1) and square not in passed:
            weak.append(square)
    return weak


def is_open(board: chess.Board, square: chess.Square) -> bool:
    return not board.pawns & chess.BB_FILES[chess.square_file(square)]


def open_file_rooks(board: chess.Board, colour: chess.Color) -> int:
    return sum(is_open(board, square) for square in board.pieces(chess.ROOK, colour))


def is_outpost(board: chess.Board, square: chess.Square, colour: chess.Color) -> bool:
    """In the other half, where no pawn can ever attack it."""
    file = chess.BB_FILES[chess.square_file(square)]
    hunters = board.pieces_mask(chess.PAWN, not colour) & _files_around(square) & ~file
    is_inside = not file & (chess.BB_FILE_A | chess.BB_FILE_H)
    is_advanced = relative_rank(square, colour) in (4, 5)
    return is_advanced and is_inside and not hunters & _ahead(square, colour)


def reach(board: chess.Board, square: chess.Square) -> int:
    """How many squares the piece can go to that no pawn guards."""
    colour = bool(board.color_at(square))
    guarded = 0
    for pawn in chess.scan_forward(board.pieces_mask(chess.PAWN, not colour)):
        guarded |= chess.BB_PAWN_ATTACKS[not colour][pawn]
    return (board.attacks_mask(square) & ~board.occupied_co[colour] & ~guarded).bit_count()


def mobility(board: chess.Board, colour: chess.Color) -> int:
    pieces = board.occupied_co[colour] & ~board.pawns & ~board.kings
    return sum(reach(board, square) for square in chess.scan_forward(pieces))


def king_activity(board: chess.Board, colour: chess.Color) -> float:
    """Higher as the king nears the centre and the pawns."""
    king = king_of(board, colour)
    to_centre = min(chess.square_manhattan_distance(king, square) for square in CENTRE)
    to_pawns = [chess.square_distance(king, sq) for sq in chess.scan_forward(board.pawns)]
    return -to_centre / 2 - sum(to_pawns) / (len(to_pawns) or 1)


def has_bishop_pair(board: chess.Board, colour: chess.Color) -> bool:
    bishops = board.pieces_mask(chess.BISHOP, colour)
    return bool(bishops & chess.BB_LIGHT_SQUARES and bishops & chess.BB_DARK_SQUARES)
