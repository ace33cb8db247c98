"""What a batch would do to a ledger, and doing it: all of it or none."""

import asyncio

import sqlalchemy as sa

from bot.club.bulk._matching import (
    NEW,
    Choices,
    Doubt,
    Entering,
    Preview,
    Recorded,
    match,
    pack_rows,
    unpack_rows,
)
from bot.club.bulk.batch import Batch
from bot.club.ledger import Book, Change
from bot.club.standings import known_players
from bot.club.values import Guest, Member, State, name_key
from bot.storage.database import fetch_parts
from bot.storage.tables import players, results

__all__ = ["NEW", "Choices", "Doubt", "Preview", "enter", "preview"]

_PLAYERS_AT_ONCE = 50  # each is a statement or two
_COLUMNS = ("first_id", "second_id", "score", "first_is_white", "day", "pool", "source")


async def preview(
    book: Book, batch: Batch, choices: Choices, count_repeats: bool = False
) -> Preview:
    return await asyncio.to_thread(match, await _recorded(book), batch, choices, count_repeats)


async def enter(
    change: Change, batch: Batch, choices: Choices, count_repeats: bool = False
) -> Preview:
    """The batch is matched again inside the change, so a second click adds nothing."""
    async with change.transaction.aside():
        plan = await preview(change, batch, choices, count_repeats)
        entering = await asyncio.to_thread(Entering.of, plan, batch)
    await _write(change, entering)
    return plan


async def _recorded(book: Book) -> Recorded:
    column = results.c
    query = sa.select(
        column.source, column.day, column.pool, column.first_id, column.second_id, column.score
    ).where(book.own(results), column.state.not_in((State.WITHDRAWN.value, State.EXPIRED.value)))
    parts = await fetch_parts(book.connection, query, pack_rows)
    return Recorded(book.settings, await known_players(book), parts)


async def _write(change: Change, entering: Entering) -> None:
    if entering.settings:
        await change.configure(**entering.settings)
    ids = entering.known | await _enrolled(change, entering)
    ratings = {ids[key]: {"start_rating": rating} for key, rating in entering.ratings.items()}
    await change.update(players, ratings)
    async for part in change.transaction.slices(entering.games, size=1):
        rows = [
            dict(zip(_COLUMNS, (ids[first], ids[second], *rest), strict=True))
            | {"state": State.COUNTED.value}
            for first, second, *rest in unpack_rows(part)
        ]
        await change.add_results(rows)


async def _enrolled(change: Change, entering: Entering) -> dict[str, int]:
    """The new names' players. A guest whose entries were all undone is taken up again."""
    guests = {name_key(p.name): p for p in await change.players(players.c.user_id.is_(None))}
    ids = {}
    async for some in change.transaction.slices(list(entering.new.items()), _PLAYERS_AT_ONCE):
        for key, name in some:
            guest = guests.get(key)
            if name.user_id:
                player = await change.enrol(Member(name.user_id, name.text))
            elif guest and guest.merged_into:
                player = await change.enrol(Guest(name.text))
            else:
                player = guest or await change.add_player(name.text, None)
            ids[key] = player.id
    return ids
