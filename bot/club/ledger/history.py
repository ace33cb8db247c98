"""Every change to a ledger can be seen, and undone."""

import calendar
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import sqlalchemy as sa

from bot.club.boards.history import described_part
from bot.club.closed_seasons import closed_seasons
from bot.club.dates import spelt_out
from bot.club.ledger.actions import Action
from bot.club.ledger.change import RATING_COLUMNS, Change
from bot.club.ledger.reader import IS_ENTERED, IS_LIVE, LedgerReader
from bot.club.ledger.reverting import ChangedAgainError, reverted
from bot.club.ledger.since import latest_change
from bot.club.ledger.undo import aftermath, corrected_since
from bot.club.settings import UNRATED
from bot.club.values import EventState, Result, State, name_key, score_text
from bot.errors import KibitzError
from bot.storage.tables import (
    TOURNAMENT_TABLES,
    changes,
    edits,
    players,
    results,
    seasons,
    servers,
    tournaments,
)
from bot.storage.transaction import BATCH
from bot.text import counted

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
_EVENT_PARTS = [table.name for table in TOURNAMENT_TABLES]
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


class CorrectedSinceError(KibitzError):
    """Undoing would take out games that somebody has worked on since."""

    def __init__(self, games: Sequence[Result], as_of: int) -> None:
        super().__init__("Some of its games have been corrected or entered again since.")
        self.games, self.as_of = games, as_of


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
    names, events = {player.id: player.name for player in await reader.players()}, []
    for row in (await reader.connection.execute(query)).all():
        own = (edits.c.change_id == row.id, *about)
        # Publishing a round also numbers its players, which says less.
        telling = edits.select().where(*own).order_by(edits.c.subject == "entrants")
        query = telling if row.action == Action.TOURNAMENT else edits.select().where(*own)
        first = await reader.connection.execute(query.limit(_EDITS_SHOWN))
        details = [await _described(reader, edit, names) for edit in first.all()]
        total = await reader.connection.scalar(sa.select(sa.func.count()).where(*own)) or 0
        details += [f"and {total - len(details):,} more"] * (total > len(details))
        events.append(PastChange(row.id, row.action, row.actor_id, row.at, row.undone_by, details))
    return events


async def _described(reader: LedgerReader, edit: Any, names: dict[int, str]) -> str:
    if edit.subject in _EVENT_PARTS:
        return await described_part(reader, edit, names)
    subject = names[edit.row_id] if edit.subject == players.name else "Settings"
    if edit.subject == results.name:
        result = await reader.result(edit.row_id)
        subject = f"#{result.id} {result.first.name} – {result.second.name}"
    elif edit.subject == seasons.name:
        name = sa.select(seasons.c.name).where(seasons.c.id == edit.row_id)
        subject = f"Season {await reader.connection.scalar(name)}"
    if _is_entry(edit):
        return f"{subject}: entered as {edit.after['state']}"
    steps = [
        f"{_WORDS.get(column, column.replace('_', ' '))} "
        f"{_shown(column, edit.before[column], names)} → {_shown(column, value, names)}"
        for column, value in edit.after.items()
        if column not in ("source", "url", "puzzles_since", "digests_since")
    ]
    if not steps and edit.subject == results.name:
        steps = [
            "matched with another record of it" if any(edit.after.values()) else "link released"
        ]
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


def _is_entry(edit: Any) -> bool:
    return bool(edit.subject == results.name and edit.before.get("state") == State.WITHDRAWN)


async def undo(
    change: Change, change_id: int, manages_server: bool = True, asked_at: int = 0
) -> str:
    """Put back what a change replaced, unless that has changed again. Returns what was undone.

    The organiser has agreed to lose the corrections up to the change `asked_at`.
    """
    connection = change.connection
    query = changes.select().where(change.own(changes), changes.c.id == min(change_id, 2**31 - 1))
    if (undone := (await connection.execute(query)).first()) is None:
        raise KibitzError(f"This server has no change {change_id}. See /club history.")
    if undone.undone_by:
        raise KibitzError(f"Change {change_id} was already undone, by change {undone.undone_by}.")
    if await corrected_since(change, change_id, max(change_id, asked_at)):
        raise CorrectedSinceError(
            await corrected_since(change, change_id, change_id), await latest_change(change)
        )
    own = edits.select().where(edits.c.change_id == change_id)
    tables = (results, players, seasons, *TOURNAMENT_TABLES)
    entries = sum([await _put_back(change, table, own) for table in tables])
    settings = (await connection.execute(own.where(edits.c.subject == servers.name))).all()
    if not manages_server and any("organiser_role" in edit.after for edit in settings):
        raise KibitzError("It takes Manage Server to undo a change of the organiser role.")
    await _put_settings_back(change, settings)
    entries += len(settings)
    if not change.has_edits:
        raise KibitzError(f"There is nothing left of change {change_id} to undo.")
    await _require_sound(change)
    await change.finish()
    await connection.execute(
        changes.update().where(changes.c.undone_by == change_id), {"undone_by": None}
    )
    await connection.execute(
        changes.update().where(changes.c.id == change_id), {"undone_by": change.id}
    )
    assert change.id
    besides = await aftermath(change, change_id, undone.at)
    return "\n".join((f"{undone.action} ({counted(entries, 'entry', 'entries')})", *besides))


