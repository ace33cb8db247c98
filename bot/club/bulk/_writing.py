"""The tables of an export, as CSV or XLSX. Nothing here needs the database."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Any

from bot.club.bulk._cells import guarded
from bot.club.bulk._matching import Recorded, unpack_rows
from bot.club.settings import PORTABLE
from bot.club.values import Player, score_text

COLUMNS = ("day", "first_id", "second_id", "score", "pool", "state", "first_is_white", "url")
Roster = list[tuple[Player, int | None]]  # each with their rating now
_Table = Iterable[Sequence[Any]]


def as_csv(recorded: Recorded) -> bytes:
    # Excel needs the mark to read UTF-8.
    with io.TextIOWrapper(file := io.BytesIO(), "utf-8-sig", newline="") as text:
        csv.writer(text).writerows([guarded(str(c)) for c in row] for row in _results(recorded))
        text.flush()
        return file.getvalue()


def as_workbook(recorded: Recorded, roster: Roster) -> bytes:
    listed = ((p.name, _mention(p), p.start_rating, rating) for p, rating in roster)
    pools = {"pools": ", ".join(recorded.settings.pools)}
    settings = recorded.settings.model_dump(mode="json") | pools
    tables: dict[str, _Table] = {
        "Results": _results(recorded),
        "Roster": [("Name", "Discord ID", "Start rating", "Rating now"), *listed],
        "Settings": [("Setting", "Value"), *((key, settings[key]) for key in PORTABLE)],
    }
    return _workbook(tables)


def _mention(player: Player) -> str:
    """As a bare number, a spreadsheet would round the id."""
    return f"<@{player.user_id}>" if player.user_id else ""


def _results(recorded: Recorded) -> Iterator[Sequence[Any]]:
    people = {player.id: player for player in recorded.people}
    yield (
        *("Date", "White", "Black", "Result", "Pool", "State", "Colours known"),
        *("White Discord ID", "Black Discord ID", "Link"),
    )
    for day, one, other, score, pool, state, has_colours, url in unpack_rows(recorded.parts):
        first, second = people[one], people[other]
        # The result has an en dash, which no spreadsheet takes for a date.
        yield (
            *(date.fromordinal(day), first.name, second.name, score_text(score)),
            *(pool, state, "yes" if has_colours else "no"),
            *(_mention(first), _mention(second), url or ""),
        )


def _workbook(tables: dict[str, _Table]) -> bytes:
    import openpyxl  # slow to import, and seldom needed
    from openpyxl.cell import WriteOnlyCell

    workbook = openpyxl.Workbook(write_only=True)
    for title, table in tables.items():
        sheet = workbook.create_sheet(title)
        sheet.freeze_panes = "A2"
        for column in "ABCDEFGHIJ":
            sheet.column_dimensions[column].width = 20
        for row in table:
            cells = [None if value == "" else value for value in row]
            for index, value in enumerate(cells):
                if isinstance(value, str) and value[0] in "=#":
                    cells[index] = text = WriteOnlyCell(sheet, value)
                    text.data_type = "s"
            sheet.append(cells)
    workbook.save(file := io.BytesIO())
    return file.getvalue()
