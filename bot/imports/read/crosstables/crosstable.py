"""A tournament's crosstable: a column for each round (Swiss), or for each opponent (a grid)."""

import re
from bisect import bisect
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, pairwise
from typing import NamedTuple

from bot.club.players.likeness import spelling_key
from bot.club.players.names import Name
from bot.club.values import score_text
from bot.errors import KibitzError
from bot.imports.batch import (
    Batch,
    GameRow,
    Interpretation,
    Place,
    Unclear,
    Unit,
    games_of,
    in_a_sentence,
    place_of_game,
)
from bot.imports.read.crosstables.cells import (
    CrosstableCell,
    CrosstableRow,
    disagreement,
    grid_games,
    hides_forfeits,
    is_a_forfeit,
    pairing_reader,
    players,
)
from bot.imports.read.ratings import read_rating
from bot.imports.read.tables.cells import LONGEST_CELL, MOST_COLUMNS, Collector, Rows, lines_of
from bot.imports.read.tables.columns import Columns, cell_at, folded
from bot.imports.read.tables.scores import points
from bot.imports.read.tables.tables import FileTable, joined
from bot.imports.read.unrated import Unrated, why_unrated
from bot.text import counted, one_line

_Pairings = Sequence[Sequence[CrosstableCell | None]]  # by row and round
_OLD_RATING = re.compile("(?:old|pre|previous)(?:rating|rtg|elo)")
_NEW_RATING = re.compile("new|current|latest|post")
_VEGAS_HEADER = re.compile(r"^ *(?:N|ID) +\w+ {3}[^|\n]{9,60}\|((?: +\d+)+) *$", re.MULTILINE)
_VEGAS_PLAYER = re.compile(r" *(\d+) (\S.*?) +(\d{1,4}) [^|]*\|(.*)")
_DIAGONAL = re.compile(r"[\Wx]*", re.IGNORECASE)
# The games that give each sum of two, except for 1.
_SUMS = {2.0: (1.0, 1.0), 1.5: (1.0, 0.5), 0.5: (0.0, 0.5), 0.0: (0.0, 0.0)}


def read_crosstable(batch: Batch, table: FileTable) -> None:
    columns = table.columns
    rounds = sorted(columns.all("rounds"), key=lambda index: _number(columns.header[index]))
    if len(columns.header) > MOST_COLUMNS and MOST_COLUMNS - 1 in rounds:
        raise KibitzError(
            f"That crosstable has over {MOST_COLUMNS} columns, the limit. Send its games as rows "
            "of White, Black and Result, or as a TRF."
        )
    has_bare_numbers = all(columns.header[index].rstrip(".").isdigit() for index in rounds)
    for lines in _sections(batch, table, rounds):
        if has_bare_numbers and is_a_grid(lines):
            read_grid(batch, lines)
        else:
            _read_swiss(batch, lines)


def _number(heading: str) -> int:
    number = re.search(r"\d+", heading)
    return int(number[0]) if number else 0


def _sections(
    batch: Batch, table: FileTable, rounds: Sequence[int]
) -> Iterator[list[CrosstableRow]]:
    """Where the numbering starts again, so does a tournament."""
    columns = table.columns
    numbered = sorted(columns.all("number") + columns.all("rank"))
    if not numbered and not columns.header[0]:
        numbered = [0]
    columns.used.update(rounds, numbered)
    given_name, surname = columns.reader("given_name"), columns.reader("surname", "player")
    rated = _rating_before(columns)
    lines: list[CrosstableRow] = []
    for place, row in table.placed():
        name = Name.read(f"{given_name(row)} {surname(row)}")
        cells = [cell_at(row, index) for index in rounds]
        numbers = [cell_at(row, index).rstrip(".") for index in numbered]
        if _continues(cells, numbers):
            if lines:
                lines[-1] = _with_colours(lines[-1], cells)
        elif not name and any(re.search(r"\d", cell) for cell in cells) and any(numbers):
            batch.problems.append(f"{place}: the name is missing.")
        elif not re.search(r"[^\W\d]", name.text) or not any((*cells, *numbers)):
            batch.skipped.append(f"{place}, “{one_line(joined(row))}”: not a player")
        else:
            if lines and numbers[:1] == ["1"] and lines[-1].numbers[0] not in ("1", ""):
                yield lines
                lines = []
            lines.append(CrosstableRow(place, name, cells, numbers))
            with suppress(KibitzError):  # only offered, so one that cannot be read stops nothing
                if rating := read_rating(cell_at(row, rated))[0]:
                    batch.side_ratings[name.text] = rating
    if lines:
        yield lines
    if rated is not None and batch.side_ratings:
        columns.used.add(rated)
        heading = one_line(columns.header[rated], 30)
        batch.ignored.append(f"The column {heading}, for players whom the club knows already")


