"""The check that every button of a review passes first."""

import discord

from bot.app import Kibitz
from bot.community.review_access import Access
from bot.errors import KibitzError


async def access_to(interaction: discord.Interaction[Kibitz], review_id: str) -> Access:
    rights, message = interaction.client.services.community.review_access, interaction.message
    place_id = interaction.guild_id or interaction.channel_id or 0
    access = await rights.of(review_id, interaction.user.id, place_id)
    if access < Access.FULL and message and not message.flags.ephemeral:
        # So that the private messages which this one leads to open as well.
        await rights.note_showing(review_id, place_id)
        return Access.FULL
    return access


async def require_access(
    interaction: discord.Interaction[Kibitz], review_id: str, needed: Access = Access.AS_A_COACH
) -> None:
    access = await access_to(interaction, review_id)
    if access is Access.NONE:
        raise KibitzError(
            "That game is not yours, and its player does not have you as a coach here. If its "
            "review is in a channel, open it from there."
        )
    rights = interaction.client.services.community.review_access
    if await rights.is_held_back(review_id, interaction.user.id, interaction.guild_id or 0):
        raise KibitzError("That game holds the puzzle of the day. It opens again within a day.")
    if access < needed:
        raise KibitzError("That is your student's game, so only they can do that with it.")
