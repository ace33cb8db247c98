"""Who plays: entries, late ones too, withdrawals and check-in."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.club.ledger.change import Change
from bot.club.ledger.ledger import Ledger
from bot.club.players.names import Directory
from bot.club.players.roster import known_tag, roster_of, start_newcomers
from bot.club.standings import known_players
from bot.club.values import Guest, Member, MembersAmong, Person, Player
from bot.errors import KibitzError
from bot.storage.tables import boards, entrants, tournaments
from bot.tournaments.boards.states import EntryState
from bot.tournaments.event import MOST_PLAYERS, Board, Entrant, Event, rating_pool
from bot.tournaments.store import load


class CostsOthersError(KibitzError):
    pass


@dataclass(frozen=True)
class Nominees:
    """Whom an organiser has named."""

    people: Sequence[Person]  # to be entered
    new_guests: Sequence[str]  # among them
    unclear: dict[str, list[Player]]  # written names, and who each may be


async def whom_to_enter(
    ledger: Ledger,
    server_id: int,
    text: str | Sequence[str],
    tag: str | None,
    are_new: bool,
    members_among: MembersAmong,
) -> Nominees:
    """Unless `are_new`, a new name that is like a known one is only asked about."""
    async with ledger.read(server_id) as reader:
        tag = tag and await known_tag(reader, tag, for_organiser=True)
        tagged = await roster_of(reader, tag) if tag else []
        directory = await asyncio.to_thread(Directory, await known_players(reader))
    names = directory.names_in(text) if isinstance(text, str) else text
    if not (names or tagged):
        raise KibitzError("Give players:, or a tag: that somebody has.")
    _require_within_limit(len(names))
    named = [await directory.person_called(name, members_among, may_be_new=True) for name in names]
    unclear = {
        person.name: near
        for person in named
        if not are_new and (near := await asyncio.to_thread(directory.mistakable_for, person))
    }
    people = [person for person in named if person.name not in unclear]
    new = [p.name for p in people if isinstance(p, Guest) and not directory.knows(p.name)]
    return Nominees(people + [line.player.person for line in tagged], new, unclear)


async def join(change: Change, event: Event, member: Member) -> Event:
    """A member enters themselves."""
    if (own := event.entry_of(member.id)) and own.is_playing:
        raise KibitzError(f"You are in {event.name} already.")
    event.require_round_to_come()
    if not event.is_open_to_entries:
        last = event.format.last_entry_round(event)
        raise KibitzError(f"Entries closed with round {last}. An organiser can still add you.")
    return await enter(change, event, [member])


async def enter(
    change: Change, event: Event, people: Sequence[Person], rating: int | None = None
) -> Event:
    """Whoever had withdrawn is back. `rating` seeds them, and newcomers are rated from it."""
    _require_within_limit(len(people))
    player_ids = list(dict.fromkeys([(await change.enrol(person)).id for person in people]))
    ids = await enter_players(change, event, player_ids)
    if rating is not None:
        is_fixed = len(event.rounds) >= event.format.numbers_fixed_from
        if is_fixed and any(event.by_id[own].seed for own in ids if own in event.by_id):
            raise KibitzError("It is too late in the event to change a pairing number.")
        await start_newcomers(change, player_ids, rating, rating_pool(event.pool))
        await change.update(entrants, {own: {"rating": rating, "seed": None} for own in ids})
    return await load(change, event.id)


async def enter_players(change: Change, event: Event, player_ids: Sequence[int]) -> list[int]:
    """Returns their entries' ids, in the same order."""
    event.require_round_to_come()
    entered = {e.player_id: e.id for e in sorted(event.entrants, key=lambda e: e.is_playing)}
    new = [own for own in player_ids if own not in entered]
    _require_within_limit(players := len(event.entrants) + len(new))
    event.format.require_room(event, players)
    idle = {"tournament_id": event.id, "state": EntryState.REMOVED.value}
    added = await change.insert(entrants, [{**idle, "player_id": own} for own in new])
    entered.update(zip(new, added, strict=True))
    values: dict[str, Any] = {"state": EntryState.PLAYING.value}
    if event.is_checking_in:
        values["checked_in"] = event.check_in
    await change.update(entrants, {entered[own]: values for own in player_ids})
    return [entered[own] for own in player_ids]


