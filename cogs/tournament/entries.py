"""/tournament join, withdraw, bye and check-in."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import Literal

from discord import ButtonStyle, app_commands
from discord.app_commands import Range

from bot.club.ledger.change import Change
from bot.club.players.names import Directory
from bot.club.standings import known_players
from bot.club.values import Person
from bot.errors import KibitzError, remarking
from bot.tournaments import byes, entries
from bot.tournaments.event import MOST_ROUNDS, Entrant, Event, NotEnteredError, RankedBy
from bot.tournaments.points import Mark
from bot.tournaments.published_rounds import require_same_rounds
from bot.tournaments.sections import as_one, enter_in_sections
from cogs.common import routes
from cogs.common.claim_offers import with_offers
from cogs.common.events import done, suggest_events
from cogs.common.organisers import calling_organisers, reading
from cogs.common.people import acting_member, member, members_among
from cogs.common.replies import AMBER, Reply, button, embed, note, plain
from cogs.common.responding import all_chosen, respond, responds, responds_privately
from cogs.common.routes import Interaction
from cogs.tournament.group import (
    Which,
    entrants_called,
    has_member,
    has_players,
    organising,
    organising_sections,
    own_entry,
    sections_called,
    suggest_entrants,
    taking_part,
    tournament,
)
from cogs.tournament.notices import calling, names_of

_BYES = {"0": Mark.ZERO_BYE, "½": Mark.HALF_BYE, "1": Mark.FULL_BYE}
_BYES |= {"absent": Mark.ZERO_BYE, "excused": Mark.HALF_BYE, "club duty": Mark.FULL_BYE}


@tournament.command()
@app_commands.autocomplete(event=suggest_events)
async def join(interaction: Interaction, event: str | None = None) -> None:
    """Enter a tournament

    Args:
        event: Which tournament, if several are running
    """
    await respond(interaction, _joined(interaction, event), private=True)


@routes.JOIN.handler
async def _join(interaction: Interaction, event_id: int, is_joining: bool) -> None:
    answer = (_joined if is_joining else _left)(interaction, event_id)
    await respond(interaction, answer, private=is_joining)


async def _joined(interaction: Interaction, which: Which) -> Reply:
    who = member(interaction.user)
    async with taking_part(interaction, which) as (change, event):
        await entries.join(change, event, who)
    words = f"You are in {event.name}"
    words += f", from round {event.next_round}." if event.rounds else "."
    if event.clock and "lichess" not in await interaction.client.services.accounts.of(who.id):
        words += " It is played on Lichess, so give your name there with /link."
    return await with_offers(interaction, note(words), [who])


async def _left(interaction: Interaction, which: Which) -> Reply:
    try:
        async with taking_part(interaction, which) as (change, event):
            entrant = own_entry(interaction, event)
            await entries.withdraw(change, event, [entrant])
    except entries.CostsOthersError:
        return await _asking_to_leave(interaction, event, entrant)
    return note(" ".join([f"You have left {event.name}.", *_boards_left(event, [entrant])]))


async def _asking_to_leave(interaction: Interaction, event: Event, entrant: Entrant) -> Reply:
    shown = embed(
        f"{plain(entrant.name)} asks to leave {plain(event.name)}",
        *_boards_left(event, [entrant]),
        colour=AMBER,
        footer="They stay in unless an organiser withdraws them.",
    )
    leave = routes.as_of(routes.LET_LEAVE.id(event.id, entrant.id), event.as_of)
    reply = Reply(shown, [[button("Withdraw them", leave, ButtonStyle.primary)]])
    return await calling_organisers(interaction, reply, "a player asks to leave.")


@routes.LET_LEAVE.handler
@responds
async def _let_leave(interaction: Interaction, event_id: int, entrant_id: int) -> Reply:
    async with organising(interaction, event_id) as (change, event):
        await require_same_rounds(change, event, routes.drawn_at(interaction))
        leavers = [entrant for entrant in event.entrants if entrant.id == entrant_id]
        await entries.withdraw(change, event, leavers)
    return _withdrawn(change, event, leavers)


def _withdrawn(change: Change, event: Event, leavers: list[Entrant]) -> Reply:
    lines = names_of(leavers), *_boards_left(event, leavers)[:10]
    shown = done(change, f"Withdrawn from {plain(event.name)}", *lines)
    struck = entries.games_struck_out(event, leavers)
    is_valued = event.format.ranked_by is RankedBy.VALUES
    words = "has another value now" if is_valued else "no longer counts in the standings"
    return calling(event, struck, f"Your game {words}.", shown)


def _boards_left(event: Event, leavers: list[Entrant]) -> list[str]:
    if event.format.ranked_by is RankedBy.VALUES and entries.games_struck_out(event, leavers):
        return ["They leave the table, and games against them are valued by the rule for leavers."]
    if event.format.leavers_forfeit and event.rounds:
        if entries.dropped_on_leaving(event, leavers):
            return [
                "With under half their games played, a player leaves the standings, and so do the "
                "points won against them (FIDE's rule). Their games stay rated."
            ]
        return ["Games not yet played are forfeited."]
    return [
        f"Board {event.label(board.number, board.game)} of round {each.number} still needs a "
        "result or a forfeit."
        for each in event.rounds
        for board in each.games
        if not board.has_result and any(entrant.id in board.sides for entrant in leavers)
    ]


@tournament.command()
@app_commands.autocomplete(players=suggest_entrants, event=suggest_events)
@responds
async def withdraw(
    interaction: Interaction, players: str | None = None, event: str | None = None
) -> Reply:
    """Leave a tournament. Results so far stay

    Args:
        players: For organisers: take these out, in place of yourself
        event: Which tournament, if several are running
    """
    if not players:
        return await _left(interaction, event)
    async with organising(interaction, event, has_players(players)) as (change, found):
        leavers = entrants_called(found, players)
        await entries.withdraw(change, found, leavers)
    return _withdrawn(change, found, leavers)


@tournament.command()
@app_commands.autocomplete(player=suggest_entrants, event=suggest_events)
@responds
async def bye(
    interaction: Interaction,
    round: Range[int, 1, MOST_ROUNDS] | None = None,
    cancel: bool = False,
    player: str | None = None,
    points: Literal["0", "½", "1"] | None = None,
    reason: Literal["excused", "club duty", "absent"] | None = None,
    event: str | None = None,
) -> Reply:
    """Book a round off in a Swiss or a Keizer

    Args:
        round: The next one, if left out. Organisers can give an earlier one
        cancel: True: play that round after all
        player: For organisers: book it for this player
        points: For organisers of a Swiss: what it scores, in place of the event's rule
        reason: For organisers of a Keizer: what it counts as
        event: Which tournament, if several are running
    """
    may_organise = (
        bool(player or points or reason) or (await acting_member(interaction)).is_organiser
    )
    is_meant = has_players(player) if player else has_member(interaction)
    acting = (
        organising(interaction, event, is_meant)
        if may_organise
        else taking_part(interaction, event)
    )
    async with acting as (change, found):
        is_weekly = found.format.ranked_by is RankedBy.VALUES
        if points if is_weekly else reason:
            raise KibitzError("A Keizer takes reason:, and a Swiss takes points:.")
        entrant = found.entrant_called(player) if player else own_entry(interaction, found)
        number = byes.round_to_book(found, round, may_organise)
        given = _BYES.get(points or reason or "")
        mark = given or byes.bye_on_request(found, entrant, number)
        await byes.book_bye(change, found, entrant, number, None if cancel else mark)
    said = "the round off is cancelled" if cancel else _booked(found, number, mark, not given)
    shown = done(change, plain(found.name), f"{plain(entrant.name)}, round {number}: {said}.")
    return shown if may_organise else replace(shown, rows=(), private=True)


def _booked(event: Event, number: int, mark: Mark, is_by_the_rule: bool) -> str:
    is_weekly = event.format.ranked_by is RankedBy.VALUES
    if mark is not Mark.ZERO_BYE:
        return event.format.bye_names[mark]
    said = "absent" if is_weekly else "off, for no points"
    if not (event.half_byes and is_by_the_rule):
        return said
    if is_weekly:
        return f"{said}, as all {event.half_byes} excuses are used"
    return said + (
        ", as it is the last round" if number == event.planned else ", as no half-point bye is left"
    )


@routes.EXCUSE_ME.handler
@responds_privately
async def _excuse_me(interaction: Interaction, event_id: int, number: int) -> Reply:
    async with taking_part(interaction, event_id) as (change, event):
        entries.require_checking_in(event, number)
        own = own_entry(interaction, event)
        mark = Mark(own.byes.get(number) or byes.bye_on_request(event, own, number))
        await entries.check_in(change, event, [own], False)
        await byes.book_bye(change, event, own, number, mark)
    return note(
        f"Round {number}: {_booked(event, number, mark, True)}. “I am here” takes that back."
    )


@tournament.command(name="check-in")
@app_commands.autocomplete(players=suggest_entrants, event=suggest_events)
@responds_privately
async def check_in(
    interaction: Interaction,
    players: str | None = None,
    cancel: bool = False,
    event: str | None = None,
) -> Reply:
    """Organisers: open check-in, so that the next round pairs only those who are here

    Args:
        players: Check these in, with commas between them
        cancel: True: check those players out, or with none, do without check-in
        event: Which tournament, if several are running
    """
    newcomers = await _newcomers(interaction, event, players) if players and not cancel else []
    async with organising_sections(interaction, event) as (change, sections):
        sections = [each for each in sections if not each.is_fully_paired] or sections
        entered = {
            new.id: new for _, new in await enter_in_sections(change, sections, newcomers, None)
        }
        sections = [entered.get(each.id, each) for each in sections]
        named = entrants_called(as_one(sections), players) if players else []
        for found in sections:
            if not (players and cancel):
                await entries.set_check_in(change, found, not cancel)
                found = replace(found, check_in=found.next_round)
            if own := [entrant for entrant in named if entrant.id in found.by_id]:
                await entries.check_in(change, found, own, not cancel)
    if named:
        return done(change, "Checked out" if cancel else "Checked in", names_of(named))
    return done(change, f"Check-in for round {found.next_round} is {'off' if cancel else 'open'}")


async def _newcomers(interaction: Interaction, which: Which, text: str) -> list[Person]:
    """Those of the club who come to a Keizer for the first time."""
    async with reading(interaction) as reader:
        everybody = as_one(await sections_called(reader, which))
        if everybody.format.ranked_by is not RankedBy.VALUES:
            return []
        known = await known_players(reader)
    directory, found = await asyncio.to_thread(Directory, known), []
    for name in directory.names_in(text):
        try:
            everybody.entrant_called(name)
        except NotEnteredError:
            with remarking(["Nobody was checked in. /tournament add enters a new guest."]):
                found.append(
                    await directory.person_called(name, partial(members_among, interaction.guild))
                )
    return found


@routes.OPEN_CHECK_IN.handler
@responds_privately
async def _open_check_in(interaction: Interaction, event_id: int, number: int) -> Reply:
    async with organising_sections(interaction, event_id) as (change, sections):
        due = [each for each in sections if each.next_round == number and not each.is_fully_paired]
        if not due:
            raise KibitzError(f"Round {number} is not the next round any more.")
        for each in due:
            await entries.set_check_in(change, each, True)
    return done(change, f"Check-in for round {number} is open")


@routes.CHECK_IN.handler
@responds_privately
async def _check_in(interaction: Interaction, event_id: int, number: int) -> Reply:
    async with taking_part(interaction, event_id) as (change, event):
        await entries.turn_up(change, event, number, member(interaction.user))
    checked_in = note(f"You are checked in for round {number}.")
    return await with_offers(interaction, checked_in, [member(interaction.user)])


@routes.CHECK_IN_OTHERS.handler
@responds_privately
async def _check_others_in(interaction: Interaction, event_id: int, number: int) -> Reply:
    async with organising(interaction, event_id) as (change, event):
        entries.require_checking_in(event, number)
        here = [e for e in event.entrants if str(e.id) in all_chosen(interaction)]
        await entries.check_in(change, event, here, True)
    return done(change, "Checked in", names_of(here))
