"""The services behind /follow, /progress and /train, with their background work done on cue."""

import itertools
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import chess
import sqlalchemy as sa

from bot.analysis import Effort, Line
from bot.review.reviewer import Request
from bot.review.store import StoredReview
from bot.scoring.labels import Label, Scheme
from bot.sites.lichess_export import read_export
from bot.storage import tables
from bot.storage.tables import now
from bot.training.deck import CardSource, add_card
from bot.training.exercises import Exercise
from bot.training.figures import Figures, GameSummary
from bot.training.key_moments import KeyMoment
from bot.training.past_games import past_games
from bot.training.record import GameToRecord, add_game
from bot.training.report import report_on
from bot.training.solving import tried
from tests.club.office import ANN
from tests.samples import SCHOLAR, SCHOLAR_EVALS, pgn
from tests.standins.sites import lichess_export

FORK = "r3k3/pp6/8/3N4/8/8/PP6/4K3 w - - 0 30"  # only Nc7+ wins
_numbers = itertools.count(1)


def export(moves=SCHOLAR, white="Rival", black="Ann", ago=0, **extra):
    """A Lichess game that began `ago` seconds ago, and later than the one made before it."""
    number = next(_numbers)
    began = round(1000 * (time.time() - 60 - ago)) + number
    game = lichess_export(f"f{number:07}", moves, white, black)
    game |= {"analysis": SCHOLAR_EVALS} if moves == SCHOLAR else {}
    return game | {"createdAt": began, "lastMoveAt": began + 1000, "perf": "rapid"} | extra


def archive(sites, number, ended, **extra):
    month = f"{datetime.fromtimestamp(ended, UTC):%Y/%m}"
    text = pgn(SCHOLAR, Site="Chess.com", White="Rival", Black="Ann")
    sides = {"white": {"username": "Rival"}, "black": {"username": "Ann"}}
    given = {"end_time": int(ended), "time_control": "600"} | sides | extra
    return sites.chesscom_game(number, "ann", text, month, **given)


def moment(fen=FORK, played="Kd2", kind="fork", is_missed=True, **extra):
    board = chess.Board(fen)
    written = f"{board.fullmove_number}.{played}??"
    made = KeyMoment(
        *(fen, False, None, board.parse_san(played).uci(), written, Label.BLUNDER),
        *(f"{written} is bad.", (), (), None, kind, is_missed, 1, ("Annplays", "Rival"), None),
    )
    return replace(made, **extra)


def fork(number=0):
    """An exercise with a known answer. Each number has the pawns elsewhere."""
    board = chess.Board(FORK)
    for file in range(5):
        if number >> file & 1:
            board.set_piece_at(chess.square(3 + file, 1), chess.Piece.from_symbol("P"))
    return Exercise(moment(board.fen(), "a3"), (Line.from_json("+400 d5c7 e8d7 c7a8"),))


async def play(school, solving, *moves):
    for san in moves:
        move = solving.board().parse_san(san)
        solving, refutation = await tried(solving, move, school.services.training.engine)
    return solving, refutation


class School:
    def __init__(self, services, sites):
        self.services, self.sites, self.database = services, sites, services.database
        self._review = None
        for owner in (services.finder.lichess, services.finder.chesscom):
            owner._idle_time._seconds = 0
        services.idle_time._seconds = 0

    async def follow(self, member=ANN, **accounts):
        for site, name in (accounts or {"lichess": member.name}).items():
            await self.services.accounts.link(member.id, site, name)
        await self.services.following.followers.follow(member.id)

    async def poll(self):
        """One look at every account that may be asked. Returns the links that are new."""
        before = await self.waiting()
        await self.write(tables.feeds.update().where(tables.feeds.c.due_at > now()), due_at=now())
        for poller in self.services.following.background._pollers:
            while await poller.step():
                pass
        return await self.waiting() - before

    async def fetch_history(self, member=ANN):
        """As /openings does, and then until the sites have given all."""
        await self.services.following.histories.want(member.id)
        for reader in self.services.following.background._histories:
            while await reader.step():
                pass
        return await past_games(self.database, member.id)

    async def waiting(self):
        return set(await self.column(tables.backlog.c.url))

    async def study(self):
        while await self.services.following.background.study():
            pass

    async def column(self, column):
        async with self.database.read() as connection:
            return list(await connection.scalars(sa.select(column)))

    async def write(self, statement, **values):
        async with self.database.write() as connection:
            await connection.execute(statement.values(**values) if values else statement)

    async def report(self, member=ANN):
        await self.services.training.record.catch_up(member.id)
        return await report_on(self.database, member.id)

    async def paste(self, game, is_filled_in=True):
        """Store a review from Lichess's scores, as a pasted link does."""
        found, reviewer = read_export(game), self.services.review.reviewer
        request = Request(found.game, Effort.QUICK, Scheme.LICHESS, found.analysis)
        if is_filled_in:
            return await reviewer.keep(request, await reviewer.analyse(request, lambda _: None))
        return await reviewer.ready(request)

    async def record(self, member=ANN, *mistakes, days_ago=1, merit=None, followed=True, **figures):
        """Add a game with these figures. Each mistake is its points and its moment."""
        await self.services.accounts.link(member.id, "lichess", member.name)
        self._review = self._review or await self.paste(export(white="Nobody", black="Else"), False)
        game = self._review.game
        player = replace(game.white, account=f"lichess:{member.name.lower()}")
        url = f"https://lichess.org/r{next(_numbers):07}"
        checked = replace(self._review.analysis, is_checked=True)
        stored = StoredReview(url, replace(game, white=player, url=url), checked)
        plain = Figures(True, "Rival", 1500, 1500, 0, "blitz", None, 70, 30, 0, {}, {}, 50, 50)
        best = {"merit": merit, "moment": moment(mark=Label.GREAT).to_json()} if merit else {}
        summary = GameSummary(replace(plain, mistakes=len(mistakes), **figures), mistakes, best)
        new = GameToRecord(
            member.id, stored, True, now() - timedelta(days_ago), is_followed=followed
        )
        async with self.database.write() as connection:
            await add_game(connection, new, summary)

    async def card(self, exercise, member=ANN, days_ago=0, is_played=False):
        """`is_played` puts its game in their record."""
        played_id = 1
        if is_played:
            await self.record(member, days_ago=days_ago)
            played_id = max(await self.column(tables.played.c.id))
        source = CardSource(now() - timedelta(days_ago), played_id)
        async with self.database.write() as connection:
            card_id = await add_card(connection, member.id, exercise, source)
            # Its made-up sentence is to stay.
            await connection.execute(tables.cards.update().values(awaits_reasons=False))
        return card_id

    async def configure(self, server=1, **values):
        async with self.services.ledger.change(server, "settings", None) as change:
            await change.configure(**values)
        return change.settings
