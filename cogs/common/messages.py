"""Post a message once, whenever the bot is killed or Discord fails."""

import hashlib
from contextlib import suppress
from datetime import UTC, datetime

import aiohttp
import discord

from bot.app import Kibitz
from cogs.common.permissions import READ_HISTORY, lacking
from cogs.common.replies import Reply

OUTAGE = (discord.DiscordServerError, aiohttp.ClientError, OSError)
_CLOCKS_DIFFER = 5  # seconds, between this machine and Discord


def may_pass(error: Exception) -> bool:
    """An outage, or a rate limit that outlasted discord.py's own tries."""
    return isinstance(error, OUTAGE) or (
        isinstance(error, discord.HTTPException) and error.status == 429
    )


async def post(bot: Kibitz, channel_id: int, reply: Reply, subject: str) -> int:
    """Discord drops a repeat of the same subject that comes within a few minutes."""
    nonce = hashlib.sha256(f"{channel_id} {subject}".encode()).hexdigest()[:25]
    channel = bot.get_partial_messageable(channel_id)
    return (await channel.send(**reply.to_send(), nonce=nonce)).id


async def sent_before_a_kill(
    bot: Kibitz, channel_id: int, reply: Reply, begun_at: float
) -> int | None:
    """The message with the reply's title, if sending it began at that Unix time and got through."""
    if not reply.embed or READ_HISTORY in lacking(bot, channel_id):
        return None
    since = datetime.fromtimestamp(begun_at - _CLOCKS_DIFFER, UTC)
    with suppress(discord.Forbidden, discord.NotFound):
        async for message in bot.get_partial_messageable(channel_id).history(after=since):
            is_own = message.author == bot.user and not message.interaction_metadata
            if is_own and reply.embed.title in (each.title for each in message.embeds):
                return message.id
    return None
