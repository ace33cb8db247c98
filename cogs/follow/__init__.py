"""A member's accounts on the sites: /link, proving one, /follow and the daily message."""

from bot.app import Kibitz
from cogs.follow.command import Following
from cogs.follow.daily import Daily
from cogs.follow.link import Linking


async def setup(bot: Kibitz) -> None:
    for cog in (Linking(), Following(), Daily(bot)):
        await bot.add_cog(cog)
