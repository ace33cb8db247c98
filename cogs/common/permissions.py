"""What the bot may not do in a channel, in the words of Discord's settings."""

from contextlib import suppress

import discord

from bot.app import Kibitz
from bot.errors import KibitzError

EMBED_LINKS, ATTACH_FILES = "Embed Links", "Attach Files"
READ_HISTORY = "Read Message History"
ARCHIVED, LOCKED = 50083, 160005  # Discord's error codes for a closed thread
HAS_A_THREAD = 160004  # and for a message that a thread starts from already
_OPTIONAL = (ATTACH_FILES, READ_HISTORY)


def lacking(bot: Kibitz, channel_id: int) -> list[str]:
    """As far as the gateway has said: nothing for a DM, or for a channel it has not described."""
    channel, granted = bot.get_channel(channel_id), discord.Permissions.all()
    if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
        with suppress(discord.ClientException):  # a thread whose parent is unknown
            granted = channel.permissions_for(channel.guild.me)
    # Without one of these, Discord denies all that follows it.
    if not granted.view_channel:
        return ["View Channel"]
    if isinstance(channel, discord.Thread):
        if not granted.send_messages_in_threads:
            return ["Send Messages in Threads"]
    elif not granted.send_messages:
        return ["Send Messages"]
    rest = {
        EMBED_LINKS: granted.embed_links,
        ATTACH_FILES: granted.attach_files,
        READ_HISTORY: granted.read_message_history,
    }
    return [name for name, is_granted in rest.items() if not is_granted]


def blocking(bot: Kibitz, channel_id: int, *, with_embed: bool = True) -> list[str]:
    """Those without which a message cannot be posted at all."""
    optional = _OPTIONAL if with_embed else (*_OPTIONAL, EMBED_LINKS)
    return [name for name in lacking(bot, channel_id) if name not in optional]


def may_post(interaction: discord.Interaction[Kibitz]) -> bool:
    """The member, who could otherwise speak through the bot where they are muted."""
    rights, in_thread = interaction.permissions, isinstance(interaction.channel, discord.Thread)
    is_allowed = rights.send_messages_in_threads if in_thread else rights.send_messages
    return is_allowed or interaction.guild_id is None


def may_open_threads(bot: Kibitz, channel_id: int) -> bool:
    channel = bot.get_channel(channel_id)
    return (
        isinstance(channel, discord.TextChannel)
        and channel.permissions_for(channel.guild.me).create_public_threads
    )


def may_pin(bot: Kibitz, channel_id: int) -> bool:
    channel = bot.get_channel(channel_id)
    if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
        return channel.permissions_for(channel.guild.me).pin_messages
    return False


def require_posting(bot: Kibitz, channel_id: int | None, purpose: str) -> None:
    """`purpose` says where, and what for."""
    if channel_id and (missing := blocking(bot, channel_id)):
        raise KibitzError(f"I need {' and '.join(missing)} {purpose}.")


def needed(bot: Kibitz, channel_id: int) -> str:
    """What to ask for, after a message could not be posted."""
    in_thread = isinstance(bot.get_channel(channel_id), discord.Thread)
    send = "Send Messages in Threads" if in_thread else "Send Messages"
    return " and ".join(blocking(bot, channel_id)) or f"View Channel, {send} and {EMBED_LINKS}"
