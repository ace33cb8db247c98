"""Which rows of a batch are new games, and which repeat, settle or contradict recorded ones."""

import hashlib
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from enum import Flag, auto
from functools import cache, cached_property
from typing import Any, NamedTuple

from bot.club.players.names import identity
from bot.club.values import DAYS_APART, DAYS_LATE, WAITING, State, link_source
from bot.imports.batch import Batch, GameRow
from bot.imports.match.plan import (
    Amendment,
    Answers,
    Pair,
    Preview,
    Recorded,
    RecordedResult,
    RepeatAnswer,
    Who,
    unpack_rows,
)

_SAME_DAY = (0,)
_NEAR_DAYS = tuple(days * sign for days in range(1, DAYS_APART + 1) for sign in (-1, 1))
_LATER_DAYS = tuple(range(DAYS_APART + 1, DAYS_LATE + 1))
_SCORES = (1.0, 0.5, 0.0)
TELLING_GAMES = 4  # that two files or events share


class _HowRecorded(Flag):
    WAITING = auto()
    REPORTED = auto()  # counted, from /elo
    ENTERED = auto()  # counted, from a sheet or a file
    VOID = auto()


class _GameKey(NamedTuple):
    """The same whichever player is named first."""

    pool: str
    one: Who
    other: Who
    day: int
    score: float

    @classmethod
    def of(cls, pool: str, first: Who, second: Who, day: int, score: float) -> "_GameKey":
        if repr(first) > repr(second):
            return cls(pool, second, first, day, 1 - score)
        return cls(pool, first, second, day, score)


