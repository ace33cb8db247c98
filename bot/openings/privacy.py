"""What openings and repertoires hold about a member or a server, and erasing it."""

from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.openings.repertoire.store import release_parts
from bot.storage.database import count_rows
from bot.storage.tables import on_purpose, repertoire_parts, shared_openings
from bot.storage.transaction import Transaction


@dataclass(frozen=True)
class OpeningsData:
    on_purpose: int
    repertoire_plies: int
    set_for_students: int  # parts of repertoires
    shared_in: int  # servers


async def data_of(connection: AsyncConnection, user_id: int) -> OpeningsData:
    plies = sa.select(sa.func.sum(repertoire_parts.c.plies)).filter_by(user_id=user_id)
    return OpeningsData(
        on_purpose=await count_rows(connection, on_purpose.c.user_id == user_id),
        repertoire_plies=await connection.scalar(plies) or 0,
        set_for_students=await count_rows(connection, repertoire_parts.c.coach_id == user_id),
        shared_in=await count_rows(connection, shared_openings.c.user_id == user_id),
    )


async def erase_member(transaction: Transaction, user_id: int) -> None:
    await release_parts(transaction.connection, repertoire_parts.c.coach_id == user_id)
    for table in (on_purpose, repertoire_parts, shared_openings):
        await transaction.delete(table, table.c.user_id == user_id)


async def erase_server(transaction: Transaction, server_id: int) -> None:
    await release_parts(transaction.connection, repertoire_parts.c.server_id == server_id)
    await transaction.delete(shared_openings, shared_openings.c.server_id == server_id)
