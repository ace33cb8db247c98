"""A season is a stretch of the ledger. Its table follows the results, and ratings carry on."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import sqlalchemy as sa

from bot.club.dates import spelt_out
from bot.club.ledger.change import Change
from bot.club.ledger.closed_seasons import closed_seasons, kept_starts, reached_by
from bot.club.ledger.reader import IS_LIVE, IS_WAITING, LedgerReader
from bot.club.ratings.careers import packed_games, start_of
from bot.club.ratings.elo import PROVISIONAL_GAMES
from bot.club.ratings.replay import replayed, unpack_steps
from bot.club.standings import Standing, WinsDrawsLosses
from bot.club.values import NAME_LENGTH, Season, Start, State
from bot.errors import KibitzError
from bot.storage.database import count_rows, fetch_all
from bot.storage.tables import now, players, results, seasons, standings
from bot.text import one_line

CURRENT = "current"  # the name of the season that is still open
WHOLE_DAY = 2**31 - 1  # as a season's last result


@dataclass(frozen=True)
class Closing:
    """A season as it would be, if it were closed now."""

    season: Season
    games: int
    waiting: int  # results that join it if they are confirmed
    later: int  # games that open the next season


@dataclass(frozen=True)
class ClosingDraft:
    """What a preview's button closes."""

    season: tuple[str, int, int]  # its name, its last day and its minimum of games
    server: int

    async def close(self, change: Change) -> int:
        if self.server != change.server_id:
            raise KibitzError("That preview belongs to another server.")
        name, last_day, minimum_games = self.season
        return await close_season(change, name, date.fromordinal(last_day), minimum_games)


async def seasons_of(reader: LedgerReader) -> dict[str, int]:
    """The ids of the closed seasons by name, latest first."""
    return {season.name: season.id for season in reversed(await closed_seasons(reader))}


async def season_numbered(reader: LedgerReader, season_id: int) -> Season:
    """0 is the open one."""
    if not season_id:
        return Season(0, "This season", None, WHOLE_DAY, reader.settings.season_minimum)
    if season := next((s for s in await closed_seasons(reader) if s.id == season_id), None):
        return season
    raise KibitzError("This server has no such season. It may have been reopened.")


async def season_called(reader: LedgerReader, name: str) -> Season:
    closed = await seasons_of(reader)
    folded = {each.casefold(): season_id for each, season_id in closed.items()}
    season_id = closed.get(name) or folded.get(name.casefold())
    if season_id or name.casefold() == CURRENT:
        return await season_numbered(reader, season_id or 0)
    raise KibitzError(f"No closed season is called “{one_line(name)}”.")


async def closing(
    reader: LedgerReader, name: str, until: date | None = None, minimum_games: int | None = None
) -> Closing:
    """Without `until`, it ends with the day of its last game."""
    name, closed = await _free_name(reader, name), await closed_seasons(reader)
    is_open = (reader.own(results), *(~reached_by(season) for season in closed))
    latest = sa.select(sa.func.max(results.c.day)).where(*is_open, IS_LIVE)
    last_day = until.toordinal() if until else await reader.connection.scalar(latest) or 0
    last_id = WHOLE_DAY
    if last_day >= reader.settings.today.toordinal():  # the rest of today is the next season's
        newest = sa.select(sa.func.max(results.c.id)).where(reader.own(results))
        last_id = await reader.connection.scalar(newest) or 0
    minimum = reader.settings.season_minimum if minimum_games is None else minimum_games
    season = Season(0, name, last_day, last_id, minimum)
    counts, is_in_it = results.c.state == State.COUNTED.value, reached_by(season)
    if not (games := await count_rows(reader.connection, *is_open, counts, is_in_it)):
        when = f" up to {spelt_out(until)}" if until else ""
        raise KibitzError(
            f"No game has been recorded this season{when}, so there is nothing to archive."
        )
    waiting = await count_rows(reader.connection, *is_open, IS_WAITING, is_in_it)
    later = await count_rows(reader.connection, *is_open, counts, ~is_in_it)
    return Closing(season, games, waiting, later)


async def close_season(
    change: Change, name: str, until: date | None, minimum_games: int | None
) -> int:
    async with change.transaction.aside():
        season = (await closing(change, name, until, minimum_games)).season
    return await add_closed_season(change, season)


