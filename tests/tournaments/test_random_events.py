"""Whatever organisers and players do, in whatever order, the ledger and the event agree."""

import os
import random
from collections import Counter

import pytest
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
from bot.tournaments.keizer.sums import sum_lines
from bot.tournaments.knockout.bracket import brackets
from bot.tournaments.knockout.sheets import bracket_sheets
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
        if event.format.id == "Keizer":
            assert {s for b in proposal.boards for s in b.sides} >= {*event.present}
        if event.format.id == "knockout" and event.rounds:
            through = {
                match.verdict.winner for match in brackets(event)[0].matches(len(event.rounds))
            }
            assert {s for b in proposal.boards if not b.is_plate for s in b.sides} == through - {
                None
            }
        await self.hall.publish(
            proposal
            if proposal.can_be_published
            else await self.hall.propose(allows_rematches=True)
        )

    async def settle(self, event):
        its_round = self.some(each for each in event.rounds if each.unsettled)
        for board in its_round.unsettled:
            marks = self.random.choice(["10", "01", "==", "==", "10", "01", "+-", "-+", "--"])
            await self.hall.score(f"{board.number}.{board.game}", marks, its_round.number)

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
        worth = {1: event.win_points, 0.5: 0.5 if event.win_points == 1 else 1, 0: 0}
        for result in (result for result in seated if not boards[result.board_id].stage):
            ids = {event.by_id[side].player_id: side for side in boards[result.board_id].sides}
            assert ids.keys() == {result.first.id, result.second.id}
            if result.state is State.COUNTED:
                earned.update(
                    {
                        ids[result.first.id]: worth[result.score],
                        ids[result.second.id]: worth[1 - result.score],
                    }
                )
        for each in event.rounds:
            sides = [(board.game, side) for board in each.boards for side in board.sides]
            assert len(sides) == len(set(sides))
            pairs = [board.sides for board in each.games if not board.stage]
            assert self.published.setdefault(each.id, pairs) == pairs
            for board in (
                board for board in each.boards if board.marks not in WHITE_SCORE and not board.stage
            ):
                unplayed = {
                    "+": worth[1],
                    "H": worth[0.5] * event.games,
                    "U": worth[event.bye_points] * event.games,
                }
                earned.update(
                    {
                        s: unplayed.get(m, 0)
                        for s, m in zip(board.sides, board.marks or "  ", strict=False)
                    }
                )
        assert {own: event.points(own) for own in event.by_id} == {
            o: earned[o] for o in event.by_id
        }
        if event.format.id == "knockout" and event.rounds:
            for match in (m for each in brackets(event) for m in each.matches(len(event.rounds))):
                assert all(board.id for board in match.verdict.games)
                assert match.verdict.is_decided == all(board.marks for board in match.verdict.games)
        return event

    async def check_the_end(self):
        table, event = await self.hall.table(), await self.hall.event()
        if event.format.id == "Keizer":
            for row in table.places:
                *parts, total, _ = (
                    float(line.split()[-1]) for line in sum_lines(table, row.entrant.id)
                )
                assert sum(parts) == pytest.approx(total, abs=0.1)
                assert total == row.points or not table.after
        elif event.format.id == "knockout":
            assert bracket_sheets(event, 3) or len(event.present) < 2
        elif not table.dropped:
            scored = {row.entrant.id: row.points for row in table.places}
            assert scored == {own: event.points(own, before=table.after + 1) for own in event.by_id}
        for row in table.places:
            assert len(tiebreak_explanations.workings(table, row)) == len(table.codes)
        assert len(printouts.crosstable_sheet(table).rows) == len(table.places)
        ratings = await self.hall.ratings()
        await self.hall.ledger.audit(self.hall.server)
        assert await self.hall.ratings() == ratings
        if event.rounds and event.fits_a_report:
            elsewhere = self.hall.another_club()
            await elsewhere.import_report(report := await self.hall.export())
            assert await elsewhere.export() == report


KINDS = {
    "Swiss": {},
    "half-point bye": {"bye_points": 0.5},
    "accelerated 3-1-0": {"is_accelerated": True, "win_points": 3},
    "double-game Swiss": {"games": 2, "bye_points": 0.0},
    "round robin": {"format_id": RoundRobin.id},
    "double round robin": {"format_id": DoubleRoundRobin.id, "win_points": 3},
    "Keizer": {"format_id": "Keizer", "format_rules": {"left": "1/2", "absent": "1/3"}},
    "knockout": {"format_id": "knockout", "format_rules": {"plate": True}},
    "double-game knockout": {"format_id": "knockout", "games": 2},
}


@pytest.mark.parametrize("wishes", KINDS.values(), ids=KINDS)
@settings(max_examples=int(os.environ.get("EXAMPLES", "2")))
@example(seed=1, field=7)
@given(seed=st.integers(0, 10**6), field=st.integers(2, 9))
async def test_the_ledger_and_the_event_stay_in_step(one_database, wishes, seed, field):
    season = Season(Hall(one_database), seed)
    await season.hall.create(season.people[:field], **wishes)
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
