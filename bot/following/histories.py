"""Takes in a member's last 1,000 games for their openings: a page at a time, with no engine."""

import asyncio
import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.config import FollowingSettings
from bot.errors import NotFoundError, PausedError, SiteError
from bot.following.backlog import own_game
from bot.following.feed import Feed, FeedGame, FeedPage, StoppedError
from bot.following.poller import Backoff
from bot.games.game import score_of
from bot.games.opening_line import OpeningLine
from bot.runtime.idle_time import IdleTime
from bot.sites.finder import SITE_NAMES
from bot.storage.database import Database, StorageError, count_rows, upsert
from bot.storage.tables import MOST_PLAYED, accounts, history, history_feeds, linked_by, now

_log = logging.getLogger(__name__)
_A_SLICE = 25  # games that are read between two looks at whether a member is waiting
_DROPPED_AT_ONCE = 25  # members, so that no write is long
_ACCOUNT = history_feeds.c.site + ":" + history_feeds.c.name


@dataclass(frozen=True)
class Fetching:
    is_linked: bool
    sites: Sequence[str] = ()  # those that have a history yet to give
    is_topping_up: bool = False  # the others are being asked for newer games
    problems: Sequence[str] = ()


class Histories:
    def __init__(self, database: Database, settings: FollowingSettings) -> None:
        self._database, self._settings = database, settings

    async def want(self, member: int) -> Fetching:
        """Their accounts are read up to date, unless they have been just now."""
        own = history_feeds.c.user_id == member
        rested = now() - timedelta(seconds=self._settings.poll_seconds)
        linked = (await self._database.fetch(accounts.select().filter_by(user_id=member))).all()
        rows = (await self._database.fetch(history_feeds.select().where(own))).all()
        is_stale = len(rows) != len(linked) or any(row.wanted_at < rested for row in rows)
        if is_stale and self._settings.members:
            async with self._database.write() as connection:
                await self._ask_for(connection, member)
                rows = (await connection.execute(history_feeds.select().where(own))).all()
        due = [row for row in rows if row.due_at and self._settings.members]
        sites = [row.site for row in due if not row.mark or row.mark["walk"]]
        return Fetching(bool(linked), sites, bool(due), [r.problem for r in rows if r.problem])

    async def links_changed(self, member: int) -> None:
        """The games of a name that is gone may have crowded out another's, which is read afresh."""
        names, own = linked_by(member), history_feeds.c.user_id == member
        unlinked = history.delete().filter_by(user_id=member).where(history.c.account.not_in(names))
        async with self._database.write() as connection:
            await connection.execute(history_feeds.delete().where(own, _ACCOUNT.not_in(names)))
            if (await connection.execute(unlinked)).rowcount:
                afresh = {"mark": None, "due_at": now()}
                await connection.execute(history_feeds.update().where(own), afresh)

    async def prune(self) -> None:
        """The host may have lowered the limit."""
        async with self._database.write() as connection:
            await self._drop_surplus(connection)

    async def _ask_for(self, connection: AsyncConnection, member: int) -> None:
        linked = await connection.execute(accounts.select().filter_by(user_id=member))
        due = {"user_id": member, "wanted_at": now(), "due_at": now()}
        rows = [due | {"site": row.site, "name": row.name} for row in linked]
        await upsert(connection, history_feeds, rows, update=("wanted_at", "due_at"))
        await self._drop_surplus(connection)

    async def _drop_surplus(self, connection: AsyncConnection) -> None:
        """Whoever has not looked for longest gives up their place. The sites still have it all."""
        members = sa.select(history_feeds.c.user_id).group_by(history_feeds.c.user_id)
        members = members.order_by(sa.func.max(history_feeds.c.wanted_at).desc())
        surplus = await connection.scalars(members.offset(self._settings.members))
        for member in surplus.fetchmany(_DROPPED_AT_ONCE):
            for table in (history_feeds, history):
                await connection.execute(table.delete().filter_by(user_id=member))


