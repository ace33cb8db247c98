"""Each member's games, summed up once and kept, so that nothing is worked out when they ask."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import KibitzError
from bot.games.game import Game
from bot.review.reviewer import Reviewer
from bot.review.store import StoredReview, depth_of
from bot.runtime.processes import Turns
from bot.storage.database import Database
from bot.storage.tables import (
    MOST_PLAYED,
    accounts,
    cards,
    linked_by,
    mistakes,
    now,
    played,
    readers,
    reviews,
    unread,
)
from bot.training.figures import GameSummary, summarise

_MOST_SEARCHED = 5  # of a game's mistakes, for the deck
_log = logging.getLogger(__name__)
_PATIENCE_SECONDS = 2


@dataclass(frozen=True)
class GameToRecord:
    """A game on its way into a member's record."""

    member: int
    review: StoredReview
    is_white: bool
    ended_at: datetime
    is_claimed: bool = False
    is_followed: bool = False


def games_of(member: int | sa.ColumnElement[Any]) -> sa.ColumnElement[bool]:
    """Those of a name that is no longer linked are hidden, and come back with the link."""
    is_theirs = played.c.is_claimed | played.c.account.in_(linked_by(member))
    return (played.c.user_id == member) & is_theirs


def counted_games_of(member: int) -> sa.ColumnElement[bool]:
    return games_of(member) & ~played.c.is_against_a_bot


def _is_vouched_for() -> sa.ColumnElement[bool]:
    """Of a game: on a proven account, and from the site or from the member themselves."""
    proven = linked_by(played.c.user_id).where(accounts.c.is_proven)
    asked = sa.exists().where(
        readers.c.user_id == played.c.user_id, readers.c.review_id == played.c.review_id
    )
    return played.c.account.in_(proven) & (played.c.is_followed | asked)


def earns_credit() -> sa.ColumnElement[bool]:
    """Of a game. Anybody can type their own name over a master's."""
    return sa.and_(_is_vouched_for(), played.c.figures["is_typed"].as_boolean().is_not(True))


def is_theirs_to_give() -> sa.ColumnElement[bool]:
    """Of a game that a club would use. One on an unproven account may be somebody else's."""
    return _is_vouched_for() | (played.c.is_claimed & played.c.account.is_(None))


