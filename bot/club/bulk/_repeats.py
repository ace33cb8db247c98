"""One game that a file holds twice: with a row from each side, or under the same link."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from bot.club.bulk._columns import Columns, Row, cell_at
from bot.club.bulk.batch import Batch, Entry, Name
from bot.club.values import name_key


class Side(NamedTuple):
    """What a Player and Opponent row says beyond its entry."""

    is_turned: bool  # the row's player had Black, so is the entry's second
    game: str
    round: str

    @staticmethod
    def of(columns: Columns, row: Row, is_turned: bool) -> "Side":
        game, round_ = columns.all("game"), columns.all("round")
        return _shared_side(
            is_turned,
            cell_at(row, game[0]) if game else "",
            cell_at(row, round_[0]) if round_ else "",
        )


_shared_side = lru_cache(maxsize=1024)(Side)


class _Report(NamedTuple):
    """A game as the player who sorts first would see it, whoever's row it is."""

    entry: Entry
    side: Side
    is_their_row: bool
    score: float
    had_white: bool | None

    @classmethod
    def of(cls, entry: Entry, side: Side) -> "_Report":
        is_first = _who(entry.first) < _who(entry.second)
        score = entry.score if is_first else 1 - entry.score
        had_white = is_first if entry.first_is_white else None
        return cls(entry, side, is_first != side.is_turned, score, had_white)

    def agrees_with(self, other: "_Report") -> bool:
        return self.score == other.score and {self.had_white, other.had_white} != {True, False}


def _who(name: Name) -> str:
    return f"<@{name.user_id}>" if name.user_id else name_key(name.text)


def drop_other_sides(
    batch: Batch, entries: Sequence[Entry], sides: Sequence[Side], is_a_log: bool
) -> list[Entry]:
    """Without the rows that are proved to be a game's other side. The likely ones are marked."""
    proved: dict[str, str] = {}
    undated: dict[str, str] = {}
    likely, contradicting = set[str](), dict[str, str]()

    def game_id(report: _Report) -> str | None:
        return batch.links.get(report.entry.place) or report.side.game or None

    for meeting in _meetings(batch, entries, sides):
        left = dict.fromkeys(meeting)
        for earlier, later in _paired(left, game_id):
            verdict = proved if earlier.agrees_with(later) else contradicting
            verdict[later.entry.place] = earlier.entry.place
        # With no date or round, the same colours may be those of a game weeks later.
        is_one_occasion = bool(meeting[0].entry.day or meeting[0].side.round)
        for earlier, later in _paired(left, _colour_and_score):
            (proved if is_one_occasion else undated)[later.entry.place] = earlier.entry.place
        if is_one_occasion:
            for earlier, later in _paired(left, lambda r: r.had_white):
                contradicting[later.entry.place] = earlier.entry.place
        for earlier, later in _paired(left, lambda r: r.score):
            if is_a_log and earlier.agrees_with(later):
                likely.add(later.entry.place)
    if 2 * (len(proved) + len(undated)) == len(entries):
        proved |= undated
    kept = []
    for entry in entries:
        place = entry.place
        if place in proved:
            batch.skipped.append(f"{place}: the other side of the game in {_lower(proved[place])}")
            batch.links.pop(place, None)
        elif place in contradicting:
            batch.problems.append(_contradiction(place, contradicting[place]))
            batch.links.pop(place, None)
        else:
            kept.append(entry)
            if place in likely or place in undated:
                batch.mirrored.append(place)
    return kept


def _meetings(
    batch: Batch, entries: Sequence[Entry], sides: Sequence[Side]
) -> Iterator[list[_Report]]:
    """The rows of two players on one occasion, where there are several. A day at a time."""
    days = defaultdict[int | None, list[int]](list)
    for index, entry in enumerate(entries):
        days[entry.day].append(index)
    for indexes in days.values():
        meetings = defaultdict[Hashable, list[int]](list)
        for index in indexes:
            entry = entries[index]
            players = sorted((_who(entry.first), _who(entry.second)))
            occasion = entry.pool or batch.pool, sides[index].round, batch.links.get(entry.place)
            meetings[(*players, *occasion)].append(index)
        for meeting in meetings.values():
            if len(meeting) > 1:
                yield [_Report.of(entries[index], sides[index]) for index in meeting]


def _colour_and_score(report: _Report) -> Hashable:
    return None if report.had_white is None else (report.had_white, report.score)


def _paired(
    left: dict[_Report, None], key_of: Callable[[_Report], Hashable]
) -> Iterator[tuple[_Report, _Report]]:
    """Takes out of `left` each two rows from opposite sides that have the same key."""
    waiting = defaultdict[Hashable, deque[_Report]](deque)
    for report in list(left):
        if (key := key_of(report)) is None:
            continue
        if others := waiting[key, not report.is_their_row]:
            earlier = others.popleft()
            del left[earlier], left[report]
            yield earlier, report
        else:
            waiting[key, report.is_their_row].append(report)


def drop_repeated_links(batch: Batch, entries: Sequence[Entry]) -> list[Entry]:
    kept, first_with = [], dict[str, Entry]()
    for entry in entries:
        link = batch.links.get(entry.place)
        if link is None or (earlier := first_with.setdefault(link, entry)) is entry:
            kept.append(entry)
            continue
        del batch.links[entry.place]
        if _points(earlier) == _points(entry):
            batch.skipped.append(f"{entry.place}: the same game as {_lower(earlier.place)}")
        else:
            batch.problems.append(_contradiction(entry.place, earlier.place))
    if batch.mirrored:
        dropped = {entry.place for entry in entries} - {entry.place for entry in kept}
        batch.mirrored = [place for place in batch.mirrored if place not in dropped]
    return kept


def _points(entry: Entry) -> dict[str, float]:
    return {_who(entry.first): entry.score, _who(entry.second): 1 - entry.score}


def _contradiction(place: str, earlier: str) -> str:
    return f"{place}: this is the game in {_lower(earlier)}, but the two disagree. Correct one."


def _lower(place: str) -> str:
    return place.lower() if "," not in place else place
