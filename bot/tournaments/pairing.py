"""Pairing the next round, from its preview to its publication, and ranking the event."""

import hashlib
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Annotated, Any, TypeVar, TypeVarTuple

from cachetools import LRUCache
from pydantic import Field

from bot.club.ledger.actions import Action
from bot.club.ledger.change import Change
from bot.club.ledger.closed_seasons import NEXT_RESULT, closed_season_at
from bot.club.ledger.ledger import Ledger
from bot.club.values import Organiser
from bot.errors import KibitzError
from bot.runtime.processes import Processes
from bot.storage.drafts import DraftStore
from bot.storage.tables import entrants, now, tournaments
from bot.tournaments import pairing_by_hand
from bot.tournaments.boards.states import EntryState
from bot.tournaments.event import Board, BoardDraft, Entrant, Event, EventTable
from bot.tournaments.formats.grid import accelerated_players
from bot.tournaments.pairing_rules import Breach, PairingRule, breaches
from bot.tournaments.points import Mark
from bot.tournaments.store import add_boards, add_round, load, stored_rating

_T = TypeVar("_T")
_Args = TypeVarTuple("_Args")
_PLAYERS_REMEMBERED = 3000  # in tables that were worked out lately


class OutdatedError(KibitzError):
    """The event has changed since a preview was made."""


@dataclass(frozen=True)
class Proposal:
    """The next round, which nobody else sees yet."""

    draft_id: str
    event: Event
    boards: Sequence[Board]
    is_by_hand: bool
    day: date | None  # that its games take
    closed_season: str | None  # which that day is in
    others: Sequence["Proposal"] = ()  # of the sections that are published with it

    @property
    def can_be_published(self) -> bool:
        return _can_be_published(self.event, self.boards)

    @property
    def has_games(self) -> bool:
        return any(board.black for board in self.boards)

    @property
    def breaches(self) -> list[Breach]:
        found = breaches(self.event, self.boards, self.event.next_round)
        all_apply = self.is_by_hand or not self.event.format.warns_only_of_repeats
        return [breach for breach in found if all_apply or breach.rule is PairingRule.NO_REPEAT]

    @property
    def left_out(self) -> list[Entrant]:
        """Those in the event who get neither a game nor a bye."""
        if self.event.is_field_fixed and not self.event.format.may_pair_by_hand:
            return []  # they have been knocked out
        paired = {side for board in self.boards for side in board.sides}
        return [e for e in self.event.entrants if e.is_playing and e.id not in paired]

    @property
    def no_shows(self) -> list[Entrant]:
        """Those who are to play, but missed the last round unannounced."""
        event = self.event
        if not event.rounds or event.is_checking_in or event.is_field_fixed:
            return []
        is_imported, missed = event.rounds[-1].published_at is None, []
        for own in event.present:
            *earlier, last = event.turns[own]
            has_left = is_imported and not last.board and any(turn.board for turn in earlier)
            if last.mark is Mark.FORFEIT_LOSS or has_left:
                missed.append(event.by_id[own])
        return missed


@dataclass(frozen=True)
class _RoundDraft:
    event_id: Annotated[int, Field(alias="round of")]
    server: int
    number: int
    checksum: Annotated[str, Field(alias="basis")]
    boards: list[BoardDraft]
    day: int | None
    is_by_hand: bool
    plate: list[int] = field(default_factory=list)  # White on each of its boards
    others: list[str] = field(default_factory=list)  # the drafts of the other sections

    @property
    def played_on(self) -> date | None:
        return date.fromordinal(self.day) if self.day else None

    def require_unpublished(self, event: Event) -> None:
        if len(event.rounds) >= self.number:
            raise KibitzError(f"Round {self.number} of {event.name} is published already.")

    def boards_for(self, event: Event) -> list[Board]:
        """Raises unless they are still its next round."""
        self.require_unpublished(event)
        is_next = self.number == event.next_round and not event.is_fully_paired
        if not is_next or self.checksum != _checksum(event):
            raise OutdatedError("Results, players or rules have changed since that preview.")
        return [Board(*board, is_plate=board[0] in self.plate) for board in self.boards]


def _checksum(event: Event) -> str:
    """Open previews hold it, so the text that it is made of cannot change."""
    format = event.format
    system = f"<System.{format.id.upper().replace(' ', '_')}: {format.id!r}>"
    basis = f"({system}, {list(event.by_id)}, {event.sitting_out}, {format.pairing_basis(event)!r})"
    return hashlib.sha256(basis.encode()).hexdigest()


