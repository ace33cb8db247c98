"""The check that every button of a review, and every question about one, passes first."""

from typing import NamedTuple, Self

import discord

from bot.app import Kibitz
from bot.community.review_access import Access
from bot.errors import KibitzError


class Visit(NamedTuple):
    """Somebody comes to a review by way of a message."""

    bot: Kibitz
    member: int
    server_id: int | None
    channel_id: int
    is_public: bool  # everybody there can see that message

    @classmethod
    def of(cls, interaction: discord.Interaction[Kibitz]) -> Self:
        message, channel_id = interaction.message, interaction.channel_id or 0
        is_public = message is not None and not message.flags.ephemeral
        return cls(
            interaction.client, interaction.user.id, interaction.guild_id, channel_id, is_public
        )

    async def access_to(self, review_id: str) -> Access:
        rights, place_id = (
            self.bot.services.community.review_access,
            self.server_id or self.channel_id,
        )
        access = await rights.of(review_id, self.member, place_id)
        if access < Access.FULL and self.is_public:
            # So that the private messages which this one leads to open as well.
            await rights.note_showing(review_id, place_id)
            return Access.FULL
        return access

    async def require(self, review_id: str, needed: Access = Access.AS_A_COACH) -> None:
        access = await self.access_to(review_id)
        if access is Access.NONE:
            raise KibitzError(
                "That game is not yours, and its player does not have you as a coach here. If its "
                "review is in a channel, open it from there."
            )
        rights = self.bot.services.community.review_access
        if await rights.is_held_back(review_id, self.member, self.server_id or 0):
            raise KibitzError("That game holds the puzzle of the day. It opens again within a day.")
        if access < needed:
            raise KibitzError("That is your student's game, so only they can do that with it.")
