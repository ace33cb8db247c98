"""Play on against the engine, from before a move of a reviewed game.

The engine chooses every reply and no move can be taken back, so the position cannot be steered.
"""

import asyncio
from typing import Any

import chess
from discord import ButtonStyle

from bot.errors import KibitzError
from bot.games.pgn import read_move
from bot.pictures.board import position_picture
from bot.review import wording
from cogs import _routes as routes
from cogs._cards import Card, Upload, button, embed
from cogs._replies import chosen, one_at_a_time, reply, typed, update
from cogs._routes import Interaction
from cogs.review.puzzles import ask_for_move

_ENDINGS = {
    chess.Termination.STALEMATE: "Stalemate.",
    chess.Termination.INSUFFICIENT_MATERIAL: "Drawn: neither side can mate.",
}


@routes.PLAY_ON.handler
async def _start(interaction: Interaction, review_id: str, ply: int) -> None:
    async def card() -> Card:
        game = {"review_id": review_id, "ply": ply, "rating": int(chosen(interaction)), "moves": []}
        board = await _board(interaction, game)
        draft_id = await interaction.client.services.drafts.put(interaction.user.id, game)
        return await _card(interaction, draft_id, game, board, board.turn, [])

    await reply(interaction, card(), private=True)


@routes.PLAY_ENTER.handler
async def _enter(interaction: Interaction, draft_id: str) -> None:
    await ask_for_move(interaction, routes.PLAY_MOVE.id(draft_id))


@routes.PLAY_MOVE.handler
async def _move(interaction: Interaction, draft_id: str) -> None:
    services = interaction.client.services

    async def card() -> Card:
        game = await services.drafts.get(draft_id, interaction.user.id)
        board = await _board(interaction, game)
        if game["moves"] and _ending(board, board.turn):
            raise KibitzError("That game is over.")
        side, move = board.turn, read_move(board, typed(interaction))
        grade = await services.coach.grade(board, move)
        lines = [f"**{wording.line_text(board, [move])}** · {grade.label.title()}"]
        if not grade.is_right:
            lines[0] += f". {wording.line_text(board, grade.best.moves[:1])} was better."
        board.push(move)
        if not _ending(board, side):
            answer = await services.coach.reply(board, game["rating"])
            lines.append(f"The engine plays **{wording.line_text(board, [answer])}**.")
            board.push(answer)
        game["moves"] = [played.uci() for played in board.move_stack[game["ply"] - 1 :]]
        await services.drafts.rewrite(draft_id, game)
        return await _card(interaction, draft_id, game, board, side, lines)

    with one_at_a_time(("practice", interaction.user.id)):
        await update(interaction, card())


async def _board(interaction: Interaction, game: dict[str, Any]) -> chess.Board:
    stored = await interaction.client.services.reviewer.stored(game["review_id"])
    board = stored.game.board(game["ply"] - 1)
    for uci in game["moves"]:
        board.push_uci(uci)
    return board


def _ending(board: chess.Board, side: chess.Color) -> str | None:
    if outcome := board.outcome():
        if outcome.winner is not None:
            return (
                "Checkmate: you win." if outcome.winner == side else "Checkmate: the engine wins."
            )
        return _ENDINGS.get(outcome.termination, "Drawn.")
    if board.is_repetition():
        return "Drawn by repetition."
    return "Drawn by the fifty-move rule." if board.is_fifty_moves() else None


async def _card(
    interaction: Interaction,
    draft_id: str,
    game: dict[str, Any],
    board: chess.Board,
    side: chess.Color,
    lines: list[str],
) -> Card:
    calibrated, footer = await interaction.client.services.coach.calibrated(), ""
    if game["rating"] not in calibrated:
        span = f"from {calibrated[0]} to {calibrated[-1]}" if calibrated else "to no rating"
        footer = f"This strength is nominal: the engine itself can be set {span}."
    ending = _ending(board, side) if game["moves"] else None
    title = f"You play {chess.COLOR_NAMES[side].title()} against {game['rating']}"
    move = button("Enter move", routes.PLAY_ENTER.id(draft_id), ButtonStyle.primary)
    picture = await asyncio.to_thread(position_picture, board, side)
    return Card(
        embed(title, *lines, ending or "Your move.", footer=footer),
        [] if ending else [[move]],
        Upload("board.png", picture, f"The position now. FEN: {board.fen()}"),
    )
