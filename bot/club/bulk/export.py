"""A server's ledger as a file that Kibitz, and any spreadsheet, reads back."""

import asyncio
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Any

from bot.club.bulk._cells import guarded
from bot.club.ledger import Book
from bot.club.settings import MAIN_POOL, PORTABLE
from bot.club.standings import known_players, leaderboard
from bot.club.values import Player, State, score_text
from bot.scoring.rounding import whole
from bot.storage.database import fetch_all
from bot.storage.tables import results

_Table = Iterable[Sequence[Any]]


async def export_csv(book: Book) -> bytes:
    table = await _results(book)

    def write() -> bytes:
        text = io.StringIO()
        csv.writer(text).writerows([guarded(str(cell)) for cell in row] for row in table)
        return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8

    return await asyncio.to_thread(write)


async def export_workbook(book: Book) -> bytes:
    ratings = {row.player_id: whole(row.rating) for row in await leaderboard(book, MAIN_POOL)}
    roster = [
        (player.name, _mention(player), player.start_rating, ratings.get(player.id))
        for player in await known_players(book)
        if not player.merged_into
    ]
    settings = book.settings.model_dump(mode="json") | {"pools": ", ".join(book.settings.pools)}
    tables: dict[str, _Table] = {
        "Results": await _results(book),
        "Roster": [("Name", "Discord ID", "Start rating", "Rating now"), *roster],
        "Settings": [("Setting", "Value"), *((key, settings[key]) for key in PORTABLE)],
    }
    return await asyncio.to_thread(_workbook, tables)


def _mention(player: Player) -> str:
    """As a bare number, a spreadsheet would round the id."""
    return f"<@{player.user_id}>" if player.user_id else ""


async def _results(book: Book) -> _Table:
    """In replay order, which an import keeps."""
    people = {player.id: player for player in await book.players()}
    query = results.select().where(book.own(results), results.c.state != State.WITHDRAWN.value)
    rows = await fetch_all(book.connection, query.order_by(results.c.day, results.c.id))

    def table() -> Iterator[Sequence[Any]]:
        yield (
            *("Date", "White", "Black", "Result", "Pool", "State", "Colours known"),
            *("White Discord ID", "Black Discord ID", "Link"),
        )
        for row in rows:
            first, second = people[row.first_id], people[row.second_id]
            # The result has an en dash, which no spreadsheet takes for a date.
            yield (
                *(date.fromordinal(row.day), first.name, second.name, score_text(row.score)),
                *(row.pool, row.state, "yes" if row.first_is_white else "no"),
                *(_mention(first), _mention(second), row.url or ""),
            )

    return table()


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
