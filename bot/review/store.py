"""Stored games with their analyses. Labels are not stored: they are derived on reading."""

import asyncio
import hashlib
import json
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import sqlalchemy as sa

from bot.accounts.own_reviews import asked_for_and_played, note_review
from bot.analysis import Analysis, Effort
from bot.games.game import Game
from bot.storage.database import Database, upsert
from bot.storage.tables import (
    kept_lines,
    linked_by,
    now,
    played,
    readers,
    reviews,
    showings,
    unread,
)

# The game too, as a player's name may have been erased from the stored one.
_RENEWED = ("analysis", "used_at", "game", "white_account", "black_account")


@dataclass(frozen=True)
class StoredReview:
    id: str
    game: Game
    analysis: Analysis


@dataclass(frozen=True)
class OwnReview:
    review: StoredReview
    played_white: bool
    reviewed_on: date


def review_id(game: Game, origin: str) -> str:
    """The same for the same game, names and all, analysed the same way."""
    content = json.dumps([game.to_json(), origin], sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()[:20]


def stored_review(row: Any) -> StoredReview:
    return StoredReview(row.id, Game.from_json(row.game), Analysis.from_json(row.analysis))


def depth_of(analysis: Analysis) -> int:
    """Lichess's scores count as standard."""
    effort = Effort.STANDARD if analysis.imported else analysis.effort or Effort.QUICK
    return list(Effort).index(effort)


def _own_games(user_id: int) -> sa.Select[*tuple[Any, ...]]:
    """Which games are a member's, and which side: by their own word, or else by a linked name."""
    names = linked_by(user_id)
    claimed = (readers.c.user_id == user_id) & readers.c.played_white.is_not(None)
    named_white = reviews.c.white_account.in_(names)
    theirs = reviews.c.id.in_(sa.select(readers.c.review_id).where(claimed))
    as_white = sa.func.coalesce(readers.c.played_white, named_white, sa.false())
    return (
        sa.select(reviews, as_white.label("as_white"))
        .outerjoin(readers, claimed & (readers.c.review_id == reviews.c.id))
        .where(theirs | named_white | reviews.c.black_account.in_(names))
    )


def is_own_review(review_id: str, user_id: int) -> sa.ColumnElement[bool]:
    asked = sa.exists().where(readers.c.review_id == review_id, readers.c.user_id == user_id)
    return asked | sa.exists().where(played.c.review_id == review_id, played.c.user_id == user_id)


class ReviewStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, review_id: str) -> StoredReview | None:
        async with self._database.read() as connection:
            query = sa.select(reviews).where(reviews.c.id == review_id)
            row = (await connection.execute(query)).first()
        if row and row.used_at < now() - timedelta(days=1):
            async with self._database.write() as connection:
                touch = reviews.update().values(used_at=now())
                await connection.execute(touch.where(reviews.c.id == review_id))
        return stored_review(row) if row else None

    async def analysis(self, search_key: str) -> Analysis | None:
        async with self._database.read() as connection:
            query = sa.select(reviews.c.analysis).where(reviews.c.search_key == search_key)
            data = await connection.scalar(query.limit(1))
        return Analysis.from_json(data) if data else None

    async def put(self, review: StoredReview, search_key: str | None) -> None:
        row = {
            "id": review.id,
            "search_key": search_key,
            "game": review.game.to_json(),
            "analysis": review.analysis.to_json(),
            "white_account": review.game.white.account,
            "black_account": review.game.black.account,
            "created_at": now(),
            "used_at": now(),
        }
        async with self._database.write() as connection:
            await upsert(connection, reviews, [row], update=_RENEWED)

    async def add_checks(self, review: StoredReview) -> StoredReview:
        """Unlike `put`, this brings back no review or name that has been erased meanwhile."""
        own = reviews.update().where(reviews.c.id == review.id)
        await self._database.execute(own.values(analysis=review.analysis.to_json()))
        return review

    async def note_asker(self, review_id: str, user_id: int, has_new_lines: bool) -> None:
        own = {"user_id": user_id, "review_id": review_id}
        async with self._database.write() as connection:
            known = await connection.scalar(sa.select(readers.c.user_id).filter_by(**own))
            if has_new_lines or not known:
                await upsert(connection, readers, [own])
                await note_review(connection, user_id, review_id)

    async def claim(self, review_id: str, user_id: int, played_white: bool | None) -> None:
        """None takes a claim back, which leaves the game theirs only by a linked name."""
        row = {"user_id": user_id, "review_id": review_id, "played_white": played_white}
        async with self._database.write() as connection:
            await upsert(connection, readers, [row], update=("played_white",))
            await note_review(connection, user_id, review_id)

    async def carry_over(self, earlier_id: str, later_id: str, asker: int) -> None:
        """Whoever asked for a review, claimed a side or kept a line, did so for a deeper one.

        It enters the record of its asker alone.
        """
        async with self._database.write() as connection:
            query = sa.select(readers).where(readers.c.review_id == earlier_id)
            for row in (await connection.execute(query)).mappings().all():
                is_news = row["user_id"] == asker and row["played_white"] is not None
                update = ("played_white",) if is_news else ()
                await upsert(connection, readers, [{**row, "review_id": later_id}], update=update)
            kept = await connection.execute(sa.select(kept_lines).filter_by(review_id=earlier_id))
            await upsert(
                connection, kept_lines, [{**r, "review_id": later_id} for r in kept.mappings()]
            )
            await note_review(connection, asker, later_id)

    async def is_own(self, review_id: str, user_id: int) -> bool:
        """Whether they asked for it, claimed it, or have it in their record."""
        return bool(await self._database.scalar(sa.select(is_own_review(review_id, user_id))))

    async def claimed_side(self, review_id: str, user_id: int) -> bool | None:
        query = sa.select(readers.c.played_white).filter_by(user_id=user_id, review_id=review_id)
        return await self._database.scalar(query)

    async def own_side(self, review_id: str, user_id: int) -> bool | None:
        """Whether the member played White, if the game is known to be theirs."""
        query = _own_games(user_id).where(reviews.c.id == review_id).subquery()
        side = await self._database.scalar(sa.select(query.c.as_white))
        return None if side is None else bool(side)

    async def played_by(self, user_id: int, limit: int) -> list[OwnReview]:
        """Latest first. A game reviewed twice counts once, at its deepest."""
        is_wanted = reviews.c.id.in_(asked_for_and_played(user_id).correlate(None))
        query = _own_games(user_id).where(is_wanted)
        query = query.order_by(reviews.c.created_at.desc()).limit(3 * limit)
        rows = (await self._database.fetch(query)).all()
        games: dict[str, OwnReview] = {}
        for row in rows:
            stored = await asyncio.to_thread(stored_review, row)
            own = OwnReview(stored, bool(row.as_white), row.created_at.date())
            twin = games.setdefault(stored.game.fingerprint, own)
            if depth_of(stored.analysis) > depth_of(twin.review.analysis):
                games[stored.game.fingerprint] = own
        return list(games.values())[:limit]

    async def prune(self, keep: int) -> None:
        """Drop all but the `keep` most recently used.

        Followed games that nobody asked for are counted apart, so that they push out no others.
        """
        followed = sa.exists().where(played.c.review_id == reviews.c.id, played.c.is_followed)
        is_unasked = followed & ~sa.exists().where(readers.c.review_id == reviews.c.id)
        async with self._database.transaction() as transaction:
            for kind in (is_unasked, ~is_unasked):
                newest = sa.select(reviews.c.id).where(kind).order_by(reviews.c.used_at.desc())
                async with transaction.aside():
                    old = list(await transaction.connection.scalars(newest.offset(keep)))
                async for some in transaction.slices(old):
                    unused = reviews.delete().where(reviews.c.id.in_(some))
                    await transaction.connection.execute(unused)
            for table in (readers, unread, showings, kept_lines):
                await transaction.delete(table, table.c.review_id.not_in(sa.select(reviews.c.id)))
