"""Undoing a change: what is put back, what stands in the way, and what is left to the organiser."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from bot.club.ledger.actions import Action
from bot.club.ledger.change import RATING_COLUMNS, Change, enters_a_result
from bot.club.ledger.closed_seasons import closed_seasons
from bot.club.ledger.history import latest_change
from bot.club.ledger.reader import IS_A_GUEST, IS_ENTERED, IS_LIVE, LedgerReader, games_of
from bot.club.settings import UNRATED
from bot.club.values import Result, State, name_key
from bot.errors import KibitzError
from bot.storage.tables import TEAM_TABLES, changes, edits, players, results, servers
from bot.storage.transaction import BATCH

MOST_LISTED = 10  # results; one more is fetched, to tell that there are more
_CORRECTING = (Action.EDIT.value, Action.RESULTS.value, Action.IMPORT.value)


class CorrectedSinceError(KibitzError):
    """Undoing would take out games that somebody has worked on since."""

    def __init__(self, games: Sequence[Result], as_of: int) -> None:
        super().__init__("Some of its games have been corrected or entered again since.")
        self.games, self.as_of = games, as_of


@dataclass(frozen=True)
class LaterGames:
    """Recorded since a merge. A result does not say under which of the two names it came."""

    guest: str
    kept_by: str
    result_ids: Sequence[int]


@dataclass(frozen=True)
class UndoneChange:
    action: str
    edits: int
    later_games: Sequence[LaterGames]


async def undo(change: Change, change_id: int, manages_server: bool, asked_at: int) -> UndoneChange:
    """Put back what a change replaced, unless that has changed again.

    The organiser has agreed to lose the corrections up to the change `asked_at`.
    """
    connection = change.connection
    query = changes.select().where(change.own(changes), changes.c.id == min(change_id, 2**31 - 1))
    if (undone := (await connection.execute(query)).first()) is None:
        raise KibitzError(f"This server has no change {change_id}. See /club history.")
    if undone.undone_by:
        raise KibitzError(f"Change {change_id} was already undone, by change {undone.undone_by}.")
    if await _corrected_since(change, change_id, max(change_id, asked_at)):
        games = await _corrected_since(change, change_id, change_id)
        raise CorrectedSinceError(games, await latest_change(change))
    own = edits.select().where(edits.c.change_id == change_id)
    count = sum([await _put_back(change, table, own) for table in change.edited_tables])
    settings = (await connection.execute(own.where(edits.c.subject == servers.name))).first()
    if settings and "organiser_role" in settings.after and not manages_server:
        raise KibitzError("It takes Manage Server to undo a change of the organiser role.")
    await _put_settings_back(change, settings)
    if not change.has_edits:
        raise KibitzError(f"There is nothing left of change {change_id} to undo.")
    await _require_sound(change)
    await change.finish()
    await connection.execute(changes.update().filter_by(undone_by=change_id), {"undone_by": None})
    await connection.execute(changes.update().filter_by(id=change_id), {"undone_by": change.id})
    later_games = await _later_games(change, change_id, undone.at)
    return UndoneChange(undone.action, count + bool(settings), later_games)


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


async def _put_settings_back(change: Change, edit: Any) -> None:
    now = change.settings.model_dump(mode="json")
    if (wanted := _reverted(now, edit) if edit else {}) is None:
        raise KibitzError("That setting has been changed again since. Use /club settings.")
    # A pool stays, or comes back, while it has games.
    played = sa.select(results.c.pool).where(change.own(results), IS_ENTERED)
    used = await change.connection.scalars(played.union(change.boards.pools_in_use()))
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
        if (earlier := _reverted(row, own[row["id"]])) is None:
            name = row.get("name") or ("That team" if table in TEAM_TABLES else "That tournament")
            what = f"Result #{row['id']}" if table is results else name
            raise KibitzError(f"{what} has been changed again since. Undo that change first.")
        wanted[row["id"]] = earlier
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
    guests = Counter(name_key(p.name) for p in await reader.players(IS_A_GUEST))
    if taken := [name for name, count in guests.items() if count > 1]:
        raise KibitzError(f"Another guest is now called {taken[0]}. Rename them first.")
    closed = Counter(season.name for season in await closed_seasons(reader))
    if taken := [name for name, count in closed.items() if count > 1]:
        raise KibitzError(f"Another season is now called {taken[0]}. Rename it first.")


async def _corrected_since(reader: LedgerReader, change_id: int, after_id: int) -> list[Result]:
    """The first of its games that a change after `after_id` corrected or entered again."""
    is_entering = edits.c.before["state"].as_string() == State.WITHDRAWN.value
    own = sa.select(edits.c.row_id).filter_by(change_id=change_id, subject=results.name)
    is_rescored = sa.or_(*(edits.c.after[key].as_string().is_not(None) for key in ("score", "day")))
    corrected = (
        sa.select(edits.c.row_id)
        .join(changes)
        .where(
            reader.own(changes),
            changes.c.id > after_id,
            changes.c.undone_by.is_(None),
            changes.c.action != Action.UNDO.value,
            changes.c.action.in_(_CORRECTING) | is_rescored,
            edits.c.subject == results.name,
            edits.c.row_id.in_(own.where(is_entering).correlate(None)),
        )
    )
    return await reader.results(results.c.id.in_(corrected), IS_LIVE, limit=MOST_LISTED + 1)


async def _later_games(reader: LedgerReader, change_id: int, made_at: datetime) -> list[LaterGames]:
    merged_into = edits.c.after["merged_into"].as_integer()
    made = sa.select(edits.c.row_id, merged_into).where(merged_into.is_not(None))
    merges = made.filter_by(change_id=change_id, subject=players.name)
    since = (reader.own(results), IS_LIVE, results.c.reported_at > made_at)
    later = sa.select(results.c.id).where(*since).order_by(results.c.id).limit(MOST_LISTED + 1)
    found = []
    for guest_id, kept_id in (await reader.connection.execute(merges)).all():
        if ids := list(await reader.connection.scalars(later.where(games_of(kept_id)))):
            both = await reader.players(players.c.id.in_((guest_id, kept_id)))
            names = {player.id: player.name for player in both}
            found.append(LaterGames(names[guest_id], names[kept_id], ids))
    return found


def _reverted(row: Mapping[Any, Any], edit: Any) -> dict[str, Any] | None:
    """What the edited columns go back to, or None if one has been changed again."""
    # The rating of a guest who was merged since has gone on to another player.
    is_merged_since = row.get("merged_into") and "merged_into" not in edit.after
    if is_merged_since and not RATING_COLUMNS.isdisjoint(edit.after):
        return None
    wanted = {}
    for column, after in edit.after.items():
        current, before = row[column], edit.before[column]
        # A result can be taken out whatever has happened to it since it was entered.
        if current == after or enters_a_result(edit):
            wanted[column] = before
        # Lists and dicts go back item by item, so that a later tag or pool stays.
        elif isinstance(current, list):
            kept = [item for item in current if item in before or item not in after]
            wanted[column] = kept + [item for item in before if item not in (*after, *kept)]
        elif isinstance(current, dict):
            changed = {key for key in (*before, *after) if before.get(key) != after.get(key)}
            if any(current.get(key) != after.get(key) for key in changed):
                return None
            kept_items = {key: value for key, value in current.items() if key not in changed}
            wanted[column] = kept_items | {key: before[key] for key in before if key in changed}
        else:
            return None
    return wanted
