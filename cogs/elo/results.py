"""The buttons that settle a reported result."""

from collections.abc import Awaitable, Callable
from typing import Literal

from bot.club import reporting
from bot.club.ledger import Ledger
from bot.club.posted import Posted
from bot.club.reporting import Outcome
from bot.club.values import Member
from bot.errors import KibitzError
from cogs import _routes as routes
from cogs._people import acting_member, server_of
from cogs._replies import edit, in_time, is_private
from cogs._results import result_card, state_shown
from cogs._routes import Interaction
from cogs.elo.cards import result_cards

Ending = Literal["win", "draw", "loss"]
SCORES: dict[Ending, float] = {"win": 1, "draw": 0.5, "loss": 0}


async def _settle(
    interaction: Interaction,
    action: Callable[[Ledger, int, Member, int], Awaitable[Outcome]],
    result_id: int,
) -> None:
    ledger, cards = interaction.client.services.ledger, result_cards(interaction.client)
    server_id, card = server_of(interaction), _pressed_card(interaction, result_id)

    async def settled() -> Outcome:
        if card:
            # Noted first, so that it is redrawn even if the bot is killed before it can answer.
            await card.watch(ledger.database)
        return await action(ledger, server_id, await acting_member(interaction), result_id)

    try:
        outcome = await in_time(interaction, settled(), in_place=True)
    except KibitzError:
        cards.catch_up.changed(server_id)  # the card may be out of date
        raise
    await edit(interaction, result_card(outcome))
    if card:
        await cards.now_shows(card, outcome.result.state)


def _pressed_card(interaction: Interaction, result_id: int) -> Posted | None:
    if is_private(interaction) or not (message := interaction.message):
        return None
    state = state_shown(message, result_id)
    return Posted(server_of(interaction), result_id, message.channel.id, message.id, state)


@routes.CONFIRM.handler
async def _confirm(interaction: Interaction, result_id: int) -> None:
    await _settle(interaction, reporting.confirm, result_id)


@routes.DISPUTE.handler
async def _dispute(interaction: Interaction, result_id: int) -> None:
    await _settle(interaction, reporting.dispute, result_id)


@routes.WITHDRAW.handler
async def _withdraw(interaction: Interaction, result_id: int) -> None:
    await _settle(interaction, reporting.withdraw, result_id)
