"""The keeper of standing messages, which stay in a channel and are kept true to what is stored."""

import asyncio
import hashlib
import json
import logging
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto

import discord
from discord.ext import commands, tasks

from bot.app import Kibitz
from bot.club.results.posted import ResultMessage
from bot.club.results.reporting import rated_result
from bot.club.values import WAITING
from bot.errors import KibitzError
from bot.runtime.processes import Turns
from bot.runtime.tasks import CatchUp
from bot.storage.database import StorageError
from bot.storage.notes import Post, about_server, forget, posts_of, recall_like, remember
from cogs.common import messages
from cogs.common.messages import OUTAGE, may_pass
from cogs.common.permissions import ARCHIVED, blocking
from cogs.common.replies import Reply
from cogs.common.results import watched_game_reply

_log = logging.getLogger(__name__)
_LONGEST_WAIT_SECONDS = 3600
_Bars = Callable[[Kibitz, int], list[str]]  # the permissions that are missing in a channel


class Edit(Enum):
    SHOWN = auto()
    GONE = auto()  # somebody has deleted the message
    OWED = auto()


@dataclass
class Drawing:
    """One try at showing all the messages of a key."""

    bot: Kibitz
    kind: str
    key: int
    server_id: int  # a feature whose keys are not servers' ids sets it once it knows
    is_owed: bool = False

    async def edit(
        self, channel_id: int, message_id: int, reply: Reply, barred_by: _Bars = blocking
    ) -> Edit:
        """For a message that the feature has posted, and whose id it stores."""
        try:
            # Without Embed Links, an edit would leave the message empty.
            if not barred_by(self.bot, channel_id):
                await self._redraw(channel_id, message_id, reply)
                return Edit.SHOWN
        except discord.NotFound:
            _log.info("A message of server %d's %s was deleted", self.server_id, self.kind)
            return Edit.GONE
        except (discord.HTTPException, *OUTAGE) as error:
            self.warn(error)
        self.is_owed = True
        return Edit.OWED

    async def post(
        self, channel_id: int | None, subject: str, noted: Post | None, reply: Reply
    ) -> Post | None:
        """Posts it once, and edits it when it differs. None unless it has been drawn just now."""
        channel_id = noted.channel_id if noted and noted.message_id else channel_id
        if not channel_id or (noted and noted.digest == checksum(reply)):
            return None
        if blocking(self.bot, channel_id):
            self.is_owed = True
            return None
        try:
            return await self._post(channel_id, subject, noted, reply)
        except discord.HTTPException as error:
            if may_pass(error):
                raise  # which ends the drawing, so that posts keep their order
            self.warn(error)
            self.is_owed |= not isinstance(error, discord.NotFound)  # a deleted channel stays so
            return None

    async def replace_all(self, posts: Iterable[Post], reply: Reply) -> None:
        for post in (post for post in posts if post.message_id):
            await self.post(None, post.subject, post, reply)

    async def post_result(
        self, channel_id: int | None, subject: str, noted: Post | None, result_id: int
    ) -> None:
        """Of a game that the bot has watched. One that waits is kept true from then on."""
        async with self.bot.services.ledger.read(self.server_id) as reader:
            played = await rated_result(reader, result_id)
        sent = await self.post(channel_id, subject, noted, watched_game_reply(played))
        if sent and sent.message_id and played.result.state in WAITING:
            where = (sent.channel_id, sent.message_id)
            message = ResultMessage(self.server_id, result_id, *where, WAITING[0])
            await message.watch(self.bot.services.database)

    def warn(self, error: Exception) -> None:
        _log.warning("Cannot show server %d's %s: %s", self.server_id, self.kind, error)

    async def _post(self, channel_id: int, subject: str, post: Post | None, reply: Reply) -> Post:
        bot, about, digest = self.bot, f"{self.kind} {self.key}", checksum(reply)
        if post and not post.message_id:
            sent = await messages.sent_before_a_kill(bot, post.channel_id, reply, post.begun_at)
            post = replace(post, message_id=sent)
        if post and post.message_id:
            with suppress(discord.NotFound):  # a deleted message is not posted anew
                await self._redraw(post.channel_id, post.message_id, reply)
        else:
            post = Post(subject, channel_id, time.time())
            await post.note(bot.services.database, self.server_id, about)
            sent = await messages.post(bot, channel_id, reply, f"{self.key} {subject}")
            post = replace(post, message_id=sent)
        await replace(post, digest=digest).note(bot.services.database, self.server_id, about)
        return post

    async def _redraw(self, channel_id: int, message_id: int, reply: Reply) -> None:
        message = self.bot.get_partial_messageable(channel_id).get_partial_message(message_id)
        try:
            await message.edit(**reply.to_edit())
        except discord.HTTPException as error:
            if error.code != ARCHIVED:
                raise
            # A quiet thread archives itself: edits do not count as activity.
            await self.bot.http.edit_channel(channel_id, archived=False)
            await message.edit(**reply.to_edit())


