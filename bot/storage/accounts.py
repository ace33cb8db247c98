"""Members' Lichess and Chess.com names. They belong to the member, not to a server."""

import secrets
from typing import Any

import sqlalchemy as sa

from bot.storage._unread import note_games_of
from bot.storage.database import Database, upsert
from bot.storage.tables import accounts

ACCOUNT = accounts.c.site + ":" + accounts.c.name


def linked_by(user_id: int | sa.ColumnElement[Any]) -> sa.Select[str]:
    """Their accounts, such as "lichess:ann"."""
    return sa.select(ACCOUNT).where(accounts.c.user_id == user_id)


class AccountStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, user_id: int) -> dict[str, str]:
        """The member's names, by site."""
        query = sa.select(accounts.c.site, accounts.c.name).where(accounts.c.user_id == user_id)
        async with self._database.read() as connection:
            return {row.site: row.name for row in await connection.execute(query)}

    async def link(self, user_id: int, site: str, name: str | None) -> None:
        """Store a name, or with None forget it. A proof holds only for the name that it was for."""
        own = accounts.delete().filter_by(user_id=user_id, site=site)
        async with self._database.write() as connection:
            await connection.execute(own.where(accounts.c.name != (name or "").lower()))
            if name:
                row = {"user_id": user_id, "site": site, "name": name.lower()}
                await upsert(connection, accounts, [row])
                await note_games_of(connection, user_id, f"{site}:{name.lower()}")

    async def proven(self, user_id: int) -> set[str]:
        async with self._database.read() as connection:
            return set(await connection.scalars(linked_by(user_id).where(accounts.c.is_proven)))

    async def code(self, user_id: int, site: str, name: str) -> str | None:
        """What would prove the account theirs. None if that is no longer the linked name."""
        code = sa.func.coalesce(accounts.c.code, f"kibitz-{secrets.token_hex(4)}")
        own = accounts.update().filter_by(user_id=user_id, site=site, name=name)
        async with self._database.write() as connection:
            kept: str | None = await connection.scalar(
                own.values(code=code).returning(accounts.c.code)
            )
        return kept

    async def prove(self, user_id: int, site: str, name: str) -> None:
        """An account has one owner, so any other proof or code for it lapses."""
        same = accounts.update().filter_by(site=site, name=name)
        async with self._database.write() as connection:
            await connection.execute(
                same.values(is_proven=accounts.c.user_id == user_id, code=None)
            )

    async def owners(self, account: str | None) -> list[int]:
        """Who has linked an account such as "lichess:ann". They may not have proved it."""
        site, _, name = (account or "").partition(":")
        query = sa.select(accounts.c.user_id).where(
            accounts.c.site == site, accounts.c.name == name
        )
        async with self._database.read() as connection:
            return list(await connection.scalars(query))
