"""Discord's messages and files, as the review service reads them."""

import re
from functools import partial

import discord

from bot.review.sources import Attachment, Message
from bot.text import normalise
from cogs.common.files import download

_MENTION = re.compile(r"<@[!&]?\d+>")


def attachment_of(file: discord.Attachment) -> Attachment:
    return Attachment(file.filename, file.size, partial(download, file))


def contents_of(message: discord.Message) -> Message:
    """With those of the message that it forwards, and without the mentions."""
    parts: list[discord.Message | discord.MessageSnapshot] = [message, *message.message_snapshots]
    return Message(
        normalise(_MENTION.sub(" ", "\n".join(part.content for part in parts))),
        [attachment_of(file) for part in parts for file in part.attachments],
        [shown.url or "" for part in parts for shown in part.embeds],
    )
