"""The daily DM."""

import logging

import discord
from discord import ButtonStyle
from discord.ext import commands, tasks

from bot.app import Kibitz
from bot.errors import KibitzError
from bot.following.daily import DailyMessages, Letter
from bot.scoring.rounding import whole
from bot.text import counted
from cogs import _routes as routes
from cogs._cards import Card, add_field, button, embed
from cogs._outages import OUTAGE

_log = logging.getLogger(__name__)


class Daily(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        self._bot, self._messages = bot, DailyMessages(bot.services.database, bot.services.deck)

    async def cog_load(self) -> None:
        seconds = min(60, self._bot.services.settings.following.poll_seconds)
        self._tick.change_interval(seconds=seconds)
        self._tick.start()

    async def cog_unload(self) -> None:
        self._tick.cancel()

    @tasks.loop()
    async def _tick(self) -> None:
        await self._bot.wait_until_ready()
        try:
            for member in await self._messages.due():
                await self._write_to(member)
        except (KibitzError, discord.HTTPException, *OUTAGE) as error:
            _log.warning("A daily message was not sent: %s", error)
        except Exception:
            _log.exception("Sending the daily messages failed")

    async def _write_to(self, member: int) -> None:
        if letter := await self._messages.take(member):
            try:
                channel = await self._bot.create_dm(discord.Object(member))
                await channel.send(**_card(member, letter).to_send())
            except (discord.Forbidden, discord.NotFound):
                await self._messages.refused(member)


def _card(member: int, letter: Letter) -> Card:
    report, deck = letter.games, letter.deck
    shown = embed("Your chess today", None if report.games else "No new games.")
    if report.games:
        scores = [game.figures.score for game in report.games]
        lines = [
            f"{scores.count(1)} won, {scores.count(0.5)} drawn, {scores.count(0)} lost",
            f"Accuracy {whole(report.whole.accuracy or 0)}%",
            *(f"{c.weakness.title}: {counted(c.times, 'time')}" for c in report.costs[:2]),
        ]
        add_field(shown, f"{counted(len(scores), 'new game')} reviewed", lines)
    add_field(shown, "Your deck", [f"{deck.due} due, {deck.new} new, {deck.learnt} learnt"])
    row = [
        button("Train", routes.TRAIN.id(""), ButtonStyle.primary),
        button("My games", routes.PROGRESS_GAMES.id(member, 0)),
        button("Stop these", routes.FOLLOW_DM.id(False)),
    ]
    return Card(shown, [row])
