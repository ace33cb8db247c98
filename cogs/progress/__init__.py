"""/progress: what costs a member most, how their games are going, and the pages behind that."""

from bot.app import Kibitz
from cogs.progress import pages  # noqa: F401  (for its buttons)
from cogs.progress.overview import Progress


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Progress())
