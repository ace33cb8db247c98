"""One server's ledger. Every write goes through a Change, which records it and replays ratings."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import date
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club._careers import BEGINNING, Movement, Stale, refresh
from bot.club.settings import MAIN_POOL, ClubSettings
from bot.club.values import NAME_LENGTH, Guest, Person, Player, Result, State, name_key
from bot.errors import KibitzError
from bot.storage.database import Database, batches, upsert
from bot.storage.tables import changes, edits, now, players, results, servers
from bot.text import one_line

_NEVER_ENTERED = {"state": State.WITHDRAWN.value, "source": None}


class Book:
    """Reads one server's rows. No query here or built on it leaves the server out."""

    def __init__(self, connection: AsyncConnection, server_id: int, settings: ClubSettings) -> None:
        self.connection, self.server_id, self.settings = connection, server_id, settings

    def own(self, table: sa.Table) -> sa.ColumnElement[bool]:
        return table.c.server_id == self.server_id

    async def players(self, *conditions: sa.ColumnElement[bool]) -> list[Player]:
        query = players.select().where(self.own(players), *conditions).order_by(players.c.id)
        return [Player.from_row(row) for row in await self.connection.execute(query)]

    async def find(self, person: Person) -> Player | None:
        """A guest's old name leads to whoever they were merged into."""
        if not isinstance(person, Guest):
            return next(iter(await self.players(players.c.user_id == person.id)), None)
        guests = await self.players(players.c.user_id.is_(None))
        found = next((g for g in guests if name_key(g.name) == name_key(person.name)), None)
        while found and found.merged_into:
            [found] = await self.players(players.c.id == found.merged_into)
        return found

    async def results(
        self, *conditions: sa.ColumnElement[bool], limit: int, offset: int = 0
    ) -> list[Result]:
        """Latest first."""
        order = (results.c.day.desc(), results.c.id.desc())
        query = results.select().where(self.own(results), *conditions).order_by(*order)
        rows = (await self.connection.execute(query.limit(limit).offset(offset))).all()
        ids = {id_ for row in rows for id_ in (row.first_id, row.second_id)}
        people = {player.id: player for player in await self.players(players.c.id.in_(ids))}
        return [
            Result(
                row.id,
                people[row.first_id],
                people[row.second_id],
                row.score,
                row.first_is_white,
                date.fromordinal(row.day),
                row.pool,
                State(row.state),
                row.reporter_id,
                row.url,
            )
            for row in rows
        ]

    async def result(self, result_id: int) -> Result:
        if 0 < result_id < 2**31 and (
            found := await self.results(results.c.id == result_id, limit=1)
        ):
            return found[0]
        raise KibitzError(f"This server has no result #{result_id}.")


