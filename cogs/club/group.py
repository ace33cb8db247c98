"""The /club group, and what its subcommands share."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from discord import app_commands

from bot.club.ledger import Book, Change
from bot.club.settings import MAIN_POOL
from bot.club.values import Guest, Member, Person, name_key
from bot.errors import KibitzError
from bot.scoring.rounding import whole
from bot.text import one_line
from cogs import _routes as routes
from cogs._cards import GREEN, Card, add_field, button, embed, plain
from cogs._people import acting_member, members_among, server_of
from cogs._routes import Interaction
from cogs.elo.results import signed_change

_MOVERS_SHOWN = 15

# Discord cannot hide a command from all but a role of our choosing, so each call is checked.
club = app_commands.Group(name="club", description="For organisers")


async def organiser(interaction: Interaction) -> Member:
    if not (member := await acting_member(interaction)).is_organiser:
        raise KibitzError("That is for organisers: it takes Manage Server or the organiser role.")
    return member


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


async def person_called(interaction: Interaction, text: str, *, may_be_new: bool = False) -> Person:
    """From a mention, or from the name of a guest or of a member who has played."""
    async with reading(interaction) as book:
        players = await book.players()
    if mention := re.fullmatch(r"<@!?(\d{1,19})>", text.strip()):
        user_id = int(mention[1])
        known = [Member(user_id, p.name) for p in players if p.user_id == user_id]
        if found := known or await members_among(interaction.guild, [user_id]):
            return found[0]
        raise KibitzError("That is not a member of this server.")
    namesakes = [p for p in players if name_key(p.name) == name_key(text)]
    if guests := [p for p in namesakes if not p.user_id]:
        return Guest(guests[0].name)
    if len(namesakes) > 1:
        raise KibitzError(f"Several members are called {one_line(text)}. Mention the one you mean.")
    if namesakes:
        return Member(namesakes[0].user_id or 0, namesakes[0].name)
    if may_be_new:
        return Guest(text)
    raise KibitzError(
        f"No player is called “{one_line(text)}”. Pick one from the list, mention a member, or "
        "add a guest with /club start-rating."
    )


def change_card(change: Change, title: str, *lines: str) -> Card:
    """What was done, whose rating moved, and a way back."""
    shown = embed(title, *lines, colour=GREEN, footer=f"Change {change.id}" if change.id else "")
    movers = sorted(change.moved, key=lambda moved: -abs(moved.after - moved.before))
    moves = [
        plain(m.name if m.pool == MAIN_POOL else f"{m.name} ({m.pool})")
        + f" {whole(m.before)} → **{whole(m.after)}** ({signed_change(m.after - m.before)})"
        for m in movers[:_MOVERS_SHOWN]
    ]
    moves += [f"…and {len(movers) - len(moves):,} more"] * (len(movers) > len(moves))
    add_field(shown, "Ratings", moves or ["No rating moved."])
    return Card(shown, [[button("Undo", routes.UNDO.id(change.id))]] if change.id else [])
