"""/tournament: Swiss and round-robin events."""

from bot.app import Kibitz
from cogs.tournament import (  # noqa: F401  (they add subcommands)
    adding,
    boards,
    entries,
    imports,
    my_game,
    organising,
    pairing,
    results,
    standings,
)
from cogs.tournament.group import tournament
from cogs.tournament.noticeboard import Noticeboard


async def setup(bot: Kibitz) -> None:
    bot.tree.add_command(tournament)
    await bot.add_cog(Noticeboard(bot))
