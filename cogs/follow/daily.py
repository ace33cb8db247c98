"""The daily DM."""

import logging
import time
from contextlib import suppress
from datetime import UTC

import discord
from discord import ButtonStyle
from discord.ext import commands, tasks

from bot.app import Kibitz
from bot.errors import KibitzError
from bot.following.daily_message import DailyMessage, DailyMessages
from bot.runtime.tasks import Spacing
from bot.scoring.rounding import whole
from bot.storage.database import StorageError
from bot.text import counted
from cogs.common import routes
from cogs.common.messages import OUTAGE, post, sent_before_a_kill
from cogs.common.past_games import departure_line
from cogs.common.replies import Reply, add_field, button, embed

_log = logging.getLogger(__name__)
_SECONDS_APART = 2  # Discord takes a burst of DMs for spam
_SLOW_DOWN, _DMS_TOO_FAST = 429, 40003


class Daily(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        self._bot, self._spacing = bot, Spacing(_SECONDS_APART)
        deck, repertoires = bot.services.training.deck, bot.services.openings.repertoires
        self._messages = DailyMessages(bot.services.database, deck, repertoires)
        # A DM may have got through although it failed, or just before the bot was stopped.
        self._started, self._begun = time.time(), set[int]()

    async def cog_load(self) -> None:
        seconds = min(60, self._bot.services.settings.following.poll_seconds)
        self._tick.change_interval(seconds=seconds)
        self._tick.start()

    async def cog_unload(self) -> None:
        self._tick.cancel()

    @tasks.loop()
    async def _tick(self) -> None:
        await self._bot.wait_until_ready()
        with suppress(StorageError):  # which is logged where it happens
            for member in await self._messages.due():
                try:
                    if not await self._write_to(member):
                        break
                except Exception as error:
                    is_a_bug = not isinstance(error, KibitzError)
                    _log.warning("A daily message has to wait: %s", error, exc_info=is_a_bug)

    async def _write_to(self, member: int) -> bool:
        """False if Discord wants fewer DMs for now."""
        await self._spacing.wait()
        if (message := await self._messages.message_for(member)) is None:
            return True
        try:
            if message.has_news:
                await self._send(message)
        except (discord.HTTPException, *OUTAGE) as error:
            _log.warning("A daily message was not sent: %s", error)
            if isinstance(error, discord.HTTPException):
                if error.status == _SLOW_DOWN or error.code == _DMS_TOO_FAST:
                    return False
                if isinstance(error, discord.Forbidden | discord.NotFound):
                    await self._messages.refused(member)
        else:
            await self._messages.settled(message)
            self._begun.discard(member)
        return True

    async def _send(self, message: DailyMessage) -> None:
        bot, reply, due = self._bot, _reply(message), message.due_at.replace(tzinfo=UTC).timestamp()
        channel = await bot.create_dm(discord.Object(message.member))
        may_be_there = due < self._started or message.member in self._begun
        self._begun.add(message.member)
        if not (may_be_there and await sent_before_a_kill(bot, channel.id, reply, due)):
            await post(bot, channel.id, reply, f"daily {due}")


def _reply(message: DailyMessage) -> Reply:
    report, deck = message.games, message.deck
    shown = embed("Your chess today", None if report.games else "No new games.")
    if report.games:
        scores = [game.figures.score for game in report.games]
        lines = [
            f"{scores.count(1)} won, {scores.count(0.5)} drawn, {scores.count(0)} lost",
            f"Accuracy {whole(report.whole.accuracy or 0)}%",
            *(f"{c.weakness.title}: {counted(c.times, 'time')}" for c in report.costs[:2]),
        ]
        add_field(shown, f"{counted(len(scores), 'new game')} reviewed", lines)
    add_field(shown, "Your repertoire", (departure_line(*each) for each in message.departures))
    add_field(shown, "Your deck", [f"{deck.due} due, {deck.new} new, {deck.learnt} learnt"])
    row = [
        button("Train", routes.TRAIN.id(""), ButtonStyle.primary),
        button("My games", routes.PROGRESS_GAMES.id(message.member, 0)),
        button("Stop these", routes.FOLLOW_DM.id(False)),
    ]
    return Reply(shown, [row])
