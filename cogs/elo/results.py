"""The buttons that settle a reported result."""

from collections.abc import Awaitable, Callable
from typing import Literal

from bot.club import reporting
from bot.club.ledger import Ledger
from bot.club.reporting import Outcome
from bot.club.values import Member
from cogs import _routes as routes
from cogs._cards import Card
from cogs._people import acting_member, server_of
from cogs._replies import update
from cogs._results import result_card
from cogs._routes import Interaction

Ending = Literal["win", "draw", "loss"]
SCORES: dict[Ending, float] = {"win": 1, "draw": 0.5, "loss": 0}


async def _settled(
    interaction: Interaction,
    action: Callable[[Ledger, int, Member, int], Awaitable[Outcome]],
    result_id: int,
) -> Card:
    ledger, member = interaction.client.services.ledger, await acting_member(interaction)
    return result_card(await action(ledger, server_of(interaction), member, result_id))


@routes.CONFIRM.handler
async def _confirm(interaction: Interaction, result_id: int) -> None:
    await update(interaction, _settled(interaction, reporting.confirm, result_id))


@routes.DISPUTE.handler
async def _dispute(interaction: Interaction, result_id: int) -> None:
    await update(interaction, _settled(interaction, reporting.dispute, result_id))


@routes.WITHDRAW.handler
async def _withdraw(interaction: Interaction, result_id: int) -> None:
    await update(interaction, _settled(interaction, reporting.withdraw, result_id))
