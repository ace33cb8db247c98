"""The /club group, and what its subcommands share."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, TypeVar

import discord
from discord import app_commands

from bot.club.bulk.transfers import Organiser, Transfers
from bot.club.ledger import Book, Change, Movement
from bot.club.names import Directory
from bot.club.settings import MAIN_POOL
from bot.club.standings import known_players
from bot.club.values import Member, Person
from bot.errors import KibitzError
from bot.scoring.rounding import whole
from cogs._cards import GREEN, Card, add_field, embed, plain
from cogs._people import acting_member, members_among, server_of
from cogs._results import signed_change, ways_back
from cogs._routes import Interaction

_MOVERS_SHOWN = 15
_T = TypeVar("_T")
_Suggest = Callable[[Interaction, str], Coroutine[Any, Any, list[_T]]]

# Discord cannot hide a command from all but a role of our choosing, so each call is checked.
club = app_commands.Group(name="club", description="For organisers")


async def organiser(interaction: Interaction) -> Member:
    if not (member := await acting_member(interaction)).is_organiser:
        raise KibitzError("That is for organisers: it takes Manage Server or the organiser role.")
    return member


def for_organisers(suggest: _Suggest[_T]) -> _Suggest[_T]:
    """Suggestions show names and results, and no command's own check has run yet."""

    async def checked(interaction: Interaction, text: str) -> list[_T]:
        is_allowed = (await acting_member(interaction)).is_organiser
        return await suggest(interaction, text) if is_allowed else []

    return checked


@asynccontextmanager
async def reading(interaction: Interaction) -> AsyncIterator[Book]:
    await organiser(interaction)
    async with interaction.client.services.ledger.read(server_of(interaction)) as book:
        yield book


@asynccontextmanager
async def changing(interaction: Interaction, action: str) -> AsyncIterator[Change]:
    member, ledger = await organiser(interaction), interaction.client.services.ledger
    async with ledger.change(server_of(interaction), action, member.id) as change:
        yield change


async def transferring(interaction: Interaction) -> tuple[Transfers, Organiser]:
    member = await organiser(interaction)
    return interaction.client.services.transfers, Organiser(member.id, server_of(interaction))


async def directory_of(interaction: Interaction) -> Directory:
    async with reading(interaction) as book:
        return await asyncio.to_thread(Directory, await known_players(book))


async def person_called(interaction: Interaction, text: str) -> Person:
    directory, members = await directory_of(interaction), partial(members_among, interaction.guild)
    return await directory.person_called(text, members)


def change_card(change: Change, title: str, *lines: str, with_ratings: bool = True) -> Card:
    """What was done, whose rating moved, and a way back."""
    shown = embed(title, *lines, colour=GREEN, footer=f"Change {change.id}" if change.id else "")
    if with_ratings:
        add_movements(shown, change.moved)
    return Card(shown, [ways_back(shown, change)])


def add_movements(shown: discord.Embed, moved: Sequence[Movement]) -> None:
    movers = sorted(moved, key=lambda each: -abs(each.after - each.before))
    moves = [
        plain(m.name if m.pool == MAIN_POOL else f"{m.name} ({m.pool})")
        + f" {whole(m.before)} → **{whole(m.after)}** ({signed_change(m.after - m.before)})"
        for m in movers[:_MOVERS_SHOWN]
    ]
    moves += [f"…and {len(movers) - len(moves):,} more"] * (len(movers) > len(moves))
    add_field(shown, "Ratings", moves or ["No rating moved."])
