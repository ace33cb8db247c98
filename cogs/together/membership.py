"""Discord does not tell the bot who leaves a server, so those who take part are looked up."""

import logging

import discord
from discord.ext import commands, tasks

from bot.app import Kibitz
from bot.errors import KibitzError
from bot.runtime.tasks import Spacing
from cogs.common.messages import OUTAGE
from cogs.common.people import member

_log = logging.getLogger(__name__)
_SECONDS_APART = 1
_UNKNOWN_MEMBER = 10007


async def look_up(bot: Kibitz, server: discord.Guild, user_id: int) -> None:
    """Their name is brought up to date, or they are taken out of everything."""
    participants = bot.services.community.participants
    try:
        await participants.rename(server.id, member(await server.fetch_member(user_id)))
    except discord.NotFound as error:
        if error.code != _UNKNOWN_MEMBER:
            raise
        await participants.has_left(server.id, user_id)


class Membership(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        self._bot, self._spacing = bot, Spacing(_SECONDS_APART)

    async def cog_load(self) -> None:
        self._daily.start()

    async def cog_unload(self) -> None:
        self._daily.cancel()

    @tasks.loop(hours=24)
    async def _daily(self) -> None:
        await self._bot.wait_until_ready()
        try:
            for server_id, user_id in await self._bot.services.community.participants.everyone():
                if server := self._bot.get_guild(server_id):
                    await self._spacing.wait()
                    await look_up(self._bot, server, user_id)
        except (KibitzError, discord.HTTPException, *OUTAGE) as error:
            _log.warning("Not every member could be looked up; again tomorrow: %s", error)
