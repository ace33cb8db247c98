"""Results or a roster from a file of any kind: CSV, XLSX, PGN, a saved web page or a paste."""

import csv
import hashlib
import io
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date

import puremagic

from bot.club.dates import Order, spelt_out
from bot.club.settings import LISTS, MAIN_POOL, PORTABLE
from bot.errors import KibitzError, remarking
from bot.imports.batch import Batch, GameRow, StoredPlace
from bot.imports.read.crosstables.crosstable import ask_about_overlaps, read_crosstable, vega_rows
from bot.imports.read.dates import Calendar, DateRules, calendars, date_in_a_title
from bot.imports.read.pgn import is_pgn, read_pgn
from bot.imports.read.rosters import RosterReader
from bot.imports.read.sheets.sheet import BOX
from bot.imports.read.tables import results
from bot.imports.read.tables.cells import Rows, csv_rows, workbook_sheets
from bot.imports.read.tables.columns import Columns, TableKind
from bot.imports.read.tables.own_workbook import OwnSheets
from bot.imports.read.tables.tables import (
    FileTable,
    joined,
    tables_in,
    why_no_table,
    with_plain_names,
)
from bot.imports.read.tables.web_pages import page_tables
from bot.text import counted, decode_file, normalise, one_line

_MOST_BYTES = 20_000_000
_A_GROUP = re.compile("section|group|categ|team", re.IGNORECASE)
_TRF_PLAYER = re.compile(r"^001 [ \d]{3}\d [^\n]{70}", re.MULTILINE)
_TYPE_IT = (
    "Send the spreadsheet or PGN that it was made from, or type the games into /club results."
)
_PICTURE = f"a picture, which I cannot read. {_TYPE_IT}"
_OLD_OFFICE = "an old or password-protected Excel or Word file. Save its table as XLSX or CSV."
_PACKED = "a packed archive. Unpack it, and send the file inside."
_ONE_FILE = "an email, or a web page packed into one file. Save the page as HTML only."
# Only kinds whose first bytes no table begins with: BM and P1 begin pictures too.
_OF_NO_USE = {
    "application/pdf": f"a PDF, which I cannot read. {_TYPE_IT}",
    "application/rtf": "a word processor's file. Copy its table into a spreadsheet, and send that.",
    **{f"image/{kind}": _PICTURE for kind in ("png", "jpeg", "gif", "webp", "tiff")},
    **{f"image/{kind}": _PICTURE for kind in ("heic", "heif", "avif")},
    **{f"application/{kind}": _OLD_OFFICE for kind in ("msword", "x-ole-storage")},
    **{f"application/x-{kind}": _PACKED for kind in ("gzip", "7z-compressed", "rar-compressed")},
}
_PAGE = re.compile(r"\s*(?=<)(?s:.*?)<(?:html|body|table|svg|\?xml)\b", re.IGNORECASE)
_PACKED_PAGE = re.compile(r"^Content-Type: multipart/", re.MULTILINE)
_NUMBERING = re.compile(r"^(?:[-*•]|\d{1,3}[.)]?)\s+(?=\D)")
_RATING_AT_THE_END = re.compile(
    r"[\s,;:(–-]+(\d{3,4}(?:[a-z?*]|[p/]\d{1,2})?|unr|unrated|ug)\)?$", re.I
)


class TournamentReportError(KibitzError):
    """The file is a whole event, which `bot.tournaments` reads."""


class NoTableError(KibitzError):
    """It has no headings that are known, as a match card has not."""


def check_import_size(size: int) -> None:
    if size > _MOST_BYTES:
        raise KibitzError(f"That is over the limit of {_MOST_BYTES // 10**6} MB. Split the file.")


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\3\4")


