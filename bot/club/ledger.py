"""One server's ledger. Every write goes through a Change, which records it and replays ratings."""

import logging
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import fields, replace
from datetime import date
from itertools import starmap
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club._careers import Movement, Stale, everything, refresh
from bot.club._seal import Unfinished, is_sealed, note_of, seal, write_rows
from bot.club.settings import MAIN_POOL, ClubSettings
from bot.club.values import NAME_LENGTH, Guest, Person, Player, Result, State, name_key
from bot.errors import KibitzError
from bot.processes import Processes, Runner, Turns, in_thread
from bot.storage.database import Database, StorageError, upsert
from bot.storage.tables import changes, edits, now, players, results, servers
from bot.storage.transaction import Transaction
from bot.text import one_line

_log = logging.getLogger(__name__)
_Edit = tuple[Mapping[str, Any], Mapping[str, Any]]  # the columns that changed: before, after
_PLAYER = [players.c[field.name] for field in fields(Player)]
_NEVER_ENTERED = {"state": State.WITHDRAWN.value, "source": None}


class Book:
    """Reads one server's rows. No query here or built on it leaves the server out."""

    def __init__(
        self,
        connection: AsyncConnection,
        server_id: int,
        settings: ClubSettings,
        transaction: Transaction | None = None,
    ) -> None:
        self.connection, self.server_id, self.settings = connection, server_id, settings
        self.transaction = transaction or Transaction(connection)

    def own(self, table: sa.Table) -> sa.ColumnElement[bool]:
        return table.c.server_id == self.server_id

    async def players(self, *conditions: sa.ColumnElement[bool]) -> list[Player]:
        query = sa.select(*_PLAYER).where(self.own(players), *conditions).order_by(players.c.id)
        return list(starmap(Player, await self.connection.execute(query)))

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

    def __init__(
        self, book: Book, action: str, actor_id: int | None, run: Runner = in_thread
    ) -> None:
        """`run` takes long replays."""
        super().__init__(book.connection, book.server_id, book.settings, book.transaction)
        self.action, self._actor_id, self._run = action, actor_id, run
        self.id: int | None = None  # stays None if nothing changed
        self.moved: list[Movement] = []
        self._stale: dict[str, Stale] = {}
        self._everything_stale = self._is_partly_committed = False
        self._first_settings = book.settings
        self._first_added: dict[str, int] = {}
        self.transaction.guard = self._revocable

    @property
    def has_edits(self) -> bool:
        return self.id is not None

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
        self._first_added.setdefault(players.name, player_id := added.scalar_one())
        return Player(player_id, name, user_id)

    async def add_results(self, rows: Sequence[Mapping[str, Any]]) -> list[int]:
        """Ids rise in the order given, which is their replay order within a day."""
        shared = {"server_id": self.server_id, "reporter_id": self._actor_id, "reported_at": now()}
        ids: list[int] = []
        async for batch in self.transaction.slices(rows):
            # Only this transaction writes to this server, so the new ids are the highest it has.
            await self.connection.execute(
                results.insert(), [{"url": None, **row, **shared} for row in batch]
            )
            newest = sa.select(results.c.id).where(results.c.server_id + 0 == self.server_id)
            found = await self.connection.scalars(
                newest.order_by(results.c.id.desc()).limit(len(batch))
            )
            added = dict(zip(sorted(found), batch, strict=True))
            self._first_added.setdefault(results.name, min(added))
            for result_id, row in added.items():
                self._mark_stale({**row, "id": result_id})
            entries: dict[int, _Edit] = {
                result_id: (_NEVER_ENTERED, {key: row[key] for key in _NEVER_ENTERED})
                for result_id, row in added.items()
            }
            await self._record(results, entries)
            ids += added
        return ids

    async def update(self, table: sa.Table, wanted: Mapping[int, Mapping[str, Any]]) -> None:
        """Set columns of results or players, by id."""
        async for batch in self.transaction.slices(sorted(wanted)):
            query = table.select().where(
                table.c.server_id + 0 == self.server_id, table.c.id.in_(batch)
            )
            made: dict[int, _Edit] = {}
            for row in (await self.connection.execute(query)).mappings():
                after = {k: v for k, v in wanted[row["id"]].items() if row[k] != v}
                if not after:
                    continue
                made[row["id"]] = ({k: row[k] for k in after}, after)
                if table is results:
                    self._mark_stale(dict(row))
                    self._mark_stale({**row, **after})
                self._everything_stale |= "start_rating" in after
            await self._record(table, made)
            await write_rows(self.connection, table, [(k, made[k][1]) for k in made])

    async def configure(self, **values: Any) -> None:
        before = self.settings.model_dump(mode="json")
        self.settings = self.settings.changed(values)
        after = self.settings.model_dump(mode="json")
        await self.connection.execute(
            servers.update().where(servers.c.id == self.server_id), {"settings": after}
        )
        # The rules that ratings depend on are part of their history.
        if keys := [key for key in ("start_rating", "fixed_k") if before[key] != after[key]]:
            edit = {k: before[k] for k in keys}, {k: after[k] for k in keys}
            await self._record(servers, {0: edit})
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

    async def _record(self, table: sa.Table, made: dict[int, _Edit]) -> None:
        """A row that is edited twice keeps one edit, from its first values to its last."""
        if not made:
            return
        own = {"change_id": self.id, "subject": table.name}
        if self.id is None:
            header = {"server_id": self.server_id, "action": self.action, "at": now()}
            added = await self.connection.execute(
                changes.insert().returning(changes.c.id), header | {"actor_id": self._actor_id}
            )
            own["change_id"] = self.id = added.scalar_one()
            earlier = {}
        else:
            nearby = edits.c.row_id.between(min(made), max(made))
            found = await self.connection.execute(edits.select().filter_by(**own).where(nearby))
            earlier = {edit.row_id: (edit.before, edit.after) for edit in found}
        rows = [
            {**own, "row_id": row_id, "before": {**before, **first}, "after": {**then, **after}}
            for row_id, (before, after) in made.items()
            for first, then in [earlier.get(row_id, ({}, {}))]
        ]
        await upsert(self.connection, edits, rows, update=("before", "after"))

    def _mark_stale(self, result: Mapping[str, Any]) -> None:
        if result["state"] == State.COUNTED:
            place = (result["day"], result["id"])
            stale = self._stale.setdefault(result["pool"], Stale(place))
            stale.since = min(stale.since, place)
            stale.player_ids |= {result["first_id"], result["second_id"]}

    async def finish(self) -> None:
        """Bring ratings up to date with the edits so far."""
        if self._everything_stale:
            self._stale = await everything(self.connection, self.server_id)
        for pool, stale in self._stale.items():
            self.moved += await refresh(
                self.transaction, self._run, self.server_id, self.settings, pool, stale
            )
        if self._stale or self._is_partly_committed:
            await seal(self.connection, self.server_id)
        self._stale, self._everything_stale = {}, False

    async def _rebuild(self) -> None:
        """Make the standings again from the results alone."""
        self._everything_stale = True
        await self.finish()
        await seal(self.connection, self.server_id)
        if self.moved:
            _log.warning("Server %d: %d ratings were rebuilt", self.server_id, len(self.moved))

    @asynccontextmanager
    async def _revocable(self) -> AsyncIterator[None]:
        """Before a part of this change is committed, note how to take it back."""
        if self.has_edits or self._first_added or self.settings != self._first_settings:
            earlier = self._first_settings.model_dump(mode="json")
            await Unfinished(earlier, self.id, self._first_added).note(
                self.connection, self.server_id
            )
            self._is_partly_committed = True
        note = await note_of(self.connection, self.server_id)
        yield
        if note != await note_of(self.connection, self.server_id):
            raise StorageError("Another program changed this ledger. Nothing was done; try again.")