class Change(Book):
    """One action on the ledger: kept whole or not at all, with who did it, and undoable as one."""

    def __init__(self, book: Book, action: str, actor_id: int | None) -> None:
        super().__init__(book.connection, book.server_id, book.settings)
        self.action, self._actor_id = action, actor_id
        self.id: int | None = None  # stays None if nothing changed
        self.moved: list[Movement] = []
        self._edits: dict[tuple[str, int], tuple[dict[str, Any], dict[str, Any]]] = {}
        self._stale: dict[str, Stale] = {}
        self._everything_stale = False

    @property
    def has_edits(self) -> bool:
        return bool(self._edits)

    async def enrol(self, person: Person) -> Player:
        """The person's player, made if need be. A member's name is brought up to date."""
        name = one_line(person.name, NAME_LENGTH)
        if not name and isinstance(person, Guest):
            raise KibitzError("A guest needs a name.")
        name = name or "Member"
        found = await self.find(Guest(name) if isinstance(person, Guest) else person)
        if found is None:
            return await self.add_player(name, None if isinstance(person, Guest) else person.id)
        if not isinstance(person, Guest) and found.name != name:
            await self.connection.execute(
                players.update().where(players.c.id == found.id), {"name": name}
            )
            return replace(found, name=name)
        return found

    async def add_player(self, name: str, user_id: int | None) -> Player:
        row = {"server_id": self.server_id, "name": name, "user_id": user_id}
        added = await self.connection.execute(players.insert().returning(players.c.id), row)
        return Player(added.scalar_one(), name, user_id)

    async def add_results(self, rows: Sequence[Mapping[str, Any]]) -> list[int]:
        """Ids rise in the order given, which is their replay order within a day."""
        shared = {"server_id": self.server_id, "reporter_id": self._actor_id, "reported_at": now()}
        ids: list[int] = []
        for batch in batches(rows):
            # Only this transaction writes to this server, so the new ids are the highest it has.
            await self.connection.execute(
                results.insert(), [{"url": None, **row, **shared} for row in batch]
            )
            newest = sa.select(results.c.id).where(results.c.server_id + 0 == self.server_id)
            found = await self.connection.scalars(
                newest.order_by(results.c.id.desc()).limit(len(batch))
            )
            for result_id, row in zip(sorted(found), batch, strict=True):
                self._record(
                    results, result_id, _NEVER_ENTERED, {k: row[k] for k in _NEVER_ENTERED}
                )
                self._mark_stale({**row, "id": result_id})
                ids.append(result_id)
        return ids

    async def update(self, table: sa.Table, wanted: Mapping[int, Mapping[str, Any]]) -> None:
        """Set columns of results or players, by id."""
        for batch in batches(list(wanted)):
            query = table.select().where(
                table.c.server_id + 0 == self.server_id, table.c.id.in_(batch)
            )
            written: dict[tuple[str, ...], list[dict[str, Any]]] = {}
            for row in (await self.connection.execute(query)).mappings():
                after = {k: v for k, v in wanted[row["id"]].items() if row[k] != v}
                if not after:
                    continue
                self._record(table, row["id"], {k: row[k] for k in after}, after)
                written.setdefault(tuple(after), []).append({"row_id": row["id"], **after})
                if table is results:
                    self._mark_stale(dict(row))
                    self._mark_stale({**row, **after})
                self._everything_stale |= "start_rating" in after
            for alike in written.values():
                await self.connection.execute(
                    table.update().where(table.c.id == sa.bindparam("row_id")), alike
                )

    async def configure(self, **values: Any) -> None:
        before = self.settings.model_dump(mode="json")
        self.settings = self.settings.changed(values)
        after = self.settings.model_dump(mode="json")
        await self.connection.execute(
            servers.update().where(servers.c.id == self.server_id), {"settings": after}
        )
        # The rules that ratings depend on are part of their history.
        if keys := [key for key in ("start_rating", "fixed_k") if before[key] != after[key]]:
            self._record(servers, 0, {k: before[k] for k in keys}, {k: after[k] for k in keys})
            self._everything_stale = True

    async def add_pool(self, name: str) -> None:
        await self.configure(
            pools=list(dict.fromkeys((*self.settings.pools, name.strip().lower())))
        )

    async def remove_pool(self, name: str) -> None:
        pool = self.settings.pool(name)
        if pool == MAIN_POOL or await self.results(results.c.pool == pool, limit=1):
            raise KibitzError("Only an added pool that has never had a game can be removed.")
        pins = {key: pin for key, pin in self.settings.pins.items() if key != pool}
        await self.configure(
            pools=[kept for kept in self.settings.pools if kept != pool], pins=pins
        )

    def _record(
        self, table: sa.Table, row_id: int, before: Mapping[str, Any], after: Mapping[str, Any]
    ) -> None:
        earlier_before, earlier_after = self._edits.get((table.name, row_id), ({}, {}))
        self._edits[table.name, row_id] = ({**before, **earlier_before}, {**earlier_after, **after})

    def _mark_stale(self, result: Mapping[str, Any]) -> None:
        if result["state"] == State.COUNTED:
            place = (result["day"], result["id"])
            stale = self._stale.setdefault(result["pool"], Stale(place))
            stale.since = min(stale.since, place)
            stale.player_ids |= {result["first_id"], result["second_id"]}

    async def finish(self) -> None:
        """Write the history and bring ratings up to date. Later edits need a new Change."""
        if self.id is not None or not self._edits:
            return
        header = {"server_id": self.server_id, "action": self.action, "actor_id": self._actor_id}
        added = await self.connection.execute(
            changes.insert().returning(changes.c.id), header | {"at": now()}
        )
        self.id = added.scalar_one()
        for batch in batches(list(self._edits.items())):
            rows = [
                {
                    "change_id": self.id,
                    "subject": subject,
                    "row_id": row_id,
                    "before": before,
                    "after": after,
                }
                for (subject, row_id), (before, after) in batch
            ]
            await self.connection.execute(edits.insert(), rows)
        if self._everything_stale:
            everyone = {player.id for player in await self.players()}
            used = await self.connection.scalars(
                sa.select(results.c.pool).where(self.own(results)).distinct()
            )
            self._stale = {pool: Stale(BEGINNING, everyone) for pool in {*used, *self._stale}}
        for pool, stale in self._stale.items():
            self.moved += await refresh(self.connection, self.server_id, self.settings, pool, stale)


class Ledger:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.on_change: Callable[[int], None] = lambda server_id: None

    async def settings(self, server_id: int) -> ClubSettings:
        async with self.database.read() as connection:
            return await _settings(connection, server_id, lock=False)

    @asynccontextmanager
    async def read(self, server_id: int) -> AsyncIterator[Book]:
        async with self.database.snapshot() as connection:
            yield Book(connection, server_id, await _settings(connection, server_id, lock=False))

    @asynccontextmanager
    async def change(
        self, server_id: int, action: str, actor_id: int | None
    ) -> AsyncIterator[Change]:
        async with self.database.write() as connection:
            await upsert(connection, servers, [{"id": server_id, "settings": {}}])
            book = Book(connection, server_id, await _settings(connection, server_id, lock=True))
            change = Change(book, action, actor_id)
            yield change
            await change.finish()
        if change.id is not None or change.settings != book.settings:
            self.on_change(server_id)


async def _settings(connection: AsyncConnection, server_id: int, *, lock: bool) -> ClubSettings:
    """The lock on its row makes a server's changes happen one after another."""
    query = sa.select(servers.c.settings).where(servers.c.id == server_id)
    stored = await connection.scalar(query.with_for_update() if lock else query)
    return ClubSettings.model_validate(stored or {})
