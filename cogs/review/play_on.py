"""Play on against the engine, with a move to take back, a hint, and resigning."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

import chess

from bot.commentary.english.pieces import placed
from bot.games.notation import line_text
from bot.scoring.labels import Scheme
from bot.tactics.material import after
from bot.training.play_on import MoveAndReply, PracticeGame
from cogs.common import routes
from cogs.common.move_pad import MovePad, ask_for_a_move, board_upload, is_a_move, move_on, turn_pad
from cogs.common.replies import Component, Reply, button, embed
from cogs.common.responding import browses, chosen, one_at_a_time, typed, update
from cogs.common.review_access import Visit
from cogs.common.routes import Interaction

_Step = Callable[[PracticeGame], Awaitable[Reply]]
_ENDINGS = {
    chess.Termination.STALEMATE: "Stalemate.",
    chess.Termination.INSUFFICIENT_MATERIAL: "Drawn: neither side can mate.",
    chess.Termination.THREEFOLD_REPETITION: "Drawn by repetition.",
    chess.Termination.FIFTY_MOVES: "Drawn by the fifty-move rule.",
}


@browses
async def _start(interaction: Interaction, review_id: str, scheme: Scheme, ply: int) -> Reply:
    play_on, rating = interaction.client.services.training.play_on, int(chosen(interaction))
    game = await play_on.start(interaction.user.id, review_id, scheme, ply, rating)
    return await _reply(interaction, game)


routes.PLAY_FROM.handler(_start)


@routes.PLAY_ON.handler
async def _start_with_no_scheme(interaction: Interaction, review_id: str, ply: int) -> None:
    await _start(interaction, review_id, Scheme.CHESSCOM, ply)


@routes.PLAY_ENTER.handler
async def _type(interaction: Interaction, draft_id: str) -> None:
    await ask_for_a_move(interaction, routes.PLAY_MOVE.id(draft_id))


@routes.PLAY_MOVE.handler
async def _typed(interaction: Interaction, draft_id: str) -> None:
    await _take(interaction, draft_id, None, partial(_move, interaction, typed(interaction)))


@routes.PLAY_PAD.handler
async def _pressed(interaction: Interaction, draft_id: str, serial: int, key: str) -> None:
    async def pad() -> MovePad | Reply:
        game = await _open(interaction, draft_id)
        return _pad(game) if game.draft.serial == serial else await _moved_on(interaction, game)

    if is_a_move(key):
        await _take(interaction, draft_id, serial, partial(_move, interaction, key))
    else:
        await turn_pad(interaction, key, pad())


@routes.PLAY_HINT.handler
async def _hint(interaction: Interaction, draft_id: str, serial: int) -> None:
    async def hinted(game: PracticeGame) -> Reply:
        play_on = interaction.client.services.training.play_on
        best = await play_on.hint(game, interaction.user.id, interaction.guild_id)
        return await _reply(interaction, game, f"💡 Move {placed(game.board(), best.from_square)}.")

    await _take(interaction, draft_id, serial, hinted)


@routes.PLAY_TAKE_BACK.handler
async def _take_back(interaction: Interaction, draft_id: str, serial: int) -> None:
    async def taken_back(game: PracticeGame) -> Reply:
        game = await interaction.client.services.training.play_on.take_back(game)
        return await _reply(interaction, game, "Taken back. Your move.")

    await _take(interaction, draft_id, serial, taken_back)


@routes.PLAY_RESIGN.handler
async def _resign(interaction: Interaction, draft_id: str, serial: int) -> None:
    async def resigned(game: PracticeGame) -> Reply:
        play_on = interaction.client.services.training.play_on
        return await _reply(interaction, await play_on.resign(game))

    await _take(interaction, draft_id, serial, resigned)


async def _move(interaction: Interaction, written: str, game: PracticeGame) -> Reply:
    play_on, member = interaction.client.services.training.play_on, interaction.user.id
    game.require_unfinished()
    move = move_on(game.board(), written)
    return await _reply(interaction, await play_on.move(game, move, member, interaction.guild_id))


async def _open(interaction: Interaction, draft_id: str) -> PracticeGame:
    game = await interaction.client.services.training.play_on.open(interaction.user.id, draft_id)
    await Visit.of(interaction).require(game.draft.review_id)
    return game


async def _take(interaction: Interaction, draft_id: str, serial: int | None, step: _Step) -> None:
    async def reply() -> Reply:
        game = await _open(interaction, draft_id)
        is_current = serial in (None, game.draft.serial)
        return await step(game) if is_current else await _moved_on(interaction, game)

    with one_at_a_time(("practice", interaction.user.id)):
        await update(interaction, reply())


async def _moved_on(interaction: Interaction, game: PracticeGame) -> Reply:
    said = "The game has moved on since that button. This is where it stands."
    return replace(await _reply(interaction, game), text=said)


def _told(last: MoveAndReply) -> list[str]:
    board, grade = last.before, last.grade
    lines = [f"**{line_text(board, [last.move])}** · {grade.label.title()}"]
    if not grade.is_right:
        lines[0] += f". {line_text(board, grade.best.moves[:1])} was better."
    if last.reply:
        answer = line_text(after(board, last.move), [last.reply])
        lines.append(f"The engine plays **{answer}**.")
    return lines


def _ending(game: PracticeGame) -> str:
    if (outcome := game.outcome) is None:
        return "You resigned."
    if outcome.winner is None:
        return _ENDINGS.get(outcome.termination, "Drawn.")
    return "Checkmate: you win." if outcome.winner == game.side else "Checkmate: the engine wins."


def _controls(game: PracticeGame) -> list[Component]:
    draft, now = game.draft, (game.draft_id, game.draft.serial)
    row = [button("Take back", routes.PLAY_TAKE_BACK.id(*now), enabled=bool(draft.moves))]
    leave = button("Leave", routes.STEP.id(draft.review_id, draft.scheme, draft.ply, game.side))
    if not game.is_over:
        row.append(button("Hint", routes.PLAY_HINT.id(*now)))
        row.append(button("Resign", routes.PLAY_RESIGN.id(*now)))
    return [leave] if draft.has_resigned else [*row, leave]


def _pad(game: PracticeGame) -> MovePad:
    key_id = partial(routes.PLAY_PAD.id, game.draft_id, game.draft.serial)
    return MovePad(game.board(), key_id, routes.PLAY_ENTER.id(game.draft_id), [_controls(game)])


async def _reply(interaction: Interaction, game: PracticeGame, status: str = "Your move.") -> Reply:
    calibrated, footer = await interaction.client.services.training.engine.calibrated(), ""
    if (rating := game.draft.rating) not in calibrated:
        span = f"from {calibrated[0]} to {calibrated[-1]}" if calibrated else "to no rating"
        footer = f"This strength is nominal: the engine itself can be set {span}."
    side, lines = game.side, _told(game.last) if game.last else []
    title = f"You play {chess.COLOR_NAMES[side].title()} against {rating}"
    players = ("You", f"Engine ({rating})")
    return Reply(
        embed(title, *lines, _ending(game) if game.is_over else status, footer=footer),
        [_controls(game)] if game.is_over else _pad(game).rows(),
        await board_upload(game.board(), side, players if side == chess.WHITE else players[::-1]),
    )