class Ledger:
    def __init__(self, database: Database, processes: Processes | None = None) -> None:
        self.database = database
        self._processes = processes
        self.on_change: Callable[[int], None] = lambda server_id: None  # superseded by `subscribe`
        self._subscribers: list[Callable[[int], None]] = []
        self._gates = Turns()  # a server's changes happen one after another

    def subscribe(self, subscriber: Callable[[int], None]) -> None:
        """It is given the id of each server whose ledger has changed, and must not block."""
        self._subscribers.append(subscriber)

    def announce(self, server_id: int) -> None:
        for subscriber in (self.on_change, *self._subscribers):
            try:
                subscriber(server_id)
            except Exception:
                _log.exception("A subscriber to the ledger failed")

    async def settings(self, server_id: int) -> ClubSettings:
        async with self.database.read() as connection:
            return await _settings(connection, server_id, lock=False)

    @asynccontextmanager
    async def read(self, server_id: int) -> AsyncIterator[Book]:
        """Waits for a change that is partly committed, and for damaged standings to be rebuilt."""
        while True:
            async with self.database.snapshot() as connection:
                if await is_sealed(connection, server_id):
                    settings = await _settings(connection, server_id, lock=False)
                    yield Book(connection, server_id, settings)
                    return
            since = time.monotonic()
            async with self._gates.of(server_id):
                await self._mend(server_id, since)

    @asynccontextmanager
    async def change(
        self, server_id: int, action: str, actor_id: int | None
    ) -> AsyncIterator[Change]:
        since, change = time.monotonic(), None
        async with self._gates.of(server_id):
            try:
                async with self._opened(server_id, since) as book:
                    change = Change(book, action, actor_id, self._runner(server_id))
                    yield change
                    await change.finish()
            except Exception as error:
                # While the database is out of use, that is left to whoever comes next.
                if change and change._is_partly_committed and not isinstance(error, StorageError):
                    await self._mend(server_id, time.monotonic())
                raise
        if change.id is not None or change.settings != book.settings:
            self.announce(server_id)

    async def audit(self, server_id: int) -> None:
        """Replay everything, which also finds what no total shows: a result edited by hand."""
        since = time.monotonic()
        async with self._gates.of(server_id), self._opened(server_id, since, audit=True):
            pass

    async def _mend(self, server_id: int, since: float) -> None:
        async with self._opened(server_id, since):
            pass

    @asynccontextmanager
    async def _opened(
        self, server_id: int, since: float, audit: bool = False
    ) -> AsyncIterator[Book]:
        """For writing, with what was left unfinished taken back and the standings whole."""
        async with self.database.transaction(since) as transaction:
            connection, has_moved = transaction.connection, False
            await upsert(connection, servers, [{"id": server_id, "settings": {}}])
            settings = await _settings(connection, server_id, lock=True)
            book = Book(connection, server_id, settings, transaction)
            if audit or not await is_sealed(connection, server_id):
                if unfinished := await Unfinished.left_in(connection, server_id):
                    _log.warning("Server %d: an unfinished change is taken back", server_id)
                    await unfinished.take_back(transaction, server_id)
                    book.settings = ClubSettings.model_validate(unfinished.settings)
                rebuilding = Change(book, "rebuild", None, self._runner(server_id))
                await rebuilding._rebuild()
                has_moved = bool(rebuilding.moved)
            yield book
        if has_moved:
            self.announce(server_id)

    def _runner(self, server_id: int) -> Runner:
        return self._processes.charged_to(server_id) if self._processes else in_thread


async def _settings(connection: AsyncConnection, server_id: int, *, lock: bool) -> ClubSettings:
    """The lock on its row makes a server's changes happen one after another."""
    query = sa.select(servers.c.settings).where(servers.c.id == server_id)
    stored = await connection.scalar(query.with_for_update() if lock else query)
    return ClubSettings.model_validate(stored or {})
