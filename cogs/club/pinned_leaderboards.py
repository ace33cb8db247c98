"""Keep pinned leaderboards in step with the ledger."""

from bot.app import Kibitz
from bot.club.ledger.actions import Action
from cogs.club.rating_roles import RatingRoles
from cogs.common.leaderboard import View, table_reply
from cogs.common.standing_messages import Drawing, Edit, Keeper


class PinnedLeaderboards(Keeper):
    def __init__(self, bot: Kibitz) -> None:
        super().__init__(bot, "ratings", settle_seconds=2)
        self._ledger, self._roles = bot.services.ledger, RatingRoles(bot.services.ledger)
        self._ledger.subscribe(self.changed)

    async def draw(self, server_id: int, drawing: Drawing) -> None:
        settings = await self._ledger.settings(server_id)
        for pool, pin in settings.pins.items():
            reply = await table_reply(self._ledger, server_id, View(pool), 0, None)
            if await drawing.edit(pin.channel_id, pin.message_id, reply) is Edit.GONE:
                async with self._ledger.change(server_id, Action.SETTINGS, None) as change:
                    kept = {k: v for k, v in change.settings.pins.items() if v != pin}
                    await change.configure(pins=kept)
        # Roles show the ratings too, and are owed under the same note.
        if settings.role_bands and (server := self.bot.get_guild(server_id)):
            drawing.is_owed |= not await self._roles.assign(server, settings.role_bands)
