"""The /tournament group, and what its subcommands share."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress

from discord import app_commands

from bot.club.ledger.actions import Action
from bot.club.ledger.change import Change
from bot.club.ledger.reader import LedgerReader
from bot.club.players.names import split_names
from bot.club.values import name_key
from bot.errors import KibitzError
from bot.text import one_line
from bot.tournaments.board_results import BOARD_NUMBER
from bot.tournaments.event import Entrant, Event, NotEnteredError
from bot.tournaments.sections import section_for
from bot.tournaments.store import event_called, events_called, load, sections_with
from cogs.common.organisers import changing
from cogs.common.people import Choices, acting_member, club_of, server_of
from cogs.common.replies import MOST_OPTIONS
from cogs.common.routes import Interaction

Which = int | str | None  # an event's id, or what was given as event:

tournament = app_commands.Group(name="tournament", description="The club's tournaments")


_IsMeant = Callable[[Event], object] | None  # picks one of several sections


async def _found(reader: LedgerReader, which: Which, is_meant: _IsMeant) -> Event:
    if isinstance(which, int):
        return await load(reader, which)
    return await event_called(reader, which, is_meant)


async def sections_called(reader: LedgerReader, which: Which) -> list[Event]:
    """All of a tournament's, unless one was named. A button stands for them all."""
    if isinstance(which, int):
        return await sections_with(reader, await load(reader, which))
    return await events_called(reader, which)


async def event_of(interaction: Interaction, which: Which, is_meant: _IsMeant = None) -> Event:
    """Of several sections, by default the member's own."""
    async with club_of(interaction) as reader:
        return await _found(reader, which, is_meant or has_member(interaction))


def has_member(interaction: Interaction) -> Callable[[Event], bool]:
    return lambda event: bool((own := event.entry_of(interaction.user.id)) and own.is_playing)


def has_players(text: str) -> Callable[[Event], bool]:
    def has_them(event: Event) -> bool:
        try:
            return all(entrant.is_playing for entrant in entrants_called(event, text))
        except NotEnteredError:
            return False
        except KibitzError:  # several of its players fit
            return True

    return has_them


def has_board(text: str) -> Callable[[Event], bool]:
    """By its number or a player."""
    if not (written := BOARD_NUMBER.fullmatch(text.strip())):
        return has_players(text)
    return lambda event: any(b.number == int(written[1]) for r in event.rounds for b in r.games)


@asynccontextmanager
async def organising(
    interaction: Interaction, which: Which, is_meant: _IsMeant = None
) -> AsyncIterator[tuple[Change, Event]]:
    async with changing(interaction, Action.TOURNAMENT) as change:
        yield change, await _found(change, which, is_meant)


@asynccontextmanager
async def organising_sections(
    interaction: Interaction, which: Which
) -> AsyncIterator[tuple[Change, list[Event]]]:
    async with changing(interaction, Action.TOURNAMENT) as change:
        yield change, await sections_called(change, which)


@asynccontextmanager
async def taking_part(
    interaction: Interaction, which: Which
) -> AsyncIterator[tuple[Change, Event]]:
    """For what members do about their own entry, in whichever section is theirs."""
    ledger, who = interaction.client.services.ledger, await acting_member(interaction)
    async with ledger.change(server_of(interaction), Action.TOURNAMENT_ENTRY, who) as change:
        sections = await sections_with(change, (await sections_called(change, which))[0])
        yield change, await section_for(change, sections, who) or await _found(change, which, None)


def name_of_all(sections: Sequence[Event]) -> str:
    return sections[0].whole_name if len(sections) > 1 else sections[0].name


def own_entry(interaction: Interaction, event: Event) -> Entrant:
    if entrant := event.entry_of(interaction.user.id):
        return entrant
    advice = " /tournament join enters you." * (
        event.format.is_run_here and event.is_open_to_entries
    )
    raise KibitzError(
        f"You are not in {event.name}.{advice} If you are in it under your club name, use /claim."
    )


def entrants_called(event: Event, text: str) -> list[Entrant]:
    with suppress(KibitzError):
        return [event.entrant_called(text)]
    return [event.entrant_called(name) for name in split_names(text) or [text]]


async def suggest_entrants(interaction: Interaction, text: str) -> Choices:
    try:
        async with club_of(interaction) as reader:
            sections = await sections_called(reader, interaction.namespace.event)
    except KibitzError:
        return []
    found = [
        e for each in sections for e in each.entrants if name_key(text).strip() in name_key(e.name)
    ]
    return [
        app_commands.Choice(name=one_line(e.name), value=f"<@{e.user_id}>" if e.user_id else e.name)
        for e in found[:MOST_OPTIONS]
    ]
