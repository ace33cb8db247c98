"""Sheets, imports and exports, from the first reading to the ledger, at the organiser's cost."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Literal

from bot.club.dates import Order, read_date
from bot.club.ledger.actions import Action
from bot.club.ledger.change import Change
from bot.club.ledger.ledger import Ledger
from bot.club.settings import MAIN_POOL
from bot.club.values import Member, Organiser
from bot.errors import KibitzError
from bot.imports import draft
from bot.imports.batch import Batch
from bot.imports.draft import ImportDraft, OrganiserAnswer, TypedSheet, WithdrawnImport
from bot.imports.export.events import exported_parcels, players_in
from bot.imports.export.files import as_csv, as_workbook
from bot.imports.export.rows import exported_results, exported_roster, exported_seasons
from bot.imports.match.recorded import Recorded
from bot.imports.preview import PreviewSection, PreviewText
from bot.imports.read.files import check_import_size, is_workbook, read_file, read_pasted_roster
from bot.imports.read.sheets.sheet import read_sheet
from bot.imports.recording import record, recorded_in
from bot.runtime.processes import SHORT, Processes, Runner
from bot.storage.drafts import DraftStore, GoneError

_PACKING = 20  # about how many times larger a draft is once unpacked
_BYTES_A_ROW = 50
# Which of a server's members have handles such as "lichess:ann" or "discord:ann".
FindMembers = Callable[[Sequence[str]], Awaitable[Mapping[str, Member]]]


@dataclass(frozen=True)
class FileOptions:
    pool: str | None = None
    order: Order | None = None
    date: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Previewed:
    draft_id: str
    summary: PreviewText


@dataclass(frozen=True)
class Entered:
    change: Change
    amount: str
    games: PreviewSection
    left_out: list[str]
    left_out_id: str | None  # the draft that keeps them


class Imports:
    def __init__(self, ledger: Ledger, drafts: DraftStore, processes: Processes) -> None:
        self._ledger, self._drafts, self._processes = ledger, drafts, processes

    async def preview_sheet(self, by: Organiser, day: int, pool: str, text: str) -> Previewed:
        """`day` is 0 and `pool` is empty, unless they were given."""
        settings = await self._ledger.settings(by.server)
        played_on = date.fromordinal(day) if day else None
        sheet = TypedSheet(day, settings.pool(pool), text)
        read = partial(read_sheet, text, sheet.pool, settings.today, played_on, settings.date_order)
        async with self._processes.admitting(by.id):
            return await self._begin(by, len(text), read, sheet, sheet.pool if pool else None)

    async def preview_file(
        self,
        by: Organiser,
        size: int,
        fetch: Callable[[], Awaitable[bytes]],
        given: FileOptions,
        find_members: FindMembers,
    ) -> Previewed:
        settings = await self._ledger.settings(by.server)
        pool, today = settings.pool(given.pool), settings.today
        check_import_size(size)
        undated = read_date(given.date, today, settings.date_order) if given.date else None
        read_here = partial(read_file, usual_order=settings.date_order, zone=settings.timezone)
        async with self._processes.admitting(by.id):
            data = await fetch()
            read = partial(read_here, data, pool, today, given.order, undated, given.encoding)
            # However small a workbook is, it may unpack to anything.
            size = len(data) + SHORT * is_workbook(data)
            previewed = await self._begin(by, size, read, roster_pool=pool if given.pool else None)
        return await self._with_members(by, previewed, find_members)

    async def preview_roster(
        self, by: Organiser, text: str, find_members: FindMembers
    ) -> Previewed:
        today = (await self._ledger.settings(by.server)).today
        read = partial(read_pasted_roster, text, today)
        async with self._processes.admitting(by.id):
            previewed = await self._begin(by, len(text), read)
        return await self._with_members(by, previewed, find_members)

    async def preview_event(
        self, by: Organiser, batch: Batch, find_members: FindMembers | None = None
    ) -> Previewed:
        size = _BYTES_A_ROW * (len(batch.entries) + len(batch.entrants))
        previewed = await self._begin(by, size, partial(copy, batch), roster_pool=batch.roster_pool)
        return await self._with_members(by, previewed, find_members)

    async def _with_members(
        self, by: Organiser, previewed: Previewed, find_members: FindMembers | None
    ) -> Previewed:
        """Which handles to look up is known only once the file has been read."""
        sought = previewed.summary.handles_sought
        if sought and find_members and (found := await find_members(sought)):
            members = {handle: (member.id, member.name) for handle, member in found.items()}
            return await self.answer(by, previewed.draft_id, OrganiserAnswer(members=members))
        return previewed

    async def sheet(self, by: Organiser, draft_id: str) -> tuple[int, str, str]:
        """The day, the pool and the text, as they were typed."""
        kept = ImportDraft.unpacked(await self._drafts.get_packed(draft_id, by.id), by.server)
        assert kept.sheet
        is_given = kept.batch.roster_pool or kept.sheet.pool != MAIN_POOL
        return kept.sheet if is_given else kept.sheet._replace(pool="")

    async def answer(self, by: Organiser, draft_id: str, answer: OrganiserAnswer) -> Previewed:
        async with self._processes.admitting(by.id):
            stored = await self._drafts.get_packed(draft_id, by.id)
            work = partial(draft.answered, stored, by.server, answer)
            changed, summary = await self._matched(by, _PACKING * len(stored), work)
        await self._drafts.replace(draft_id, stored, changed)
        return Previewed(draft_id, summary)

    async def record_or_ask(
        self, by: Organiser, draft_id: str, count_repeats: bool
    ) -> Entered | Previewed:
        """What members reported since the preview may raise a question. Then nothing is written."""
        stored = await self._drafts.get_packed(draft_id, by.id)
        async with self._ledger.change(by.server, Action.IMPORT, by.id) as change:
            async with change.transaction.aside():
                recorded = await recorded_in(change)
                size = _PACKING * len(stored) + recorded.size
                work = partial(draft.planned, stored, by.server, count_repeats)
                planned = await self._runner(by)(size, work, recorded)
            if isinstance(planned, PreviewText):
                return Previewed(draft_id, planned)
            change.action = planned.action
            await record(change, planned.writes)
            await change.finish()
            # Last, so that the draft is still there if anything fails, and counts only if it is.
            await self._drafts.use_up(draft_id, change.connection, stored)
        kept = None
        if rows := planned.left_out:
            kept = await self._drafts.put_packed(by.id, draft.of_left_out(rows, by.server))
        return Entered(change, planned.amount, planned.games, rows, kept)

    async def discard(self, user_id: int, draft_id: str) -> None:
        await self._drafts.get_packed(draft_id, user_id)  # which refuses anybody else
        await self._drafts.discard(draft_id)

    async def left_out(self, by: Organiser, draft_id: str) -> list[str]:
        """The rows that a sheet or a file was recorded without."""
        try:
            stored = await self._drafts.get_packed(draft_id, by.id)
        except GoneError:
            raise KibitzError(
                "That list is no longer kept. Send the sheet or file again to see what is missing."
            ) from None
        return ImportDraft.unpacked(stored, by.server).batch.unread

    async def export(self, by: Organiser, kind: Literal["xlsx", "csv"]) -> bytes:
        async with self._processes.admitting(by.id):
            async with self._ledger.read(by.server) as reader:
                results, write = await exported_results(reader), as_csv
                size = results.size
                if kind == "xlsx":
                    roster, seasons = await exported_roster(reader), await exported_seasons(reader)
                    parcels = await exported_parcels(reader)
                    write = partial(
                        as_workbook,
                        roster=roster,
                        seasons=seasons,
                        parcels=parcels,
                        in_parcels=players_in(parcels),
                    )
                    size += _BYTES_A_ROW * sum(len(t) for p in parcels for t in p.tables.values())
            return await self._runner(by)(size, write, results)

    async def withdraw_mentioning(
        self, payer: int, user_id: int | None, written: Mapping[int, Mapping[int, Sequence[str]]]
    ) -> None:
        """For a member or a guest. `written` has all their spellings, by server and player."""
        run = self._processes.charged_to(payer)
        for draft_id, owner in (await self._drafts.owners_of(draft.KIND)).items():
            with suppress(GoneError):
                stored = await self._drafts.get_packed(draft_id, owner)
                size = _PACKING * len(stored)
                if await run(size, draft.names_somebody, stored, user_id, written):
                    await self._drafts.rewrite(draft_id, WithdrawnImport())

    async def _begin(
        self,
        by: Organiser,
        size: int,
        read: Callable[[], Batch],
        sheet: TypedSheet | None = None,
        roster_pool: str | None = None,
    ) -> Previewed:
        work = partial(draft.begun, read, by.server, sheet, roster_pool)
        stored, summary = await self._matched(by, size, work)
        return Previewed(await self._drafts.put_packed(by.id, stored), summary)

    def _runner(self, by: Organiser) -> Runner:
        """A club's organisers share one place."""
        return self._processes.charged_to(by.id, by.server)

    async def _matched(
        self, by: Organiser, size: int, work: Callable[[Recorded], tuple[bytes, PreviewText]]
    ) -> tuple[bytes, PreviewText]:
        async with self._ledger.read(by.server) as reader:
            recorded = await recorded_in(reader)
        return await self._runner(by)(size + recorded.size, work, recorded)
