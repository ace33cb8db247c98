"""Questions about a game that arrive as chat: replies to a review or an answer, and mentions."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import chess
import discord

from bot.app import Kibitz
from bot.errors import KibitzError
from bot.games.links import find_links
from bot.games.pgn import has_tags, is_plainly_a_game
from bot.scoring.labels import Scheme
from bot.what_if.question.asking import Asking, Mood, Want, When
from bot.what_if.question.placing import may_be_meant, place, place_if_meant
from bot.what_if.question.setting import Setting, UnclearError
from bot.what_if.question.words import LONGEST, read_question
from bot.what_if.service import Questioner
from bot.what_if.side_line import MOST_PLIES, SideLine
from cogs.common import routes
from cogs.common.permissions import READ_HISTORY, lacking
from cogs.common.replies import Reply, note
from cogs.common.review_access import Visit
from cogs.review.answers import AskedReview, public_answer, question_back
from cogs.review.intake import contents_of
from cogs.review.summary import LINKED_SIDES

_RECENT_MESSAGES = 50
_A_SHORT_LINE = 3  # plies
_HOW_TO_ASK = "Ask me about a move, such as “what if 7...Bb6?” or “why not castle on move 4?”"
_WHICH_GAME = "Which game? Ask in a reply to its review. If it has none, send me its link or PGN."


class _About(NamedTuple):
    """What one of the bot's messages is about, as its buttons say."""

    review_id: str
    scheme: Scheme
    side: chess.Color | None
    line: SideLine | None = None


async def question_in(message: discord.Message, bot: Kibitz, is_addressed: bool) -> Asking | None:
    """None for a game to review, or for talk. `is_addressed` by a mention, or in a DM."""
    contents, about = contents_of(message), _about(bot, replied_to(message))
    words = contents.words.strip()
    if contents.files or message.message_snapshots or not 0 < len(words) <= LONGEST:
        return None
    if find_links(words) or has_tags(words) or await asyncio.to_thread(is_plainly_a_game, words):
        return None
    asking = await _asking(bot, message, words)
    if about:
        return asking if is_addressed or may_be_meant(asking, about.line) else None
    is_one = is_addressed and asking.has_a_subject and not _may_be_a_game(asking)
    return asking if is_one else None


async def reply_to(
    asking: Asking, message: discord.Message, bot: Kibitz, is_addressed: bool
) -> Reply | None:
    """None if it turns out to be a remark on the game."""
    if not asking.has_a_subject:
        return note(_HOW_TO_ASK)
    about = _about(bot, replied_to(message)) or await _latest(bot, message, asking)
    try:
        asked, setting = await _opened(bot, message, about)
    except KibitzError:
        if is_addressed or asking.mood is not Mood.STATING:
            raise
        return None
    try:
        meant = await asyncio.to_thread(place if is_addressed else place_if_meant, asking, setting)
    except UnclearError as unclear:
        nearby = [*unclear.starts, *(each.previous for each in setting.shown), SideLine(0)]
        return question_back(asked, unclear, about.line or nearby[0])
    if meant is None:
        return None
    if about.side is None and setting.own is None:
        first = meant.line.at(meant.line.ply) if meant.line.moves else meant.line.previous
        asked = replace(asked, side=setting.board(first).turn)
    return await public_answer(asked, meant, is_a_response=False)


async def _opened(
    bot: Kibitz, message: discord.Message, about: _About
) -> tuple[AskedReview, Setting]:
    member, server_id = message.author.id, message.guild.id if message.guild else None
    review_id, reviewer = about.review_id, bot.services.review.reviewer
    await Visit(bot, member, server_id, message.channel.id, is_public=True).require(review_id)
    review = await reviewer.load(review_id, about.scheme)
    own = await reviewer.store.own_side(review_id, member)
    side = (about.side if own is None or about.line else own) is not chess.BLACK
    seen = bot.services.what_if.answers.seen(member, review_id)
    asked = AskedReview(bot, Questioner(member, server_id), review_id, review, side)
    return asked, Setting(review, own, about.line, seen=seen)


def replied_to(message: discord.Message) -> discord.Message | None:
    quoted = message.reference and message.reference.resolved
    return quoted if isinstance(quoted, discord.Message) else None


async def _asking(bot: Kibitz, message: discord.Message, words: str) -> Asking:
    """A reply to the bot's question, or "no, move 12", completes what was first asked."""
    asking, quoted = await asyncio.to_thread(read_question, words), replied_to(message)
    if not (quoted and _about(bot, quoted) and quoted.reference and quoted.reference.message_id):
        return asking
    if not quoted.embeds and not asking.has_a_subject:
        asking = read_question(f"move {words}")
    is_only_a_place = asking.number is not None and asking.want in (Want.THE_VERDICT, Want.UNREAD)
    is_a_correction = is_only_a_place and asking.when is When.INSTEAD
    completes = is_a_correction or (not quoted.embeds and (asking.lines or is_only_a_place))
    if completes and READ_HISTORY not in lacking(bot, message.channel.id):
        with suppress(discord.HTTPException):
            first = await message.channel.fetch_message(quoted.reference.message_id)
            if (earlier := read_question(contents_of(first).words)).has_a_subject:
                return asking.completing(earlier)
    return asking


def _may_be_a_game(asking: Asking) -> bool:
    """Typed from its first move, with no more than "can you check this"."""
    moves = asking.lines[0] if asking.lines else ()
    if not moves or moves[0].number not in (None, 1) or asking.number:
        return False
    if asking.mood is Mood.SUPPOSING:
        return len(moves) > MOST_PLIES
    is_bare = asking.mood in (Mood.CHAT, Mood.BARE, Mood.STATING)
    return len(moves) > _A_SHORT_LINE or (is_bare and (moves[0].number == 1 or len(moves) > 1))


def _about(bot: Kibitz, message: discord.Message | None) -> _About | None:
    if message is None or message.author != bot.user:
        return None
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    for custom_id in (control.custom_id or "" for row in rows for control in row.children):
        if summary := routes.MOMENTS.arguments_in(custom_id):
            review_id, scheme, _, linked_side = summary
            return _About(review_id, scheme, LINKED_SIDES[linked_side])
        if answer := routes.WHAT_IF.arguments_in(custom_id):
            review_id, scheme, side, line = answer
            # A question back has no embed, and stands for a line only if it was asked in one.
            return _About(review_id, scheme, side, line if message.embeds or line.moves else None)
    return None


async def _latest(bot: Kibitz, message: discord.Message, asking: Asking) -> _About:
    """For a mention that replies to no review: the channel's last, unless another may be meant."""
    recent, member = list[_About](), message.author.id
    if READ_HISTORY not in lacking(bot, message.channel.id):
        with suppress(discord.HTTPException):
            async for earlier in message.channel.history(limit=_RECENT_MESSAGES):
                # A thread's first message only points to the one that it was opened on.
                starts_a_thread = earlier.type is discord.MessageType.thread_starter_message
                about = _about(bot, replied_to(earlier) if starts_a_thread else earlier)
                recent += [about] if about else []
    if not recent:
        raise KibitzError(_WHICH_GAME)
    answers, store = bot.services.what_if.answers, bot.services.review.reviewer.store
    latest, seen = recent[0], answers.seen(member, recent[0].review_id)
    is_theirs = seen or await store.is_own(latest.review_id, member)
    for other in {each.review_id for each in recent} - {latest.review_id}:
        if message.reference or asking.names_a_game or answers.seen(member, other) or not is_theirs:
            raise KibitzError(_WHICH_GAME)
    return latest if latest.line in seen else latest._replace(line=None)
