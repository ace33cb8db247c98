"""Who has opted in, in one server. Nobody else is named, and nobody else's games are used."""

import sqlalchemy as sa

from bot.club.values import Member
from bot.openings.repertoire.store import release_parts
from bot.storage.database import Database, upsert
from bot.storage.tables import (
    assignments,
    coaches,
    participants,
    repertoire_parts,
    servers,
    shared_openings,
)


def ids_in(server_id: int) -> sa.Select[int]:
    return sa.select(participants.c.user_id).filter_by(server_id=server_id)


def as_student_or_coach(table: sa.Table, user_id: int) -> sa.ColumnElement[bool]:
    return (table.c.user_id == user_id) | (table.c.coach_id == user_id)


class Participants:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def names(self, server_id: int) -> dict[int, str]:
        query = participants.select().filter_by(server_id=server_id)
        return {row.user_id: row.name for row in await self._database.fetch(query)}

    async def has(self, server_id: int, user_id: int) -> bool:
        return bool(await self._database.scalar(ids_in(server_id).filter_by(user_id=user_id)))

    async def opt_in(self, server_id: int, member: Member) -> None:
        row = {"server_id": server_id, "user_id": member.id, "name": member.name}
        async with self._database.write() as connection:
            await upsert(connection, servers, [{"id": server_id, "settings": {}}])
            await upsert(connection, participants, [row], update=("name",))

    async def opt_out(self, server_id: int, user_id: int) -> None:
        async with self._database.write() as connection:
            own = participants.delete().filter_by(server_id=server_id, user_id=user_id)
            await connection.execute(own)

    async def everyone(self) -> list[tuple[int, int]]:
        """Each server and member that has opted in, shares openings, has a coach, or is one."""
        columns = [table.c.user_id for table in (participants, shared_openings, coaches)]
        columns.append(coaches.c.coach_id)
        query = sa.union(*(sa.select(column.table.c.server_id, column) for column in columns))
        return [(server, user) for server, user in await self._database.fetch(query)]

    async def rename(self, server_id: int, member: Member) -> None:
        names = (
            (participants.c.user_id, "name"),
            (coaches.c.user_id, "name"),
            (coaches.c.coach_id, "coach_name"),
        )
        async with self._database.write() as connection:
            for who, name in names:
                own = who.table.update().filter_by(server_id=server_id).where(who == member.id)
                await connection.execute(own, {name: member.name})

    async def has_left(self, server_id: int, user_id: int) -> None:
        await self.opt_out(server_id, user_id)
        async with self._database.write() as connection:
            for table in (assignments, coaches):
                here = table.delete().filter_by(server_id=server_id)
                await connection.execute(here.where(as_student_or_coach(table, user_id)))
            shared = shared_openings.delete().filter_by(server_id=server_id, user_id=user_id)
            await connection.execute(shared)
            is_theirs = as_student_or_coach(repertoire_parts, user_id)
            await release_parts(connection, is_theirs & (repertoire_parts.c.server_id == server_id))
