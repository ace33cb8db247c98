"""A workbook's parcels become this server's events and teams, with new ids throughout."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import accumulate, starmap
from typing import Any

import sqlalchemy as sa

from bot.club.ledger.change import Change
from bot.club.ledger.reader import LedgerReader
from bot.errors import KibitzError
from bot.imports.export.events import LEFT_BEHIND, PLAYER_COLUMNS
from bot.imports.parcels import Cargo, Parcel, event_mark, team_mark
from bot.ladders.steps import StepKind
from bot.ladders.store import load_ladder
from bot.storage.tables import (
    TEAM_TABLES,
    TOURNAMENT_TABLES,
    boards,
    entrants,
    ladder_steps,
    match_boards,
    results,
    rounds,
    team_events,
    teams,
    tournaments,
)
from bot.teams.store import load_teams
from bot.tournaments.boards.states import LADDER, EntryState, EventState
from bot.tournaments.store import load

_NAMES_AN_ENTRANT = (StepKind.CHALLENGE, StepKind.MERGE)  # by its figure


async def marks_in(reader: LedgerReader) -> set[str]:
    stands = (reader.own(tournaments), tournaments.c.state != EventState.UNDONE.value)
    events = await reader.connection.execute(
        sa.select(*tournaments.c["name", "day"]).where(*stands)
    )
    named = sa.select(teams.c.name).where(reader.own(teams), teams.c.is_listed)
    team_names = await reader.connection.scalars(named)
    return {*starmap(event_mark, events), *map(team_mark, team_names)}


async def unpack(
    change: Change, cargo: Cargo, player_ids: Sequence[int], found: Mapping[str, int]
) -> None:
    """`found` has the ledger's result for each game, by place."""
    pairs = zip(cargo.players, player_ids, strict=True)
    people = {number: player_id for numbers, player_id in pairs for number in numbers}
    games = {number: found[place] for place, number in cargo.results.items() if place in found}
    unpacker = _Unpacker(change, people, games)
    for parcel in map(Parcel._make, cargo.parcels):
        await unpacker.unpack(parcel)
        await change.transaction.give_way()


def _undone(table: sa.Table, parcel: Parcel) -> dict[str, Any]:
    """Each row comes in as it would be once undone, and an edit makes it stand."""
    if table is tournaments:
        return {"state": EventState.UNDONE.value}
    if table is entrants and not parcel.tables.get(rounds.name):  # else they go with their event
        return {"state": EntryState.REMOVED.value}
    if table is match_boards:
        return {"marks": None}
    return {flag: False for flag in ("is_listed", "is_published") if flag in table.c}


class _Unpacker:
    def __init__(
        self, change: Change, player_ids: Mapping[int, int], result_ids: Mapping[int, int]
    ) -> None:
        """Both are by the workbook's numbers."""
        self._change, self._players, self._results = change, player_ids, result_ids
        self._numbers = sorted(result_ids)
        self._latest = [0, *accumulate((result_ids[number] for number in self._numbers), max)]
        self._ids = defaultdict[str, dict[int, int]](dict)  # by table, and then by the old id
        self._groups: dict[int, int] = {}

    async def unpack(self, parcel: Parcel) -> None:
        try:
            for table in (*TOURNAMENT_TABLES, *TEAM_TABLES):
                await self._add(table, parcel.tables.get(table.name, []), _undone(table, parcel))
            for row in parcel.tables.get(tournaments.name, ()):
                await self._finish_event(row, parcel.tables[boards.name])
            if teams.name in parcel.tables:
                await load_teams(self._change)  # a fault shows now, and not at every later command
        except (LookupError, TypeError, ValueError, sa.exc.StatementError) as error:
            raise KibitzError(
                f"“{parcel.title}” cannot be read from that workbook, so nothing was recorded. "
                "Export the club again, with all of its sheets."
            ) from error

    async def _add(
        self, table: sa.Table, rows: Sequence[Mapping[str, Any]], undone: dict[str, Any]
    ) -> None:
        new = [self._row(table, row) for row in rows]
        if table is rounds:  # only the latest is still to be posted, and to be kept to its deadline
            new = [row | {"published_at": None} for row in new[:-1]] + new[-1:]
        ids = await self._change.insert(table, [row | undone for row in new])
        self._ids[table.name].update(zip((row["id"] for row in rows), ids, strict=True))
        standing = {own: {k: row[k] for k in undone} for own, row in zip(ids, new, strict=True)}
        await self._change.update(table, standing if undone else {})

    def _row(self, table: sa.Table, row: Mapping[str, Any]) -> dict[str, Any]:
        columns = (c for c in table.c if c.name in row and c.name not in ("id", *LEFT_BEHIND))
        new = {column.name: self._value(table, column, row[column.name]) for column in columns}
        if table is ladder_steps and row["kind"] in _NAMES_AN_ENTRANT and row["figure"]:
            new["figure"] = self._ids[entrants.name][row["figure"]]
        elif table is team_events:
            new["team_ids"] = [self._ids[teams.name][own] for own in row["team_ids"]]
        return new

    def _value(self, table: sa.Table, column: sa.Column[Any], value: Any) -> Any:
        if value is None:
            return None
        if column.name in PLAYER_COLUMNS.get(table.name, ()):
            return self._players[value]
        for key in column.foreign_keys:
            return self._ids[key.column.table.name][value]
        if column.name == "result_id":
            return self._results.get(value)  # one that did not count has not come along
        if column.name == "last_result_id":
            return self._latest[bisect_right(self._numbers, value)]
        return datetime.fromisoformat(value) if isinstance(column.type, sa.DateTime) else value

    async def _finish_event(self, row: Mapping[str, Any], its_boards: Sequence[Any]) -> None:
        """What names its own entrants, its sections and its results."""
        change, entered = self._change, self._ids[entrants.name]
        event_id = self._ids[tournaments.name][row["id"]]
        own = {
            "apart": [
                [entered[a], entered[b]] for a, b in row["apart"] if {a, b} <= entered.keys()
            ],
            "last_accelerated": entered.get(row["last_accelerated"]),
            "group_id": row["group_id"] and self._groups.setdefault(row["group_id"], event_id),
        }
        await change.connection.execute(tournaments.update().filter_by(id=event_id), own)
        played = (board for board in its_boards if board["result_id"] in self._results)
        placed = {
            self._results[b["result_id"]]: {"board_id": self._ids[boards.name][b["id"]]}
            for b in played
        }
        await change.update(results, placed)
        if row["series_rules"] and row["series"] not in change.settings.series:
            await change.configure(
                series={**change.settings.series, row["series"]: row["series_rules"]}
            )
        await (load_ladder if row["system"] == LADDER else load)(change, event_id)
