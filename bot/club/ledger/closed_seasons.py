"""Where each closed season ends, and the starting ratings and K that it was closed with."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from bot.club.ledger.reader import LedgerReader, games_of
from bot.club.values import Player, Season, Start, State
from bot.storage.database import upsert
from bot.storage.tables import results, season_starts, seasons, standings

NEXT_RESULT = 2**31 - 1  # as an id: later than any so far


def reached_by(season: Season) -> sa.ColumnElement[bool]:
    """`Season.reaches`, as a condition."""
    if season.last_day is None:
        return results.c.id <= season.last_result_id
    return sa.tuple_(results.c.day, results.c.id) <= (season.last_day, season.last_result_id)


async def closed_seasons(reader: LedgerReader) -> list[Season]:
    """Earliest first."""
    columns = seasons.c["id", "name", "last_day", "last_result_id", "minimum_games", "k", "tables"]
    query = sa.select(*columns).where(reader.own(seasons), seasons.c.is_closed)
    found = [Season(*row) for row in await reader.connection.execute(query)]
    return sorted(found, key=lambda season: (season.last_day or 0, season.last_result_id))


async def closed_season_at(reader: LedgerReader, day: int, result_id: int) -> Season | None:
    return next((s for s in await closed_seasons(reader) if s.reaches(day, result_id)), None)


async def kept_starts(reader: LedgerReader, season_id: int, pool: str) -> dict[int, Start]:
    """By player: those that have been changed since the season closed."""
    query = season_starts.select().filter_by(season_id=season_id, pool=pool)
    return {row.player_id: Start(*row.start) for row in await reader.connection.execute(query)}


async def keep_starts(reader: LedgerReader, people: Sequence[Player]) -> None:
    """Call this before their starting ratings change. Each season keeps the first that it gets."""
    own = sa.select(seasons.c.id).where(reader.own(seasons))
    if season_ids := list(await reader.connection.scalars(own)):
        starts = await _starts(reader, people)
        rows = [start | {"season_id": season_id} for season_id in season_ids for start in starts]
        await upsert(reader.connection, season_starts, rows)


async def keep_k(reader: LedgerReader) -> None:
    """Call this before the server's K changes."""
    following = seasons.update().where(reader.own(seasons), seasons.c.k.is_(None))
    await reader.connection.execute(following, {"k": reader.settings.fixed_k or 0})


async def hand_over_starts(reader: LedgerReader, guest: Player, target: Player) -> list[Season]:
    """Before a merge. A season in which only the guest played keeps the guest's start.

    Returns those by whose end both had played, whose tables cannot stay as they are.
    """
    changed = {}
    for season in await closed_seasons(reader):
        for row in await _starts(reader, [guest]):
            pool = row["pool"]
            if not await _has_played(reader, target, pool, season):
                start = (await kept_starts(reader, season.id, pool)).get(guest.id, row["start"])
                row |= {"season_id": season.id, "player_id": target.id, "start": start}
                await upsert(reader.connection, season_starts, [row], update=("start",))
            elif await _has_played(reader, guest, pool, season):
                changed[season.id] = season
    return list(changed.values())


async def _has_played(reader: LedgerReader, player: Player, pool: str, season: Season) -> bool:
    """By its end."""
    counted = (results.c.state == State.COUNTED.value, results.c.pool == pool)
    return bool(await reader.results(games_of(player.id), *counted, reached_by(season), limit=1))


async def _starts(reader: LedgerReader, people: Sequence[Player]) -> list[dict[str, Any]]:
    """In each pool that they have played in."""
    by_id, default = {p.id: p for p in people if not p.is_visitor}, reader.settings.start_rating
    query = sa.select(standings.c.player_id, standings.c.pool).where(
        standings.c.player_id.in_(by_id)
    )
    return [
        {"player_id": player_id, "pool": pool, "start": by_id[player_id].start(pool, default)}
        for player_id, pool in await reader.connection.execute(query)
    ]
