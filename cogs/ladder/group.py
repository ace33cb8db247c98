"""The /ladder group, and what its subcommands share."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from discord import app_commands

from bot.club.ledger.actions import Action
from bot.club.ledger.change import Change
from bot.club.ledger.reader import LedgerReader
from bot.club.values import name_key
from bot.errors import KibitzError
from bot.ladders.ladder import Ladder
from bot.ladders.store import ladder_called, load_ladder
from bot.text import one_line
from bot.tournaments.store import events_of
from cogs.common.organisers import organiser
from cogs.common.people import Choices, acting_member, club_of, server_of
from cogs.common.replies import MOST_OPTIONS
from cogs.common.routes import Interaction

WhichLadder = int | str | None  # its id, or what was given as ladder:

ladder_group = app_commands.Group(name="ladder", description="The club's ladder")


async def _found(reader: LedgerReader, which: WhichLadder) -> Ladder:
    return await (
        load_ladder(reader, which) if isinstance(which, int) else ladder_called(reader, which)
    )


async def ladder_of(interaction: Interaction, which: WhichLadder) -> Ladder:
    async with club_of(interaction) as reader:
        return await _found(reader, which)


@asynccontextmanager
async def on_the_ladder(
    interaction: Interaction, which: WhichLadder, *, as_organiser: bool = False
) -> AsyncIterator[tuple[Change, Ladder]]:
    who = await (organiser if as_organiser else acting_member)(interaction)
    ledger = interaction.client.services.ledger
    async with ledger.change(server_of(interaction), Action.LADDER, who) as change:
        yield change, await _found(change, which)


async def suggest_ladders(interaction: Interaction, text: str) -> Choices:
    async with club_of(interaction) as reader:
        known = [
            e
            for e in await events_of(reader, ladders=True)
            if name_key(text).strip() in name_key(e.name)
        ]
    return [
        app_commands.Choice(name=e.name + " · closed" * (not e.is_running), value=f"#{e.id}")
        for e in known[:MOST_OPTIONS]
    ]


async def suggest_climbers(interaction: Interaction, text: str) -> Choices:
    try:
        ladder = await ladder_of(interaction, interaction.namespace.ladder)
    except KibitzError:
        return []
    found = [e for e in ladder.order if name_key(text).strip() in name_key(e.name)]
    return [
        app_commands.Choice(
            name=one_line(f"{ladder.places[e.id]}. {e.name}"),
            value=f"<@{e.user_id}>" if e.user_id else e.name,
        )
        for e in found[:MOST_OPTIONS]
    ]
