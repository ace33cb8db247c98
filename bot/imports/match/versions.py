"""Which game is which, where a sheet or a file comes again: mended, corrected or grown."""

from bisect import bisect
from collections import Counter, deque
from collections.abc import Hashable, Iterable, Sequence

from bot.club.values import State
from bot.imports.match.board_games import BoardGameMatcher
from bot.imports.match.comparison import (
    TELLING_GAMES,
    _GameKey,
    _same_but_for_a_player,
    _same_but_for_the_day,
)
from bot.imports.match.plan import RecordedResult


class VersionMatcher(BoardGameMatcher):
    def _compare(self) -> None:
        batch = self._batch
        if batch.is_export or batch.event or not batch.entries or self._held == len(self._claimed):
            super()._compare()
            return
        is_sent_again = self._recognise_undated()
        super()._compare()
        self._ask_about_undated(is_sent_again)
        self._compare_with_earlier_versions()

    def _recognise_undated(self) -> bool:
        """A file without dates is known again by holding all of an earlier import, in its order."""
        rows, is_found = self._undated_rows() if self._batch.origin else {}, False
        size = sum(map(len, rows.values()))
        for earlier in self._imports_within(size):
            if len(earlier) >= TELLING_GAMES and (indexes := self._in_order(earlier, rows)):
                is_found = True
                for index, held in zip(indexes, earlier, strict=True):
                    self._repeat(index, held)
        return is_found

    def _in_order(
        self, earlier: Sequence[RecordedResult], rows: dict[Hashable, list[int]]
    ) -> list[int]:
        """A row for each of the results, or else none."""
        indexes = [-1]
        for held in earlier:
            alike = rows.get(_undated(self._held_game(held)), [])
            at = bisect(alike, indexes[-1])
            if at == len(alike) or alike[at] not in self._open:
                return []
            if self._who(self._batch.entries[alike[at]].first) != self._players_of(held)[0]:
                return []  # the return games
            indexes.append(alike[at])
        return indexes[1:]

    def _ask_about_undated(self, is_sent_again: bool) -> None:
        """Once one version is found, a small import may be what an earlier mending added."""
        rows = {game: deque(indexes) for game, indexes in self._undated_rows().items()}
        size, least = sum(map(len, rows.values())), 2 if self._batch.is_sheet else 1
        for earlier in self._imports_within(size):
            games = [_undated(self._held_game(held)) for held in earlier]
            shared = sum(min(n, len(rows.get(game, ()))) for game, n in Counter(games).items())
            is_large = shared >= max(least, size / 2)
            if 4 * shared >= 3 * len(earlier) and (is_large or is_sent_again):
                is_sent_again = True
                for game, held in zip(games, earlier, strict=True):
                    if rows.get(game):
                        self._ask(rows[game].popleft(), held)

    def _undated_rows(self) -> dict[Hashable, list[int]]:
        """Those that are still open, by their game."""
        batch, rows = self._batch, dict[Hashable, list[int]]()
        for index in sorted(self._open) if batch.origin or batch.is_sheet else ():
            if batch.entries[index].day is None:
                rows.setdefault(_undated(self._game(index)), []).append(index)
        return rows

    def _imports_within(self, size: int) -> list[list[RecordedResult]]:
        """Of each that so many rows could mostly hold, the results without a row. Oldest first."""
        import_of, found = self._recorded.import_of, dict[int | None, list[RecordedResult]]()
        small = {i for i, (*_, count) in enumerate(self._recorded.imports) if 3 * count <= 4 * size}
        theirs = self._unclaimed(lambda _, result_id: import_of(result_id) in small)
        for held in sorted(theirs, key=lambda held: held.id) if small else ():
            found.setdefault(import_of(held.id), []).append(held)
        return list(found.values())

    def _compare_with_earlier_versions(self) -> None:
        """A row that only an earlier version of this file has was corrected, or taken out."""
        dropped = [h for h in self._dropped_rows() if h.state == State.COUNTED]
        for keys_of in (_same_but_for_the_day, _same_but_for_a_player, _same_players):
            games = ((index, self._game(index)) for index in sorted(self._open))
            self._ask_about(dropped, keys_of, games)
        plan = self._plan
        if not (plan.unread or plan.left_out):  # or else those rows may be these games
            plan.dropped = [held for held in dropped if held.id not in self._claimed]

    def _dropped_rows(self) -> list[RecordedResult]:
        imports, import_of = self._recorded.imports, self._recorded.import_of
        size = len(self._batch.entries)
        repeated = Counter(map(import_of, self._claimed))
        mostly_here = {i for i, (*_, count) in enumerate(imports) if 2 * repeated[i] >= count}
        same_size = {i for i, (*_, count) in enumerate(imports) if count == size > 1}
        rows: dict[int | None, list[RecordedResult]] = {}
        if suspects := mostly_here | same_size:
            for held in self._unclaimed(lambda _, result_id: import_of(result_id) in suspects):
                rows.setdefault(import_of(held.id), []).append(held)
        undated = Counter(_undated(self._game(i)) for i in self._open if same_size)

        def is_redated(earlier: Sequence[RecordedResult]) -> bool:
            theirs = Counter(_undated(self._held_game(held)) for held in earlier)
            return 4 * (theirs & undated).total() >= 3 * size

        return [
            held
            for index, earlier in rows.items()
            if index in mostly_here or is_redated(earlier)
            for held in earlier
        ]


def _undated(game: _GameKey) -> Hashable:
    return _same_but_for_the_day(game)[0]


def _same_players(game: _GameKey) -> Iterable[Hashable]:
    return [game[:3]]
