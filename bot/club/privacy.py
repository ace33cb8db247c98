"""What a club's ledger holds about a member, a guest or a server, and erasing it for good."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts.store import on_a_roster
from bot.club.ledger.change import Change
from bot.club.ledger.history import ChangedError, changed_since
from bot.club.ledger.reader import IS_A_GUEST, IS_ENTERED, LedgerReader, games_of
from bot.club.players.particulars import Particulars
from bot.club.values import Guest, Player, State
from bot.errors import KibitzError
from bot.storage.database import count_rows, fetch_all, find_ids
from bot.storage.notes import about_server
from bot.storage.tables import (
    changes,
    claims,
    edits,
    link_claims,
    notes,
    players,
    results,
    season_starts,
    seasons,
    standings,
)
from bot.storage.transaction import Transaction

_PERSONAL = ("name", "spellings", "tags", "handles", "particulars")  # columns of a player


@dataclass(frozen=True)
class ClubData:
    names: list[str]  # one for each club that they are part of
    details: list[str]  # other spellings, site names, tags and particulars that clubs have for them
    results: int
    changes: int


async def data_of(connection: AsyncConnection, user_id: int) -> ClubData:
    rows = (await connection.execute(players.select().filter_by(user_id=user_id))).all()
    names = [row.name for row in rows]
    details = [text for row in rows for text in (*row.spellings, *row.handles, *row.tags)]
    details += [line for row in rows for line in Particulars(**row.particulars).lines]
    for table in (claims, link_claims):
        claimed = await connection.scalars(sa.select(table.c.name).filter_by(user_id=user_id))
        details += [name for name in claimed if name not in names]
    return ClubData(
        names,
        details,
        results=await count_rows(connection, games_of(*(row.id for row in rows))),
        changes=await count_rows(connection, changes.c.actor_id == user_id),
    )


async def listed_accounts(connection: AsyncConnection, user_id: int) -> set[str]:
    """Those that a roster gives them, such as "lichess:ann"."""
    listed = await connection.scalars(sa.select(players.c.handles).filter_by(user_id=user_id))
    return set().union(*listed)


async def is_listed_for_another(connection: AsyncConnection, account: str, user_id: int) -> bool:
    is_another = players.c.user_id.is_distinct_from(user_id)
    return await count_rows(connection, on_a_roster(account), is_another) > 0


async def players_known_as(connection: AsyncConnection, **columns: int) -> list[Any]:
    """The rows of the players with these values, and of the guests who were merged into them."""
    found: list[Any] = []
    query = players.select().filter_by(**columns)
    while rows := (await connection.execute(query)).all():
        found += rows
        query = players.select().where(players.c.merged_into.in_([row.id for row in rows]))
    return found


async def erase_players(transaction: Transaction, ids: list[int], label: str) -> None:
    """Their results stay, without a link and under the label and a number, so no rating moves."""
    connection = transaction.connection
    await _keep_opponents_off_page(connection, ids)
    await _blank(transaction, results, "url", games_of(*ids) & results.c.url.is_not(None))
    has_a_link = sa.or_(
        *(side["url"].as_string().is_not(None) for side in edits.c["before", "after"])
    )
    about = _edits_of(results, sa.select(results.c.id).where(games_of(*ids)))
    linked = await connection.scalars(sa.select(edits.c.row_id).where(about, has_a_link))
    async for some in transaction.slices(list(linked)):
        await erase_from_history(connection, results, some, ["url"])

    numbered = sa.literal(f"{label} ") + sa.cast(players.c.id, sa.Text)
    nameless = players.update().values(
        user_id=None, name=numbered, spellings=None, tags=None, handles=None, particulars=None
    )
    await connection.execute(nameless.where(players.c.id.in_(ids)))
    await erase_from_history(connection, players, ids, _PERSONAL)


async def _keep_opponents_off_page(connection: AsyncConnection, ids: list[int]) -> None:
    """A link that is about to go may be all that shows a guest's name to be an account's."""
    linked = (games_of(*ids), results.c.url.is_not(None))
    met = sa.union(*(sa.select(side).where(*linked) for side in results.c["first_id", "second_id"]))
    is_one_word = IS_A_GUEST & ~players.c.name.contains(" ")
    theirs = players.update().where(players.c.id.in_(met), players.c.id.not_in(ids), is_one_word)
    await connection.execute(theirs, {"is_off_page": True})


async def erase_member(transaction: Transaction, user_id: int) -> None:
    """What they reported, changed and claimed. `erase_players` takes what they played."""
    await _blank(transaction, results, "reporter_id", results.c.reporter_id == user_id)
    await _blank(transaction, changes, "actor_id", changes.c.actor_id == user_id)
    for table in (claims, link_claims):
        await transaction.delete(table, table.c.user_id == user_id)


async def erase_site_name(transaction: Transaction, account: str) -> None:
    connection = transaction.connection
    for row in await connection.execute(players.select().where(on_a_roster(account))):
        handles = [handle for handle in row.handles if handle != account]
        await connection.execute(players.update().filter_by(id=row.id), {"handles": handles})
        await erase_from_history(connection, players, [row.id], ["handles"])


async def erase_server(transaction: Transaction, server_id: int) -> None:
    own_changes = sa.select(changes.c.id).filter_by(server_id=server_id)
    own_players = sa.select(players.c.id).filter_by(server_id=server_id)
    await transaction.delete(edits, edits.c.change_id.in_(own_changes))
    for table in (standings, season_starts):
        await transaction.delete(table, table.c.player_id.in_(own_players))
    for table in (changes, claims, link_claims, seasons, results, players):
        await transaction.delete(table, table.c.server_id == server_id)


async def erasable(reader: LedgerReader, player_id: int) -> tuple[Player, int]:
    """The guest or visitor, and how many results they have."""
    is_guest = (players.c.user_id.is_(None), players.c.merged_into.is_(None))
    if not (found := await reader.players(players.c.id == player_id, *is_guest)):
        raise KibitzError("That is not a guest. Members erase their own data, with /privacy.")
    theirs = games_of(*await same_person(reader, found[0]))
    return found[0], await count_rows(reader.connection, theirs, IS_ENTERED)


async def erasable_called(reader: LedgerReader, name: str) -> Player:
    """A guest or a visitor. If both have that name, it ends in (guest) or (visitor)."""
    which = re.fullmatch(r"(.+?) *\((?:(guest)|visitor)\) *", name, re.IGNORECASE)
    bare = which[1] if which else name
    visitors, own = await reader.visitors_called(bare), await reader.find(Guest(bare))
    if not visitors:
        return await reader.guest_called(name)
    if not which and own and not own.user_id:
        raise KibitzError(
            f"A guest and a visitor have that name. Give “{own.name} (guest)” or "
            f"“{own.name} (visitor)”."
        )
    return await reader.guest_called(bare) if which and which[2] else visitors[0]


async def same_person(reader: LedgerReader, player: Player) -> list[int]:
    """A visitor has a row for each rating that they came with."""
    rows = await reader.visitors_called(player.name) if player.is_visitor else [player]
    return [each.id for each in rows]


async def require_as_drawn(reader: LedgerReader, player_id: int, drawn_at: int) -> None:
    """The question counted their games. An older one does not say when it was asked."""
    if drawn_at and await changed_since(reader, drawn_at, results, games_of(player_id)):
        raise ChangedError("That guest's games have changed since. Run /club erase again.")


async def withdraw_results(change: Change, player_id: int) -> None:
    ids = await _result_ids(change, games_of(player_id))
    withdrawn = {"state": State.WITHDRAWN.value, "source": None}
    await change.update(results, dict.fromkeys(ids, withdrawn))


async def erase_guest(change: Change, ids: list[int], with_starts: bool) -> None:
    """Of a guest whose names are erased: their history, claims and withdrawn results."""
    connection, theirs = change.connection, players.update().where(players.c.id.in_(ids))
    await connection.execute(theirs, {"erased": True, "on_roster": False})
    # A merge that was undone has left the name in the other player's history.
    made = await connection.execute(edits.select().where(_edits_of(players, ids)))
    once_joined = {edit.after.get("merged_into") for edit in made} - {None}
    await erase_from_history(connection, players, once_joined, _PERSONAL)
    await connection.execute(edits.delete().where(_edits_of(players, ids)))
    await connection.execute(claims.delete().where(claims.c.player_id.in_(ids)))
    withdrawn = await _result_ids(change, games_of(*ids), ~IS_ENTERED)
    async for some in change.transaction.slices(withdrawn):
        posted = [about_server(change.server_id, f"card {result_id}") for result_id in some]
        await connection.execute(edits.delete().where(_edits_of(results, some)))
        await connection.execute(notes.delete().where(notes.c.key.in_(posted)))
        await connection.execute(results.delete().where(results.c.id.in_(some)))
    if with_starts:
        await connection.execute(season_starts.delete().where(season_starts.c.player_id.in_(ids)))
        blank = {"start_rating": None, "prior_games": None, "pool_starts": None}
        await connection.execute(theirs, blank)


async def _result_ids(reader: LedgerReader, *conditions: sa.ColumnElement[bool]) -> list[int]:
    rows = await fetch_all(reader.connection, sa.select(results.c.id).where(*conditions))
    return [row.id for row in rows]


async def _blank(
    transaction: Transaction, table: sa.Table, column: str, condition: sa.ColumnElement[bool]
) -> None:
    async for some in transaction.slices(await find_ids(transaction, table, condition)):
        blanked = table.update().where(table.c.id.in_(some))
        await transaction.connection.execute(blanked, {column: None})


def _edits_of(table: sa.Table, ids: Collection[int] | sa.Select[int]) -> sa.ColumnElement[bool]:
    return (edits.c.subject == table.name) & edits.c.row_id.in_(ids)


async def erase_from_history(
    connection: AsyncConnection, table: sa.Table, ids: Collection[int], columns: Sequence[str]
) -> None:
    for edit in await connection.execute(edits.select().where(_edits_of(table, ids))):
        own = (_edits_of(table, [edit.row_id]), edits.c.change_id == edit.change_id)
        before, after = (
            {key: value for key, value in side.items() if key not in columns}
            for side in (edit.before, edit.after)
        )
        if after:
            await connection.execute(edits.update().where(*own), {"before": before, "after": after})
        else:
            await connection.execute(edits.delete().where(*own))
