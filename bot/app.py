"""The Discord client: logging in, loading the cogs, and leaving cleanly."""

import asyncio
import hashlib
import json
import logging
import signal
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from itertools import chain, repeat
from typing import Any, TypeVar

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from bot import portal
from bot.config import Settings
from bot.errors import KibitzError
from bot.games.openings import load_catalogue
from bot.monitoring import monitored
from bot.pages.server import PageServer, serving
from bot.runtime.tasks import Tasks, favour_the_event_loop, hand_back_large_blocks
from bot.services import Services, open_services
from bot.storage.notes import recall, remember
from bot.text import one_line

_log = logging.getLogger(__name__)
_COGS = (
    "routing",
    "accuracy",
    "elo",
    "claims",
    "standings",
    "review",
    "follow",
    "progress",
    "openings",
    "train",
    "together",
    "club",
    "tournament",
    "ladder",
    "series",
    "challenge",
    "team",
    "federation",
    "page",
    "help",
    "privacy",
    "housekeeping",
    "permission_changes",
)
_FIRST_SYNC_SECONDS = 10
_SYNC_PAUSES = (5, 60, 600, 3600)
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
        self._tasks = Tasks()

    def is_repeat(self, event_id: int) -> bool:
        """Discord may send any event more than once."""
        repeated = event_id in self._seen
        self._seen[event_id] = None
        if len(self._seen) > _EVENTS_REMEMBERED:
            self._seen.popitem(last=False)
        return repeated

    def cog(self, kind: type[_T]) -> _T:
        return next(each for each in self.cogs.values() if isinstance(each, kind))

    async def setup_hook(self) -> None:
        for name in _COGS:
            await self.load_extension(f"cogs.{name}")
        assert self.application
        _log.info("Invite the bot to a server with %s", portal.invite_link(self.application))
        if not portal.allows_user_installs(self.application):
            self._offer_in_servers_only()
        # A sync can fail, or be told to wait for hours. Pasted games and buttons work without it.
        tried = asyncio.Event()
        self._tasks.start(self._sync_with_retries(tried))
        with suppress(TimeoutError):
            await asyncio.wait_for(tried.wait(), _FIRST_SYNC_SECONDS)

    async def close(self) -> None:
        await self._tasks.close()
        await super().close()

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

    def _offer_in_servers_only(self) -> None:
        """Discord refuses every command if one names an install type that the application lacks."""
        for command in self.tree.get_commands():
            if command.allowed_installs and command.allowed_installs.user:
                command.allowed_installs = app_commands.AppInstallationType(guild=True)
                command.allowed_contexts = app_commands.AppCommandContext(
                    guild=True, dm_channel=True
                )

    async def _sync_with_retries(self, tried: asyncio.Event) -> None:
        for pause in chain(_SYNC_PAUSES, repeat(_SYNC_PAUSES[-1])):
            try:
                await self._sync_if_changed()
                return
            except (discord.HTTPException, aiohttp.ClientError, OSError, KibitzError) as error:
                _log.error(
                    "The slash commands could not be synced, so they may be missing or out of "
                    "date. `kibitz doctor --online` checks the application. "
                    "Trying again in %d s: %s",
                    pause,
                    error,
                )
            finally:
                tried.set()
            await asyncio.sleep(pause)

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
    favour_the_event_loop()
    hand_back_large_blocks()
    serving = asyncio.ensure_future(_serve(settings))
    for stop in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(stop, serving.cancel)
    try:
        with portal.explaining_failures():
            await serving
    except asyncio.CancelledError:
        _log.info("Stopped")


async def _serve(settings: Settings) -> None:
    async with open_services(settings, use_workers=settings.queue.workers) as services:
        _log.info("Engine: %s", await services.review.reviewer.analyser.engine_name())
        await asyncio.to_thread(load_catalogue)
        # Ask first: the gateway hangs up on a bot that wants an intent it was not granted.
        application = await portal.sign_in(settings.token)
        if not (read_messages := portal.reads_messages(application)):
            _log.warning(portal.intent_advice(application))
        portal.lend_contact(application, services.finder)
        if (shards := settings.discord.shards) == 1:
            bot = Kibitz(services, read_messages=read_messages)
        else:
            bot = _Sharded(services, read_messages=read_messages, shard_count=shards or None)
        async with bot, monitored(services, _health_checks(bot)), _public_pages(bot):
            await bot.start(settings.token)


@asynccontextmanager
async def _public_pages(bot: Kibitz) -> AsyncIterator[None]:
    services, settings = bot.services, bot.services.settings.web
    if not settings.port:
        yield
        return

    def club_name(server_id: int) -> str | None:
        return one_line(server.name or "", 100) if (server := bot.get_guild(server_id)) else None

    await services.pages.addresses.load()
    pages = PageServer(
        services.ledger, services.pages.publisher, services.pages.addresses, club_name
    )
    async with serving(settings, pages):
        yield


def _health_checks(bot: Kibitz) -> dict[str, Callable[[], bool]]:
    checks = {"discord": lambda: bot.is_connected}
    if bot.services.settings.queue.workers:
        from bot.engine.workers.remote import RemoteAnalyser  # its libraries are an extra

        analyser = bot.services.review.reviewer.analyser
        assert isinstance(analyser, RemoteAnalyser)
        checks["workers"] = lambda: analyser.has_workers
    return checks
