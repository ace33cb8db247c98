"""/tournament: Swiss, round-robin, Keizer and knockout events."""

from bot.app import Kibitz
from cogs.tournament import (  # noqa: F401  (they add subcommands)
    adding,
    boards,
    bracket,
    entries,
    format_rules,
    imports,
    my_game,
    organising,
    pairing,
    prizes,
    results,
    sections,
    standings,
    times,
)
from cogs.tournament.group import tournament
from cogs.tournament.noticeboard import Noticeboard
from cogs.tournament.threads import PairingThreads


async def setup(bot: Kibitz) -> None:
    bot.tree.add_command(tournament)
    await bot.add_cog(Noticeboard(bot))
    await bot.add_cog(PairingThreads(bot))
