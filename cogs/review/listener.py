"""Games that arrive as ordinary messages: pasted, attached, forwarded, or with a mention."""

from dataclasses import replace

import discord
from discord.ext import commands

from bot.app import Kibitz
from bot.errors import NotAGameError
from cogs._cards import note
from cogs._replies import explain
from cogs.review.delivery import courier
from cogs.review.destination import Destination, post
from cogs.review.intake import take_in
from cogs.review.jobs import Answer
from cogs.review.sources import from_message

_HINT = "Send me the link or PGN of a finished game, and I will review it. /help shows the rest."
_SIGNS = ("lichess.org", "chess.com", "[")


class Listener(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        self._bot = bot

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        bot = self._bot
        # A reply to the bot pings it too, so only a mention in the text counts as asking.
        asked = message.guild is None or bot.application_id in message.raw_mentions
        if message.author.bot or not (asked or _may_hold_a_game(message)):
            return
        if bot.is_repeat(message.id) or not (asked or await self._is_watched(message)):
            return
        server_id = message.guild.id if message.guild else None
        to = Destination(
            message.id, message.author.id, message.channel.id, server_id, reply_to=message.id
        )
        try:
            brought = await from_message(message, asked=asked)
            quoted = message.reference and message.reference.resolved
            if asked and not brought.text.strip() and isinstance(quoted, discord.Message):
                brought = await from_message(quoted)
            answer = await take_in(bot, to, brought)
        except NotAGameError:
            if not asked:
                return
            answer = Answer(note(_HINT))
        except Exception as error:
            answer = Answer(explain(error))
        await courier(bot).hand_over(answer, post(bot, to, replace(answer.card, private=False)))

    async def _is_watched(self, message: discord.Message) -> bool:
        settings = await self._bot.services.ledger.settings(
            message.guild.id if message.guild else 0
        )
        parent = getattr(message.channel, "parent_id", None) or 0
        inherited = settings.review_channels.get(parent, settings.review_everywhere)
        return settings.review_channels.get(message.channel.id, inherited)


def _may_hold_a_game(message: discord.Message) -> bool:
    text = message.content.lower()
    return bool(message.attachments or message.message_snapshots) or any(s in text for s in _SIGNS)
