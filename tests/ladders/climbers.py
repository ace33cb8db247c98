"""One club's ladder, as its organiser and players use it."""

from datetime import timedelta

import sqlalchemy as sa

from bot.club.values import Member
from bot.ladders import challenging, members, organising
from bot.ladders.deadlines import kept_to_time
from bot.ladders.organising import LadderWishes
from bot.ladders.store import ladder_called
from bot.storage.tables import ladder_steps, results
from bot.tournaments.board_results import BoardResult
from tests.club.office import OLGA
from tests.tournaments.hall import Hall

NAMES = ("Ann", "Ben", "Cleo", "Dev", "Eve", "Finn", "Gus")
PEOPLE = {name[0]: Member(10**17 + 201 + n, name) for n, name in enumerate(NAMES)}


class Climbers(Hall):
    """Players go by their initials."""

    async def start(self, order="ABCDEFG", has_challenges=True, **wishes):
        async with self.change() as change:
            ladder = await organising.create(
                change, LadderWishes("Ladder", **wishes), has_challenges, 1
            )
            await members.place(change, ladder, [PEOPLE[each] for each in order])

    async def ladder(self):
        async with self.read() as reader:
            return await ladder_called(reader, None)

    async def order(self):
        return "".join(entrant.name[0] for entrant in (await self.ladder()).order)

    async def as_member(self, who, act, *args):
        async with self.ledger.change(self.server, "ladder", who) as change:
            await act(change, await ladder_called(change, None), *args)
        return change.id

    async def own(self, initial):
        return (await self.ladder()).event.entry_of(PEOPLE[initial].id)

    async def challenge(self, pair):
        await self.as_member(
            PEOPLE[pair[0]], challenging.challenge, *[await self.own(each) for each in pair]
        )
        return (await self.ladder()).challenges[-1].board.id

    async def answer_as(self, initial, act, board_id):
        return await self.as_member(PEOPLE[initial], act, board_id, PEOPLE[initial].id)

    async def rule(self, board_id, marks):
        async with self.change() as change:
            ladder = await ladder_called(change, None)
            given = None if marks is None else BoardResult(marks)
            await organising.rule(change, OLGA, ladder, ladder.challenge_on(board_id), given)
        return change.id

    async def wait(self, **span):
        """All that has happened moves into the past, and the deadlines are looked at."""
        async with self.database.write() as connection:
            for column in (ladder_steps.c.at, results.c.reported_at):
                table = column.table
                own = sa.select(table.c.id, column).filter_by(server_id=self.server)
                for row_id, at in (await connection.execute(own)).all():
                    earlier = {column: at - timedelta(**span)}
                    await connection.execute(table.update().filter_by(id=row_id).values(earlier))
        return await kept_to_time(self.ledger, self.server, (await self.ladder()).event.id)
