"""What following holds about a member, and erasing it."""

from dataclasses import dataclass

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.database import count_rows
from bot.storage.tables import backlog, feeds, followers
from bot.storage.transaction import Transaction


@dataclass(frozen=True)
class FollowingData:
    accounts: int
    waiting_games: int


async def data_of(connection: AsyncConnection, user_id: int) -> FollowingData:
    return FollowingData(
        accounts=await count_rows(connection, feeds.c.user_id == user_id),
        waiting_games=await count_rows(connection, backlog.c.user_id == user_id),
    )


async def erase_member(transaction: Transaction, user_id: int) -> None:
    for table in (followers, feeds, backlog):
        await transaction.delete(table, table.c.user_id == user_id)
