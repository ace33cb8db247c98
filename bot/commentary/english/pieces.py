"""Pieces and material in words."""

from collections.abc import Sequence

import chess

from bot.tactics.findings import Trade
from bot.text import counted

_NUMBERS = {2: "two", 3: "three", 4: "four"}


def name(piece: chess.Piece | None) -> str:
    """A pawn that is taken en passant does not stand on the square that it is taken on."""
    return chess.piece_name(piece.piece_type if piece else chess.PAWN)


def placed(piece: chess.Piece | None, square: chess.Square, whose: str = "the") -> str:
    return f"{whose} {name(piece)} on {chess.square_name(square)}"


def traded(trade: Trade) -> str:
    """Such as "the queen for a rook"."""
    if trade.won == (chess.ROOK,) and trade.lost in ((chess.KNIGHT,), (chess.BISHOP,)):
        return "the exchange"
    return spelt_out(trade)


def roughly(trade: Trade) -> str:
    """Without saying which minor piece it is."""
    is_a_piece = trade.won in ((chess.KNIGHT,), (chess.BISHOP,)) and not trade.lost
    return "a piece" if is_a_piece else traded(trade)


def spelt_out(trade: Trade) -> str:
    return " for ".join(listed(s) for s in (trade.won, trade.lost) if s) if trade.won else ""


def listed(pieces: Sequence[chess.PieceType]) -> str:
    words = []
    for piece in dict.fromkeys(pieces):
        word, count = chess.piece_name(piece), pieces.count(piece)
        single = "the queen" if piece == chess.QUEEN else f"a {word}"
        several = f"{_NUMBERS[count]} {word}s" if count in _NUMBERS else counted(count, word)
        words.append(single if count == 1 else several)
    return joined(words)


def joined(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))
