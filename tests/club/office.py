"""One club's ledger, as its organiser and members use it."""

import asyncio
import itertools
from datetime import UTC, datetime, timedelta

from bot.club import seasons
from bot.club.ledger.actions import Action
from bot.club.ledger.undo import undo
from bot.club.results.questions import ResultReports
from bot.club.results.reporting import ResultReport
from bot.club.standings import leaderboard
from bot.club.values import Member, Organiser
from bot.errors import KibitzError
from bot.imports.batch import place_key
from bot.imports.draft import OrganiserAnswer
from bot.imports.match.answers import Answers
from bot.imports.match.plan import LedgerWrites, match
from bot.imports.recording import record, recorded_in
from bot.imports.service import FileOptions, Imports, Previewed
from bot.runtime.processes import Processes, in_thread
from bot.scoring.rounding import whole
from bot.storage.drafts import DraftStore
from tests.ledgers import ledger_of

ANN, BEN = Member(10**17 + 1, "Ann"), Member(10**17 + 2, "Ben")
OLGA = Member(10**17 + 9, "Olga", is_organiser=True)
TODAY = datetime.now(UTC).date()
HEADER = "Date,White,Black,Result\n"
_BLOCKED = "That preview has a question to answer, or a problem to fix."
_events = itertools.count()


def ago(days):
    return TODAY - timedelta(days)


def lines(previewed, section):
    return next((s.first_lines for s in previewed.summary.sections if s.heading == section), [])


async def preview(reader, batch, choices, answers=None):
    recorded = await recorded_in(reader)
    return await asyncio.to_thread(match, recorded, batch, choices, False, answers or Answers())


async def enter(change, batch, choices, answers=None):
    """An import's own steps, for a test of the ledger that must hold the change itself."""
    async with change.transaction.aside():
        plan = await preview(change, batch, choices, answers)
        if plan.is_blocked:
            raise KibitzError(next(iter(plan.faults.problems + plan.faults.unread), _BLOCKED))
        writes = await asyncio.to_thread(LedgerWrites.of, plan, batch)
    await record(change, writes)


class _InThreads(Processes):
    def charged_to(self, *payers):
        return in_thread


class Office:
    def __init__(self, database, server=1):
        self.database, self.server, self.ledger = database, server, ledger_of(database)
        self.imports = Imports(self.ledger, DraftStore(database), _InThreads())
        self.reports = ResultReports(self.ledger, DraftStore(database))
        self.by = Organiser(OLGA.id, server)
        self.members = {}  # by handle

    def change(self, action="test"):
        return self.ledger.change(self.server, action, OLGA.id)

    def read(self):
        return self.ledger.read(self.server)

    async def do(self, act, *args, **given):
        async with self.change() as change:
            await act(change, *args, **given)
        return change.id

    async def undo(self, change_id):
        async with self.change(Action.UNDO) as change:
            await undo(change, change_id, True, 0)
        return change.id

    async def sheet(self, text, day=None, pool=""):
        return await self.imports.preview_sheet(self.by, day.toordinal() if day else 0, pool, text)

    async def file(self, data, **given):
        async def fetch():
            return data.encode() if isinstance(data, str) else data

        async def find(handles):
            return {handle: self.members[handle] for handle in handles if handle in self.members}

        return await self.imports.preview_file(self.by, 0, fetch, FileOptions(**given), find)

    async def answer(self, previewed, games=(), **given):
        """`games` has answers by the place that the preview shows, such as "Row 2"."""
        keys = {str(each.place): place_key(each.place) for each in previewed.summary.clashes}
        answer = OrganiserAnswer(games={keys[shown]: games[shown] for shown in games}, **given)
        return await self.imports.answer(self.by, previewed.draft_id, answer)

    async def choose(self, previewed, words):
        """The answer with these words, to every question that has it."""
        asked = previewed.summary.questions or previewed.summary.offers
        answer = next(a for each in asked for a, said in each.answers.items() if said == words)
        return await self.answer(previewed, topic=asked[0].topic, for_all=answer)

    async def record(self, previewed, count_repeats=False):
        entered = await self.imports.record_or_ask(self.by, previewed.draft_id, count_repeats)
        if isinstance(entered, Previewed):
            raise KibitzError(_BLOCKED)
        return entered.change.id

    async def enter(self, text, day=None):
        return await self.record(await self.sheet(text, day))

    async def load(self, data, **given):
        return await self.record(await self.file(data, **given))

    async def elo(self, player, opponent, score, day=TODAY, by=None, **given):
        game = ResultReport(
            player, opponent, score, day, **{"source": f"event {next(_events)}"} | given
        )
        return await self.reports.take(self.server, by or player, game)

    async def ratings(self, pool="main"):
        async with self.read() as reader:
            table = await leaderboard(reader, pool)
        assert len({row.name for row in table}) == len(table)
        return {row.name: whole(row.rating) for row in table}

    async def results(self):
        async with self.read() as reader:
            found = sorted(await reader.results(limit=1000), key=lambda result: result.id)
        return [f"{r.first.name} {r.score:g} {r.second.name} {r.state}" for r in found]

    async def player(self, name):
        async with self.read() as reader:
            [found] = [p for p in await reader.players() if p.name == name and not p.merged_into]
        return found

    async def season(self, name):
        async with self.read() as reader:
            season = await seasons.season_called(reader, name)
            table = await seasons.season_table(reader, season, "main")
        return {row.name: (row.record.points, row.record.games, whole(row.gain)) for row in table}
