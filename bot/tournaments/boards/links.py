"""Keep results and tournament boards in step, whatever a change did to either.

A result names its board. So a board is open again once its result is voided, undone or expired.
"""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from bot.club.ledger.actions import Action
from bot.club.ledger.change import Change
from bot.club.ledger.open_boards import open_board, open_by_pair
from bot.club.ledger.reader import games_of
from bot.club.values import LIVE, Player
from bot.storage.database import batches
from bot.storage.tables import TOURNAMENT_TABLES, boards, entrants, results, servers, tournaments
from bot.tournaments.boards import entries, lookup
from bot.tournaments.boards.checks import require_one_result, require_sound, require_undoable
from bot.tournaments.boards.states import EntryState
from bot.tournaments.boards.tiebreak_games import set_tiebreak_games

_DECIDING = frozenset({"first_id", "second_id", "day", "pool"})  # which board a result fits
_SIDES = ("first_id", "second_id")
_FEW_PLAYERS = 100


class BoardLinks:
    """The tournaments' part of one change's `Hook`."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self.takes_results = True
        self._forget()

    def _forget(self) -> None:
        self._unplaced: list[int] = []  # results that may fit an open board now
        self._players: set[int] = set()  # theirs
        self._boards: set[int] = set()
        self._tournaments: set[int] = set()  # whose own rows were edited
        self._handed_over: list[tuple[int, int, int]] = []  # an entrant, from a player, to another
        self._repooled: list[tuple[int, str, str]] = []  # a tournament, from a pool, to another
        self._readmitted: dict[int, set[int]] = {}  # entrants that an undo brings back, by event
        self._has_new_podiums = False  # they name the best of each public tag

    def note_result(self, result_id: int, row: Mapping[str, Any]) -> None:
        if row.get("board_id"):
            self._boards.add(row["board_id"])
        elif row.get("board_id") is None and row["state"] in LIVE:
            self._unplaced.append(result_id)
            self._players.update(row[side] for side in _SIDES)

    def note_edit(self, table: sa.Table, row: Mapping[Any, Any], after: Mapping[str, Any]) -> None:
        if table is results:
            self._boards.update(filter(None, (row["board_id"], after.get("board_id"))))
            may_fit = row["state"] not in LIVE or not _DECIDING.isdisjoint(after)
            if may_fit and "board_id" not in after:
                self.note_result(row["id"], {**row, **after})
        elif table is servers:
            self._has_new_podiums |= "public_tags" in after
        elif table in TOURNAMENT_TABLES:
            self._tournaments.add(event_id := row.get("tournament_id", row["id"]))
            if self._change.action is Action.UNDO and "state" in after:
                back = [row["id"]] * (table is entrants and row["state"] == EntryState.REMOVED)
                self._readmitted.setdefault(event_id, set()).update(back)
            if table is boards:
                self._boards.add(row["id"])
                if "marks" in after and row["black_id"]:
                    self._change.consent.note_forfeit(row["id"])
            elif table is tournaments and "pool" in after:
                self._repooled.append((row["id"], row["pool"], after["pool"]))
            elif table is entrants and "player_id" in after:
                self._handed_over.append((row["id"], row["player_id"], after["player_id"]))

    async def finish(self) -> None:
        if not (self._unplaced or self._boards or self._tournaments or self._has_new_podiums):
            return
        change = self._change
        for handed_over in self._handed_over:
            await self._follow_entrant(*handed_over)
        for repooled in self._repooled:
            await self._follow_pool(*repooled)
        await self._keep_boards_of_doubles()
        for tournament_id in self._tournaments:
            await require_sound(change, tournament_id)
        for event_id, entrant_ids in self._readmitted.items():
            await require_undoable(change, event_id, entrant_ids)
        await self._release_misfits()
        if self._unplaced and self.takes_results:
            await self._fill_open_boards()
        await self._check_boards()
        # A list of results may hold a draw, and the replay that it calls for.
        while await set_tiebreak_games(change, self._tournaments) and self.takes_results:
            await self._take_early_tiebreaks()
            await self._fill_open_boards()
            await self._check_boards()
        if self._tournaments or self._has_new_podiums:
            edited = sa.true() if self._has_new_podiums else tournaments.c.id.in_(self._tournaments)
            touched = tournaments.update().where(change.own(tournaments), edited)
            await change.connection.execute(touched.values(revision=tournaments.c.revision + 1))
        self._forget()

    async def _check_boards(self) -> None:
        for some in batches(sorted(self._boards)):
            await require_one_result(self._change, some)
            owners = sa.select(boards.c.tournament_id).where(boards.c.id.in_(some))
            self._tournaments.update(await self._change.connection.scalars(owners))

    async def _follow_entrant(self, entrant_id: int, old: int, new: int) -> None:
        """When a merge is undone, the entrant's later games go back with them."""
        own = sa.select(boards.c.id).where(
            (boards.c.white_id == entrant_id) | (boards.c.black_id == entrant_id)
        )
        left = results.select().where(results.c.board_id.in_(own), games_of(old), ~games_of(new))
        rows = (await self._change.connection.execute(left)).mappings()
        moved = {row["id"]: {side: new for side in _SIDES if row[side] == old} for row in rows}
        await self._change.update(results, moved)

    async def _follow_pool(self, tournament_id: int, old: str, new: str) -> None:
        own = sa.select(boards.c.id).filter_by(tournament_id=tournament_id, pool=None)
        left = sa.select(results.c.id).where(results.c.board_id.in_(own), results.c.pool == old)
        ids = await self._change.connection.scalars(left)
        await self._change.update(results, {result_id: {"pool": new} for result_id in ids})

    async def _keep_boards_of_doubles(self) -> None:
        change = self._change
        for double in change.doubles if self._boards else ():
            dropped, kept = [await change.result(result_id) for result_id in double]
            if dropped.board_id and not kept.board_id:
                moved = {dropped.id: {"board_id": 0}, kept.id: {"board_id": dropped.board_id}}
                await change.update(results, moved)

    async def _release_misfits(self) -> None:
        """A result leaves a board that is gone, or that is between other players."""
        change = self._change
        for some in batches(sorted(self._boards)):
            paired = await lookup.paired_boards(change, boards.c.id.in_(some))
            pairs = {board.board_id: board.pair for board in paired}
            standing = results.select().where(results.c.board_id.in_(some), lookup.STANDS)
            for row in (await change.connection.execute(standing)).mappings().all():
                if pairs.get(row["board_id"]) != frozenset(row[side] for side in _SIDES):
                    await change.update(results, {row["id"]: {"board_id": None}})
                    self.note_result(row["id"], {**row, "board_id": None})

    async def _fill_open_boards(self) -> None:
        change, filled = self._change, dict[int, dict[str, int]]()
        is_few = len(self._players) < _FEW_PLAYERS
        theirs = lookup.WHITE.c.player_id.in_(self._players) if is_few else sa.true()
        by_pair = open_by_pair(await lookup.paired_boards(change, lookup.IS_OPEN, theirs))
        if not by_pair:
            return
        earliest = min(board.day for own in by_pair.values() for board in own)
        free = sa.select(*results.c["id", "first_id", "second_id", "day", "pool"]).where(
            (results.c.board_id + 0).is_(None), lookup.STANDS, results.c.day >= earliest
        )
        async for some in change.transaction.slices(sorted(set(self._unplaced))):
            query = free.where(results.c.id.in_(some)).order_by(results.c.id)
            for result_id, first, second, day, pool in await change.connection.execute(query):
                candidates = by_pair.get(frozenset((first, second)), [])
                later = (board for board in candidates if board.last_result_id < result_id)
                if board := open_board(later, day, pool, first):
                    candidates.remove(board)
                    filled[result_id] = {"board_id": board.board_id}
        await change.update(results, filled)

    async def _take_early_tiebreaks(self) -> None:
        """A game recorded before its board was set has the event's pool, and needs the board's."""
        change, taken = self._change, dict[int, dict[str, Any]]()
        is_faster = boards.c.pool.is_not(None) & boards.c.tournament_id.in_(self._tournaments)
        by_pair = open_by_pair(await lookup.paired_boards(change, lookup.IS_OPEN, is_faster))
        for candidates in by_pair.values():
            event_id, pair = candidates[0].event_id, candidates[0].pair
            theirs = sa.and_(lookup.STANDS, *map(games_of, pair))
            own = sa.select(boards.c.id).filter_by(tournament_id=event_id)
            last = sa.select(sa.func.max(results.c.id)).where(theirs, results.c.board_id.in_(own))
            pool = sa.select(tournaments.c.pool).filter_by(id=event_id).scalar_subquery()
            early = sa.select(*results.c["id", "first_id", "day"]).where(
                *(theirs, results.c.board_id.is_(None), results.c.pool == pool),
                results.c.id > (await change.connection.scalar(last) or 0),
            )
            for result_id, first, day in await change.connection.execute(early.order_by("id")):
                later = (board for board in candidates if board.last_result_id < result_id)
                if board := open_board(later, day, None, first):
                    candidates.remove(board)
                    taken[result_id] = {"board_id": board.board_id, "pool": board.pool}
        await change.update(results, taken)

    async def hand_over(self, guest: Player, target: Player) -> None:
        await entries.hand_over(self._change, guest, target)
