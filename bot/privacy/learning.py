"""The part of privacy that concerns followed games, training, puzzles and coaches."""

from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.tables import (
    WITHDRAWN,
    assignments,
    backlog,
    cards,
    coaches,
    feeds,
    followers,
    mistakes,
    participants,
    played,
    puzzles,
    readers,
    reviews,
    solvers,
    unread,
)
from bot.storage.transaction import Transaction


@dataclass(frozen=True)
class LearningHoldings:
    feeds: int = 0
    waiting: int = 0
    games: int = 0
    mistakes: int = 0
    cards: int = 0
    servers: int = 0  # in which they have opted in
    puzzles: int = 0
    puzzles_tried: int = 0
    coaches: int = 0
    students: int = 0
    assignments: int = 0


def _rows_of(user_id: int) -> dict[str, tuple[sa.Table, sa.ColumnElement[bool]]]:
    """By the fields of Held, in an order in which they can be deleted."""
    own_games = sa.select(played.c.id).filter_by(user_id=user_id)
    either = (assignments.c.user_id == user_id) | (assignments.c.coach_id == user_id)
    simple = {
        "feeds": feeds,
        "waiting": backlog,
        "games": played,
        "cards": cards,
        "servers": participants,
        "puzzles_tried": solvers,
        "puzzles": puzzles,
        "coaches": coaches,
    }
    return {
        "assignments": (assignments, either),
        "mistakes": (mistakes, mistakes.c.played_id.in_(own_games)),
        "students": (coaches, coaches.c.coach_id == user_id),
    } | {name: (table, table.c.user_id == user_id) for name, table in simple.items()}


async def held(connection: AsyncConnection, user_id: int) -> LearningHoldings:
    counts = {
        name: await connection.scalar(sa.select(sa.func.count()).select_from(table).where(own))
        for name, (table, own) in _rows_of(user_id).items()
    }
    return LearningHoldings(**{name: count or 0 for name, count in counts.items()})


def kept_only_for(user_id: int) -> sa.ColumnElement[bool]:
    """The reviews that they asked for or follow, and nobody else does."""
    wanted = sa.union_all(
        sa.select(readers.c.user_id, readers.c.review_id),
        sa.select(played.c.user_id, played.c.review_id).where(played.c.is_followed),
    ).subquery()
    ids = sa.select(wanted.c.review_id)
    theirs = reviews.c.id.in_(ids.where(wanted.c.user_id == user_id))
    return theirs & reviews.c.id.not_in(ids.where(wanted.c.user_id != user_id))


async def erase_member(transaction: Transaction, user_id: int) -> None:
    for table in (followers, unread):
        await transaction.delete(table, table.c.user_id == user_id)
    # A puzzle's row stays, empty, so that its message can say so and its solvers keep their places.
    await transaction.connection.execute(puzzles.update().filter_by(user_id=user_id), WITHDRAWN)
    for table, own in _rows_of(user_id).values():
        await transaction.delete(table, own)


async def erase_server(transaction: Transaction, server_id: int) -> None:
    own = sa.select(puzzles.c.id).filter_by(server_id=server_id)
    await transaction.delete(solvers, solvers.c.puzzle_id.in_(own))
    for table in (puzzles, participants, assignments, coaches):
        await transaction.delete(table, table.c.server_id == server_id)
