"""What friendlies hold about a member or a server, and erasing it."""

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.friendlies.friendly import FriendlyState
from bot.games.privacy import FORMER_MEMBER
from bot.storage.database import count_rows
from bot.storage.tables import friendlies
from bot.storage.transaction import Transaction


def _theirs(user_id: int) -> sa.ColumnElement[bool]:
    return (friendlies.c.challenger_id == user_id) | (friendlies.c.opponent_id == user_id)


async def count(connection: AsyncConnection, user_id: int) -> int:
    return await count_rows(connection, _theirs(user_id))


async def erase_member(transaction: Transaction, user_id: int) -> list[int]:
    """Returns the servers concerned. A game that is not over is no longer watched."""
    connection, theirs = transaction.connection, friendlies.update().where(_theirs(user_id))
    live = friendlies.c.state.in_([FriendlyState.ASKED.value, FriendlyState.ACCEPTED.value])
    await connection.execute(theirs.where(live).values(state=FriendlyState.WITHDRAWN.value))
    blank = theirs.values(game_id=None, white=None, black=None)
    concerned = list(await connection.scalars(blank.returning(friendlies.c.server_id)))
    for side in ("challenger", "opponent"):
        own = friendlies.update().filter_by(**{f"{side}_id": user_id})
        await connection.execute(own.values({f"{side}_id": 0, side: FORMER_MEMBER}))
    return concerned


async def erase_server(transaction: Transaction, server_id: int) -> None:
    await transaction.delete(friendlies, friendlies.c.server_id == server_id)
