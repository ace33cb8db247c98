"""A history of results, or a roster, from CSV, XLSX or PGN."""

import hashlib
import json
import re
from collections.abc import Sequence
from datetime import date

from bot.club.bulk._cells import Rows, csv_rows, workbook_sheets
from bot.club.bulk._crosstables import read_crosstable
from bot.club.bulk._days import Calendar, calendars, date_in_a_title
from bot.club.bulk._own_sheets import OwnSheets
from bot.club.bulk._pgn_rows import is_pgn, read_pgn
from bot.club.bulk._result_rows import date_texts, read_results
from bot.club.bulk._roster_rows import read_roster
from bot.club.bulk._tables import Table, is_header, joined, tables_in, why_no_table
from bot.club.bulk.batch import Batch, Entry
from bot.club.dates import Order, spelt_out
from bot.club.settings import LISTS, PORTABLE
from bot.errors import KibitzError, remarking
from bot.text import counted, decode_file, one_line

MOST_BYTES = 20_000_000
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_TRF_PLAYER = re.compile(r"^001 [ \d]{3}\d [^\n]{70}", re.MULTILINE)


class TournamentReportError(KibitzError):
    """The file is a whole event, which `bot.tournaments` reads."""


def check_import_size(size: int) -> None:
    if size > MOST_BYTES:
        raise KibitzError(f"That is over the limit of {MOST_BYTES // 10**6} MB. Split the file.")


def _is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\3\4")


def read_file(
    data: bytes,
    pool: str,
    today: date,
    order: Order | None = None,
    undated: date | None = None,
    encoding: str | None = None,
    usual_order: Order | None = None,
    zone: str = "UTC",
) -> Batch:
    """Dates are read in `order`, or else as the file shows, or else in the server's usual order."""
    check_import_size(len(data))
    if data.startswith(_OLD_EXCEL):
        raise KibitzError(
            "That is an old or password-protected Excel file. Save it as XLSX or CSV."
        )
    if _is_workbook(data):
        own = OwnSheets()
        sheets = own.take_from(workbook_sheets(data))
        batch = _read_sheets(sheets, pool, today, order, undated, usual_order)
        own.add_to(batch)
        return batch
    decoded = decode_file(data, encoding)
    text, remarks = decoded.text, decoded.remarks("import it again with the encoding option")
    with remarking(remarks):
        if _TRF_PLAYER.search(text, endpos=20_000):
            raise TournamentReportError(
                "That is a FIDE tournament report (TRF). Use /tournament import."
            )
        if is_pgn(text):
            batch = Batch((undated or today).toordinal(), pool)
            read_pgn(batch, text, today, order, usual_order, zone)
            _note_undated(batch, undated)
        else:
            sheets = {"": csv_rows(text, is_header)}
            batch = _read_sheets(sheets, pool, today, order, undated, usual_order)
    batch.notes[:0] = remarks
    return batch


def _read_sheets(
    sheets: dict[str, Rows],
    pool: str,
    today: date,
    order: Order | None,
    undated: date | None,
    usual_order: Order | None = None,
) -> Batch:
    batch, tables = Batch((undated or today).toordinal(), pool), list[Table]()
    for title, rows in sheets.items():
        found = tables_in(rows, one_line(title, 31) if len(sheets) > 1 else "")
        if rows and not found:
            batch.skipped.append(f"The sheet “{one_line(title)}”: {why_no_table([rows])}")
        tables += found
    if not tables:
        raise KibitzError(why_no_table(sheets.values()))
    dates = [date_texts(table, today) for table in tables]
    for table, calendar in zip(
        tables, calendars(batch, dates, today, order, usual_order), strict=True
    ):
        _read_table(batch, table, calendar, undated)
    _note_undated(batch, undated)
    return batch


def _read_table(batch: Batch, table: Table, calendar: Calendar, undated: date | None) -> None:
    batch.is_export |= table.columns.is_export
    batch.skipped += table.titles()
    before = len(batch.entries)
    if table.holds == "results":
        read_results(batch, table, calendar)
    elif table.holds == "crosstable":
        read_crosstable(batch, table)
    elif table.holds == "roster":
        read_roster(batch, table)
    else:
        _read_settings(batch, table)
    if undated is None and any(entry.day is None for entry in batch.entries[before:]):
        batch.ignored += [
            f"{table.place(number)}: “{written}”. If the games were played then, give it as date:"
            for number, row in table.above
            if (written := date_in_a_title(joined(row)))
        ]
    if unused := table.unused_columns():
        where = f" in “{table.sheet}”" if table.sheet else ""
        line = f"Columns not used{where}: {', '.join(unused)}"
        if table.holds == "roster" and re.search("section|group|categ|team", line, re.IGNORECASE):
            line += ". To list a group apart, head its column Tags"
        if line not in batch.ignored[-1:]:
            batch.ignored.append(line)


def _note_undated(batch: Batch, undated: date | None) -> None:
    if undated_games := sum(entry.day is None for entry in batch.entries):
        day = spelt_out(date.fromordinal(batch.day))
        batch.notes.append(
            f"No date for {counted(undated_games, 'game')}: {day} is used (date: sets it)."
        )
        batch.is_undated = undated is None
        batch.origin = "" if undated else _digest(batch.entries)


def _digest(entries: Sequence[Entry]) -> str:
    """Of the entries as one JSON list. Stored results are recognised by it, so it cannot change."""
    digest = hashlib.sha256(b"[")
    for index, entry in enumerate(entries):
        digest.update(f"{', ' * bool(index)}{json.dumps(entry[1:])}".encode())
    digest.update(b"]")
    return digest.hexdigest()


def _read_settings(batch: Batch, table: Table) -> None:
    columns = table.columns
    for place, row in table.placed():
        key, value = columns.cell(row, "setting"), columns.cell(row, "value")
        if key not in PORTABLE:
            batch.problems.append(f"{place}: there is no setting called “{one_line(key, 30)}”.")
        else:
            batch.settings[key] = (
                [*filter(None, value.split(", "))] if key in LISTS else value or None
            )
