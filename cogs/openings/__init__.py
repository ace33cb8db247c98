"""/openings and /repertoire."""

from bot.app import Kibitz
from cogs.openings import repertoire_moves  # noqa: F401  (for its buttons)
from cogs.openings.overview import OpeningsCommand
from cogs.openings.repertoire_intake import RepertoireCommand


async def setup(bot: Kibitz) -> None:
    for cog in (OpeningsCommand(), RepertoireCommand()):
        await bot.add_cog(cog)
