"""What a game, a forfeit and a bye score."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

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


class Scoring(NamedTuple):
    win: float = 1.0
    draw: float = 0.5
    pairing_bye: float = 1.0

    @classmethod
    def of(cls, win_points: int, bye_points: float) -> "Scoring":
        """The pairing bye counts as a win, a draw or a loss, for 1, ½ or 0 `bye_points`."""
        win, draw = (3.0, 1.0) if win_points == 3 else (1.0, 0.5)
        return cls(win, draw, {1.0: win, 0.5: draw, 0.0: 0.0}[bye_points])

    def total(self, marks: Iterable[str]) -> float:
        worth = dict.fromkeys("1+F", self.win) | dict.fromkeys("=H", self.draw)
        return sum(self.pairing_bye if m == Mark.PAIRING_BYE else worth.get(m, 0.0) for m in marks)
