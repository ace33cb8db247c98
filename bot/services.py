"""The shared resources: built once, and closed in order. Discord and the terminal use the same."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from bot.accounts.proof import Proofs
from bot.accounts.store import AccountStore
from bot.analysis import Effort
from bot.club.ledger.ledger import Ledger
from bot.club.results.linked_games import LinkedGames
from bot.club.results.questions import ResultReports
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
from bot.following.histories import Histories
from bot.friendlies.service import Friendlies
from bot.imports.cards.service import MatchCards
from bot.imports.events.importer import Importer
from bot.imports.service import Imports
from bot.openings.clubmates import Clubmates
from bot.openings.repertoire.service import Repertoires
from bot.openings.service import Openings
from bot.pages.addresses import PageAddresses
from bot.pages.publisher import Publisher
from bot.review.intake import Intake
from bot.review.jobs import JobStore
from bot.review.queue import ReviewQueue
from bot.review.reviewer import Reviewer
from bot.review.service import ReviewService
from bot.review.store import ReviewStore
from bot.runtime.idle_time import IdleTime
from bot.runtime.processes import Processes, Turns
from bot.scoring.labels import Scheme
from bot.sites.finder import GameFinder, open_finder
from bot.storage.backup import open_database
from bot.storage.database import Database
from bot.storage.drafts import DraftStore
from bot.teams.links import ClubLinks, ServerBoardsAndTeams
from bot.tournaments.lichess.challenges import OnlineBoards
from bot.tournaments.pairing import Director
from bot.training.deck import Deck
from bot.training.fresh_reasons import FreshReasons
from bot.training.habit import Habits
from bot.training.lichess_puzzles import LichessPuzzles
from bot.training.off_limits import Lookout
from bot.training.play_on import PlayOn
from bot.training.practice_engine import PracticeEngine
from bot.training.record import GameRecord
from bot.training.try_again import TryAgain
from bot.what_if.kept_lines import KeptLines
from bot.what_if.service import WhatIf

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ReviewServices:
    intake: Intake
    service: ReviewService
    queue: ReviewQueue
    reviewer: Reviewer


@dataclass(frozen=True)
class ClubServices:
    reports: ResultReports
    linked_games: LinkedGames


@dataclass(frozen=True)
class ImportServices:
    files: Imports
    events: Importer
    cards: MatchCards


@dataclass(frozen=True)
class TournamentServices:
    director: Director
    online_boards: OnlineBoards


@dataclass(frozen=True)
class TrainingServices:
    engine: PracticeEngine
    record: GameRecord
    deck: Deck
    habits: Habits
    lichess_puzzles: LichessPuzzles
    try_again: TryAgain
    play_on: PlayOn
    lookout: Lookout


@dataclass(frozen=True)
class OpeningServices:
    played: Openings
    repertoires: Repertoires
    clubmates: Clubmates


@dataclass(frozen=True)
class WhatIfServices:
    answers: WhatIf
    kept_lines: KeptLines


@dataclass(frozen=True)
class FollowingServices:
    followers: Followers
    histories: Histories
    proofs: Proofs
    background: Background


@dataclass(frozen=True)
class CommunityServices:
    participants: Participants
    puzzles: Puzzles
    coaching: Coaching
    digests: Digests
    review_access: ReviewAccess


@dataclass(frozen=True)
class PageServices:
    publisher: Publisher
    addresses: PageAddresses


class Services:
    """What all features share, and then each feature's own."""

    def __init__(
        self,
        settings: Settings,
        database: Database,
        finder: GameFinder,
        engines: EnginePool,
        analyser: Analyser,
    ) -> None:
        self.settings, self.database = settings, database
        self.finder, self.engines = finder, engines
        self.processes, self.idle_time = Processes(settings.engine.idle_seconds), IdleTime()
        self.drafts, self.accounts = DraftStore(database), AccountStore(database)
        self.ledger = Ledger(database, self.processes, ServerBoardsAndTeams, ClubLinks)
        self.erasing = Turns()  # a member's is held while they are erased

        self.review = self._review(analyser)
        self.club = ClubServices(
            ResultReports(self.ledger, self.drafts), LinkedGames(finder, self.accounts, self.ledger)
        )
        self.imports = self._imports()
        self.tournaments = TournamentServices(
            Director(self.ledger, self.drafts, self.processes),
            OnlineBoards(self.ledger, finder.lichess),
        )
        self.friendlies = Friendlies(self.ledger, finder.lichess)
        self.pages = PageServices(
            Publisher(self.ledger, self.tournaments.director, self.processes),
            PageAddresses(database, settings.web),
        )
        self.training = self._training()
        self.openings = OpeningServices(
            Openings(database, self.training.record, self.review.reviewer),
            Repertoires(database, self.training.record, self.drafts),
            Clubmates(database),
        )
        self.what_if = WhatIfServices(
            WhatIf(self.training.engine, self.training.lookout, settings.review.what_ifs_an_hour),
            KeptLines(database),
        )
        self.following = self._following()
        self.community = self._community()

    def _review(self, analyser: Analyser) -> ReviewServices:
        async def scheme_of(server_id: int) -> Scheme | None:
            return (await self.ledger.settings(server_id)).scheme

        effort = Effort(self.settings.review.effort)
        intake = Intake(self.finder, self.accounts, self.drafts, self.processes, effort, scheme_of)
        queue = ReviewQueue(self.settings.queue, lambda: analyser.capacity)
        jobs, reviewer = JobStore(self.database), Reviewer(analyser, ReviewStore(self.database))
        service = ReviewService(reviewer, queue, jobs, self.idle_time)
        return ReviewServices(intake, service, queue, reviewer)

    def _imports(self) -> ImportServices:
        files = Imports(self.ledger, self.drafts, self.processes)
        events = Importer(self.ledger, files, self.processes, self.finder.lichess)
        return ImportServices(files, events, MatchCards(self.ledger, self.drafts, self.processes))

    def _training(self) -> TrainingServices:
        reviewer, engine = self.review.reviewer, PracticeEngine(self.engines, self.idle_time)
        record = GameRecord(self.database, reviewer)
        lookout = Lookout(self.finder.fair_play, self.accounts, self.database)
        deck = Deck(self.database, record, engine)
        play_on = PlayOn(reviewer, engine, self.drafts, lookout)
        habits = Habits(self.database, deck)
        puzzles = LichessPuzzles(self.database, self.finder.lichess)
        return TrainingServices(
            engine, record, deck, habits, puzzles, TryAgain(reviewer), play_on, lookout
        )

    def _following(self) -> FollowingServices:
        background = Background(
            self.settings,
            self.database,
            self.finder,
            self.review.reviewer,
            self.review.service,
            self.engines,
            self.training.record,
            self.training.deck,
            self.openings.repertoires,
            FreshReasons(
                self.database, self.review.reviewer.store, self.review.service, self.training.engine
            ),
            self.idle_time,
        )
        followers = Followers(self.database, self.settings.following)
        histories = Histories(self.database, self.settings.following)
        return FollowingServices(
            followers, histories, Proofs(self.accounts, self.finder), background
        )

    def _community(self) -> CommunityServices:
        participants, engine = Participants(self.database), self.training.engine
        return CommunityServices(
            participants,
            Puzzles(self.database, engine, self.training.lichess_puzzles),
            Coaching(self.ledger, self.drafts, engine),
            Digests(self.ledger, self.tournaments.director, participants),
            ReviewAccess(self.ledger),
        )


@asynccontextmanager
async def open_services(
    settings: Settings, *, use_workers: bool = False
) -> AsyncIterator[Services]:
    """No engine starts until one is needed."""
    async with AsyncExitStack() as stack:
        database = await stack.enter_async_context(Database(settings.database.url))
        if backup := await open_database(database):
            _log.warning("The database was upgraded. Its earlier state is in %s", backup)
        finder = await stack.enter_async_context(open_finder(settings))
        engines = EnginePool(settings.engine)
        stack.push_async_callback(engines.close)
        analyser = await _remote(database) if use_workers else LocalAnalyser(engines)
        stack.push_async_callback(analyser.close)
        services = Services(settings, database, finder, engines, analyser)
        stack.callback(services.processes.close)
        stack.push_async_callback(services.review.queue.close)
        stack.push_async_callback(services.review.service.close)
        yield services


async def _remote(database: Database) -> Analyser:
    if database.file:
        raise KibitzError("queue.workers needs PostgreSQL. Set database.url, or turn workers off.")
    from bot.engine.workers.remote import RemoteAnalyser  # its libraries are an extra

    return await RemoteAnalyser.start(database)
