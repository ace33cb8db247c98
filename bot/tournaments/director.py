"""Pairing and ranking: the work that gacrux does, in a process, and a round's way to the wall."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from cachetools import LRUCache

from bot.club.closed_seasons import NEXT_RESULT, closed_season_at
from bot.club.ledger.change import Change
from bot.club.ledger.ledger import Ledger
from bot.club.values import EntryState, Organiser
from bot.errors import KibitzError
from bot.runtime.processes import SHORT, Processes
from bot.storage.drafts import DraftStore
from bot.storage.tables import entrants, now, tournaments
from bot.tournaments import pairing_by_hand, rows, standings
from bot.tournaments.event import MOST_ROUNDS, Board, Entrant, Event
from bot.tournaments.formats import gacrux, swiss
from bot.tournaments.formats.gacrux import Ranked
from bot.tournaments.formats.grid import Grid
from bot.tournaments.points import Mark
from bot.tournaments.standings import EventTable
from bot.tournaments.store import load

_PLAYERS_REMEMBERED = 3000  # in tables that were worked out lately


class OutdatedError(KibitzError):
    """The event has changed since a preview was made."""


@dataclass(frozen=True)
class Proposal:
    """The next round, which nobody else sees yet."""

    draft_id: str
    event: Event
    boards: Sequence[Board]
    is_by_hand: bool = False
    day: date | None = None  # that its games take
    closed_season: str | None = None  # which that day is in

    @property
    def has_games(self) -> bool:
        return any(board.black for board in self.boards)

    @property
    def breaches(self) -> list[str]:
        found = pairing_by_hand.breaches(self.event, self.boards, self.event.next_round)
        # The Berger table has its own order of colours.
        is_table = self.event.system.cycles and not self.is_by_hand
        return [line for line in found if not is_table or line.startswith("A repeat")]

    @property
    def left_out(self) -> list[Entrant]:
        """Those in the event who get neither a game nor a bye."""
        seated = {side for board in self.boards for side in board.sides}
        return [e for e in self.event.entrants if e.is_playing and e.id not in seated]

    @property
    def no_shows(self) -> list[Entrant]:
        """Those who are to play, but missed the last round unannounced."""
        event = self.event
        if not event.rounds or event.is_checking_in or event.system.cycles:
            return []
        is_imported, missed = event.rounds[-1].published_at is None, []
        for own in swiss.present(event):
            *earlier, last = event.turns[own]
            has_left = is_imported and not last.board and any(turn.board for turn in earlier)
            if last.mark is Mark.FORFEIT_LOSS or has_left:
                missed.append(event.by_id[own])
        return missed


class Director:
    def __init__(self, ledger: Ledger, drafts: DraftStore, processes: Processes) -> None:
        self._ledger, self._drafts, self._processes = ledger, drafts, processes
        self._ranked = LRUCache[tuple[Grid, tuple[str, ...]], list[Ranked]](
            _PLAYERS_REMEMBERED, getsizeof=len
        )

    async def table(self, event: Event, payer: int) -> EventTable:
        if (grid := standings._grid_to_rank(event)) is None:
            return standings._table_as_given(event)
        codes = (*event.tiebreaks, "TPR")
        if (ranked := self._ranked.get((grid, codes))) is None:
            size = SHORT + 30 * sum(map(len, grid.rows))
            run = self._processes.charged_to(payer)
            ranked = await run(size, gacrux.rank, grid, codes, len(event.tiebreaks))
            self._ranked[grid, codes] = ranked
        return standings._table(event, ranked)

    async def propose(
        self, by: Organiser, event: Event, day: date | None = None, allows_rematches: bool = False
    ) -> Proposal:
        """It has no games if no legal pairing exists. `day` is when the round is played."""
        if event.is_fully_paired:
            advice = "" if event.is_over else " /tournament edit can add one to a Swiss."
            raise KibitzError(f"{event.name} has no round left to pair.{advice}")
        count = len(swiss.present(event))
        if count < 2 and not (event.system.cycles and event.rounds):
            who = "have checked in" if event.is_checking_in else "are there to be paired"
            raise KibitzError(f"Fewer than two players {who}. See /tournament add.")
        if event.system.cycles:
            if event.total_rounds > MOST_ROUNDS:
                raise KibitzError(f"That would take over {MOST_ROUNDS} rounds. Try a Swiss.")
            boards = swiss.berger_boards(event, event.next_round)
        else:
            pair = swiss.pair_with_rematches if allows_rematches else gacrux.pair
            size = SHORT + len(event.entrants) ** 2 * max(10, event.next_round)
            run = self._processes.charged_to(by.id, by.server)
            pairs = await run(size, pair, swiss.grid_to_pair(event), event.next_round)
            boards = swiss.swiss_boards(event, pairs or ())
        return await self._kept(by, event, boards, day, is_by_hand=False)

    async def again(self, by: Organiser, draft_id: str, allows_rematches: bool = False) -> Proposal:
        """A fresh proposal for the same round, from the event as it is now."""
        draft, event = await self._draft_and_event(by, draft_id)
        _require_unpublished(draft, event)
        return await self.propose(by, event, _day(draft), allows_rematches)

    async def proposal(self, by: Organiser, draft_id: str) -> Proposal:
        draft, event = await self._draft_and_event(by, draft_id)
        return await self._proposal(draft_id, draft, event, _boards(draft, event))

    async def revise(self, by: Organiser, draft_id: str, text: str) -> Proposal:
        draft, event = await self._draft_and_event(by, draft_id)
        wanted = pairing_by_hand.read_boards(event, text)
        boards = pairing_by_hand.with_boards(event, _boards(draft, event), wanted)
        seated = {side for board in boards for side in board.sides}
        left = [own for own in swiss.present(event) if own not in seated]
        if len(left) == 1 and not any(board.marks == Mark.PAIRING_BYE for board in boards):
            boards.append(Board(left[0], None, Mark.PAIRING_BYE.value))
        return await self._kept(by, event, boards, _day(draft), is_by_hand=True)

    async def publish(
        self, by: Organiser, draft_id: str, channel_id: int | None = None
    ) -> tuple[Change, Event]:
        """Of two organisers at once, the second finds the round published."""
        draft = await self._draft(by, draft_id)
        async with self._ledger.change(by.server, "tournament", by.id) as change:
            event = await load(change, draft["round of"])
            boards = _boards(draft, event)
            if not any(board.black for board in boards):
                raise KibitzError("A round needs at least one game.")
            await _fix_the_field(change, event, boards, channel_id or event.channel_id)
            day, number = _day(draft), event.next_round
            round_id = await rows.add_round(
                change, event.id, number, day or change.settings.today, bool(day), now()
            )
            await rows.add_boards(change, event.id, round_id, boards)
            return change, await load(change, event.id)

    async def _kept(
        self, by: Organiser, event: Event, boards: list[Board], day: date | None, is_by_hand: bool
    ) -> Proposal:
        boards = swiss.in_board_order(event, boards, event.next_round)
        draft = {
            "round of": event.id,
            "server": by.server,
            "number": event.next_round,
            "basis": _basis(event),
            "boards": [(b.white, b.black, b.marks, b.number) for b in boards],
            "day": day and day.toordinal(),
            "is_by_hand": is_by_hand,
        }
        return await self._proposal(await self._drafts.put(by.id, draft), draft, event, boards)

    async def _proposal(
        self, draft_id: str, draft: dict[str, Any], event: Event, boards: list[Board]
    ) -> Proposal:
        day = _day(draft)
        async with self._ledger.read(draft["server"]) as reader:
            season = await closed_season_at(reader, day.toordinal(), NEXT_RESULT) if day else None
        closed = season.name if season else None
        return Proposal(draft_id, event, boards, draft["is_by_hand"], day, closed)

    async def _draft(self, by: Organiser, draft_id: str) -> dict[str, Any]:
        draft = await self._drafts.get(dict, draft_id, by.id)
        if draft["server"] != by.server:
            raise KibitzError("That preview belongs to another server.")
        return draft

    async def _draft_and_event(self, by: Organiser, draft_id: str) -> tuple[dict[str, Any], Event]:
        draft = await self._draft(by, draft_id)
        async with self._ledger.read(by.server) as reader:
            return draft, await load(reader, draft["round of"])


def _basis(event: Event) -> str:
    """All that a pairing depends on. A round robin's does not depend on results."""
    grid = None if event.system.cycles else swiss.grid_to_pair(event)._replace(ratings=())
    facts = (event.system, list(event.by_id), swiss.sitting_out(event), grid)
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def _day(draft: dict[str, Any]) -> date | None:
    return date.fromordinal(draft["day"]) if draft["day"] else None


