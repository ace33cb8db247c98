"""What a solver can do: try a move, ask for a hint, or give up."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.games.pgn import read_move
from bot.training import solving
from bot.training.solving import Shelf, Sitting
from cogs.common import routes
from cogs.common.replies import Card, move_form
from cogs.common.responding import browse, chosen, one_at_a_time, typed, update
from cogs.common.routes import Interaction
from cogs.train.boards import refutation_card, sitting_card


def _shelf(interaction: Interaction, pile: str) -> Shelf:
    services = interaction.client.services
    return services.puzzles if pile == routes.CLUB_PILE else services.deck


@routes.SOLVE.handler
async def _open(interaction: Interaction, pile: str, exercise_id: int) -> None:
    async def card() -> Card:
        sitting = await _shelf(interaction, pile).open(exercise_id, interaction.user.id)
        return await sitting_card(interaction, pile, sitting)

    await browse(interaction, card())


@routes.PICK_MOVE.handler
async def _picked(interaction: Interaction, pile: str, exercise_id: int, serial: int) -> None:
    await _try(interaction, pile, exercise_id, serial, chosen(interaction))


@routes.TYPE_MOVE.handler
async def _type(interaction: Interaction, pile: str, exercise_id: int, serial: int) -> None:
    await interaction.response.send_modal(
        move_form(routes.TYPED_MOVE.id(pile, exercise_id, serial))
    )


@routes.TYPED_MOVE.handler
async def _typed(interaction: Interaction, pile: str, exercise_id: int, serial: int) -> None:
    await _try(interaction, pile, exercise_id, serial, typed(interaction))


@routes.HINT.handler
async def _hint(interaction: Interaction, pile: str, exercise_id: int, serial: int) -> None:
    await _change(interaction, pile, exercise_id, serial, solving.hinted)


@routes.GIVE_UP.handler
async def _give_up(interaction: Interaction, pile: str, exercise_id: int, serial: int) -> None:
    await _change(interaction, pile, exercise_id, serial, solving.given_up)


async def _try(
    interaction: Interaction, pile: str, exercise_id: int, serial: int, written: str
) -> None:
    async def act(sitting: Sitting) -> Card:
        move, coach = read_move(sitting.board(), written), interaction.client.services.coach
        sitting, refutation = await solving.tried(sitting, move, coach)
        sitting = await _shelf(interaction, pile).save(sitting)
        if refutation:
            return await refutation_card(pile, sitting, refutation)
        return await sitting_card(interaction, pile, sitting)

    await _act(interaction, pile, exercise_id, serial, act)


async def _change(
    interaction: Interaction,
    pile: str,
    exercise_id: int,
    serial: int,
    changed: Callable[[Sitting], Sitting],
) -> None:
    async def act(sitting: Sitting) -> Card:
        saved = await _shelf(interaction, pile).save(changed(sitting))
        return await sitting_card(interaction, pile, saved)

    await _act(interaction, pile, exercise_id, serial, act)


async def _act(
    interaction: Interaction,
    pile: str,
    exercise_id: int,
    serial: int,
    act: Callable[[Sitting], Awaitable[Card]],
) -> None:
    async def card() -> Card:
        sitting = await _shelf(interaction, pile).open(exercise_id, interaction.user.id)
        if sitting.attempt.serial == serial:
            return await act(sitting)
        stale = "You have moved on in another message. This is where it stands."
        return replace(await sitting_card(interaction, pile, sitting), text=stale)

    with one_at_a_time(("practice", interaction.user.id)):
        await update(interaction, card())