class Director:
    def __init__(self, ledger: Ledger, drafts: DraftStore, processes: Processes) -> None:
        self._ledger, self._drafts, self._processes = ledger, drafts, processes
        self._ranked = LRUCache[Hashable, Any](_PLAYERS_REMEMBERED, getsizeof=len)

    async def table(self, event: Event, payer: int) -> EventTable:
        async def run_once(size: int, work: Callable[[*_Args], _T], /, *args: *_Args) -> _T:
            ranked: _T | None = self._ranked.get((work, args))
            if ranked is None:
                ranked = await self._processes.charged_to(payer)(size, work, *args)
                self._ranked[work, args] = ranked
            return ranked

        return await event.format.rank(event, run_once)

    async def propose(
        self, by: Organiser, event: Event, day: date | None, allows_rematches: bool = False
    ) -> Proposal:
        """It has no games if no legal pairing exists. `day` is when the round is played."""
        _require_pairable(event)
        run = self._processes.charged_to(by.id, by.server)
        boards = await event.format.pair(event, run, allows_rematches)
        return await self._drafted(by, event, boards, day, is_by_hand=False)

    async def propose_together(
        self, by: Organiser, sections: Sequence[Event], day: date | None
    ) -> Proposal:
        """For all of them that have a round to come, and players for it."""
        ready = [each for each in sections if not each.is_fully_paired and _has_players(each)]
        return await self._joined(by, [await self.propose(by, e, day) for e in ready or sections])

    async def again(self, by: Organiser, draft_id: str, allows_rematches: bool = False) -> Proposal:
        """A fresh proposal for the same round, from the event as it is now."""
        draft, event = await self._draft_and_event(by, draft_id)
        draft.require_unpublished(event)
        fresh = [await self.propose(by, event, draft.played_on, allows_rematches)]
        for other in draft.others:
            try:
                fresh.append(await self._alone(by, other))
            except OutdatedError:
                _, section = await self._draft_and_event(by, other)
                if not section.is_fully_paired and _has_players(section):
                    fresh.append(await self.propose(by, section, draft.played_on))
        return await self._joined(by, fresh)

    async def proposal(self, by: Organiser, draft_id: str) -> Proposal:
        others = [await self._alone(by, own) for own in (await self._draft(by, draft_id)).others]
        return replace(await self._alone(by, draft_id), others=others)

    async def turn_to(self, by: Organiser, draft_id: str, event_id: int) -> Proposal:
        """The same round, with another section in front."""
        proposal = await self.proposal(by, draft_id)
        sections = sorted([proposal, *proposal.others], key=lambda each: each.event.id != event_id)
        return await self._joined(by, sections, is_in_order=True)

    async def revise(self, by: Organiser, draft_id: str, text: str) -> Proposal:
        proposal = await self.proposal(by, draft_id)
        event = proposal.event
        wanted = pairing_by_hand.read_boards(event, text)
        boards = pairing_by_hand.with_boards(event, proposal.boards, wanted)
        paired = {side for board in boards for side in board.sides}
        left = [own for own in event.present if own not in paired]
        bye = event.format.spare_player_gets.value
        if len(left) == 1 and not any(board.marks == bye for board in boards):
            boards.append(Board(left[0], None, bye))
        revised = await self._drafted(by, event, boards, proposal.day, is_by_hand=True)
        return await self._joined(by, [revised, *proposal.others], is_in_order=True)

    async def publish(
        self, by: Organiser, draft_id: str, channel_id: int | None
    ) -> tuple[Change, list[Event]]:
        """Every section or none. Of two organisers at once, the second finds it published."""
        first = await self._draft(by, draft_id)
        drafts = [first, *[await self._draft(by, other) for other in first.others]]
        drafts.sort(key=lambda draft: draft.event_id)
        async with self._ledger.change(by.server, Action.TOURNAMENT, by.id) as change:
            return change, [await _publish(change, draft, channel_id) for draft in drafts]

    async def _joined(
        self, by: Organiser, sections: Sequence[Proposal], is_in_order: bool = False
    ) -> Proposal:
        """One that cannot be published comes to the front, unless they are in order."""
        first, *others = sorted(sections, key=lambda each: is_in_order or each.can_be_published)
        if not others:
            return first
        draft = replace(await self._draft(by, first.draft_id), others=[o.draft_id for o in others])
        others.sort(key=lambda each: each.event.id)
        return replace(first, draft_id=await self._drafts.put(by.id, draft), others=others)

    async def _drafted(
        self, by: Organiser, event: Event, boards: list[Board], day: date | None, is_by_hand: bool
    ) -> Proposal:
        boards = event.in_board_order(boards, event.next_round)
        draft = _RoundDraft(
            event.id,
            by.server,
            event.next_round,
            _checksum(event),
            [board.draft for board in boards],
            day.toordinal() if day else None,
            is_by_hand,
            [board.white for board in boards if board.is_plate],
        )
        return await self._proposal(await self._drafts.put(by.id, draft), draft, event, boards)

    async def _alone(self, by: Organiser, draft_id: str) -> Proposal:
        draft, event = await self._draft_and_event(by, draft_id)
        return await self._proposal(draft_id, draft, event, draft.boards_for(event))

    async def _proposal(
        self, draft_id: str, draft: _RoundDraft, event: Event, boards: list[Board]
    ) -> Proposal:
        async with self._ledger.read(draft.server) as reader:
            season = await closed_season_at(reader, draft.day, NEXT_RESULT) if draft.day else None
        closed = season.name if season else None
        return Proposal(draft_id, event, boards, draft.is_by_hand, draft.played_on, closed)

    async def _draft(self, by: Organiser, draft_id: str) -> _RoundDraft:
        draft = await self._drafts.get(_RoundDraft, draft_id, by.id)
        if draft.server != by.server:
            raise KibitzError("That preview belongs to another server.")
        return draft

    async def _draft_and_event(self, by: Organiser, draft_id: str) -> tuple[_RoundDraft, Event]:
        draft = await self._draft(by, draft_id)
        async with self._ledger.read(by.server) as reader:
            return draft, await load(reader, draft.event_id)