class Keeper(commands.Cog):
    """A feature says how to `draw` a key's messages, and calls `changed` when they may differ.

    What is owed is tried again: less and less often, at each start, and when permissions change.
    """

    def __init__(
        self, bot: Kibitz, kind: str, settle_seconds: float, retry_seconds: float = 60
    ) -> None:
        """`kind` is in the keys of its notes. Changes within `settle_seconds` make one edit."""
        self.bot, self.database, self._kind = bot, bot.services.database, kind
        self._catch_up, self._retry_seconds = CatchUp(self._attempt, settle_seconds), retry_seconds
        self._turns = Turns()
        self._debts: dict[int, tuple[int, float]] = {}  # the server, and since when
        self._retries: dict[int, asyncio.TimerHandle] = {}

    async def draw(self, key: int, drawing: Drawing, /) -> None:
        raise NotImplementedError

    def changed(self, key: int) -> None:
        self._catch_up.changed(key)

    def is_owed(self, key: int) -> bool:
        return key in self._debts

    async def show(self, server_id: int, key: int) -> bool:
        """At once. False if it is owed."""
        drawing = Drawing(self.bot, self._kind, key, server_id)
        async with self._turns.of(key):
            if retry := self._retries.pop(key, None):
                retry.cancel()
            try:
                await self.draw(key, drawing)
            except (KibitzError, discord.HTTPException, *OUTAGE) as error:
                drawing.warn(error)
                drawing.is_owed = True
            with suppress(StorageError):
                if drawing.is_owed:
                    await self._owe(drawing.server_id, key)
                elif debt := self._debts.pop(key, None):
                    await forget(self.database, self._note(debt[0], key))
        return not drawing.is_owed

    async def posts_about(self, server_id: int, thing_id: int) -> dict[str, Post]:
        """Where the keys are servers, and a subject is something's id and then what the post is."""
        found = await posts_of(self.database, server_id, f"{self._kind} {server_id} {thing_id}")
        return {subject.partition(" ")[2]: post for subject, post in found.items()}

    async def adopt(
        self, server_id: int, key: int, subject: str, where: tuple[int, int], shown: Reply
    ) -> None:
        """A command's answer is a standing message from now on. `where` is its channel and id."""
        post = Post(subject, where[0], time.time(), where[1], checksum(shown))
        await post.note(self.database, server_id, f"{self._kind} {key}")

    async def cog_unload(self) -> None:
        await self._catch_up.close()
        for retry in self._retries.values():
            retry.cancel()

    @commands.Cog.listener("on_ready")
    async def _resume(self) -> None:
        for note in await recall_like(self.database, self._note("%", "%")):
            key, server_id = map(int, note.split())
            self._debts.setdefault(key, (server_id, time.time()))
            self.changed(key)

    @commands.Cog.listener()
    async def on_permissions_changed(self, server_id: int) -> None:
        for key, (owed_in, _) in self._debts.items():
            if owed_in == server_id:
                self.changed(key)

    async def _attempt(self, key: int) -> None:
        await self.show(self._debts[key][0] if self.is_owed(key) else key, key)

    async def _owe(self, server_id: int, key: int) -> None:
        is_new = not self.is_owed(key)
        _, since = self._debts.setdefault(key, (server_id, time.time()))
        wait = min(max(self._retry_seconds, time.time() - since), _LONGEST_WAIT_SECONDS)
        self._retries[key] = asyncio.get_running_loop().call_later(wait, self.changed, key)
        if is_new:
            await remember(self.database, self._note(server_id, key), f"{key} {server_id}")

    def _note(self, server_id: int | str, key: int | str) -> str:
        return about_server(server_id, f"owed {self._kind} {key}")


class PollingKeeper(Keeper):
    """For messages that time or Lichess can change. It looks every `lichess.poll_seconds`."""

    def __init__(self, bot: Kibitz, kind: str, settle_seconds: float) -> None:
        super().__init__(bot, kind, settle_seconds, bot.services.settings.lichess.poll_seconds)

    async def look(self, is_first: bool, /) -> None:
        raise NotImplementedError

    async def cog_load(self) -> None:
        self._tick.change_interval(seconds=self._retry_seconds)
        self._tick.start()

    async def cog_unload(self) -> None:
        self._tick.cancel()
        await super().cog_unload()

    @tasks.loop()
    async def _tick(self) -> None:
        await self.bot.wait_until_ready()
        try:
            await self.look(not self._tick.current_loop)
        except KibitzError as error:
            _log.warning("The %s messages cannot be looked after yet: %s", self._kind, error)
        except Exception:
            _log.exception("Looking after the %s messages failed", self._kind)


def checksum(reply: Reply) -> str:
    controls = [component.to_component_dict() for row in reply.rows for component in row]
    shown = [reply.text, reply.embed and reply.embed.to_dict(), controls]
    return hashlib.sha256(json.dumps(shown, sort_keys=True).encode()).hexdigest()[:16]
