"""Noting that a review is a member's own game, in the transaction that makes it so.

Only what the member asked for or claimed is ever noted: anyone can put a name in a PGN.
"""

import secrets
from collections.abc import Collection

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.database import upsert
from bot.storage.tables import MOST_PLAYED, linked_by, played, readers, reviews, unread


def asked_for_and_played(user_id: int) -> sa.Select[str]:
    """The ids of those in which they claimed a side, or which name a linked account."""
    names = linked_by(user_id)
    named = reviews.c.white_account.in_(names) | reviews.c.black_account.in_(names)
    asked = sa.select(reviews.c.id).join(readers, readers.c.review_id == reviews.c.id)
    return asked.where(readers.c.user_id == user_id, readers.c.played_white.is_not(None) | named)


async def note_review(connection: AsyncConnection, user_id: int, review_id: str) -> None:
    await _note(connection, user_id, asked_for_and_played(user_id).where(reviews.c.id == review_id))


async def note_games_of(connection: AsyncConnection, user_id: int, account: str) -> None:
    named = (reviews.c.white_account == account) | (reviews.c.black_account == account)
    known = sa.select(played.c.review_id).filter_by(user_id=user_id, account=account)
    new = asked_for_and_played(user_id).where(named, reviews.c.id.not_in(known))
    await _note(connection, user_id, new.order_by(reviews.c.created_at.desc()).limit(MOST_PLAYED))


async def note_change(connection: AsyncConnection, review_ids: Collection[str]) -> None:
    """Whoever is reading one of these has to begin again."""
    changed = unread.update().where(unread.c.review_id.in_(review_ids))
    await connection.execute(changed, {"stamp": secrets.token_hex(4)})


async def _note(connection: AsyncConnection, user_id: int, ids: sa.Select[str]) -> None:
    own = {"user_id": user_id, "stamp": secrets.token_hex(4)}
    rows = [own | {"review_id": review_id} for review_id in await connection.scalars(ids)]
    await upsert(connection, unread, rows, update=("stamp",))
