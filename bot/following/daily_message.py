"""The daily message to a follower who has asked for one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from bot.openings.repertoire.repertoire import Departure
from bot.openings.repertoire.service import Repertoires
from bot.storage.database import Database
from bot.storage.tables import assignments, backlog, cards, feeds, followers, now
from bot.training.deck import Deck, DeckTally, cards_of
from bot.training.past_games import PastGame, past_games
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
    departures: Sequence[tuple[PastGame, Departure]]  # of those games, the latest first


class DailyMessages:
    def __init__(self, database: Database, deck: Deck, repertoires: Repertoires) -> None:
        self._database, self._deck, self._repertoires = database, deck, repertoires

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
        await self._repertoires.note_slips(member)
        deck, departures = await self._deck.tally(member), await self._departures(member, games)
        return DailyMessage(member, row.dm_at, written_at, has_news, games, deck, departures)

    async def _departures(
        self, member: int, report: ProgressReport
    ) -> list[tuple[PastGame, Departure]]:
        if not (report.games and await self._repertoires.colours(member)):
            return []
        new = {game.review_id for game in report.games}
        games = [game for game in await past_games(self._database, member) if game.review_id in new]
        found = await self._repertoires.departures(member, [game.line for game in games])
        return [(game, left) for game, left in zip(games, found, strict=True) if left]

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
