"""The work that nobody waits for: polling, reviewing, summing games up, and filling decks."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from bot.config import Settings
from bot.engine.pool import EnginePool
from bot.errors import KibitzError
from bot.following.backlog import Backlog
from bot.following.chesscom import ChesscomFeed
from bot.following.feed import Feed
from bot.following.histories import HistoryReader
from bot.following.lichess import LichessFeed
from bot.following.poller import Poller
from bot.openings.repertoire.service import Repertoires
from bot.review.reviewer import Reviewer
from bot.review.service import ReviewService
from bot.runtime.idle_time import IdleTime
from bot.runtime.tasks import Spacing, Tasks
from bot.sites.finder import GameFinder
from bot.storage.database import Database
from bot.training.deck import Deck
from bot.training.fresh_reasons import FreshReasons
from bot.training.record import GameRecord

_log = logging.getLogger(__name__)
_IDLE_SECONDS, _FAILED_SECONDS = 2, 60


class Background:
    """All of its state is in the database, so it can be stopped at any moment."""

    def __init__(
        self,
        settings: Settings,
        database: Database,
        finder: GameFinder,
        reviewer: Reviewer,
        reviews: ReviewService,
        pool: EnginePool,
        record: GameRecord,
        deck: Deck,
        repertoires: Repertoires,
        fresh_reasons: FreshReasons,
        idle_time: IdleTime,
    ) -> None:
        following = settings.following
        feeds: dict[str, Feed] = {
            "lichess": LichessFeed(finder.lichess, Spacing(following.request_seconds)),
            "chesscom": ChesscomFeed(finder.chesscom, Spacing(following.request_seconds)),
        }
        self._pollers = [Poller(database, following, site, feed) for site, feed in feeds.items()]
        self._histories = [
            HistoryReader(database, site, feed, idle_time, poller.backoff)
            for (site, feed), poller in zip(feeds.items(), self._pollers, strict=True)
        ]
        self._backlog = Backlog(
            database, following, reviewer, reviews, record, idle_time, finder.fair_play
        )
        self._record, self._deck, self._idle_time, self._tasks = record, deck, idle_time, Tasks()
        self._analyser, self._pool, self._studying = reviewer.analyser, pool, 0
        self._fresh_reasons, self._repertoires = fresh_reasons, repertoires
        self._idle_seconds = min(_IDLE_SECONDS, following.poll_seconds)

    def start(self) -> None:
        self._tasks.start(self._keep_engines_at_work())
        for poller, history in zip(self._pollers, self._histories, strict=True):
            self._tasks.start(self._keep_polling(poller, history))

    async def close(self) -> None:
        await self._tasks.close()

    async def forget(self, account: str) -> None:
        await self._backlog.forget(account)

    async def study(self) -> bool:
        """One piece of work. A game's mistakes are searched before the next game is begun."""
        if await self._deck.search_when_idle():
            return True
        async with self._idle_time.turn():
            has_read = await self._record.read_next() or await self._record.complete_next()
            has_read |= await self._repertoires.note_slips()
        return await self._backlog.step() or has_read or await self._fresh_reasons.step()

    async def _keep_polling(self, poller: Poller, history: HistoryReader) -> None:
        async def one_of_each() -> bool:
            return any([await poller.step(), await history.step()])

        while True:
            await _until_done(one_of_each)
            await asyncio.sleep(self._idle_seconds)

    async def _keep_engines_at_work(self) -> None:
        """One more piece side by side each time, so that an idle bot looks for work only once."""
        while True:
            # One more than there are engines, as each piece spends some of its time without one.
            if self._studying <= max(self._pool.size, self._analyser.capacity):
                self._tasks.start(self._study_beside_others())
            await asyncio.sleep(self._idle_seconds)

    async def _study_beside_others(self) -> None:
        self._studying += 1
        try:
            await _until_done(self.study)
        finally:
            self._studying -= 1


async def _until_done(step: Callable[[], Awaitable[bool]]) -> None:
    """`step` says whether there was anything to do."""
    try:
        while await step():
            pass
    except Exception as error:
        is_a_bug = not isinstance(error, KibitzError)
        _log.warning("Background work pauses for a minute: %s", error, exc_info=is_a_bug)
        await asyncio.sleep(_FAILED_SECONDS)
