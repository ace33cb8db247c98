"""/progress: what costs a member most, and how their games are going."""

from bot.app import Kibitz
from cogs.progress.overview import Progress


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Progress())
