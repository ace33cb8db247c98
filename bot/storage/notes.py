"""Small facts that the bot remembers between runs, such as which message shows what."""

import json
from dataclasses import asdict, dataclass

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
    await database.execute(notes.delete().where(notes.c.key == key))


async def remember(database: Database, key: str, value: str) -> None:
    async with database.write() as connection:
        await write_note(connection, key, value)


@dataclass(frozen=True)
class Post:
    subject: str  # such as "round 17"
    channel_id: int
    begun_at: float  # noted before it is sent, so that a kill in between can be made good
    message_id: int | None = None
    digest: str = ""  # a checksum of what it shows

    async def note(self, database: Database, server_id: int, about: str) -> None:
        key = about_server(server_id, f"{about} {self.subject}")
        await remember(database, key, json.dumps(asdict(self)))


async def posts_of(database: Database, server_id: int, about: str) -> dict[str, Post]:
    """By subject, those about something such as "event 12"."""
    notes = await recall_like(database, about_server(server_id, f"{about} %"))
    return {post.subject: post for post in (Post(**json.loads(note)) for note in notes)}


async def forget_posts(database: Database, server_id: int, about: str) -> None:
    await database.execute(
        notes.delete().where(notes.c.key.like(about_server(server_id, f"{about} %")))
    )
