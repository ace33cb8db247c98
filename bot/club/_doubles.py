"""When two players turn out to be one, a game that each of them had is there twice."""

from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

from bot.club.values import DAYS_APART, LIVE, State

COLUMNS = (
    *("id", "first_id", "second_id", "state", "score"),
    *("day", "pool", "source", "reported_at"),
)
_APART = sorted(range(-DAYS_APART, DAYS_APART + 1), key=abs)
_MOST_TRIED = 20  # of one day's like games


class Double(NamedTuple):
    dropped: int
    kept: int


def doubles(one: int, theirs: Sequence[Any], other: int, others: Sequence[Any]) -> list[Double]:
    """Each player is given with their results, as rows of COLUMNS."""
    unpaired: dict[tuple[Any, ...], deque[Any]] = {}
    for row in others:
        if row.state in LIVE:
            unpaired.setdefault((*_game(row, other), row.day), deque()).append(row)
    found, left = [], [row for row in theirs if row.state in LIVE]
    for apart in _APART:
        still_left = []
        for row in left:
            like = unpaired.get((*_game(row, one), row.day + apart), deque())
            tried = (like[index] for index in range(min(len(like), _MOST_TRIED)))
            if twin := next((each for each in tried if _may_be_one(row, each)), None):
                like.remove(twin)
                found.append(Double(*(each.id for each in sorted((row, twin), key=_worth))))
            else:
                still_left.append(row)
        left = still_left
    return found


def _game(row: Any, player_id: int) -> tuple[str, int, float]:
    if row.first_id == player_id:
        return row.pool, row.second_id, row.score
    return row.pool, row.first_id, 1 - row.score


def _may_be_one(row: Any, other: Any) -> bool:
    kinds = {(each.source or "").partition(" ")[0] for each in (row, other)}
    if kinds == {"game"} or row.reported_at == other.reported_at:  # two links, or one sheet
        return False
    return bool(row.day == other.day or kinds != {"row"})


def _worth(row: Any) -> tuple[bool, bool, int]:
    """One that counts is kept before one that waits, and a sheet's before a member's."""
    return row.state == State.COUNTED, not (row.source or "").startswith("event "), -row.id
