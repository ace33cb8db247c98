"""The side lines that a member keeps for their PGN download."""

import sqlalchemy as sa

from bot.errors import KibitzError
from bot.storage.database import Database, upsert
from bot.storage.tables import kept_lines, now
from bot.what_if.side_line import SideLine

_MOST_A_GAME, _MOST_A_MEMBER = 30, 1000


class KeptLines:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, member: int, review_id: str) -> list[SideLine]:
        """The oldest first."""
        own = sa.select(kept_lines.c.line).filter_by(user_id=member, review_id=review_id)
        return list(map(SideLine.parse, await self._database.scalars(own.order_by("created_at"))))

    async def keep(self, member: int, review_id: str, line: SideLine) -> None:
        own = {"user_id": member, "review_id": review_id}
        count = sa.select(sa.func.count()).select_from(kept_lines)
        async with self._database.write() as connection:
            await upsert(connection, kept_lines, [own | {"line": str(line), "created_at": now()}])
            for whose, most, where in (
                (own, _MOST_A_GAME, "for this game"),
                ({"user_id": member}, _MOST_A_MEMBER, "in all"),
            ):
                if (await connection.scalar(count.filter_by(**whose)) or 0) > most:
                    raise KibitzError(
                        f"You keep {most:,} lines {where}, the limit. Drop one first."
                    )

    async def drop(self, member: int, review_id: str, line: SideLine) -> None:
        own = kept_lines.delete().filter_by(user_id=member, review_id=review_id, line=str(line))
        await self._database.execute(own)
