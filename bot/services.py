"""The shared resources: built once, and closed in order. Discord and the terminal use the same."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

import aiohttp

from bot.club.ledger import Ledger
from bot.config import Settings
from bot.engine.analyser import Analyser, LocalAnalyser
from bot.engine.pool import EnginePool
from bot.games.chesscom import Chesscom
from bot.games.finder import GameFinder
from bot.games.lichess import Lichess
from bot.review.practice import Coach
from bot.review.queue import ReviewQueue
from bot.review.reviewer import Reviewer
from bot.storage.accounts import AccountStore
from bot.storage.database import Database
from bot.storage.drafts import DraftStore
from bot.storage.jobs import JobStore
from bot.storage.migrate import migrate
from bot.storage.reviews import ReviewStore


@dataclass(frozen=True)
class Services:
    settings: Settings
    database: Database
    finder: GameFinder
    reviewer: Reviewer
    queue: ReviewQueue
    pool: EnginePool
    coach: Coach
    ledger: Ledger
    accounts: AccountStore
    drafts: DraftStore
    jobs: JobStore


@asynccontextmanager
async def open_services(settings: Settings) -> AsyncIterator[Services]:
    """No engine starts until one is needed."""
    async with AsyncExitStack() as stack:
        database = Database(settings.database.url)
        stack.push_async_callback(database.close)
        await migrate(database)
        session = await stack.enter_async_context(
            aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar())
        )
        pool = EnginePool(settings.engine)
        stack.push_async_callback(pool.close)
        analyser: Analyser = LocalAnalyser(pool)
        stack.push_async_callback(analyser.close)
        queue = ReviewQueue(settings.queue)
        stack.push_async_callback(queue.close)
        yield Services(
            settings,
            database,
            GameFinder(Lichess(settings.lichess, session), Chesscom(settings.chesscom, session)),
            Reviewer(analyser, ReviewStore(database)),
            queue,
            pool,
            Coach(pool),
            Ledger(database),
            AccountStore(database),
            DraftStore(database),
            JobStore(database),
        )
