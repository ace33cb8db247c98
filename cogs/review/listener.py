"""Ordinary messages: games that are pasted, attached or forwarded, and questions about them."""

import math
from functools import partial

import discord
from cachetools import TTLCache
from discord.ext import commands

from bot.app import Kibitz
from bot.errors import KibitzError, NotAGameError, UnusableLinkError
from bot.games.pgn import has_tags, may_have_moves
from bot.review.intake import Asked
from bot.review.service import AcceptedJob
from bot.review.sources import Brought, from_message
from bot.runtime.processes import Runner
from bot.what_if.allowance import SpentError
from bot.what_if.question.asking import Asking
from cogs.common.replies import Reply, note
from cogs.common.responding import explain
from cogs.review.delivery import DiscordDelivery
from cogs.review.destination import Destination, post, send_directly
from cogs.review.intake import contents_of, question_reply, take_in_message
from cogs.review.questions import question_in, replied_to, reply_to

_HINT = "Send me the link or PGN of a finished game, and I will review it. /help shows the rest."
_ROLE_HINT = (
    "That mentions my role, so Discord hides the message from me. Pick the other {name} in the "
    "list of mentions, or use /review."
)
_QUIET_SECONDS = 60  # or a flood of questions would get a flood of refusals
_SIGNS = ("lichess.org", "chess.com", "[")


class Listener(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        self._bot = bot
        self._told_of_the_allowance: TTLCache[int, None] = TTLCache(math.inf, _QUIET_SECONDS)

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        bot = self._bot
        asked = message.guild is None or _mentions_the_bot(message, message.guild.me)
        quoted = replied_to(message)
        may_ask = asked or (quoted is not None and quoted.author == bot.user)
        if message.author.bot or not (may_ask or _may_hold_a_game(message)):
            return
        if bot.is_repeat(message.id):
            return
        server_id = message.guild.id if message.guild else None
        to = Destination(
            message.id, message.author.id, message.channel.id, server_id, reply_to=message.id
        )
        if may_ask and (asking := await question_in(message, bot, asked)):
            await self._answer(asking, message, to, asked)
        elif asked or (_may_hold_a_game(message) and await self._is_watched(message)):
            await self._review(message, to, asked)

    async def _answer(
        self, asking: Asking, message: discord.Message, to: Destination, asked: bool
    ) -> None:
        try:
            reply = await reply_to(asking, message, self._bot, asked)
        except SpentError as error:
            reply = None if to.user_id in self._told_of_the_allowance else explain(error)
            self._told_of_the_allowance.setdefault(to.user_id, None)
        except Exception as error:
            reply = explain(error)
        if reply:
            await self._say(to, reply, or_by_dm=True)

    async def _review(self, message: discord.Message, to: Destination, asked: bool) -> None:
        bot = self._bot
        try:
            answer = await take_in_message(bot, to, partial(self._brought, message, asked))
        except NotAGameError as error:
            meant_a_game = message.attachments or has_tags(message.content)
            has_cause = meant_a_game or isinstance(error, UnusableLinkError)
            if asked:
                await self._say(to, note(str(error) if has_cause else _HINT), or_by_dm=True)
        except Exception as error:
            # A refusal of something that nobody asked about is not worth a DM.
            await self._say(to, explain(error), or_by_dm=asked)
        else:
            if isinstance(answer, Asked):
                await self._say(to, question_reply(answer), or_by_dm=True)
            else:
                await bot.cog(DiscordDelivery).hand_over(answer, self._post_first_reply(to, answer))

    async def _say(self, to: Destination, reply: Reply, or_by_dm: bool) -> None:
        if await post(self._bot, to, reply) is None and or_by_dm:
            await send_directly(self._bot, to, reply)

    async def _post_first_reply(self, to: Destination, accepted: AcceptedJob) -> int | None:
        return await post(self._bot, to, await self._bot.cog(DiscordDelivery).first_reply(accepted))

    async def _brought(self, message: discord.Message, asked: bool, run: Runner) -> Brought:
        if asked and message.guild and message.role_mentions and not message.content:
            raise KibitzError(_ROLE_HINT.format(name=message.guild.me.display_name))
        contents = contents_of(message)
        try:
            brought = await from_message(run, contents, asked=asked)
        except NotAGameError:
            await self._bot.services.finder.reading_with(run).notice_odd_links(contents.words)
            raise
        if asked and not brought.text.strip() and (quoted := replied_to(message)):
            return await from_message(run, contents_of(quoted))
        return brought

    async def _is_watched(self, message: discord.Message) -> bool:
        server_id = message.guild.id if message.guild else 0
        settings = await self._bot.services.ledger.settings(server_id)
        parent = getattr(message.channel, "parent_id", None) or 0
        inherited = settings.review_channels.get(parent, settings.review_everywhere)
        return settings.review_channels.get(message.channel.id, inherited)


def _mentions_the_bot(message: discord.Message, me: discord.Member) -> bool:
    """A reply to the bot pings it too, so only a mention in the text counts as asking."""
    # The list of mentions offers the bot's own role under the same name.
    mentioned = {*message.raw_role_mentions, *(role.id for role in message.role_mentions)}
    own_role = any(role.managed and role.id in mentioned for role in me.roles)
    return own_role or me.id in message.raw_mentions


def _may_hold_a_game(message: discord.Message) -> bool:
    text = message.content.lower()
    has_a_sign = any(sign in text for sign in _SIGNS) or may_have_moves(text)
    return bool(message.attachments or message.message_snapshots) or has_a_sign
