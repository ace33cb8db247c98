"""Get the organisers' attention."""

from dataclasses import replace

from bot.club.history import recent_organisers
from cogs._cards import Card
from cogs._people import server_of
from cogs._routes import Interaction

_MOST_CALLED = 3


async def calling_organisers(interaction: Interaction, card: Card, words: str) -> Card:
    """Their role if that can be mentioned, or else whoever organised last, or else the owner."""
    async with interaction.client.services.ledger.read(server_of(interaction)) as book:
        role_id, recent = book.settings.organiser_role, await recent_organisers(book, _MOST_CALLED)
    server = interaction.guild
    role = server.get_role(role_id) if server and role_id else None
    if role and (role.mentionable or interaction.app_permissions.mention_everyone):
        return replace(card, text=f"{role.mention}, {words}", ping_role=role.id)
    called = recent or ([server.owner_id] if server and server.owner_id else [])
    mentions = " ".join(f"<@{user_id}>" for user_id in called) or "Organisers"
    return replace(card, text=f"{mentions}, {words}", ping=called)
