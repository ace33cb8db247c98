"""The shared resources: built once, and closed in order. Discord and the terminal use the same."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import cached_property

import aiohttp

from bot.accounts.proof import Proofs
from bot.accounts.store import AccountStore
from bot.analysis import Effort
from bot.club.ledger.ledger import Ledger
from bot.club.results.linked_games import LinkedGames
from bot.club.results.reports import ReportDesk
from bot.community.coaching import Coaching
from bot.community.digest import Digests
from bot.community.participants import Participants
from bot.community.puzzles import Puzzles
from bot.community.review_access import ReviewAccess
from bot.config import Settings
from bot.engine.analyser import Analyser, LocalAnalyser
from bot.engine.pool import EnginePool
from bot.errors import KibitzError
from bot.following.background import Background
from bot.following.followers import Followers
from bot.imports.events.importer import Importer
from bot.imports.events.packing import store_event
from bot.imports.service import Transfers
from bot.review.intake import Intake
from bot.review.job_store import JobStore
from bot.review.queue import ReviewQueue
from bot.review.reviewer import Reviewer
from bot.review.service import ReviewService
from bot.review.store import ReviewStore
from bot.runtime.processes import Processes, Turns
from bot.runtime.tasks import Lull
from bot.scoring.labels import Scheme
from bot.sites.chesscom import Chesscom
from bot.sites.finder import GameFinder
from bot.sites.lichess import Lichess
from bot.storage.backup import open_database
from bot.storage.database import Database
from bot.storage.drafts import DraftStore
from bot.tournaments.director import Director
from bot.tournaments.lichess.challenges import OnlineBoards
from bot.training.deck import Deck
from bot.training.play_on import PlayOn
from bot.training.practice_engine import Coach
from bot.training.record import Record
from bot.training.try_again import Retries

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
    processes: Processes = field(default_factory=Processes)
    lull: Lull = field(default_factory=Lull)
    erasing: Turns = field(default_factory=Turns)  # a member's is held while they are erased

    @cached_property
    def reviews(self) -> ReviewService:
        return ReviewService(self.reviewer, self.queue, self.jobs, self.lull)

    @cached_property
    def intake(self) -> Intake:
        async def scheme_of(server_id: int) -> Scheme | None:
            return (await self.ledger.settings(server_id)).scheme

        effort = Effort(self.settings.review.effort)
        return Intake(self.finder, self.accounts, self.drafts, self.processes, effort, scheme_of)

    @cached_property
    def linked_games(self) -> LinkedGames:
        return LinkedGames(self.finder, self.accounts, self.ledger)

    @cached_property
    def transfers(self) -> Transfers:
        return Transfers(self.ledger, self.drafts, self.processes, store_event)

    @cached_property
    def director(self) -> Director:
        return Director(self.ledger, self.drafts, self.processes)

    @cached_property
    def importer(self) -> Importer:
        return Importer(self.ledger, self.transfers, self.processes, self.finder.lichess)

    @cached_property
    def online_boards(self) -> OnlineBoards:
        return OnlineBoards(self.ledger, self.finder.lichess)

    @cached_property
    def report_desk(self) -> ReportDesk:
        return ReportDesk(self.ledger, self.drafts)

    @cached_property
    def retries(self) -> Retries:
        return Retries(self.reviewer)

    @cached_property
    def play_on(self) -> PlayOn:
        return PlayOn(self.reviewer, self.coach, self.drafts)

    @cached_property
    def record(self) -> Record:
        return Record(self.database, self.reviewer.store)

    @cached_property
    def deck(self) -> Deck:
        return Deck(self.database, self.record, self.coach)

    @cached_property
    def followers(self) -> Followers:
        return Followers(self.database, self.settings.following)

    @cached_property
    def proofs(self) -> Proofs:
        return Proofs(self.accounts, self.finder)

    @cached_property
    def background(self) -> Background:
        reviewing = (self.finder, self.reviewer, self.reviews, self.pool)
        return Background(
            self.settings, self.database, *reviewing, self.record, self.deck, self.lull
        )

    @cached_property
    def participants(self) -> Participants:
        return Participants(self.database)

    @cached_property
    def puzzles(self) -> Puzzles:
        return Puzzles(self.database, self.coach)

    @cached_property
    def coaching(self) -> Coaching:
        return Coaching(self.ledger, self.drafts, self.coach)

    @cached_property
    def review_access(self) -> ReviewAccess:
        return ReviewAccess(self.ledger)

    @cached_property
    def digests(self) -> Digests:
        return Digests(self.ledger, self.director, self.participants)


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
        processes, lull = Processes(), Lull()
        services = Services(
            settings,
            database,
            finder,
            Reviewer(analyser, ReviewStore(database)),
            queue,
            pool,
            Coach(pool, lull),
            Ledger(database, processes),
            AccountStore(database),
            DraftStore(database),
            JobStore(database),
            processes,
            lull,
        )
        stack.push_async_callback(services.reviews.close)
        yield services


@asynccontextmanager
async def open_finder(settings: Settings) -> AsyncIterator[GameFinder]:
    async with aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as session:
        yield GameFinder(Lichess(settings.lichess, session), Chesscom(settings.chesscom, session))


async def _remote(database: Database) -> Analyser:
    if database.file:
        raise KibitzError("queue.workers needs PostgreSQL. Set database.url, or turn workers off.")
    from bot.engine.workers.remote import RemoteAnalyser  # its libraries are an extra

    return await RemoteAnalyser.start(database)
