"""An event, or all of a club's teams, as a workbook carries it: its rows, packed into text.

Rows keep their columns' names and their old ids. Players and results go by the numbers that the
workbook's other sheets give them. What a release has written must open in every later one.
"""

import base64
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from bot.club.values import name_key
from bot.errors import KibitzError

_CELL = 480  # characters, which is less than a reader keeps of a cell
MOST_UNPACKED = 30_000_000  # bytes, in all


class Parcel(NamedTuple):
    title: str
    marks: list[str]  # a server that has one of these has the parcel already
    tables: dict[str, list[dict[str, Any]]]


class Cargo(NamedTuple):
    """A workbook's parcels, in a batch."""

    parcels: Sequence[Sequence[Any]]
    players: list[list[int]]  # the numbers of each of the batch's entrants, merges included
    results: dict[str, int]  # the number of each game, by its place's key

    def new_to(self, marks: set[str], places: Iterable[str]) -> list[Parcel]:
        """The games at these places are on boards already, as those of a renamed event are."""
        placed = {self.results[place] for place in places if place in self.results}

        def is_new(parcel: Parcel) -> bool:
            games = (row.get("result_id") for rows in parcel.tables.values() for row in rows)
            return marks.isdisjoint(parcel.marks) and not any(
                isinstance(number, int) and number in placed for number in games
            )

        return list(filter(is_new, map(Parcel._make, self.parcels)))


def event_mark(name: str, day: int) -> str:
    return f"event {day} {name_key(name)}"


def team_mark(name: str) -> str:
    return f"team {name_key(name)}"


def as_cells(parcel: Parcel) -> Iterator[str]:
    text = base64.b64encode(zlib.compress(json.dumps(parcel).encode())).decode()
    # After a letter, no spreadsheet takes a piece for a number or a formula.
    return (f"k{text[start : start + _CELL]}" for start in range(0, len(text), _CELL))


def from_cells(title: str, cells: Sequence[str], room: int) -> tuple[Parcel, int]:
    """And how many bytes it is, which may be up to `room`."""
    try:
        unpacking = zlib.decompressobj()
        text = unpacking.decompress(base64.b64decode("".join(c[1:] for c in cells)), room + 1)
        if len(text) > room:
            raise KibitzError(f"Its events unpack to over {MOST_UNPACKED // 10**6} MB, the limit.")
        if not unpacking.eof:
            raise ValueError("it is cut short")
        return TypeAdapter(Parcel).validate_json(text), len(text)
    except (ValueError, zlib.error):
        raise KibitzError(
            f"The rows of “{title}” in the sheet Events have been changed. Export the club again, "
            "or delete all of those rows to go on without it."
        ) from None
