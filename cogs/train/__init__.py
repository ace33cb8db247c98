"""/train, and solving any exercise in private: a card of one's own, or a server's puzzle.

Each button names the pile that its exercise comes from: the member's whole deck (""), the cards
of one weakness in it (that weakness's key), or the club's puzzles.
"""

from bot.app import Kibitz
from cogs.train.command import Training


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Training())
