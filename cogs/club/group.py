"""The /club group, and what its subcommands share."""

import asyncio
from functools import partial

from discord import app_commands

from bot.club.players.names import Directory
from bot.club.standings import known_players
from bot.club.values import Person
from cogs.common.organisers import reading
from cogs.common.people import members_among
from cogs.common.routes import Interaction

# Discord cannot hide a command from all but a role of our choosing, so each call is checked.
club = app_commands.Group(name="club", description="For organisers")


async def directory_of(interaction: Interaction) -> Directory:
    async with reading(interaction) as reader:
        return await asyncio.to_thread(Directory, await known_players(reader))


async def person_called(interaction: Interaction, text: str) -> Person:
    directory, members = await directory_of(interaction), partial(members_among, interaction.guild)
    return await directory.person_called(text, members)
