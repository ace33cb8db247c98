"""Lines played out on the board: Show why, Show best, and the whole game."""

import asyncio

import chess
from discord import ButtonStyle

from bot.errors import KibitzError
from bot.games.notation import line_text
from bot.pictures.animation import game_animation, line_animation
from bot.pictures.board import view_picture
from bot.review import board_views, wording
from bot.review.board_views import Showing
from bot.review.explain import sentence
from bot.review.review import Review, ReviewedMove
from bot.scoring.labels import Scheme
from cogs.common import routes
from cogs.common.replies import Reply, Row, Upload, button, embed, plain
from cogs.common.responding import browses
from cogs.common.routes import Interaction
from cogs.review.summary import LINKED_SIDES

_ANIMATED = -1  # as a step
_LABELS = {Showing.WHY: "Show why", Showing.BEST: "Show best"}


def line_buttons(
    review_id: str,
    review: Review,
    move: ReviewedMove,
    side: chess.Color,
    but: Showing | None = None,
) -> Row:
    wanted = Showing if move.is_error else [Showing.WHY] if move.highlight else []
    moment = review_id, review.scheme, move.ply, side
    return [
        button(_LABELS[each], routes.LINE.id(*moment, each, _ANIMATED))
        for each in wanted
        if each is not but and board_views.line_of(move, each)[1]
    ]


@routes.LINE.handler
@browses
async def _line(
    interaction: Interaction,
    review_id: str,
    scheme: Scheme,
    ply: int,
    side: bool,
    showing: Showing,
    step: int,
) -> Reply:
    reviewer = interaction.client.services.review.reviewer
    review = await reviewer.load(review_id, scheme)
    own = await reviewer.store.own_side(review_id, interaction.user.id)
    move = review.moves[ply - 1]
    if not (views := board_views.played_out(review, move, showing)):
        raise KibitzError("There is no line to show for that move.")
    step, names = min(step, len(views) - 1), wording.names(review.game)
    line, view = board_views.line_of(move, showing)[1], views[max(0, step)]
    written = line_text(move.board, line)
    if step == _ANIMATED:
        gif = await asyncio.to_thread(line_animation, views, side, names)
        upload = Upload("line.gif", gif, f"The moves {written}, played out on the board.")
    else:
        picture = await asyncio.to_thread(view_picture, view, side, names)
        upload = Upload("board.png", picture, f"{view.caption}. FEN: {view.board.fen()}")
    shown = embed(
        f"Why {move.written}" if showing is Showing.WHY else f"Instead: {move.better}",
        plain(sentence(move, move.reasons, own)),
        footer=written if step == _ANIMATED else f"Step {step + 1} of {len(views)} · {written}",
    )

    def to(step: int) -> str:
        return routes.LINE.id(review_id, scheme, ply, side, showing, step)

    stepping = [
        button("‹ Step", to(max(0, step - 1)), enabled=step > 0),
        button("Step ›", to(step + 1), enabled=step < len(views) - 1),
        button("Play", to(_ANIMATED), enabled=step != _ANIMATED),
    ]
    back = routes.STEP.id(review_id, scheme, ply, side)
    others = [
        button("Back", back, ButtonStyle.primary),
        *line_buttons(review_id, review, move, side, but=showing),
    ]
    return Reply(shown, [stepping, others], upload)


@routes.REPLAY.handler
@browses
async def _replay(
    interaction: Interaction, review_id: str, scheme: Scheme, linked_side: str
) -> Reply:
    reviewer = interaction.client.services.review.reviewer
    review = await reviewer.load(review_id, scheme)
    own = await reviewer.store.own_side(review_id, interaction.user.id)
    side = LINKED_SIDES[linked_side] is not chess.BLACK if own is None else own
    views = await asyncio.to_thread(board_views.whole_game, review)
    gif = await asyncio.to_thread(game_animation, views, side, wording.names(review.game))
    shown = embed(plain(wording.title(review.game)), footer=wording.credit(review))
    alt = "The whole game, played out on a board with an evaluation bar."
    back = button("Back", routes.MORE.id(review_id, scheme, linked_side))
    return Reply(shown, [[back]], Upload("game.gif", gif, alt))
