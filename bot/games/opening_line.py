"""The first moves of a game from one side, in a form that can be counted without a board."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, Self

import chess

from bot.games.game import Game
from bot.games.positions import key_of
from bot.games.speeds import site_speed_of

OPENING_PLIES = 40


class OpeningError(NamedTuple):
    plies: int  # before it
    label: str
    better: str  # in UCI
    points: float  # of win chance


@dataclass(frozen=True)
class OpeningLine:
    is_white: bool
    moves: Sequence[str]  # in UCI
    positions: Sequence[str]  # keys: one before each move, and one after the last
    site_speed: str | None  # which of the site's ratings the game is for
    errors: Sequence[OpeningError] | None = None  # that side's. None if no engine has looked

    @classmethod
    def of(
        cls, game: Game, side: chess.Color, errors: Sequence[OpeningError] | None = None
    ) -> Self | None:
        """None for a game from another start."""
        if not game.from_standard_start:
            return None
        boards = list(islice(game.positions(), OPENING_PLIES + 1))
        moves = [move.uci() for move in game.moves[:OPENING_PLIES]]
        return cls(side, moves, list(map(key_of, boards)), site_speed_of(game), errors)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        converted: dict[str, Any] = {key: data[key].split() for key in ("moves", "positions")}
        converted["errors"] = data["errors"] and [OpeningError(*each) for each in data["errors"]]
        return cls(**data | converted)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"moves": " ".join(self.moves), "positions": " ".join(self.positions)}

    def is_own_turn(self, plies: int) -> bool:
        return (plies % 2 == 0) == self.is_white


def board_after(moves: Sequence[str], fen: str = chess.STARTING_FEN) -> chess.Board:
    """The moves are in UCI, and known to be legal."""
    board = chess.Board(fen)
    for move in moves:
        board.push(chess.Move.from_uci(move))
    return board
