"""The tables of a saved web page, as rows of text. Nothing that the page refers to is fetched."""

import re
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.errors import KibitzError
from bot.imports.read.tables.cells import LONGEST_CELL, MOST_COLUMNS, Collector, Rows
from bot.text import normalise

_MOST_CELLS, _MOST_TABLES, _MOST_DEPTH, _MOST_TITLES = 500_000, 1000, 1000, 3
_TITLES = {"h1", "h2", "h3", "h4", "h5", "h6", "p", "caption"}
_UNSEEN = {"script", "style", "template", "select", "title"}
_WITHIN_A_WORD = {"a", "b", "i", "u", "em", "strong", "font", "span", "mark", "wbr"}
# Only these classes tell Vega's colours apart, and its forfeits from games.
_VEGAS_MARKS = {"cw": "w", "cb": "b", "cf": "f"}


class PageTable(NamedTuple):
    titles: list[str]  # the headings just above it
    rows: Rows


def page_tables(text: str) -> list[PageTable]:
    from lxml import etree  # slow to import, and seldom needed

    page = _SavedPage()
    parser = etree.HTMLParser(target=page, no_network=True, huge_tree=True)  # type: ignore[arg-type]
    parser.feed(text)
    parser.close()
    collector = Collector(str)
    found = (PageTable(table.titles, collector.rows(_grid(table.rows))) for table in page.tables)
    return [table for table in found if len(table.rows) > 1 and _has_columns(table.rows)]


def _has_columns(rows: Rows) -> bool:
    """Or else it is a menu, whose Home or Members would pass for the heading of a roster."""
    return any(len(row) - row.count("") > 1 for _, row in rows)


@dataclass(slots=True)
class _PageCell:
    columns: int
    rows: int
    pieces: list[str] = field(default_factory=list)


@dataclass
class _OpenTable:
    titles: list[str]
    rows: list[list[_PageCell]] = field(default_factory=list)
    cell: _PageCell | None = None  # the open one


class _SavedPage:
    """Follows the parser's tags. A cell ends where the next begins, as many pages close none."""

    def __init__(self) -> None:
        self.tables: list[_OpenTable] = []
        self._open: list[_OpenTable] = []
        self._after: list[str] = []  # for each open tag, the text that its end stands for
        self._titles = deque[str](maxlen=_MOST_TITLES)
        self._title: list[str] | None = None
        self._unseen = self._cells = 0
        self._is_after_a_score = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        gap = "" if tag in _WITHIN_A_WORD else " "
        self.data(gap)
        mark = _VEGAS_MARKS.get(attributes.get("class", "")) if self._is_after_a_score else None
        self._is_after_a_score = attributes.get("class") == "res"
        self._after.append(mark or gap)
        self._unseen += tag in _UNSEEN
        if tag == "table":
            self._open.append(_OpenTable(list(self._titles)))
            self.tables.append(self._open[-1])
            self._titles.clear()
        elif tag in _TITLES:
            self._title = []
        elif self._open and tag in ("tr", "td", "th"):
            self._add(self._open[-1], tag, attributes)
        if len(self._after) > _MOST_DEPTH or self._cells > _MOST_CELLS:
            raise KibitzError(
                f"That page is past the limit of {_MOST_CELLS:,} cells, or of {_MOST_DEPTH:,} tags "
                "within one another. Copy its table into a spreadsheet, and send that."
            )

    def _add(self, table: _OpenTable, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "tr" or not table.rows:
            table.rows.append([])
        table.cell = None
        if tag != "tr" and len(table.rows[-1]) <= MOST_COLUMNS:
            table.cell = _PageCell(_span(attributes, "colspan"), _span(attributes, "rowspan"))
            table.rows[-1].append(table.cell)
        self._cells += min(table.cell.columns, MOST_COLUMNS) * table.cell.rows if table.cell else 1

    def end(self, tag: str) -> None:
        self.data(self._after.pop())
        self._unseen -= tag in _UNSEEN
        if tag == "table":
            self._end_table()
        elif tag in _TITLES and self._title is not None:
            titles = self._open[-1].titles if tag == "caption" and self._open else self._titles
            titles.extend(filter(None, [_text(self._title)]))
            self._title = None

    def _end_table(self) -> None:
        """One of a single row only lays out a cell or a heading, such as a name beside a flag."""
        table = self._open.pop()
        self._titles.clear()
        if len(table.rows) > 1:
            if len(self.tables) > _MOST_TABLES:
                raise KibitzError(f"That page has over {_MOST_TABLES:,} tables, the limit.")
            return
        text = _text([piece for row in table.rows for cell in row for piece in cell.pieces])
        self.data(f" {text} ")
        self._titles.extend(filter(None, [*table.titles, text]))
        if self.tables[-1] is table:
            self.tables.pop()

    def data(self, text: str) -> None:
        if text and not self._unseen:
            if self._open and (cell := self._open[-1].cell):
                cell.pieces.append(text)
            if self._title is not None:
                self._title.append(text)

    def close(self) -> None:
        pass


def _span(attributes: Mapping[str, str], name: str) -> int:
    number = re.match(r" *(\d{1,3})", attributes.get(name, ""))
    return max(1, int(number[1])) if number else 1


def _text(pieces: Sequence[str]) -> str:
    return normalise(" ".join("".join(pieces).split())[:LONGEST_CELL]).strip()


def _grid(rows: Sequence[Sequence[_PageCell]]) -> Iterator[list[str]]:
    """A wide cell's text goes in its wordiest column, so White heads the names, not the flags."""
    placed, letters = list(_placed(rows)), Counter[int]()
    for row in placed:
        for columns, text in row:
            if len(columns) == 1:
                letters[columns[0]] += sum(map(str.isalpha, text))
    for row in placed:
        cells = [""] * max((columns.stop for columns, _ in row), default=0)
        for columns, text in row:
            cells[max(columns, key=letters.__getitem__)] = text
        yield cells


def _placed(rows: Sequence[Sequence[_PageCell]]) -> Iterator[list[tuple[range, str]]]:
    """Each row's texts with their columns. A tall cell is repeated in every row that it reaches."""
    tall: dict[int, tuple[int, tuple[range, str]]] = {}  # by first column: its last row, and itself
    for number, row in enumerate(rows):
        tall = {start: each for start, each in tall.items() if each[0] >= number}
        placed, column = [own for _, own in tall.values()], 0
        for cell in row:
            while column in tall:
                column = tall[column][1][0].stop
            if columns := range(column, min(column + cell.columns, max(column + 1, MOST_COLUMNS))):
                placed.append((columns, _text(cell.pieces)))
                if cell.rows > 1:
                    tall[column] = number + cell.rows - 1, placed[-1]
            column += cell.columns
        yield placed
