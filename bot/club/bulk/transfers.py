"""Sheets, imports and exports, from the first reading to the ledger, at the organiser's cost."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Literal

from bot.club.bulk import _draft
from bot.club.bulk._draft import Draft, Sheet
from bot.club.bulk._matching import Recorded
from bot.club.bulk._writing import as_csv, as_workbook
from bot.club.bulk.batch import Batch
from bot.club.bulk.entering import _recorded, _write
from bot.club.bulk.export import _exported, _roster
from bot.club.bulk.files import _is_workbook, check_import_size, read_file
from bot.club.bulk.sheet import _read_box
from bot.club.bulk.summary import Summary
from bot.club.dates import Order, read_date
from bot.club.ledger import Change, Ledger
from bot.processes import SHORT, Processes, Runner
from bot.storage.drafts import DraftStore, GoneError

_PACKING = 20  # about how many times larger a draft is once unpacked


@dataclass(frozen=True)
class Organiser:
    """The caller has checked their rights."""

    id: int
    server: int


@dataclass(frozen=True)
class FileOptions:
    pool: str | None = None
    order: Order | None = None
    date: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Previewed:
    draft_id: str
    summary: Summary


class Transfers:
    def __init__(self, ledger: Ledger, drafts: DraftStore, processes: Processes) -> None:
        self._ledger, self._drafts, self._processes = ledger, drafts, processes

    async def preview_sheet(self, by: Organiser, day: int, pool: str, text: str) -> Previewed:
        """`day` is 0 unless a date was given."""
        settings = await self._ledger.settings(by.server)
        played_on = date.fromordinal(day) if day else None
        read = partial(_read_box, text, settings.pool(pool), settings.today, played_on)
        async with self._processes.admitting(by.id):
            return await self._begin(by, len(text), read, Sheet(day, pool, text))

    async def preview_file(
        self, by: Organiser, size: int, fetch: Callable[[], Awaitable[bytes]], given: FileOptions
    ) -> Previewed:
        settings = await self._ledger.settings(by.server)
        pool, today = settings.pool(given.pool), settings.today
        check_import_size(size)
        undated = read_date(given.date, today) if given.date else None
        async with self._processes.admitting(by.id):
            data = await fetch()
            read = partial(read_file, data, pool, today, given.order, undated, given.encoding)
            # However small a workbook is, it may unpack to anything.
            return await self._begin(by, len(data) + SHORT * _is_workbook(data), read)

    async def sheet(self, by: Organiser, draft_id: str) -> tuple[int, str, str]:
        """The day, the pool and the text, as they were typed."""
        sheet = Draft.unpacked(await self._drafts.get_packed(draft_id, by.id), by.server).sheet
        assert sheet
        return sheet

    async def identify(self, by: Organiser, draft_id: str, name: str, player_id: int) -> Previewed:
        async with self._processes.admitting(by.id):
            stored = await self._drafts.get_packed(draft_id, by.id)
            recorded = await self._recorded(by)
            size, choice = _PACKING * len(stored) + recorded.size_to_match, {name: player_id}
            changed, summary = await self._runner(by)(
                size, _draft.identified, stored, by.server, choice, recorded
            )
        await self._drafts.replace(draft_id, stored, changed)
        return Previewed(draft_id, summary)

    async def record(self, by: Organiser, draft_id: str, count_repeats: bool) -> tuple[Change, str]:
        """The change, and how much it holds in words."""
        stored = await self._drafts.get_packed(draft_id, by.id)
        async with self._ledger.change(by.server, "import", by.id) as change:
            async with change.transaction.aside():
                recorded = await _recorded(change)
                size = _PACKING * len(stored) + recorded.size_to_match
                change.action, amount, entering = await self._runner(by)(
                    size, _draft.planned, stored, by.server, count_repeats, recorded
                )
            await _write(change, entering)
            await change.finish()
            # Last, so that the draft is still there if anything fails, and counts only if it is.
            await self._drafts.use_up(draft_id, change.connection, stored)
        return change, amount

    async def export(self, by: Organiser, kind: Literal["xlsx", "csv"]) -> bytes:
        async with self._processes.admitting(by.id):
            async with self._ledger.read(by.server) as book:
                recorded = await _exported(book)
                write = (
                    as_csv if kind == "csv" else partial(as_workbook, roster=await _roster(book))
                )
            return await self._runner(by)(recorded.size, write, recorded)

    async def withdraw_naming(self, user_id: int, players: Mapping[int, Mapping[int, str]]) -> None:
        """Empty the open previews that name a member. `players` has their names by server."""
        run = self._processes.charged_to(user_id)
        for draft_id, owner in (await self._drafts.owners_of(_draft.KIND)).items():
            with suppress(GoneError):
                stored = await self._drafts.get_packed(draft_id, owner)
                if await run(_PACKING * len(stored), _draft.names_member, stored, user_id, players):
                    await self._drafts.rewrite(draft_id, _draft.WITHDRAWN)

    async def _begin(
        self, by: Organiser, size: int, read: Callable[[], Batch], sheet: Sheet | None = None
    ) -> Previewed:
        recorded = await self._recorded(by)
        stored, summary = await self._runner(by)(
            size + recorded.size_to_match, _draft.begun, read, by.server, sheet, recorded
        )
        return Previewed(await self._drafts.put_packed(by.id, stored), summary)

    def _runner(self, by: Organiser) -> Runner:
        """A club's organisers share one place."""
        return self._processes.charged_to(by.id, by.server)

    async def _recorded(self, by: Organiser) -> Recorded:
        async with self._ledger.read(by.server) as book:
            return await _recorded(book)