class GameMatcher:
    """Each recorded game accounts for one row, so that two like games on one day both count."""

    def __init__(self, plan: Preview, batch: Batch, recorded: Recorded, answers: Answers) -> None:
        self._plan, self._batch, self._recorded = plan, batch, recorded
        self._answers, self._verdicts = answers, answers.games
        plan.voids_dropped = answers.voids_dropped
        self._who = plan.who_finder()
        self._key_of = cache(identity)
        self._joined = plan.joined
        sources = self._row_sources([*batch.entries, *(repeat for repeat, _ in plan.twice)])
        self._sources = sources[: len(batch.entries)]
        # The ledger may know a game by the side that was left out this time.
        self._aliases = list(zip(sources[len(batch.entries) :], plan.twice, strict=True))
        self._open = set(range(len(batch.entries)))  # the rows that nothing has accounted for
        self._repeats: set[int] = set()
        self._claimed: set[int] = set()  # the ids of the results that have their row
        self._other_games: set[int] = set()  # results that none of these rows can be
        self._left: dict[tuple[_GameKey, _HowRecorded, bool], deque[RecordedResult]] = {}
        self._others: set[int] = set()  # rows that the organiser says are other games
        self._by_row = list(self._sources) if batch.links else self._sources
        self._held = 0

    def sift(self, count_repeats: bool) -> int:
        """Returns how many results the ledger holds."""
        plan, entries = self._plan, self._batch.entries
        for index, entry in enumerate(entries):
            if self._who(entry.first) == self._who(entry.second):
                plan.unread.append(f"{entry.place}: {plan.shown(entry.first)} is on both sides.")
                plan.contradicting.append(entry)
                self._open.remove(index)
        self._recognise_by_source()
        self._claimed.update(each.dropped for each in plan.doubles)
        self._ask_about_rows_alike()
        self._compare()
        self._open |= self._others
        if count_repeats:
            self._make_repeats_new()
        plan.repeats = [entries[index] for index in sorted(self._repeats)]
        plan.games = [(entries[index], self._sources[index]) for index in sorted(self._open)]
        return self._held

    def _compare(self) -> None:
        if self._open and self._held > len(self._claimed):
            self._compare_with_the_rest()

    def _row_sources(self, entries: Iterable[GameRow]) -> list[str]:
        """Stored results are recognised by these, even once edited, so they cannot change."""
        batch, seen, sources = self._batch, Counter[int](), []
        for entry in entries:
            keys = self._key_of(entry.first), self._key_of(entry.second)
            day = entry.day or batch.origin or batch.day
            row = repr((day, entry.pool or batch.pool, keys, entry.score))
            row += batch.event.salt if batch.event else ""
            digest = hashlib.sha256(row.encode()).hexdigest()[:20]
            seen[key := int(digest, 16)] += 1
            sources.append(f"row {digest} {seen[key]}")
        return sources

    def _recognise_by_source(self) -> None:
        rows = {source: index for index, source in enumerate(self._sources)}
        rows |= {alias: self._index_of.get(kept.place, -1) for alias, (_, kept) in self._aliases}
        for index, entry in enumerate(self._batch.entries if self._batch.links else ()):
            if url := self._batch.links.get(entry.place):
                self._sources[index] = link_source(url)
                rows[self._sources[index]] = index
        for row in unpack_rows(self._recorded.parts):
            self._held += 1
            if (found := rows.get(row[0], -1)) in self._open:
                self._recognise(found, RecordedResult(*row))

    def _recognise(self, index: int, held: RecordedResult) -> None:
        entry = self._batch.entries[index]
        if held.state in WAITING:
            self._settle(index, held)
        elif held.state == State.VOID and (kept := self._plan.maybe_twice.pop(entry.place, None)):
            self._account_for(index, held)
            self._plan.twice.append((entry, kept))
        else:
            self._repeat(index, held)
            if self._has_changed(entry, held):
                self._plan.changed_since[entry.place] = held

    def _has_changed(self, entry: GameRow, held: RecordedResult) -> bool:
        recorded = self._players_of(held)
        players = self._who(entry.first), self._who(entry.second)
        score = 1 - entry.score if players[0] == recorded[1] else entry.score
        as_written = State.COUNTED, score, entry.day or held.day, entry.pool or self._batch.pool
        has_another_player = any(isinstance(who, int) and who not in recorded for who in players)
        return has_another_player or (held.state, held.score, held.day, held.pool) != as_written

    @cached_property
    def _index_of(self) -> dict[str, int]:
        return {entry.place: index for index, entry in enumerate(self._batch.entries)}

    def _compare_with_the_rest(self) -> None:
        days = {self._day(self._batch.entries[index]) for index in self._open}
        days |= {day + apart for day in days for apart in (*_NEAR_DAYS, *_LATER_DAYS)}
        pairs = set()
        for held in self._unclaimed(lambda day, _: day in days):
            game, is_linked = self._held_game(held), _is_link(held.source)
            self._left.setdefault((game, _kind(held), is_linked), deque()).append(held)
            pairs.add(game[:3])
        games = {i: game for i in sorted(self._open) if (game := self._game(i))[:3] in pairs}
        counted = _HowRecorded.REPORTED | _HowRecorded.ENTERED
        # The surest matches have first pick.
        for kinds, must_agree, offsets, act in (
            (counted, True, _SAME_DAY, self._repeat),
            (_HowRecorded.WAITING, True, _SAME_DAY, self._settle),
            (_HowRecorded.WAITING, False, _SAME_DAY, self._overrule),
            (_HowRecorded.WAITING, True, _NEAR_DAYS, self._settle),
            (counted, False, _SAME_DAY, self._ask),
            (counted, True, _NEAR_DAYS, self._ask),
            (_HowRecorded.WAITING | _HowRecorded.REPORTED, False, _NEAR_DAYS, self._ask),
            (_HowRecorded.WAITING | _HowRecorded.REPORTED, True, _LATER_DAYS, self._ask),
            (_HowRecorded.VOID, True, _SAME_DAY, self._ask),
        ):
            for index in [index for index in games if index in self._open]:
                if found := self._take(index, games[index], kinds, must_agree, offsets):
                    act(index, found)
        self._compare_with_the_erased()

    def _ask_about_rows_alike(self) -> None:
        """Of two rows that may be one game, the question is about one that the ledger lacks."""
        plan, entries = self._plan, self._batch.entries
        for place, other in list(plan.maybe_twice.items()):
            index = self._index_of[place]
            if index not in self._open:
                index, other = self._index_of.get(other.place, -1), entries[index]
            if index not in self._open:
                continue
            entry, verdict = entries[index], self._verdicts.get(entries[index].place)
            plan.maybe_twice[entry.place] = other
            if verdict is None:
                plan.clashes.append(self._account_for(index, None))
            elif verdict != RepeatAnswer.ANOTHER:
                plan.twice.append((entry, other))
                plan.set_aside.append((entry, self._account_for(index, None).source))

    def _compare_with_the_erased(self) -> None:
        """An old file still has the name of a guest whose games have stayed under none."""
        erased = {player.id for player in self._recorded.people if player.erased}
        left = (held for rows in self._left.values() for held in rows) if erased else ()
        theirs = [held for held in left if held.first in erased or held.second in erased]
        games = ((index, self._game(index)) for index in sorted(self._open))
        with_a_stranger = ((i, g) for i, g in games if str in (type(g.one), type(g.other)))
        self._ask_about(theirs, _same_but_for_a_player, with_a_stranger)

    def _ask_about(
        self,
        rows: Sequence[RecordedResult],
        keys_of: Callable[[_GameKey], Iterable[Hashable]],
        games: Iterable[tuple[int, _GameKey]],
    ) -> None:
        by_key: dict[Hashable, deque[RecordedResult]] = {}
        for held in rows:
            for key in keys_of(self._held_game(held)):
                by_key.setdefault(key, deque()).append(held)
        for index, game in games if by_key else ():
            for key in keys_of(game):
                waiting = by_key.get(key, deque())
                while waiting and index in self._open:
                    held = waiting.popleft()
                    are_links = _is_link(held.source) and _is_link(self._sources[index])
                    if held.id not in self._claimed and not are_links:
                        self._ask(index, held)

    def _take(
        self,
        index: int,
        game: _GameKey,
        kinds: _HowRecorded,
        must_agree: bool,
        offsets: Sequence[int],
    ) -> RecordedResult | None:
        # Two different links are two different games.
        linked = (False,) if _is_link(self._sources[index]) else (False, True)
        for offset in offsets:
            for score in (game.score,) if must_agree else _SCORES:
                wanted = _GameKey(game.pool, game.one, game.other, game.day + offset, score)
                for kind in kinds:
                    for is_linked in linked:
                        if waiting := self._left.get((wanted, kind, is_linked)):
                            return waiting.popleft()
        return None

    def _unclaimed(self, is_wanted: Callable[[int, int], bool]) -> Iterator[RecordedResult]:
        """`is_wanted` is given a result's day and id."""
        for row in unpack_rows(self._recorded.parts):
            is_free = row[6] not in self._claimed and row[6] not in self._other_games
            if is_free and is_wanted(row[1], row[6]):
                yield RecordedResult(*row)

    def _repeat(self, index: int, held: RecordedResult) -> None:
        pair = self._account_for(index, held)
        self._repeats.add(index)
        # Once it is on a sheet too, its reporter can no longer take it back alone.
        if held.state == State.COUNTED and (held.source or "").startswith("event "):
            self._plan.vouched[held.id] = self._marks(pair, held)

    def _overrule(self, index: int, held: RecordedResult) -> None:
        """A site is not wrong about its own game, so the row is probably of another."""
        (self._ask if _is_link(held.source) else self._settle)(index, held)

    def _settle(self, index: int, held: RecordedResult) -> None:
        pair = self._account_for(index, held)
        self._amend(pair, held, day=pair.entry.day or held.day)

    def _ask(self, index: int, held: RecordedResult) -> None:
        verdict = self._verdicts.get(self._batch.entries[index].place)
        pair = self._account_for(index, held)
        if verdict is None:
            self._plan.clashes.append(pair)
        elif verdict == RepeatAnswer.ANOTHER:
            self._others.add(index)
        elif verdict == RepeatAnswer.CORRECT:
            self._amend(pair, held, day=self._day(pair.entry))
        elif marks := self._marks(pair, held):
            self._plan.amendments.append(Amendment(pair, marks))
        else:
            self._repeats.add(index)

    def _account_for(self, index: int, held: RecordedResult | None) -> Pair:
        self._open.discard(index)
        if held:
            self._claimed.add(held.id)
        if held and self._batch.event:
            self._plan.found_as[self._batch.entries[index].place] = held.id
        return Pair(self._batch.entries[index], self._sources[index], held)

    def _amend(self, pair: Pair, held: RecordedResult, day: int) -> None:
        entry = pair.entry
        players = self._who(entry.first), self._who(entry.second)
        recorded = self._players_of(held)
        values: dict[str, Any] = {"state": State.COUNTED.value, "day": day, "score": entry.score}
        if players == recorded[::-1] and not entry.first_is_white:
            values["score"] = 1 - entry.score
        elif players != recorded:
            values |= {"first_id": players[0], "second_id": players[1], "second_score": None}
        if entry.first_is_white:
            values["first_is_white"] = True
        self._plan.amendments.append(Amendment(pair, values | self._marks(pair, held)))

    def _marks(self, pair: Pair, held: RecordedResult) -> dict[str, Any]:
        """What makes the next import of this row a repeat. A link is the better mark."""
        if _is_link(held.source):
            return {}
        url = self._batch.links.get(pair.entry.place)
        return {"source": pair.source} | ({"url": url} if url else {})

    def _make_repeats_new(self) -> None:
        taken = {row[0] for row in unpack_rows(self._recorded.parts)}.union(self._sources)
        last_number: dict[str, int] = {}
        for index in sorted(self._repeats):
            stem, _, written = self._by_row[index].rpartition(" ")
            number = max(int(written), last_number.get(stem, 0))
            while (source := f"{stem} {number}") in taken:
                number += 1
            taken.add(source)
            self._sources[index], last_number[stem] = source, number
        self._open |= self._repeats
        self._repeats, self._plan.vouched = set(), {}

    def _day(self, entry: GameRow) -> int:
        return entry.day or self._batch.day

    def _game(self, index: int) -> _GameKey:
        entry = self._batch.entries[index]
        players = self._who(entry.first), self._who(entry.second)
        return _GameKey.of(entry.pool or self._batch.pool, *players, self._day(entry), entry.score)

    def _held_game(self, held: RecordedResult) -> _GameKey:
        return _GameKey.of(held.pool, *self._players_of(held), held.day, held.score)

    def _players_of(self, held: RecordedResult) -> tuple[Who, Who]:
        return self._joined.get(held.first, held.first), self._joined.get(held.second, held.second)


def _is_link(source: str | None) -> bool:
    return source is not None and source.startswith("game ")


def _kind(held: RecordedResult) -> _HowRecorded:
    if held.state in WAITING:
        return _HowRecorded.WAITING
    if held.state == State.VOID:
        return _HowRecorded.VOID
    return _HowRecorded.ENTERED if (held.source or "").startswith("row ") else _HowRecorded.REPORTED


def _same_but_for_the_day(game: _GameKey) -> Sequence[Hashable]:
    return [(game.pool, game.one, game.other, game.score)]


def _same_but_for_a_player(game: _GameKey) -> Iterable[Hashable]:
    sides = ((game.one, game.score), (game.other, 1 - game.score))
    return [(game.pool, game.day, *side) for side in sides]
