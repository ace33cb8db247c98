"""Members' Lichess and Chess.com names. They belong to the member, not to a server."""

import sqlalchemy as sa

from bot.storage.database import Database, upsert
from bot.storage.tables import accounts


class AccountStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, user_id: int) -> dict[str, str]:
        """The member's names, by site."""
        query = sa.select(accounts.c.site, accounts.c.name).where(accounts.c.user_id == user_id)
        async with self._database.read() as connection:
            return {row.site: row.name for row in await connection.execute(query)}

    async def link(self, user_id: int, site: str, name: str | None) -> None:
        """Store a name, or with None forget it."""
        async with self._database.write() as connection:
            if name:
                row = {"user_id": user_id, "site": site, "name": name.lower()}
                await upsert(connection, accounts, [row], update=("name",))
            else:
                own = (accounts.c.user_id == user_id) & (accounts.c.site == site)
                await connection.execute(accounts.delete().where(own))

    async def owners(self, account: str | None) -> list[int]:
        """Who has linked an account such as "lichess:ann". Links are not verified."""
        site, _, name = (account or "").partition(":")
        query = sa.select(accounts.c.user_id).where(
            accounts.c.site == site, accounts.c.name == name
        )
        async with self._database.read() as connection:
            return list(await connection.scalars(query))