async def _put_back(change: Change, table: sa.Table, made: sa.Select[Any]) -> int:
    """Undo the edits of one table, a page at a time. Returns how many there were."""
    pages = made.where(edits.c.subject == table.name).order_by(edits.c.row_id).limit(BATCH)
    count = last = 0
    while page := (await change.connection.execute(pages.where(edits.c.row_id > last))).all():
        own = {edit.row_id: edit for edit in page}
        await change.update(table, await _earlier_values(change, table, own))
        count, last = count + len(page), page[-1].row_id
        if len(page) == BATCH:
            await change.transaction.give_way()
    return count


async def _put_settings_back(change: Change, made: Sequence[Any]) -> None:
    now, wanted = change.settings.model_dump(mode="json"), {}
    for edit in made:
        try:
            wanted = {k: reverted(now[k], edit.before[k], after) for k, after in edit.after.items()}
        except ChangedAgainError:
            raise KibitzError(
                "That setting has been changed again since. Use /club settings."
            ) from None
    # A pool stays, or comes back, while it has games.
    entered = (change.own(results), IS_ENTERED)
    is_open = (change.own(tournaments), tournaments.c.state == EventState.OPEN.value)
    used = await change.connection.scalars(
        sa.select(results.c.pool)
        .where(*entered)
        .union(sa.select(tournaments.c.pool).where(*is_open))
    )
    pools = [p for p in dict.fromkeys((*wanted.get("pools", now["pools"]), *used)) if p != UNRATED]
    await change.configure(**wanted | {"pools": pools})
    if "role_bands" in wanted and change.settings.organiser_role in change.settings.role_bands:
        raise KibitzError("The organiser role cannot be earned by rating.")


async def _earlier_values(
    reader: LedgerReader, table: sa.Table, own: dict[int, Any]
) -> dict[int, dict[str, Any]]:
    """Raises if a row has been changed again."""
    rows = await reader.connection.execute(table.select().where(table.c.id.in_(own)))
    wanted = {}
    for row in rows.mappings():
        edit = own[row["id"]]
        try:
            # The rating of a guest who was merged since has gone on to another player.
            is_merged_since = row.get("merged_into") and "merged_into" not in edit.after
            if is_merged_since and not RATING_COLUMNS.isdisjoint(edit.after):
                raise ChangedAgainError
            # An entry can be taken out whatever has happened to it since.
            wanted[row["id"]] = {
                k: edit.before[k] if _is_entry(edit) else reverted(row[k], edit.before[k], after)
                for k, after in edit.after.items()
            }
        except ChangedAgainError:
            what = (
                f"Result #{row['id']}" if table is results else row.get("name") or "That tournament"
            )
            raise KibitzError(
                f"{what} has been changed again since. Undo that change first."
            ) from None
    sources = [source for edit in own.values() if (source := edit.before.get("source"))]
    if sources and (taken := await reader.results(results.c.source.in_(sources), limit=1)):
        raise KibitzError(f"That game has been entered again since, as #{taken[0].id}.")
    return wanted


async def _require_sound(reader: LedgerReader) -> None:
    merged = sa.select(players.c.id).where(reader.own(players), players.c.merged_into.is_not(None))
    first, second = results.c.first_id, results.c.second_id
    unsound = (first == second) | first.in_(merged) | second.in_(merged)
    for result in await reader.results(unsound, IS_LIVE, limit=1):
        raise KibitzError(
            f"The players of result #{result.id} were changed or merged since. Undo that first."
        )
    guests = Counter(name_key(p.name) for p in await reader.players(players.c.user_id.is_(None)))
    if taken := [name for name, count in guests.items() if count > 1]:
        raise KibitzError(f"Another guest is now called {taken[0]}. Rename them first.")
    closed = Counter(season.name for season in await closed_seasons(reader))
    if taken := [name for name, count in closed.items() if count > 1]:
        raise KibitzError(f"Another season is now called {taken[0]}. Rename it first.")


async def recent_organisers(reader: LedgerReader, most: int) -> list[int]:
    """Who last did something that only an organiser can."""
    own = (reader.own(changes), changes.c.actor_id.is_not(None), changes.c.action.in_(_ORGANISING))
    query = sa.select(changes.c.actor_id).where(*own).group_by(changes.c.actor_id)
    latest = query.order_by(sa.func.max(changes.c.id).desc()).limit(most)
    return list(await reader.connection.scalars(latest))
