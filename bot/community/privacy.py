"""What opting in, puzzles and coaching hold about a member or a server, and erasing it."""

from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.community.participants import as_student_or_coach
from bot.storage.database import count_rows
from bot.storage.tables import WITHDRAWN, assignments, coaches, participants, puzzles, solvers
from bot.storage.transaction import Transaction


@dataclass(frozen=True)
class CommunityData:
    servers: int  # in which they have opted in
    puzzles: int
    puzzles_tried: int
    coaches: int
    students: int
    assignments: int


async def data_of(connection: AsyncConnection, user_id: int) -> CommunityData:
    return CommunityData(
        servers=await count_rows(connection, participants.c.user_id == user_id),
        puzzles=await count_rows(connection, puzzles.c.user_id == user_id),
        puzzles_tried=await count_rows(connection, solvers.c.user_id == user_id),
        coaches=await count_rows(connection, coaches.c.user_id == user_id),
        students=await count_rows(connection, coaches.c.coach_id == user_id),
        assignments=await count_rows(connection, as_student_or_coach(assignments, user_id)),
    )


async def erase_member(transaction: Transaction, user_id: int) -> None:
    # A puzzle's row stays, empty, so that its message can say so and its solvers keep their places.
    await transaction.connection.execute(puzzles.update().filter_by(user_id=user_id), WITHDRAWN)
    for table in (assignments, coaches):
        await transaction.delete(table, as_student_or_coach(table, user_id))
    for table in (participants, solvers):
        await transaction.delete(table, table.c.user_id == user_id)


async def erase_server(transaction: Transaction, server_id: int) -> None:
    own = sa.select(puzzles.c.id).filter_by(server_id=server_id)
    await transaction.delete(solvers, solvers.c.puzzle_id.in_(own))
    for table in (puzzles, participants, assignments, coaches):
        await transaction.delete(table, table.c.server_id == server_id)
