"""/team: a captain's job, and the club's own team events."""

from bot.app import Kibitz
from cogs.team import cards, events, fixtures, lineups, squads  # noqa: F401  (they add subcommands)
from cogs.team.group import team_group
from cogs.team.lichess import LichessTeams
from cogs.team.noticeboard import MatchNoticeboard


async def setup(bot: Kibitz) -> None:
    bot.tree.add_command(team_group)
    await bot.add_cog(MatchNoticeboard(bot))
    await bot.add_cog(LichessTeams(bot))
