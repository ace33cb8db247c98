"""What a question or a preview needs when its button is pressed, perhaps after a restart.

Each feature declares its drafts as dataclasses. Their fields, or the fields' aliases, are the
stored format: give a new one a default, and rename none.
"""

import asyncio
import secrets
from datetime import timedelta
from typing import TypeVar

import sqlalchemy as sa
from pydantic import TypeAdapter
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import KibitzError
from bot.storage.database import Database, fetch_all
from bot.storage.packed_json import packed, starts_with, unpacked
from bot.storage.tables import drafts, now

_Draft = TypeVar("_Draft")
_LIFETIME = timedelta(days=7)
_MOST_PER_MEMBER = 30
_GONE = "That has been answered already, or has expired. Start again if you still need it."


class GoneError(KibitzError):
    pass


class DraftStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def put(self, user_id: int, draft: object) -> str:
        return await self.put_packed(user_id, await asyncio.to_thread(_pack, draft))

    async def put_packed(self, user_id: int, content: bytes) -> str:
        draft_id = secrets.token_hex(8)
        own = drafts.c.user_id == user_id
        newest = sa.select(drafts.c.id).where(own).order_by(drafts.c.created_at.desc())
        async with self._database.write() as connection:
            row = {"id": draft_id, "user_id": user_id, "content": content, "created_at": now()}
            await connection.execute(drafts.insert(), row)
            old = drafts.c.id.not_in(newest.limit(_MOST_PER_MEMBER))
            await connection.execute(drafts.delete().where(own, old))
        return draft_id

    async def get(self, kind: type[_Draft], draft_id: str, user_id: int) -> _Draft:
        return await asyncio.to_thread(_unpack, kind, await self.get_packed(draft_id, user_id))

    async def get_packed(self, draft_id: str, user_id: int) -> bytes:
        row = (await self._database.fetch(drafts.select().where(drafts.c.id == draft_id))).first()
        if row is None:
            raise GoneError(_GONE)
        if row.user_id != user_id:
            raise KibitzError("Only the member who asked can answer that.")
        return bytes(row.content)

    async def owners_of(self, first_key: str) -> dict[str, int]:
        """The drafts of one kind, by id."""
        head = sa.func.substr(drafts.c.content, 1, 1000)
        async with self._database.read() as connection:
            rows = await fetch_all(connection, sa.select(drafts.c.id, drafts.c.user_id, head))
        return {draft_id: owner for draft_id, owner, start in rows if starts_with(start, first_key)}

    async def rewrite(self, draft_id: str, draft: object) -> None:
        values = {"content": await asyncio.to_thread(_pack, draft), "created_at": now()}
        await self._database.execute(drafts.update().where(drafts.c.id == draft_id), values)

    async def replace(self, draft_id: str, old: bytes, new: bytes) -> None:
        """Raises if the draft is no longer as it was read."""
        unchanged = drafts.update().filter_by(id=draft_id, content=old)
        replaced = await self._database.execute(unchanged.values(content=new, created_at=now()))
        if not replaced.rowcount:
            raise GoneError(_GONE)

    async def use_up(
        self, draft_id: str, connection: AsyncConnection, as_read: bytes | None = None
    ) -> None:
        """Delete a draft within a transaction. Of two clicks at once, only one gets past this."""
        own = drafts.delete().filter_by(id=draft_id)
        deleted = await connection.execute(own.filter_by(content=as_read) if as_read else own)
        if not deleted.rowcount:
            raise GoneError(_GONE)

    async def discard(self, draft_id: str) -> None:
        async with self._database.write() as connection:
            await self.use_up(draft_id, connection)

    async def prune(self) -> None:
        oldest = now() - _LIFETIME
        await self._database.execute(drafts.delete().where(drafts.c.created_at < oldest))


def _pack(draft: object) -> bytes:
    return packed(TypeAdapter(type(draft)).dump_python(draft, mode="json", by_alias=True))


def _unpack(kind: type[_Draft], stored: bytes) -> _Draft:
    return TypeAdapter(kind).validate_python(unpacked(stored))
