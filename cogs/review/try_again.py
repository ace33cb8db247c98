"""Try again: the position before an error, with the answer hidden.

What its buttons call `deck` is whose errors come next, and has nothing to do with flashcards.
"""

import asyncio

import chess
from discord import ButtonStyle

from bot.commentary.english.pieces import placed
from bot.games.notation import line_text, score_text
from bot.games.pgn import read_move
from bot.pictures.board import position_picture
from bot.review import wording
from bot.scoring.labels import Scheme
from bot.training.practice_engine import STRENGTHS
from bot.training.try_again import ErrorToTry, Whose
from cogs.common import routes
from cogs.common.replies import BLUE, GREEN, Reply, Upload, button, embed, menu, move_form, plain
from cogs.common.responding import browses, one_at_a_time, typed, update, updates
from cogs.common.routes import Interaction
from cogs.review.summary import LINKED_SIDES
from cogs.review.walk import claim_buttons


@routes.TRY_AGAIN.handler
@browses
async def _start(
    interaction: Interaction, review_id: str, scheme: Scheme, linked_side: str
) -> Reply:
    try_again, member = interaction.client.services.training.try_again, interaction.user.id
    return await _reply(await try_again.first(member, review_id, scheme, LINKED_SIDES[linked_side]))


@routes.NEXT_ERROR.handler
@updates
async def _next(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, deck: str
) -> Reply:
    try_again, member = interaction.client.services.training.try_again, interaction.user.id
    return await _reply(await try_again.after(member, review_id, scheme, ply, Whose(deck)))


@routes.TRY_ERROR.handler
@updates
async def _show(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, deck: str, stage: str
) -> Reply:
    training = interaction.client.services.training
    error = await training.try_again.at(review_id, scheme, ply, Whose(deck))
    board, best = error.move.board, error.move.line[0]
    if stage == "hint":
        piece = placed(board, best.from_square)
        return await _reply(error, f"Hint: move {piece}.")
    if stage == "reveal":
        line = line_text(board, error.move.line[:3])
        return await _reply(error, f"The engine plays **{error.move.better}**: {line}", best)
    return await _reply(error)


@routes.ENTER.handler
async def _enter(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, deck: str
) -> None:
    box = move_form(routes.ATTEMPT.id(review_id, scheme, ply, deck))
    await interaction.response.send_modal(box)


@routes.ATTEMPT.handler
async def _attempt(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, deck: str
) -> None:
    async def reply() -> Reply:
        training = interaction.client.services.training
        error = await training.try_again.at(review_id, scheme, ply, Whose(deck))
        board, move = error.board(), error.move
        tried = read_move(board, typed(interaction))
        shown = f"**{line_text(board, [tried])}**"
        if tried == move.move:
            return await _reply(error, f"✗ {shown} is the game's move. Look for a better one.")
        grade = await error.grade(tried, training.engine)
        if grade.is_right:
            praise = "the engine's move" if tried == move.line[0] else f"as good as {move.better}"
            return await _reply(error, f"✓ {shown} is right: {praise}.", tried)
        line, score = line_text(board, grade.played.moves[:3]), grade.played.score
        verdict = f"{grade.label.title()}: {line} ({score_text(score)})"
        return await _reply(error, f"✗ {shown} is not the best. {verdict}. Try another.")

    with one_at_a_time(("practice", interaction.user.id)):
        await update(interaction, reply())


async def _reply(
    error: ErrorToTry, status: str | None = None, answer: chess.Move | None = None
) -> Reply:
    move, review = error.move, error.review
    side = chess.COLOR_NAMES[move.colour].title()
    shown = embed(
        f"{side} to move",
        f"The game went {move.written}. Find something better.",
        status,
        plain(move.why) if answer and move.why else None,
        colour=GREEN if answer else BLUE,
        footer=f"{wording.title(review.game)} · {wording.SCHEME_NAMES[review.scheme]} labels",
    )
    args = (error.review_id, review.scheme, error.ply, error.whose)
    actions = [
        button("Enter move", routes.ENTER.id(*args), ButtonStyle.primary),
        button("Hint", routes.TRY_ERROR.id(*args, "hint"), enabled=not answer),
        button("Reveal", routes.TRY_ERROR.id(*args, "reveal"), enabled=not answer),
        button("Next", routes.NEXT_ERROR.id(*args), enabled=error.has_next),
    ]
    strengths = [(f"Against {rating}", str(rating)) for rating in STRENGTHS]
    play_on = menu("Play on from here", routes.PLAY_ON.id(error.review_id, move.ply), strengths)
    arrows = [answer] if answer else []
    names = wording.names(review.game)
    picture = await asyncio.to_thread(position_picture, move.board, move.colour, arrows, names)
    return Reply(
        shown,
        [actions, play_on, claim_buttons(error.review_id) if error.whose is Whose.BOTH else []],
        Upload("board.png", picture, f"{side} to move. FEN: {move.board.fen()}"),
    )
