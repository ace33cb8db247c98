"""The buttons that settle a reported result."""

from collections.abc import Awaitable, Callable
from typing import Literal

from bot.club.ledger.history import ChangedError
from bot.club.ledger.ledger import Ledger
from bot.club.results import confirming, reporting
from bot.club.results.reporting import RatedResult
from bot.club.values import Member, Wish
from bot.errors import KibitzError
from cogs.common import routes
from cogs.common.claim_offers import with_offers
from cogs.common.people import acting_member, server_of
from cogs.common.replies import GREEN, GREY, MOST_OPTIONS, Reply, embed, menu, plain
from cogs.common.responding import chosen, edit, in_time, responds_privately, send, updates
from cogs.common.results import result_line, result_reply
from cogs.common.routes import Interaction
from cogs.elo.questions import dispute_notice, wish_reply
from cogs.elo.waiting_results import WaitingResults, pressed_message

Ending = Literal["win", "draw", "loss"]
SCORES: dict[Ending, float] = {"win": 1, "draw": 0.5, "loss": 0}


async def _settle(
    interaction: Interaction,
    action: Callable[[Ledger, int, Member, int, int], Awaitable[RatedResult]],
    result_id: int,
) -> RatedResult:
    """A message that no longer shows the result as it is does nothing, and is redrawn."""
    ledger, keeper = interaction.client.services.ledger, interaction.client.cog(WaitingResults)
    server_id, posted = server_of(interaction), pressed_message(interaction, result_id)

    async def settled() -> tuple[RatedResult, Reply, ChangedError | None]:
        if posted:
            # Noted first, so that it is redrawn even if the bot is killed before it can answer.
            await posted.watch(ledger.database)
        presser, refusal = await acting_member(interaction), None
        drawn_at = routes.drawn_at(interaction)
        try:
            outcome = await action(ledger, server_id, presser, result_id, drawn_at)
        except ChangedError as error:
            async with ledger.read(server_id) as reader:
                outcome, refusal = await reporting.rated_result(reader, result_id), error
        sides = (outcome.result.first, outcome.result.second)
        people = [presser if side.user_id == presser.id else side.person for side in sides]
        return outcome, await with_offers(interaction, result_reply(outcome), people), refusal

    try:
        outcome, shown, refusal = await in_time(interaction, settled(), in_place=True)
    except KibitzError:
        keeper.changed(server_id)  # the message may be out of date
        raise
    await edit(interaction, shown)
    if posted:
        await keeper.now_shows(posted, outcome.result.state)
    if refusal:
        raise refusal
    if outcome.wish:
        await send(interaction, await wish_reply(interaction, outcome, outcome.wish))
    return outcome


@routes.CONFIRM.handler
async def _confirm(interaction: Interaction, result_id: int) -> None:
    await _settle(interaction, confirming.confirm, result_id)


@routes.DISPUTE.handler
async def _dispute(interaction: Interaction, result_id: int) -> None:
    outcome = await _settle(interaction, confirming.dispute, result_id)
    if not (outcome.wish or (await acting_member(interaction)).is_organiser):
        await send(interaction, await dispute_notice(interaction, outcome.result))


@routes.WITHDRAW.handler
async def _withdraw(interaction: Interaction, result_id: int) -> None:
    await _settle(interaction, confirming.withdraw, result_id)


@routes.CASUAL.handler
async def _casual(interaction: Interaction, result_id: int) -> None:
    await _settle(interaction, confirming.take_off_its_board, result_id)


@routes.AGREE.handler
async def _agree(interaction: Interaction, result_id: int, wish: Wish, asker: int) -> None:
    await _answer(interaction, result_id, wish, asker, agrees=True)


@routes.LET_STAND.handler
async def _let_stand(interaction: Interaction, result_id: int, wish: Wish, asker: int) -> None:
    await _answer(interaction, result_id, wish, asker, agrees=False)


@updates
async def _answer(
    interaction: Interaction, result_id: int, wish: Wish, asker: int, agrees: bool
) -> Reply:
    presser, ledger = await acting_member(interaction), interaction.client.services.ledger
    pressed = (server_of(interaction), presser, result_id, routes.drawn_at(interaction))
    outcome = await confirming.answer(ledger, *pressed, wish=wish, asker=asker, agrees=agrees)
    said = f"{plain(presser.name)} {'has agreed' if agrees else 'lets it stand'}"
    return Reply(embed(said, result_line(outcome.result), colour=GREEN if agrees else GREY))


@routes.DISPUTABLE.handler
@responds_privately
async def _disputable(interaction: Interaction) -> Reply:
    async with interaction.client.services.ledger.read(server_of(interaction)) as reader:
        own = await confirming.disputable(reader, interaction.user.id, MOST_OPTIONS)
    if not own:
        raise KibitzError("No recent result counts without your word.")
    options = [(result.label, str(result.id)) for result in own]
    shown = embed("Which result is wrong?", *(result_line(r, may_date_guests=True) for r in own))
    return Reply(shown, [menu("Choose one", routes.PICK_DISPUTABLE.id(), options)])


@routes.PICK_DISPUTABLE.handler
@updates
async def _pick_disputable(interaction: Interaction) -> Reply:
    async with interaction.client.services.ledger.read(server_of(interaction)) as reader:
        whole = result_reply(await reporting.rated_result(reader, int(chosen(interaction))))
    return Reply(whole.embed, whole.rows)
