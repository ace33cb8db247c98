"""Discord's users and servers, as the ledger knows them."""

import asyncio
from contextlib import AbstractAsyncContextManager, suppress

import discord
from discord import app_commands

from bot.club.ledger.reader import LedgerReader
from bot.club.players.names import completions
from bot.club.players.roster import tags_in_use
from bot.club.seasons import seasons_of
from bot.club.settings import ClubSettings
from bot.club.standings import known_players
from bot.club.values import Guest, Member, Person, Player
from bot.errors import KibitzError
from cogs.common.replies import MOST_OPTIONS, plain
from cogs.common.routes import Interaction

User = discord.User | discord.Member
Choices = list[app_commands.Choice[str]]
_MOST_LOOKUPS = 5


def server_of(interaction: Interaction) -> int:
    if interaction.guild_id is None:
        raise KibitzError("Ratings belong to a server, so use this in one.")
    return interaction.guild_id


def club_of(interaction: Interaction) -> AbstractAsyncContextManager[LedgerReader]:
    """This server's ledger, which any member may read."""
    return interaction.client.services.ledger.read(server_of(interaction))


async def settings_of(interaction: Interaction) -> ClubSettings:
    return await interaction.client.services.ledger.settings(server_of(interaction))


def member(user: User) -> Member:
    return Member(user.id, user.display_name, username=user.name)


async def acting_member(interaction: Interaction) -> Member:
    """Whoever ran the command or clicked, with their rights at this moment."""
    user = interaction.user
    settings = await settings_of(interaction)
    role = settings.organiser_role
    has_role = role and isinstance(user, discord.Member) and user.get_role(role) is not None
    organiser = manages_server(interaction) or bool(has_role)
    return Member(user.id, user.display_name, organiser, user.name)


def manages_server(interaction: Interaction) -> bool:
    return interaction.permissions.manage_guild or interaction.permissions.administrator


def person(user: User | None, guest: str | None) -> Person | None:
    if user and guest:
        raise KibitzError("Give a member or a guest, not both.")
    return member(user) if user else Guest(guest) if guest else None


async def members_among(server: discord.Guild | None, user_ids: list[int]) -> list[Member]:
    found = []
    for user_id in user_ids[:_MOST_LOOKUPS]:
        with suppress(discord.HTTPException):
            found += [member(await server.fetch_member(user_id))] if server else []
    return found


def named(player: Player) -> str:
    return plain(player.name)


async def suggest_guests(interaction: Interaction, text: str) -> Choices:
    return await _suggest(interaction, text, members=False)


async def suggest_players(interaction: Interaction, text: str) -> Choices:
    return await _suggest(interaction, text, members=True)


async def suggest_pools(interaction: Interaction, text: str) -> Choices:
    settings = await settings_of(interaction)
    return [app_commands.Choice(name=p, value=p) for p in settings.pools if text.lower() in p]


async def suggest_tags(interaction: Interaction, text: str) -> Choices:
    is_organiser = (await acting_member(interaction)).is_organiser
    async with club_of(interaction) as reader:
        known = await tags_in_use(reader, for_organiser=is_organiser)
    tags = [tag for tag in known if text.lower() in tag]
    return [app_commands.Choice(name=tag, value=tag) for tag in tags[:MOST_OPTIONS]]


async def suggest_closed_seasons(interaction: Interaction, text: str) -> Choices:
    async with club_of(interaction) as reader:
        names = [name for name in await seasons_of(reader) if text.lower() in name.lower()]
    return [app_commands.Choice(name=name, value=name) for name in names[:MOST_OPTIONS]]


async def _suggest(interaction: Interaction, text: str, members: bool) -> Choices:
    async with club_of(interaction) as reader:
        players = await known_players(reader)
    offered = [player for player in players if members or not player.user_id]
    found = await asyncio.to_thread(completions, offered, text)
    return [
        app_commands.Choice(name=p.name, value=f"<@{p.user_id}>" if p.user_id else p.name)
        for p in found[:MOST_OPTIONS]
    ]
