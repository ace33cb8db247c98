"""The /club group, and what its subcommands share."""

import asyncio
from collections.abc import Awaitable
from functools import partial

from discord import app_commands

from bot.club.players.names import Directory
from bot.club.standings import known_players
from bot.club.values import Person
from cogs.common.organisers import reading
from cogs.common.people import members_among
from cogs.common.replies import Reply
from cogs.common.responding import edit, in_time, send
from cogs.common.routes import Interaction

# Discord cannot hide a command from all but a role of our choosing, so each call is checked.
club = app_commands.Group(name="club", description="For organisers")


async def directory_of(interaction: Interaction) -> Directory:
    async with reading(interaction) as reader:
        return await asyncio.to_thread(Directory, await known_players(reader))


async def person_called(interaction: Interaction, text: str) -> Person:
    directory, members = await directory_of(interaction), partial(members_among, interaction.guild)
    return await directory.person_called(text, members)


async def update_and_post(interaction: Interaction, work: Awaitable[tuple[Reply, Reply]]) -> None:
    """The first reply replaces the message that was clicked, and the second says what was done."""
    redrawn, done = await in_time(interaction, work, in_place=True)
    await edit(interaction, redrawn)
    await send(interaction, done)
