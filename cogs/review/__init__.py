"""Reviews in Discord: taking a game in, delivering its review, and all that is reached from it."""

from bot.app import Kibitz
from cogs.review import actions, play_on, try_again, walk_more, what_if  # noqa: F401  (for their buttons)
from cogs.review.commands import Reviews
from cogs.review.delivery import DiscordDelivery
from cogs.review.listener import Listener


async def setup(bot: Kibitz) -> None:
    for cog in (DiscordDelivery(bot), Reviews(bot), Listener(bot)):
        await bot.add_cog(cog)
