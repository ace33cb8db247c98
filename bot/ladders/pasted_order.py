"""A ladder's order as a club has it written down: on a page, or in a spreadsheet."""

import re
from typing import NamedTuple

from bot.errors import KibitzError
from bot.text import normalise, one_line

_HEADINGS = re.compile(
    r"(?:#|no|nr|pos|position|place|rank|rung|name|player|rating|elo|ladder|[\s.,;:|/-])+", re.I
)
_PLACE = re.compile(
    r"[#=]?([0-9]{1,3})(?:(?:st|nd|rd|th)\b|(?=[\s.):,;|=-]|$))[\s.):,;|=–-]*", re.I
)
_BULLET = re.compile(r"[-*•|]\s*")
_RATING = re.compile(r"\s*[(\[][0-9]{3,4}\??[)\]]$|[\s,:–-]+[1-3][0-9]{3}$|[\s,:–-]+[1-9][0-9]{2}$")


class _OrderLine(NamedTuple):
    number: int
    name: str
    place: int | None


def read_order(text: str) -> list[str]:
    """Names from the top. Where the lines give places, those decide."""
    written = [(n, line.strip()) for n, line in enumerate(normalise(text).split("\n"), 1)]
    written = [(n, line) for n, line in written if re.search(r"[^\W_]", line)]
    if len(written) == 1 and "\t" not in written[0][1]:
        written = [(1, part.strip()) for part in re.split("[,;]", written[0][1]) if part.strip()]
    if written and _HEADINGS.fullmatch(written[0][1]):
        del written[0]
    if not (lines := [_line(*each) for each in written]):
        raise KibitzError("Paste the names, one to a line, from the top of the ladder down.")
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


def _line(number: int, text: str) -> _OrderLine:
    rest = text[found.end() :] if (found := _BULLET.match(text)) else text
    place = _PLACE.match(rest)
    cells = [cell.strip(' "') for cell in re.split(r"[\t;|]", rest[place.end() if place else 0 :])]
    names = [cell for cell in cells if re.search(r"[^\W\d_]|<@", cell)]
    figures = [cell for cell in cells if re.fullmatch("[0-9]{1,2}", cell)]
    if len(names) != 1 or (figures and not place):
        raise KibitzError(
            f"Line {number}, “{one_line(text, 40)}”: I cannot tell the name and the place. Paste "
            "only names, or places followed by names."
        )
    return _OrderLine(number, one_line(_RATING.sub("", names[0]), 99), place and int(place[1]))
