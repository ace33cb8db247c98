"""The shared resources: built once, and closed in order. Discord and the terminal use the same."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

import aiohttp

from bot.club.ledger import Ledger
from bot.config import Settings
from bot.engine.analyser import Analyser, LocalAnalyser
from bot.engine.pool import EnginePool
from bot.errors import KibitzError
from bot.games.chesscom import Chesscom
from bot.games.finder import GameFinder
from bot.games.lichess import Lichess
from bot.review.practice import Coach
from bot.review.queue import ReviewQueue
from bot.review.reviewer import Reviewer
from bot.storage.accounts import AccountStore
from bot.storage.backup import open_database
from bot.storage.database import Database
from bot.storage.drafts import DraftStore
from bot.storage.jobs import JobStore
from bot.storage.reviews import ReviewStore

_log = logging.getLogger(__name__)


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
async def open_services(
    settings: Settings, *, use_workers: bool = False
) -> AsyncIterator[Services]:
    """No engine starts until one is needed."""
    async with AsyncExitStack() as stack:
        database = Database(settings.database.url)
        stack.push_async_callback(database.close)
        if backup := await open_database(database):
            _log.warning("The database was upgraded. Its earlier state is in %s", backup)
        finder = await stack.enter_async_context(open_finder(settings))
        pool = EnginePool(settings.engine)
        stack.push_async_callback(pool.close)
        analyser = await _remote(database) if use_workers else LocalAnalyser(pool)
        stack.push_async_callback(analyser.close)
        queue = ReviewQueue(settings.queue, lambda: analyser.capacity)
        stack.push_async_callback(queue.close)
        yield Services(
            settings,
            database,
            finder,
            Reviewer(analyser, ReviewStore(database)),
            queue,
            pool,
            Coach(pool),
            Ledger(database),
            AccountStore(database),
            DraftStore(database),
            JobStore(database),
        )


@asynccontextmanager
async def open_finder(settings: Settings) -> AsyncIterator[GameFinder]:
    async with aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as session:
        yield GameFinder(Lichess(settings.lichess, session), Chesscom(settings.chesscom, session))


async def _remote(database: Database) -> Analyser:
    if database.file:
        raise KibitzError("queue.workers needs PostgreSQL. Set database.url, or turn workers off.")
    from bot.workers.remote import RemoteAnalyser  # its libraries are an extra

    return await RemoteAnalyser.start(database)
