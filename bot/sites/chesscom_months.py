"""The order in which to look through a player's monthly Chess.com archives.

Ids rise with time only roughly: live games run in two series, odd and even, and a daily game is
filed by when it ended. So they choose the next month, and never rule one out.
"""

from collections.abc import Iterable, Iterator, Sequence

from bot.games.links import ChesscomGame

_RECENT_MONTHS = 2  # where most pasted games are
_ABOVE_DAILY_IDS = 2 * 10**9


class MonthOrder:
    """Gives every month once. Tell it what each one held, and the likeliest come first."""

    def __init__(self, months: Sequence[int], wanted: ChesscomGame) -> None:
        self._left, self._id = sorted(months), wanted.id
        self._kind = wanted.kind or ("daily" if wanted.id < _ABOVE_DAILY_IDS else "live")
        # The game is probably between these two months.
        self._after, self._before = min(months, default=0) - 1, max(months, default=0) + 1

    def __iter__(self) -> Iterator[int]:
        for tried in range(len(self._left)):
            month = self._left[-1] if tried < _RECENT_MONTHS else self._likeliest()
            self._left.remove(month)
            yield month

    def held(self, month: int, games: Iterable[ChesscomGame]) -> None:
        ids = [game.id for game in games if game.kind == self._kind]
        if self._kind == "live":
            ids = [id_ for id_ in ids if id_ % 2 == self._id % 2] or ids
        if not ids or not self._after < month < self._before:
            return
        if self._id > max(ids):
            self._after = month
        elif self._id < min(ids):
            self._before = month
        else:
            self._after = self._before = month

    def _likeliest(self) -> int:
        if between := [month for month in self._left if self._after < month < self._before]:
            return between[len(between) // 2]
        middle = (self._after + self._before) / 2
        return min(reversed(self._left), key=lambda month: abs(month - middle))
