"""What a game, a forfeit and a bye score."""

from collections.abc import Iterable
from enum import StrEnum

from bot.tournaments.boards.states import PLAYED


class Mark(StrEnum):
    """What a round brought one player, as TRF writes it. A board has White's, then Black's."""

    WIN = "1"
    DRAW = "="
    LOSS = "0"
    FORFEIT_WIN = "+"
    FORFEIT_LOSS = "-"
    PAIRING_BYE = "U"
    FULL_BYE = "F"
    HALF_BYE = "H"
    ZERO_BYE = "Z"
    OPEN = " "


WHITE_SCORE = {marks: score for score, marks in PLAYED.items()}
BYE_WORTH = {1.0: Mark.FULL_BYE, 0.5: Mark.HALF_BYE, 0.0: Mark.ZERO_BYE}
BYE_NAMES: dict[str, str] = {
    Mark.PAIRING_BYE: "pairing bye",
    Mark.FULL_BYE: "full-point bye",
    Mark.HALF_BYE: "half-point bye",
    Mark.ZERO_BYE: "no game",
}
_POINTS: dict[str, float] = {
    Mark.WIN: 1.0,
    Mark.FORFEIT_WIN: 1.0,
    Mark.FULL_BYE: 1.0,
    Mark.DRAW: 0.5,
    Mark.HALF_BYE: 0.5,
}


def points_of(marks: Iterable[str], bye_points: float) -> float:
    return sum(bye_points if m == Mark.PAIRING_BYE else _POINTS.get(m, 0.0) for m in marks)
