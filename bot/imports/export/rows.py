"""What an export holds, as it is read from the ledger."""

import sqlalchemy as sa

from bot.club.ledger.closed_seasons import closed_seasons, kept_starts, reached_by
from bot.club.ledger.reader import IS_ENTERED, LedgerReader
from bot.club.ratings.careers import load_rows
from bot.club.ratings.replay import unpack_steps
from bot.club.seasons import WHOLE_DAY
from bot.club.settings import MAIN_POOL
from bot.club.standings import known_players, leaderboard
from bot.club.values import State
from bot.imports.batch import ClosedSeason, SeasonStart
from bot.imports.export.files import COLUMNS, ExportedPlayer, ExportedResults
from bot.imports.match.recorded import pack_rows
from bot.scoring.rounding import whole
from bot.storage.database import fetch_parts
from bot.storage.tables import results


async def exported_results(reader: LedgerReader) -> ExportedResults:
    """In replay order, which an import keeps."""
    query = sa.select(*results.c[COLUMNS]).where(reader.own(results), IS_ENTERED)
    query = query.order_by(results.c.day, results.c.id)
    parts = await fetch_parts(reader.connection, query, pack_rows)
    return ExportedResults(reader.settings, await reader.players(), parts)


async def exported_roster(reader: LedgerReader) -> list[ExportedPlayer]:
    ratings = {row.player_id: whole(row.rating) for row in await leaderboard(reader, MAIN_POOL)}
    people = await known_players(reader)
    merged_into = {player.id: player.merged_into for player in people}
    unmerged = (player for player in people if not player.merged_into)
    listed = {p.id: ExportedPlayer(p, ratings.get(p.id), [], {}) for p in unmerged}
    for alias in (player for player in people if player.merged_into and not player.erased):
        own = alias.id
        while following := merged_into.get(own):
            own = following
        if own in listed:
            listed[own].earlier_names.append(alias.name)
    for pool in reader.settings.pools:
        marked = {p.id: last for p in people if (last := tuple(p.start(pool, 0).includes))}
        for row in await load_rows(reader.connection, pool, marked.keys() & listed.keys()):
            included = sum(step[:2] <= marked[row.id] for step in unpack_steps(row.steps))
            listed[row.id].games_included[pool] = included
    return list(listed.values())


async def exported_seasons(reader: LedgerReader) -> list[ClosedSeason]:
    """Ids mean nothing in another server, so a season ends after so many games of its last day."""
    found = []
    counted = (reader.own(results), results.c.state == State.COUNTED.value)
    for season in await closed_seasons(reader):
        latest = sa.select(sa.func.max(results.c.day)).where(*counted, reached_by(season))
        last_day = season.last_day or await reader.connection.scalar(latest) or 1
        games = None
        if season.last_result_id != WHOLE_DAY:
            that_day = sa.select(sa.func.count()).where(*counted, results.c.day == last_day)
            games = await reader.connection.scalar(that_day.where(reached_by(season)))
        starts = await _season_starts(reader, season.id)
        closed = ClosedSeason(season.name, last_day, games, season.minimum_games, starts, season.k)
        found.append(closed)
    return found


async def _season_starts(reader: LedgerReader, season_id: int) -> list[SeasonStart]:
    found = []
    for pool in reader.settings.pools:
        kept = await kept_starts(reader, season_id, pool)
        for row in await load_rows(reader.connection, pool, kept):
            rating, games, last = kept[row.id]
            included = sum(step[:2] <= tuple(last) for step in unpack_steps(row.steps))
            if row.steps:
                found.append(SeasonStart(row.name, row.user_id, pool, rating, games, included))
    return found
