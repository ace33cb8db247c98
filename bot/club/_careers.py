"""Keep the stored standings equal to a replay of the ledger, redoing only what a change touches."""

import asyncio
import struct
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club.settings import ClubSettings
from bot.club.values import State
from bot.ratings.replay import Career, Played, Step, replay
from bot.storage.database import batches, fetch_all, upsert
from bot.storage.tables import players, results, standings

_STEP = struct.Struct("<iqdd")
BEGINNING = (0, 0)


@dataclass
class Stale:
    """Where a pool's standings stop being right, and who may have lost a game from there on."""

    since: tuple[int, int]  # day, result id
    player_ids: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class Movement:
    name: str
    pool: str
    before: float
    after: float


def unpack_steps(packed: bytes | None) -> list[Step]:
    return list(map(Step._make, _STEP.iter_unpack(packed or b"")))


def start_of(row: Any, settings: ClubSettings) -> float:
    return float(settings.start_rating if row.start_rating is None else row.start_rating)


async def load_rows(connection: AsyncConnection, pool: str, ids: Collection[int]) -> list[Any]:
    """Players with their standing in a pool, which is null before their first game."""
    in_pool = (standings.c.player_id == players.c.id) & (standings.c.pool == pool)
    query = sa.select(players, standings.c.rating, standings.c.steps).outerjoin(standings, in_pool)
    rows: list[Any] = []
    for batch in batches(list(ids)):
        rows += await connection.execute(query.where(players.c.id.in_(batch)))
    return rows


async def refresh(
    connection: AsyncConnection, server_id: int, settings: ClubSettings, pool: str, stale: Stale
) -> list[Movement]:
    columns = results.c
    games = await fetch_all(
        connection,
        sa.select(
            columns.day, columns.id, columns.first_id, columns.second_id, columns.score
        ).where(
            columns.server_id == server_id,
            columns.pool == pool,
            sa.tuple_(columns.day, columns.id) >= stale.since,
            # Written so that the index by replay order is the only one that helps.
            columns.state.concat("") == State.COUNTED.value,
        ),
    )
    involved = await asyncio.to_thread(lambda: {id_ for game in games for id_ in game[2:4]})
    rows = await load_rows(connection, pool, involved | stale.player_ids)

    def replayed() -> tuple[dict[int, float], list[dict[str, Any]]]:
        careers = {
            row.id: Career(start_of(row, settings), _steps_before(row.steps, stale)) for row in rows
        }
        replay(careers, map(Played._make, games), settings.fixed_k)
        ratings = {id_: career.rating for id_, career in careers.items()}
        return ratings, [_standing(id_, pool, c) for id_, c in careers.items() if c.steps]

    ratings, updated = await asyncio.to_thread(replayed)
    await upsert(
        connection, standings, updated, update=[c.name for c in standings.c if not c.primary_key]
    )
    for emptied in batches(list(ratings.keys() - {row["player_id"] for row in updated})):
        gone = standings.c.player_id.in_(emptied) & (standings.c.pool == pool)
        await connection.execute(standings.delete().where(gone))
    before = {row.id: start_of(row, settings) if row.rating is None else row.rating for row in rows}
    return [
        Movement(row.name, pool, before[row.id], ratings[row.id])
        for row in rows
        if before[row.id] != ratings[row.id] and row.merged_into is None
    ]


def _steps_before(packed: bytes | None, stale: Stale) -> list[Step]:
    steps = []
    for step in _STEP.iter_unpack(packed or b""):
        if step[:2] >= stale.since:
            break
        steps.append(Step._make(step))
    return steps


def _standing(player_id: int, pool: str, career: Career) -> dict[str, Any]:
    scores = [step.score for step in career.steps]
    return {
        "player_id": player_id,
        "pool": pool,
        "rating": career.rating,
        "games": len(scores),
        "wins": scores.count(1),
        "draws": scores.count(0.5),
        "last_day": career.steps[-1].day,
        "steps": b"".join([_STEP.pack(*step) for step in career.steps]),
    }