def _require_within_limit(players: int) -> None:
    if players > MOST_PLAYERS:
        raise KibitzError(f"A tournament takes up to {MOST_PLAYERS} players.")


async def withdraw(change: Change, event: Event, leavers: Sequence[Entrant]) -> None:
    """Their results stay."""
    if event.is_over:
        raise KibitzError(f"{event.name} is over.")
    if gone := next((entrant for entrant in leavers if not entrant.is_playing), None):
        raise KibitzError(f"{gone.name} has left {event.name} already.")
    if change.consent.is_one_members_word and games_struck_out(event, leavers):
        raise CostsOthersError(
            "Leaving now would take away the points won against you, so it takes an organiser."
        )
    await mark_as_gone(change, event, leavers)
    if event.format.leavers_forfeit:
        event = await load(change, event.id)
        waiting = (b for each in event.rounds for b in each.games if not b.has_result)
        forfeits = {b.id: {"marks": event.forfeit_of_leavers(b.sides)} for b in waiting}
        await change.update(boards, forfeits)


async def mark_as_gone(change: Change, event: Event, leavers: Sequence[Entrant]) -> None:
    """Whoever was never paired leaves no trace."""
    wanted = {}
    for entrant in leavers:
        is_paired = any(turn.board for turn in event.turns[entrant.id])
        state = EntryState.WITHDRAWN if is_paired else EntryState.REMOVED
        wanted[entrant.id] = {"state": state.value}
    await change.update(entrants, wanted)


def dropped_on_leaving(event: Event, leavers: Sequence[Entrant]) -> set[int]:
    """Those of them who would leave the standings too."""
    gone = [replace(e, state=EntryState.WITHDRAWN) if e in leavers else e for e in event.entrants]
    dropped = event.format.dropped(replace(event, entrants=gone))
    return {e.id for e in dropped} & {e.id for e in leavers}


def games_struck_out(event: Event, leavers: Sequence[Entrant]) -> list[Board]:
    """Those that would drop out of the standings with these players."""
    turns = (turn for own in dropped_on_leaving(event, leavers) for turn in event.turns[own])
    return [turn.board for turn in turns if turn.board and turn.is_played]


async def set_check_in(change: Change, event: Event, is_open: bool) -> None:
    """While it is open, only those who check in are paired in the next round."""
    event.require_round_to_come()
    event.format.require_check_in(event)
    await change.update(tournaments, {event.id: {"check_in": event.next_round * is_open}})


async def check_in(change: Change, event: Event, here: Sequence[Entrant], is_here: bool) -> None:
    """Whoever turns up after all loses the bye that they booked."""
    if not event.is_checking_in:
        raise KibitzError("Check-in is closed.")
    wanted: dict[int, dict[str, Any]] = {}
    for entrant in here:
        byes = {str(i): m for i, m in entrant.byes.items() if i != event.check_in or not is_here}
        wanted[entrant.id] = {"checked_in": event.check_in if is_here else None, "byes": byes}
    await change.update(entrants, wanted)


def require_checking_in(event: Event, number: int) -> None:
    if event.check_in != number or not event.is_checking_in:
        raise KibitzError(f"Check-in for round {number} is closed.")


async def turn_up(change: Change, event: Event, number: int, member: Member) -> None:
    """A member checks in for that round, and joins if they are not in the event."""
    require_checking_in(event, number)
    if (own := event.entry_of(member.id)) and own.is_playing:
        await check_in(change, event, [own], True)
    else:
        await join(change, event, member)