def is_a_page(text: str) -> bool:
    return _PAGE.match(text) is not None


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
    batch = Batch((undated or today).toordinal(), pool)
    rules = DateRules(today, order, usual_order, zone)
    if is_workbook(data):
        own = OwnSheets()
        _read_tables(batch, _FoundTables(own.take_from(workbook_sheets(data)), {}), rules, undated)
        own.add_to(batch)
        return batch
    refuse_other_kinds(data)
    decoded = decode_file(data, encoding)
    text, remarks = decoded.text, decoded.remarks("import it again with the encoding option")
    _refuse_other_text(text)
    with remarking(remarks):
        if _TRF_PLAYER.search(text, endpos=20_000):
            raise TournamentReportError(
                "That is a FIDE tournament report (TRF). Use /tournament import."
            )
        page = _in_page(text) if is_a_page(text) else None
        if not (page and page.tables) and is_pgn(text):
            read_pgn(batch, text, rules)
            _note_undated(batch, undated)
        elif page and not page.sheets:
            raise KibitzError(
                "That is a web page or an XML file with no table of several columns. Save the "
                "page that shows the results, or send them as CSV, XLSX or PGN."
            )
        else:
            tables = page or _FoundTables({"": vega_rows(text) or csv_rows(text)}, {})
            _read_tables(batch, tables, rules, undated)
    batch.notes[:0] = remarks
    return batch


def read_pasted_roster(text: str, today: date) -> Batch:
    """From a form. With no header, each line is a name, perhaps with a rating after it."""
    lines = [line.strip()[:200] for line in normalise(text).split("\n")]
    first = next(filter(None, lines), "")
    if not any(Columns(first.split(separator)).holds for separator in ",;\t"):
        writer = csv.writer(table := io.StringIO())
        writer.writerow(("Name", "Rating"))
        for line in (_NUMBERING.sub("", line) for line in lines):
            rated = _RATING_AT_THE_END.search(line)
            writer.writerow((line[: rated.start()], rated[1]) if rated else (line, ""))
        text = table.getvalue()
    batch = read_file(text.encode(), MAIN_POOL, today, encoding="utf-8")
    batch.problems += [
        f"“{row.name.text}” has a number in it. Give just a name and a rating, or add a header."
        for row in batch.roster
        if re.search(r"(?<!\w)\d{3,}(?!\w)|\t", row.name.text)
    ]
    if len("\n".join(lines)) >= BOX - 2:
        batch.problems.append(f"The box holds {BOX:,} characters, and is full. Use /club import.")
    return batch


class _FoundTables:
    """The tables in a file's sheets, and a word on each sheet that has none."""

    def __init__(self, sheets: dict[str, Rows], titles: Mapping[str, list[str]]) -> None:
        self.sheets, self.tables, self.skipped = sheets, list[FileTable](), list[str]()
        for name, rows in sheets.items():
            if found := tables_in(rows, one_line(name, 31) if len(sheets) > 1 else ""):
                found[0].above[:0] = [(0, (title,)) for title in titles.get(name, ())]
                self.tables += map(with_plain_names, found)
            elif rows:
                self.skipped.append(f"“{one_line(name)}” is not read: {why_no_table([rows])}")


def _in_page(text: str) -> _FoundTables:
    tables = {f"Table {number}": table for number, table in enumerate(page_tables(text), 1)}
    titles = {name: table.titles for name, table in tables.items()}
    return _FoundTables({name: table.rows for name, table in tables.items()}, titles)


def _read_tables(batch: Batch, found: _FoundTables, rules: DateRules, undated: date | None) -> None:
    if not found.tables:
        raise NoTableError(why_no_table(found.sheets.values()))
    found.tables = [results.with_local_times(table, rules.zone) for table in found.tables]
    batch.skipped += found.skipped
    dates = [results.date_texts(table, rules.today) for table in found.tables]
    times, crosstables = dict[StoredPlace, int](), list[range]()
    for table, calendar in zip(found.tables, calendars(batch, dates, rules), strict=True):
        before = len(batch.entries)
        times |= _read_table(batch, table, calendar, undated, rules.order or rules.usual_order)
        if table.holds is TableKind.CROSSTABLE:
            crosstables.append(range(before, len(batch.entries)))
    ask_about_overlaps(batch, crosstables)
    _note_undated(batch, undated)
    if (games := results.in_time_order(batch.entries, times)) != batch.entries:
        batch.notes.append("Each day's games are rated in order of their times, not of the rows.")
        ordered = batch.with_entries(games)
        batch.entries, batch.sides = ordered.entries, ordered.sides


