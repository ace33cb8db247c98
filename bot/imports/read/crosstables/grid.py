"""A round robin's crosstable, with a column for each opponent."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from bot.errors import KibitzError
from bot.imports.batch import Batch, Interpretation, Place, Unclear, Unit, games_of, place_of_game
from bot.imports.read.crosstables.cells import (
    CrosstableCell,
    CrosstableRow,
    disagreement,
    grid_games,
    is_a_forfeit,
    players,
)
from bot.imports.read.tables.scores import points
from bot.imports.read.unrated import Unrated, why_unrated
from bot.text import counted, one_line

_DIAGONAL = re.compile(r"[\Wx]*", re.IGNORECASE)
# The games that give each sum of two, except for 1.
_SUMS = {2.0: (1.0, 1.0), 1.5: (1.0, 0.5), 0.5: (0.0, 0.5), 0.0: (0.0, 0.0)}


class _Match(NamedTuple):
    place: Place
    one: CrosstableRow
    other: CrosstableRow
    own: str  # the first one's cell
    theirs: str

    @property
    def sum_of_two(self) -> float | None:
        """The first one's points, if the cells can be those of two games."""
        own, theirs = points(self.own), points(self.theirs)
        if own is None and theirs is not None and grid_games(self.own) == []:
            own = 2 - theirs
        elif theirs is None and own is not None and grid_games(self.theirs) == []:
            theirs = 2 - own
        is_a_sum = own is not None and theirs is not None and own + theirs == 2
        return own if is_a_sum and own in (1, *_SUMS) else None


def is_a_grid(lines: Sequence[CrosstableRow]) -> bool:
    return 1 < len(lines) <= len(lines[0].cells) and all(
        _DIAGONAL.fullmatch(line.cells[index]) for index, line in enumerate(lines)
    )


def read_grid(batch: Batch, lines: Sequence[CrosstableRow]) -> None:
    for line in lines:
        if not _DIAGONAL.fullmatch("".join(line.cells[len(lines) :])):
            batch.problems.append(f"{line.place}: there are more opponents than players.")
    matches, before = list(_matches(lines)), len(batch.entries)
    filled = [each for each in matches if grid_games(each.own + each.theirs) != []]
    scored = {points(cell) for each in filled for cell in (each.own, each.theirs)}
    sums = sum(each.sum_of_two is not None for each in filled)
    is_summed = bool(scored & {1.5, 2}) and 2 * sums >= len(filled)
    one_sided = 0
    for match in matches:
        try:
            if why := _why_unrated(match):
                batch.skipped.append(f"{match.place}: {why} ({players(match.one, match.other)})")
                continue
            if is_summed and (total := match.sum_of_two) is not None:
                _add_sum(batch, match, total, has_halves=bool(scored & {0.5, 1.5}))
            else:
                _add_games(batch, match)
            one_sided += [] in (grid_games(match.own), grid_games(match.theirs))
        except KibitzError as error:
            batch.unread.append(f"{match.place}: {error}")
    if len(batch.entries) > before:
        batch.notes.append("A grid has no rounds: its games are rated row by row.")
    if is_summed and 1.5 in scored:
        batch.notes.append(
            "That is a double round robin with summed scores: 2 is two wins, and 1½ is a win and "
            "then a draw."
        )
    if one_sided:
        batch.notes.append(f"Only one player's score is given for {counted(one_sided, 'pairing')}.")


def _matches(lines: Sequence[CrosstableRow]) -> Iterator[_Match]:
    for (row, one), (column, other) in combinations(enumerate(lines), 2):
        place = Place(Unit.OPPONENT, column + 1, one.place)
        yield _Match(place, one, other, one.cells[column], other.cells[row])


def _why_unrated(match: _Match) -> Unrated | None:
    cells = match.own, match.theirs
    if "+" in cells or set(cells) == {"0"} or any(map(is_a_forfeit, cells)):
        return Unrated.FORFEIT
    is_blank = all(grid_games(cell) == [] for cell in cells)
    return why_unrated("*" if is_blank else "", match.one.name.text, match.other.name.text)


def _add_sum(batch: Batch, match: _Match, total: float, has_halves: bool) -> None:
    """Without a half point anywhere, it may as well be one game each, with 2 points for a win."""
    readings: dict[str, Sequence[float]] = {Interpretation.TWO_WINS: _SUMS.get(total, ())}
    if total == 1:
        readings = {Interpretation.TWO_DRAWS: (0.5, 0.5), Interpretation.A_WIN_EACH: (1.0, 0.0)}
    if not has_halves:
        readings[Interpretation.ONE_GAME] = (total / 2,)
    game = CrosstableCell(score=total / 2).game(match.place, match.one, match.other)
    if len(readings) == 1:
        batch.entries += games_of(game, _SUMS[total])
        return
    result = f"{match.one.name.text} {total:g}–{2 - total:g} {match.other.name.text}"
    question = f"{result} does not say how each game ended."
    batch.entries.append(game)
    batch.unclear.append(Unclear(match.place, question, readings))


def _add_games(batch: Batch, match: _Match) -> None:
    place, one, other, own, theirs = match
    games, mirror = grid_games(own), grid_games(theirs)
    if games is None or mirror is None:
        raise KibitzError(
            f"“{one_line(own if games is None else theirs, 30)}” is not the score of one game "
            f"({players(one, other)}). Write 1, 0 or ½ for each game, like 1 ½."
        )
    if games and mirror and not _agree(games, mirror):
        raise KibitzError(disagreement(one, own, other, theirs))
    for number, game in enumerate(games or [each.turned() for each in mirror], 1):
        batch.entries.append(game.game(place_of_game(number, place), one, other))


def _agree(games: Sequence[CrosstableCell], mirror: Sequence[CrosstableCell]) -> bool:
    return len(games) == len(mirror) and any(
        all(map(CrosstableCell.matches, games, order)) for order in (mirror, mirror[::-1])
    )
