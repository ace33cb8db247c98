"""Every write to a ledger goes through a Change, which records it and replays ratings."""

import logging
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any, Protocol

import sqlalchemy as sa

from bot.club.ledger.actions import Action
from bot.club.ledger.closed_seasons import keep_k, keep_starts
from bot.club.ledger.consent import Consent, alters
from bot.club.ledger.reader import LedgerReader
from bot.club.ledger.recovery import Unfinished, note_of, write_checksum, write_rows
from bot.club.players.doubles import Double
from bot.club.players.likeness import spelling_key
from bot.club.players.names import club_name
from bot.club.ratings.careers import Movement, Stale, everything, refresh
from bot.club.settings import MAIN_POOL, UNRATED, pool_meant
from bot.club.values import NAME_LENGTH, Guest, Member, Person, Player, Season, State
from bot.errors import KibitzError
from bot.runtime.processes import Runner
from bot.storage.database import StorageError, upsert
from bot.storage.tables import changes, edits, now, players, results, servers
from bot.text import one_line

_log = logging.getLogger(__name__)
_Edit = tuple[Mapping[str, Any], Mapping[str, Any]]  # the columns that changed: before, after
_NEVER_ENTERED = {"state": State.WITHDRAWN.value, "source": None}
# A member as they are now, the id of somebody checked to be an organiser, or None for the bot.
Actor = Member | int | None
_VISITORS_AT_ONCE = 50  # each is a statement
RATING_COLUMNS = frozenset({"start_rating", "prior_games", "pool_starts"})  # of a player


class Hook(Protocol):
    """Hears of one change's edits, and keeps another feature's rows in step with them."""

    takes_results: bool  # false while the games of another event are entered

    def note_result(self, result_id: int, row: Mapping[str, Any]) -> None: ...

    def note_edit(self, table: sa.Table, row: Mapping[Any, Any], after: Mapping[str, Any]) -> None:
        """`row` is as it was. The settings come as a row of `servers`."""

    async def finish(self) -> None:
        """Before ratings are replayed. It may make edits of its own, or refuse the change."""

    async def hand_over(self, guest: Player, target: Player) -> None:
        """In a merge."""


