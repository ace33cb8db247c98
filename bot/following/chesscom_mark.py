"""How far a Chess.com account has been read. Times are in seconds."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from bot.following.feed import FeedMark, utc_time
from bot.sites.chesscom import Months

FIRST_MONTHS = 12
_DAY = 86_400
_LATE_SECONDS = 14 * _DAY  # by which a game may be published behind the account's latest
_BY_MONTH = ("etags", "owed", "short")


@dataclass
class ChesscomMark:
    floor: int = 0  # no game that ended by then is new
    seen: dict[str, int] = field(default_factory=dict)  # the later ones that are not, with when
    etags: dict[int, str] = field(default_factory=dict)
    # Months whose new games are still to be read. Each keeps the floor that it had.
    owed: dict[int, int] = field(default_factory=dict)
    # Months that still have to give up to so many of the account's last 30 games.
    short: dict[int, int] = field(default_factory=dict)
    # While the list of months fails: before which month, and for how many of those 30, to look.
    unlisted: tuple[int, int] | None = None

    @classmethod
    def from_json(cls, mark: FeedMark) -> Self:
        by_month: FeedMark = {k: {int(m): v for m, v in mark.get(k, {}).items()} for k in _BY_MONTH}
        return cls(**mark | by_month)

    def to_json(self) -> FeedMark:
        return vars(self)

    def owe(self, months: Months) -> None:
        """Each of them that may have new games."""
        recent = (month for month in months.oldest_first if month >= _month_of(self.floor))
        self.owed = dict.fromkeys(recent, self.floor) | self.owed
        if months.failure:
            return
        if self.unlisted:
            (before, wanted), self.unlisted = self.unlisted, None
            older = (month for month in months.oldest_first[-FIRST_MONTHS:] if month < before)
            self.short = dict.fromkeys(older, wanted) | self.short
        self.owed = {m: floor for m, floor in self.owed.items() if m in months.oldest_first}
        self.short = {m: wanted for m, wanted in self.short.items() if m in months.oldest_first}

    def move_on(self, passed: Mapping[str, int], months: Months) -> None:
        seen = self.seen | dict(passed)
        # With no list of months, an idle account would be asked for more of them as time goes by.
        latest = max([*seen.values(), int(time.time()) if months.failure else 0])
        self.floor = max(self.floor, latest - _LATE_SECONDS)
        self.seen = {key: ended for key, ended in seen.items() if self._may_seem_new(ended)}
        self.etags = {m: tag for m, tag in self.etags.items() if m >= _month_of(self.floor)}

    def _may_seem_new(self, ended: int) -> bool:
        its_months = {_month_of(ended), _month_of(ended + 2 * _DAY)}
        return ended > self.floor or not its_months.isdisjoint(self.owed)


def _month_of(seconds: int) -> int:
    """At the earliest, whatever zone the site files by."""
    day = utc_time(max(0, seconds - _DAY))
    return day.year * 12 + day.month - 1
