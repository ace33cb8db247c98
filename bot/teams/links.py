"""What a ledger asks about teams, and what no change, and so no undo, may do to them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from bot.club.ledger.reader import IS_LIVE
from bot.club.values import name_key
from bot.errors import KibitzError
from bot.ladders.links import BoardAndLadderLinks
from bot.storage.database import count_rows
from bot.storage.tables import (
    TEAM_TABLES,
    match_boards,
    matches,
    metadata,
    players,
    results,
    squads,
    team_events,
    teams,
)
from bot.tournaments.boards.lookup import ServerBoards


class ServerBoardsAndTeams(ServerBoards):
    tables: Sequence[sa.Table] = (*ServerBoards.tables, *TEAM_TABLES)
    has_entered = sa.or_(
        ServerBoards.has_entered,
        sa.exists().where(squads.c.player_id == players.c.id, squads.c.is_listed),
        *(sa.exists().where(side == players.c.id) for side in match_boards.c["home_id", "away_id"]),
    )

    async def described(self, edit: Any, names: Mapping[int, str]) -> str:
        if (table := metadata.tables[edit.subject]) not in TEAM_TABLES:
            return await super().described(edit, names)
        row, is_listed = await self._row(table, edit.row_id), edit.after.get("is_listed")
        said = {True: "set up", False: "taken away", None: "changed"}[is_listed]
        if table is squads:
            team = await self._row(teams, row.team_id)
            return f"{team.name}, {names[row.player_id]}: {'joins' if is_listed else 'leaves'}"
        if table is match_boards:
            return f"{await self._match(row.match_id)}, board {row.number}: {said}"
        return f"{await self._match(row.id) if table is matches else row.name}: {said}"

    async def _match(self, match_id: int) -> str:
        row = await self._row(matches, match_id)
        sides = [own and (await self._row(teams, own)).name for own in (row.home_id, row.away_id)]
        return " v ".join(name or row.opponent or "to come" for name in sides)

    async def _row(self, table: sa.Table, row_id: int) -> Any:
        return (await self._connection.execute(table.select().filter_by(id=row_id))).one()


class ClubLinks(BoardAndLadderLinks):
    """The whole `Hook` of one change."""

    _has_teams_edited = False

    def note_edit(self, table: sa.Table, row: Mapping[Any, Any], after: Mapping[str, Any]) -> None:
        super().note_edit(table, row, after)
        self._has_teams_edited |= table in (teams, team_events, matches, match_boards)

    async def finish(self) -> None:
        await super().finish()
        if self._has_teams_edited:
            await self._require_cards_kept()
            await self._require_teams_kept()
        self._has_teams_edited = False

    async def _require_cards_kept(self) -> None:
        is_played = sa.exists().where(results.c.id == match_boards.c.result_id, IS_LIVE)
        is_cut_off = ~matches.c.is_listed | (match_boards.c.number > matches.c.boards)
        has_no_teams = matches.c.home_id.is_(None) & matches.c.away_id.is_(None)
        lost = sa.exists().where(
            *(self._change.own(matches), match_boards.c.match_id == matches.c.id),
            is_cut_off | has_no_teams | matches.c.day.is_(None),
            is_played | match_boards.c.marks.is_not(None),
        )
        if await self._change.connection.scalar(sa.select(lost)):
            raise KibitzError("That match has results. Undo its card in /club history first.")
        is_stray = matches.c.is_listed & matches.c.event_id.is_(None) & has_no_teams
        if await count_rows(self._change.connection, self._change.own(matches), is_stray):
            raise KibitzError("That cup has been called off since. Undo that first.")

    async def _require_teams_kept(self) -> None:
        async def listed(table: sa.Table) -> Sequence[Any]:
            query = table.select().where(self._change.own(table), table.c.is_listed)
            return (await self._change.connection.execute(query)).all()

        names, events = {row.id: row.name for row in await listed(teams)}, await listed(team_events)
        needed = {own for row in await listed(matches) for own in (row.home_id, row.away_id) if own}
        if not names.keys() >= needed.union(*(row.team_ids for row in events)):
            raise KibitzError("That team has had fixtures since. /team edit can retire it.")
        if twice := [k for k, count in Counter(map(name_key, names.values())).items() if count > 1]:
            raise KibitzError(f"Another team is now called {twice[0]}. Rename it first.")
