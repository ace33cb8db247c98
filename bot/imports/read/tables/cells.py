"""The cells of a CSV or XLSX file, as text, however it was saved."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from itertools import islice
from typing import Any

from bot.errors import KibitzError
from bot.imports.read.tables.columns import is_header
from bot.spreadsheets import unguarded
from bot.text import normalise, one_line

_MOST_ROWS = 200_000
# In all of a workbook's sheets. An export has a roster too, and formatting can fill a column.
_MOST_ROWS_IN_ALL, _MOST_WITH_EMPTY = 250_000, 5_000_000
MOST_COLUMNS, _MOST_UNPACKED_BYTES, _HEADER_LINES = 60, 200_000_000, 30
_THE_REST = f"all after column {MOST_COLUMNS}"  # which the preview then lists as not used
LONGEST_CELL = 500  # far more than any name, date or result
_LINE = re.compile(r"[^\n]*\n|.+")
# Only what has to be escaped: openpyxl strips the protection from other text that Excel saved.
_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")
_SEPARATORS = ",;\t|"
Rows = list[tuple[int, tuple[str, ...]]]  # those that are not empty, each with its number


def header_separator(text: str) -> str | None:
    """The separator that makes a header of some line near the top."""
    return next((s for line in _top(text) for s in _SEPARATORS if is_header(_split(line, s))), None)


def _top(text: str) -> list[str]:
    return list(islice(filter(str.strip, lines_of(text)), _HEADER_LINES))


def csv_rows(text: str) -> Rows:
    """If no separator makes a header, it is the one that most lines near the top have."""
    top = _top(text)
    separator = header_separator(text) or max(
        _SEPARATORS, key=lambda each: sum(len(_split(line, each)) > 1 for line in top)
    )

    def cell_text(cell: str) -> str:
        if cell.count("\n") > 2 and cell.count(separator) > 4:
            raise csv.Error("a quotation mark is never closed")
        return unguarded(cell.strip()[:LONGEST_CELL])

    collector = Collector(cell_text)
    rows = csv.reader(lines_of(text), delimiter=separator, skipinitialspace=True)
    try:
        return collector.rows(rows)
    except csv.Error as error:
        raise KibitzError(f"Row {collector.passed + 1} cannot be read: {error}.") from None


def lines_of(text: str) -> Iterator[str]:
    """One at a time: StringIO would hold the text again, at four bytes a character."""
    return (line[0] for line in _LINE.finditer(text))


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:2000]], delimiter=separator, skipinitialspace=True), [])


def workbook_sheets(data: bytes) -> dict[str, Rows]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if "xl/workbook.xml" not in archive.namelist():
                raise KibitzError("That is not an XLSX workbook. Save it as XLSX or CSV.")
            if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_BYTES:
                raise KibitzError("That workbook unpacks to over 200 MB. Split it.")
            with suppress(SyntaxError):  # as every XML parser's error is
                return _visible_sheets(data)
            return _visible_sheets(_mended(archive))
    except (KibitzError, MemoryError):
        raise
    except Exception as error:  # openpyxl raises anything at all for a damaged file
        raise KibitzError(
            f"That workbook is damaged ({one_line(str(error))}). Save it again, or as CSV."
        ) from error


def _visible_sheets(data: bytes) -> dict[str, Rows]:
    import openpyxl  # slow to import, and seldom needed

    workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    sheets, collector = {}, Collector(_text)
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some programs record a wrong size
        if sheet.sheet_state == "visible":
            sheets[sheet.title] = collector.rows(sheet.iter_rows(values_only=True))
    return sheets


def _mended(archive: zipfile.ZipFile) -> bytes:
    """Exports once held U+FFFE and U+FFFF as they stood in a name, which is not XML."""
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as mended:
        for name in dict.fromkeys(archive.namelist()):
            with archive.open(name) as source, mended.open(name, "w") as target:
                text = io.TextIOWrapper(source, "utf-8", "surrogateescape", newline="")
                while piece := text.read(2**20):
                    piece = piece.replace("\ufffe", "_xFFFE_").replace("\uffff", "_xFFFF_")
                    target.write(piece.encode("utf-8", "surrogateescape"))
    return file.getvalue()


class Collector:
    """Gathers a file's rows within the limits. Equal cells share one text."""

    def __init__(self, cell_text: Callable[[Any], str]) -> None:
        self._cell_text = lru_cache(maxsize=2**15, typed=True)(cell_text)
        self.passed = self._kept = 0

    def rows(self, sheet: Iterable[Sequence[Any]]) -> Rows:
        kept: Rows = []
        for number, row in enumerate(sheet, 1):
            if row and any(cells := tuple(map(self._cell_text, row[:MOST_COLUMNS]))):
                kept.append((number, (*cells, _THE_REST) if any(row[MOST_COLUMNS:]) else cells))
                self._kept += 1
                if len(kept) > _MOST_ROWS + 1 or self._kept > _MOST_ROWS_IN_ALL:
                    raise KibitzError(
                        f"That has over {_MOST_ROWS:,} rows, the limit. Split the file."
                    )
            self.passed += 1
            if self.passed > _MOST_WITH_EMPTY:
                raise KibitzError(
                    f"With its empty rows, that has over {_MOST_WITH_EMPTY:,}, the limit. Copy the "
                    "rows that are filled to a new file."
                )
        return kept


def _text(cell: object) -> str:
    if isinstance(cell, datetime) and cell.time() != time():
        return f"{cell:%Y-%m-%d %H:%M:%S}"
    if isinstance(cell, date):
        return f"{cell:%Y-%m-%d}"
    if isinstance(cell, time | timedelta):
        return f"{cell} (a time)"
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell) if abs(cell) < 10**15 else cell
    if cell is None:
        return ""
    text = _ESCAPED.sub(lambda found: chr(int(found[1], 16)), str(cell).strip()[:LONGEST_CELL])
    return normalise(text).strip()
