"""Who has opted in, in one server. Nobody else is named, and nobody else's games are used."""

import sqlalchemy as sa

from bot.club.values import Member
from bot.storage.database import Database, upsert
from bot.storage.tables import participants, servers


def ids_in(server_id: int) -> sa.Select[int]:
    return sa.select(participants.c.user_id).filter_by(server_id=server_id)


class Participants:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def names(self, server_id: int) -> dict[int, str]:
        query = participants.select().filter_by(server_id=server_id)
        async with self._database.read() as connection:
            return {row.user_id: row.name for row in await connection.execute(query)}

    async def has(self, server_id: int, user_id: int) -> bool:
        async with self._database.read() as connection:
            return bool(await connection.scalar(ids_in(server_id).filter_by(user_id=user_id)))

    async def opt_in(self, server_id: int, member: Member) -> None:
        row = {"server_id": server_id, "user_id": member.id, "name": member.name}
        async with self._database.write() as connection:
            await upsert(connection, servers, [{"id": server_id, "settings": {}}])
            await upsert(connection, participants, [row], update=("name",))

    async def opt_out(self, server_id: int, user_id: int) -> None:
        async with self._database.write() as connection:
            own = participants.delete().filter_by(server_id=server_id, user_id=user_id)
            await connection.execute(own)

    async def rename(self, server_id: int, member: Member) -> None:
        async with self._database.write() as connection:
            own = participants.update().filter_by(server_id=server_id, user_id=member.id)
            await connection.execute(own, {"name": member.name})