def _require_unpublished(draft: dict[str, Any], event: Event) -> None:
    if len(event.rounds) >= draft["number"]:
        raise KibitzError(f"Round {draft['number']} of {event.name} is published already.")


def _boards(draft: dict[str, Any], event: Event) -> list[Board]:
    _require_unpublished(draft, event)
    is_next = draft["number"] == event.next_round and not event.is_fully_paired
    if not is_next or draft["basis"] != _basis(event):
        raise OutdatedError("Results, players or rules have changed since that preview.")
    return [Board(*board) for board in draft["boards"]]


async def _fix_the_field(
    change: Change, event: Event, boards: Sequence[Board], channel_id: int | None
) -> None:
    """Pairing numbers and starting ratings are stored as they were used."""
    field, rules = list(event.entrants), dict[str, Any](channel_id=channel_id)
    if event.system.cycles and not event.rounds:
        seated = {side for board in boards for side in board.sides}
        absent = {e.id: {"state": EntryState.REMOVED.value} for e in field if e.id not in seated}
        await change.update(entrants, absent)
        field = [entrant for entrant in field if entrant.id in seated]
        rules["rounds"] = (await load(change, event.id)).total_rounds
    await change.update(tournaments, {event.id: rules})
    fixed = {e.id: {"seed": n, "rating": rows.stored_rating(e)} for n, e in enumerate(field, 1)}
    await change.update(entrants, fixed)
