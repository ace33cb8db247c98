"""Reading one server's ledger."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import fields
from datetime import date
from itertools import starmap
from typing import Any, Protocol

import sqlalchemy as sa

from bot.club.ledger.open_boards import PairedBoard
from bot.club.players.likeness import spelling_key
from bot.club.settings import ClubSettings
from bot.club.values import LIVE, WAITING, Guest, Person, Player, Result, State, name_key
from bot.errors import KibitzError
from bot.storage.tables import players, results, seasons
from bot.storage.transaction import Transaction
from bot.text import one_line

_PLAYER = [players.c[field.name] for field in fields(Player)]
IS_LIVE = results.c.state.in_([state.value for state in LIVE])
IS_WAITING = results.c.state.in_([state.value for state in WAITING])
AWAITS_RULING = IS_WAITING | (results.c.is_questioned & (results.c.state == State.COUNTED.value))
IS_ENTERED = results.c.state != State.WITHDRAWN.value
IS_A_GUEST = players.c.user_id.is_(None) & ~players.c.is_visitor
_IS_IN_THE_LEDGER = sa.or_(
    *(column.is_not(None) for column in players.c["user_id", "start_rating", "merged_into"]),
    players.c.on_roster,
    players.c.erased,
    # A restored backup has JSON's null in place of SQL's.
    sa.cast(players.c.pool_starts, sa.Text).startswith("{"),
    *(
        sa.exists().where(side == players.c.id, IS_ENTERED)
        for side in results.c["first_id", "second_id"]
    ),
)


def games_of(*player_ids: int) -> sa.ColumnElement[bool]:
    return results.c.first_id.in_(player_ids) | results.c.second_id.in_(player_ids)


def live_between(one: int, other: int) -> sa.ColumnElement[bool]:
    pair = (results.c.first_id.in_((one, other)), results.c.second_id.in_((one, other)))
    return sa.and_(*pair, IS_LIVE)


class Boards(Protocol):
    """What a ledger asks about its server's tournaments, whose tables it does not know."""

    tables: Sequence[sa.Table]  # those that a change may edit, and so an undo must put back
    has_entered: sa.ColumnElement[bool]  # of a player: they are in a tournament
    is_routine_edit: sa.ColumnElement[bool]  # the history shows a change's others first

    def pools_in_use(self) -> sa.Select[str]: ...

    async def between(self, one: int, other: int) -> list[PairedBoard]: ...

    async def result_on(self, board_id: int) -> int | None: ...

    async def label_of(self, board_id: int) -> str: ...

    async def relied_on(self, board_ids: Iterable[int | None]) -> set[int]:
        """Those that a later round or a tie-break was paired after, or whose event is over."""

    async def was_watched(self, result_id: int) -> bool:
        """Whether it is the game of a challenge that the bot made on Lichess."""

    async def channels(self, board_ids: Iterable[int | None]) -> dict[int, int | None]: ...

    async def forfeits(self, board_ids: Collection[int]) -> list[tuple[PairedBoard, set[int]]]:
        """Each with the players who forfeit there, if any do."""

    async def described(self, edit: Any, names: Mapping[int, str]) -> str:
        """An edit of one of `tables`, for the history."""


class LedgerReader:
    """Reads one server's rows. No query here or built on it leaves the server out."""

    def __init__(
        self,
        transaction: Transaction,
        server_id: int,
        settings: ClubSettings,
        boards_of: Callable[["LedgerReader"], Boards],
    ) -> None:
        self.transaction, self.connection = transaction, transaction.connection
        self.server_id, self.settings, self.boards_of = server_id, settings, boards_of

    @property
    def boards(self) -> Boards:
        return self.boards_of(self)

    @property
    def edited_tables(self) -> Sequence[sa.Table]:
        return results, players, seasons, *self.boards.tables

    @property
    def is_known(self) -> sa.ColumnElement[bool]:
        """Of a player: no visitor, nor a guest who came only with results that were undone."""
        return (_IS_IN_THE_LEDGER | self.boards.has_entered) & ~players.c.is_visitor

    def own(self, table: sa.Table) -> sa.ColumnElement[bool]:
        return table.c.server_id == self.server_id

    async def players(self, *conditions: sa.ColumnElement[bool]) -> list[Player]:
        query = sa.select(*_PLAYER).where(self.own(players), *conditions).order_by(players.c.id)
        return list(starmap(Player, await self.connection.execute(query)))

    async def find(self, person: Person) -> Player | None:
        """A guest's old name, or another spelling, leads to whoever it stands for now."""
        if not isinstance(person, Guest):
            return next(iter(await self.players(players.c.user_id == person.id)), None)
        guests = await self.players(IS_A_GUEST)
        found = next((g for g in guests if name_key(g.name) == name_key(person.name)), None)
        key = spelling_key(person.name)
        found = found or next((g for g in guests if spelling_key(g.name) == key), None)
        if found is None:
            spelt = await self.players(
                players.c.spellings.is_not(None), players.c.merged_into.is_(None)
            )
            meant = [p for p in spelt if key in (spelling_key(s) for s in p.spellings)]
            found = meant[0] if len(meant) == 1 else None
        while found and found.merged_into:
            [found] = await self.players(players.c.id == found.merged_into)
        return found

    async def guest_called(self, name: str) -> Player:
        player = await self.find(Guest(name))
        if player is None or player.user_id:
            raise KibitzError(f"This server has no guest called “{one_line(name)}”.")
        return player

    async def visitors(self) -> list[Player]:
        return await self.players(players.c.is_visitor)

    async def visitors_called(self, name: str) -> list[Player]:
        key = spelling_key(name)
        return [each for each in await self.visitors() if spelling_key(each.name) == key]

    async def have_met(self, one: int, other: int) -> bool:
        """Whether two players have a result between them that counts, or may yet."""
        return bool(await self.results(live_between(one, other), limit=1))

    async def results(
        self, *conditions: sa.ColumnElement[bool], limit: int, offset: int = 0
    ) -> list[Result]:
        """Latest first."""
        order = (results.c.day.desc(), results.c.id.desc())
        query = results.select().where(self.own(results), *conditions).order_by(*order)
        rows = (await self.connection.execute(query.limit(limit).offset(offset))).all()
        if not rows:
            return []
        ids = {id_ for row in rows for id_ in (row.first_id, row.second_id)}
        people = {player.id: player for player in await self.players(players.c.id.in_(ids))}
        return [
            Result(
                row.id,
                people[row.first_id],
                people[row.second_id],
                row.score,
                row.first_is_white,
                date.fromordinal(row.day),
                row.pool,
                State(row.state),
                row.reporter_id,
                row.url,
                row.second_score,
                row.board_id or None,
                row.needs_organiser,
                row.is_questioned,
            )
            for row in rows
        ]

    async def result(self, result_id: int) -> Result:
        is_an_id = 0 < result_id < 2**31
        if is_an_id and (found := await self.results(results.c.id == result_id, limit=1)):
            return found[0]
        raise KibitzError(f"This server has no result #{result_id}.")