class HistoryReader:
    """For one site. Members take turns, page by page."""

    def __init__(
        self, database: Database, site: str, feed: Feed, idle_time: IdleTime, backoff: Backoff
    ) -> None:
        self._database, self._site, self._feed, self._idle_time = database, site, feed, idle_time
        self._backoff = backoff

    async def step(self) -> bool:
        """False if no account is due."""
        due = history_feeds.select().filter_by(site=self._site).order_by(history_feeds.c.due_at)
        due = due.where(history_feeds.c.due_at <= now())
        if (row := (await self._database.fetch(due.limit(1))).first()) is None:
            return False
        own, site = history_feeds.update().where(*_itself(row)), SITE_NAMES[self._site]
        try:
            await self._keep(row, await self._feed.earlier(row.name, row.mark))
            self._backoff.reset()
        except PausedError as pause:
            await asyncio.sleep(self._backoff.seconds_after(pause))
        except StorageError:
            raise
        except Exception as error:
            is_a_bug = not isinstance(error, SiteError | StoppedError)
            _log.warning("An account's history was not read: %s", error, exc_info=is_a_bug)
            is_gone = isinstance(error, NotFoundError | StoppedError)
            advice = (
                "Check the name with /link." if is_gone else "I will ask again if you look later."
            )
            problem = f"{site} did not give all of your games. {advice}"
            await self._database.execute(own, {"due_at": None, "problem": problem})
        return True

    async def _keep(self, feed: Any, page: FeedPage) -> None:
        """The games and the mark are stored together, so that none is lost."""
        own, account = history.c.user_id == feed.user_id, f"{feed.site}:{feed.name}"
        known = set(await self._database.scalars(sa.select(history.c.digest).where(own)))
        latest = sorted(page.games, key=lambda game: game.ended_at, reverse=True)[:MOST_PLAYED]
        new, rows = [game for game in latest if _digest(game) not in known], []
        for start in range(0, len(new), _A_SLICE):
            async with self._idle_time.turn():
                some = new[start : start + _A_SLICE]
                rows += await asyncio.to_thread(_rows, feed.user_id, account, some)
        async with self._database.write() as connection:
            values = {"mark": page.mark, "due_at": now() if page.has_more else None}
            update = history_feeds.update().where(*_itself(feed))
            if not (await connection.execute(update, values | {"problem": page.problem})).rowcount:
                return  # they have unlinked it, or been erased
            await upsert(connection, history, rows)
            kept = sa.select(history.c.digest).where(own).order_by(history.c.ended_at.desc())
            surplus = history.c.digest.in_(kept.offset(MOST_PLAYED).correlate(None))
            await connection.execute(history.delete().where(own, surplus))
            later = history.c.ended_at >= (latest[-1].ended_at if latest else now())
            if await count_rows(connection, own, later) >= MOST_PLAYED:
                done = {"mark": page.mark | {"walk": None}, "due_at": None}
                await connection.execute(update, done)


def _itself(feed: Any) -> list[sa.ColumnElement[bool]]:
    return [column == getattr(feed, column.name) for column in history_feeds.primary_key]


def _digest(game: FeedGame) -> str:
    """It outlives the link, which goes if the opponent has their name erased."""
    return hashlib.sha256(game.url.encode()).hexdigest()[:16]


def _rows(member: int, account: str, games: Sequence[FeedGame]) -> list[dict[str, Any]]:
    rows = []
    for listed in games:
        if (own := own_game(account, listed.content)) is None:
            continue
        game, side = own[0].game, own[1]
        if line := OpeningLine.of(game, side):
            row = {"user_id": member, "digest": _digest(listed), "account": account}
            row |= {"url": listed.url, "ended_at": listed.ended_at, "opening": line.to_json()}
            row |= {"opponent": game.player(not side).name, "rating": game.player(side).rating}
            rows.append(row | {"fingerprint": game.fingerprint, "score": score_of(game, side)})
    return rows
