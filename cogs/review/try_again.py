"""Try again: the position before an error, with the answer hidden."""

import asyncio
from collections.abc import Awaitable

import chess
from discord import ButtonStyle

from bot.games.pgn import read_move
from bot.pictures.board import position_picture
from bot.review import wording
from bot.review.highlights import shown_alternative
from bot.scoring.labels import Scheme
from bot.tactics.material import piece_in_words
from bot.training.practice_engine import STRENGTHS
from bot.training.try_again import BOTH, ErrorToTry
from cogs.common import routes
from cogs.common.replies import BLUE, GREEN, Reply, Upload, button, embed, menu, move_form, plain
from cogs.common.responding import browse, one_at_a_time, typed, update
from cogs.common.routes import Interaction
from cogs.review.walk import claim_buttons


@routes.TRY_AGAIN.handler
async def _start(
    interaction: Interaction, review_id: str, scheme: Scheme, linked_side: str
) -> None:
    retries, member = interaction.client.services.training.try_again, interaction.user.id
    await browse(interaction, _posed(retries.first(member, review_id, scheme, linked_side)))


@routes.NEXT_PUZZLE.handler
async def _next(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, deck: str
) -> None:
    retries, member = interaction.client.services.training.try_again, interaction.user.id
    await update(interaction, _posed(retries.after(member, review_id, scheme, ply, deck)))


async def _posed(puzzle: Awaitable[ErrorToTry]) -> Reply:
    return await _reply(await puzzle)


@routes.PUZZLE.handler
async def _show(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, deck: str, stage: str
) -> None:
    async def reply() -> Reply:
        puzzle = await interaction.client.services.training.try_again.at(
            review_id, scheme, ply, deck
        )
        board, best = puzzle.move.board, puzzle.move.line[0]
        if stage == "hint":
            piece = piece_in_words(board, best.from_square)
            return await _reply(puzzle, f"Hint: move {piece}.")
        if stage == "reveal":
            line = wording.line_text(board, puzzle.move.line[:3])
            return await _reply(puzzle, f"The engine plays **{puzzle.move.better}**: {line}", best)
        return await _reply(puzzle)

    await update(interaction, reply())


@routes.ENTER.handler
async def _enter(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, deck: str
) -> None:
    await interaction.response.send_modal(
        move_form(routes.ATTEMPT.id(review_id, scheme, ply, deck))
    )


@routes.ATTEMPT.handler
async def _attempt(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, deck: str
) -> None:
    async def reply() -> Reply:
        puzzle = await interaction.client.services.training.try_again.at(
            review_id, scheme, ply, deck
        )
        board = puzzle.review.game.board(ply - 1)
        tried = read_move(board, typed(interaction))
        written = wording.line_text(board, [tried])
        if tried == puzzle.move.move:
            return await _reply(
                puzzle, f"✗ **{written}** is the game's move. Look for a better one."
            )
        move, coach = puzzle.move, interaction.client.services.training.engine
        grade = await coach.grade(board, tried, shown_alternative(move), scheme, move.facts.rating)
        if grade.is_right:
            same = tried == puzzle.move.line[0]
            praise = "the engine's move" if same else f"as good as {puzzle.move.better}"
            return await _reply(puzzle, f"✓ **{written}** is right: {praise}.", tried)
        line, score = wording.line_text(board, grade.played.moves[:3]), grade.played.score
        verdict = f"{grade.label.title()}: {line} ({wording.score_text(score)})"
        return await _reply(puzzle, f"✗ **{written}** is not the best. {verdict}. Try another.")

    with one_at_a_time(("practice", interaction.user.id)):
        await update(interaction, reply())


async def _reply(
    puzzle: ErrorToTry, status: str | None = None, answer: chess.Move | None = None
) -> Reply:
    move, review = puzzle.move, puzzle.review
    side = chess.COLOR_NAMES[move.colour].title()
    shown = embed(
        f"{side} to move",
        f"The game went {move.written}. Find something better.",
        status,
        plain(move.why) if answer and move.why else None,
        colour=GREEN if answer else BLUE,
        footer=f"{wording.title(review.game)} · {wording.SCHEME_NAMES[review.scheme]} labels",
    )
    args = (puzzle.review_id, review.scheme, puzzle.ply, puzzle.deck)
    actions = [
        button("Enter move", routes.ENTER.id(*args), ButtonStyle.primary),
        button("Hint", routes.PUZZLE.id(*args, "hint"), enabled=not answer),
        button("Reveal", routes.PUZZLE.id(*args, "reveal"), enabled=not answer),
        button("Next", routes.NEXT_PUZZLE.id(*args), enabled=puzzle.has_next),
    ]
    strengths = [(f"Against {rating}", str(rating)) for rating in STRENGTHS]
    play_on = menu("Play on from here", routes.PLAY_ON.id(puzzle.review_id, move.ply), strengths)
    arrows = [answer] if answer else []
    names = wording.names(review.game)
    picture = await asyncio.to_thread(position_picture, move.board, move.colour, arrows, names)
    return Reply(
        shown,
        [actions, play_on, claim_buttons(puzzle.review_id) if puzzle.deck == BOTH else []],
        Upload("board.png", picture, f"{side} to move. FEN: {move.board.fen()}"),
    )
