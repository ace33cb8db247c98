"""Play on against the engine: the board, and the form for a move."""

import asyncio

import chess
from discord import ButtonStyle

from bot.games.notation import line_text
from bot.pictures.board import position_picture
from bot.tactics.material import after
from bot.training.play_on import MoveAndReply, PracticeGame
from cogs.common import routes
from cogs.common.replies import Reply, Upload, button, embed, move_form
from cogs.common.responding import chosen, one_at_a_time, responds_privately, typed, update
from cogs.common.review_access import require_access
from cogs.common.routes import Interaction

_ENDINGS = {
    chess.Termination.STALEMATE: "Stalemate.",
    chess.Termination.INSUFFICIENT_MATERIAL: "Drawn: neither side can mate.",
    chess.Termination.THREEFOLD_REPETITION: "Drawn by repetition.",
    chess.Termination.FIFTY_MOVES: "Drawn by the fifty-move rule.",
}


@routes.PLAY_ON.handler
@responds_privately
async def _start(interaction: Interaction, review_id: str, ply: int) -> Reply:
    play_on, rating = interaction.client.services.training.play_on, int(chosen(interaction))
    game = await play_on.start(interaction.user.id, review_id, ply, rating)
    return await _reply(interaction, game)


@routes.PLAY_ENTER.handler
async def _enter(interaction: Interaction, draft_id: str) -> None:
    await interaction.response.send_modal(move_form(routes.PLAY_MOVE.id(draft_id)))


@routes.PLAY_MOVE.handler
async def _move(interaction: Interaction, draft_id: str) -> None:
    async def reply() -> Reply:
        play_on, member = interaction.client.services.training.play_on, interaction.user.id
        await require_access(interaction, await play_on.review_behind(member, draft_id))
        return await _reply(interaction, await play_on.move(member, draft_id, typed(interaction)))

    with one_at_a_time(("practice", interaction.user.id)):
        await update(interaction, reply())


def _told(last: MoveAndReply) -> list[str]:
    board, grade = last.before, last.grade
    lines = [f"**{line_text(board, [last.move])}** · {grade.label.title()}"]
    if not grade.is_right:
        lines[0] += f". {line_text(board, grade.best.moves[:1])} was better."
    if last.reply:
        answer = line_text(after(board, last.move), [last.reply])
        lines.append(f"The engine plays **{answer}**.")
    return lines


def _ending(outcome: chess.Outcome, side: chess.Color) -> str:
    if outcome.winner is None:
        return _ENDINGS.get(outcome.termination, "Drawn.")
    return "Checkmate: you win." if outcome.winner == side else "Checkmate: the engine wins."


async def _reply(interaction: Interaction, game: PracticeGame) -> Reply:
    calibrated, footer = await interaction.client.services.training.engine.calibrated(), ""
    if game.rating not in calibrated:
        span = f"from {calibrated[0]} to {calibrated[-1]}" if calibrated else "to no rating"
        footer = f"This strength is nominal: the engine itself can be set {span}."
    board, side, lines = game.board, game.side, _told(game.last) if game.last else []
    ending = _ending(game.outcome, side) if game.outcome else None
    title = f"You play {chess.COLOR_NAMES[side].title()} against {game.rating}"
    move = button("Enter move", routes.PLAY_ENTER.id(game.draft_id), ButtonStyle.primary)
    players = ("You", f"Engine ({game.rating})")
    names = players if side == chess.WHITE else players[::-1]
    picture = await asyncio.to_thread(position_picture, board, side, (), names)
    return Reply(
        embed(title, *lines, ending or "Your move.", footer=footer),
        [] if ending else [[move]],
        Upload("board.png", picture, f"The position now. FEN: {board.fen()}"),
    )
