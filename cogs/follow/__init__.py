"""/follow: having one's games reviewed quietly, proving an account, and the daily message."""

from bot.app import Kibitz
from cogs.follow import proof  # noqa: F401  (it registers its buttons)
from cogs.follow.command import Following
from cogs.follow.daily import Daily


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Following(bot))
    await bot.add_cog(Daily(bot))
