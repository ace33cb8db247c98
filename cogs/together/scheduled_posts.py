"""Posts each server's puzzle of the day and digest when due, and keeps puzzles' messages true."""

import logging
import time
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime

import discord
from discord.ext import commands, tasks

from bot.app import Kibitz
from bot.community.participants import ids_in
from bot.community.schedule import DuePost, Schedule, ScheduledPost
from bot.errors import KibitzError
from bot.storage.database import StorageError
from cogs.common.messages import post, redraw, sent_before_a_kill
from cogs.common.outages import OUTAGE
from cogs.common.permissions import READ_HISTORY, lacking
from cogs.common.replies import Reply
from cogs.common.standing_messages import Redrawing, wait_after
from cogs.together.digest import digest_reply, of_present_members
from cogs.together.puzzles import open_thread, puzzle_reply

_log = logging.getLogger(__name__)
_SETTLE_SECONDS = 1  # a burst of solvers makes one edit
_LONGEST_WAIT_SECONDS = 3600


class ScheduledPosts(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        self._bot, self._puzzles = bot, bot.services.community.puzzles
        self._schedule = Schedule(bot.services.database)
        self._redrawing = Redrawing(bot, "puzzle", self._redraw, _SETTLE_SECONDS)
        # By server, in Unix time. Only those whose time has come cost anything.
        self._next_looks: dict[int, float] = {}
        self._failing_since: dict[int, float] = {}
        self._waiting_since: dict[int, float] = {}
        self._puzzles.subscribe(self._redrawing.changed)
        bot.services.ledger.subscribe(self._look_soon)

    async def cog_load(self) -> None:
        self._next_looks = await self._schedule.next_times(datetime.now(UTC))
        seconds = min(60, self._bot.services.settings.following.poll_seconds)
        self._tick.change_interval(seconds=seconds)
        self._tick.start()

    async def cog_unload(self) -> None:
        self._tick.cancel()
        await self._redrawing.close()

    @commands.Cog.listener()
    async def on_permissions_changed(self, server_id: int) -> None:
        if server_id in self._failing_since:
            self._look_soon(server_id)

    def _look_soon(self, server_id: int) -> None:
        self._next_looks[server_id] = 0

    @tasks.loop()
    async def _tick(self) -> None:
        await self._bot.wait_until_ready()
        for server_id in [key for key, due in self._next_looks.items() if due <= time.time()]:
            del self._next_looks[server_id]
            due: float | None = 0
            with suppress(StorageError):  # which is logged where it happens
                due = await self._look_after(server_id)
            if due is not None:
                self._next_looks.setdefault(server_id, due)  # it may have changed meanwhile

    async def _look_after(self, server_id: int) -> float | None:
        """Returns when to look again."""
        settings, at = await self._bot.services.ledger.settings(server_id), datetime.now(UTC)
        times, has_failed = [], False
        for what in ScheduledPost:
            if not (channel_id := what.channel(settings)):
                continue
            times.append(what.next_time(settings, at).timestamp())
            if not (due := await self._schedule.due(server_id, settings, what, at)):
                continue
            if not self._may_post_in(channel_id):
                has_failed = True
            elif what is ScheduledPost.DIGEST and not await self._has_the_games(server_id, due):
                times.append(0)
            else:
                has_failed |= not await self._attempt(server_id, channel_id, what, due)
        if has_failed:
            since = self._failing_since.setdefault(server_id, time.time())
            times.append(time.time() + wait_after(since, 0))
        else:
            self._failing_since.pop(server_id, None)
        return min(times, default=None)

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
        except (StorageError, discord.HTTPException, *OUTAGE) as error:
            _log.warning("Server %d's %s has to wait: %s", server_id, what, error)
            return False
        except Exception as error:
            is_a_bug = not isinstance(error, KibitzError)
            _log.error("Server %d's %s failed: %s", server_id, what, error, exc_info=is_a_bug)
            return False
        await self._schedule.note(server_id, what, replace(due, is_done=True))
        return True

    async def _has_the_games(self, server_id: int, due: DuePost) -> bool:
        """The week's last games may not be fetched or reviewed yet, and no later week has them."""
        began = self._waiting_since.setdefault(server_id, time.monotonic())
        followers, end = self._bot.services.following.followers, due.span[1].replace(tzinfo=None)
        is_late = time.monotonic() - began > _LONGEST_WAIT_SECONDS
        if is_late or await followers.catch_up(ids_in(server_id), end):
            del self._waiting_since[server_id]
            return True
        return False

    async def _post_puzzle(self, server_id: int, channel_id: int, due: DuePost) -> bool:
        puzzle = await self._puzzles.of_the_day(server_id, channel_id, date.fromordinal(due.day))
        if puzzle and puzzle.exercise and not puzzle.message_id:
            reply = await puzzle_reply(puzzle)
            message_id = await self._post(server_id, channel_id, ScheduledPost.PUZZLE, due, reply)
            await self._puzzles.note_message(puzzle.id, channel_id, message_id)
            await open_thread(self._bot, puzzle, channel_id, message_id)
        return bool(puzzle and (puzzle.exercise or puzzle.message_id))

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
            await self._schedule.note(server_id, what, replace(due, begun_at=time.time()))
        elif sent := await sent_before_a_kill(self._bot, channel_id, reply, due.begun_at):
            return sent
        return await post(self._bot, channel_id, reply, f"{what} {due.day}")

    async def _redraw(self, puzzle_id: int) -> None:
        try:
            puzzle = await self._puzzles.posed(puzzle_id)
        except StorageError:
            raise
        except KibitzError:  # it is no longer stored
            return
        if not puzzle.message_id:
            return
        try:
            if not lacking(self._bot, puzzle.channel_id):
                reply = await puzzle_reply(puzzle)
                await redraw(self._bot, puzzle.channel_id, puzzle.message_id, reply)
                return
        except discord.NotFound:
            return
        except (discord.HTTPException, *OUTAGE) as error:
            _log.warning("Cannot redraw a puzzle in server %d yet: %s", puzzle.server_id, error)
        await self._redrawing.owe(puzzle_id, puzzle.server_id)
