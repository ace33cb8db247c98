"""The tables in a sheet's rows: where each begins, its players' names, or why there is none."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from bot.club.values import name_key
from bot.games.results import DASHES, SCORE
from bot.imports.batch import Place, Unit
from bot.imports.read.tables.cells import Rows
from bot.imports.read.tables.columns import (
    Columns,
    Row,
    TableKind,
    cell_at,
    is_header,
    read_heading,
)
from bot.text import one_line

_HEADER_ROWS, _MOST_NAMED, _MOST_TITLES = 30, 12, 3
HAS_A_SCORE = re.compile(rf"(?<![\w/.:-])(?:{SCORE})(?![\w/:-])")
_RULE = re.compile(r"[-=_:+| ]{9,}")
_NEEDED = (
    "Results need the columns White, Black and Result (and Date); a roster needs Name and Rating."
)
_PARTNERS = {
    "white": "Black",
    "black": "White",
    "opponent": "Player",
    "winner": "Loser",
    "loser": "Winner",
    "player": "Opponent",
}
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
_SPLIT_HEADINGS = {"number": "Number (in the name)", "rating": "Rating (in the name)"}
_LONGEST_NAME = 100


@dataclass
class FileTable:
    holds: TableKind
    columns: Columns
    rows: Rows
    sheet: str = ""  # named only if the file has several
    above: Rows = field(default_factory=list)
    unit: Unit = Unit.ROW

    def place(self, number: int) -> Place:
        return Place(self.unit, number, self.sheet)

    def title_place(self, number: int) -> str:
        """A web page's headings have no number."""
        return str(self.place(number)) if number else "A heading"

    def placed(self) -> Iterator[tuple[Place, Row]]:
        return ((self.place(number), row) for number, row in self.rows)

    def titles(self) -> list[str]:
        return [
            f"{self.title_place(number)}, “{one_line(joined(row))}”: above the header"
            for number, row in self.above
            if not row[0].startswith("sep=") and re.search(r"\w", joined(row))
        ]

    def unused_columns(self) -> list[str]:
        """Of those that hold something. Ask once the table has been read."""
        header = self.columns.header
        width = max((len(row) for _, row in self.rows), default=0)
        return [
            one_line(cell_at(header, index), 30) or f"column {index + 1} (no heading)"
            for index in range(width)
            if index not in self.columns.used and any(cell_at(row, index) for _, row in self.rows)
        ]


def joined(row: Row) -> str:
    """Merged cells may repeat their text."""
    return " ".join(dict.fromkeys(filter(None, row)))


def tables_in(rows: Rows, sheet: str) -> list[FileTable]:
    for top, (_, row) in enumerate(rows[:_HEADER_ROWS]):
        columns = Columns(row)
        if not columns.players and (numbered := _numbered_grid(rows[top : top + 3])):
            columns = Columns(numbered)
        if holds := columns.holds:
            return _divided(FileTable(holds, columns, [], sheet, rows[:top]), rows[top + 1 :])
    for top, (_, row) in enumerate(rows[:_HEADER_ROWS]):
        if (columns := Columns(row)).lists_names and _are_names(columns, rows[top + 1 :]):
            return [FileTable(TableKind.ROSTER, columns, rows[top + 1 :], sheet, rows[:top])]
        if sum(map(bool, row)) > 1:
            break
    return []


def _divided(first: FileTable, rows: Rows) -> list[FileTable]:
    """A further header begins a further table. The same header again is a page break."""
    tables, table, is_export = [first], first, first.columns.is_export
    for numbered in rows:
        row = numbered[1]
        if row == table.columns.header:
            continue
        if is_export or _is_plainly_data(row):
            table.rows.append(numbered)
        elif _has_headings(row) and (holds := _holds(columns := Columns(row), table)):
            titles = _take_titles(table.rows) if table.holds is TableKind.RESULTS else []
            tables.append(table := FileTable(holds, columns, [], first.sheet, titles))
        elif not _is_a_rule(row):
            table.rows.append(numbered)
    # A header of two rows begins two tables, the first of them empty.
    return [each for each in tables[:-1] if each.rows] + tables[-1:]


def _holds(columns: Columns, before: FileTable) -> TableKind | None:
    is_standings = before.holds is TableKind.RESULTS and columns.is_standings
    return columns.holds or (TableKind.STANDINGS if is_standings else None)


def _is_plainly_data(row: Row) -> bool:
    """A quick look, which settles most rows: no header begins with a number or ends in a rating."""
    return row[0][:1].isdigit() or (len(row[-1]) > 2 and row[-1].isdigit())


def _take_titles(rows: Rows) -> Rows:
    """The last rows of a table, if they have a single cell, head the next one."""
    titles: Rows = []
    while rows and len(set(filter(None, rows[-1][1]))) == 1 and len(titles) < _MOST_TITLES:
        titles.append(rows.pop())
    return titles[::-1]


def _has_headings(row: Row) -> bool:
    return _known_headings(row) > 1 and not HAS_A_SCORE.search(joined(row))


def _is_a_rule(row: Row) -> bool:
    """A line drawn between rows."""
    return _RULE.fullmatch("".join(row)) is not None


