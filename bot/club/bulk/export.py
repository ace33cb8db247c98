"""A server's ledger as a file that Kibitz, and any spreadsheet, reads back."""

import asyncio

import sqlalchemy as sa

from bot.club.bulk._matching import Recorded, pack_rows
from bot.club.bulk._writing import COLUMNS, Roster, as_csv, as_workbook
from bot.club.ledger import Book
from bot.club.settings import MAIN_POOL
from bot.club.standings import known_players, leaderboard
from bot.club.values import State
from bot.scoring.rounding import whole
from bot.storage.database import fetch_parts
from bot.storage.tables import results


async def export_csv(book: Book) -> bytes:
    return await asyncio.to_thread(as_csv, await _exported(book))


async def export_workbook(book: Book) -> bytes:
    return await asyncio.to_thread(as_workbook, await _exported(book), await _roster(book))


async def _exported(book: Book) -> Recorded:
    """In replay order, which an import keeps."""
    query = (
        sa.select(*results.c[COLUMNS])
        .where(book.own(results), results.c.state != State.WITHDRAWN.value)
        .order_by(results.c.day, results.c.id)
    )
    parts = await fetch_parts(book.connection, query, pack_rows)
    return Recorded(book.settings, await book.players(), parts)


async def _roster(book: Book) -> Roster:
    ratings = {row.player_id: whole(row.rating) for row in await leaderboard(book, MAIN_POOL)}
    return [(p, ratings.get(p.id)) for p in await known_players(book) if not p.merged_into]
