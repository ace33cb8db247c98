"""Small facts that the bot remembers between runs."""

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.database import Database, upsert
from bot.storage.tables import notes


def about_server(server_id: int | str, subject: str = "") -> str:
    """The key of a note that is erased with its server."""
    return f"server {server_id} {subject}"


async def read_note(connection: AsyncConnection, key: str) -> str | None:
    value: str | None = await connection.scalar(sa.select(notes.c.value).where(notes.c.key == key))
    return value


async def write_note(connection: AsyncConnection, key: str, value: str) -> None:
    await upsert(connection, notes, [{"key": key, "value": value}], update=("value",))


async def recall(database: Database, key: str) -> str | None:
    async with database.read() as connection:
        return await read_note(connection, key)


async def recall_like(database: Database, pattern: str) -> list[str]:
    """In the pattern, % stands for any text."""
    async with database.read() as connection:
        query = sa.select(notes.c.value).where(notes.c.key.like(pattern))
        return list(await connection.scalars(query))


async def forget(database: Database, key: str) -> None:
    async with database.write() as connection:
        await connection.execute(notes.delete().where(notes.c.key == key))


async def remember(database: Database, key: str, value: str) -> None:
    async with database.write() as connection:
        await write_note(connection, key, value)
