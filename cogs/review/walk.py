"""A private walk through a game, by key moment or move by move."""

import asyncio

import chess
import discord
from discord import ButtonStyle

from bot.pictures.board import move_picture
from bot.review import insights, wording
from bot.review.highlights import alternative
from bot.review.review import Review, ReviewedMove
from bot.scoring.labels import Scheme
from bot.tactics.material import after
from cogs import _routes as routes
from cogs._cards import MOST_OPTIONS, Card, Row, Upload, add_field, button, embed, menu, note, plain
from cogs._replies import browse, chosen, reply
from cogs._routes import Interaction

_LINE_PLIES = 6


async def _own_side(interaction: Interaction, review_id: str) -> chess.Color | None:
    return await interaction.client.services.reviewer.store.own_side(review_id, interaction.user.id)


def claim_buttons(review_id: str) -> Row:
    return [
        button(f"I was {chess.COLOR_NAMES[c].title()}", routes.CLAIM.id(review_id, c))
        for c in chess.COLORS
    ]


@routes.CLAIM.handler
async def _claim(interaction: Interaction, review_id: str, white: bool) -> None:
    async def card() -> Card:
        reviewer = interaction.client.services.reviewer
        await reviewer.stored(review_id)
        await reviewer.store.claim(review_id, interaction.user.id, white)
        return note(f"Noted: you were {chess.COLOR_NAMES[white].title()}. It is in your /progress.")

    await reply(interaction, card(), private=True)


@routes.MOMENTS.handler
async def _open(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, linked_side: str
) -> None:
    async def card() -> Card:
        review = await interaction.client.services.reviewer.load(review_id, scheme)
        own = await _own_side(interaction, review_id)
        first = next((move.ply for move in insights.key_moments(review)), 1)
        side = linked_side != "black" if own is None else own
        return await _card(review_id, review, ply or first, side, ask_side=own is None)

    await browse(interaction, card())


@routes.STEP.handler
async def _step(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, side: bool
) -> None:
    await browse(interaction, _step_card(interaction, review_id, scheme, ply, side))


@routes.JUMP.handler
async def _jump(interaction: Interaction, review_id: str, scheme: Scheme, side: bool) -> None:
    ply = int(chosen(interaction))
    await browse(interaction, _step_card(interaction, review_id, scheme, ply, side))


async def _step_card(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, side: chess.Color
) -> Card:
    review = await interaction.client.services.reviewer.load(review_id, scheme)
    own = await _own_side(interaction, review_id)
    return await _card(review_id, review, ply, side, ask_side=own is None)


async def _card(
    review_id: str, review: Review, ply: int, side: chess.Color, ask_side: bool
) -> Card:
    move = review.moves[ply - 1]
    alt = f"The position before {move.bare}, with an arrow for it"
    alt += (
        f" and a starred one for {move.better}" * bool(move.better) + f". FEN: {move.board.fen()}"
    )
    picture = await asyncio.to_thread(move_picture, move, side)
    rows = _rows(review_id, review, move, side)
    rows.append(claim_buttons(review_id) if ask_side else [])
    return Card(_embed(review, move), rows, Upload("board.png", picture, alt))


def _embed(review: Review, move: ReviewedMove) -> discord.Embed:
    verdicts = dict.fromkeys(each.title() for each in (move.highlight, move.label) if each)
    clock = insights.time_trouble(review, move)
    shown = embed(
        " · ".join([move.written, *verdicts]),
        move.why and plain(move.why),
        f"Evaluation {wording.score_text(move.before.score)} → "
        f"**{wording.score_text(move.after.score)}**",
        clock and f"Time trouble: {clock} left.",
        footer=f"Move {(move.ply + 1) // 2} of {(len(review.moves) + 1) // 2} · "
        f"{wording.SCHEME_NAMES[review.scheme]} labels"
        + " · ★ the engine's move"
        * bool(move.better),
    )
    if other := alternative(move):
        line = wording.line_text(move.board, other.moves[:_LINE_PLIES])
        name = "Engine's choice" if move.better else "Next best"
        add_field(shown, f"{name} ({wording.score_text(other.score)})", [line])
    sequel = wording.line_text(after(move.board, move.move), move.reply[:_LINE_PLIES])
    add_field(shown, f"After {move.bare}", filter(None, [sequel]))
    return shown


def _rows(review_id: str, review: Review, move: ReviewedMove, side: chess.Color) -> list[Row]:
    scheme, ply, moments = review.scheme, move.ply, insights.key_moments(review)
    earlier = max((m.ply for m in moments if m.ply < ply), default=0)
    later = min((m.ply for m in moments if m.ply > ply), default=0)
    steps = {"« Moment": earlier, "‹ Move": ply - 1, "Move ›": ply + 1, "Moment »": later}
    navigation = [
        button(
            label,
            routes.STEP.id(review_id, scheme, to, side),
            ButtonStyle.primary if label == "Moment »" else ButtonStyle.secondary,
            enabled=1 <= to <= len(review.moves),
        )
        for label, to in steps.items()
    ]
    extras = [button("Flip board", routes.STEP.id(review_id, scheme, ply, not side))]
    if move.is_error and move.better:
        deck = chess.COLOR_NAMES[move.colour]
        extras.append(button("Try it", routes.PUZZLE.id(review_id, scheme, ply, deck, "ask")))
    nearest = sorted(moments, key=lambda m: abs(m.ply - ply))[:MOST_OPTIONS]
    options = [(f"{m.written} {m.mark}", str(m.ply)) for m in sorted(nearest, key=lambda m: m.ply)]
    jump = menu("Go to a key moment", routes.JUMP.id(review_id, scheme, side), options)
    return [navigation, extras, jump if options else []]
