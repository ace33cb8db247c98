"""What a batch would do to a ledger, and doing it: all of it or none."""

import asyncio
from datetime import timedelta

import sqlalchemy as sa

from bot.club.boards import lookup
from bot.club.closed_seasons import closed_seasons
from bot.club.ledger.change import Change
from bot.club.ledger.reader import IS_WAITING, LedgerReader
from bot.club.standings import known_players
from bot.club.values import DAYS_A_ROUND, State
from bot.imports.batch import Batch
from bot.imports.match.matching import Entering, match
from bot.imports.match.plan import Answers, Choices, Preview, Recorded, pack_rows
from bot.imports.recording import store
from bot.storage.database import fetch_all, fetch_parts
from bot.storage.tables import boards, now, results, tournaments

_HELD = ("source", "day", "pool", "first_id", "second_id", "score", "id", "state")
_BOARDS_WATCHED_DAYS = 60  # for a sheet that repeats a settled board


async def preview(
    reader: LedgerReader,
    batch: Batch,
    choices: Choices,
    count_repeats: bool = False,
    answers: Answers | None = None,
) -> Preview:
    recorded = await _recorded(reader)
    return await asyncio.to_thread(match, recorded, batch, choices, count_repeats, answers)


async def enter(
    change: Change,
    batch: Batch,
    choices: Choices,
    count_repeats: bool = False,
    answers: Answers | None = None,
) -> Preview:
    """The batch is matched again inside the change, so a second click adds nothing."""
    async with change.transaction.aside():
        plan = await preview(change, batch, choices, count_repeats, answers)
        entering = await asyncio.to_thread(Entering.of, plan, batch)
    await store(change, entering)
    return plan


async def _recorded(reader: LedgerReader) -> Recorded:
    column = results.c
    held = (reader.own(results), column.state.not_in((State.WITHDRAWN.value, State.EXPIRED.value)))
    parts = await fetch_parts(reader.connection, sa.select(*column[_HELD]).where(*held), pack_rows)
    # The rows of one sheet or file were reported at one instant.
    extent = sa.select(sa.func.min(column.id), sa.func.max(column.id), sa.func.count())
    entered = extent.where(*held, column.source.startswith("row ")).group_by(column.reported_at)
    imports = sorted(tuple(row) for row in await fetch_all(reader.connection, entered))
    seasons = [(s.name, s.last_day, s.last_result_id) for s in await closed_seasons(reader)]
    lately = reader.settings.today.toordinal() - _BOARDS_WATCHED_DAYS
    is_fresh = (column.day > lately) | (column.reported_at > now() - timedelta(DAYS_A_ROUND + 1))
    seats = await lookup.paired_boards(reader, lookup.IS_OPEN | IS_WAITING | is_fresh)
    seated = sa.select(column.id, boards.c.tournament_id).join(
        boards, boards.c.id == column.board_id
    )
    on_boards = dict(
        await fetch_all(reader.connection, seated.join(tournaments).where(reader.own(tournaments)))
    )
    people = await known_players(reader)
    return Recorded(reader.settings, people, parts, imports, seasons, seats, on_boards)
