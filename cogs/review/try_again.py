"""Try again: the position before an error, with the answer hidden.

What its buttons call `deck` is whose errors come next, and has nothing to do with flashcards.
"""

from collections.abc import Awaitable, Callable
from functools import partial

import chess
from discord import ButtonStyle

from bot.commentary.english.pieces import placed
from bot.games.notation import line_text, score_text
from bot.review import wording
from bot.scoring.chances import seen_by, win_percent
from bot.scoring.labels import Scheme
from bot.training.practice_engine import STRENGTHS
from bot.training.try_again import ErrorToTry, Whose
from cogs.common import routes
from cogs.common.move_pad import MovePad, ask_for_a_move, board_upload, is_a_move, move_on, turn_pad
from cogs.common.replies import BLUE, GREEN, Reply, Row, button, embed, menu, plain
from cogs.common.responding import browses, one_at_a_time, typed, update, updates
from cogs.common.routes import Interaction
from cogs.review.summary import LINKED_SIDES

_CLEARLY_BETTER = 8  # points of win percent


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
async def _type(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, deck: str
) -> None:
    await ask_for_a_move(interaction, routes.ATTEMPT.id(review_id, scheme, ply, deck))


@routes.ATTEMPT.handler
async def _typed(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, deck: str
) -> None:
    try_again = interaction.client.services.training.try_again
    error = partial(try_again.at, review_id, scheme, ply, Whose(deck))
    await _attempt(interaction, error, typed(interaction))


@routes.TRY_PAD.handler
async def _pressed(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, deck: str, key: str
) -> None:
    try_again = interaction.client.services.training.try_again
    error = partial(try_again.at, review_id, scheme, ply, Whose(deck))

    async def pad() -> MovePad:
        return _pad(await error())

    if is_a_move(key):
        await _attempt(interaction, error, key)
    else:
        await turn_pad(interaction, key, pad())


async def _attempt(
    interaction: Interaction, find: Callable[[], Awaitable[ErrorToTry]], written: str
) -> None:
    async def reply() -> Reply:
        error = await find()
        board, move = error.board(), error.move
        tried = move_on(board, written)
        shown = f"**{line_text(board, [tried])}**"
        if tried == move.move:
            return await _reply(error, f"✗ {shown} is the game's move. Look for a better one.")
        grade = await error.grade(tried, interaction.client.services.training.engine)
        if grade.is_right:
            praise = "the engine's move" if tried == move.line[0] else f"as good as {move.better}"
            return await _reply(error, f"✓ {shown} is right: {praise}.", tried)
        line, score = line_text(board, grade.played.moves[:3]), grade.played.score
        verdict = f"{grade.label.title()}: {line} ({score_text(score)})"
        gain = win_percent(seen_by(move.colour, score)) - win_percent(move.facts.after)
        stands = "beats the game's move, but is" if gain >= _CLEARLY_BETTER else "is"
        return await _reply(error, f"✗ {shown} {stands} not the best. {verdict}. Try another.")

    with one_at_a_time(("practice", interaction.user.id)):
        await update(interaction, reply())


def _controls(error: ErrorToTry, is_answered: bool) -> list[Row]:
    moment = (error.review_id, error.review.scheme, error.ply)
    helps = [
        button("Hint", routes.TRY_ERROR.id(*moment, error.whose, "hint")),
        button("Reveal", routes.TRY_ERROR.id(*moment, error.whose, "reveal")),
    ]
    style = ButtonStyle.primary if is_answered else ButtonStyle.secondary
    ways_on = [
        button("Next", routes.NEXT_ERROR.id(*moment, error.whose), style, enabled=error.has_next),
        button("Back to game", routes.STEP.id(*moment, error.move.colour)),
    ]
    strengths = [(f"Against {rating}", str(rating)) for rating in STRENGTHS]
    play_on = menu("Play on from here", routes.PLAY_FROM.id(*moment), strengths)
    return [ways_on if is_answered else helps + ways_on, play_on]


def _pad(error: ErrorToTry) -> MovePad:
    args = (error.review_id, error.review.scheme, error.ply, error.whose)
    key_id = partial(routes.TRY_PAD.id, *args)
    return MovePad(error.board(), key_id, routes.ENTER.id(*args), _controls(error, False))


async def _reply(
    error: ErrorToTry, status: str | None = None, answer: chess.Move | None = None
) -> Reply:
    move, review = error.move, error.review
    shown = embed(
        f"{chess.COLOR_NAMES[move.colour].title()} to move",
        f"The game went {move.written}. Find something better.",
        status,
        plain(move.why) if answer and move.why else None,
        colour=GREEN if answer else BLUE,
        footer=f"{wording.title(review.game)} · {wording.SCHEME_NAMES[review.scheme]} labels",
    )
    names, arrows = wording.names(review.game), [answer] if answer else []
    rows = _controls(error, True) if answer else _pad(error).rows()
    return Reply(shown, rows, await board_upload(move.board, move.colour, names, arrows))
