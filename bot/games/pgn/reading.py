"""What came of playing a game's tokens."""

from dataclasses import dataclass, field

import chess

from bot.games.pgn.notation import Notation
from bot.games.pgn.tokens import Token


@dataclass
class Reading:
    """One attempt at the moves, in one notation."""

    notation: Notation
    boards: list[chess.Board]  # several while a loosely written move could be either of two
    notes: dict[int, list[Token]] = field(default_factory=dict)  # comments and lines, by ply
    glyphs: dict[int, str] = field(default_factory=dict)  # by ply
    result: str | None = None  # as written after the moves
    stuck_at: int | None = None  # the token that could not be read
    truncated: bool = False

    @property
    def board(self) -> chess.Board:
        return self.boards[0]