def _numbered_grid(rows: Rows) -> Row | None:
    """The header of a grid that has its players' names across the top, with numbers for them."""
    if len(rows) < 3:
        return None
    header, first, second = (row for _, row in rows)
    keys = [name_key(cell) for cell in header]
    for at, names in enumerate(zip(first[:3], second, strict=False)):
        one, other = map(name_key, names)
        if one == other or not re.search(r"[^\W\d]", one) or one not in keys[at + 1 : -1]:
            continue
        start = keys.index(one, at + 1)
        if keys[start + 1] == other and not HAS_A_SCORE.search(joined(header)):
            numbered = [*header[:at], "Name", *header[at + 1 : start]]
            for number, cell in enumerate(header[start:], 1):
                numbered.append(str(number) if cell and not read_heading(cell) else cell)
            return numbered
    return None


def _are_names(columns: Columns, rows: Rows) -> bool:
    at = (columns.all("player") or columns.all("surname"))[0]
    names = [name for _, row in rows[:_HEADER_ROWS] if (name := cell_at(row, at))]
    return bool(names) and all(
        re.search(r"[^\W\d]|<@", name) and not HAS_A_SCORE.search(name) for name in names
    )


def why_no_table(sheets: Iterable[Rows]) -> str:
    """Names the columns of the row that comes nearest to a header, and the one that it lacks."""
    tops = [row for rows in sheets for _, row in rows[:_HEADER_ROWS]]
    if not tops:
        return f"I found no header row: the file is empty. {_NEEDED}"
    if re.search(r"\b1\. ?\S?[a-h][a-h1-8]", joined(tops[0])):
        return "I found moves, but no players. A PGN needs the tags White, Black and Result."
    nearest = max(tops, key=_known_headings)
    if _known_headings(nearest) < 2 and any(map(_has_a_result, tops[:2])):
        return (
            f"I found no header row, only games such as “{one_line(joined(tops[0]))}”. Put a row "
            "above them that names the columns: White, Black and Result, or Player, Opponent and "
            "Result."
        )
    if not _known_headings(nearest):
        if sum(len(row) == 1 and bool(HAS_A_SCORE.search(row[0])) for row in tops) > 1:
            return "I found no header row: these look like typed results. Use /club results."
        if any(is_header(re.split(r" {2,}", row[0])) for row in tops):
            return "Only spaces divide that table's columns. Send it as CSV, XLSX or a web page."
        nearest = max(tops[:5], key=lambda row: sum(map(bool, row)))
    cells = [f"“{one_line(cell, 24)}”" for cell in nearest if cell]
    found = ", ".join(cells[:_MOST_NAMED]) + (" and more" if len(cells) > _MOST_NAMED else "")
    if lack := _lack(Columns(nearest)):
        return f"I found the columns {found}, but {lack}"
    where = f" in the first {_HEADER_ROWS} rows" if len(tops) >= _HEADER_ROWS else ""
    return f"I found no header row that I know{where}, only {found}. {_NEEDED}"


def _has_a_result(row: Row) -> bool:
    return len(row) > 2 and any(
        HAS_A_SCORE.fullmatch(cell) or cell.lower() in ("win", "loss", "draw") for cell in row
    )


def _known_headings(row: Row) -> int:
    return sum(bool(read_heading(cell)) for cell in row if not cell.isdigit())


def _lack(columns: Columns) -> str | None:
    if columns.players:
        return "no Result column. Add one, or give that heading to the column with the results."
    if columns.is_about_games:
        partner = next((name for has, name in _PARTNERS.items() if has in columns), None)
        return f"no {partner or 'White or Black'} column. {_NEEDED}"
    if columns.is_standings:
        return (
            "no opponents: that looks like standings, which do not say who played whom. Send the "
            "crosstable or the pairings. For a roster, keep only the names and ratings."
        )
    if columns.has_a_name:
        return (
            "no Rating column for a roster, and no Opponent and Result for games. For a roster "
            "without ratings, keep only the names."
        )
    if columns.has_any("start", "rating"):
        return f"no Name column. {_NEEDED}"
    return None


def with_plain_names(table: FileTable) -> FileTable:
    """A start number or a rating that most names have beside them gets a column of its own."""
    columns = table.columns
    sides = [side for side in columns.players or ("player",) if side in columns]
    at = sorted((columns.all(side)[0] for side in sides), reverse=True)
    if columns.is_export or not at:
        return table

    def is_data(row: Row) -> bool:
        """A single cell, such as “1. Runde”, is a heading, except in a list of names."""
        return table.holds is TableKind.ROSTER or len(row) - row.count("") > 1

    texts = {cell_at(row, index) for _, row in table.rows if is_data(row) for index in at}
    parts = _taken_apart([text for text in texts if 0 < len(text) <= _LONGEST_NAME])
    if not parts:
        return table
    kinds = [kind for kind in _SPLIT_HEADINGS if any(own.get(kind) for own in parts.values())]

    def split(row: Row, otherwise: Sequence[str]) -> tuple[str, ...]:
        cells = list(row)
        for index in (index for index in at if index < len(row)):
            if own := is_data(row) and parts.get(row[index]):
                cells[index : index + 1] = [own.get(kind, "") for kind in ("name", *kinds)]
            else:
                cells[index + 1 : index + 1] = otherwise
        return tuple(cells)

    header = split(columns.header, [_SPLIT_HEADINGS[kind] for kind in kinds])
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
