"""The cells of a CSV or XLSX file, as text, however it was saved."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any

from bot.errors import KibitzError
from bot.text import normalise, one_line

MOST_ROWS = 200_000
_MOST_COLUMNS, _MOST_UNPACKED_BYTES, _HEADER_LINES = 60, 200_000_000, 30
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
Rows = list[list[str]]


def guarded(text: str) -> str:
    """With an apostrophe in front, a spreadsheet cannot take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def csv_rows(text: str, is_header: Callable[[list[str]], bool]) -> Rows:
    """The separator is the one that makes a header of some line near the top."""
    top = list(islice(filter(str.strip, io.StringIO(text)), _HEADER_LINES))
    separators = (s for line in top for s in ",;\t|" if is_header(_split(line, s)))
    reader = csv.reader(io.StringIO(text), delimiter=next(separators, ","), skipinitialspace=True)
    rows = []
    try:
        for row in _bounded(reader):
            if any(
                cell.count("\n") > 2 and cell.count(reader.dialect.delimiter) > 4 for cell in row
            ):
                raise csv.Error("a quotation mark is never closed")
            cells = (cell.strip() for cell in row[:_MOST_COLUMNS])
            rows.append([c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in cells])
    except csv.Error as error:
        raise KibitzError(f"Row {len(rows) + 1} cannot be read: {error}.") from None
    return rows


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:2000]], delimiter=separator, skipinitialspace=True), [])


def workbook_sheets(data: bytes) -> dict[str, Rows]:
    import openpyxl  # slow to import, and seldom needed

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if "xl/workbook.xml" not in archive.namelist():
                raise KibitzError("That is not an XLSX workbook. Save it as XLSX or CSV.")
            if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_BYTES:
                raise KibitzError("That workbook unpacks to over 200 MB. Split it.")
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = {}
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()  # some programs record a wrong size
                if sheet.sheet_state == "visible":
                    rows = _bounded(sheet.iter_rows(values_only=True))
                    sheets[sheet.title] = [[_text(c) for c in row[:_MOST_COLUMNS]] for row in rows]
            return sheets
    except KibitzError:
        raise
    except Exception as error:  # openpyxl raises anything at all for a damaged file
        raise KibitzError(
            f"That workbook is damaged ({one_line(str(error))}). Save it again, or as CSV."
        ) from error


def _bounded(rows: Iterable[Any]) -> Iterator[Any]:
    for number, row in enumerate(rows):
        if number <= MOST_ROWS:
            yield row
        elif any(row):
            raise KibitzError(f"That has over {MOST_ROWS:,} rows, the limit. Split the file.")


def _text(cell: object) -> str:
    if isinstance(cell, datetime | date):
        return f"{cell:%Y-%m-%d}"
    if isinstance(cell, time | timedelta):
        return f"{cell} (a time)"
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell) if abs(cell) < 10**15 else cell
    return "" if cell is None else normalise(str(cell)).strip()
