"""/club: the organisers' commands."""

from bot.app import Kibitz
from cogs.club import (  # noqa: F401  (they add subcommands)
    claims,
    corrections,
    erasure,
    imports,
    pending,
    roster,
    seasons,
    server,
    together,
)
from cogs.club.first_day import Welcome
from cogs.club.group import club
from cogs.club.pinned_leaderboards import PinnedLeaderboards


async def setup(bot: Kibitz) -> None:
    bot.tree.add_command(club)
    await bot.add_cog(PinnedLeaderboards(bot))
    await bot.add_cog(Welcome(bot))