class Change(LedgerReader):
    """One action on the ledger: kept whole or not at all, with who did it, and undoable as one."""

    def __init__(
        self,
        reader: LedgerReader,
        action: Action,
        actor: Actor,
        hook_into: Callable[["Change"], Hook],
        run: Runner,
        require_room: Callable[[], None],
    ) -> None:
        """`run` takes long replays. `require_room` may refuse each partial commit."""
        super().__init__(reader.transaction, reader.server_id, reader.settings, reader.boards_of)
        self.action, self._run = action, run
        self.actor_id = actor.id if isinstance(actor, Member) else actor
        self.consent = Consent(self, actor if isinstance(actor, Member) else None)
        self.id: int | None = None  # stays None if nothing changed
        self.moved: list[Movement] = []
        self.doubles: list[Double] = []  # games that a merge showed to be there twice
        self.seasons_merged_in: list[Season] = []  # closed ones, whose tables a merge changes
        self.hook = hook_into(self)
        self._stale: dict[str, Stale] = {}
        self._everything_stale = self.is_partly_committed = False
        self._first_settings = reader.settings
        self._first_added: dict[str, int] = {}
        self._require_room = require_room
        self.transaction.guard = self._revocable

    @property
    def has_edits(self) -> bool:
        return self.id is not None

    async def enrol(self, person: Person) -> Player:
        """The person's player, made if need be. Off the roster, a name follows Discord's."""
        name = one_line(person.name, NAME_LENGTH)
        if isinstance(person, Guest):
            if not name:
                raise KibitzError("A guest needs a name.")
            return await self.find(Guest(name)) or await self.add_player(club_name(name), None)
        if (found := await self.find(person)) is None:
            return await self.add_player(name, person.id)
        if found.name != name and not found.on_roster:
            await self.connection.execute(players.update().filter_by(id=found.id), {"name": name})
            return replace(found, name=name)
        return found

    async def enrol_known(self, person: Person) -> Player:
        """Like `enrol`, but it makes no new guest."""
        if isinstance(person, Guest) and await self.find(person) is None:
            raise KibitzError(f"This server has no guest called “{one_line(person.name)}”.")
        return await self.enrol(person)

    async def enrol_visitors(self, wanted: Sequence[tuple[str, int]]) -> list[Player]:
        """By name and rating (0: none). Another rating is another player, so no game moves."""
        met, found = dict[str, list[Player]](), []
        for each in await self.visitors() if wanted else ():
            met.setdefault(spelling_key(each.name), []).append(each)
        async for some in self.transaction.slices(wanted, _VISITORS_AT_ONCE):
            for name, rating in some:
                rows = met.setdefault(spelling_key(name), [])
                if not any(row.visiting == rating for row in rows):
                    is_off = any(row.is_off_page for row in rows)
                    own = {"start_rating": rating or None, "is_off_page": is_off}
                    rows.append(await self.add_player(name, None, is_visitor=True, **own))
                found.append(next(row for row in rows if row.visiting == rating))
        return found

    async def add_player(self, name: str, user_id: int | None, **more: Any) -> Player:
        row = {"server_id": self.server_id, "name": name, "user_id": user_id, **more}
        added = await self.connection.execute(players.insert().returning(players.c.id), row)
        self._first_added.setdefault(players.name, player_id := added.scalar_one())
        return Player(player_id, name, user_id, **more)

    async def add_results(self, rows: Sequence[Mapping[str, Any]]) -> list[int]:
        """Ids rise in the order given, which is their replay order within a day."""
        shared = {"reporter_id": self.actor_id, "reported_at": now()}
        ids: list[int] = []
        async for batch in self.transaction.slices(rows):
            whole = [{"url": None, "board_id": None, **row, **shared} for row in batch]
            added = dict(zip(await self.insert(results, whole), batch, strict=True))
            self._first_added.setdefault(results.name, min(added))
            await self.consent.check_new_results(added)
            for result_id, row in added.items():
                self._mark_stale({**row, "id": result_id})
                self.hook.note_result(result_id, row)
            entered: dict[int, _Edit] = {
                result_id: (_NEVER_ENTERED, {key: row[key] for key in _NEVER_ENTERED})
                for result_id, row in added.items()
            }
            await self._record(results, entered)
            ids += added
        return ids

    async def insert(self, table: sa.Table, rows: Sequence[Mapping[str, Any]]) -> list[int]:
        """Returns their ids, in order. It records no edit."""
        if not rows:
            return []
        own = [{**row, "server_id": self.server_id} for row in rows]
        await self.connection.execute(table.insert(), own)
        # Only this transaction writes to this server, so the new ids are the highest it has.
        newest = sa.select(table.c.id).where(table.c.server_id + 0 == self.server_id)
        newest = newest.order_by(table.c.id.desc()).limit(len(rows))
        return sorted(await self.connection.scalars(newest))

    async def update(self, table: sa.Table, wanted: Mapping[int, Mapping[str, Any]]) -> None:
        """Set columns of results, players, seasons or the hook's rows, by id."""
        async for batch in self.transaction.slices(sorted(wanted)):
            query = table.select().where(
                table.c.server_id + 0 == self.server_id, table.c.id.in_(batch)
            )
            rows = (await self.connection.execute(query)).mappings()
            edited = [(row, after) for row in rows if (after := _differing(row, wanted[row["id"]]))]
            await self.consent.check_edits(table, edited)
            if restarted := [row["id"] for row, after in edited if RATING_COLUMNS & after.keys()]:
                await keep_starts(self, await self.players(players.c.id.in_(restarted)))
            made: dict[int, _Edit] = {}
            for row, after in edited:
                made[row["id"]] = ({k: row[k] for k in after}, after)
                self.hook.note_edit(table, row, after)
                if table is results:
                    self._mark_stale(dict(row))
                    self._mark_stale({**row, **after})
                self._everything_stale |= not RATING_COLUMNS.isdisjoint(after)
            await self._record(table, made)
            await write_rows(self.connection, table, {row["id"]: after for row, after in edited})

    async def configure(self, **values: Any) -> None:
        before = self.settings.model_dump(mode="json")
        wanted = self.settings.changed(values)
        if wanted.fixed_k != self.settings.fixed_k:
            await keep_k(self)
        if wanted.start_rating != self.settings.start_rating:
            async for some in self.transaction.slices(await self.players()):
                await keep_starts(self, some)
        self.settings = wanted
        after = self.settings.model_dump(mode="json")
        own = servers.update().filter_by(id=self.server_id)
        await self.connection.execute(own, {"settings": after})
        if keys := [key for key in after if before[key] != after[key]]:
            edit = {k: before[k] for k in keys}, {k: after[k] for k in keys}
            await self._record(servers, {0: edit})
            self.hook.note_edit(servers, before, edit[1])
            self._everything_stale |= "start_rating" in keys or "fixed_k" in keys

    async def add_pool(self, name: str) -> None:
        pools = self.settings.pools
        await self.configure(pools=list(dict.fromkeys((*pools, pool_meant(name, pools)))))

    async def remove_pool(self, name: str) -> None:
        pool = self.settings.pool(name)
        if pool == MAIN_POOL or await self.results(results.c.pool == pool, limit=1):
            raise KibitzError("Only an added pool that has never had a game can be removed.")
        if pool in set(await self.connection.scalars(self.boards.pools_in_use())):
            raise KibitzError("A tournament or a ladder is rated in that pool. Change that first.")
        pools = [kept for kept in self.settings.pools if kept != pool]
        pins = {key: pin for key, pin in self.settings.pins.items() if key != pool}
        await self.configure(pools=pools, pins=pins)

    async def _record(self, table: sa.Table, made: dict[int, _Edit]) -> None:
        """A row that is edited twice keeps one edit, from its first values to its last."""
        if not made:
            return
        own = {"change_id": self.id, "subject": table.name}
        if self.id is None:
            header = {"server_id": self.server_id, "action": str(self.action), "at": now()}
            added = await self.connection.execute(
                changes.insert().returning(changes.c.id), header | {"actor_id": self.actor_id}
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
        if result["state"] == State.COUNTED and result["pool"] != UNRATED:
            place = (result["day"], result["id"])
            stale = self._stale.setdefault(result["pool"], Stale(place))
            stale.since = min(stale.since, place)
            stale.player_ids |= {result["first_id"], result["second_id"]}

    async def finish(self) -> None:
        """Bring tournament boards and ratings up to date with the edits so far."""
        await self.hook.finish()
        if self._everything_stale:
            self._stale = await everything(self.connection, self.server_id)
        for pool, stale in self._stale.items():
            self.moved += await refresh(
                self.transaction, self._run, self.server_id, self.settings, pool, stale
            )
        if self._stale or self._everything_stale or self.is_partly_committed:
            await write_checksum(self.connection, self.server_id)
        self._stale, self._everything_stale = {}, False

    async def rebuild(self) -> None:
        """Make the standings again from the results alone."""
        self._everything_stale = True
        await self.finish()
        if self.moved:
            _log.warning("Server %d: %d ratings were rebuilt", self.server_id, len(self.moved))

    @asynccontextmanager
    async def _revocable(self) -> AsyncIterator[None]:
        """Before a part of this change is committed, note how to take it back."""
        if self.has_edits or self._first_added or self.settings != self._first_settings:
            self._require_room()
            earlier = self._first_settings.model_dump(mode="json")
            unfinished = Unfinished(earlier, self.id, self._first_added)
            await unfinished.note(self.connection, self.server_id)
            self.is_partly_committed = True
        note = await note_of(self.connection, self.server_id)
        yield
        if note != await note_of(self.connection, self.server_id):
            raise StorageError("Another program changed this ledger. Nothing was done; try again.")


def enters_a_result(edit: Any) -> bool:
    return bool(edit.subject == results.name and edit.before.get("state") == State.WITHDRAWN)


def _differing(row: Mapping[Any, Any], wanted: Mapping[str, Any]) -> dict[str, Any]:
    after = {column: value for column, value in wanted.items() if row[column] != value}
    if row.get("is_questioned") and alters(row, after):  # which answers the question
        return after | {"is_questioned": False}
    return after
