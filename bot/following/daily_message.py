"""The daily message to a follower who has asked for one."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.tables import assignments, backlog, cards, feeds, followers, now
from bot.training.deck import Deck, DeckTally, cards_of
from bot.training.report import ProgressReport, report_on

_A_DAY = timedelta(days=1)
_LONGEST_WAIT = timedelta(hours=1)  # for games that are still to be reviewed


@dataclass(frozen=True)
class DailyMessage:
    member: int
    due_at: datetime
    written_at: datetime
    has_news: bool
    games: ProgressReport  # since the last one
    deck: DeckTally


class DailyMessages:
    def __init__(self, database: Database, deck: Deck) -> None:
        self._database, self._deck = database, deck

    async def due(self) -> list[int]:
        member = followers.c.user_id
        unasked = sa.exists().where(feeds.c.user_id == member, feeds.c.asked_at.is_(None))
        is_settled = ~unasked & ~sa.exists().where(backlog.c.user_id == member)
        is_late = followers.c.dm_at < now() - _LONGEST_WAIT
        query = sa.select(member).where(followers.c.dm_at <= now(), is_settled | is_late)
        return await self._database.scalars(query.order_by(followers.c.dm_at))

    async def message_for(self, member: int) -> DailyMessage | None:
        """None if it is no longer due. It stays due until it is `settled`."""
        own, written_at = followers.select().filter_by(user_id=member), now()
        async with self._database.read() as connection:
            row = (await connection.execute(own.where(followers.c.dm_at <= written_at))).first()
            if row is None:
                return None
            since = row.told_at or row.since
            came_due = sa.exists().where(cards_of(member), cards.c.due_at.between(since, now()))
            was_set = sa.exists().where(assignments.c.user_id == member, assignments.c.at > since)
            has_cards = await connection.scalar(sa.select(came_due | was_set))
        games = await report_on(self._database, member, since)
        has_news = bool(games.games or has_cards or row.told_at is None)
        deck = await self._deck.tally(member)
        return DailyMessage(member, row.dm_at, written_at, has_news, games, deck)

    async def settled(self, message: DailyMessage) -> None:
        """It was sent, or had no news."""
        own = followers.update().filter_by(user_id=message.member)
        days = (message.written_at - message.due_at) // _A_DAY + 1
        async with self._database.write() as connection:
            await connection.execute(own, {"told_at": message.written_at})
            # Unless they have stopped them meanwhile.
            later = {"dm_at": message.due_at + days * _A_DAY}
            await connection.execute(own.filter_by(dm_at=message.due_at), later)

    async def refused(self, member: int) -> None:
        """Their DMs are closed, so it is not tried again until they ask."""
        async with self._database.write() as connection:
            own = followers.update().filter_by(user_id=member)
            await connection.execute(own, {"dm_at": None, "dm_refused": True})
