"""Members' Lichess and Chess.com names. They belong to the member, not to a server."""

import json
import secrets
from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts.own_reviews import note_games_of
from bot.sites.fair_play import Asker
from bot.storage.database import Database, upsert
from bot.storage.tables import (
    accounts,
    boards,
    challenges,
    entrants,
    friendlies,
    linked_by,
    players,
    results,
)

# Of a result and a challenge. After an erasure, only the link's digest is left of either.
IS_ITS_GAME = (results.c.board_id == challenges.c.board_id) & (
    results.c.url.endswith(challenges.c.id) | (results.c.source == challenges.c.id)
)


class Linkers(NamedTuple):
    """Who has linked an account. Beside a proof, nobody else's link counts."""

    prover: int | None
    claimants: list[int]


async def linkers_of(connection: AsyncConnection, account: str | None) -> Linkers:
    """The account is such as "lichess:ann"."""
    site, _, name = (account or "").partition(":")
    query = accounts.select().filter_by(site=site, name=name).order_by(accounts.c.user_id)
    rows = (await connection.execute(query)).all()
    prover = next((row.user_id for row in rows if row.is_proven), None)
    return Linkers(prover, [] if prover else [row.user_id for row in rows])


def on_a_roster(account: str) -> sa.ColumnElement[bool]:
    """Of a player: an organiser has given them that account."""
    listed = sa.cast(players.c.handles, sa.Text).contains(json.dumps(account), autoescape=True)
    return listed & players.c.merged_into.is_(None)


def boards_of(player_ids: sa.Select[int] | Collection[int]) -> sa.Select[int]:
    entries = sa.select(entrants.c.id).where(entrants.c.player_id.in_(player_ids))
    return sa.select(boards.c.id).where(
        boards.c.white_id.in_(entries) | boards.c.black_id.in_(entries)
    )


class AccountStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, user_id: int) -> dict[str, str]:
        """The member's names, by site."""
        query = sa.select(accounts.c.site, accounts.c.name).where(accounts.c.user_id == user_id)
        return {row.site: row.name for row in await self._database.fetch(query)}

    async def asker(self, user_id: int, server_id: int | None) -> Asker:
        """What fair play needs: their names, and the open challenges here and in their clubs."""
        own = sa.select(players.c.id).filter_by(user_id=user_id)
        clubs = own.with_only_columns(players.c.server_id)
        is_near = (challenges.c.server_id == server_id) | challenges.c.server_id.in_(clubs)
        query = sa.select(challenges.c.id, challenges.c.board_id.in_(boards_of(own)))
        query = query.where(challenges.c.watched_until.is_not(None), is_near)
        watched = dict((await self._database.fetch(query)).all())
        is_theirs = (friendlies.c.challenger_id == user_id) | (friendlies.c.opponent_id == user_id)
        is_near = (
            is_theirs | (friendlies.c.server_id == server_id) | friendlies.c.server_id.in_(clubs)
        )
        # A game at days a move goes on for too long to hold its players up.
        holds_up = sa.func.coalesce(is_theirs, False) & friendlies.c.clock.contains("+")
        query = sa.select(friendlies.c.game_id, holds_up).where(~friendlies.c.is_closed, is_near)
        query = query.where(friendlies.c.game_id.is_not(None), friendlies.c.result_id.is_(None))
        watched |= dict((await self._database.fetch(query)).all())
        return Asker(await self.of(user_id), list(watched), any(watched.values()))

    async def linkers(self, account: str) -> Linkers:
        async with self._database.read() as connection:
            return await linkers_of(connection, account)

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
        return set(await self._database.scalars(linked_by(user_id).where(accounts.c.is_proven)))

    async def code(self, user_id: int, site: str, name: str) -> str | None:
        """What would prove the account theirs. None if that is not the linked name."""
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
        await self._database.execute(
            same.values(is_proven=accounts.c.user_id == user_id, code=None)
        )
