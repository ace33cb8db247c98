"""Whatever organisers and players do, in whatever order, the ledger and the event agree."""

import random
from collections import Counter

from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.club.ledger import history
from bot.club.players import merging
from bot.club.results import corrections
from bot.club.values import LIVE, Guest, Member, State
from bot.errors import KibitzError
from bot.tournaments import byes, entries, printouts, published_rounds, tiebreak_explanations
from bot.tournaments.formats.round_robin import DoubleRoundRobin, RoundRobin
from bot.tournaments.formats.swiss import Swiss
from bot.tournaments.pairing_rules import PairingRule
from bot.tournaments.points import WHITE_SCORE, Mark
from tests.tournaments.hall import Hall

STEPS = 45
NAMES = ["Ada", "Bruno", "Chen", "Dmitri", "Elif", "Farah", "Goran", "Hugo", "Ines", "Jakub"]


class Season:
    def __init__(self, hall, seed):
        self.hall, self.random = hall, random.Random(seed)
        self.people = [
            Member(10**17 + 100 + i, name) if i % 3 else Guest(name) for i, name in enumerate(NAMES)
        ]
        self.published = {}  # each round's boards as they were first seen, by its id

    def some(self, items):
        if not (items := list(items)):
            raise KibitzError("nothing to do that to")
        return self.random.choice(items)

    def games(self, event):
        return [(each, board) for each in event.rounds for board in each.games]

    async def pair(self, event):
        proposal = await self.hall.propose()
        if proposal.has_games and event.format == Swiss():
            of_colour = {PairingRule.COLOUR_RUN, PairingRule.COLOUR_BALANCE}
            assert {breach.rule for breach in proposal.breaches} <= of_colour
        await self.hall.publish(
            proposal if proposal.has_games else await self.hall.propose(allows_rematches=True)
        )

    async def settle(self, event):
        its_round = self.some(each for each in event.rounds if each.unsettled)
        for board in its_round.unsettled:
            marks = self.random.choice(["10", "01", "==", "10", "01", "+-", "-+", "--"])
            await self.hall.score(board.number, marks, its_round.number)

    async def report(self, event):
        _, board = self.some(self.games(event))
        one, other = (event.by_id[side] for side in self.random.sample(board.sides, 2))
        if self.random.random() < 0.4 or not one.user_id:
            await self.hall.enter(f"{one.name} - {other.name} {self.some(['1-0', '½-½', '+/-'])}")
        else:
            opponent = Member(other.user_id, other.name) if other.user_id else Guest(other.name)
            await self.hall.elo(Member(one.user_id, one.name), opponent, self.some([0, 0.5, 1]))

    async def correct(self, event):
        result_id = self.some(board.result_id for _, board in self.games(event) if board.result_id)
        edits = [{"score": self.some([0, 0.5, 1])}, {"first": self.some(self.people)}, None]
        if edit := self.random.choice(edits):
            await self.hall.do(corrections.edit_result, result_id, **edit)
        else:
            await self.hall.do(corrections.void_result, result_id)

    async def undo(self, event):
        async with self.hall.read() as reader:
            recent = (await history.history(reader, None, 999))[:-1][:8]
        await self.hall.undo(self.some(recent).id)

    async def enter(self, event):
        await self.hall.act(entries.enter, [self.some(self.people)], self.some([None, 1200, 1900]))

    async def withdraw(self, event):
        await self.hall.act(entries.withdraw, [self.some(event.entrants)])

    async def bye(self, event):
        mark = self.some([Mark.HALF_BYE, Mark.ZERO_BYE, None])
        await self.hall.act(byes.book_bye, self.some(event.entrants), event.next_round, mark)

    async def take_back(self, event):
        await self.hall.act(published_rounds.take_back)

    async def merge(self, event):
        await self.hall.do(merging.merge_guest, self.some(NAMES[::3]), self.some(self.people))

    async def check(self):
        event = await self.hall.event()
        async with self.hall.read() as reader:
            ledger = await reader.results(limit=9999)
        seated = [result for result in ledger if result.board_id and result.state in LIVE]
        boards = {board.id: board for _, board in self.games(event)}
        assert Counter(r.board_id for r in seated) == Counter(
            b.id for b in boards.values() if b.result_id
        )
        earned = Counter()
        for result in seated:
            ids = {event.by_id[side].player_id: side for side in boards[result.board_id].sides}
            assert ids.keys() == {result.first.id, result.second.id}
            if result.state is State.COUNTED:
                earned.update(
                    {ids[result.first.id]: result.score, ids[result.second.id]: 1 - result.score}
                )
        for each in event.rounds:
            sides = [side for board in each.boards for side in board.sides]
            assert len(sides) == len(set(sides))
            pairs = [board.sides for board in each.games]
            assert self.published.setdefault(each.id, pairs) == pairs
            for board in (board for board in each.boards if board.marks not in WHITE_SCORE):
                unplayed = {"+": 1, "H": 0.5, "U": event.bye_points}
                earned.update(
                    {
                        s: unplayed.get(m, 0)
                        for s, m in zip(board.sides, board.marks or "  ", strict=False)
                    }
                )
        assert {own: event.points(own) for own in event.by_id} == {
            o: earned[o] for o in event.by_id
        }
        return event

    async def check_the_end(self):
        table, event = await self.hall.table(), await self.hall.event()
        if not table.dropped:
            scored = {row.entrant.id: row.points for row in table.places}
            assert scored == {own: event.points(own, before=table.after + 1) for own in event.by_id}
        for row in table.places:
            assert len(tiebreak_explanations.workings(table, row)) == len(table.codes)
        assert len(printouts.crosstable_sheet(table).rows) == len(table.places)
        ratings = await self.hall.ratings()
        await self.hall.ledger.audit(self.hall.server)
        assert await self.hall.ratings() == ratings
        if event.rounds:
            elsewhere = self.hall.another_club()
            await elsewhere.import_report(report := await self.hall.export())
            assert await elsewhere.export() == report


@settings(max_examples=8)
@example(seed=1, format_id=Swiss.id, field=2, bye_points=1.0)
@given(
    seed=st.integers(0, 10**6),
    format_id=st.sampled_from([Swiss.id] * 3 + [RoundRobin.id, DoubleRoundRobin.id]),
    field=st.integers(3, 8),
    bye_points=st.sampled_from([1.0, 0.5, 0.0]),
)
async def test_the_ledger_and_the_event_stay_in_step(
    one_database, seed, format_id, field, bye_points
):
    season = Season(Hall(one_database), seed)
    await season.hall.create(season.people[:field], format_id=format_id, bye_points=bye_points)
    event = await season.check()
    usual = [season.pair, season.settle, season.report, season.correct, season.undo]
    rare = [season.enter, season.withdraw, season.bye, season.take_back, season.merge]
    for _ in range(STEPS):
        try:
            await (act := season.random.choice(usual * 3 + rare))(event)
        except KibitzError:
            assert act == season.settle or await season.hall.event() == event
        event = await season.check()
    await season.check_the_end()
