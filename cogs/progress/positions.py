"""The positions behind one kind of mistake, the costliest first."""

import asyncio

from bot.club.dates import spelt_out
from bot.errors import KibitzError
from bot.pictures.board import view_picture
from bot.scoring.rounding import decimals
from bot.training.figures import SCHEME
from bot.training.open_puzzles import HELD_BACK
from bot.training.report import example_of
from bot.training.weaknesses import Weakness
from cogs.common import routes
from cogs.common.replies import Reply, Upload, button, embed, pager, plain
from cogs.common.responding import browse, chosen
from cogs.common.routes import Interaction
from cogs.progress.subject import subject_of


@routes.POSITIONS.handler
async def _positions(interaction: Interaction, member_id: int, key: str, index: int) -> None:
    await browse(interaction, _reply(interaction, member_id, Weakness.keyed(key), index))


@routes.PICK_WEAKNESS.handler
async def _picked(interaction: Interaction, member_id: int) -> None:
    weakness = Weakness.keyed(chosen(interaction))
    await browse(interaction, _reply(interaction, member_id, weakness, 0))


async def _reply(interaction: Interaction, member_id: int, weakness: Weakness, index: int) -> Reply:
    subject, services = await subject_of(interaction, member_id), interaction.client.services
    example = await example_of(services.database, member_id, weakness, index)
    if example is None:
        raise KibitzError("No such mistake is stored any more.")
    moment, view = example.moment, example.moment.view()
    side = moment.board().turn
    title = f"{weakness.title}: {example.index + 1} of {example.out_of:,}"
    turn = pager(
        lambda to: routes.POSITIONS.id(member_id, weakness.key, to),
        example.index,
        example.index + 1 < example.out_of,
    )
    if await services.community.puzzles.is_given_away_by(moment, example.review_id):
        return Reply(embed(title, HELD_BACK), [turn, [subject.back]])
    shown = embed(
        title,
        plain(moment.why),
        f"It cost about {decimals(example.points / 100, 1)} of a point.",
        footer=f"{' – '.join(moment.names)} · {spelt_out(example.ended_at.date())} · "
        "★ the better move",
    )
    if subject.is_own:
        action = button("Drill these", routes.TRAIN.id(weakness.key))
    else:
        action = button("Assign", routes.ASSIGN_MISTAKE.id(member_id, example.id))
    game = button("Open the game", routes.STEP.id(example.review_id, SCHEME, moment.ply, side))
    picture = await asyncio.to_thread(view_picture, view, side, moment.names)
    alt = f"The position after {moment.written}. FEN: {view.board.fen()}"
    return Reply(shown, [turn, [subject.back, action, game]], Upload("board.png", picture, alt))
