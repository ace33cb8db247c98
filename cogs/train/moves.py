"""What a solver can do: try a move, ask for a hint, or give up."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.games.pgn import read_move
from bot.training.solving import ExerciseStore, SolvingSession, given_up, hinted, tried
from cogs.common import routes
from cogs.common.replies import Reply, move_form
from cogs.common.responding import browses, chosen, one_at_a_time, typed, update
from cogs.common.routes import Interaction
from cogs.train.boards import exercise_reply, refutation_reply


def _store(interaction: Interaction, pile: str) -> ExerciseStore:
    services = interaction.client.services
    return services.community.puzzles if pile == routes.CLUB_PILE else services.training.deck


@routes.SOLVE.handler
@browses
async def _open(interaction: Interaction, pile: str, exercise_id: int) -> Reply:
    solving = await _store(interaction, pile).open(exercise_id, interaction.user.id)
    return await exercise_reply(interaction, pile, solving)


@routes.PICK_MOVE.handler
async def _picked(interaction: Interaction, pile: str, exercise_id: int, serial: int) -> None:
    await _try(interaction, pile, exercise_id, serial, chosen(interaction))


@routes.TYPE_MOVE.handler
async def _type(interaction: Interaction, pile: str, exercise_id: int, serial: int) -> None:
    box = move_form(routes.TYPED_MOVE.id(pile, exercise_id, serial))
    await interaction.response.send_modal(box)


@routes.TYPED_MOVE.handler
async def _typed(interaction: Interaction, pile: str, exercise_id: int, serial: int) -> None:
    await _try(interaction, pile, exercise_id, serial, typed(interaction))


@routes.HINT.handler
async def _hint(interaction: Interaction, pile: str, exercise_id: int, serial: int) -> None:
    await _change(interaction, pile, exercise_id, serial, hinted)


@routes.GIVE_UP.handler
async def _give_up(interaction: Interaction, pile: str, exercise_id: int, serial: int) -> None:
    await _change(interaction, pile, exercise_id, serial, given_up)


async def _try(
    interaction: Interaction, pile: str, exercise_id: int, serial: int, written: str
) -> None:
    async def act(solving: SolvingSession) -> Reply:
        engine = interaction.client.services.training.engine
        solving, refutation = await tried(solving, read_move(solving.board(), written), engine)
        solving = await _store(interaction, pile).save(solving)
        if refutation:
            return await refutation_reply(pile, solving, refutation)
        return await exercise_reply(interaction, pile, solving)

    await _act(interaction, pile, exercise_id, serial, act)


async def _change(
    interaction: Interaction,
    pile: str,
    exercise_id: int,
    serial: int,
    changed: Callable[[SolvingSession], SolvingSession],
) -> None:
    async def act(solving: SolvingSession) -> Reply:
        saved = await _store(interaction, pile).save(changed(solving))
        return await exercise_reply(interaction, pile, saved)

    await _act(interaction, pile, exercise_id, serial, act)


async def _act(
    interaction: Interaction,
    pile: str,
    exercise_id: int,
    serial: int,
    act: Callable[[SolvingSession], Awaitable[Reply]],
) -> None:
    async def reply() -> Reply:
        solving = await _store(interaction, pile).open(exercise_id, interaction.user.id)
        if solving.attempt.serial == serial:
            return await act(solving)
        stale = "You have moved on in another message. This is where it stands."
        return replace(await exercise_reply(interaction, pile, solving), text=stale)

    with one_at_a_time(("practice", interaction.user.id)):
        await update(interaction, reply())
