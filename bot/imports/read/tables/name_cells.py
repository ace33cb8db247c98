"""A column of names whose cells also hold a start number, a title or a rating."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.games.results import DASHES
from bot.imports.read.tables.columns import Columns, Row, cell_at
from bot.imports.read.tables.tables import FileTable

_TITLE = r"(?:[WA]?[GIFCN]M)"
_NAME, _NUMBER = r"(?P<name>[^\W\d].*?)", r"(?P<number>\d{1,4})"
_VEGAS = re.compile(rf"{_NAME} {_NUMBER} (?:[{DASHES}]|{_TITLE}) (?P<rating>\d{{1,4}})")
_SHAPES = (
    re.compile(rf"{_NUMBER}[.)]? (?:{_TITLE} )?{_NAME}(?: \((?P<rating>\d{{3,4}}\w?)\))?"),
    re.compile(rf"(?:{_TITLE} )?{_NAME} ?[(\[](?P<rating>\d{{3,4}}[\w?*]?|0|[Uu]nr\w*\.?)[)\]]"),
    # After two words only, which leaves Guest 101 whole.
    re.compile(r"(?P<name>[^\W\d][^\d ,]*[ ,]+[^\W\d]\D*?),? (?P<rating>[12]\d{3}|[1-9]\d\d)"),
)
# Before a surname and its comma, a title is nobody's initials. Vega's (W) is for withdrawn.
_MARKED = re.compile(rf"(?:{_TITLE} )?(?P<name>[^,]+,.+?)(?: ?\(W\))?")
_HEADINGS = {"number": "Number (in the name)", "rating": "Rating (in the name)"}
_LONGEST = 100


def with_plain_names(table: FileTable) -> FileTable:
    """What most of the names have beside them gets columns of its own, after theirs."""
    columns = table.columns
    sides = [side for side in columns.players or ("player",) if side in columns]
    at = sorted((columns.all(side)[0] for side in sides), reverse=True)
    if columns.is_export or not at:
        return table

    def is_data(row: Row) -> bool:
        """A single cell, such as “1. Runde”, is a heading, except in a list of names."""
        return table.holds == "roster" or len(row) - row.count("") > 1

    texts = {cell_at(row, index) for _, row in table.rows if is_data(row) for index in at}
    parts = _taken_apart([text for text in texts if 0 < len(text) <= _LONGEST])
    if not parts:
        return table
    kinds = [kind for kind in _HEADINGS if any(own.get(kind) for own in parts.values())]

    def split(row: Row, otherwise: Sequence[str]) -> tuple[str, ...]:
        cells = list(row)
        for index in (index for index in at if index < len(row)):
            if own := is_data(row) and parts.get(row[index]):
                cells[index : index + 1] = [own.get(kind, "") for kind in ("name", *kinds)]
            else:
                cells[index + 1 : index + 1] = otherwise
        return tuple(cells)

    header = split(columns.header, [_HEADINGS[kind] for kind in kinds])
    rows = [(number, split(row, [""] * len(kinds))) for number, row in table.rows]
    return replace(table, columns=Columns(header), rows=rows)


def _taken_apart(texts: Collection[str]) -> dict[str, dict[str, str]]:
    """The parts of each text that is more than a name."""
    shaped = (_in_shape(texts, shape) for shape in _SHAPES)
    parts = _in_shape(texts, _VEGAS) or next((p for p in shaped if _is_usual(p, len(texts))), {})
    for text in texts:
        own = parts.get(text, {"name": text})
        if (marked := _MARKED.fullmatch(own["name"])) and marked["name"] != own["name"]:
            parts[text] = own | marked.groupdict()
    return parts


def _in_shape(texts: Collection[str], shape: re.Pattern[str]) -> dict[str, dict[str, str]]:
    found = ((text, shape.fullmatch(" ".join(text.split()))) for text in texts)
    return {text: each.groupdict("") for text, each in found if each}


def _is_usual(parts: dict[str, dict[str, str]], names: int) -> bool:
    """Where few names have a number, or all are one name, it is what tells players apart."""
    are_namesakes = len(parts) > 1 and len({own["name"] for own in parts.values()}) == 1
    return 2 * len(parts) > names and not are_namesakes
