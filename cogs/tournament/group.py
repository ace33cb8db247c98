"""The /tournament group, and what its subcommands share."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import date

from discord import app_commands

from bot.club.dates import spelt_out
from bot.club.ledger.actions import Action
from bot.club.ledger.change import Change
from bot.club.ledger.reader import LedgerReader
from bot.club.players.names import split_names
from bot.club.values import name_key
from bot.errors import KibitzError
from bot.text import one_line
from bot.tournaments.event import Entrant, Event
from bot.tournaments.store import event_called, events_of, load
from cogs.common.organisers import changing
from cogs.common.people import Choices, acting_member, club_of, server_of
from cogs.common.replies import MOST_OPTIONS, Reply
from cogs.common.results import change_reply
from cogs.common.routes import Interaction

Which = int | str | None  # an event's id, or what was given as event:

tournament = app_commands.Group(name="tournament", description="The club's tournaments")


async def _found(reader: LedgerReader, which: Which) -> Event:
    return await (load(reader, which) if isinstance(which, int) else event_called(reader, which))


async def event_of(interaction: Interaction, which: Which) -> Event:
    async with club_of(interaction) as reader:
        return await _found(reader, which)


@asynccontextmanager
async def organising(interaction: Interaction, which: Which) -> AsyncIterator[tuple[Change, Event]]:
    async with changing(interaction, Action.TOURNAMENT) as change:
        yield change, await _found(change, which)


@asynccontextmanager
async def taking_part(
    interaction: Interaction, which: Which
) -> AsyncIterator[tuple[Change, Event]]:
    """For what members do about their own entry."""
    ledger, who = interaction.client.services.ledger, await acting_member(interaction)
    async with ledger.change(server_of(interaction), Action.TOURNAMENT_ENTRY, who) as change:
        yield change, await _found(change, which)


def own_entry(interaction: Interaction, event: Event) -> Entrant:
    if entrant := event.entry_of(interaction.user.id):
        return entrant
    raise KibitzError(
        f"You are not in {event.name}. /tournament join enters you. If you are in it under your "
        "club name, use /claim."
    )


def entrants_called(event: Event, text: str) -> list[Entrant]:
    with suppress(KibitzError):
        return [event.entrant_called(text)]
    return [event.entrant_called(name) for name in split_names(text) or [text]]


def done(change: Change, title: str, *lines: str) -> Reply:
    if not change.has_edits:
        raise KibitzError("That changes nothing.")
    return change_reply(change, title, *lines, with_ratings=bool(change.moved))


async def suggest_events(interaction: Interaction, text: str) -> Choices:
    async with club_of(interaction) as reader:
        known = [e for e in await events_of(reader) if name_key(text).strip() in name_key(e.name)]
    return [
        app_commands.Choice(
            name=f"{e.name} · {'running' if e.is_running else spelt_out(date.fromordinal(e.day))}",
            value=f"#{e.id}",
        )
        for e in known[:MOST_OPTIONS]
    ]


async def suggest_entrants(interaction: Interaction, text: str) -> Choices:
    try:
        event = await event_of(interaction, interaction.namespace.event)
    except KibitzError:
        return []
    found = [e for e in event.entrants if name_key(text).strip() in name_key(e.name)]
    return [
        app_commands.Choice(name=one_line(e.name), value=f"<@{e.user_id}>" if e.user_id else e.name)
        for e in found[:MOST_OPTIONS]
    ]
