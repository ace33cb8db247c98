"""/train, and solving any exercise in private: a card of one's own, or a server's puzzle."""

from bot.app import Kibitz
from cogs.train import moves  # noqa: F401  (it registers its buttons)
from cogs.train.command import Training


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Training())
