"""The private what-if board: play either side, ask the engine, and keep or show the line."""

import asyncio
from collections.abc import Awaitable
from dataclasses import replace
from functools import partial

import chess
from discord import ButtonStyle

from bot.errors import KibitzError
from bot.games.notation import line_text, score_text
from bot.pictures.board import view_picture
from bot.review import wording
from bot.review.board_views import BoardView
from bot.scoring.labels import Scheme
from bot.what_if.question.placing import place
from bot.what_if.question.setting import Meant, Setting, UnclearError
from bot.what_if.question.words import read_question
from bot.what_if.service import why_it_stops
from bot.what_if.side_line import SideLine
from cogs.common import routes
from cogs.common.move_pad import MovePad, ask_for_a_move, is_a_move, turn_pad
from cogs.common.permissions import may_post
from cogs.common.replies import Reply, Row, Upload, button, embed
from cogs.common.responding import (
    browse,
    edit_rows,
    in_time,
    one_at_a_time,
    respond,
    typed,
    update,
)
from cogs.common.routes import Interaction
from cogs.review.answers import AskedReview, pictured, public_answer


@routes.WHAT_IF.handler
async def _open(
    interaction: Interaction, review_id: str, scheme: Scheme, side: bool, line: SideLine
) -> None:
    async def board() -> Reply:
        asked = await AskedReview.of(interaction, review_id, scheme, side)
        return await _board(asked, Meant(line, line.plies - 1))

    await _show(interaction, board())


@routes.WHAT_IF_PAD.handler
async def _pressed(
    interaction: Interaction, review_id: str, scheme: Scheme, side: bool, line: SideLine, key: str
) -> None:
    async def pad() -> MovePad:
        return await _pad(await AskedReview.of(interaction, review_id, scheme, side), line)

    async def board() -> Reply:
        asked = await AskedReview.of(interaction, review_id, scheme, side)
        onward = line.then(asked.review.game, chess.Move.from_uci(key))
        return await _board(asked, Meant(onward, line.plies))

    if is_a_move(key):
        await _show(interaction, board())
    else:
        await turn_pad(interaction, key, pad())


@routes.WHAT_IF_TYPE.handler
async def _type(
    interaction: Interaction, review_id: str, scheme: Scheme, side: bool, line: SideLine
) -> None:
    await ask_for_a_move(interaction, routes.WHAT_IF_TYPED.id(review_id, scheme, side, line))


@routes.WHAT_IF_TYPED.handler
async def _typed(
    interaction: Interaction, review_id: str, scheme: Scheme, side: bool, line: SideLine
) -> None:
    async def board() -> Reply:
        asked = await AskedReview.of(interaction, review_id, scheme, side)
        if not (asking := read_question(typed(interaction))).has_a_subject:
            raise KibitzError("I find no move in that. Type one such as Nf3, or several in a row.")
        setting = Setting(asked.review, await asked.own_side(), line, is_on_the_board=True)
        try:
            return await _board(asked, await asyncio.to_thread(place, asking, setting))
        except UnclearError as unclear:
            raise unclear.spelt_out(asked.review.game) from None

    await _show(interaction, board())


@routes.WHAT_IF_MEANT.handler
async def _meant(
    interaction: Interaction, review_id: str, scheme: Scheme, side: bool, line: SideLine, since: int
) -> None:
    """The answer takes the question's place."""

    async def answer() -> Reply:
        asked = await AskedReview.of(interaction, review_id, scheme, side)
        return await public_answer(asked, Meant(line, since), is_a_response=False)

    with one_at_a_time(("what-if", interaction.user.id)):
        await update(interaction, answer())


@routes.WHAT_IF_ENGINE.handler
async def _engine_moves(
    interaction: Interaction, review_id: str, scheme: Scheme, side: bool, line: SideLine
) -> None:
    async def board() -> Reply:
        asked = await AskedReview.of(interaction, review_id, scheme, side)
        return await _board(asked, Meant(line, line.plies, wants_the_best=True))

    await _show(interaction, board())


@routes.WHAT_IF_BEST.handler
async def _best_three(
    interaction: Interaction, review_id: str, scheme: Scheme, side: bool, line: SideLine
) -> None:
    async def choice() -> Reply:
        asked = await AskedReview.of(interaction, review_id, scheme, side)
        answers, board = (
            interaction.client.services.what_if.answers,
            line.board(asked.review.game),
        )
        best = await answers.best_moves(asked.review, line, asked.asker)
        firsts = [each.moves[0] for each in best]
        shown = embed(
            f"{chess.COLOR_NAMES[board.turn].title()}'s best moves",
            *(
                f"**{rank}** · {line_text(board, each.moves)} ({score_text(each.score)})"
                for rank, each in enumerate(best, 1)
            ),
        )
        key_id = partial(routes.WHAT_IF_PAD.id, *asked.at(line))
        row = [button(board.san(move), key_id(move.uci()), ButtonStyle.primary) for move in firsts]
        row.append(button("Back", routes.WHAT_IF.id(*asked.at(line))))
        view = BoardView(board, last=board.peek() if line.plies else None, better=firsts)
        return Reply(shown, [row], await _picture(asked, view))

    await _show(interaction, choice())


