"""The parts that a member's repertoires are made of."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import chess
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import KibitzError
from bot.games.positions import KEY_LENGTH
from bot.openings.repertoire.chapters import MOST_PLIES, Chapter
from bot.openings.repertoire.repertoire import Repertoire
from bot.storage.packed_json import packed, unpacked
from bot.storage.tables import coaches, repertoire_parts

MOST_PARTS, _MOST_BYTES = 25, 2_000_000  # for one colour; the bytes are compressed


@dataclass(frozen=True)
class RepertoirePart:
    id: int
    title: str
    plies: int
    source: str | None
    coach_id: int | None
    coach_name: str | None


def parts_of(member: int, colour: chess.Color) -> sa.ColumnElement[bool]:
    return (repertoire_parts.c.user_id == member) & (repertoire_parts.c.is_white == colour)


async def list_parts(
    connection: AsyncConnection, which: sa.ColumnElement[bool]
) -> list[RepertoirePart]:
    keys = ("server_id", "user_id", "coach_id")
    by_its_coach = sa.and_(*(coaches.c[key] == repertoire_parts.c[key] for key in keys))
    query = sa.select(
        *repertoire_parts.c["id", "title", "plies", "source", "coach_id"], coaches.c.coach_name
    )
    query = query.select_from(repertoire_parts.outerjoin(coaches, by_its_coach)).where(which)
    rows: Any = await connection.execute(query.order_by(repertoire_parts.c.id))
    return [RepertoirePart(*row) for row in rows]


async def load(
    connection: AsyncConnection, colour: chess.Color, which: sa.ColumnElement[bool]
) -> Repertoire:
    query = sa.select(repertoire_parts.c.content).where(which).order_by(repertoire_parts.c.id)
    contents = list(await connection.scalars(query))
    return (
        await asyncio.to_thread(_repertoire, colour, contents)
        if contents
        else Repertoire(colour, [])
    )


def _repertoire(colour: chess.Color, contents: Sequence[bytes]) -> Repertoire:
    stored = (chapter for content in contents for chapter in unpacked(content)["chapters"])
    return Repertoire(colour, list(map(Chapter.from_json, stored)))


def content_of(colour: chess.Color, chapters: Sequence[Chapter]) -> dict[str, Any]:
    """The columns that hold them."""
    content = packed({"chapters": [vars(chapter) for chapter in chapters]})
    chosen = " ".join(position + move for position, move in Repertoire(colour, chapters).chosen)
    plies = sum(len(chapter.moves) for chapter in chapters)
    return {"content": content, "chosen": chosen, "plies": plies}


def chosen_in(column: str) -> set[tuple[str, str]]:
    """As `Repertoire.chosen`."""
    return {(each[:KEY_LENGTH], each[KEY_LENGTH:]) for each in column.split()}


async def add_part(connection: AsyncConnection, row: dict[str, Any]) -> None:
    """It takes the place of one that is the same, or from the same source and the same hand."""
    own, columns = parts_of(row["user_id"], row["is_white"]), repertoire_parts.c
    is_outdated = columns.content == row["content"]
    if row["source"]:
        is_outdated |= columns.source == row["source"]
    by_the_same = columns.coach_id == row["coach_id"]
    await connection.execute(repertoire_parts.delete().where(own, is_outdated, by_the_same))
    await connection.execute(repertoire_parts.insert(), row)
    sizes = (
        sa.func.count(),
        sa.func.sum(columns.plies),
        sa.func.sum(sa.func.length(columns.content)),
    )
    count, plies, size = (await connection.execute(sa.select(*sizes).where(own))).one()
    if count > MOST_PARTS or plies > MOST_PLIES or size > _MOST_BYTES:
        raise KibitzError(
            f"That does not fit: a repertoire for one colour holds {MOST_PARTS} parts, "
            f"{MOST_PLIES:,} half-moves and {_MOST_BYTES // 10**6} MB. A part has to go first."
        )


async def release_parts(connection: AsyncConnection, which: sa.ColumnElement[bool]) -> None:
    """When coaching ends, what the coach set stays with the student as their own."""
    values = {"server_id": None, "coach_id": None, "source": None}
    set_by_a_coach = repertoire_parts.update().where(
        which, repertoire_parts.c.coach_id.is_not(None)
    )
    await connection.execute(set_by_a_coach, values)
