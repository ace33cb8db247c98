"""Where a review goes, and how it still gets there when its first message is out of reach."""

import logging
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import discord

from bot.app import Kibitz
from cogs._cards import Card
from cogs._routes import Interaction

_log = logging.getLogger(__name__)
_TOKEN_SECONDS = 14.5 * 60


@dataclass(frozen=True)
class Destination:
    event_id: int
    user_id: int
    channel_id: int
    server_id: int | None
    token: str | None = None
    expires: float = 0
    message_id: int | None = None
    reply_to: int | None = None

    @classmethod
    def of(cls, interaction: Interaction) -> Self:
        return cls(
            interaction.id,
            interaction.user.id,
            interaction.channel_id or 0,
            interaction.guild_id if interaction.is_guild_integration() else None,
            interaction.token,
            time.time() + _TOKEN_SECONDS,
        )


async def rewrite(bot: Kibitz, to: Destination, card: Card) -> bool:
    """Edit the message. False if it is gone, or no longer ours to edit."""
    if to.message_id is None or (to.token and time.time() > to.expires):
        return False
    try:
        if to.token:
            webhook = discord.Webhook.partial(bot.application_id or 0, to.token, client=bot)
            await webhook.edit_message(to.message_id, **card.to_edit())
        else:
            await _channel(bot, to).get_partial_message(to.message_id).edit(**card.to_edit())
    except discord.DiscordServerError:
        raise
    except discord.HTTPException as error:
        _log.info("Cannot edit message %d: %s", to.message_id, error)
        return False
    return True


async def post(bot: Kibitz, to: Destination, card: Card, nonce: str = "") -> int | None:
    """Send an ordinary message, and return its id. None where the bot may not post."""
    # With a nonce, Discord drops a repeat that follows a crash.
    extras: dict[str, Any] = {"nonce": f"{nonce}{to.event_id}"}
    if to.reply_to and _may_reply(bot, to):
        extras["reference"] = discord.MessageReference(
            message_id=to.reply_to, channel_id=to.channel_id, fail_if_not_exists=False
        )
    try:
        message: discord.Message = await _channel(bot, to).send(**card.to_send(), **extras)
    except (discord.Forbidden, discord.NotFound) as error:
        _log.warning(
            "Cannot post in channel %d (%s). The bot needs View Channel, Send Messages, Embed "
            "Links and Attach Files there.",
            to.channel_id,
            error,
        )
        return None
    return message.id


async def deliver(bot: Kibitz, to: Destination, card: Card) -> None:
    """In the first message if possible, else in its channel, else by DM."""
    if await rewrite(bot, to, card):
        return
    text = f"<@{to.user_id}> {card.text or 'Your review is ready.'}"
    if await post(bot, to, replace(card, text=text, ping=to.user_id), nonce="r"):
        if to.message_id:
            with suppress(discord.HTTPException):
                await _channel(bot, to).get_partial_message(to.message_id).delete()
        return
    try:
        private = await bot.create_dm(discord.Object(to.user_id))
        text = f"I cannot post in <#{to.channel_id}>, so here it is. {card.text}"
        await private.send(**replace(card, text=text).to_send(), nonce=f"d{to.event_id}")
    except (discord.Forbidden, discord.NotFound) as error:
        _log.warning("A review for user %d cannot be sent by DM either: %s", to.user_id, error)


def _channel(bot: Kibitz, to: Destination) -> discord.PartialMessageable:
    return bot.get_partial_messageable(to.channel_id, guild_id=to.server_id)


def _may_reply(bot: Kibitz, to: Destination) -> bool:
    channel = bot.get_channel(to.channel_id)
    if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
        return channel.permissions_for(channel.guild.me).read_message_history
    return True
