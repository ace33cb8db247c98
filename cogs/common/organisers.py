"""What only organisers may do, and getting their attention."""

from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any, TypeVar

from bot.club.ledger.actions import Action
from bot.club.ledger.change import Change
from bot.club.ledger.history import recent_organisers
from bot.club.ledger.reader import LedgerReader
from bot.club.values import Member, Organiser
from bot.errors import KibitzError
from bot.imports.service import Imports
from cogs.common.people import acting_member, club_of, server_of
from cogs.common.replies import Reply
from cogs.common.routes import Interaction

_MOST_CALLED = 3
_T = TypeVar("_T")
_Suggest = Callable[[Interaction, str], Coroutine[Any, Any, list[_T]]]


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
async def reading(interaction: Interaction) -> AsyncIterator[LedgerReader]:
    await organiser(interaction)
    async with club_of(interaction) as reader:
        yield reader


@asynccontextmanager
async def changing(interaction: Interaction, action: Action) -> AsyncIterator[Change]:
    member, ledger = await organiser(interaction), interaction.client.services.ledger
    async with ledger.change(server_of(interaction), action, member.id) as change:
        yield change


async def importing(interaction: Interaction) -> tuple[Imports, Organiser]:
    member = await organiser(interaction)
    return interaction.client.services.imports.files, Organiser(member.id, server_of(interaction))


async def calling_organisers(interaction: Interaction, reply: Reply, words: str) -> Reply:
    """Their role if that can be mentioned, or else whoever organised last, or else the owner."""
    async with club_of(interaction) as reader:
        recent = await recent_organisers(reader, _MOST_CALLED)
    server, role_id = interaction.guild, reader.settings.organiser_role
    role = server.get_role(role_id) if server and role_id else None
    if role and (role.mentionable or interaction.app_permissions.mention_everyone):
        return replace(reply, text=f"{role.mention}, {words}", ping_role=role.id)
    called = recent or ([server.owner_id] if server and server.owner_id else [])
    mentions = " ".join(f"<@{user_id}>" for user_id in called) or "Organisers"
    return replace(reply, text=f"{mentions}, {words}", ping=called)
