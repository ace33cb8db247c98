"""Noting that a review is a member's own game, in the transaction that makes it so."""

import secrets

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.database import upsert
from bot.storage.tables import MOST_PLAYED, accounts, played, readers, reviews, unread


async def note_review(connection: AsyncConnection, review_id: str, *players: str | None) -> None:
    """For whoever has claimed a side of it, or linked one of its players' accounts."""
    owners = sa.select(readers.c.user_id).where(
        readers.c.review_id == review_id, readers.c.played_white.is_not(None)
    )
    found = set(await connection.scalars(owners))
    for site, _, name in (account.partition(":") for account in players if account):
        linked = sa.select(accounts.c.user_id).filter_by(site=site, name=name)
        found.update(await connection.scalars(linked))
    await _note(connection, [(user_id, review_id) for user_id in found])


async def note_games_of(connection: AsyncConnection, user_id: int, account: str) -> None:
    named = (reviews.c.white_account == account) | (reviews.c.black_account == account)
    known = sa.select(played.c.review_id).filter_by(user_id=user_id, account=account)
    latest = sa.select(reviews.c.id).where(named).order_by(reviews.c.created_at.desc())
    ids = set(await connection.scalars(latest.limit(MOST_PLAYED)))
    ids -= set(await connection.scalars(known))
    await _note(connection, [(user_id, review_id) for review_id in ids])


async def _note(connection: AsyncConnection, pairs: list[tuple[int, str]]) -> None:
    stamp = secrets.token_hex(4)
    rows = [{"user_id": user, "review_id": review, "stamp": stamp} for user, review in pairs]
    await upsert(connection, unread, rows, update=("stamp",))
