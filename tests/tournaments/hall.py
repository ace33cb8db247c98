"""One club's tournaments, as its organiser and players use them."""

import itertools

from bot.club.results.second_reports import file_report
from bot.club.values import Guest, Member
from bot.imports.events.importer import Importer
from bot.imports.service import FileOptions
from bot.storage.drafts import DraftStore
from bot.tournaments import board_results, entries, rules
from bot.tournaments.board_results import BoardResult
from bot.tournaments.formats.registry import FORMATS
from bot.tournaments.pairing import Director
from bot.tournaments.printouts import as_trf
from bot.tournaments.store import event_called
from tests.club.office import ANN, BEN, OLGA, Office, _InThreads

CLEO, DEV = Member(10**17 + 3, "Cleo"), Member(10**17 + 4, "Dev")
FOUR = (ANN, BEN, CLEO, DEV)  # a Swiss begins Ann - Cleo, Dev - Ben
_servers, _clicks = itertools.count(1), itertools.count()


def guests(count):
    return [Guest(f"Player {number:03}") for number in range(1, count + 1)]


def trf(*players, head="012 Club Swiss\n042 2026/09/15\n142 3"):
    """Each player is a name, a rating, points, and their rounds such as "2 w 1"."""
    lines = [
        f"001 {number:4}      {name:33} {rating:>4}{'':28}{points:>4} {number:4}"
        + "".join(f"{cell:>10}" for cell in cells)
        for number, (name, rating, points, *cells) in enumerate(players, 1)
    ]
    return "\n".join([head, *lines, ""])


class Hall(Office):
    def __init__(self, database, lichess=None, server=None):
        super().__init__(database, server or next(_servers))
        self.director = Director(self.ledger, DraftStore(database), _InThreads())
        self.importer = Importer(self.ledger, self.imports, _InThreads(), lichess)

    def another_club(self):
        return Hall(self.database)

    async def event(self, name=None):
        async with self.read() as reader:
            return await event_called(reader, name)

    async def act(self, action, *args, name=None, **given):
        """Returns the change's id."""
        async with self.change("tournament") as change:
            await action(change, await event_called(change, name), *args, **given)
        return change.id

    async def create(self, people=FOUR, name="Spring", **wishes):
        if "top_has_white" in FORMATS[wishes.get("format_id", "Swiss")].choices:
            wishes = {"top_has_white": True} | wishes
        async with self.change("tournament") as change:
            event = await rules.create(change, rules.Wishes(name, **wishes))
            return await entries.enter(change, event, people)

    async def entrant(self, name):
        return (await self.event()).entrant_called(name)

    async def propose(self, name=None, day=None, **given):
        return await self.director.propose(self.by, await self.event(name), day, **given)

    async def publish(self, proposal=None):
        proposal = proposal or await self.propose()
        change, _ = await self.director.publish(self.by, proposal.draft_id, None)
        return change.id

    async def boards(self, number=None, name=None):
        event = await self.event(name)
        return written(event, event.round(number).boards)

    async def score(self, board, marks, number=None):
        """As the organiser."""
        async with self.change("tournament") as change:
            event = await event_called(change, None)
            meant = board_results.board_called(event, str(board), number)
            await board_results.set_result(
                change, OLGA, event, meant, BoardResult(marks or ""), None
            )
        return change.id

    async def play_round(self, *marks):
        await self.publish()
        for board, each in enumerate(marks, 1):
            await self.score(board, each)

    async def press(self, member, score, number=None):
        """A player's button on the round."""
        async with self.read() as reader:
            event = await event_called(reader, None)
            board = board_results.board_called(event, member.name, number)
            game = board_results.report_for(
                reader, event, board.id, member, score, f"event b{next(_clicks)}"
            )
        return await file_report(self.ledger, self.server, member, game)

    async def table(self, name=None):
        return await self.director.table(await self.event(name), self.server)

    async def points(self):
        return {row.entrant.name: row.points for row in (await self.table()).places}

    async def report(self, data, is_rated=None, **given):
        async def fetch():
            return data.encode() if isinstance(data, str) else data

        async def find(handles):
            return {handle: self.members[handle] for handle in handles if handle in self.members}

        options = FileOptions(**given)
        return await self.importer.preview_file(
            self.by, "a.trf", 0, fetch, options, is_rated, None, find
        )

    async def import_report(self, data, **given):
        previewed = await self.report(data, **given)
        if previewed.summary.doubts:
            previewed = await self.answer(previewed, rest_are_new=True)
        return await self.record(previewed)

    async def export(self):
        return as_trf(await self.table()).decode()


def written(event, boards):
    """Such as "Ann-Cleo 10", or "Eve U"."""
    return [
        f"{'-'.join(event.by_id[side].name for side in b.sides)} {b.marks or ''}".strip()
        + (f" ?{b.reported}" if b.reported else "")
        for b in boards
    ]
