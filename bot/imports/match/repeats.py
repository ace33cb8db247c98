"""One game that a file holds twice: from each side, sent again in a form, or under one link."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from bot.club.players.names import identity
from bot.imports.batch import Batch, GameRow, RowSide, StoredPlace, in_a_sentence
from bot.imports.match.players import Who, WhoIsWho

_MOST_COMPARED = 20  # of two players' rows on one day, for each row


class _RowOfAGame(NamedTuple):
    """A game as the player who sorts first would see it, whoever's row it is."""

    day: int  # 0 for none
    number: int  # the row's index
    side: RowSide
    is_their_row: bool
    score: float
    had_white: bool | None
    is_linked: bool

    def agrees_with(self, other: "_RowOfAGame") -> bool:
        return self.score == other.score and not self.differs_in_colour(other)

    def differs_in_colour(self, other: "_RowOfAGame") -> bool:
        return {self.had_white, other.had_white} == {True, False}

    def is_apart_from(self, other: "_RowOfAGame") -> bool:
        """Rows with one link are paired by now, so two links are two games."""
        return (self.is_linked and other.is_linked) or _differ(self.side.round, other.side.round)


_Pairs = Iterator[tuple[_RowOfAGame, _RowOfAGame]]  # the row that stays, and its repeat


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and one != other


class Repeats(NamedTuple):
    batch: Batch  # without the rows that are proved to be repeats, or that disagree
    twice: list[tuple[GameRow, GameRow]]  # a row, and the one that it repeats
    maybe_twice: dict[StoredPlace, GameRow]  # the same in doubt, by the first one's place
    contradicting: list[GameRow]
    unread: list[str]


class RepeatFinder:
    """The names must be matched first, as each side has its own way to write them."""

    def __init__(self, batch: Batch, people: WhoIsWho) -> None:
        self._batch, self._who = batch, people.called
        self._in_doubt = {doubt.key for doubt in people.doubts}
        # Each has the index of the row that is kept, by the index of its repeat.
        self._proved: dict[int, int] = {}
        self._likely: dict[int, int] = {}
        self._undated: dict[int, int] = {}
        self._contradicting: dict[int, int] = {}
        self._whole: set[int] = set()  # rows whose other side has the same link

    def find(self) -> Repeats:
        batch, rows = self._batch, self._batch.entries
        if batch.is_export or not (batch.sides or batch.links):
            return Repeats(batch, [], {}, [], [])
        self._pair_by_link()
        for meetings in self._meetings():
            self._pair_up(meetings)
        if 2 * (len(self._proved) + len(self._undated)) == sum(map(bool, batch.sides)):
            self._proved |= self._undated
        else:
            self._likely |= self._undated
        gone = {*self._proved, *self._contradicting, *self._contradicting.values()}
        disagreeing = [(rows[i], rows[kept]) for i, kept in sorted(self._contradicting.items())]
        return Repeats(
            replace(batch, entries=[row for i, row in enumerate(rows) if i not in gone]),
            [(rows[i], rows[kept]) for i, kept in sorted(self._proved.items())],
            {rows[i].place: rows[kept] for i, kept in self._likely.items() if i not in gone},
            [row for pair in disagreeing for row in pair],
            [
                f"{one.place}: this is the game in {in_a_sentence(other.place)}, but the two "
                "disagree. Correct one."
                for one, other in disagreeing
                # Two rows may yet agree, once it is known whom their names mean.
                if self._in_doubt.isdisjoint(map(identity, (*one.names, *other.names)))
            ],
        )

    def _pair_by_link(self) -> None:
        rows, first_with = self._batch.entries, dict[str, int]()
        for index, row in enumerate(rows):
            link = self._batch.links.get(row.place)
            if link and (kept := first_with.setdefault(link, index)) != index:
                agree = self._points(rows[kept]) == self._points(row)
                (self._proved if agree else self._contradicting)[index] = kept
                if self._is_other_side(kept, index):
                    self._whole.add(kept)

    def _is_other_side(self, one: int, other: int) -> bool:
        sides = self._batch.sides
        if other >= len(sides) or not (sides[one] and sides[other]):
            return False
        return self._as_compared(one).is_their_row != self._as_compared(other).is_their_row

    def _points(self, row: GameRow) -> dict[Who, float]:
        return {self._who(row.first): row.score, self._who(row.second): 1 - row.score}

    def _meetings(self) -> Iterator[list[_RowOfAGame]]:
        """The rows of two players in one pool, where there are several."""
        batch, by_players = self._batch, defaultdict[Hashable, list[int]](list)
        for index, (row, side) in enumerate(zip(batch.entries, batch.sides, strict=False)):
            if side and index not in self._proved and index not in self._contradicting:
                players = sorted((self._who(row.first), self._who(row.second)), key=repr)
                by_players[(*players, row.pool or batch.pool)].append(index)
        for indexes in by_players.values():
            if len(indexes) > 1:
                yield sorted(map(self._as_compared, indexes))

    def _as_compared(self, index: int) -> _RowOfAGame:
        row, side = self._batch.entries[index], RowSide.unpacked(self._batch.sides[index])
        is_first = repr(self._who(row.first)) < repr(self._who(row.second))
        return _RowOfAGame(
            row.day or 0,
            index,
            side,
            is_first != side.is_turned,
            row.score if is_first else 1 - row.score,
            is_first if row.first_is_white else None,
            row.place in self._batch.links,
        )

    def _pair_up(self, meetings: Sequence[_RowOfAGame]) -> None:
        """The surest pairs have first pick."""
        left = {r: None for r in meetings if r.number not in self._whole}
        for kept, repeat in _paired(left, lambda r: r.side.game or None):
            found = self._proved if kept.agrees_with(repeat) else self._contradicting
            found[repeat.number] = kept.number
        for kept, repeat in _paired(left, _colour_and_score):
            # A Game column may only number the rows.
            if _differ(kept.side.game, repeat.side.game):
                self._likely[repeat.number] = kept.number
            else:
                (self._proved if _is_placed(kept) else self._undated)[repeat.number] = kept.number
        for kept, repeat in (
            *_paired(left, lambda r: r.score if r.side.is_a_log else None, _RowOfAGame.agrees_with),
            # A form dates a row by its sending, and the other player may send theirs next morning.
            *_paired(left, lambda r: r.score, _may_be_sent_late, days_apart=1),
            *self._sent_again(left, meetings),
        ):
            self._likely[repeat.number] = kept.number
        for kept, repeat in _paired(left, lambda r: _is_placed(r) or None, _must_be_one_game):
            self._contradicting[repeat.number] = kept.number

    def _sent_again(self, left: dict[_RowOfAGame, None], meetings: Sequence[_RowOfAGame]) -> _Pairs:
        """A form may be sent twice. One that does not say whose row it is, by each player."""
        sent = defaultdict[Hashable, dict[_RowOfAGame, None]](dict)
        for row in meetings:
            if row.side.is_a_form:
                sent[row.day, row.score][row] = None
        for row in reversed([each for each in left if each.side.is_a_form]):
            days = (row.day,) if row.side.is_a_log else (row.day, row.day - 1)
            others = (o for day in days for o in islice(sent[day, row.score], _MOST_COMPARED))
            if kept := next((other for other in others if self._repeats(row, other)), None):
                del left[row], sent[row.day, row.score][row]
                yield kept, row

    def _repeats(self, row: _RowOfAGame, other: _RowOfAGame) -> bool:
        is_by_another = row.side.is_a_log and row.is_their_row != other.is_their_row
        if other is row or (is_by_another and other.number not in self._whole):
            return False
        is_another_game = _differ(row.side.game, other.side.game)
        return row.agrees_with(other) and not (row.is_apart_from(other) or is_another_game)


