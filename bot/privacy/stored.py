"""What is stored about a member or a server, and erasing it."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts.store import IS_ITS_GAME, boards_of, on_a_roster
from bot.privacy import learning as _learning
from bot.privacy.site_names import accounts_of, forget_in_events, forget_in_games
from bot.storage.database import Database, batches, fetch_all
from bot.storage.notes import about_server
from bot.storage.tables import (
    TOURNAMENT_TABLES,
    accounts,
    challenges,
    changes,
    claims,
    drafts,
    edits,
    entrants,
    jobs,
    link_claims,
    notes,
    now,
    players,
    readers,
    results,
    reviews,
    season_starts,
    seasons,
    servers,
    showings,
    standings,
)
from bot.storage.transaction import Transaction

_log = logging.getLogger(__name__)
_PERSONAL = ("name", "spellings", "tags", "handles")  # columns of a player
# As the time a server was left: an erasure that is cut short is finished, even if the bot is back.
_BEING_ERASED = datetime(1970, 1, 1)


@dataclass(frozen=True)
class Holdings:
    names: list[str]  # in the ledgers that they are part of
    results: int
    changes: int
    reviews: int
    drafts: int
    jobs: int
    details: Sequence[str] = ()  # other spellings, site names and tags that clubs have for them
    tournaments: int = 0
    learning: _learning.LearningHoldings = field(default_factory=_learning.LearningHoldings)


def _games_of(player_ids: sa.Select[int] | list[int]) -> sa.ColumnElement[bool]:
    return results.c.first_id.in_(player_ids) | results.c.second_id.in_(player_ids)


async def holdings(database: Database, user_id: int) -> Holdings:
    own = players.c.user_id == user_id
    conditions = (
        _games_of(sa.select(players.c.id).where(own)),
        changes.c.actor_id == user_id,
        readers.c.user_id == user_id,
        drafts.c.user_id == user_id,
        jobs.c.user_id == user_id,
        entrants.c.player_id.in_(sa.select(players.c.id).where(own)),
    )
    async with database.snapshot() as connection:
        rows = (await connection.execute(players.select().where(own))).all()
        claimed = sa.select(claims.c.name).where(claims.c.user_id == user_id)
        names = [row.name for row in rows]
        details = [text for row in rows for text in (*row.spellings, *row.handles, *row.tags)]
        details += [name for name in await connection.scalars(claimed) if name not in names]
        linked = sa.select(link_claims.c.name).where(link_claims.c.user_id == user_id)
        details += [name for name in await connection.scalars(linked) if name not in names]
        counts = [await connection.scalar(sa.select(sa.func.count()).where(c)) for c in conditions]
        learning = await _learning.held(connection, user_id)
    results_, changes_, reviews_, drafts_, jobs_, entries = (count or 0 for count in counts)
    return Holdings(names, results_, changes_, reviews_, drafts_, jobs_, details, entries, learning)


async def site_names(database: Database, user_id: int) -> dict[str, bool]:
    """Such as "lichess:ann", each with whether it would be erased from other people's games."""
    async with database.snapshot() as connection:
        return await accounts_of(connection, user_id)


async def erase_site_names(database: Database, names: Collection[str]) -> None:
    async with database.transaction() as transaction:
        connection = transaction.connection
        await forget_in_events(connection, names)
        for account in names:
            await forget_in_games(transaction, account)
            for row in (
                await connection.execute(players.select().where(on_a_roster(account)))
            ).all():
                handles = [handle for handle in row.handles if handle != account]
                await connection.execute(
                    players.update().filter_by(id=row.id), {"handles": handles}
                )
                await _forget_edits(connection, players, [row.id], ["handles"])


async def erase_member(database: Database, user_id: int) -> list[int]:
    """Their results stay, nameless, so that no opponent's rating moves. Returns their servers."""
    async with database.transaction() as transaction:
        connection = transaction.connection
        concerned = await erase_players(transaction, user_id)
        for column in (results.c.reporter_id, changes.c.actor_id):
            await _blank(transaction, column, column == user_id)
        await transaction.delete(reviews, _learning.kept_only_for(user_id))
        await _learning.erase_member(transaction, user_id)
        for table in (readers, accounts, drafts, jobs, claims, link_claims):
            await connection.execute(table.delete().where(table.c.user_id == user_id))
    return concerned


