"""Posts each server's puzzle of the day and digest when they are due."""

import logging
import time
from dataclasses import replace
from datetime import date

import discord
from discord.ext import commands, tasks

from bot.app import Kibitz
from bot.community.schedule import DuePost, ScheduledPost, Scheduler, note_post
from bot.errors import KibitzError, SiteError
from bot.storage.database import StorageError
from cogs.common.messages import OUTAGE, post, sent_before_a_kill
from cogs.common.permissions import READ_HISTORY, lacking
from cogs.common.replies import Reply
from cogs.together.digest import digest_reply, of_present_members
from cogs.together.puzzles import open_thread, puzzle_reply

_log = logging.getLogger(__name__)


class ScheduledPosts(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        self._bot, self._database = bot, bot.services.database
        self._puzzles = bot.services.community.puzzles
        ledger, followers = bot.services.ledger, bot.services.following.followers
        self._scheduler = Scheduler(ledger, followers, self._may_post_in, self._attempt)

    async def cog_load(self) -> None:
        await self._scheduler.start()
        seconds = min(60, self._bot.services.settings.following.poll_seconds)
        self._tick.change_interval(seconds=seconds)
        self._tick.start()

    async def cog_unload(self) -> None:
        self._tick.cancel()

    @commands.Cog.listener()
    async def on_permissions_changed(self, server_id: int) -> None:
        self._scheduler.retry_soon(server_id)

    @tasks.loop()
    async def _tick(self) -> None:
        await self._bot.wait_until_ready()
        await self._scheduler.tick()

    def _may_post_in(self, channel_id: int) -> bool:
        is_barred = any(name != READ_HISTORY for name in lacking(self._bot, channel_id))
        return not is_barred and self._bot.get_channel(channel_id) is not None

    async def _attempt(
        self, server_id: int, channel_id: int, what: ScheduledPost, due: DuePost
    ) -> bool:
        """False if it stays due, as it does through an outage and while Discord forbids it."""
        posting = self._post_puzzle if what is ScheduledPost.PUZZLE else self._post_digest
        try:
            if await posting(server_id, channel_id, due):
                due = replace(due, posted_at=time.time())
        except (StorageError, SiteError, discord.HTTPException, *OUTAGE) as error:
            _log.warning("Server %d's %s has to wait: %s", server_id, what, error)
            return False
        except Exception as error:
            is_a_bug = not isinstance(error, KibitzError)
            _log.error("Server %d's %s failed: %s", server_id, what, error, exc_info=is_a_bug)
            return False
        await note_post(self._database, server_id, what, replace(due, is_done=True))
        return True

    async def _post_puzzle(self, server_id: int, channel_id: int, due: DuePost) -> bool:
        puzzle = await self._puzzles.of_the_day(server_id, channel_id, date.fromordinal(due.day))
        if puzzle.exercise and not puzzle.message_id:
            reply = await puzzle_reply(puzzle)
            message_id = await self._post(server_id, channel_id, ScheduledPost.PUZZLE, due, reply)
            await self._puzzles.note_message(puzzle.id, channel_id, message_id)
            await open_thread(self._bot, puzzle, channel_id, message_id)
        return bool(puzzle.exercise or puzzle.message_id)

    async def _post_digest(self, server_id: int, channel_id: int, due: DuePost) -> bool:
        digest = await of_present_members(self._bot, server_id, *due.span)
        if reply := await digest_reply(self._bot, digest):
            await self._puzzles.note_published(server_id, digest.moments)
            await self._post(server_id, channel_id, ScheduledPost.DIGEST, due, reply)
        return reply is not None

    async def _post(
        self, server_id: int, channel_id: int, what: ScheduledPost, due: DuePost, reply: Reply
    ) -> int:
        if due.begun_at is None:
            await note_post(self._database, server_id, what, replace(due, begun_at=time.time()))
        elif sent := await sent_before_a_kill(self._bot, channel_id, reply, due.begun_at):
            return sent
        return await post(self._bot, channel_id, reply, f"{what} {due.day}")
