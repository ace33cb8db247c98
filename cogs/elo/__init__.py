"""/elo and /elo-calc."""

from bot.app import Kibitz
from cogs.elo.calculator import Calculator
from cogs.elo.recording import Recording
from cogs.elo.results import WaitingResults


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(WaitingResults(bot))
    await bot.add_cog(Recording())
    await bot.add_cog(Calculator())
