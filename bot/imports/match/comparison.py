"""A batch's rows beside the ledger's results, and what follows when two are found to be one game.

Each result accounts for one row, so that two like games on one day both count. Which rows and
results belong together is for `games.py` to say.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, NamedTuple

from bot.club.players.doubles import Double
from bot.club.players.names import identity
from bot.club.values import WAITING, State, link_source
from bot.imports.batch import Batch, GameRow, StoredPlace
from bot.imports.match.answers import Answers, RepeatAnswer
from bot.imports.match.players import Who, WhoIsWho
from bot.imports.match.recorded import Recorded, RecordedResult, unpack_rows
from bot.imports.match.repeats import Repeats


class GameKey(NamedTuple):
    """The same whichever player is named first."""

    pool: str
    one: Who
    other: Who
    day: int
    score: float

    @classmethod
    def of(cls, pool: str, first: Who, second: Who, day: int, score: float) -> "GameKey":
        if repr(first) > repr(second):
            return cls(pool, second, first, day, 1 - score)
        return cls(pool, first, second, day, score)

    @property
    def undated(self) -> Hashable:
        return self.pool, self.one, self.other, self.score


class NewGame(NamedTuple):
    row: GameRow
    source: str


class Clash(NamedTuple):
    row: GameRow
    twin: RecordedResult | GameRow  # which may be the same game


class Amendment(NamedTuple):
    row: GameRow
    result: RecordedResult
    values: dict[str, Any]  # columns of the result, with each player as a Who


@dataclass(frozen=True)
class MatchedGames:
    new: list[NewGame] = field(default_factory=list)
    repeats: list[GameRow] = field(default_factory=list)  # of results in the ledger
    changed_since: dict[StoredPlace, RecordedResult] = field(default_factory=dict)  # of those
    clashes: list[Clash] = field(default_factory=list)  # still to be answered
    amendments: list[Amendment] = field(default_factory=list)
    vouched: dict[int, dict[str, Any]] = field(default_factory=dict)  # marks on members' reports
    twice: list[tuple[GameRow, GameRow]] = field(default_factory=list)  # as in `Repeats`
    # Said to be such repeats. Stored as void, they are not asked about again.
    set_aside: list[NewGame] = field(default_factory=list)
    on_both_sides: list[GameRow] = field(default_factory=list)
    dropped: list[RecordedResult] = field(default_factory=list)  # an earlier version had these
    found_as: dict[StoredPlace, int] = field(default_factory=dict)  # an event's rows' results
    in_the_ledger: int = 0  # how many results
    voids_dropped: bool = False
    doubles: list[Double] = field(default_factory=list)  # found as guests are joined to members

    @cached_property
    def edits(self) -> dict[int, dict[str, Any]]:
        """What becomes of results that the ledger has: their columns, by id."""
        voided = [each.dropped for each in self.doubles]
        voided += [result.id for result in self.dropped] if self.voids_dropped else []
        amended = {each.result.id: each.values for each in self.amendments}
        return amended | {result_id: {"state": State.VOID.value} for result_id in voided}


class Comparison:
    """A row is known by its index in the batch."""

    def __init__(
        self, repeats: Repeats, recorded: Recorded, people: WhoIsWho, answers: Answers
    ) -> None:
        self.batch, self.recorded, self.answers = repeats.batch, recorded, answers
        self.rows, self.who = self.batch.entries, people.called
        self.open = set(range(len(self.rows)))  # the rows that nothing has accounted for
        self.claimed: set[int] = set()  # the ids of the results that have their row
        self.ruled_out: set[int] = set()  # of those that none of the open rows can be
        self.in_the_ledger = 0
        self._joined = people.joined
        self._maybe_twice = dict(repeats.maybe_twice)
        sources = _row_sources(self.batch, [*self.rows, *(row for row, _ in repeats.twice)])
        self._sources, self._aliases = sources[: len(self.rows)], sources[len(self.rows) :]
        self._by_row = list(self._sources) if self.batch.links else self._sources
        self._repeats: set[int] = set()
        self._others: set[int] = set()  # rows that the organiser says are other games
        own = [i for i, row in enumerate(self.rows) if self.who(row.first) == self.who(row.second)]
        on_both_sides = [self.rows[index] for index in own]
        self._found = MatchedGames(twice=[*repeats.twice], on_both_sides=on_both_sides)
        self.open.difference_update(own)

    def outcome(self, count_repeats: bool) -> MatchedGames:
        self.open |= self._others
        if count_repeats:
            self._make_repeats_new()
        return replace(
            self._found,
            new=[NewGame(self.rows[index], self._sources[index]) for index in sorted(self.open)],
            repeats=[self.rows[index] for index in sorted(self._repeats)],
            voids_dropped=self.answers.voids_dropped,
            in_the_ledger=self.in_the_ledger,
        )

    def game(self, index: int) -> GameKey:
        row = self.rows[index]
        pool, day = row.pool or self.batch.pool, row.day or self.batch.day
        return GameKey.of(pool, self.who(row.first), self.who(row.second), day, row.score)

    def open_games(self) -> Iterator[tuple[int, GameKey]]:
        return ((index, self.game(index)) for index in sorted(self.open))

    def game_of(self, result: RecordedResult) -> GameKey:
        return GameKey.of(result.pool, *self.players_of(result), result.day, result.score)

    def players_of(self, result: RecordedResult) -> tuple[Who, Who]:
        joined = self._joined
        return joined.get(result.first, result.first), joined.get(result.second, result.second)

    def has_a_link(self, index: int) -> bool:
        return is_link(self._sources[index])

    def unclaimed(self, is_wanted: Callable[[int, int], bool]) -> Iterator[RecordedResult]:
        """`is_wanted` is given a result's day and id."""
        for row in unpack_rows(self.recorded.parts):
            is_free = row[6] not in self.claimed and row[6] not in self.ruled_out
            if is_free and is_wanted(row[1], row[6]):
                yield RecordedResult(*row)

    def recognise_sources(self) -> None:
        """Rows that were recorded before, and games that were reported by their link."""
        indexes = {source: index for index, source in enumerate(self._sources)}
        # The ledger may know a game by the side that was left out this time.
        for alias, (_, kept) in zip(self._aliases, self._found.twice, strict=True):
            indexes[alias] = self._index_of.get(kept.place, -1)
        for index, row in enumerate(self.rows if self.batch.links else ()):
            if url := self.batch.links.get(row.place):
                self._sources[index] = link_source(url)
                indexes[self._sources[index]] = index
        for result in unpack_rows(self.recorded.parts):
            self.in_the_ledger += 1
            if (found := indexes.get(result[0], -1)) in self.open:
                self._recognise(found, RecordedResult(*result))

    def _recognise(self, index: int, result: RecordedResult) -> None:
        row = self.rows[index]
        if result.state in WAITING:
            self.settle(index, result)
        elif result.state == State.VOID and (kept := self._maybe_twice.pop(row.place, None)):
            self._account_for(index, result)
            self._found.twice.append((row, kept))
        else:
            self.repeat(index, result)
            if self._has_changed(row, result):
                self._found.changed_since[row.place] = result

    def _has_changed(self, row: GameRow, result: RecordedResult) -> bool:
        recorded = self.players_of(result)
        players = self.who(row.first), self.who(row.second)
        score = 1 - row.score if players[0] == recorded[1] else row.score
        as_written = State.COUNTED, score, row.day or result.day, row.pool or self.batch.pool
        as_recorded = result.state, result.score, result.day, result.pool
        has_another_player = any(isinstance(who, int) and who not in recorded for who in players)
        return has_another_player or as_recorded != as_written

    def ask_about_rows_alike(self) -> None:
        """Of two rows that may be one game, the question is about one that the ledger lacks."""
        for place, other in self._maybe_twice.items():
            index = self._index_of[place]
            if index not in self.open:
                index, other = self._index_of.get(other.place, -1), self.rows[index]
            if index not in self.open:
                continue
            row = self.rows[index]
            if (answer := self.answers.on_repeat(row)) == RepeatAnswer.ANOTHER:
                continue
            self.open.remove(index)
            if answer is None:
                self._found.clashes.append(Clash(row, other))
            else:
                self._found.twice.append((row, other))
                self._found.set_aside.append(NewGame(row, self._sources[index]))

    def repeat(self, index: int, result: RecordedResult) -> None:
        self._account_for(index, result)
        self._repeats.add(index)
        # Once it is on a sheet too, its reporter can no longer take it back alone.
        if result.state == State.COUNTED and (result.source or "").startswith("event "):
            self._found.vouched[result.id] = self._marks(index, result)

    def settle(self, index: int, result: RecordedResult) -> None:
        self._account_for(index, result)
        self._amend(index, result, self.rows[index].day or result.day)

    def overrule(self, index: int, result: RecordedResult) -> None:
        """A site is not wrong about its own game, so the row is probably of another."""
        (self.ask if is_link(result.source) else self.settle)(index, result)

    def ask(self, index: int, result: RecordedResult) -> None:
        row = self.rows[index]
        self._account_for(index, result)
        if (answer := self.answers.on_repeat(row)) is None:
            self._found.clashes.append(Clash(row, result))
        elif answer == RepeatAnswer.ANOTHER:
            self._others.add(index)
        elif answer == RepeatAnswer.CORRECT:
            self._amend(index, result, row.day or self.batch.day)
        elif marks := self._marks(index, result):
            self._found.amendments.append(Amendment(row, result, marks))
        else:
            self._repeats.add(index)

    def _account_for(self, index: int, result: RecordedResult) -> None:
        self.open.discard(index)
        self.claimed.add(result.id)
        if self.batch.event or self.batch.cargo:
            self._found.found_as[self.rows[index].place] = result.id

    def _amend(self, index: int, result: RecordedResult, day: int) -> None:
        row, recorded = self.rows[index], self.players_of(result)
        players = self.who(row.first), self.who(row.second)
        if self.batch.has_no_date(row) and (frozenset(recorded), result.day) in self._dated_boards:
            day = result.day  # that of its round
        values: dict[str, Any] = {"state": State.COUNTED.value, "day": day, "score": row.score}
        if players == recorded[::-1] and not row.first_is_white:
            values["score"] = 1 - row.score
        elif players != recorded:
            values |= {"first_id": players[0], "second_id": players[1], "second_score": None}
        if row.first_is_white:
            values["first_is_white"] = True
        self._found.amendments.append(Amendment(row, result, values | self._marks(index, result)))

    def _marks(self, index: int, result: RecordedResult) -> dict[str, Any]:
        """What makes the next import of this row a repeat. A link is the better mark."""
        if is_link(result.source):
            return {}
        url = self.batch.links.get(self.rows[index].place)
        return {"source": self._sources[index]} | ({"url": url} if url else {})

    def _make_repeats_new(self) -> None:
        taken = {row[0] for row in unpack_rows(self.recorded.parts)}.union(self._sources)
        last_number: dict[str, int] = {}
        for index in sorted(self._repeats):
            stem, _, written = self._by_row[index].rpartition(" ")
            number = max(int(written), last_number.get(stem, 0))
            while (source := f"{stem} {number}") in taken:
                number += 1
            taken.add(source)
            self._sources[index], last_number[stem] = source, number
        self.open |= self._repeats
        self._repeats.clear()
        self._found.vouched.clear()

    @cached_property
    def _index_of(self) -> dict[StoredPlace, int]:
        return {row.place: index for index, row in enumerate(self.rows)}

    @cached_property
    def _dated_boards(self) -> set[tuple[frozenset[int], int]]:
        return {(board.pair, board.day) for board in self.recorded.boards if board.is_dated}


def _row_sources(batch: Batch, rows: Iterable[GameRow]) -> list[str]:
    """Stored results are recognised by these, even once edited, so they cannot change."""
    key_of, seen, sources = cache(identity), Counter[str](), []
    for row in rows:
        keys = key_of(row.first), key_of(row.second)
        text = repr((row.day or batch.origin or batch.day, row.pool or batch.pool, keys, row.score))
        text += batch.event.salt if batch.event else ""
        digest = hashlib.sha256(text.encode()).hexdigest()[:20]
        seen[first := f"row {digest} 1"] += 1
        sources.append(first if seen[first] == 1 else f"row {digest} {seen[first]}")
    return sources


def is_link(source: str | None) -> bool:
    return source is not None and source.startswith("game ")