async def erase_players(
    transaction: Transaction, user_id: int, server_id: int | None = None
) -> list[int]:
    """A member's names and links, in one server or in all. Returns the servers concerned."""
    connection, own = transaction.connection, sa.select(players.c.id).filter_by(user_id=user_id)
    own = own.filter_by(server_id=server_id) if server_id else own
    rows = await _with_aliases(connection, players.c.id.in_(own))
    await _forget_links(transaction, rows)
    await _forget_names(connection, [row.id for row in rows])
    return [row.server_id for row in rows if row.user_id]


async def erase_guest_names(transaction: Transaction, player_id: int) -> list[int]:
    """Returns the guest's id, and those of the guests who were merged into them."""
    connection = transaction.connection
    rows = await _with_aliases(connection, players.c.id == player_id)
    ids = [row.id for row in rows]
    await _forget_links(transaction, rows)
    await _forget_names(connection, ids, "Former guest ")
    unlisted = {"erased": True, "on_roster": False}
    await connection.execute(players.update().where(players.c.id.in_(ids)), unlisted)
    about = (edits.c.subject == players.name, edits.c.row_id.in_(ids))
    # A merge that was undone has left the name in the other player's history.
    made = (await connection.execute(edits.select().where(*about))).all()
    once_joined = {edit.after.get("merged_into") for edit in made} - {None}
    await _forget_edits(connection, players, list(once_joined), _PERSONAL)
    await connection.execute(edits.delete().where(*about))
    await connection.execute(claims.delete().where(claims.c.player_id.in_(ids)))
    return ids


async def spellings_by_server(
    database: Database, *, user_id: int | None = None, player_id: int | None = None
) -> dict[int, dict[int, list[str]]]:
    """Every way that a member or a guest is written, by server and player."""
    wanted = players.c.user_id == user_id if user_id else players.c.id == player_id
    names: dict[int, dict[int, list[str]]] = {}
    async with database.snapshot() as connection:
        for row in await _with_aliases(connection, wanted):
            sites = [handle.partition(":")[2] for handle in row.handles]
            names.setdefault(row.server_id, {})[row.id] = [row.name, *row.spellings, *sites]
    return names


async def _forget_links(transaction: Transaction, people: Sequence[Any]) -> None:
    """What leads from these players to a site: their games' ids, and their names in its events."""
    connection, ids = transaction.connection, [row.id for row in people]
    await _forget_challenges(connection, ids)
    await _blank(transaction, results.c.url, _games_of(ids) & results.c.url.is_not(None))
    has_a_link = sa.or_(
        *(side["url"].as_string().is_not(None) for side in edits.c["before", "after"])
    )
    about = (
        edits.c.subject == results.name,
        edits.c.row_id.in_(sa.select(results.c.id).where(_games_of(ids))),
    )
    linked = await connection.scalars(sa.select(edits.c.row_id).where(*about, has_a_link))
    async for some in transaction.slices(list(linked)):
        await _forget_edits(connection, results, some, ["url"])
    for row in (row for row in people if row.handles):
        await forget_in_events(connection, row.handles, row.server_id)


async def _forget_challenges(connection: AsyncConnection, player_ids: Sequence[int]) -> None:
    """That a result came from one is kept, so that its loser is told, and cannot undo it."""
    theirs = challenges.c.board_id.in_(boards_of(player_ids))
    source = sa.select(sa.func.max(results.c.source)).where(IS_ITS_GAME).scalar_subquery()
    await connection.execute(challenges.delete().where(theirs, source.is_(None)))
    nameless = challenges.update().values(id=source, white="", black="", watched_until=None)
    await connection.execute(nameless.where(theirs))


