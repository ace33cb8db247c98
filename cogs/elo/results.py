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
from cogs._cards import Card
from cogs._offers import with_offers
from cogs._people import acting_member, server_of
from cogs._replies import edit, in_time, is_private, send
from cogs._results import result_card, state_shown
from cogs._routes import Interaction
from cogs.elo.cards import result_cards
from cogs.elo.questions import dispute_notice

Ending = Literal["win", "draw", "loss"]
SCORES: dict[Ending, float] = {"win": 1, "draw": 0.5, "loss": 0}


async def _settle(
    interaction: Interaction,
    action: Callable[[Ledger, int, Member, int], Awaitable[Outcome]],
    result_id: int,
) -> Outcome:
    ledger, cards = interaction.client.services.ledger, result_cards(interaction.client)
    server_id, card = server_of(interaction), _pressed_card(interaction, result_id)

    async def settled() -> tuple[Outcome, Card]:
        if card:
            # Noted first, so that it is redrawn even if the bot is killed before it can answer.
            await card.watch(ledger.database)
        presser = await acting_member(interaction)
        outcome = await action(ledger, server_id, presser, result_id)
        sides = (outcome.result.first, outcome.result.second)
        people = [presser if side.user_id == presser.id else side.person for side in sides]
        return outcome, await with_offers(interaction, result_card(outcome), people)

    try:
        outcome, shown = await in_time(interaction, settled(), in_place=True)
    except KibitzError:
        cards.catch_up.changed(server_id)  # the card may be out of date
        raise
    await edit(interaction, shown)
    if card:
        await cards.now_shows(card, outcome.result.state)
    return outcome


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
    outcome = await _settle(interaction, reporting.dispute, result_id)
    if not (await acting_member(interaction)).is_organiser:
        await send(interaction, await dispute_notice(interaction, outcome.result))


@routes.WITHDRAW.handler
async def _withdraw(interaction: Interaction, result_id: int) -> None:
    await _settle(interaction, reporting.withdraw, result_id)


@routes.CASUAL.handler
async def _casual(interaction: Interaction, result_id: int) -> None:
    await _settle(interaction, reporting.unseat, result_id)
