"""Opens a server's ledger, always whole, for reading or for one change at a time."""

import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club.ledger.actions import Action
from bot.club.ledger.change import Actor, Change, Hook
from bot.club.ledger.consent import News
from bot.club.ledger.reader import Boards, LedgerReader
from bot.club.ledger.recovery import Unfinished, matches_checksum, unfinished_servers
from bot.club.settings import ClubSettings
from bot.runtime.processes import Processes, Turns
from bot.storage.database import Database, StorageError, upsert
from bot.storage.tables import servers
from bot.storage.transaction import Transaction

_log = logging.getLogger(__name__)


class Ledger:
    def __init__(
        self,
        database: Database,
        processes: Processes,
        boards_of: Callable[[LedgerReader], Boards],
        hook_into: Callable[[Change], Hook],
    ) -> None:
        self.database, self._processes = database, processes
        self._boards_of, self._hook_into = boards_of, hook_into
        self._subscribers: list[Callable[[int], None]] = []
        self._gates = Turns()  # a server's changes happen one after another
        self._untold: dict[tuple[int, int], list[News]] = {}

    def subscribe(self, subscriber: Callable[[int], None]) -> None:
        """It is given the id of each server whose ledger has changed, and must not block."""
        self._subscribers.append(subscriber)

    def announce(self, server_id: int) -> None:
        for subscriber in self._subscribers:
            try:
                subscriber(server_id)
            except Exception:
                _log.exception("A subscriber to the ledger failed")

    async def settings(self, server_id: int) -> ClubSettings:
        async with self.database.read() as connection:
            return await _settings(connection, server_id, lock=False)

    @asynccontextmanager
    async def read(self, server_id: int) -> AsyncIterator[LedgerReader]:
        """Waits for a change that is partly committed, and for damaged standings to be rebuilt."""
        while True:
            async with self.database.snapshot() as connection:
                if await matches_checksum(connection, server_id):
                    settings = await _settings(connection, server_id, lock=False)
                    transaction = Transaction(connection)
                    yield LedgerReader(transaction, server_id, settings, self._boards_of)
                    return
            since = time.monotonic()
            async with self._gates.of(server_id):
                await self._mend(server_id, since)

    @asynccontextmanager
    async def change(self, server_id: int, action: Action, actor: Actor) -> AsyncIterator[Change]:
        since, change = time.monotonic(), None
        async with self._gates.of(server_id):
            try:
                async with self._opened(server_id, since) as reader:
                    change = self._begin(reader, action, actor)
                    yield change
                    await change.finish()
            except Exception as error:
                # While the database is out of use, that is left to whoever comes next.
                if change and change.is_partly_committed and not isinstance(error, StorageError):
                    await self._mend(server_id, time.monotonic())
                raise
        if change.actor_id and (news := change.consent.news):
            self._untold.setdefault((server_id, change.actor_id), []).append(news)
        if change.has_edits or change.settings != reader.settings:
            self.announce(server_id)

    def take_news(self, server_id: int, actor_id: int) -> list[News]:
        """Of somebody's changes since this was last asked, for the players concerned."""
        return self._untold.pop((server_id, actor_id), [])

    async def audit(self, server_id: int) -> None:
        """Replay everything, which also finds what no total shows: a result edited by hand."""
        since = time.monotonic()
        async with self._gates.of(server_id):
            await self._mend(server_id, since, audit=True)

    async def half_changed(self) -> set[int]:
        """The servers in which a long change is under way, or was cut off."""
        async with self.database.read() as connection:
            return await unfinished_servers(connection)

    async def _mend(self, server_id: int, since: float, audit: bool = False) -> None:
        async with self._opened(server_id, since, audit):
            pass

    @asynccontextmanager
    async def _opened(
        self, server_id: int, since: float, audit: bool = False
    ) -> AsyncIterator[LedgerReader]:
        """For writing, with what was left unfinished taken back and the standings whole."""
        async with self.database.transaction(since) as transaction:
            connection, has_moved = transaction.connection, False
            await upsert(connection, servers, [{"id": server_id, "settings": {}}])
            settings = await _settings(connection, server_id, lock=True)
            reader = LedgerReader(transaction, server_id, settings, self._boards_of)
            if audit or not await matches_checksum(connection, server_id):
                if unfinished := await Unfinished.left_in(connection, server_id):
                    _log.warning("Server %d: an unfinished change is taken back", server_id)
                    await unfinished.take_back(reader)
                    reader.settings = ClubSettings.model_validate(unfinished.settings)
                rebuilding = self._begin(reader, Action.REBUILD, None)
                await rebuilding.rebuild()
                has_moved = bool(rebuilding.moved)
            yield reader
        if has_moved:
            self.announce(server_id)

    def _begin(self, reader: LedgerReader, action: Action, actor: Actor) -> Change:
        run = self._processes.charged_to(reader.server_id)
        return Change(reader, action, actor, self._hook_into, run, self.database.require_spare_room)


async def _settings(connection: AsyncConnection, server_id: int, *, lock: bool) -> ClubSettings:
    """The lock on its row makes a server's changes happen one after another."""
    query = sa.select(servers.c.settings).where(servers.c.id == server_id)
    stored = await connection.scalar(query.with_for_update() if lock else query)
    return ClubSettings.model_validate(stored or {})
