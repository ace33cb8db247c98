"""The daily message to a follower who has asked for one."""

from dataclasses import dataclass
from datetime import timedelta

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.tables import assignments, backlog, cards, feeds, followers, now
from bot.training.deck import Deck, Tally, cards_of
from bot.training.report import Report, report_on

_A_DAY = timedelta(days=1)
_LONGEST_WAIT = timedelta(hours=1)  # for games that are still to be reviewed


@dataclass(frozen=True)
class Letter:
    games: Report  # since the last one
    deck: Tally


class DailyMessages:
    def __init__(self, database: Database, deck: Deck) -> None:
        self._database, self._deck = database, deck

    async def due(self) -> list[int]:
        member = followers.c.user_id
        unasked = sa.exists().where(feeds.c.user_id == member, feeds.c.asked_at.is_(None))
        is_settled = ~unasked & ~sa.exists().where(backlog.c.user_id == member)
        is_late = followers.c.dm_at < now() - _LONGEST_WAIT
        query = sa.select(member).where(followers.c.dm_at <= now(), is_settled | is_late)
        async with self._database.read() as connection:
            return list(await connection.scalars(query))

    async def take(self, member: int) -> Letter | None:
        """None with no news. It is noted as sent already, since two are worse than none."""
        async with self._database.write() as connection:
            own = (followers.c.user_id == member, followers.c.dm_at <= now())
            if (row := (await connection.execute(followers.select().where(*own))).first()) is None:
                return None
            days = (now() - row.dm_at) // _A_DAY + 1
            values = {"dm_at": row.dm_at + days * _A_DAY, "told_at": now()}
            await connection.execute(followers.update().where(*own), values)
            since = row.told_at or row.since
            came_due = sa.exists().where(cards_of(member), cards.c.due_at.between(since, now()))
            was_set = sa.exists().where(assignments.c.user_id == member, assignments.c.at > since)
            has_cards = await connection.scalar(sa.select(came_due | was_set))
        games = await report_on(self._database, member, since)
        if not (games.games or has_cards or row.told_at is None):
            return None
        return Letter(games, await self._deck.tally(member))

    async def refused(self, member: int) -> None:
        """Their DMs are closed, so it is not tried again until they ask."""
        async with self._database.write() as connection:
            own = followers.update().filter_by(user_id=member)
            await connection.execute(own, {"dm_at": None, "dm_refused": True})