def _rating_before(columns: Columns) -> int | None:
    """One from after the event holds its games already."""
    headings = list(map(folded, columns.header))
    old = [index for index, heading in enumerate(headings) if _OLD_RATING.fullmatch(heading)]
    plain = [index for index in columns.all("rating") if not _NEW_RATING.search(headings[index])]
    return next(iter(old + columns.all("start") + plain), None)


def _continues(cells: Sequence[str], numbers: Sequence[str]) -> bool:
    """US Chess gives the header and each player a second line, which has no number."""
    if not numbers or any(re.search(r"\d", number) for number in numbers):
        return False
    counts_rounds = list(cells) == [str(number + 1) for number in range(len(cells))]
    return (counts_rounds and len(cells) > 1) or (any(cells) and set(cells) <= {"W", "B", ""})


def _with_colours(line: CrosstableRow, colours: Sequence[str]) -> CrosstableRow:
    cells = [
        f"{cell} ({colour})" if colour and re.fullmatch(r"[WLD] *\d+", cell) else cell
        for cell, colour in zip(line.cells, colours, strict=True)
    ]
    return line._replace(cells=cells)


def _read_swiss(batch: Batch, lines: Sequence[CrosstableRow]) -> None:
    cells = [cell for line in lines for cell in line.cells]
    read = pairing_reader(cells)
    pairings = [[read(cell) for cell in line.cells] for line in lines]
    if not any(each and each.opponent for row in pairings for each in row):
        unknown = next((cell for cell in cells if read(cell) is None), None)
        cause = "the round columns name no opponents"
        if unknown is not None:
            cause = f"I cannot read cells such as “{one_line(unknown, 30)}”"
        batch.problems.append(
            f"{lines[0].place}: {cause}, so I cannot tell who played whom. Send a crosstable with "
            "cells such as 12w1 or W12, or the pairings."
        )
        return
    if any(hides_forfeits(cell) for cell in lines[0].cells):
        batch.notes.append("Cells such as “1 12” do not mark forfeits, so all are taken as played.")
    numbering = max(_numberings(lines), key=lambda each: _mutual(pairings, each))
    for round_ in range(len(lines[0].cells)):
        for index, line in enumerate(lines):
            place = Place(Unit.ROUND, round_ + 1, line.place)
            try:
                _read_pairing(batch, place, lines, pairings, numbering, index, round_)
            except KibitzError as error:
                batch.unread.append(f"{place} ({line.name.text}): {error}")


def _numberings(lines: Sequence[CrosstableRow]) -> Iterator[dict[int, int]]:
    """What an opponent's number may refer to: a numbered column, or the position in the table."""
    for numbers in zip(*(line.numbers for line in lines), strict=True):
        yield {int(text): index for index, text in enumerate(numbers) if text.isdecimal()}
    yield {index + 1: index for index in range(len(lines))}


def _mutual(pairings: _Pairings, numbering: Mapping[int, int]) -> int:
    """How many cells name an opponent who names them back."""
    count = 0
    for index, row in enumerate(pairings):
        for round_, own in enumerate(row):
            if own and own.opponent in numbering:
                theirs = pairings[numbering[own.opponent]][round_]
                count += theirs is not None and numbering.get(theirs.opponent) == index
    return count


