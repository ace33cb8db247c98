"""A private walk through a game: the member's story, then by key moment or move by move."""

import asyncio
from dataclasses import dataclass, replace

import chess
import discord
from discord import ButtonStyle

from bot.games.notation import line_text, score_text
from bot.games.opening_line import OpeningLine
from bot.openings.repertoire.repertoire import Departure
from bot.pictures.board import view_picture
from bot.review import board_views, insights, wording
from bot.review.explain import reasons_of, sentence
from bot.review.highlights import shown_alternative
from bot.review.review import Review, ReviewedMove
from bot.scoring.labels import Scheme
from bot.tactics.findings import Reason
from bot.training.try_again import Whose
from bot.what_if.side_line import SideLine
from cogs.common import routes
from cogs.common.replies import (
    Component,
    Reply,
    Upload,
    add_field,
    button,
    embed,
    plain,
)
from cogs.common.responding import browses
from cogs.common.routes import Interaction
from cogs.review.lines import line_buttons
from cogs.review.story import advice_on, story_page
from cogs.review.summary import LINKED_SIDES

STORY = 0  # as a ply


@dataclass(frozen=True)
class Walk:
    review_id: str
    review: Review
    side: chess.Color  # at the bottom of the board
    own: chess.Color | None  # the member's, if they played

    def at(self, ply: int) -> tuple[str, Scheme, int, bool]:
        return self.review_id, self.review.scheme, ply, self.side

    def to(self, ply: int) -> str:
        return routes.STEP.id(*self.at(ply))


async def open_walk(interaction: Interaction, review_id: str, scheme: Scheme, side: bool) -> Walk:
    reviewer = interaction.client.services.review.reviewer
    review = await reviewer.load(review_id, scheme)
    own = await reviewer.store.own_side(review_id, interaction.user.id)
    return Walk(review_id, review, side, own)


@routes.MOMENTS.handler
@browses
async def _open(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, linked_side: str
) -> Reply:
    side = LINKED_SIDES[linked_side] is not chess.BLACK
    walk = await open_walk(interaction, review_id, scheme, side)
    if walk.own is not None:
        return await _show(interaction, replace(walk, side=walk.own), ply or STORY)
    first = next((move.ply for move in insights.key_moments(walk.review)), 1)
    return await _show(interaction, walk, ply or first)


async def step(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, side: bool
) -> Reply:
    return await _show(interaction, await open_walk(interaction, review_id, scheme, side), ply)


routes.STEP.handler(browses(step))


async def _show(interaction: Interaction, walk: Walk, ply: int) -> Reply:
    departure = await _departure(interaction, walk) if ply == STORY else None
    reply, move = await asyncio.to_thread(_reply, walk, ply, departure)
    answers = interaction.client.services.what_if.answers
    answers.note_seen(interaction.user.id, walk.review_id, SideLine(move.ply))
    return reply


async def _departure(interaction: Interaction, walk: Walk) -> Departure | None:
    """A repertoire is private, so only its owner's story tells of it."""
    if walk.own is None or (line := OpeningLine.of(walk.review.game, walk.own)) is None:
        return None
    repertoires = interaction.client.services.openings.repertoires
    return (await repertoires.departures(interaction.user.id, [line]))[0]


def _reply(walk: Walk, ply: int, departure: Departure | None) -> tuple[Reply, ReviewedMove]:
    """With the move that its board shows."""
    if ply == STORY and walk.own is not None:
        shown, stops = story_page(walk.review, walk.own, departure)
        move = next(iter(stops.values()), walk.review.turning_point or walk.review.moves[-1])
        view = board_views.of_move(move, reasons_of(walk.review.game, move))
        onward = [*_navigation(walk, STORY)[2:], button("More", routes.WALK_MORE.id(*walk.at(ply)))]
        rows = [[button(label, walk.to(stop.ply)) for label, stop in stops.items()], onward]
        return Reply(shown, rows, _picture(walk, move, view)), move
    move = walk.review.moves[max(1, ply) - 1]
    reasons = reasons_of(walk.review.game, move)
    view = board_views.of_move(move, reasons)
    rows = [_navigation(walk, move.ply), _study(walk, move)]
    return Reply(_embed(walk, move, reasons, view), rows, _picture(walk, move, view)), move


def _picture(walk: Walk, move: ReviewedMove, view: board_views.BoardView) -> Upload:
    picture = view_picture(view, walk.side, wording.names(walk.review.game))
    return Upload("board.png", picture, wording.described(move.written, view))


def _embed(
    walk: Walk, move: ReviewedMove, reasons: tuple[Reason, ...], view: board_views.BoardView
) -> discord.Embed:
    review, label = walk.review, move.mark or move.label
    key = " · ★ the better move" if view.better else ""
    claim = "\nYour game? Say which side under More." * (walk.own is None)
    shown = embed(
        f"{move.written} · {label.title()}" if label else move.written,
        plain(sentence(move, reasons, walk.own)),
        insights.clock_remark(review, move),
        advice_on(review, move, walk.own),
        insights.book_remark(review, move, walk.own),
        f"Evaluation {score_text(move.before.score)} → **{score_text(move.after.score)}**",
        footer=f"{_place(review, move)} · {wording.SCHEME_NAMES[review.scheme]} labels{key}{claim}",
    )
    if other := shown_alternative(move):
        name = "Engine's choice" if move.better else "Next best"
        line = line_text(move.board, other.moves[:3])
        add_field(shown, f"{name} ({score_text(other.score)})", [line])
    return shown


def _place(review: Review, move: ReviewedMove) -> str:
    """Key moments do not come in the order of play."""
    tour = [each.ply for each in insights.key_moments(review)]
    if move.ply in tour:
        return f"Moment {tour.index(move.ply) + 1} of {len(tour)}"
    return f"Move {(move.ply + 1) // 2} of {(len(review.moves) + 1) // 2}"


def _navigation(walk: Walk, ply: int) -> list[Component]:
    tour = [move.ply for move in insights.key_moments(walk.review)]
    if ply in tour:
        earlier, _, later = [STORY, *tour, STORY][tour.index(ply) :][:3]
    else:
        earlier = max((each for each in tour if each < ply), default=STORY)
        later = next((each for each in tour if each > ply), STORY)

    def go(label: str, to: int, style: ButtonStyle = ButtonStyle.secondary) -> Component:
        return button(label, walk.to(to), style, enabled=1 <= to <= len(walk.review.moves))

    return [
        go("« Moment", earlier),
        go("‹ Move", ply - 1),
        go("Move ›", ply + 1),
        go("Moment »", later, ButtonStyle.primary),
    ]


def _study(walk: Walk, move: ReviewedMove) -> list[Component]:
    review_id, scheme = walk.review_id, walk.review.scheme
    # The other line is offered beside the first.
    row = list(line_buttons(review_id, walk.review, move, walk.side))[:1]
    if move.is_error and move.better:
        whose = Whose.of(move.colour)
        row.append(button("Try it", routes.TRY_ERROR.id(review_id, scheme, move.ply, whose, "ask")))
    what_if = routes.WHAT_IF.id(review_id, scheme, walk.side, SideLine(move.ply - 1))
    more = routes.WALK_MORE.id(*walk.at(move.ply))
    return [*row, button("What if…", what_if), button("More", more)]
