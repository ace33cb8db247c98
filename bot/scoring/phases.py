"""Lichess's division of a game into opening, middlegame and endgame."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import chess
from chess.engine import Score

from bot.scoring.accuracy import game_accuracy


class Phase(StrEnum):
    OPENING = "opening"
    MIDDLEGAME = "middlegame"
    ENDGAME = "endgame"


@dataclass(frozen=True)
class Division:
    """The first position of the middlegame and of the endgame, where the game has one."""

    middle: int | None
    end: int | None

    def phase(self, ply: int) -> Phase:
        if self.end is not None and ply >= self.end:
            return Phase.ENDGAME
        if self.middle is not None and ply >= self.middle:
            return Phase.MIDDLEGAME
        return Phase.OPENING


def divide(positions: Sequence[chess.BaseBoard]) -> Division:
    middle = next((i for i, board in enumerate(positions) if _out_of_opening(board)), None)
    end = next((i for i, board in enumerate(positions) if _pieces(board) <= 6), None)
    return Division(None if middle == end else middle, end)


def phase_accuracy(
    scores: Sequence[Score], first: chess.Color, division: Division
) -> dict[Phase, dict[chess.Color, float]]:
    """Each phase scored as if it were a whole game."""
    found = {}
    for phase in Phase if division.middle is not None else ():
        if plies := [ply for ply in range(1, len(scores)) if division.phase(ply) == phase]:
            mover = first if plies[0] % 2 else not first
            if accuracy := game_accuracy(scores[plies[0] - 1 : plies[-1] + 1], mover):
                found[phase] = accuracy
    return found


def _pieces(board: chess.BaseBoard) -> int:
    return (board.occupied & ~board.kings & ~board.pawns).bit_count()


def _out_of_opening(board: chess.BaseBoard) -> bool:
    return (
        _pieces(board) <= 10
        or (board.occupied_co[chess.WHITE] & chess.BB_RANK_1).bit_count() < 4
        or (board.occupied_co[chess.BLACK] & chess.BB_RANK_8).bit_count() < 4
        or _mixedness(board) > 150
    )


def _block_worth(y: int) -> dict[tuple[int, int], int]:
    """What a 2×2 block whose lower rank is `y` adds, by its count of (white, black) men."""
    white_mass, black_mass = (2 + y if y > 1 else 0), (10 - y if y < 7 else 0)
    return {
        (0, 1): 1 + y,
        (0, 2): 8 - y if y < 6 else 0,
        (0, 3): black_mass,
        (0, 4): black_mass,
        (1, 0): 9 - y,
        (1, 1): 5 + abs(4 - y),
        (1, 2): 11 - y,
        (1, 3): 12 - y,
        (2, 0): y if y > 2 else 0,
        (2, 1): 3 + y,
        (2, 2): 7,
        (3, 0): white_mass,
        (3, 1): 4 + y,
        (4, 0): white_mass,
    }


_BLOCKS = [
    (0x0303 << (8 * rank + file), _block_worth(rank + 1)) for rank in range(7) for file in range(7)
]


def _mixedness(board: chess.BaseBoard) -> int:
    white, black = board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK]
    return sum(
        worth.get(((white & block).bit_count(), (black & block).bit_count()), 0)
        for block, worth in _BLOCKS
    )
