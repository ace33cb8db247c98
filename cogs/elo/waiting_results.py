"""Keep a waiting result's card true, however it was settled and whenever the bot was stopped."""

import logging
from contextlib import suppress
from dataclasses import replace

import discord
from discord.ext import commands

from bot.app import Kibitz
from bot.club.results.posted import Posted, outdated, watched
from bot.club.values import WAITING, State
from bot.storage.database import StorageError
from cogs.common.messages import redraw
from cogs.common.outages import OUTAGE
from cogs.common.permissions import blocking
from cogs.common.results import result_reply
from cogs.common.standing_messages import Redrawing

_log = logging.getLogger(__name__)
_SETTLE_SECONDS = 2  # whoever pressed a button has redrawn their own card by then


class ResultCards(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        self._bot, self._database = bot, bot.services.database
        self.catch_up = Redrawing(bot, "results", self._redraw_all, _SETTLE_SECONDS)
        bot.services.ledger.subscribe(self.catch_up.changed)

    async def cog_unload(self) -> None:
        await self.catch_up.close()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        for server_id in {reply.server_id for reply in await watched(self._database)}:
            self.catch_up.changed(server_id)

    async def now_shows(self, reply: Posted, state: State) -> None:
        """The result itself is stored already, so a failure here is nobody's concern."""
        with suppress(StorageError):
            if state in WAITING:
                await replace(reply, state=state).watch(self._database)
                self.catch_up.changed(reply.server_id)  # it may have been settled in the meantime
            else:
                await reply.let_go(self._database)

    async def _redraw_all(self, server_id: int) -> None:
        for reply, outcome in await outdated(self._bot.services.ledger, server_id):
            try:
                # Without Embed Links, an edit would leave the message empty.
                if not blocking(self._bot, reply.channel_id):
                    await redraw(
                        self._bot, reply.channel_id, reply.message_id, result_reply(outcome)
                    )
                    await self.now_shows(reply, outcome.result.state)
                    continue
            except discord.NotFound:
                await reply.let_go(self._database)
                continue
            except (discord.HTTPException, *OUTAGE) as error:
                _log.warning("Cannot redraw a result in server %d yet: %s", server_id, error)
            await self.catch_up.owe(server_id, server_id)


def result_cards(bot: Kibitz) -> ResultCards:
    found = bot.get_cog(ResultCards.__name__)
    assert isinstance(found, ResultCards)
    return found