def _has_players(event: Event) -> bool:
    return len(event.present) >= 2 or event.is_field_fixed


def _require_pairable(event: Event) -> None:
    if event.is_fully_paired:
        advice = "" if event.is_over else " /tournament edit can add one to a Swiss."
        raise KibitzError(f"{event.name} has no round left to pair.{advice}")
    if not _has_players(event):
        who = "have checked in" if event.is_checking_in else "are there to be paired"
        raise KibitzError(f"Fewer than two players {who}. See /tournament add.")


def _can_be_published(event: Event, boards: Sequence[Board]) -> bool:
    """A cup's round may have only byes, if others have forfeited."""
    return any(board.black or not event.format.may_pair_by_hand for board in boards)


async def _publish(change: Change, draft: _RoundDraft, channel_id: int | None) -> Event:
    event = await load(change, draft.event_id)
    boards = draft.boards_for(event)
    if not _can_be_published(event, boards):
        raise KibitzError(f"A round needs at least one game, and {event.name} has none.")
    await _fix_the_field(change, event, boards, channel_id or event.channel_id)
    day, number = draft.played_on, event.next_round
    round_id = await add_round(
        change, event.id, number, day or change.settings.today, bool(day), now()
    )
    await add_boards(change, event.id, round_id, event.with_all_games(boards))
    return await load(change, event.id)


async def _fix_the_field(
    change: Change, event: Event, boards: Sequence[Board], channel_id: int | None
) -> None:
    """Pairing numbers and starting ratings are stored as they were used."""
    players, rules = list(event.entrants), dict[str, Any](channel_id=channel_id)
    if event.format.has_fixed_field and not event.rounds:
        paired = {side for board in boards for side in board.sides}
        absent = {e.id: {"state": EntryState.REMOVED.value} for e in players if e.id not in paired}
        await change.update(entrants, absent)
        players = [entrant for entrant in players if entrant.id in paired]
        rules["rounds"] = (await load(change, event.id)).total_rounds
    if event.is_accelerated and not event.rounds:
        rules["last_accelerated"] = players[accelerated_players(event) - 1].id
    await change.update(tournaments, {event.id: rules})
    fixed = {e.id: {"seed": n, "rating": stored_rating(e)} for n, e in enumerate(players, 1)}
    await change.update(entrants, fixed)
