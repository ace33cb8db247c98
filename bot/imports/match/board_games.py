"""Which game is which, where the batch or the ledger has tournament games."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from bot.club.boards.open_boards import open_board, open_by_pair
from bot.club.values import DAYS_A_ROUND, DAYS_APART, WAITING, State
from bot.imports.match.boards import is_casual, named_pool
from bot.imports.match.comparison import (
    TELLING_GAMES,
    GameMatcher,
    _HowRecorded,
    _is_link,
    _kind,
    _same_but_for_the_day,
)
from bot.imports.match.plan import Pair, RecordedResult, Who


class BoardGameMatcher(GameMatcher):
    def _compare(self) -> None:
        if event := self._batch.event:
            self._compare_with_other_events(event.own_results)
            super()._compare()
            self._compare_with_games_until(event.last_day)
        else:
            entries = self._batch.entries
            casual = {index for index in self._open if is_casual(self._answers, entries[index])}
            self._open -= casual
            self._prefer_open_boards()
            self._compare_with_boards(must_agree=True)
            super()._compare()
            self._compare_with_boards(must_agree=False)
            self._compare_off_boards(casual)

    def _compare_off_boards(self, rows: set[int]) -> None:
        """These are no tournament games, but may still be games that the ledger has."""
        if rows:
            rest, self._open, self._left = self._open, rows, {}
            self._other_games = set(self._recorded.seated)
            super()._compare()
            self._open |= rest

    def _compare_with_other_events(self, own_results: Sequence[int]) -> None:
        """Their games are not this event's, unless so many agree that it may be one of them."""
        seated, by_event = self._recorded.seated, dict[int, list[RecordedResult]]()
        others = seated.keys() - set(own_results)
        for held in self._unclaimed(lambda _, result_id: result_id in others):
            by_event.setdefault(seated[held.id], []).append(held)
        self._other_games = others
        games = [(index, self._game(index)) for index in sorted(self._open)]
        ours = Counter(_same_but_for_the_day(game)[0] for _, game in games)
        for theirs in by_event.values():
            alike = ours & Counter(_same_but_for_the_day(self._held_game(h))[0] for h in theirs)
            is_telling = alike.total() >= TELLING_GAMES or theirs[0].day == self._batch.day
            if is_telling and 4 * alike.total() >= 3 * min(len(games), len(theirs)):
                self._ask_about(theirs, _same_but_for_the_day, games)

    def _prefer_open_boards(self) -> None:
        """A row that fits an open board corrects no older result, and repeats one only if asked."""
        by_pair = open_by_pair(self._recorded.seats)
        rows: dict[frozenset[Who], list[int]] = {}
        for index in sorted(self._open) if by_pair else ():
            game, pool = self._game(index), named_pool(self._batch, self._batch.entries[index])
            if open_board(by_pair.get(pair := frozenset(game[1:3]), ()), game.day, pool, None):
                rows.setdefault(pair, []).append(index)
        for held in self._unclaimed(lambda *_: True) if rows else ():
            own = rows.get(pair := frozenset(self._players_of(held)))
            if not own or held.state in WAITING or held.id > by_pair[pair][0].last_result_id:
                continue
            score, day = self._held_game(held).score, self._game(own[0]).day
            if by_pair[pair][0].is_dated and self._batch.has_no_date(self._batch.entries[own[0]]):
                day = by_pair[pair][0].day
            if all(self._game(index).score != score for index in own) or held.day != day:
                self._other_games.add(held.id)
            elif len(own) == 1 and own[0] in self._open:
                self._ask(own[0], held)

    def _compare_with_boards(self, must_agree: bool) -> None:
        """A tournament game may be in another pool, and reported days before it is on a sheet."""
        seats = {seat.result_id: seat for seat in self._recorded.seats if seat.result_id}
        by_pair: dict[frozenset[Who], list[RecordedResult]] = {}
        if seats and self._open:
            for held in self._unclaimed(lambda _, result_id: result_id in seats):
                by_pair.setdefault(frozenset(self._players_of(held)), []).append(held)
        for index in sorted(self._open) if by_pair else ():
            game, pool = self._game(index), named_pool(self._batch, self._batch.entries[index])
            theirs = by_pair.get(frozenset((game.one, game.other)), [])
            for held in sorted(theirs, key=lambda held: abs(held.day - game.day)):
                agrees, late = self._held_game(held).score == game.score, game.day - held.day
                if self._batch.has_no_date(self._batch.entries[index]):
                    late = game.day - (seats[held.id].entered_on or held.day)
                are_links = _is_link(held.source) and _is_link(self._sources[index])
                is_other = are_links or pool not in (None, held.pool) or agrees != must_agree
                if is_other or game.day < seats[held.id].day:
                    continue
                if held.state in WAITING:
                    act = self._settle if agrees else self._ask if late else self._overrule
                elif late <= (_days_in_question(held) if agrees else 0):
                    act = self._repeat if agrees and not late else self._ask
                else:
                    continue
                act(index, held)
                theirs.remove(held)
                break

    def _amend(self, pair: Pair, held: RecordedResult, day: int) -> None:
        """A row without a date leaves a game on the date of its round."""
        of_a_round = (frozenset(self._players_of(held)), held.day) in self._dated_boards
        keeps_it = of_a_round and self._batch.has_no_date(pair.entry)
        super()._amend(pair, held, held.day if keeps_it else day)

    @cached_property
    def _dated_boards(self) -> set[tuple[frozenset[int], int]]:
        return {(seat.pair, seat.day) for seat in self._recorded.seats if seat.is_dated}

    def _compare_with_games_until(self, last_day: int) -> None:
        """An event's file may date only its start, while members reported each game as it came."""
        during = self._unclaimed(lambda day, _: self._batch.day <= day <= last_day)
        games = ((index, self._game(index)) for index in sorted(self._open))
        self._ask_about([h for h in during if h.state != State.VOID], _same_but_for_the_day, games)


def _days_in_question(held: RecordedResult) -> int:
    """For a board's result. Once it has been on a sheet, it is less likely to come again."""
    return DAYS_APART if _kind(held) is _HowRecorded.ENTERED else DAYS_A_ROUND
