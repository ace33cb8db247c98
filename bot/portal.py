"""The application as the Developer Portal has it, and what that allows the bot to do."""

from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from bot.errors import KibitzError
from bot.sites.finder import GameFinder

_PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    manage_roles=True,
    pin_messages=True,
)


async def sign_in(token: str) -> discord.AppInfo:
    """Over HTTP alone, so a bot that is running with this token is not disturbed."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        await client.login(token)
        return client.application or await client.application_info()


@contextmanager
def explaining_failures() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise KibitzError(
            "Discord refused the token. Copy a new one from the Developer Portal (Bot > Reset "
            "Token) into DISCORD_TOKEN."
        ) from None
    except discord.PrivilegedIntentsRequired:
        raise KibitzError("The Message Content intent was just turned off. Start again.") from None
    except (aiohttp.ClientConnectionError, discord.HTTPException, TimeoutError) as error:
        raise KibitzError(
            f"Discord cannot be reached: {str(error) or 'no answer'}. Check this machine's "
            "connection and https://discordstatus.com."
        ) from None


def reads_messages(application: discord.AppInfo) -> bool:
    flags = application.flags
    return flags.gateway_message_content or flags.gateway_message_content_limited


def allows_user_installs(application: discord.AppInfo) -> bool:
    return application.user_integration_config is not None


def intent_advice(application: discord.AppInfo) -> str:
    return (
        "The Message Content intent is off, so pasted links are reviewed only when the bot is "
        "mentioned. To review them unasked, turn on Bot > Privileged Gateway Intents > Message "
        f"Content Intent at {portal_page(application, 'bot')} and restart."
    )


def portal_page(application: discord.AppInfo, page: str) -> str:
    return f"https://discord.com/developers/applications/{application.id}/{page}"


def invite_link(application: discord.AppInfo) -> str:
    return discord.utils.oauth_url(application.id, permissions=_PERMISSIONS)


def lend_contact(application: discord.AppInfo, finder: GameFinder) -> None:
    """The sites want a contact. Unless the host gave one, it is the bot's profile."""
    for site in (finder.lichess, finder.chesscom):
        site.contact = site.contact or f"https://discord.com/users/{application.id}"
