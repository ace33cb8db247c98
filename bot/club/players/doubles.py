"""When two players turn out to be one, a game that each of them had is there twice."""

from collections import deque
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from bot.club.values import DAYS_APART, LIVE, State

_APART = sorted(range(-DAYS_APART, DAYS_APART + 1), key=abs)
_MOST_TRIED = 20  # of one day's like games


class ComparedResult(NamedTuple):
    id: int
    first_id: int
    second_id: int
    state: str
    score: float
    day: int
    pool: str
    source: str | None
    reported_at: Hashable  # equal for the rows of one sheet or file


class Double(NamedTuple):
    dropped: int
    kept: int

    def __str__(self) -> str:
        return f"#{self.dropped} is voided: it repeats #{self.kept}."


def doubles(
    one: int, theirs: Iterable[ComparedResult], other: int, others: Iterable[ComparedResult]
) -> list[Double]:
    """Each player is given with their own results."""
    unpaired: dict[Hashable, deque[ComparedResult]] = {}
    for game in others:
        if game.state in LIVE:
            unpaired.setdefault((*_seen_by(game, other), game.day), deque()).append(game)
    found, left = [], [game for game in theirs if game.state in LIVE]
    for apart in _APART:
        still_left = []
        for game in left:
            like = unpaired.get((*_seen_by(game, one), game.day + apart), deque())
            tried = (like[index] for index in range(min(len(like), _MOST_TRIED)))
            if twin := next((each for each in tried if _may_be_one(game, each)), None):
                like.remove(twin)
                found.append(Double(*(each.id for each in sorted((game, twin), key=_worth))))
            else:
                still_left.append(game)
        left = still_left
    return found


def _seen_by(game: ComparedResult, player_id: int) -> tuple[str, int, float]:
    if game.first_id == player_id:
        return game.pool, game.second_id, game.score
    return game.pool, game.first_id, 1 - game.score


def _may_be_one(game: ComparedResult, other: ComparedResult) -> bool:
    kinds = {(each.source or "").partition(" ")[0] for each in (game, other)}
    if kinds == {"game"} or game.reported_at == other.reported_at:  # two links, or one sheet
        return False
    return game.day == other.day or kinds != {"row"}


def _worth(game: ComparedResult) -> tuple[bool, bool, int]:
    """One that counts is kept before one that waits, and a sheet's before a member's."""
    return game.state == State.COUNTED, not (game.source or "").startswith("event "), -game.id