class GameRecord:
    def __init__(self, database: Database, reviewer: Reviewer) -> None:
        self._database, self._reviewer, self._store = database, reviewer, reviewer.store
        self._turns = Turns()

    def turn(self, member: int) -> asyncio.Semaphore:
        """Hold this to add a game, or to erase the member, so that none is added afterwards."""
        return self._turns.of(member)

    async def catch_up(self, member: int) -> None:
        """Read the reviews that have become theirs, for as long as a member would wait."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for step in (self.read_next, self.complete_next):
            while time.monotonic() < deadline and await step(member):
                pass

    async def disown(self, member: int, review_id: str) -> None:
        """Take back a claim to a side, of this review and of any other of the same game."""
        if (stored := await self._store.get(review_id)) is None:
            raise KibitzError("That review is no longer stored.")
        game = stored.game
        claimed = played.select().filter_by(user_id=member, fingerprint=game.fingerprint)
        async with self.turn(member):
            async with self._database.write() as connection:
                rows = await connection.execute(claimed.filter_by(is_claimed=True, url=game.url))
                games = rows.all()
                pasted = [each for each in games if not each.is_followed]
                own = played.update().where(played.c.id.in_([each.id for each in games]))
                await connection.execute(own, {"is_claimed": False})
                theirs = cards.c.played_id.in_([each.id for each in pasted])
                await connection.execute(cards.delete().where(theirs))
                await _drop(connection, pasted)
            for each in {review_id, *(each.review_id for each in games)}:
                await self._store.claim(each, member, None)

    async def read_next(self, member: int | None = None) -> bool:
        """False if nothing is left to read."""
        with_reviews = unread.join(reviews, reviews.c.id == unread.c.review_id)
        query = sa.select(unread, reviews.c.created_at).select_from(with_reviews)
        query = query.where(unread.c.user_id == member) if member else query
        async with self._database.read() as connection:
            if (row := (await connection.execute(query.limit(1))).first()) is None:
                return False
        noted = (unread.c.user_id == row.user_id, unread.c.review_id == row.review_id)
        async with self.turn(row.user_id):
            async with self._database.read() as connection:
                if not await connection.scalar(sa.select(sa.exists().where(*noted))):
                    return True  # somebody else has read it meanwhile
            new = await self._to_record(row.user_id, row.review_id, row.created_at)
            summary = await summary_of(new) if new else None
            async with self._database.write() as connection:
                # With a new stamp it has changed meanwhile, and is read again.
                done = unread.delete().where(*noted, unread.c.stamp == row.stamp)
                if (await connection.execute(done)).rowcount and new and summary:
                    await add_game(connection, new, summary)
        return True

    async def complete_next(self, member: int | None = None) -> bool:
        """A game that an earlier release summed up gains its moves. False if none is left."""
        query = played.select().where(played.c.awaits_moves).order_by(played.c.id.desc())
        query = query.filter_by(user_id=member) if member else query
        if (row := (await self._database.fetch(query.limit(1))).first()) is None:
            return False
        summary = None
        if stored := await self._store.get(row.review_id):
            side = row.figures["is_white"]
            summary = await summary_of(GameToRecord(row.user_id, stored, side, row.ended_at))
        same = (played.c.id == row.id, played.c.awaits_moves)
        async with self._database.write() as connection:
            # Read afresh, as a name may have been erased meanwhile.
            figures = await connection.scalar(sa.select(played.c.figures).where(*same))
            values = with_moves(figures, summary) if figures and summary else {}
            await connection.execute(played.update().where(*same), values | {"awaits_moves": False})
        return True

    async def _to_record(
        self, member: int, review_id: str, reviewed_at: datetime
    ) -> GameToRecord | None:
        stored = await self._store.get(review_id)
        if stored is None or (side := await self._store.own_side(review_id, member)) is None:
            return None
        if not await self._store.is_own(review_id, member):
            return None  # schema 0004 also noted what others had pasted
        is_claimed = await self._store.claimed_side(review_id, member) is not None
        stored = await self._reviewer.with_checks(stored)
        return GameToRecord(member, stored, side, _played_at(stored.game, reviewed_at), is_claimed)


async def summary_of(new: GameToRecord) -> GameSummary | None:
    try:
        return await asyncio.to_thread(summarise, new.review, new.is_white)
    except Exception:
        # Raising would have this game tried for ever, ahead of all others.
        _log.exception("Review %s cannot be summed up", new.review.id)
        return None


def with_moves(figures: dict[str, Any], summary: GameSummary) -> dict[str, Any]:
    """The columns of a stored game that a fresh summary of it completes."""
    return {
        "figures": figures | {"sides": summary.figures.sides, "phases": summary.figures.phases},
        "opening": summary.opening and summary.opening.to_json(),
        "awaits_moves": False,
    }


async def add_game(connection: AsyncConnection, new: GameToRecord, summary: GameSummary) -> None:
    """A game counts once: as the site gave it, or else at its deepest."""
    game, member = new.review.game, new.member
    row = {
        "user_id": member,
        "review_id": new.review.id,
        "fingerprint": game.fingerprint,
        "depth": depth_of(new.review.analysis),
        "account": game.player(new.is_white).account,
        "is_claimed": new.is_claimed,
        "is_followed": new.is_followed,
        "ended_at": new.ended_at,
        "url": game.url,
        "figures": asdict(summary.figures),
        "best_move": summary.best_move,
        "is_against_a_bot": game.is_against_a_bot,
        "awaits_reasons": not new.review.analysis.is_checked,
        "opening": summary.opening and summary.opening.to_json(),
        "awaits_moves": False,
    }
    # Two short games may have the same moves, and then only their links differ.
    twins = played.select().filter_by(user_id=member, fingerprint=game.fingerprint)
    if game.url:
        on_that_side = played.c.figures["is_white"].as_boolean() == new.is_white
        twins = twins.where((played.c.url.is_(None) & on_that_side) | (played.c.url == game.url))
    if (twin := (await connection.execute(twins.order_by(played.c.url.is_(None)))).first()) is None:
        added = played.insert().values(**row, added_at=now(), awaits_repertoire=True)
        played_id = await connection.scalar(added.returning(played.c.id))
    else:
        changes_sides = twin.figures["is_white"] != new.is_white
        is_better = changes_sides or row["depth"] >= twin.depth
        if not (new.is_followed or (is_better and not twin.is_followed)):
            if new.is_claimed and not changes_sides:
                claim = played.update().filter_by(id=twin.id).values(is_claimed=True)
                await connection.execute(claim)
            return
        played_id = twin.id
        row["is_claimed"] = new.is_claimed or (twin.is_claimed and not changes_sides)
        row["awaits_repertoire"] = twin.awaits_repertoire or changes_sides
        await connection.execute(played.update().filter_by(id=played_id), row)
        await connection.execute(mistakes.delete().filter_by(played_id=played_id))
        if changes_sides:
            await connection.execute(cards.delete().filter_by(played_id=played_id))
    for number, (points, moment) in enumerate(summary.mistakes):
        mistake = {"played_id": played_id, "kind": moment.kind, "is_missed": moment.is_missed}
        mistake |= {"points": points, "awaits_search": number < _MOST_SEARCHED}
        await connection.execute(mistakes.insert().values(**mistake, moment=moment.to_json()))
    latest = sa.select(*played.c["id", "review_id", "is_followed"]).filter_by(user_id=member)
    latest = latest.order_by(played.c.ended_at.desc(), played.c.id.desc())
    if old := (await connection.execute(latest.offset(MOST_PLAYED))).all():
        await _drop(connection, old)


async def _drop(connection: AsyncConnection, games: Sequence[Any]) -> None:
    """A followed game's review goes too, as nothing else would say whose it was."""
    ids = [game.id for game in games]
    await connection.execute(mistakes.delete().where(mistakes.c.played_id.in_(ids)))
    await connection.execute(played.delete().where(played.c.id.in_(ids)))
    unwanted = [~sa.exists().where(t.c.review_id == reviews.c.id) for t in (readers, played)]
    followed = reviews.c.id.in_([game.review_id for game in games if game.is_followed])
    await connection.execute(reviews.delete().where(followed, *unwanted))


def _played_at(game: Game, reviewed_at: datetime) -> datetime:
    tags = game.tags
    for written in (f"{tags.get('UTCDate')} {tags.get('UTCTime')}", f"{tags.get('Date')} 12:00:00"):
        with suppress(ValueError):
            return min(reviewed_at, datetime.strptime(written, "%Y.%m.%d %H:%M:%S"))
    return reviewed_at
