"""One such game, from the asking to its result."""

import re
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, Self

from bot.club.settings import UNRATED
from bot.errors import KibitzError, remarking
from bot.games.links import LichessGame
from bot.text import counted
from bot.tournaments.clocks import read_clock

_DAYS = (1, 2, 3, 5, 7, 10, 14)  # a move, as Lichess has them


class FriendlyState(StrEnum):
    ASKED = "asked"
    ACCEPTED = "accepted"
    PLAYED = "played"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    UNANSWERED = "unanswered"
    NOT_PLAYED = "not played"


@dataclass(frozen=True)
class Friendly:
    id: int
    server_id: int
    channel_id: int
    state: FriendlyState
    challenger_id: int
    opponent_id: int | None
    challenger: str
    opponent: str | None
    clock: str
    pool: str
    challenger_is_white: bool
    due_at: datetime
    game_id: str | None
    white: str | None  # a Lichess name
    black: str | None
    last_result_id: int | None
    result_id: int | None

    @classmethod
    def of(cls, row: Any) -> Self:
        values = {name: getattr(row, name) for name in cls.__annotations__}
        values["state"] = FriendlyState(row.state)
        return cls(**values)

    @property
    def is_rated(self) -> bool:
        return self.pool != UNRATED

    @property
    def is_live(self) -> bool:
        return self.state in (FriendlyState.ASKED, FriendlyState.ACCEPTED)

    @property
    def url(self) -> str | None:
        return self.game_id and LichessGame(self.game_id).url


def read_time_control(text: str) -> str:
    """Such as "10+5" or "3 days"."""
    if not (
        found := re.fullmatch(
            r"([0-9]{1,3}) ?d(?:ays?)?(?: (?:a|per) move|/move)?", text.strip().lower()
        )
    ):
        with remarking(["Or give days a move, like 3 days."]):
            return read_clock(text)
    if (days := int(found[1])) not in _DAYS:
        raise KibitzError("Lichess has 1, 2, 3, 5, 7, 10 or 14 days a move.")
    return counted(days, "day")
