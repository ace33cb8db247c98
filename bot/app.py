"""The Discord client: logging in, loading the cogs, and leaving cleanly."""

import asyncio
import hashlib
import json
import logging
import signal
from collections import OrderedDict
from typing import Any, TypeVar

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from bot.config import Settings
from bot.errors import KibitzError
from bot.games.openings import load_catalogue
from bot.monitoring import monitored
from bot.services import Services, open_services
from bot.storage.notes import recall, remember
from bot.tasks import favour_the_event_loop

_log = logging.getLogger(__name__)
_COGS = (
    "routing",
    "accuracy",
    "elo",
    "standings",
    "review",
    "progress",
    "club",
    "help",
    "privacy",
    "housekeeping",
)
_PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    manage_roles=True,
    pin_messages=True,
)


_EVENTS_REMEMBERED = 10_000
_T = TypeVar("_T")


def anywhere(command: _T) -> _T:
    """Offer a command in DMs and as a user-installed app too."""
    installable = app_commands.allowed_installs(guilds=True, users=True)(command)
    return app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)(installable)


class _Tree(app_commands.CommandTree["Kibitz"]):
    async def interaction_check(self, interaction: discord.Interaction["Kibitz"], /) -> bool:
        return not self.client.is_repeat(interaction.id)


class Kibitz(commands.Bot):
    def __init__(self, services: Services, *, read_messages: bool, **options: Any) -> None:
        super().__init__(
            command_prefix=(),
            help_command=None,
            intents=discord.Intents(guilds=True, messages=True, message_content=read_messages),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            tree_cls=_Tree,
            **options,
        )
        self.services, self.is_connected = services, False
        self._seen = OrderedDict[int, None]()

    def is_repeat(self, event_id: int) -> bool:
        """Discord may send any event more than once."""
        repeated = event_id in self._seen
        self._seen[event_id] = None
        if len(self._seen) > _EVENTS_REMEMBERED:
            self._seen.popitem(last=False)
        return repeated

    async def setup_hook(self) -> None:
        for name in _COGS:
            await self.load_extension(f"cogs.{name}")
        await self._sync_if_changed()
        invite = discord.utils.oauth_url(self.application_id or 0, permissions=_PERMISSIONS)
        _log.info("Invite the bot to a server with %s", invite)

    async def on_connect(self) -> None:
        self.is_connected = True

    async def on_resumed(self) -> None:
        self.is_connected = True

    async def on_disconnect(self) -> None:
        if self.is_connected and not self.is_closed():
            _log.info("The gateway connection dropped; reconnecting")
        self.is_connected = False

    async def on_ready(self) -> None:
        _log.info("Ready as %s, in %d servers", self.user, len(self.guilds))

    async def on_message(self, message: discord.Message, /) -> None:
        """There are no prefix commands to look for."""

    async def _sync_if_changed(self) -> None:
        tree = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        digest = hashlib.sha256(json.dumps(tree, sort_keys=True).encode()).hexdigest()
        key, database = f"commands {self.application_id}", self.services.database
        if await recall(database, key) == digest:
            # Another program may have used the same token since.
            registered = {command.name for command in await self.tree.fetch_commands()}
            if registered == {command["name"] for command in tree}:
                return
        await self.tree.sync()
        await remember(database, key, digest)
        _log.info("Synced %d commands", len(tree))


class _Sharded(Kibitz, commands.AutoShardedBot):
    pass


async def run(settings: Settings) -> None:
    """Serve until SIGTERM or Ctrl-C."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    favour_the_event_loop()
    serving = asyncio.ensure_future(_serve(settings))
    for stop in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(stop, serving.cancel)
    try:
        await serving
    except asyncio.CancelledError:
        _log.info("Stopped")
    except discord.LoginFailure:
        raise KibitzError(
            "Discord refused the token. Copy a new one from the Developer Portal (Bot > Reset "
            "Token) into DISCORD_TOKEN."
        ) from None
    except discord.PrivilegedIntentsRequired:
        raise KibitzError("The Message Content intent was just turned off. Start again.") from None
    except (aiohttp.ClientConnectionError, discord.DiscordServerError) as error:
        raise KibitzError(f"Discord cannot be reached: {error}") from None


async def _serve(settings: Settings) -> None:
    async with open_services(settings, use_workers=settings.queue.workers) as services:
        _log.info("Engine: %s", await services.reviewer.analyser.engine_name())
        await asyncio.to_thread(load_catalogue)
        application = await _application(settings.token)
        flags = application.flags
        read_messages = flags.gateway_message_content or flags.gateway_message_content_limited
        if not read_messages:
            _log.warning(
                "The Message Content intent is off, so pasted links are reviewed only when the "
                "bot is mentioned. To review them unasked, turn on Bot > Privileged Gateway "
                "Intents > Message Content Intent at "
                "https://discord.com/developers/applications/%d/bot and restart.",
                application.id,
            )
        for site in (services.finder.lichess, services.finder.chesscom):
            site.contact = site.contact or f"https://discord.com/users/{application.id}"
        if (shards := settings.discord.shards) == 1:
            bot = Kibitz(services, read_messages=read_messages)
        else:
            bot = _Sharded(services, read_messages=read_messages, shard_count=shards or None)
        async with bot, monitored(services, {"discord": lambda: bot.is_connected}):
            await bot.start(settings.token)


async def _application(token: str) -> discord.AppInfo:
    """Ask first: the gateway hangs up on a bot that wants an intent it was not granted."""
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        await client.login(token)
        return client.application or await client.application_info()
