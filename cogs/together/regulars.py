"""Posts each server's puzzle of the day and digest when due, and keeps puzzles' messages true."""

import logging
import time
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime

import discord
from discord.ext import commands, tasks

from bot.app import Kibitz
from bot.errors import KibitzError
from bot.storage.database import StorageError
from bot.tasks import CatchUp
from bot.together.participants import ids_in
from bot.together.schedule import Regular, Schedule, Slot
from cogs._cards import Card
from cogs._messages import post, redraw, sent_before_a_kill
from cogs._outages import OUTAGE, may_pass
from cogs._permissions import ATTACH_FILES, blocking, lacking
from cogs.together.digest import digest_card, of_present_members
from cogs.together.puzzles import open_thread, puzzle_card

_log = logging.getLogger(__name__)
_SETTLE_SECONDS = 1  # a burst of solvers makes one edit
_LONGEST_WAIT_SECONDS = 3600


class Regulars(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        self._bot, self._puzzles = bot, bot.services.puzzles
        self._schedule = Schedule(bot.services.database)
        self._redrawing = CatchUp(self._redraw, _SETTLE_SECONDS)
        self._waiting_since: dict[int, float] = {}
        self._puzzles.subscribe(self._redrawing.changed)

    async def cog_load(self) -> None:
        seconds = min(60, self._bot.services.settings.following.poll_seconds)
        self._tick.change_interval(seconds=seconds)
        self._tick.start()

    async def cog_unload(self) -> None:
        self._tick.cancel()
        await self._redrawing.close()

    @tasks.loop()
    async def _tick(self) -> None:
        await self._bot.wait_until_ready()
        with suppress(StorageError):  # which is logged where it happens
            for server_id, settings in (await self._schedule.servers()).items():
                for what in Regular:
                    slot = await self._schedule.due(server_id, settings, what, datetime.now(UTC))
                    if slot and (channel_id := what.channel(settings)):
                        await self._attempt(server_id, channel_id, what, slot)

    async def _attempt(self, server_id: int, channel_id: int, what: Regular, slot: Slot) -> None:
        """It stays due through an outage, and for as long as a permission is missing."""
        bot = self._bot
        is_barred = blocking(bot, channel_id) or ATTACH_FILES in lacking(bot, channel_id)
        if is_barred or bot.get_channel(channel_id) is None:
            return
        if what is Regular.DIGEST and not await self._has_the_games(server_id, slot):
            return
        try:
            if what is Regular.PUZZLE:
                await self._post_puzzle(server_id, channel_id, slot)
            else:
                await self._post_digest(server_id, channel_id, slot)
        except Exception as error:
            if may_pass(error) or isinstance(error, StorageError):
                _log.warning("Server %d's %s has to wait: %s", server_id, what, error)
                return
            is_a_bug = not isinstance(error, KibitzError | discord.HTTPException)
            _log.error("Server %d's %s failed: %s", server_id, what, error, exc_info=is_a_bug)
        await self._schedule.note(server_id, what, replace(slot, is_done=True))

    async def _has_the_games(self, server_id: int, slot: Slot) -> bool:
        """The week's last games may not be fetched or reviewed yet, and no later week has them."""
        began = self._waiting_since.setdefault(server_id, time.monotonic())
        followers, end = self._bot.services.followers, slot.span[1].replace(tzinfo=None)
        is_late = time.monotonic() - began > _LONGEST_WAIT_SECONDS
        if is_late or await followers.catch_up(ids_in(server_id), end):
            del self._waiting_since[server_id]
            return True
        return False

    async def _post_puzzle(self, server_id: int, channel_id: int, slot: Slot) -> None:
        puzzle = await self._puzzles.of_the_day(server_id, channel_id, date.fromordinal(slot.day))
        if puzzle and puzzle.exercise and not puzzle.message_id:
            card = await puzzle_card(puzzle)
            message_id = await self._post(server_id, channel_id, Regular.PUZZLE, slot, card)
            await self._puzzles.note_message(puzzle.id, channel_id, message_id)
            await open_thread(self._bot, puzzle, channel_id, message_id)

    async def _post_digest(self, server_id: int, channel_id: int, slot: Slot) -> None:
        digest = await of_present_members(self._bot, server_id, *slot.span)
        if card := await digest_card(self._bot, digest):
            await self._puzzles.note_published(server_id, digest.moments)
            await self._post(server_id, channel_id, Regular.DIGEST, slot, card)

    async def _post(
        self, server_id: int, channel_id: int, what: Regular, slot: Slot, card: Card
    ) -> int:
        if slot.begun_at is None:
            await self._schedule.note(server_id, what, replace(slot, begun_at=time.time()))
        elif sent := await sent_before_a_kill(self._bot, channel_id, card, slot.begun_at):
            return sent
        return await post(self._bot, channel_id, card, f"{what} {slot.day}")

    async def _redraw(self, puzzle_id: int) -> None:
        try:
            puzzle = await self._puzzles.posed(puzzle_id)
            if puzzle.message_id and not lacking(self._bot, puzzle.channel_id):
                card = await puzzle_card(puzzle)
                await redraw(self._bot, puzzle.channel_id, puzzle.message_id, card)
        except (KibitzError, discord.HTTPException, *OUTAGE) as error:
            if may_pass(error) or isinstance(error, StorageError):
                self._redrawing.retry(puzzle_id)
