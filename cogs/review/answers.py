"""A what-if answer as a board with its words, and as a message for the channel."""

import asyncio
from dataclasses import dataclass, replace
from typing import Self

import chess
import discord
from discord import ButtonStyle

from bot.app import Kibitz
from bot.pictures.board import view_picture
from bot.review import board_views
from bot.review import wording as review_wording
from bot.review.review import Review
from bot.scoring.labels import Scheme
from bot.what_if import wording
from bot.what_if.answer import WhatIfAnswer
from bot.what_if.question.setting import Meant, UnclearError
from bot.what_if.service import Questioner
from bot.what_if.side_line import SideLine
from cogs.common import routes
from cogs.common.replies import Reply, Upload, button, embed, plain
from cogs.common.routes import Interaction

_A_ROW = 5  # buttons


@dataclass(frozen=True)
class AskedReview:
    """The review that somebody asks about."""

    bot: Kibitz
    asker: Questioner
    review_id: str
    review: Review
    side: chess.Color  # at the bottom of the board

    @classmethod
    async def of(
        cls, interaction: Interaction, review_id: str, scheme: Scheme, side: chess.Color
    ) -> Self:
        bot, asker = interaction.client, Questioner(interaction.user.id, interaction.guild_id)
        review = await bot.services.review.reviewer.load(review_id, scheme)
        return cls(bot, asker, review_id, review, side)

    def at(self, line: SideLine) -> tuple[str, Scheme, bool, SideLine]:
        """What every what-if route starts with."""
        return self.review_id, self.review.scheme, self.side, line

    async def answer(self, meant: Meant) -> WhatIfAnswer:
        answers = self.bot.services.what_if.answers
        answer = await answers.answer(self.review_id, self.review, meant, self.asker)
        answers.note_seen(self.asker.member, self.review_id, answer.line)
        return answer

    async def own_side(self) -> chess.Color | None:
        return await self.bot.services.review.reviewer.store.own_side(
            self.review_id, self.asker.member
        )


async def pictured(asked: AskedReview, answer: WhatIfAnswer) -> tuple[discord.Embed, Upload]:
    game, last = asked.review.game, answer.moves[-1]
    caveat = wording.caveat(answer)
    shown = embed(
        wording.title(answer, game),
        plain(wording.sentences(answer)),
        "",
        *(f"**{heading}:** {figure}" for heading, figure in wording.figures(answer, game)),
        caveat and f"*{caveat}*",
    )
    view = board_views.after_move(last, last.reasons)
    if last.is_error and not view.threats:
        view = replace(view, threats=answer.sequel[:1])
    names = review_wording.names(game)
    picture = await asyncio.to_thread(view_picture, view, asked.side, names)
    return shown, Upload("board.png", picture, review_wording.described(last.written, view))


async def public_answer(asked: AskedReview, meant: Meant, *, is_a_response: bool) -> Reply:
    """Its button holds the line, for whoever replies to it."""
    answer = await asked.answer(meant)
    shown, picture = await pictured(asked, answer)
    hint = how_to_reply(asked.bot, asked.asker.server_id, is_a_response)
    title = review_wording.title(asked.review.game)
    shown.set_footer(text=f"{title}\n{hint} with the next move to carry on." if hint else title)
    board = button("Open the board", routes.WHAT_IF.id(*asked.at(answer.line)))
    return Reply(shown, [[board]], picture)


def how_to_reply(bot: Kibitz, server_id: int | None, is_a_response: bool) -> str | None:
    """Without Message Content, Discord hides a plain reply to an interaction's response."""
    if bot.get_guild(server_id or 0) is None:
        return None
    is_hidden = is_a_response and not bot.intents.message_content
    return "Reply and mention me" if is_hidden else "Reply"


def question_back(asked: AskedReview, unclear: UnclearError, position: SideLine) -> Reply:
    game = asked.review.game
    choices = [
        button(
            each.line.written(game),
            routes.WHAT_IF_MEANT.id(*asked.at(each.line), each.since),
            ButtonStyle.primary,
        )
        for each in unclear.choices
    ]
    board = button("Open the board", routes.WHAT_IF.id(*asked.at(position)))
    rows = [choices[:_A_ROW], [*choices[_A_ROW:], board]]
    return Reply(text=f"{plain(str(unclear))}\n-# {plain(review_wording.title(game))}", rows=rows)
