"""What following holds about a member or a site name, and erasing it."""

from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.games.privacy import FORMER_MEMBER
from bot.storage.database import count_rows
from bot.storage.tables import backlog, feeds, followers, history, history_feeds
from bot.storage.transaction import Transaction


@dataclass(frozen=True)
class FollowingData:
    accounts: int
    waiting_games: int
    history: int  # games that were fetched for their openings


async def data_of(connection: AsyncConnection, user_id: int) -> FollowingData:
    return FollowingData(
        accounts=await count_rows(connection, feeds.c.user_id == user_id),
        waiting_games=await count_rows(connection, backlog.c.user_id == user_id),
        history=await count_rows(connection, history.c.user_id == user_id),
    )


async def erase_member(transaction: Transaction, user_id: int) -> None:
    for table in (followers, feeds, backlog, history_feeds, history):
        await transaction.delete(table, table.c.user_id == user_id)


async def erase_site_name(transaction: Transaction, account: str) -> None:
    """Opponents keep the moves, without the name and the link."""
    connection, (site, _, name) = transaction.connection, account.partition(":")
    against = (sa.func.lower(history.c.opponent) == name) & history.c.account.startswith(f"{site}:")
    async with transaction.aside():
        members = list(
            await connection.scalars(sa.select(history.c.user_id).where(against).distinct())
        )
    async for some in transaction.slices(members, size=1):
        theirs = history.update().where(history.c.user_id.in_(some), against)
        await connection.execute(theirs, {"opponent": FORMER_MEMBER, "url": None})
