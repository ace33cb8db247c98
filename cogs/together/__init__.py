"""What a server does together: opting in, shared and daily puzzles, the digest, and coaches."""

from bot.app import Kibitz
from cogs.together.coaching import Coaches
from cogs.together.membership import Membership
from cogs.together.opting_in import OptingIn
from cogs.together.puzzles import PuzzleMessages
from cogs.together.scheduled_posts import ScheduledPosts


async def setup(bot: Kibitz) -> None:
    for cog in (OptingIn(), Coaches(), PuzzleMessages(bot), ScheduledPosts(bot), Membership(bot)):
        await bot.add_cog(cog)