def _read_table(
    batch: Batch, table: FileTable, calendar: Calendar, undated: date | None, order: Order | None
) -> dict[StoredPlace, int]:
    """Returns the times of its games, by place."""
    batch.is_export |= table.columns.is_export
    batch.skipped += table.titles()
    before, times = len(batch.entries), dict[StoredPlace, int]()
    if table.holds is TableKind.STANDINGS:
        for place, row in table.placed():
            batch.skipped.append(f"{place}, “{one_line(joined(row))}”: standings")
        return times
    if table.holds is TableKind.RESULTS:
        times = results.ResultsReader(batch, table, calendar).read()
    elif table.holds is TableKind.CROSSTABLE:
        read_crosstable(batch, table)
    elif table.holds is TableKind.ROSTER:
        RosterReader(batch, table, order).read()
    else:
        _read_settings(batch, table)
    if undated is None and any(game.day is None for game in batch.entries[before:]):
        advice = "If the games were played then, give it as date:"
        batch.ignored += [
            f"{table.title_place(number)}: “{written}”. {advice}"
            for number, row in table.above
            if (written := date_in_a_title(joined(row)))
        ]
    if unused := table.unused_columns():
        where = f" in “{table.sheet}”" if table.sheet else ""
        line = f"Columns not used{where}: {', '.join(dict.fromkeys(unused))}"
        if table.holds is TableKind.ROSTER and any(map(_A_GROUP.search, (table.sheet, *unused))):
            line += ". To list a group apart, head its column Tags"
        if line not in batch.ignored[-1:]:
            batch.ignored.append(line)
    return times


def _note_undated(batch: Batch, undated: date | None) -> None:
    if undated_games := sum(game.day is None for game in batch.entries):
        day = spelt_out(date.fromordinal(batch.day))
        batch.notes.append(
            f"No date for {counted(undated_games, 'game')}: {day} is used (date: sets it)."
        )
        batch.is_undated = undated is None
        batch.origin = "" if undated else _digest(batch.entries)


def _digest(entries: Sequence[GameRow]) -> str:
    """Of the entries as one JSON list. Stored results are recognised by it, so it cannot change."""
    digest = hashlib.sha256(b"[")
    for index, game in enumerate(entries):
        row = (game.first[:2], game.second[:2], *game[3:])
        digest.update(f"{', ' * bool(index)}{json.dumps(row)}".encode())
    digest.update(b"]")
    return digest.hexdigest()


def _read_settings(batch: Batch, table: FileTable) -> None:
    columns = table.columns
    for place, row in table.placed():
        key, value = columns.cell(row, "setting"), columns.cell(row, "value")
        if key not in PORTABLE:
            batch.problems.append(f"{place}: there is no setting called “{one_line(key, 30)}”.")
        elif key in LISTS:
            batch.settings[key] = [*filter(None, value.split(", "))]
        else:
            batch.settings[key] = value or None


def refuse_other_kinds(data: bytes) -> None:
    with suppress(puremagic.PureError, ValueError):
        matches = puremagic.magic_string(data)
        for found in matches:
            if found.confidence == matches[0].confidence and found.mime_type in _OF_NO_USE:
                raise KibitzError(f"That is {_OF_NO_USE[found.mime_type]}")


def _refuse_other_text(text: str) -> None:
    if _PACKED_PAGE.search(text, endpos=2000):
        raise KibitzError(f"That is {_ONE_FILE}")
    with suppress(ValueError, RecursionError):
        # The first value will do, as the sites' exports have one on each line.
        value, _ = json.JSONDecoder().raw_decode(text.lstrip())
        if isinstance(value, dict | list):
            raise KibitzError("That is JSON, which I cannot read. Export it as CSV, XLSX or PGN.")