def _read_pairing(
    batch: Batch,
    place: Place,
    lines: Sequence[CrosstableRow],
    pairings: _Pairings,
    numbering: Mapping[int, int],
    index: int,
    round_: int,
) -> None:
    line, own = lines[index], pairings[index][round_]
    cell = line.cells[round_]
    if own is None:
        raise KibitzError(f"I cannot read “{one_line(cell, 30)}”. Write it like 12w1 or W12.")
    if not own.opponent:
        if cell:
            batch.skipped.append(f"{place}: {own.why_unrated} ({line.name.text})")
        return
    if (at := numbering.get(own.opponent, index)) == index:
        raise KibitzError(f"“{one_line(cell, 30)}” names no other player in the table.")
    other, theirs = lines[at], pairings[at][round_]
    if theirs is None:
        return  # reported at its own row
    names_back = numbering.get(theirs.opponent) == index
    if names_back and at < index:
        return
    if own.why_unrated and not theirs.opponent:
        batch.skipped.append(f"{place}: {own.why_unrated} ({players(line, other)})")
    elif not (names_back and own.matches(theirs)):
        raise KibitzError(disagreement(line, cell, other, other.cells[round_]))
    elif why := own.why_unrated or why_unrated("", line.name.text, other.name.text):
        batch.skipped.append(f"{place}: {why} ({players(line, other)})")
    else:
        batch.entries.append(own.game(place, line, other))


def vega_rows(text: str) -> Rows | None:
    """Of the crosstable that Vega saves as text, divided only by spaces. None for any other."""
    if not (header := _VEGAS_HEADER.search(text, endpos=5000)):
        return None
    rounds = list(re.finditer(r"\d+", header[1]))[:MOST_COLUMNS]
    borders = [(one.end() + other.end()) / 2 for one, other in pairwise(rounds)]

    def rows() -> Iterator[list[str]]:
        for line in (line[:LONGEST_CELL].rstrip() for line in lines_of(text)):
            if _VEGAS_HEADER.match(line):
                yield ["No", "Name", "Rtg", *(number[0] for number in rounds)]
            elif player := _VEGAS_PLAYER.match(line):
                cells = [""] * len(rounds)
                for word in re.finditer(r"\S+", player[4]):
                    cells[bisect(borders, (word.start() + word.end()) / 2)] += f" {word[0]}"
                yield [*player.groups()[:3], *cells]
            else:
                yield [line]

    return Collector(str.strip).rows(rows())


def ask_about_overlaps(batch: Batch, crosstables: Sequence[range]) -> None:
    """A file may give one event twice. `crosstables` has the indexes of each one's games."""
    games, unclear = batch.entries, {each.place for each in batch.unclear}
    in_crosstables = {index for indexes in crosstables for index in indexes}
    others = defaultdict[Hashable, deque[GameRow]](deque)
    for index, game in enumerate(games if crosstables else ()):
        if index not in in_crosstables:
            others[_scores_by_name(game)].append(game)
    for indexes in crosstables:
        own = [games[index] for index in indexes if games[index].place not in unclear]
        for game in own:
            if twins := others.get(_scores_by_name(game)):
                batch.unclear.append(_perhaps_again(game, twins.popleft()))
        for game in own:
            others[_scores_by_name(game)].append(game)


def _perhaps_again(game: GameRow, twin: GameRow) -> Unclear:
    result = f"{game.first.text} {score_text(game.score)} {game.second.text}"
    return Unclear(
        game.place,
        f"is {result} the game in {in_a_sentence(twin.place)} again?",
        {Interpretation.SAME_GAME: (), Interpretation.ANOTHER_GAME: (game.score,)},
    )


def _scores_by_name(game: GameRow) -> Hashable:
    sides = (game.first, game.score), (game.second, 1 - game.score)
    return frozenset((spelling_key(name.text), score) for name, score in sides)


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
