"""/train: sets of cards, and solving a card or a puzzle in private."""

from bot.app import Kibitz
from cogs.train.sets import Training


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Training())
