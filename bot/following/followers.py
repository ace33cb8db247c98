"""Who is followed, on which accounts, and how they want it done."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.config import FollowingSettings
from bot.errors import KibitzError
from bot.games.speeds import Speed
from bot.storage.database import Database, count_rows, upsert
from bot.storage.tables import accounts, backlog, feeds, followers, now, played

_LONG_AGO = datetime(1970, 1, 1)
_SOONEST = timedelta(minutes=1)  # that a member can have a site asked again
_NOT_FOLLOWED = "Your games are not being followed. Use /follow."


@dataclass(frozen=True)
class FollowedAccount:
    site: str
    name: str
    asked_at: datetime | None
    problem: str | None


@dataclass(frozen=True)
class Status:
    accounts: Sequence[FollowedAccount]
    speeds: Sequence[Speed]
    wants_dm: bool
    dm_refused: bool
    reviewed: int
    waiting: int
    has_a_place: bool  # False if the host has lowered the cap since


def with_a_place(settings: FollowingSettings) -> sa.Select[int]:
    earliest = sa.select(followers.c.user_id).order_by(followers.c.since, followers.c.user_id)
    return earliest.limit(settings.members).correlate(None)


class Followers:
    def __init__(self, database: Database, settings: FollowingSettings) -> None:
        self._database, self._settings = database, settings

    async def follow(self, member: int) -> bool:
        """False if they were followed already. Accounts that had a problem are tried again."""
        async with self._database.write() as connection:
            is_new = not await count_rows(connection, followers.c.user_id == member)
            if is_new:
                await self._require_room(connection, member)
                row = {"user_id": member, "since": now(), "served_at": _LONG_AGO}
                await upsert(connection, followers, [row | {"speeds": list(Speed)}])
                await _match_links(connection, member)
        await self.nudge(member, even_stopped=True)
        return is_new

    async def nudge(self, member: int, even_stopped: bool = False) -> None:
        """They are here, so an account that was idle is asked for new games at once."""
        rested = [feeds.c.user_id == member, feeds.c.asked_at < now() - _SOONEST]
        rested += [] if even_stopped else [feeds.c.due_at > now()]
        async with self._database.read() as connection:
            if not await count_rows(connection, *rested):
                return
        await self._database.execute(feeds.update().where(*rested), {"due_at": now()})

    async def catch_up(self, members: sa.Select[int], until: datetime) -> bool:
        """Whether their games up to then are reviewed. If not, their accounts are asked at once."""
        placed = members.intersect(sa.select(with_a_place(self._settings).subquery()))
        is_behind = feeds.c.asked_at.is_(None) | (feeds.c.asked_at < until)
        unread = (feeds.c.user_id.in_(placed), feeds.c.due_at.is_not(None), is_behind)
        is_waiting = (backlog.c.ended_at < until) & (backlog.c.failures == 0)
        async with self._database.write() as connection:
            asked = await connection.execute(feeds.update().where(*unread), {"due_at": until})
            waiting = await count_rows(connection, backlog.c.user_id.in_(placed), is_waiting)
        return not (asked.rowcount or waiting)

    async def links_changed(self, member: int) -> None:
        async with self._database.write() as connection:
            if await count_rows(connection, followers.c.user_id == member):
                await _match_links(connection, member)

    async def choose_speeds(self, member: int, speeds: Collection[Speed]) -> None:
        """The latest games of those speeds are fetched, unless they have been reviewed already."""
        chosen = [speed.value for speed in Speed if speed in speeds]
        async with self._database.write() as connection:
            own = followers.update().filter_by(user_id=member)
            if not (await connection.execute(own, {"speeds": chosen})).rowcount:
                raise KibitzError(_NOT_FOLLOWED)
            await connection.execute(feeds.update().filter_by(user_id=member), {"due_at": now()})
            unwanted = backlog.delete().where(backlog.c.speed.not_in(chosen))
            await connection.execute(unwanted.filter_by(user_id=member))

    async def set_daily_message(self, member: int, is_wanted: bool) -> None:
        values = {"dm_at": now() if is_wanted else None, "dm_refused": False}
        changed = await self._database.execute(followers.update().filter_by(user_id=member), values)
        if is_wanted and not changed.rowcount:
            raise KibitzError(_NOT_FOLLOWED)

    async def stop(self, member: int) -> None:
        """The games that were reviewed stay in their record."""
        async with self._database.write() as connection:
            for table in (followers, feeds, backlog):
                await connection.execute(table.delete().filter_by(user_id=member))

    async def status(self, member: int) -> Status:
        columns = feeds.c["site", "name", "asked_at", "problem"]
        async with self._database.snapshot() as connection:
            row = (await connection.execute(followers.select().filter_by(user_id=member))).first()
            if row is None:
                raise KibitzError(_NOT_FOLLOWED)
            own = sa.select(*columns).filter_by(user_id=member).order_by(feeds.c.site.desc())
            found = [FollowedAccount(*feed) for feed in await connection.execute(own)]
            is_reviewed = (played.c.user_id == member) & played.c.is_followed
            return Status(
                found,
                [Speed(speed) for speed in row.speeds],
                wants_dm=row.dm_at is not None,
                dm_refused=row.dm_refused,
                reviewed=await count_rows(connection, is_reviewed),
                waiting=await count_rows(connection, backlog.c.user_id == member),
                has_a_place=member in set(await connection.scalars(with_a_place(self._settings))),
            )

    async def _require_room(self, connection: AsyncConnection, member: int) -> None:
        pasting = "Games that you paste still count in /progress and /train."
        if not self._settings.members:
            raise KibitzError(f"This bot's host has turned following off. {pasting}")
        if not await count_rows(connection, accounts.c.user_id == member):
            raise KibitzError("Give your Lichess or Chess.com name with /link, then use /follow.")
        taken = await connection.scalar(sa.select(sa.func.count()).select_from(followers))
        if (taken or 0) >= self._settings.members:
            raise KibitzError(
                "This bot follows as many members as its host allows (following.members). "
                + pasting
            )


async def _match_links(connection: AsyncConnection, member: int) -> None:
    """One feed for each linked name. With no name left, their place is free for somebody else."""

    async def names(table: sa.Table) -> set[tuple[str, str]]:
        rows = await connection.execute(table.select().filter_by(user_id=member))
        return {(row.site, row.name) for row in rows}

    linked, followed = await names(accounts), await names(feeds)
    for site, name in followed - linked:
        await connection.execute(feeds.delete().filter_by(user_id=member, site=site))
        waiting = backlog.delete().filter_by(user_id=member, account=f"{site}:{name}")
        await connection.execute(waiting)
    for site, name in linked - followed:
        row = {"user_id": member, "site": site, "name": name, "due_at": now(), "idle": 0}
        await connection.execute(feeds.insert(), row)
    if not linked:
        await connection.execute(followers.delete().filter_by(user_id=member))
