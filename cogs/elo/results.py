"""A reported result's message: the buttons that settle it, and keeping it true while it waits."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from discord import ActionRow
from discord.ext import commands

from bot.app import Kibitz
from bot.club.ledger.history import ChangedError
from bot.club.ledger.ledger import Ledger
from bot.club.results import confirming, reporting
from bot.club.results.posted import ResultMessage, outdated, watched
from bot.club.results.reporting import RatedResult
from bot.club.values import WAITING, Member, State, Wish
from bot.errors import KibitzError
from bot.storage.database import StorageError
from cogs.common import routes
from cogs.common.claim_offers import with_offers
from cogs.common.people import acting_member, club_of, server_of
from cogs.common.replies import GREEN, GREY, MOST_OPTIONS, Reply, embed, menu, plain
from cogs.common.responding import (
    chosen,
    edit,
    in_time,
    is_private,
    responds_privately,
    send,
    updates,
)
from cogs.common.results import result_line, result_reply
from cogs.common.routes import Interaction
from cogs.common.standing_messages import Drawing, Edit, Keeper
from cogs.elo.questions import dispute_notice, wish_reply

_SETTLE_SECONDS = 2  # whoever pressed a button has redrawn that message by then
Ending = Literal["win", "draw", "loss"]
SCORES: dict[Ending, float] = {"win": 1, "draw": 0.5, "loss": 0}


class WaitingResults(Keeper):
    def __init__(self, bot: Kibitz) -> None:
        super().__init__(bot, "results", _SETTLE_SECONDS)
        bot.services.ledger.subscribe(self.changed)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        for server_id in {posted.server_id for posted in await watched(self.database)}:
            self.changed(server_id)

    async def draw(self, server_id: int, drawing: Drawing) -> None:
        for posted, rated in await outdated(self.bot.services.ledger, server_id):
            edit = await drawing.edit(posted.channel_id, posted.message_id, result_reply(rated))
            if edit is Edit.SHOWN:
                await self.now_shows(posted, rated.result.state)
            elif edit is Edit.GONE:
                await posted.let_go(self.database)

    async def now_shows(self, posted: ResultMessage, state: State) -> None:
        """The result itself is stored already, so a failure here is nobody's concern."""
        with suppress(StorageError):
            if state in WAITING:
                await replace(posted, state=state).watch(self.database)
                self.changed(posted.server_id)  # it may have been settled in the meantime
            else:
                await posted.let_go(self.database)


def pressed_message(interaction: Interaction, result_id: int) -> ResultMessage | None:
    """Its buttons tell which state it shows."""
    if is_private(interaction) or not (message := interaction.message):
        return None
    rows = (row for row in message.components if isinstance(row, ActionRow))
    offered = {(each.custom_id or "").partition("|")[0] for row in rows for each in row.children}
    state = State.COUNTED
    if routes.CONFIRM.id(result_id) in offered:
        state = State.PENDING if routes.DISPUTE.id(result_id) in offered else State.DISPUTED
    return ResultMessage(server_of(interaction), result_id, message.channel.id, message.id, state)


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
    async with club_of(interaction) as reader:
        own = await confirming.disputable(reader, interaction.user.id, MOST_OPTIONS)
    if not own:
        raise KibitzError("No recent result counts without your word.")
    options = [(result.label, str(result.id)) for result in own]
    shown = embed("Which result is wrong?", *(result_line(r, may_date_guests=True) for r in own))
    return Reply(shown, [menu("Choose one", routes.PICK_DISPUTABLE.id(), options)])


@routes.PICK_DISPUTABLE.handler
@updates
async def _pick_disputable(interaction: Interaction) -> Reply:
    async with club_of(interaction) as reader:
        whole = result_reply(await reporting.rated_result(reader, int(chosen(interaction))))
    return Reply(whole.embed, whole.rows)
