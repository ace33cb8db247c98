"""A history of results, or a roster, from CSV, XLSX or PGN."""

import hashlib
import json
import re
import sys
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache

from bot.club.bulk._cells import Rows, csv_rows, workbook_sheets
from bot.club.bulk._columns import Columns
from bot.club.bulk.batch import Batch, Entry, Name, why_unrated
from bot.club.dates import Order, check_played, is_ambiguous, possible_orders, readings, spelt_out
from bot.club.settings import HIGHEST_RATING, LOWEST_RATING, PORTABLE
from bot.club.values import State, name_key
from bot.errors import KibitzError, remarking
from bot.games.game import WHITE_SCORES
from bot.games.pgn import has_tags, tagged_games
from bot.games.results import read_result
from bot.text import counted, decode_file, one_line

MOST_BYTES = 20_000_000
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_HEADER_ROWS = 30
_OWN_SCORES = {
    1.0: r"1([.,]0+)?|w|win|won|sieg",
    0.5: r"0?[.,]50*|d|tie|r",
    0.0: r"0([.,]0+)?|l|loss|lost|lose|niederlage",
}
_LOOKS_LIKE_A_DATE = re.compile(
    r"\d{1,4}[-/. ]+[^\W\d]{3,4}\.?|[^\W\d]{3,4}[-/. ]+\d{1,4}"
    r"|0[01]:0[01](:00)?|\d:\d\d.*|.*\(a time\)"
)
_UNCOUNTED = set(State) - {State.COUNTED}
_BLACK = ("b", "black", "schwarz")
_SUMMARIES = ("total", "totals", "sum", "average", "mean", "summe", "durchschnitt")
_NO_HEADER = (
    "I found no header row. Results need the columns White, Black and Result (and Date); a "
    "roster needs Name and Rating."
)
_Placed = Iterable[tuple[str, Sequence[str]]]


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
) -> Batch:
    check_import_size(len(data))
    if data.startswith(_OLD_EXCEL):
        raise KibitzError(
            "That is an old or password-protected Excel file. Save it as XLSX or CSV."
        )
    if _is_workbook(data):
        return _read_sheets(workbook_sheets(data), pool, today, order, undated)
    decoded = decode_file(data, encoding)
    remarks = decoded.remarks("import it again with the encoding option")
    with remarking(remarks):
        batch = _read_sheets({"": _text_rows(decoded.text)}, pool, today, order, undated)
    batch.notes[:0] = remarks
    return batch


def _read_sheets(
    sheets: dict[str, Rows], pool: str, today: date, order: Order | None, undated: date | None
) -> Batch:
    batch, understood = Batch((undated or today).toordinal(), pool), False
    for title, rows in sheets.items():
        label = f"{one_line(title, 30)}, row" if len(sheets) > 1 else "Row"
        top = next(
            (i for i, (_, row) in enumerate(rows[:_HEADER_ROWS]) if Columns(row).holds), None
        )
        if top is None:
            batch.skipped += [f"The sheet “{one_line(title)}”: no header that I know"] * bool(rows)
            continue
        header, understood = rows[top][1], True
        columns, below = Columns(header), [each for each in rows[top + 1 :] if each[1] != header]
        body = ((f"{label} {number}", row) for number, row in below)
        if columns.holds == "results":
            dates = (columns.cell(row, "date") for _, row in below)
            _read_results(batch, columns, body, today, order or _date_order(list(dates)))
        elif columns.holds == "roster":
            _read_roster(batch, columns, body)
        else:
            _read_settings(batch, columns, body)
    if not understood:
        raise KibitzError(_NO_HEADER)
    if undated_games := sum(entry.day is None for entry in batch.entries):
        day = spelt_out(date.fromordinal(batch.day))
        batch.notes.append(
            f"No date for {counted(undated_games, 'game')}: {day} is used (date: sets it)."
        )
        batch.origin = "" if undated else _digest(batch.entries)
    return batch


def _digest(entries: Sequence[Entry]) -> str:
    """Of the entries as one JSON list. Stored results are recognised by it, so it cannot change."""
    digest = hashlib.sha256(b"[")
    for index, entry in enumerate(entries):
        digest.update(f"{', ' * bool(index)}{json.dumps(entry[1:])}".encode())
    digest.update(b"]")
    return digest.hexdigest()


def _text_rows(text: str) -> Rows:
    if not has_tags(text):
        return csv_rows(text, lambda row: Columns(row).holds is not None)
    rows: list[tuple[str, ...]] = [("White", "Black", "Result", "Date")]
    for game in tagged_games(text):
        said = dict.fromkeys(read_result(r) or r for r in (game.tag("Result"), game.closing_result))
        result = " or ".join(r for r in said if r.strip("*")) or "*"
        # PGN writes an unknown month or day as ??, and the year alone still orders the games.
        day = re.sub(r"(?<=\d\.)\?\?", "01", game.tag("Date") or game.tag("UTCDate"))
        rows.append((game.tag("White"), game.tag("Black"), result, day.replace("??", "01")))
    return list(enumerate(rows, 1))


