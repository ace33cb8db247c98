"""Who changed what in a ledger, and what has changed since a message was drawn."""

import calendar
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import sqlalchemy as sa

from bot.club.dates import spelt_out
from bot.club.ledger.actions import Action
from bot.club.ledger.change import enters_a_result
from bot.club.ledger.reader import LedgerReader
from bot.club.values import score_text
from bot.errors import KibitzError
from bot.storage.database import count_rows
from bot.storage.tables import changes, edits, players, results, seasons

_EDITS_SHOWN = 2
_ORGANISING = (
    Action.RESULTS,
    Action.IMPORT,
    Action.SETTINGS,
    Action.EDIT,
    Action.VOID,
    Action.MERGE,
    Action.SETTLE,
    Action.SEASON,
    Action.TOURNAMENT,
)
_WORDS = {
    "first_id": "first player",
    "second_id": "second player",
    "day": "date",
    "fixed_k": "K",
    "puzzle_channel": "puzzle of the day",
    "digest_channel": "digest",
    "trusts_proven": "proven games count at once",
    "second_score": "other player's score",
    "first_is_white": "colours known",
    "is_closed": "closed",
    "prior_games": "earlier games",
    "handles": "site names",
    "is_questioned": "in question",
    "board_id": "on a tournament board",
}


@dataclass(frozen=True)
class PastChange:
    id: int
    action: str
    actor_id: int | None
    at: datetime
    undone_by: int | None
    details: list[str]


async def history(
    reader: LedgerReader, result_id: int | None, limit: int, offset: int = 0
) -> list[PastChange]:
    """Latest first: of the whole server, or of one result."""
    query, about = changes.select().where(reader.own(changes)), list[sa.ColumnElement[bool]]()
    if result_id:
        await reader.result(result_id)
        about = [edits.c.subject == results.name, edits.c.row_id == result_id]
        query = query.where(changes.c.id.in_(sa.select(edits.c.change_id).where(*about)))
    query = query.order_by(changes.c.id.desc()).limit(limit).offset(offset)
    names, past = {player.id: player.name for player in await reader.players()}, []
    for row in (await reader.connection.execute(query)).all():
        own = (edits.c.change_id == row.id, *about)
        telling = edits.select().where(*own).order_by(reader.boards.is_routine_edit)
        query = telling if row.action == Action.TOURNAMENT else edits.select().where(*own)
        first = await reader.connection.execute(query.limit(_EDITS_SHOWN))
        details = [await _described(reader, edit, names) for edit in first.all()]
        total = await count_rows(reader.connection, *own)
        details += [f"and {total - len(details):,} more"] * (total > len(details))
        past.append(PastChange(row.id, row.action, row.actor_id, row.at, row.undone_by, details))
    return past


async def _described(reader: LedgerReader, edit: Any, names: dict[int, str]) -> str:
    if any(edit.subject == table.name for table in reader.boards.tables):
        return await reader.boards.described(edit, names)
    subject = names[edit.row_id] if edit.subject == players.name else "Settings"
    if edit.subject == results.name:
        result = await reader.result(edit.row_id)
        subject = f"#{result.id} {result.first.name} – {result.second.name}"
    elif edit.subject == seasons.name:
        name = sa.select(seasons.c.name).where(seasons.c.id == edit.row_id)
        subject = f"Season {await reader.connection.scalar(name)}"
    if enters_a_result(edit):
        return f"{subject}: entered as {edit.after['state']}"
    steps = [
        f"{_WORDS.get(column, column.replace('_', ' '))} "
        f"{_shown(column, edit.before[column], names)} → {_shown(column, value, names)}"
        for column, value in edit.after.items()
        if column not in ("source", "url", "puzzles_since", "digests_since")
    ]
    if not steps and edit.subject == results.name:
        is_matched = any(edit.after.values())
        steps = ["matched with another record of it" if is_matched else "link released"]
    return f"{subject}: {', '.join(steps) or 'details erased'}"


def _shown(column: str, value: Any, names: dict[int, str]) -> str:
    if isinstance(value, bool) or column == "board_id":
        return "yes" if value else "no"
    if column in ("puzzle_channel", "digest_channel"):
        return f"channel {value}" if value else "off"
    if column == "digest_day":
        return calendar.day_name[int(value)]
    if value is None or value in ([], {}):
        return "none"
    if column in ("first_id", "second_id", "merged_into"):
        return names[value]
    if column == "day":
        return spelt_out(date.fromordinal(value))
    if column in ("score", "second_score"):
        return score_text(value)
    if column == "pool_starts":
        return ", ".join(f"{pool} {start[0]:g}" for pool, start in value.items())
    if column in ("role_bands", "review_channels"):
        return ", ".join(f"{key}: {_shown('', each, names)}" for key, each in value.items())
    if isinstance(value, list | dict):
        return ", ".join(value)
    return f"{value:g}" if isinstance(value, float) else str(value)


async def recent_organisers(reader: LedgerReader, most: int) -> list[int]:
    """Who last did something that only an organiser can."""
    is_organising = changes.c.action.in_([action.value for action in _ORGANISING])
    own = (reader.own(changes), changes.c.actor_id.is_not(None), is_organising)
    query = sa.select(changes.c.actor_id).where(*own).group_by(changes.c.actor_id)
    latest = query.order_by(sa.func.max(changes.c.id).desc()).limit(most)
    return list(await reader.connection.scalars(latest))


class ChangedError(KibitzError):
    """What a button was about is no longer as its message showed it."""


async def latest_change(reader: LedgerReader) -> int:
    latest = sa.select(sa.func.max(changes.c.id)).where(reader.own(changes))
    return await reader.connection.scalar(latest) or 0


async def changed_since(
    reader: LedgerReader,
    change_id: int,
    table: sa.Table,
    which: sa.ColumnElement[bool],
    columns: Collection[str] = (),
) -> set[int]:
    """The ids of those rows that a later change has edited: in these columns, or else in any."""
    query = sa.select(edits.c.row_id, edits.c.after).where(
        edits.c.subject == table.name,
        edits.c.row_id.in_(sa.select(table.c.id).where(which)),
        edits.c.change_id > change_id,
    )
    found = await reader.connection.execute(query)
    return {row_id for row_id, after in found if not columns or after.keys() & columns}
