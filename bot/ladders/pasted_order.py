"""A ladder's order as a club has it written down: on a page, or in a spreadsheet."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from bot.club.values import name_key
from bot.errors import KibitzError
from bot.text import normalise, one_line
from bot.tournaments.event import MOST_PLAYERS

_NAME_HEADINGS = {"name", "player", "member"}
_PLACE_HEADINGS = {"#", "no", "nr", "pos", "position", "place", "rank", "rung"}
_OTHER_HEADINGS = {"rating", "elo", "grade", "ecf", "fide", "uscf"}
_BULLET = re.compile(r"^[-*•]\s*")
_PLACE = re.compile(r"[#=]?([0-9]{1,3})(?:st|nd|rd|th)?(?:\s*[.):=–-]+\s*|\s+)(?=[^0-9])", re.I)
_NOTES = re.compile(r"(?:\s*[(\[][^()\[\]]*[)\]]|[\s:–-]+[1-9][0-9]{2,3}|\s*[*†])+$")
_NO_RATING = {"", "-", "–", "?", "ug", "unr", "unrated", "ungraded"}
_MOST_TITLES, _MOST_NAMED = 4, 8
_CANNOT_TELL = "I cannot tell the name and the place. Paste only names, or places and then names."


class _OrderLine(NamedTuple):
    number: int
    name: str
    place: int | None


def read_order(text: str, known: Iterable[str] = ()) -> list[str]:
    """Names from the top. Where the lines give places, those decide. A known name is kept whole."""
    written = enumerate(normalise(text).split("\n"), 1)
    rows = [(n, line, _cells(line)) for n, line in written if re.search(r"[^\W_]", line)]
    headings: list[str] = []
    for index, (*_, cells) in enumerate(rows[:_MOST_TITLES]):
        if _is_the_heading(own := [cell.lower().rstrip(".:") for cell in cells]):
            headings, rows = own, rows[index + 1 :]
            break
    if len(rows) == 1 and not headings and "\t" not in rows[0][1]:
        rows = [(1, part, [part.strip()]) for part in re.split("[,;]", rows[0][1]) if part.strip()]
    lines, faults, keys = [], [], set(map(name_key, known))
    for number, line, cells in rows:
        try:
            name, place = _name_and_place(cells, headings)
        except ValueError:
            faults.append(f"Line {number}, “{one_line(line, 40)}”")
        else:
            bare = name if name_key(name) in keys else _NOTES.sub("", name) or name
            lines.append(_OrderLine(number, one_line(bare, 99), place))
    if faults:
        raise KibitzError(f"{'; '.join(faults[:_MOST_NAMED])}: {_CANNOT_TELL}")
    if not lines:
        raise KibitzError("Paste the names, one to a line, from the top of the ladder down.")
    first = next((index for index, line in enumerate(lines) if line.place is not None), 0)
    has_a_title = lines[first].place == 1 and first <= _MOST_TITLES
    return _in_order(lines[first:] if has_a_title else lines)


def _is_the_heading(cells: list[str]) -> bool:
    words = {word.rstrip(".") for cell in cells for word in cell.split()}
    is_all_headings = words <= _NAME_HEADINGS | _PLACE_HEADINGS | _OTHER_HEADINGS
    return bool(_NAME_HEADINGS & {*cells}) or (is_all_headings and bool(words & _NAME_HEADINGS))


def _cells(line: str) -> list[str]:
    delimiter = next((each for each in "\t;|" if each in line), ",")
    cells = next(csv.reader([line.strip("| ")], delimiter=delimiter))
    if delimiter == "," and len(cells) == 2 and re.search(r"[^\W\d_], [^\W\d_]", line):
        return [line.strip()]  # a surname, and then a given name
    return [cell.strip() for cell in cells]


def _name_and_place(cells: list[str], headings: list[str]) -> tuple[str, int | None]:
    """Raises ValueError if they are in doubt."""
    if _NAME_HEADINGS & {*headings} and len(headings) > 1:
        wanted = (_PLACE_HEADINGS, _NAME_HEADINGS)
        columns = list(zip(headings, cells, strict=False))
        cells = [cell for own in wanted for heading, cell in columns if heading in own]
    cells = [cell for cell in cells if cell.lower() not in _NO_RATING]
    [at] = [n for n, cell in enumerate(cells) if _figure(cell) is None]
    name, figures = _BULLET.sub("", cells[at]), [_figure(cell) or 0 for cell in cells]
    places = [int(each) for each in figures[:at] if each <= MOST_PLAYERS]
    if found := _PLACE.match(name):
        name, places = name[found.end() :], [*places, int(found[1])]
    if len(places) > 1 or (not places and any(each < 100 for each in figures[at + 1 :])):
        raise ValueError
    return name[:200], next(iter(places), None)


def _figure(cell: str) -> float | None:
    with suppress(ValueError):
        return (
            float(re.sub(r"^[#=]|(?:st|nd|rd|th|[.)?=])$|,", "", cell))
            if re.search(r"\d", cell)
            else None
        )
    return None


def _in_order(lines: list[_OrderLine]) -> list[str]:
    if all(line.place is None for line in lines):
        return [line.name for line in lines]
    if bare := next((line for line in lines if line.place is None), None):
        raise KibitzError(
            f"Line {bare.number}, “{bare.name}”, has no place, and other lines have. "
            "Number it, or take it out."
        )
    # Neighbours may share a place. Elsewhere the same number is a slip, or a second table.
    runs = Counter(place for place, _ in groupby(line.place for line in lines))
    if twice := next((place for place, count in runs.items() if count > 1), None):
        names = " and ".join([line.name for line in lines if line.place == twice][:2])
        raise KibitzError(f"{names} both have place {twice}. Give each their own.")
    return [line.name for line in sorted(lines, key=lambda line: line.place or 0)]
