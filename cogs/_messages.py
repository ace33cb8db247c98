"""Redraw one of the bot's own messages, long after it was posted."""

import discord

from bot.app import Kibitz
from cogs._cards import Card
from cogs._permissions import ARCHIVED


async def redraw(bot: Kibitz, channel_id: int, message_id: int, card: Card) -> None:
    message = bot.get_partial_messageable(channel_id).get_partial_message(message_id)
    try:
        await message.edit(**card.to_edit())
    except discord.HTTPException as error:
        if error.code != ARCHIVED:
            raise
        # A quiet thread archives itself: edits do not count as activity.
        await bot.http.edit_channel(channel_id, archived=False)
        await message.edit(**card.to_edit())
