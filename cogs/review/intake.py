"""Answer what a member brought with a review, a place in the queue, or a question."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import discord

from bot.app import Kibitz
from bot.review.intake import Asked
from bot.review.jobs import Job
from bot.review.service import AcceptedJob
from bot.review.sources import Attachment, Brought, Message
from bot.runtime.processes import SHORT, Runner
from bot.text import normalise
from cogs.common import routes
from cogs.common.files import download
from cogs.common.messages import OUTAGE
from cogs.common.pauses import PausableWork
from cogs.common.replies import MOST_OPTIONS, Reply, Row, button, form, menu, note, pager
from cogs.common.responding import (
    chosen,
    defer,
    edit,
    in_time,
    is_private,
    one_at_a_time,
    send,
    typed,
    updates,
)
from cogs.common.routes import Interaction
from cogs.review.delivery import DiscordDelivery
from cogs.review.destination import Destination, post, remove_first_message

Bring = Callable[[Runner], Awaitable[Brought | Job]]  # given where the member's reading runs
_Show = Callable[[Reply], Awaitable[int | None]]  # gives the message's id
_MOST_BUTTONS = 5
_A_RUSH, _RUSH_SECONDS = 3, 0.5  # more than so many members waiting, who came within so long
_arriving: dict[int, float] = {}  # when, by member
_MENTION = re.compile(r"<@[!&]?\d+>")


def attachment_of(file: discord.Attachment) -> Attachment:
    return Attachment(file.filename, file.size, partial(download, file))


def contents_of(message: discord.Message) -> Message:
    """With those of the message that it forwards, and without the mentions."""
    parts: list[discord.Message | discord.MessageSnapshot] = [message, *message.message_snapshots]
    return Message(
        normalise(_MENTION.sub(" ", "\n".join(part.content for part in parts))),
        [attachment_of(file) for part in parts for file in part.attachments],
        [shown.url or "" for part in parts for shown in part.embeds],
    )


async def review_for(interaction: Interaction, bring: Bring, size: int = 0) -> None:
    """`size` is that of the attachments, in bytes."""
    _arriving[interaction.user.id] = now = time.monotonic()
    try:
        if sum(now - then < _RUSH_SECONDS for then in _arriving.values()) > _A_RUSH:
            # Everyone hears back before any of their games is read.
            await defer(interaction)
            await asyncio.sleep(_RUSH_SECONDS)
        taking_in = _take_in(interaction.client, Destination.of(interaction), bring)
        finder = interaction.client.services.finder
        may_take_long = size > SHORT or finder.lichess.is_slow or finder.chesscom.is_slow
        answer = await in_time(interaction, taking_in, may_take_long=may_take_long)
    finally:
        _arriving.pop(interaction.user.id, None)
    await _respond(interaction, answer, partial(send, interaction))


async def review_in_place(
    interaction: Interaction, bring: Bring, show: _Show | None = None
) -> None:
    """In the message that was clicked, unless `show` puts it elsewhere."""
    taking_in = _take_in(interaction.client, Destination.of(interaction), bring)
    answer = await in_time(interaction, taking_in, in_place=True)
    await _respond(interaction, answer, show or partial(_edit, interaction), in_place=True)


async def _edit(interaction: Interaction, reply: Reply) -> int | None:
    await edit(interaction, reply)
    return interaction.message.id if interaction.message else None


async def _take_in(bot: Kibitz, to: Destination, bring: Bring) -> AcceptedJob | Asked:
    intake, service = bot.services.review.intake, bot.services.review.service

    bot.services.what_if.answers.forget_seen(to.user_id)  # their next question is about this game

    async def taken_in() -> AcceptedJob | Asked:
        brought = await bring(bot.services.processes.charged_to(to.user_id))
        job = brought if isinstance(brought, Job) else await intake.take_in(to.origin, brought)
        return (
            job if isinstance(job, Asked) else await service.accept(job, bot.cog(DiscordDelivery))
        )

    return await intake.admit(to.user_id, taken_in)


async def take_in_message(bot: Kibitz, to: Destination, bring: Bring) -> AcceptedJob | Asked:
    pausable, told = PausableWork(to.user_id, _take_in(bot, to, bring)), None
    if notice := await pausable.notice():
        with suppress(discord.HTTPException, *OUTAGE):
            told = await post(bot, to, Reply(text=notice), nonce="w")
    try:
        return await pausable.result()
    finally:
        with suppress(*OUTAGE):
            await remove_first_message(bot, replace(to, message_id=told))


async def _respond(
    interaction: Interaction, answer: AcceptedJob | Asked, show: _Show, in_place: bool = False
) -> None:
    if isinstance(answer, Asked):
        await show(question_reply(answer))
        return
    delivery = interaction.client.cog(DiscordDelivery)

    async def posting() -> int | None:
        first = await in_time(interaction, delivery.first_reply(answer), in_place=in_place)
        return await show(first)

    await delivery.hand_over(answer, posting())


def question_reply(asked: Asked, page: int = 0) -> Reply:
    draft_id, question = asked.draft_id, asked.question
    labels = [option.label for option in question.options]
    rows: list[Row]
    if not labels:
        rows = [[button("Give a name", routes.ASK_NAME.id(draft_id))]]
    elif len(labels) <= _MOST_BUTTONS and not question.is_picker:
        rows = [[button(label, routes.ANSWER.id(draft_id, i)) for i, label in enumerate(labels)]]
    else:
        start, end = page * MOST_OPTIONS, (page + 1) * MOST_OPTIONS
        options = [(label, str(index)) for index, label in enumerate(labels)][start:end]
        rows = [
            menu("Choose one", routes.PICK.id(draft_id), options),
            pager(lambda to: routes.PICK_PAGE.id(draft_id, to), page, end < len(labels)),
        ]
    return note(question.text, *rows)


async def _asked(interaction: Interaction, draft_id: str) -> Asked:
    return await interaction.client.services.review.intake.asked(draft_id, interaction.user.id)


async def _answered(interaction: Interaction, draft_id: str, answer: int | str) -> None:
    from_picker = False

    async def bring(_: Runner) -> Brought:
        nonlocal from_picker
        question = (await _asked(interaction, draft_id)).question
        from_picker = question.is_picker
        return question.answered(answer)

    async def show(reply: Reply) -> int | None:
        if not is_private(interaction) or reply.private:
            return await _edit(interaction, reply)
        # A private picker stays, for the file's other games.
        if not from_picker:
            await edit(interaction, note("Thank you. The review follows."))
        return await send(interaction, reply)

    with one_at_a_time(draft_id):
        await review_in_place(interaction, bring, show)


@routes.ANSWER.handler
async def _answer(interaction: Interaction, draft_id: str, index: int) -> None:
    await _answered(interaction, draft_id, index)


@routes.PICK.handler
async def _pick(interaction: Interaction, draft_id: str) -> None:
    await _answered(interaction, draft_id, int(chosen(interaction)))


@routes.PICK_PAGE.handler
@updates
async def _pick_page(interaction: Interaction, draft_id: str, page: int) -> Reply:
    return question_reply(await _asked(interaction, draft_id), page)


@routes.ASK_NAME.handler
async def _ask_name(interaction: Interaction, draft_id: str) -> None:
    await _asked(interaction, draft_id)
    box = form("Find the game", routes.GIVE_NAME.id(draft_id), "Chess.com name", max_length=40)
    await interaction.response.send_modal(box)


@routes.GIVE_NAME.handler
async def _give_name(interaction: Interaction, draft_id: str) -> None:
    await _answered(interaction, draft_id, typed(interaction))
