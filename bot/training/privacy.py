"""What progress and training hold about a member or a site name, and erasing it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.games.privacy import FORMER_MEMBER
from bot.storage.database import count_rows, find_ids
from bot.storage.tables import cards, habits, mistakes, played
from bot.storage.transaction import Transaction
from bot.training.other_exercises import CardOrigin

FOLLOWED_REVIEWS = sa.select(played.c.user_id, played.c.review_id).where(played.c.is_followed)
_HOSTS = {"lichess": "lichess.org", "chesscom": "chess.com"}


@dataclass(frozen=True)
class TrainingData:
    games: int
    mistakes: int
    cards: int
    has_a_habit: bool


async def data_of(connection: AsyncConnection, user_id: int) -> TrainingData:
    return TrainingData(
        games=await count_rows(connection, played.c.user_id == user_id),
        mistakes=await count_rows(connection, _mistakes_of(user_id)),
        cards=await count_rows(connection, cards.c.user_id == user_id),
        has_a_habit=bool(await count_rows(connection, habits.c.user_id == user_id)),
    )


async def erase_member(transaction: Transaction, user_id: int) -> None:
    await transaction.delete(mistakes, _mistakes_of(user_id))
    for table in (played, cards, habits):
        await transaction.delete(table, table.c.user_id == user_id)


async def erase_site_name(transaction: Transaction, account: str) -> None:
    """Opponents keep their figures and cards, without the name and the link."""
    connection, (site, _, name) = transaction.connection, account.partition(":")
    is_on_the_site = played.c.account.startswith(f"{site}:") | played.c.url.contains(_HOSTS[site])
    against = (sa.func.lower(played.c.figures["opponent"].as_string()) == name) & is_on_the_site
    async for some in transaction.slices(await find_ids(transaction, played, against), size=50):
        for row in await connection.execute(played.select().where(played.c.id.in_(some))):
            values = {"url": None, "figures": row.figures | {"opponent": FORMER_MEMBER}}
            values["best_move"] = row.best_move and _without(row.best_move, name)
            await connection.execute(played.update().filter_by(id=row.id), values)
        theirs = mistakes.select().where(mistakes.c.played_id.in_(some))
        for row in await connection.execute(theirs):
            moment = _moment_without(row.moment, name)
            await connection.execute(mistakes.update().filter_by(id=row.id), {"moment": moment})

    # A card outlives its game.
    text = sa.func.lower(sa.cast(cards.c.exercise, sa.Text))
    is_from_there = text.contains(_HOSTS[site]) | cards.c.played_id.in_(
        sa.select(played.c.id).where(is_on_the_site)
    )
    is_named = text.contains(f'"{name}', autoescape=True) & is_from_there
    is_named &= cards.c.origin == CardOrigin.GAME
    async for some in transaction.slices(await find_ids(transaction, cards, is_named)):
        for row in await connection.execute(cards.select().where(cards.c.id.in_(some))):
            exercise = _without(row.exercise, name)
            await connection.execute(cards.update().filter_by(id=row.id), {"exercise": exercise})


def _mistakes_of(user_id: int) -> sa.ColumnElement[bool]:
    return mistakes.c.played_id.in_(sa.select(played.c.id).filter_by(user_id=user_id))


def _without(stored: Mapping[str, Any], name: str) -> dict[str, Any]:
    return {**stored, "moment": _moment_without(stored["moment"], name)}


def _moment_without(moment: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    """Each of its names may have a rating after it."""
    names = [FORMER_MEMBER if n.lower().split(" (")[0] == name else n for n in moment["names"]]
    return moment if names == moment["names"] else {**moment, "names": names, "url": None}