def _read_results(batch: Batch, columns: Columns, body: _Placed, today: date, order: Order) -> None:
    assert columns.players
    one, other = columns.players
    day, inherited = None, 0
    # A large file says the same few things again and again.
    name_of, day_of = lru_cache(2**15)(Name.read), lru_cache(2**15)(_day)
    for place, row in body:
        first = name_of(columns.cell(row, one), columns.cell(row, "white_id"))
        second = name_of(columns.cell(row, other), columns.cell(row, "black_id"))
        result, state = columns.cell(row, "result", "score", "winner"), columns.cell(row, "state")
        unrated = why_unrated(result, first.text, second.text)
        if state.lower() in _UNCOUNTED:
            unrated = state.lower()
        try:
            if written := columns.cell(row, "date"):
                is_a_heading = not (first or second or result) and not readings(written)
                day = day if is_a_heading else day_of(written, order, today)
            if unrated or (sum(map(bool, (first, second, result))) < 2 and not read_result(result)):
                batch.skipped.append(f"{place}: {unrated or 'not a game'}")
                continue
            if not (first and second):
                raise KibitzError("a player's name is missing.")
            if any(row[columns.width :]):
                raise KibitzError("there are more cells than headings. Is a comma part of a name?")
            score, colour = _score(columns, row, first, second), columns.cell(row, "colour").lower()
        except KibitzError as error:
            batch.problems.append(f"{place}: {error}")
            continue
        if one == "player" and colour in _BLACK:
            first, second, score = second, first, 1 - score
        known = bool(colour) or (one == "white" and columns.cell(row, "colours_known") != "no")
        inherited += not written and day is not None
        pool = sys.intern(columns.cell(row, "pool").lower()) or None
        batch.entries.append(Entry(place, first, second, score, day, pool, known))
    if inherited:
        batch.notes.append(f"The date above is used for {counted(inherited, 'row')} without one.")


def _date_order(texts: Sequence[str]) -> Order:
    orders, unclear = possible_orders(texts), next(filter(is_ambiguous, texts), None)
    if unclear and len(orders) != 1:
        one, other = map(spelt_out, readings(unclear).values())
        raise KibitzError(
            f"The dates are ambiguous: “{one_line(unclear)}” could be {one} or {other}. Import "
            "again with dates:day-first or dates:month-first."
        )
    return min(orders, default=Order.DAY_FIRST)


def _day(text: str, order: Order, today: date) -> int:
    if order not in (found := readings(text)):
        kind = f"a {order} date" if found else "a date"
        raise KibitzError(f"I cannot read “{one_line(text, 30)}” as {kind}. Write it like {today}.")
    return check_played(found[order], today).toordinal()


def _score(columns: Columns, row: Sequence[str], first: Name, second: Name) -> float:
    """The first player's."""
    by_colour = columns.players == ("white", "black")
    text = " ".join(columns.cell(row, "result", "score", "winner").split()).lstrip("'")
    lower, had_black = (
        text.lower(),
        columns.cell(row, "colour").lower() in _BLACK,
    )
    winners = {name_key(first.text): 1.0, name_key(second.text): 0.0}
    if name_key(text) in winners:
        return winners[name_key(text)]
    for score, spelling in _OWN_SCORES.items():
        if re.fullmatch(spelling, lower):
            return score
    if result := read_result("black" if by_colour and lower == "b" else text):
        score = WHITE_SCORES[result]
        if score != 0.5 and not by_colour and (had_black or text[0].isalpha()):
            raise KibitzError(f"“{text}” could be read from either side. Write win or loss.")
        return score
    if _LOOKS_LIKE_A_DATE.fullmatch(text) or readings(text):
        raise KibitzError(
            f"the spreadsheet turned this result into a date or time ({one_line(text, 30)}). "
            "Format the column as text, and type the results again."
        )
    cause = f"“{one_line(text, 30)}” is not a result" if text else "the result is missing"
    raise KibitzError(f"{cause}. Write 1-0, 0-1 or 1/2.")


def _read_roster(batch: Batch, columns: Columns, body: _Placed) -> None:
    seen: dict[object, float] = {}
    for place, row in body:
        parts = [columns.cell(row, "given_name"), columns.cell(row, "surname", "player")]
        if "given_name" not in columns and "surname" in columns:
            parts[0] = columns.cell(row, "player")
        name = Name.read(" ".join(parts), columns.cell(row, "id"))
        written = columns.cell(row, "start", "rating")
        digits = re.sub(r"(?<=^\d)[,. \xa0\u202f'](?=\d{3}\b)", "", written).replace(",", ".")
        number = re.fullmatch(r"(\d{1,5}(?:\.\d+)?)[?*pP]?", digits)
        if name_key(name.text).rstrip(":") in _SUMMARIES:
            batch.skipped.append(f"{place}: a summary")
        elif written.lower() in ("", "-", "–", "0", "unrated", "unr", "n/a", "none"):
            batch.skipped += [f"{place}: {name.text} has no rating"] * ("start" not in columns)
        elif not name:
            batch.problems.append(f"{place}: the name is missing.")
        elif not number or not LOWEST_RATING <= float(number[1]) <= HIGHEST_RATING:
            limits = f"from {LOWEST_RATING} to {HIGHEST_RATING}"
            batch.problems.append(f"{place}: “{one_line(written, 30)}” is not a rating {limits}.")
        elif seen.setdefault(name.user_id or name_key(name.text), float(number[1])) != float(
            number[1]
        ):
            batch.problems.append(f"{place}: {name.text} is listed twice, with different ratings.")
        else:
            batch.roster.append((name, float(number[1])))


def _read_settings(batch: Batch, columns: Columns, body: _Placed) -> None:
    for place, row in body:
        key, value = columns.cell(row, "setting"), columns.cell(row, "value")
        if key not in PORTABLE:
            batch.problems.append(f"{place}: there is no setting called “{one_line(key, 30)}”.")
        else:
            batch.settings[key] = value.split(", ") if key == "pools" else value or None
