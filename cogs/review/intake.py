"""From what a member brought to a review, a place in the queue, or a question."""

import asyncio
from collections.abc import Awaitable
from dataclasses import asdict, replace
from typing import Any

from bot.analysis import Effort
from bot.app import Kibitz
from bot.errors import Question, remarking
from bot.games.finder import NameNeeded, Picker
from bot.games.game import Found
from bot.games.links import find_links
from bot.review.build import default_scheme
from bot.review.reviewer import Request
from cogs import _routes as routes
from cogs._cards import MOST_OPTIONS, Card, Row, button, form, menu, note, pager
from cogs._replies import (
    chosen,
    defer,
    edit,
    in_time,
    is_private,
    one_at_a_time,
    send,
    typed,
    update,
)
from cogs._routes import Interaction
from cogs.review.delivery import courier
from cogs.review.destination import Destination
from cogs.review.jobs import Answer, Focus, Job
from cogs.review.sources import Brought

_MOST_BUTTONS = 5
_LONGEST_LINK = 500
_A_RUSH, _RUSH_PAUSE = 3, 0.5
_arriving: set[int] = set()


async def review_for(interaction: Interaction, brought: Awaitable[Brought]) -> None:
    bot = interaction.client

    async def taken_in() -> Answer:
        return await take_in(bot, Destination.of(interaction), await brought)

    _arriving.add(interaction.id)
    try:
        if len(_arriving) > _A_RUSH:
            # Everyone hears back before any of their games is read.
            await defer(interaction)
            await asyncio.sleep(_RUSH_PAUSE)
        answer = await in_time(interaction, taken_in())
    finally:
        _arriving.discard(interaction.id)
    await courier(bot).hand_over(answer, send(interaction, answer.card))


async def take_in(bot: Kibitz, to: Destination, brought: Brought) -> Answer:
    services, intake = bot.services, courier(bot).intake

    async def find() -> Found:
        accounts = await services.accounts.of(to.user_id)
        with remarking(brought.remarks):
            return await services.finder.find(brought.text, brought.answers, accounts)

    try:
        # A link waits for its site, which is asked one thing at a time anyway.
        if len(brought.text) < _LONGEST_LINK and find_links(brought.text):
            found = await find()
        else:
            async with intake:
                found = await find()
    except (Question, NameNeeded) as question:
        if isinstance(question, Question) and not question.options:
            raise
        return Answer(await _ask(bot, to.user_id, brought, question))
    async with intake:
        preferred = (await services.ledger.settings(to.server_id or 0)).scheme
        request = Request(
            found.game,
            Effort(brought.effort or services.settings.review.effort),
            preferred or default_scheme(found.game, found.analysis),
            None if brought.effort == Effort.DEEP else found.analysis,
        )
        focus = Focus(min(found.ply or 0, len(found.game.moves)), found.side)
        job = Job(request, to, focus, remarks=(*brought.remarks, *found.remarks))
        return await courier(bot).accept(job)


async def _ask(
    bot: Kibitz, user_id: int, brought: Brought, question: Question | NameNeeded
) -> Card:
    options = question.options if isinstance(question, Question) else ()
    draft = {
        "brought": asdict(brought),
        "question": str(question),
        "options": [asdict(option) for option in options],
        "picker": isinstance(question, Picker),
    }
    return _question_card(await bot.services.drafts.put(user_id, draft), draft, page=0)


def _question_card(draft_id: str, draft: dict[str, Any], page: int) -> Card:
    labels = [option["label"] for option in draft["options"]]
    rows: list[Row]
    if not labels:
        rows = [[button("Give a name", routes.ASK_NAME.id(draft_id))]]
    elif len(labels) <= _MOST_BUTTONS and not draft["picker"]:
        rows = [[button(label, routes.ANSWER.id(draft_id, i)) for i, label in enumerate(labels)]]
    else:
        start, end = page * MOST_OPTIONS, (page + 1) * MOST_OPTIONS
        options = [(label, str(index)) for index, label in enumerate(labels)][start:end]
        rows = [
            menu("Choose one", routes.PICK.id(draft_id), options),
            pager(lambda to: routes.PICK_PAGE.id(draft_id, to), page, end < len(labels)),
        ]
    return note(draft["question"], *rows)


async def _draft(interaction: Interaction, draft_id: str) -> dict[str, Any]:
    return await interaction.client.services.drafts.get(draft_id, interaction.user.id)


async def _answered(interaction: Interaction, draft_id: str, reply: int | str) -> None:
    """`reply` is an option's index, or a Chess.com name."""
    bot = interaction.client

    async def taken_in() -> tuple[Answer, bool]:
        draft = await _draft(interaction, draft_id)
        option = draft["options"][reply] if isinstance(reply, int) else None
        given = {option["key"]: option["value"]} if option else {"name": str(reply).strip()}
        brought = Brought(**draft["brought"])
        brought = replace(brought, answers=brought.answers | given)
        return await take_in(bot, Destination.of(interaction), brought), draft["picker"]

    async def post(answer: Answer, from_picker: bool) -> int | None:
        if not is_private(interaction) or answer.card.private:
            await edit(interaction, answer.card)
            return interaction.message.id if interaction.message else None
        # A private picker stays, for the file's other games.
        if not from_picker:
            await edit(interaction, note("Thank you. The review follows."))
        return await send(interaction, answer.card)

    with one_at_a_time(draft_id):
        answer, from_picker = await in_time(interaction, taken_in(), in_place=True)
        await courier(bot).hand_over(answer, post(answer, from_picker))


@routes.ANSWER.handler
async def _answer(interaction: Interaction, draft_id: str, index: int) -> None:
    await _answered(interaction, draft_id, index)


@routes.PICK.handler
async def _pick(interaction: Interaction, draft_id: str) -> None:
    await _answered(interaction, draft_id, int(chosen(interaction)))


@routes.PICK_PAGE.handler
async def _pick_page(interaction: Interaction, draft_id: str, page: int) -> None:
    async def card() -> Card:
        return _question_card(draft_id, await _draft(interaction, draft_id), page)

    await update(interaction, card())


@routes.ASK_NAME.handler
async def _ask_name(interaction: Interaction, draft_id: str) -> None:
    await _draft(interaction, draft_id)
    box = form("Find the game", routes.GIVE_NAME.id(draft_id), "Chess.com name", max_length=40)
    await interaction.response.send_modal(box)


@routes.GIVE_NAME.handler
async def _give_name(interaction: Interaction, draft_id: str) -> None:
    await _answered(interaction, draft_id, typed(interaction))
