"""/club: the organisers' commands."""

from bot.app import Kibitz
from cogs.club import corrections, players, server, transfers  # noqa: F401  (they add subcommands)
from cogs.club.group import club
from cogs.club.upkeep import Upkeep


async def setup(bot: Kibitz) -> None:
    bot.tree.add_command(club)
    await bot.add_cog(Upkeep(bot))