async def _blank(
    transaction: Transaction, column: sa.ColumnClause[Any], condition: sa.ColumnElement[bool]
) -> None:
    """An organiser may have reported a whole history, and no index finds it."""
    table = column.table
    assert isinstance(table, sa.Table)
    async with transaction.aside():
        rows = await fetch_all(transaction.connection, sa.select(table.c.id).where(condition))
    async for some in transaction.slices(rows):
        blanked = table.update().where(table.c.id.in_([row.id for row in some]))
        await transaction.connection.execute(blanked, {column.name: None})


async def names_by_server(database: Database, user_id: int) -> dict[int, dict[int, str]]:
    """Superseded by `spellings_by_server`."""
    return {
        server_id: {player_id: names[0] for player_id, names in own.items()}
        for server_id, own in (await spellings_by_server(database, user_id=user_id)).items()
    }


async def _with_aliases(connection: AsyncConnection, wanted: sa.ColumnElement[bool]) -> list[Any]:
    found: list[Any] = []
    while rows := (await connection.execute(players.select().where(wanted))).all():
        found += rows
        wanted = players.c.merged_into.in_([row.id for row in rows])
    return found


async def _forget_names(
    connection: AsyncConnection, player_ids: list[int], label: str = "Former member "
) -> None:
    nameless = sa.literal(label) + sa.cast(players.c.id, sa.Text)
    forget = players.update().values(
        user_id=None, name=nameless, spellings=None, tags=None, handles=None
    )
    await connection.execute(forget.where(players.c.id.in_(player_ids)))
    await _forget_edits(connection, players, player_ids, _PERSONAL)


async def _forget_edits(
    connection: AsyncConnection, table: sa.Table, ids: Sequence[int], columns: Collection[str]
) -> None:
    about = (edits.c.subject == table.name) & edits.c.row_id.in_(ids)
    for edit in (await connection.execute(edits.select().where(about))).all():
        own = (about, edits.c.change_id == edit.change_id, edits.c.row_id == edit.row_id)
        before, after = (
            {key: value for key, value in side.items() if key not in columns}
            for side in (edit.before, edit.after)
        )
        if after:
            await connection.execute(edits.update().where(*own), {"before": before, "after": after})
        else:
            await connection.execute(edits.delete().where(*own))


async def mark_presence(database: Database, server_ids: Collection[int], present: bool) -> None:
    changed = servers.c.left_at > _BEING_ERASED if present else servers.c.left_at.is_(None)
    async with database.write() as connection:
        for batch in batches(list(server_ids)):
            concerned = servers.update().where(servers.c.id.in_(batch), changed)
            await connection.execute(concerned, {"left_at": None if present else now()})


async def known_servers(database: Database) -> set[int]:
    async with database.read() as connection:
        return set(await connection.scalars(sa.select(servers.c.id)))


async def erase_left_servers(database: Database, grace: timedelta) -> None:
    async with database.transaction() as transaction:
        is_overdue = (servers.c.left_at < now() - grace) | (servers.c.left_at == _BEING_ERASED)
        overdue = servers.update().where(is_overdue).values(left_at=_BEING_ERASED)
        for server_id in list(
            await transaction.connection.scalars(overdue.returning(servers.c.id))
        ):
            for child, parent in (
                (edits.c.change_id, changes),
                (standings.c.player_id, players),
                (season_starts.c.player_id, players),
            ):
                own = sa.select(parent.c.id).where(parent.c.server_id == server_id)
                await transaction.delete(child.table, child.in_(own))
            await _learning.erase_server(transaction, server_id)
            await transaction.delete(showings, showings.c.place_id == server_id)
            events = (challenges, *TOURNAMENT_TABLES[::-1])
            for table in (*events, changes, claims, link_claims, seasons, results, players):
                await transaction.delete(table, table.c.server_id == server_id)
            await transaction.delete(notes, notes.c.key.startswith(about_server(server_id)))
            await transaction.delete(servers, servers.c.id == server_id)
            _log.info("Erased the data of server %d, which the bot has left", server_id)
            await transaction.give_way()