@routes.WHAT_IF_KEEP.handler
async def _keep(
    interaction: Interaction, review_id: str, scheme: Scheme, side: bool, line: SideLine, keep: bool
) -> None:
    async def rows() -> list[Row]:
        asked = await AskedReview.of(interaction, review_id, scheme, side)
        kept = interaction.client.services.what_if.kept_lines
        await (kept.keep if keep else kept.drop)(interaction.user.id, review_id, line)
        return await _rows(asked, line)

    said = "Kept. Your PGN download, under More on the review, has it." if keep else "Dropped."
    await edit_rows(interaction, await in_time(interaction, rows(), in_place=True), said)


@routes.WHAT_IF_SHOW.handler
async def _show_the_channel(
    interaction: Interaction, review_id: str, scheme: Scheme, side: bool, line: SideLine
) -> None:
    async def answer() -> Reply:
        if not may_post(interaction):
            raise KibitzError("You cannot post in this channel, so you cannot show a line here.")
        asked = await AskedReview.of(interaction, review_id, scheme, side)
        reply = await public_answer(asked, Meant(line), is_a_response=True)
        return replace(reply, text=f"{interaction.user.mention} asks:")

    with one_at_a_time(("what-if", interaction.user.id)):
        await respond(interaction, answer())


async def _show(interaction: Interaction, reply: Awaitable[Reply]) -> None:
    with one_at_a_time(("what-if", interaction.user.id)):
        await browse(interaction, reply)


async def _board(asked: AskedReview, meant: Meant) -> Reply:
    if meant.line.moves or meant.wants_the_best:
        answer = await asked.answer(meant)
        if answer.line.moves:
            shown, picture = await pictured(asked, answer)
            stop = why_it_stops(asked.review.game, answer.line)
            shown.set_footer(text=stop)
            return Reply(shown, await _rows(asked, answer.line), picture)
        meant = Meant(answer.line)
    return await _in_the_game(asked, meant.line)


async def _in_the_game(asked: AskedReview, line: SideLine) -> Reply:
    review, board = asked.review, line.board(asked.review.game)
    last = review.moves[line.ply - 1] if line.ply else None
    went = [f"The game went {move.written}." for move in review.moves[line.ply : line.ply + 1]]
    stop = why_it_stops(review.game, line)
    shown = embed(
        f"What if…? {chess.COLOR_NAMES[board.turn].title()} to move",
        " ".join([*(went or ["The game ended here."]), stop or "Try any move."]),
    )
    caption = f"After {last.written}" if last else ""
    view = BoardView(board, review.scores[line.ply], caption, last.move if last else None)
    asked.bot.services.what_if.answers.note_seen(
        asked.asker.member, asked.review_id, SideLine(min(line.ply + 1, len(review.moves)))
    )
    return Reply(shown, await _rows(asked, line), await _picture(asked, view))


async def _picture(asked: AskedReview, view: BoardView) -> Upload:
    names, board = wording.names(asked.review.game), view.board
    picture = await asyncio.to_thread(view_picture, view, asked.side, names)
    alt = f"{chess.COLOR_NAMES[board.turn].title()} to move. FEN: {board.fen()}"
    return Upload("board.png", picture, alt)


async def _rows(asked: AskedReview, line: SideLine) -> list[Row]:
    pad = await _pad(asked, line)
    return list(pad.controls) if why_it_stops(asked.review.game, line) else pad.rows()


async def _pad(asked: AskedReview, line: SideLine) -> MovePad:
    review, here = asked.review, asked.at(line)
    goes_on = not why_it_stops(review.game, line)
    back = routes.WHAT_IF.id(*asked.at(line.previous))
    moving = [
        button("Engine move", routes.WHAT_IF_ENGINE.id(*here), enabled=goes_on),
        button("Best three", routes.WHAT_IF_BEST.id(*here), enabled=goes_on),
        button("Take back", back, enabled=line.plies > 0),
    ]
    ply = min(line.ply + 1, len(review.moves))
    leaving = [
        button("Back to game", routes.STEP.id(asked.review_id, review.scheme, ply, asked.side))
    ]
    if line.moves:
        kept = asked.bot.services.what_if.kept_lines
        is_kept = line in await kept.of(asked.asker.member, asked.review_id)
        leaving += [
            button(
                "Drop line" if is_kept else "Keep line", routes.WHAT_IF_KEEP.id(*here, not is_kept)
            ),
            button("Show channel", routes.WHAT_IF_SHOW.id(*here)),
        ]
    key_id = partial(routes.WHAT_IF_PAD.id, *here)
    return MovePad(
        line.board(review.game), key_id, routes.WHAT_IF_TYPE.id(*here), [moving, leaving]
    )
