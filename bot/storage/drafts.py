"""What a question or a preview needs when its button is pressed, perhaps after a restart."""

import asyncio
import json
import secrets
import zlib
from datetime import timedelta
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import KibitzError
from bot.storage.database import Database
from bot.storage.tables import drafts, now

LIFETIME = timedelta(days=7)
MOST_PER_MEMBER = 30
_GONE = "That has been answered already, or has expired. Start again if you still need it."


class DraftStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def put(self, user_id: int, content: dict[str, Any]) -> str:
        draft_id = secrets.token_hex(8)
        packed = await asyncio.to_thread(_packed, content)
        own = drafts.c.user_id == user_id
        newest = sa.select(drafts.c.id).where(own).order_by(drafts.c.created_at.desc())
        async with self._database.write() as connection:
            await connection.execute(
                drafts.insert().values(
                    id=draft_id, user_id=user_id, content=packed, created_at=now()
                )
            )
            old = drafts.c.id.not_in(newest.limit(MOST_PER_MEMBER))
            await connection.execute(drafts.delete().where(own, old))
        return draft_id

    async def get(self, draft_id: str, user_id: int) -> dict[str, Any]:
        async with self._database.read() as connection:
            row = (await connection.execute(drafts.select().where(drafts.c.id == draft_id))).first()
        if row is None:
            raise KibitzError(_GONE)
        if row.user_id != user_id:
            raise KibitzError("Only the member who asked can answer that.")
        return dict(await asyncio.to_thread(lambda: json.loads(zlib.decompress(row.content))))

    async def rewrite(self, draft_id: str, content: dict[str, Any]) -> None:
        values = {"content": await asyncio.to_thread(_packed, content), "created_at": now()}
        async with self._database.write() as connection:
            await connection.execute(drafts.update().where(drafts.c.id == draft_id), values)

    async def use_up(self, draft_id: str, connection: AsyncConnection) -> None:
        """Delete a draft within a transaction. Of two clicks at once, only one gets past this."""
        deleted = await connection.execute(drafts.delete().where(drafts.c.id == draft_id))
        if not deleted.rowcount:
            raise KibitzError(_GONE)

    async def prune(self) -> None:
        async with self._database.write() as connection:
            await connection.execute(drafts.delete().where(drafts.c.created_at < now() - LIFETIME))


def _packed(content: dict[str, Any]) -> bytes:
    return zlib.compress(json.dumps(content).encode(), 1)
