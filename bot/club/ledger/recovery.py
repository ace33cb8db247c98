"""One note for each server says that its standings are whole, or what to take back if not.

A finished change notes the standings' checksum. A long one on SQLite is committed in slices, and
meanwhile the note holds its `Unfinished`. Nobody reads a ledger that does not match its checksum.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club.ledger.reader import LedgerReader
from bot.club.values import State
from bot.storage.notes import about_server, read_note, write_note
from bot.storage.tables import (
    changes,
    edits,
    notes,
    players,
    results,
    season_starts,
    servers,
    standings,
)
from bot.storage.transaction import BATCH

_SERVER = sa.bindparam("server_id", type_=sa.BigInteger)
_COUNTED = (results.c.server_id == _SERVER, results.c.state == State.COUNTED.value)
_NOTE = sa.select(notes.c.value).where(notes.c.key == sa.bindparam("key"))
_TOTALS = (
    sa.select(
        _NOTE.scalar_subquery(),
        sa.select(sa.func.count()).where(*_COUNTED).scalar_subquery(),
        *(
            sa.func.sum(figure)
            for figure in (
                standings.c.games,
                standings.c.wins,
                standings.c.draws,
                sa.func.length(standings.c.steps),
                # Weighted, because what one player gains the other usually loses.
                sa.func.round(standings.c.rating * 1000) * (standings.c.player_id % 997 + 1),
            )
        ),
    )
    .join_from(players, standings)
    .where(players.c.server_id == _SERVER)
)


def _key(server_id: int | str) -> str:
    return about_server(server_id, "ledger")


async def note_of(connection: AsyncConnection, server_id: int) -> str | None:
    return await read_note(connection, _key(server_id))


async def _totals(connection: AsyncConnection, server_id: int) -> tuple[str | None, list[int]]:
    found = await connection.execute(_TOTALS, {"server_id": server_id, "key": _key(server_id)})
    note, *totals = found.one()
    return note, [int(total or 0) for total in totals]


async def matches_checksum(connection: AsyncConnection, server_id: int) -> bool:
    note, totals = await _totals(connection, server_id)
    return note == json.dumps(totals) if note else not any(totals)


async def unfinished_servers(connection: AsyncConnection) -> set[int]:
    """Those whose note holds an `Unfinished`."""
    keys = sa.select(notes.c.key).where(notes.c.key.like(_key("%")), notes.c.value.startswith("{"))
    return {int(key.split()[1]) for key in await connection.scalars(keys)}


async def write_checksum(connection: AsyncConnection, server_id: int) -> None:
    _, totals = await _totals(connection, server_id)
    await write_note(connection, _key(server_id), json.dumps(totals))


@dataclass
class Unfinished:
    """With the change's own edits, all that it takes to put a ledger back."""

    settings: dict[str, Any]
    change_id: int | None = None
    first_added: dict[str, int] = field(default_factory=dict)  # a row's id, by table
    is_given_up: bool = False  # changes the note, which stops a writer in another process

    @classmethod
    async def left_in(cls, connection: AsyncConnection, server_id: int) -> Self | None:
        note = await note_of(connection, server_id) or ""
        return cls(**json.loads(note)) if note.startswith("{") else None

    async def note(self, connection: AsyncConnection, server_id: int) -> None:
        await write_note(connection, _key(server_id), json.dumps(asdict(self)))

    async def take_back(self, reader: LedgerReader) -> None:
        """All but the standings. If this is cut short too, it can be done again."""
        transaction, server_id = reader.transaction, reader.server_id

        def added(table: sa.Table) -> list[sa.ColumnElement[bool]]:
            first = self.first_added.get(table.name)
            return [table.c.server_id + 0 == server_id, table.c.id >= first] if first else []

        connection, self.is_given_up = transaction.connection, True
        await self.note(connection, server_id)
        if new_results := added(results):
            await transaction.delete(results, *new_results)
        for table in reader.edited_tables:
            own = (edits.c.change_id == self.change_id, edits.c.subject == table.name)
            query = edits.select().where(*own).order_by(edits.c.row_id).limit(BATCH)
            while made := (await connection.execute(query)).all():
                await write_rows(connection, table, {edit.row_id: edit.before for edit in made})
                done = edits.delete().where(*own, edits.c.row_id <= made[-1].row_id)
                await connection.execute(done)
                await transaction.give_way()
        if new_players := added(players):
            ids = sa.select(players.c.id).where(*new_players)
            for table in (standings, season_starts):
                await transaction.delete(table, table.c.player_id.in_(ids))
            await transaction.delete(players, *new_players)
        await connection.execute(edits.delete().where(edits.c.change_id == self.change_id))
        await connection.execute(changes.delete().where(changes.c.id == self.change_id))
        earlier = servers.update().where(servers.c.id == server_id)
        await connection.execute(earlier, {"settings": self.settings})


async def write_rows(
    connection: AsyncConnection, table: sa.Table, wanted: Mapping[int, Mapping[str, Any]]
) -> None:
    """Set columns by id, with one statement for all rows that set the same ones."""
    alike: dict[tuple[str, ...], list[dict[str, Any]]] = {}
    for row_id, values in wanted.items():
        alike.setdefault(tuple(values), []).append({"row_id": row_id, **values})
    for rows in alike.values():
        await connection.execute(table.update().where(table.c.id == sa.bindparam("row_id")), rows)
