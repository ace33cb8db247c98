"""Where each closed season ends, and the starting ratings and K that it was closed with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from bot.club.ledger.reader import LedgerReader, games_of
from bot.club.values import Player, Start, State
from bot.storage.database import upsert
from bot.storage.tables import results, season_starts, seasons, standings

NEXT_RESULT = 2**31 - 1  # as an id: later than any so far


@dataclass(frozen=True)
class Season:
    id: int  # 0 while it is open
    name: str
    last_day: int | None  # None for one that schema 0001 closed, which the id alone ends
    last_result_id: int
    minimum_games: int
    k: float | None = None  # None while it is the server's, and 0 if it was not fixed
    stored: Mapping[str, Any] = field(default_factory=dict)  # its tables, from schema 0001

    def reaches(self, day: int, result_id: int) -> bool:
        """A game belongs to the first season that reaches it."""
        if self.last_day is None:
            return result_id <= self.last_result_id
        return (day, result_id) <= (self.last_day, self.last_result_id)

    def reach(self) -> sa.ColumnElement[bool]:
        if self.last_day is None:
            return results.c.id <= self.last_result_id
        return sa.tuple_(results.c.day, results.c.id) <= (self.last_day, self.last_result_id)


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
    return bool(await reader.results(games_of(player.id), *counted, season.reach(), limit=1))


async def _starts(reader: LedgerReader, people: Sequence[Player]) -> list[dict[str, Any]]:
    """In each pool that they have played in."""
    by_id, default = {player.id: player for player in people}, reader.settings.start_rating
    query = sa.select(standings.c.player_id, standings.c.pool).where(
        standings.c.player_id.in_(by_id)
    )
    return [
        {"player_id": player_id, "pool": pool, "start": by_id[player_id].start(pool, default)}
        for player_id, pool in await reader.connection.execute(query)
    ]
