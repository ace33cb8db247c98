"""A repertoire's cards: made for a slip or as a drill reaches them, and kept in step with it."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import chess
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.openings.repertoire.repertoire import Departure, Repertoire
from bot.storage.database import batches
from bot.storage.tables import cards, now
from bot.training.deck import LEARNT_DAYS, CardSource, add_card
from bot.training.habit import SET_SIZE
from bot.training.other_exercises import PreparedMove
from bot.training.piles import Pile


@dataclass(frozen=True)
class Drilled:
    positions: int
    tried: int
    learnt: int
    due: int


def _cards_of(member: int, colour: chess.Color) -> sa.ColumnElement[bool]:
    return (cards.c.user_id == member) & Pile.of_repertoire(colour).rows


def _positions(repertoire: Repertoire) -> dict[str, str]:
    """Keys, by how a card is filed."""
    return {PreparedMove.position_at(key): key for key in repertoire.questions}


async def drilled(connection: AsyncConnection, member: int, repertoire: Repertoire) -> Drilled:
    """For a coach's part, a card that takes another move too shows nothing."""
    choices = cards.c.exercise["choices"].label("choices")
    query = sa.select(*cards.c["position", "tried_at", "stability", "due_at"], choices)
    found = await connection.execute(query.where(_cards_of(member, repertoire.colour)))
    positions, moment = _positions(repertoire), now()
    rows = [row for row in found if row.position in positions]
    rows = [
        row for row in rows if repertoire.moves[positions[row.position]].keys() >= {*row.choices}
    ]
    return Drilled(
        len(positions),
        tried=sum(row.tried_at is not None for row in rows),
        learnt=sum(row.stability >= LEARNT_DAYS for row in rows),
        due=sum(row.due_at is not None and row.due_at <= moment for row in rows),
    )


async def deal(
    connection: AsyncConnection, member: int, repertoire: Repertoire, met: Counter[str]
) -> None:
    """So that a set's worth of new cards is waiting: those most `met`, and then line by line."""
    own = sa.select(cards.c.position, cards.c.due_at).where(_cards_of(member, repertoire.colour))
    rows = (await connection.execute(own)).all()
    known = {row.position for row in rows}
    wanted = max(0, SET_SIZE - sum(row.due_at is None for row in rows))
    unseen = (key for position, key in _positions(repertoire).items() if position not in known)
    for key in sorted(unseen, key=lambda key: -met[key])[:wanted]:
        # Of one date, so that they come in the order in which they were made.
        await add_card(
            connection, member, repertoire.question(key), CardSource(datetime(1970, 1, 1))
        )


async def note_slip(
    connection: AsyncConnection, member: int, repertoire: Repertoire, slip: Departure, at: datetime
) -> None:
    """Its card is due now, unless they have tried it since the game came in."""
    question = repertoire.question(slip.line.positions[slip.plies], slip.line.moves[slip.plies])
    card_id = await add_card(connection, member, question, CardSource(at))
    is_untried = cards.c.tried_at.is_(None) | (cards.c.tried_at < at)
    own = cards.update().where(cards.c.id == card_id, is_untried)
    await connection.execute(own, {"exercise": question.to_json(), "due_at": now()})


async def bring_in_step(connection: AsyncConnection, member: int, repertoire: Repertoire) -> None:
    """A position that stays keeps its history, unless all of its moves have changed."""
    own = sa.select(*cards.c["id", "position", "exercise", "due_at"])
    rows = (await connection.execute(own.where(_cards_of(member, repertoire.colour)))).all()
    positions, gone = _positions(repertoire), []
    for row in rows:
        old, key = PreparedMove(**row.exercise), positions.get(row.position)
        if not (key and row.due_at) or repertoire.moves[key].keys().isdisjoint(old.choices):
            gone.append(row.id)
        elif (new := repertoire.question(key, old.slip)) != old:
            values: dict[str, Any] = {"exercise": new.to_json()}
            await connection.execute(cards.update().filter_by(id=row.id), values)
    for some in batches(gone):
        await connection.execute(cards.delete().where(cards.c.id.in_(some)))
