"""A match card as it was written, before anybody on it is known."""

from collections.abc import Sequence
from dataclasses import dataclass

MOST_BOARDS = 30


@dataclass(frozen=True)
class CardPlayer:
    name: str = ""  # empty if nobody sat there
    rating: int = 0


@dataclass(frozen=True)
class CardLine:
    number: int | None
    players: tuple[CardPlayer, CardPlayer]  # on the left, and on the right
    marks: str | None  # the left's and the right's, as a board has them
    left_has_white: bool | None = None

    @property
    def turned(self) -> "CardLine":
        has_white = None if self.left_has_white is None else not self.left_has_white
        players = self.players[1], self.players[0]
        return CardLine(self.number, players, self.marks and self.marks[::-1], has_white)


@dataclass(frozen=True)
class MatchCard:
    """It is stored in drafts, so rename no field."""

    lines: Sequence[CardLine]
    teams: tuple[str, str] = ("", "")  # its headings
    written_date: str = ""
    total: tuple[float, float] | None = None
    notes: Sequence[str] = ()