async def add_closed_season(change: Change, season: Season) -> int:
    row = {
        "name": season.name,
        "closed_at": now(),
        "last_day": season.last_day,
        "last_result_id": season.last_result_id,
        "minimum_games": season.minimum_games,
        "k": season.k,
        "tables": {},
        "is_closed": False,
    }
    [season_id] = await change.insert(seasons, [row])
    # It is closed by an edit, which the history shows and an undo takes back.
    await change.update(seasons, {season_id: {"is_closed": True}})
    return season_id


async def edit_season(
    change: Change,
    name: str,
    new_name: str | None = None,
    minimum_games: int | None = None,
    reopen: bool = False,
) -> Season:
    """The games of a reopened season join the one after it. Returns the season as it was."""
    season = await season_called(change, name)
    if not season.id:
        raise KibitzError("That season is still open. /club settings has its minimum of games.")
    wanted: dict[str, Any] = {"is_closed": not reopen}
    if new_name is not None:
        wanted["name"] = await _free_name(change, new_name, season.id)
    if minimum_games is not None:
        wanted["minimum_games"] = minimum_games
    await change.update(seasons, {season.id: wanted})
    if not change.has_edits:
        raise KibitzError(f"That leaves {season.name} as it is. Give what should change.")
    return season


async def _free_name(reader: LedgerReader, name: str, own_id: int = 0) -> str:
    name = one_line(name, NAME_LENGTH)
    if not name or (await seasons_of(reader)).get(name, own_id) != own_id:
        raise KibitzError("Give the season a name that no closed season has.")
    return name


async def season_table(reader: LedgerReader, season: Season, pool: str) -> list[Standing]:
    """Everyone who played in it, by their rating at its end."""
    closed = await closed_seasons(reader)
    earlier = closed[: [s.id for s in closed].index(season.id)] if season.id else closed
    query = sa.select(players, standings.c.steps).join(standings).where(reader.own(players))
    rows = await fetch_all(reader.connection, query.where(standings.c.pool == pool))
    kept = await kept_starts(reader, season.id, pool)
    fixed_k = reader.settings.fixed_k if season.k is None else season.k or None
    is_replayed = bool(kept) or fixed_k != reader.settings.fixed_k
    games = await packed_games(reader.connection, reader.server_id, pool) if is_replayed else []

    def table() -> list[Standing]:
        starts = {row.id: kept.get(row.id) or start_of(row, reader.settings, pool) for row in rows}
        steps = {row.id: row.steps for row in rows}
        if is_replayed:  # the stored careers have other starts, or another K
            afresh = {player_id: (start, b"") for player_id, start in starts.items()}
            careers = replayed(afresh, games, fixed_k)
            steps = {player_id: career["steps"] for player_id, career in careers.items()}
        listed = (row for row in rows if not (row.erased or row.is_visitor))
        found = (_standing(row, starts[row.id], steps[row.id], season, earlier) for row in listed)
        return _in_order(filter(None, found), season.stored.get(pool, ()))

    return await asyncio.to_thread(table)


def _in_order(found: Iterable[Standing], archive: Sequence[Sequence[Any]]) -> list[Standing]:
    stored = {player_id: rest for player_id, *rest in archive}
    table = []
    for standing in found:
        # An archive from schema 0001 keeps its ratings for as long as its games stand.
        kept = stored.get(standing.player_id)
        if kept and WinsDrawsLosses(*kept[2:]) == standing.record:
            standing = replace(standing, rating=kept[0], provisional=kept[1])
        table.append(standing)
    return sorted(table, key=lambda standing: (-standing.rating, standing.player_id))


def _standing(
    row: Any, start: Start, steps: bytes, season: Season, earlier: Sequence[Season]
) -> Standing | None:
    previous = rating = start.rating
    scores, gain, played = [], 0.0, 0
    for count, step in enumerate(unpack_steps(steps), start.games + 1):
        place = step.day, step.result_id
        if season.reaches(*place) and not any(s.reaches(*place) for s in reversed(earlier)):
            scores.append(step.score)
            gain, rating, played = gain + step.rating - previous, step.rating, count
        previous = step.rating
    if not scores:
        return None
    record, provisional = WinsDrawsLosses.of(scores), played < PROVISIONAL_GAMES
    return Standing(
        row.id, row.user_id, row.name, rating, record, provisional, gain=gain, tags=row.tags
    )