def _is_placed(row: _RowOfAGame) -> bool:
    """With no date or round, the same colours may be those of a game weeks later."""
    return bool(row.day or row.side.round)


def _colour_and_score(row: _RowOfAGame) -> Hashable:
    return None if row.had_white is None else (row.had_white, row.score)


def _may_be_sent_late(earlier: _RowOfAGame, later: _RowOfAGame) -> bool:
    has_its_number = bool(later.side.game) and earlier.side.game == later.side.game
    return (later.side.is_a_form or has_its_number) and earlier.agrees_with(later)


def _must_be_one_game(one: _RowOfAGame, other: _RowOfAGame) -> bool:
    if _differ(one.side.game, other.side.game) or one.differs_in_colour(other):
        return False
    have_colours = one.had_white is not None and other.had_white is not None
    return have_colours or (one.side.only_did_not_win and other.side.only_did_not_win)


def _paired(
    left: dict[_RowOfAGame, None],
    key_of: Callable[[_RowOfAGame], Hashable],
    fits: Callable[[_RowOfAGame, _RowOfAGame], bool] = lambda *_: True,
    days_apart: int = 0,
) -> _Pairs:
    """Takes out of `left` each two rows from opposite sides with one key. The first is to stay."""
    waiting = defaultdict[Hashable, deque[_RowOfAGame]](deque)
    for row in list(left):
        if not row.side.has_a_player or (key := key_of(row)) is None:
            continue
        others = waiting.get((key, row.day - days_apart, not row.is_their_row), deque())
        for earlier in islice(others, _MOST_COMPARED):
            if fits(earlier, row) and not earlier.is_apart_from(row):
                others.remove(earlier)
                del left[earlier], left[row]
                yield (row, earlier) if row.is_linked else (earlier, row)
                break
        else:
            waiting[key, row.day, row.is_their_row].append(row)
