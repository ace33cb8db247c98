"""/elo and /elo-calc."""

from bot.app import Kibitz
from cogs.elo.calculator import Calculator
from cogs.elo.cards import ResultCards
from cogs.elo.recording import Recording


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(ResultCards(bot))
    await bot.add_cog(Recording())
    await bot.add_cog(Calculator())
