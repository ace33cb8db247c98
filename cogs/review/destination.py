"""Where a review goes, and how it still gets there when its first message is out of reach."""

import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any, Self, TypeVar

import discord

from bot.app import Kibitz
from bot.review.jobs import Job, Origin
from cogs.common.messages import OUTAGE
from cogs.common.permissions import (
    ARCHIVED,
    ATTACH_FILES,
    EMBED_LINKS,
    LOCKED,
    READ_HISTORY,
    blocking,
    lacking,
    needed,
)
from cogs.common.replies import Reply
from cogs.common.routes import Interaction

_log = logging.getLogger(__name__)
_TOKEN_SECONDS = 14.5 * 60
_MISSING_PERMISSIONS = 50013
_T = TypeVar("_T")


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

    @classmethod
    def of_job(cls, job: Job) -> Self:
        assert job.origin.destination
        return cls(**job.origin.destination)

    @property
    def live_token(self) -> str | None:
        return self.token if time.time() < self.expires else None

    @property
    def origin(self) -> Origin:
        return Origin(self.event_id, self.user_id, self.server_id, asdict(self))


async def rewrite(bot: Kibitz, to: Destination, reply: Reply) -> bool:
    """Edit the message. False if it is gone, or no longer ours to edit."""
    if (message_id := to.message_id) is None or (to.token and not to.live_token):
        return False

    async def edit(reply: Reply) -> None:
        if to.token:
            await _webhook(bot, to.token).edit_message(message_id, **reply.to_edit())
        else:
            await _channel(bot, to).get_partial_message(message_id).edit(**reply.to_edit())

    # An interaction's replies may embed and attach, whatever the channel allows.
    if not to.token and reply.embed and blocking(bot, to.channel_id):
        return False
    may_attach = bool(to.token) or ATTACH_FILES not in lacking(bot, to.channel_id)
    try:
        await _attaching_if_allowed(edit, reply, may_attach)
    except discord.DiscordServerError:
        raise
    except discord.HTTPException as error:
        _log.info("Cannot edit message %d: %s", message_id, error)
        return False
    return True


async def post(bot: Kibitz, to: Destination, reply: Reply, nonce: str = "") -> int | None:
    """Send an ordinary message, and return its id. None where the bot may not post."""
    missing = lacking(bot, to.channel_id)
    # With a nonce, Discord drops a repeat that follows a crash.
    extras: dict[str, Any] = {"nonce": f"{nonce}{to.event_id}"}
    if to.reply_to and READ_HISTORY not in missing:
        extras["reference"] = discord.MessageReference(
            message_id=to.reply_to, channel_id=to.channel_id, fail_if_not_exists=False
        )

    async def send(reply: Reply) -> int:
        message: discord.Message = await _channel(bot, to).send(**reply.to_send(), **extras)
        return message.id

    # Checked first, because Discord drops a forbidden embed without a word.
    if not blocking(bot, to.channel_id, with_embed=reply.embed is not None):
        try:
            return await _attaching_if_allowed(send, reply, ATTACH_FILES not in missing)
        except discord.HTTPException as error:
            if error.status not in (403, 404) and error.code not in (ARCHIVED, LOCKED):
                raise
            _log.info("Discord refused a message: %s", error)
    wanted = needed(bot, to.channel_id)
    _log.warning("Cannot post in channel %d. The bot needs %s there.", to.channel_id, wanted)
    return None


async def deliver(bot: Kibitz, to: Destination, reply: Reply) -> None:
    """In the first message if possible, else in its channel, else by DM."""
    if await rewrite(bot, to, reply):
        return
    text = f"<@{to.user_id}> {reply.text or 'Your review is ready.'}"
    if not await post(bot, to, replace(reply, text=text, ping=[to.user_id]), nonce="r"):
        arrived = await send_directly(bot, to, reply)
        if blocking(bot, to.channel_id) == [EMBED_LINKS]:
            outcome = "I sent it by DM." if arrived else "Use /review instead."
            words = f"I need the {EMBED_LINKS} permission to show a review here. {outcome}"
            await post(bot, to, Reply(text=words), nonce="e")
    await remove_first_message(bot, to)


async def send_directly(bot: Kibitz, to: Destination, reply: Reply) -> bool:
    """By DM, with the reason. False if the member takes none."""
    text = (
        f"I cannot post in <#{to.channel_id}>, where I need {needed(bot, to.channel_id)}, "
        f"so here it is. {reply.text}"
    )
    try:
        private = await bot.create_dm(discord.Object(to.user_id))
        await private.send(**replace(reply, text=text).to_send(), nonce=f"d{to.event_id}")
    except (discord.Forbidden, discord.NotFound) as error:
        _log.warning("User %d cannot be reached by DM either: %s", to.user_id, error)
        return False
    return True


async def find_first_message(bot: Kibitz, to: Destination) -> int | None:
    """One that was posted in the instant before a kill, so that its id was never stored."""
    if token := to.live_token:
        with suppress(discord.HTTPException, *OUTAGE):
            original = await _webhook(bot, token).fetch_message("@original")  # type: ignore[arg-type]
            if not original.flags.ephemeral:
                return original.id
    with suppress(discord.HTTPException, *OUTAGE):
        async for message in _channel(bot, to).history(after=discord.Object(to.event_id)):
            asked, quoted = message.interaction_metadata, message.reference
            answers = asked.id if asked else quoted and quoted.message_id
            if answers == to.event_id and message.author == bot.user and message.embeds:
                return message.id
    return None


async def remove_first_message(bot: Kibitz, to: Destination) -> None:
    """It would say "Analysing" for ever."""
    if to.message_id is None:
        return
    if token := to.live_token:
        with suppress(discord.HTTPException):
            await _webhook(bot, token).delete_message(to.message_id)
            return
    with suppress(discord.HTTPException):
        await _channel(bot, to).get_partial_message(to.message_id).delete()


async def _attaching_if_allowed(
    send: Callable[[Reply], Awaitable[_T]], reply: Reply, may_attach: bool
) -> _T:
    """A review or an answer is worth posting without its picture."""
    if reply.upload is None:
        return await send(reply)
    if may_attach:
        try:
            return await send(reply)
        except discord.Forbidden as error:
            if error.code != _MISSING_PERMISSIONS:
                raise
    text = f"{reply.text} To show pictures, I need the {ATTACH_FILES} permission here.".strip()
    shown = reply.embed.copy().set_image(url=None) if reply.embed else None
    return await send(replace(reply, embed=shown, upload=None, below=None, text=text))


def _channel(bot: Kibitz, to: Destination) -> discord.PartialMessageable:
    return bot.get_partial_messageable(to.channel_id, guild_id=to.server_id)


def _webhook(bot: Kibitz, token: str) -> discord.Webhook:
    return discord.Webhook.partial(bot.application_id or 0, token, client=bot)
