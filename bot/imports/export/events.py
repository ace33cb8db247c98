"""A club's tournaments, ladders and teams, as parcels for its workbook."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from bot.club.ledger.reader import LedgerReader
from bot.club.values import State
from bot.imports.parcels import Parcel, event_mark, team_mark
from bot.storage.database import fetch_all
from bot.storage.tables import (
    boards,
    entrants,
    ladder_steps,
    match_boards,
    matches,
    results,
    rounds,
    squads,
    team_events,
    teams,
    tournaments,
)
from bot.tournaments.boards.states import LADDER, EntryState, EventState

# What means nothing in another server.
LEFT_BEHIND = ("server_id", "channel_id", "revision", "shown_revision")
PLAYER_COLUMNS = {
    entrants.name: ("player_id",),
    teams.name: ("captain_id",),
    squads.name: ("player_id",),
    match_boards.name: ("home_id", "away_id"),
}
_Rows = list[dict[str, Any]]


async def exported_parcels(reader: LedgerReader) -> list[Parcel]:
    stands = tournaments.c.state != EventState.UNDONE.value
    found = [await _event(reader, row) for row in await _rows(reader, tournaments, stands)]
    return found + await _teams(reader)


def players_in(parcels: list[Parcel]) -> set[int]:
    rows = (
        (t, row) for parcel in parcels for t in PLAYER_COLUMNS for row in parcel.tables.get(t, ())
    )
    return {row[column] for table, row in rows for column in PLAYER_COLUMNS[table] if row[column]}


async def _rows(reader: LedgerReader, table: sa.Table, *wanted: sa.ColumnElement[bool]) -> _Rows:
    query = table.select().where(reader.own(table), *wanted).order_by(table.c.id)
    return [_portable(row._asdict()) for row in await fetch_all(reader.connection, query)]


def _portable(row: Mapping[str, Any]) -> dict[str, Any]:
    kept = {column: value for column, value in row.items() if column not in LEFT_BEHIND}
    return {k: v.isoformat() if isinstance(v, datetime) else v for k, v in kept.items()}


async def _event(reader: LedgerReader, event: dict[str, Any]) -> Parcel:
    def its(table: sa.Table) -> sa.ColumnElement[bool]:
        return table.c.tournament_id == int(event["id"])

    # A ladder's order is replayed with those who have left it too.
    is_entered = (
        sa.true() if event["system"] == LADDER else entrants.c.state != EntryState.REMOVED.value
    )
    published = sa.select(rounds.c.id).where(its(rounds), rounds.c.is_published)
    is_shown = (its(boards), boards.c.is_listed, boards.c.round_id.in_(published))
    shown = sa.select(boards.c.id).where(*is_shown)
    counted = sa.select(results.c.board_id, results.c.id).where(
        results.c.board_id.in_(shown), results.c.state + "" == State.COUNTED.value
    )
    settled: dict[int, int] = dict((await reader.connection.execute(counted)).all())
    is_on_them = ladder_steps.c.board_id.is_(None) | ladder_steps.c.board_id.in_(shown)
    series = reader.settings.series.get(event["series"])
    tables = {
        tournaments.name: [event | {"series_rules": series and series.model_dump()}],
        entrants.name: await _rows(reader, entrants, its(entrants), is_entered),
        rounds.name: await _rows(reader, rounds, its(rounds), rounds.c.is_published),
        boards.name: [
            row | {"result_id": settled.get(row["id"])}
            for row in await _rows(reader, boards, *is_shown)
        ],
        ladder_steps.name: await _rows(
            reader, ladder_steps, its(ladder_steps), ladder_steps.c.is_listed, is_on_them
        ),
    }
    return Parcel(event["name"], [event_mark(event["name"], event["day"])], tables)


async def _teams(reader: LedgerReader) -> list[Parcel]:
    tables = {t.name: await _rows(reader, t, t.c.is_listed) for t in (teams, team_events, matches)}
    own = sa.select(teams.c.id).where(reader.own(teams), teams.c.is_listed)
    tables[squads.name] = await _rows(reader, squads, squads.c.is_listed, squads.c.team_id.in_(own))
    own = sa.select(matches.c.id).where(reader.own(matches), matches.c.is_listed)
    tables[match_boards.name] = await _rows(reader, match_boards, match_boards.c.match_id.in_(own))
    marks = [team_mark(row["name"]) for row in tables[teams.name]]
    return [Parcel("The teams and their matches", marks, tables)] * bool(marks)
