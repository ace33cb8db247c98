"""Offering times for a pairing, accepting one, and who has yet to answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from bot.club.ledger.actions import Action
from bot.club.ledger.change import Change
from bot.club.ledger.ledger import Ledger
from bot.club.ledger.reader import LedgerReader
from bot.club.settings import zone_called
from bot.errors import KibitzError
from bot.storage.database import Database, upsert
from bot.storage.tables import appointments, boards, now, time_zones, tournaments
from bot.tournaments.boards.lookup import IS_RUNNING
from bot.tournaments.boards.states import EventState
from bot.tournaments.event import Board, Entrant, Event, Round
from bot.tournaments.privacy import time_zone_of
from bot.tournaments.scheduling.times import read_times
from bot.tournaments.store import load

REMINDED_BEFORE = timedelta(hours=1)
_LATEST = timedelta(days=28)  # after the deadline, or after today once that has passed


@dataclass(frozen=True)
class Appointment:
    """Of one pairing. Its times are in UTC."""

    event: Event
    its_round: Round
    board: Board  # the pairing's first
    offered_by: int | None = None  # an entrant
    offered_at: datetime | None = None
    offers: Sequence[datetime] = ()
    agreed: datetime | None = None  # it stands until a new offer is accepted

    @property
    def players(self) -> list[Entrant]:
        return [self.event.by_id[side] for side in self.board.sides]

    @property
    def is_needed(self) -> bool:
        games = self.its_round.games_with(self.board)
        return self.event.state is EventState.OPEN and not all(game.has_result for game in games)

    @property
    def due(self) -> datetime | None:
        due = self.event.due(self.its_round)
        return due and due.replace(tzinfo=UTC)

    @property
    def awaited(self) -> list[Entrant]:
        """Who has yet to offer a time, or to answer one."""
        if self.offers:
            return [player for player in self.players if player.id != self.offered_by]
        return [] if self.agreed else self.players

    @property
    def is_imminent(self) -> bool:
        ahead = self.agreed - datetime.now(UTC) if self.agreed else None
        return ahead is not None and timedelta() < ahead <= REMINDED_BEFORE


def may_arrange(event: Event, its_round: Round, board: Board) -> bool:
    """Two members, in a round with a deadline."""
    are_members = len(board.sides) == 2 and all(event.by_id[side].user_id for side in board.sides)
    return are_members and bool(event.due(its_round))


def _appointment(event: Event, board_id: int, row: Any) -> Appointment:
    its_round, board = event.board(board_id)
    if row is None:
        return Appointment(event, its_round, board)
    offered_at, agreed = (
        each and each.replace(tzinfo=UTC) for each in (row.offered_at, row.agreed)
    )
    offers = [datetime.fromtimestamp(each, UTC) for each in row.offers]
    return Appointment(event, its_round, board, row.offered_by, offered_at, offers, agreed)


async def appointments_in(reader: LedgerReader, event: Event) -> list[Appointment]:
    """For each pairing that has a game to play."""
    query = appointments.select().join(boards).where(boards.c.tournament_id == event.id)
    rows = {row.board_id: row for row in await reader.connection.execute(query)}
    unplayed = (board for each in event.rounds if each.unsettled for board in each.pairings)
    found = (_appointment(event, b.id, rows.get(b.id)) for b in unplayed if b.black)
    return [each for each in found if each.is_needed]


async def own_appointment(
    reader: LedgerReader, event_id: int, board_id: int, user_id: int
) -> tuple[Appointment, Entrant]:
    row = await reader.connection.execute(appointments.select().filter_by(board_id=board_id))
    found = _appointment(await load(reader, event_id), board_id, row.first())
    if not (own := next((each for each in found.players if each.user_id == user_id), None)):
        raise KibitzError("That is not your game.")
    if not (found.is_needed and may_arrange(found.event, found.its_round, found.board)):
        raise KibitzError("That game needs no time any more.")
    return found, own


async def zone_of(reader: LedgerReader, user_id: int) -> str:
    return await time_zone_of(reader.connection, user_id) or reader.settings.timezone


async def offer(
    ledger: Ledger, server_id: int, user_id: int, pairing: tuple[int, int], text: str, zone: str
) -> Appointment:
    """In place of any earlier offer. `pairing` is the ids of its event and its first board."""
    async with ledger.change(server_id, Action.TOURNAMENT_ENTRY, None) as change:
        found, own = await own_appointment(change, *pairing, user_id)
        zone, moment = zone_called(zone), datetime.now(UTC)
        times = read_times(text, ZoneInfo(zone), moment, change.settings.date_order)
        if times[-1] > max(found.due or moment, moment) + _LATEST:
            raise KibitzError(f"{times[-1]:%d %B %Y} is long after the round's deadline.")
        await upsert(change.connection, time_zones, [{"user_id": user_id, "zone": zone}], ("zone",))
        offers = [int(each.timestamp()) for each in times]
        await _store(change, found, offered_by=own.id, offered_at=now(), offers=offers)
        return (await own_appointment(change, *pairing, user_id))[0]


async def accept(
    ledger: Ledger, server_id: int, user_id: int, pairing: tuple[int, int], timestamp: int
) -> Appointment:
    async with ledger.change(server_id, Action.TOURNAMENT_ENTRY, None) as change:
        found, own = await own_appointment(change, *pairing, user_id)
        moment = next((each for each in found.offers if each.timestamp() == timestamp), None)
        if moment is None:
            raise KibitzError("That time is no longer on offer.")
        if own.id == found.offered_by:
            raise KibitzError("That is your own offer. It is for your opponent to accept.")
        if moment < datetime.now(UTC):
            raise KibitzError("That time has passed. Offer another.")
        await _store(change, found, offers=[], agreed=moment.replace(tzinfo=None))
        return (await own_appointment(change, *pairing, user_id))[0]


async def _store(change: Change, found: Appointment, **values: Any) -> None:
    values["is_closed"] = False
    row = {"board_id": found.board.id, "server_id": change.server_id, **values}
    await upsert(change.connection, appointments, [row], tuple(values))


async def to_show(ledger: Ledger, server_id: int) -> dict[int, Appointment | None]:
    """By board: those whose messages may change. None for a pairing that was taken back.

    Where every pairing is to have a thread, this opens the missing ones.
    """
    with_threads = sa.select(tournaments.c.id).filter_by(server_id=server_id, has_threads=True)
    query = sa.select(appointments, boards.c.tournament_id).join(boards)
    query = query.where(appointments.c.server_id == server_id, ~appointments.c.is_closed)
    threaded = set(await ledger.database.scalars(with_threads.where(IS_RUNNING)))
    if not (threaded or (await ledger.database.fetch(query)).first()):
        return {}
    found: dict[int, Appointment | None] = {}
    async with ledger.read(server_id) as reader:
        rows = (await reader.connection.execute(query)).all()
        for event_id in threaded.union(row.tournament_id for row in rows):
            event = await load(reader, event_id, even_undone=True)
            listed = {board.id for each in event.rounds for board in each.boards}
            for row in (row for row in rows if row.tournament_id == event_id):
                is_listed = row.board_id in listed
                found[row.board_id] = _appointment(event, row.board_id, row) if is_listed else None
            for each in await appointments_in(reader, event) if event_id in threaded else ():
                if may_arrange(event, each.its_round, each.board):
                    found[each.board.id] = each
    opened = found.keys() - {row.board_id for row in rows}
    if new := [{"board_id": own, "server_id": server_id, "is_closed": False} for own in opened]:
        async with ledger.database.write() as connection:
            await upsert(connection, appointments, new, ("is_closed",))
    return dict(sorted(found.items()))


async def close(database: Database, board_id: int) -> None:
    """A tie-break, or a game whose result is voided, needs a time of its own."""
    own = appointments.update().filter_by(board_id=board_id)
    await database.execute(own.values(is_closed=True, offers=None, agreed=None))


async def servers_with_appointments(database: Database, *, only_imminent: bool) -> set[int]:
    is_imminent = appointments.c.agreed.between(now(), now() + REMINDED_BEFORE)
    query = sa.select(appointments.c.server_id).where(~appointments.c.is_closed)
    if only_imminent:
        return set(await database.scalars(query.where(is_imminent)))
    threaded = sa.select(tournaments.c.server_id).where(tournaments.c.has_threads, IS_RUNNING)
    return {*await database.scalars(query), *await database.scalars(threaded)}
