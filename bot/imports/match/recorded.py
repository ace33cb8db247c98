"""What the ledger has already, in a form that crosses to a worker process."""

import pickle
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple

from bot.club.ledger.open_boards import PairedBoard
from bot.club.settings import ClubSettings
from bot.club.values import Player

BYTES_A_PLAYER = 50


class RecordedResult(NamedTuple):
    source: str | None
    day: int
    pool: str
    first: int
    second: int
    score: float
    id: int
    state: str


@dataclass(frozen=True)
class Recorded:
    settings: ClubSettings
    people: list[Player]
    parts: list[bytes]  # the results, packed
    imports: Sequence[tuple[int, int, int]]  # in order: first id, last id and results
    seasons: Sequence[tuple[str, int | None, int]]  # name, last day and last result's id
    boards: Sequence[PairedBoard]  # those that are open, or were settled lately
    on_boards: Mapping[int, int]  # the tournament of each result that is on a board
    on_cards: set[int]  # the results that are on a team match's boards
    marks: set[str]  # of its events and teams, as parcels have them

    def results(self) -> Iterator[RecordedResult]:
        return map(RecordedResult._make, unpack_rows(self.parts))

    def import_of(self, result_id: int) -> int | None:
        """Its index in `imports`."""
        index = bisect_right(self.imports, result_id, key=itemgetter(0)) - 1
        return index if index >= 0 and result_id <= self.imports[index][1] else None

    @property
    def size(self) -> int:
        """To match against a recorded row costs a fifth of what it does to read or write one."""
        return BYTES_A_PLAYER * len(self.people) + sum(map(len, self.parts)) // 5


def pack_rows(rows: Iterable[Iterable[Any]]) -> bytes:
    """Many rows take a tenth of the memory like this, and cross to a process in one copy."""
    return pickle.dumps(list(map(tuple, rows)))


def unpack_rows(parts: Iterable[bytes]) -> Iterator[tuple[Any, ...]]:
    return (row for part in parts for row in pickle.loads(part))
