"""What reviews hold about a member, a site name or a server, and erasing it."""

from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts.own_reviews import note_change
from bot.games.privacy import game_without
from bot.storage.database import count_rows, find_ids
from bot.storage.tables import jobs, kept_lines, readers, reviews, showings, unread
from bot.storage.transaction import Transaction


@dataclass(frozen=True)
class ReviewData:
    games: int  # that they asked for or claimed
    under_way: int
    kept_lines: int


async def data_of(connection: AsyncConnection, user_id: int) -> ReviewData:
    return ReviewData(
        games=await count_rows(connection, readers.c.user_id == user_id),
        under_way=await count_rows(connection, jobs.c.user_id == user_id),
        kept_lines=await count_rows(connection, kept_lines.c.user_id == user_id),
    )


async def erase_member(
    transaction: Transaction, user_id: int, followed: sa.Select[int, str]
) -> None:
    """A review stays if somebody else asked for it, or follows it as `followed` says."""
    wanted = sa.union_all(sa.select(readers.c.user_id, readers.c.review_id), followed).subquery()
    ids = sa.select(wanted.c.review_id)
    theirs = reviews.c.id.in_(ids.where(wanted.c.user_id == user_id))
    nobody_elses = reviews.c.id.not_in(ids.where(wanted.c.user_id != user_id))
    await transaction.delete(reviews, theirs, nobody_elses)
    for table in (unread, readers, jobs, kept_lines):
        await transaction.delete(table, table.c.user_id == user_id)


async def erase_site_name(transaction: Transaction, account: str) -> None:
    """Opponents keep their reviews, without the name and the link."""
    connection = transaction.connection
    named = (reviews.c.white_account == account) | (reviews.c.black_account == account)
    async for some in transaction.slices(await find_ids(transaction, reviews, named)):
        for row in await connection.execute(reviews.select().where(reviews.c.id.in_(some))):
            game = game_without(row.game, account)
            sides = {f"{side}_account": game[side]["account"] for side in ("white", "black")}
            await connection.execute(reviews.update().filter_by(id=row.id), {"game": game, **sides})
        await note_change(connection, some)


async def erase_server(transaction: Transaction, server_id: int) -> None:
    await transaction.delete(showings, showings.c.place_id == server_id)
