"""Asks one site for the games of whichever account is due, and keeps them in the backlog."""

import asyncio
import logging
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from bot.config import FollowingSettings
from bot.errors import NotFoundError, PausedError, SiteError
from bot.following.feed import PAGE, Feed, FeedPage, StoppedError
from bot.following.followers import with_a_place
from bot.sites.finder import SITE_NAMES
from bot.storage.database import Database, upsert
from bot.storage.packed_json import packed
from bot.storage.tables import backlog, feeds, followers, now, played

_log = logging.getLogger(__name__)
_MOST_DOUBLINGS = 5


class Backoff:
    """Members get what a site allows, for longer each time that it objects."""

    def __init__(self) -> None:
        self._pauses = 0  # that the site has asked for since an account was read

    def seconds_after(self, pause: PausedError) -> float:
        self._pauses += 1
        return float(pause.seconds * 2 ** min(self._pauses - 1, _MOST_DOUBLINGS))

    def reset(self) -> None:
        self._pauses = 0


class Poller:
    def __init__(
        self, database: Database, settings: FollowingSettings, site: str, feed: Feed
    ) -> None:
        self._database, self._settings, self._site, self._feed = database, settings, site, feed
        self.backoff = Backoff()

    async def step(self) -> bool:
        """False if no account is due."""
        if (row := await self._next()) is None:
            return False
        try:
            page = await self._read(row)
        except StoppedError as error:
            await self._note(row, problem=str(error), due_at=None)
        except PausedError as pause:
            await self._stand_back(row, pause)
        except Exception as error:
            is_a_bug = not isinstance(error, SiteError)
            _log.warning("A followed account was not read: %s", error, exc_info=is_a_bug)
            problem = "Its games could not be fetched. I will try again."
            await self._note(row, **self._later(row.idle + 1), problem=problem)
        else:
            self.backoff.reset()
            await self._keep(row, page)
        return True

    async def _read(self, row: Any) -> FeedPage:
        read = self._feed.since if row.speeds_read == row.speeds else self._feed.latest
        try:
            return await read(row.name, row.mark, row.speeds)
        except NotFoundError:
            if not await self._feed.is_gone(row.name):
                raise
        raise StoppedError(
            f"{SITE_NAMES[self._site]} has no such account any more. Check it with /link."
        )

    async def _next(self) -> Any:
        """New accounts first. One whose member has a page of games waiting keeps its turn."""
        waiting = sa.select(sa.func.count()).where(backlog.c.user_id == feeds.c.user_id)
        query = (
            sa.select(feeds, followers.c.speeds)
            .join(followers, followers.c.user_id == feeds.c.user_id)
            .where(feeds.c.site == self._site, feeds.c.due_at <= now())
            .where(feeds.c.user_id.in_(with_a_place(self._settings)))
            .where(waiting.scalar_subquery() < PAGE)
            .order_by(feeds.c.asked_at.is_not(None), feeds.c.due_at)
        )
        return (await self._database.fetch(query.limit(1))).first()

    async def _keep(self, row: Any, page: FeedPage) -> None:
        """The games and the mark are stored together, so that none is lost or comes twice."""
        own = {"user_id": row.user_id, "account": f"{row.site}:{row.name}"}
        own |= {"failures": 0, "due_at": now()}
        games = [
            own | vars(game) | {"content": await asyncio.to_thread(packed, game.content)}
            for game in page.games
        ]
        values = self._later(0 if page.games or page.is_active else row.idle + 1)
        values |= {"mark": page.mark, "speeds_read": row.speeds, "asked_at": now()}
        done = sa.select(played.c.url).where(played.c.user_id == row.user_id, played.c.is_followed)
        speeds = sa.select(followers.c.speeds).filter_by(user_id=row.user_id).with_for_update()
        async with self._database.write() as connection:
            wanted = await connection.scalar(speeds) or []  # they may have chosen again meanwhile
            values |= {"due_at": now()} if page.has_more or wanted != row.speeds else {}
            own_feed = feeds.update().filter_by(id=row.id).values(problem=page.problem, **values)
            if (await connection.execute(own_feed)).rowcount and games:
                known = set(await connection.scalars(done))
                new = [g for g in games if g["url"] not in known and g["speed"] in wanted]
                await upsert(connection, backlog, new)

    def _later(self, idle: int) -> dict[str, Any]:
        seconds = self._settings.poll_seconds * 2 ** min(idle, _MOST_DOUBLINGS)
        return {"idle": idle, "due_at": now() + timedelta(seconds=seconds)}

    async def _note(self, row: Any, **values: Any) -> None:
        async with self._database.write() as connection:
            own = feeds.update().filter_by(id=row.id)
            await connection.execute(own, values | {"asked_at": now()})

    async def _stand_back(self, row: Any, pause: PausedError) -> None:
        seconds = self.backoff.seconds_after(pause)
        later = {"due_at": now() + timedelta(seconds=2 * seconds)}  # so that others go first
        await self._database.execute(feeds.update().filter_by(id=row.id), later)
        await asyncio.sleep(seconds)
