"""Keep the stored standings equal to a replay of the ledger, redoing only what a change touches."""

from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club.ratings.replay import BEGINNING, pack_games, replayed, steps_before
from bot.club.settings import UNRATED, ClubSettings
from bot.club.values import Player, Start, State
from bot.runtime.processes import Runner, in_thread
from bot.storage.database import batches, fetch_parts, upsert
from bot.storage.tables import players, results, standings
from bot.storage.transaction import Transaction

_MOST_UNDER_THE_LOCK = 10_000  # games, which take some tens of milliseconds
_BYTES_A_GAME = 4  # to replay one costs about as much as to read so many
_STANDINGS_AT_ONCE = 200  # each holds a whole career
_FIGURES = [column for column in standings.c if not column.primary_key]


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


def start_of(row: Any, settings: ClubSettings, pool: str) -> Start:
    player = Player(
        row.id,
        row.name,
        start_rating=row.start_rating,
        prior_games=row.prior_games,
        pool_starts=row.pool_starts,
        is_visitor=row.is_visitor,
    )
    return player.start(pool, settings.start_rating)


async def load_rows(connection: AsyncConnection, pool: str, ids: Collection[int]) -> list[Any]:
    """Players with their standing in a pool, which is null before their first game."""
    in_pool = (standings.c.player_id == players.c.id) & (standings.c.pool == pool)
    query = sa.select(players, *_FIGURES).outerjoin(standings, in_pool)
    rows: list[Any] = []
    for batch in batches(list(ids)):
        rows += await connection.execute(query.where(players.c.id.in_(batch)))
    return rows


async def everything(connection: AsyncConnection, server_id: int) -> dict[str, Stale]:
    own = players.c.server_id == server_id
    played = sa.select(results.c.pool).where(results.c.server_id == server_id).distinct()
    stale = {pool: Stale(BEGINNING) for pool in await connection.scalars(played) if pool != UNRATED}
    ranked = sa.select(standings.c.pool, players.c.id).join(players).where(own)
    for pool, player_id in await connection.execute(ranked):
        stale.setdefault(pool, Stale(BEGINNING)).player_ids.add(player_id)
    return stale


async def refresh(
    transaction: Transaction,
    run: Runner,
    server_id: int,
    settings: ClubSettings,
    pool: str,
    stale: Stale,
) -> list[Movement]:
    connection, query = transaction.connection, _games_since(server_id, pool, stale.since)
    involved, games = set(stale.player_ids), 0

    def keep(part: Sequence[Any]) -> bytes:
        nonlocal games
        games += len(part)
        involved.update(player_id for game in part for player_id in game[2:4])
        return pack_games(part)

    is_long = await connection.scalar(query.offset(_MOST_UNDER_THE_LOCK).limit(1)) is not None
    async with transaction.aside() if is_long else nullcontext():
        parts = await fetch_parts(connection, query, keep)
        rows = await load_rows(connection, pool, involved)
        earlier = {
            r.id: (start_of(r, settings, pool), steps_before(r.steps, stale.since)) for r in rows
        }
        work = run if is_long else in_thread
        latest = await work(games * _BYTES_A_GAME, replayed, earlier, parts, settings.fixed_k)
    await _store(transaction, pool, rows, latest)
    moved = []
    for row in rows:
        start = earlier[row.id][0].rating
        before = start if row.rating is None else row.rating
        after = latest[row.id]["rating"] if row.id in latest else start
        if before != after and row.merged_into is None and not row.erased:
            moved.append(Movement(row.name, pool, before, after))
    return moved


async def packed_games(connection: AsyncConnection, server_id: int, pool: str) -> list[bytes]:
    """All that count, in replay order."""
    return await fetch_parts(connection, _games_since(server_id, pool, BEGINNING), pack_games)


def _games_since(server_id: int, pool: str, place: tuple[int, int]) -> sa.Select[Any]:
    columns = results.c
    return (
        sa.select(columns.day, columns.id, columns.first_id, columns.second_id, columns.score)
        .where(
            columns.server_id == server_id,
            columns.pool == pool,
            sa.tuple_(columns.day, columns.id) >= place,
            # Written so that the index by replay order is the only one that helps.
            columns.state.concat("") == State.COUNTED.value,
        )
        .order_by(columns.day, columns.id)
    )


async def _store(
    transaction: Transaction, pool: str, rows: Sequence[Any], latest: dict[int, dict[str, Any]]
) -> None:
    connection, names = transaction.connection, [column.name for column in _FIGURES]
    async for part in transaction.slices(rows, _STANDINGS_AT_ONCE):
        changed = [
            {"player_id": row.id, "pool": pool, **new}
            for row in part
            if (new := latest.get(row.id)) and any(getattr(row, k) != v for k, v in new.items())
        ]
        await upsert(connection, standings, changed, update=names)
        if emptied := [row.id for row in part if row.games is not None and row.id not in latest]:
            gone = standings.c.player_id.in_(emptied) & (standings.c.pool == pool)
            await connection.execute(standings.delete().where(gone))
