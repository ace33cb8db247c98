"""Keep a waiting result's message true, however it was settled and whenever the bot was stopped."""

from contextlib import suppress
from dataclasses import replace

from discord import ActionRow
from discord.ext import commands

from bot.app import Kibitz
from bot.club.results.posted import ResultMessage, outdated, watched
from bot.club.values import WAITING, State
from bot.storage.database import StorageError
from cogs.common import routes
from cogs.common.people import server_of
from cogs.common.responding import is_private
from cogs.common.results import result_reply
from cogs.common.routes import Interaction
from cogs.common.standing_messages import Drawing, Edit, Keeper

_SETTLE_SECONDS = 2  # whoever pressed a button has redrawn that message by then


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
