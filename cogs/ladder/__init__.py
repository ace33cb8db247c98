"""/ladder: challenge those above you, and take their place."""

from bot.app import Kibitz
from cogs.ladder import challenges, members, organising  # noqa: F401  (they add subcommands)
from cogs.ladder.group import ladder_group
from cogs.ladder.noticeboard import LadderNoticeboard


async def setup(bot: Kibitz) -> None:
    bot.tree.add_command(ladder_group)
    await bot.add_cog(LadderNoticeboard(bot))
