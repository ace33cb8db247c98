"""The work that nobody waits for: polling, reviewing, summing games up, and filling decks."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from bot.analysis import Effort
from bot.config import Settings
from bot.errors import KibitzError
from bot.following._backlog import Backlog
from bot.following._chesscom import ChesscomFeed
from bot.following._lichess import LichessFeed
from bot.following._listing import Feed
from bot.following._poller import Poller
from bot.games.finder import GameFinder
from bot.review.reviewer import Reviewer
from bot.review.service import ReviewService
from bot.storage.database import Database
from bot.tasks import Lull, Spacing, Tasks
from bot.training.deck import Deck
from bot.training.record import Record

_log = logging.getLogger(__name__)
_IDLE_SECONDS, _FAILED_SECONDS = 2, 60
_Step = Callable[[], Awaitable[bool]]  # says whether there was anything to do


class Background:
    """All of its state is in the database, so it can be stopped at any moment."""

    def __init__(
        self,
        settings: Settings,
        database: Database,
        finder: GameFinder,
        reviewer: Reviewer,
        reviews: ReviewService,
        record: Record,
        deck: Deck,
        lull: Lull,
    ) -> None:
        following, effort = settings.following, Effort(settings.review.effort)
        feeds: dict[str, Feed] = {
            "lichess": LichessFeed(finder.lichess, Spacing(following.request_seconds)),
            "chesscom": ChesscomFeed(finder.chesscom, Spacing(following.request_seconds)),
        }
        self._pollers = [Poller(database, following, site, feed) for site, feed in feeds.items()]
        self._backlog = Backlog(
            database, following, effort, reviewer, reviews, record, lull, finder.fair_play
        )
        self._record, self._deck, self._lull, self._tasks = record, deck, lull, Tasks()
        self._idle_seconds = min(_IDLE_SECONDS, following.poll_seconds)

    def start(self) -> None:
        for step in (self.study, *(poller.step for poller in self._pollers)):
            self._tasks.start(self._repeat(step))

    async def close(self) -> None:
        await self._tasks.close()

    async def forget(self, account: str) -> None:
        await self._backlog.forget(account)

    async def study(self) -> bool:
        """One piece of work. A game's mistakes are searched before the next game is begun."""
        if await self._deck.search_in_a_lull():
            return True
        has_read = await self._record.read_next()
        return await self._backlog.step() or has_read

    async def _repeat(self, step: _Step) -> None:
        while True:
            await self._lull.wait()
            try:
                await asyncio.sleep(0 if await step() else self._idle_seconds)
            except Exception as error:
                is_a_bug = not isinstance(error, KibitzError)
                _log.warning("Background work pauses for a minute: %s", error, exc_info=is_a_bug)
                await asyncio.sleep(_FAILED_SECONDS)
