"""Pieces and material in words."""

from collections.abc import Sequence

import chess

from bot.tactics.findings import Trade
from bot.text import counted

_NUMBERS = {2: "two", 3: "three", 4: "four"}


def placed(board: chess.Board, square: chess.Square, whose: str = "the") -> str:
    piece = board.piece_at(square)
    assert piece
    return f"{whose} {chess.piece_name(piece.piece_type)} on {chess.square_name(square)}"


def traded(trade: Trade) -> str:
    """Such as "the queen for a rook"."""
    if trade.won == (chess.ROOK,) and trade.lost in ((chess.KNIGHT,), (chess.BISHOP,)):
        return "the exchange"
    return " for ".join(listed(side) for side in (trade.won, trade.lost) if side)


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
