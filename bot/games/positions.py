"""Short names for positions, which are equal in any game and by any move order."""

import hashlib

import chess

KEY_LENGTH = 12


def position_of(board: chess.Board) -> str:
    return hashlib.sha256(board.epd().encode()).hexdigest()[:20]


def key_of(board: chess.Board) -> str:
    """The start of `position_of`: enough to tell apart the positions of one member."""
    return position_of(board)[:KEY_LENGTH]


START = key_of(chess.Board())
