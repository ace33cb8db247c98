"""Who may open a review. Its id is in every button, and a button outlives a coach's access."""

import asyncio
from enum import IntEnum

import sqlalchemy as sa

from bot.club.ledger.ledger import Ledger
from bot.review.store import is_own_review
from bot.storage.database import upsert
from bot.storage.tables import EVERYWHERE, coaches, played, reviews, showings
from bot.training.open_puzzles import open_positions, pass_through
from bot.training.record import games_of


class Access(IntEnum):
    NONE = 0
    AS_A_COACH = 1  # to look and to assign, but not to keep it or pass it on
    FULL = 2


class ReviewAccess:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._database = ledger, ledger.database

    async def of(self, review_id: str, member: int, place_id: int) -> Access:
        """The place is a server, or a channel outside one."""
        is_own = is_own_review(review_id, member)
        is_shown = sa.exists().where(
            showings.c.review_id == review_id, showings.c.place_id.in_((place_id, EVERYWHERE))
        )
        is_gone = ~sa.exists().where(reviews.c.id == review_id)  # which is said when it is opened
        students = sa.select(coaches.c.user_id).filter_by(server_id=place_id, coach_id=member)
        theirs = sa.exists().where(
            played.c.review_id == review_id,
            games_of(played.c.user_id),
            played.c.user_id.in_(students),
        )
        async with self._database.read() as connection:
            if await connection.scalar(sa.select(is_own | is_shown | is_gone)):
                return Access.FULL
            is_a_students = await connection.scalar(sa.select(theirs))
        if is_a_students and (await self._ledger.settings(place_id)).coaching:
            return Access.AS_A_COACH
        return Access.NONE

    async def is_held_back(self, review_id: str, member: int, place_id: int) -> bool:
        """Whether it answers the puzzle that is open there, for somebody whose review it is not."""
        anothers = sa.select(reviews.c.game).filter_by(id=review_id)
        anothers = anothers.where(~is_own_review(review_id, member))
        async with self._database.read() as connection:
            posed = set(await connection.scalars(open_positions().filter_by(server_id=place_id)))
            games = list(await connection.scalars(anothers)) if posed else []
        return bool(games) and await asyncio.to_thread(pass_through, games, posed)

    async def note_showing(self, review_id: str, place_id: int) -> None:
        """Everybody there can see its message."""
        async with self._database.write() as connection:
            await upsert(connection, showings, [{"review_id": review_id, "place_id": place_id}])
