"""A ladder's order as a club has it written down: on a page, or in a spreadsheet."""

import csv
import re
from contextlib import suppress
from typing import NamedTuple

from bot.errors import KibitzError
from bot.text import normalise, one_line
from bot.tournaments.event import MOST_PLAYERS

_NAME_HEADINGS = {"name", "player", "member"}
_PLACE_HEADINGS = {"#", "no", "nr", "pos", "position", "place", "rank", "rung"}
_OTHER_HEADINGS = {"rating", "elo", "grade", "ladder"}
_BULLET = re.compile(r"^[-*•]\s*")
_PLACE = re.compile(r"[#=]?([0-9]{1,3})(?:st|nd|rd|th)?(?:\s*[.):=–-]+\s*|\s+)(?=[^0-9])", re.I)
_RATING = re.compile(r"\s*[(\[][0-9]{3,4}\??[)\]]$|[\s:–-]+[1-9][0-9]{2,3}$")
_CANNOT_TELL = "I cannot tell the name and the place. Paste only names, or places and then names."


class _OrderLine(NamedTuple):
    number: int
    name: str
    place: int | None


def read_order(text: str) -> list[str]:
    """Names from the top. Where the lines give places, those decide."""
    written = enumerate(normalise(text).split("\n"), 1)
    rows = [(n, line, _cells(line)) for n, line in written if re.search(r"[^\W_]", line)]
    headings = [cell.lower().rstrip(".:") for cell in rows[0][2]] if rows else []
    words = {word for cell in headings for word in cell.split()}
    if _NAME_HEADINGS & {*headings} or words <= _NAME_HEADINGS | _PLACE_HEADINGS | _OTHER_HEADINGS:
        rows = rows[1:]
    elif len(rows) == 1 and "\t" not in rows[0][1]:
        rows = [(1, part, [part.strip()]) for part in re.split("[,;]", rows[0][1]) if part.strip()]
    lines = []
    for number, line, cells in rows:
        try:
            lines.append(_OrderLine(number, *_name_and_place(cells, headings)))
        except ValueError:
            raise KibitzError(f"Line {number}, “{one_line(line, 40)}”: {_CANNOT_TELL}") from None
    if not lines:
        raise KibitzError("Paste the names, one to a line, from the top of the ladder down.")
    return _in_order(lines)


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
    cells = [cell for cell in cells if cell]
    [at] = [n for n, cell in enumerate(cells) if _figure(cell) is None]
    name, figures = _BULLET.sub("", cells[at]), [_figure(cell) or 0 for cell in cells]
    places = [int(each) for each in figures[:at] if each <= MOST_PLAYERS]
    if found := _PLACE.match(name):
        name, places = name[found.end() :], [*places, int(found[1])]
    if len(places) > 1 or (not places and any(each < 100 for each in figures[at + 1 :])):
        raise ValueError
    return one_line(_RATING.sub("", name), 99), next(iter(places), None)


def _figure(cell: str) -> float | None:
    with suppress(ValueError):
        return (
            float(re.sub(r"^[#=]|(?:st|nd|rd|th|[.)?])$|,", "", cell))
            if re.search(r"\d", cell)
            else None
        )
    return None


def _in_order(lines: list[_OrderLine]) -> list[str]:
    if all(line.place is None for line in lines):
        return [line.name for line in lines]
    by_place: dict[int, _OrderLine] = {}
    for line in lines:
        if line.place is None:
            raise KibitzError(
                f"Line {line.number}, “{line.name}”, has no place, and other lines have. "
                "Number it, or take it out."
            )
        if (first := by_place.setdefault(line.place, line)) is not line:
            raise KibitzError(f"{first.name} and {line.name} both have place {line.place}.")
    return [by_place[place].name for place in sorted(by_place)]
