"""What a member's record says, and what it has too few games to say."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from statistics import fmean
from typing import Any, TypeVar

import chess
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.commentary.topics import TOPIC_OF, Topic
from bot.errors import KibitzError
from bot.games.speeds import Speed
from bot.scoring.phases import Phase
from bot.storage.database import Database, count_rows
from bot.storage.tables import backlog, mistakes, played, unread
from bot.training.comparison import Compared, Measure, compare
from bot.training.figures import Clock, Figures
from bot.training.key_moments import KeyMoment
from bot.training.record import counted_games_of, games_of
from bot.training.weaknesses import Weakness

FEWEST_GAMES = 5  # behind any figure that is compared with another
FEWEST_MOVES = 50
_FEWEST_TIMES = 3  # and in more than one game, to be a pattern
_FEWEST_FOR_A_TREND = 20
_MOST_TREND_POINTS = 120
_Key = TypeVar("_Key")
_Part = TypeVar("_Part", Phase, Clock)


@dataclass(frozen=True)
class OwnGame:
    review_id: str
    ended_at: datetime
    url: str | None
    figures: Figures


@dataclass(frozen=True)
class Cost:
    weakness: Weakness
    times: int
    games: int
    points: float  # a win is one

    @property
    def is_a_pattern(self) -> bool:
        return self.times >= _FEWEST_TIMES and self.games > 1


@dataclass(frozen=True)
class Split:
    """Some of the games, or some of the moves in them."""

    games: int
    moves: int
    mistakes: int
    accuracy: float | None
    score: float | None = None  # in percent

    @property
    def is_telling(self) -> bool:
        return self.games >= FEWEST_GAMES and self.moves >= FEWEST_MOVES

    @property
    def mistake_rate(self) -> float:
        """In 100 moves."""
        return 100 * self.mistakes / self.moves


@dataclass(frozen=True)
class ProgressReport:
    games: Sequence[OwnGame]  # oldest first
    costs: Sequence[Cost]  # the greatest first
    compared: Mapping[Measure, Compared]  # with their opponents
    waiting: int  # games that are on their way
    unsorted: int = 0  # games whose mistakes are yet to be explained again

    @property
    def patterns(self) -> list[Cost]:
        enough = len(self.games) >= FEWEST_GAMES
        return [cost for cost in self.costs if enough and cost.is_a_pattern]

    @property
    def whole(self) -> Split:
        return _split([game.figures for game in self.games])

    def tactics(self, is_missed: bool) -> list[Cost]:
        return [c for c in self.costs if c.weakness.is_tactic and c.weakness.is_missed == is_missed]

    def by_colour(self) -> dict[chess.Color, Split]:
        splits = self._by(lambda figures: figures.is_white)
        return {colour: splits[colour] for colour in chess.COLORS if colour in splits}

    def by_speed(self) -> dict[Speed, Split]:
        splits = self._by(lambda figures: figures.speed)
        return {speed: splits[speed] for speed in Speed if speed in splits}

    def by_phase(self) -> dict[Phase, Split]:
        return self._parts(Phase, lambda figures: figures.phases)

    def by_clock(self) -> dict[Clock, Split]:
        return self._parts(Clock, lambda figures: figures.clocks)

    @property
    def trend_window(self) -> int:
        """How many games make one point of a trend. Single ones jump about too much."""
        count = len(self.games)
        return 1 if count < _FEWEST_FOR_A_TREND else min(50, max(10, count // 10))

    def accuracy_trend(self) -> list[tuple[date, float]]:
        """From their first so many games to their latest."""
        games, window = self.games, self.trend_window
        accuracies = [game.figures.accuracy for game in games]
        ends = sorted(
            {*range(window, len(games), 1 + len(games) // _MOST_TREND_POINTS), len(games)}
        )
        return [
            (games[end - 1].ended_at.date(), fmean(accuracies[end - window : end])) for end in ends
        ]

    def _by(self, key_of: Callable[[Figures], _Key | None]) -> dict[_Key, Split]:
        groups = defaultdict[_Key, list[Figures]](list)
        for game in self.games:
            if (key := key_of(game.figures)) is not None:
                groups[key].append(game.figures)
        return {key: _split(figures) for key, figures in groups.items()}

    def _parts(
        self, kind: type[_Part], parts_of: Callable[[Figures], dict[str, Any]]
    ) -> dict[_Part, Split]:
        groups = defaultdict[_Part, list[Any]](list)
        for game in self.games:
            for key, part in parts_of(game.figures).items():
                groups[kind(key)].append(part)
        return {key: _split_of_moves(groups[key]) for key in kind if key in groups}


def _split_of_moves(parts: Sequence[Sequence[Any]]) -> Split:
    moves, errors, *accuracies = zip(*parts, strict=True)
    return Split(len(parts), sum(moves), sum(errors), fmean(accuracies[0]) if accuracies else None)


def _split(games: Sequence[Figures]) -> Split:
    scores = [game.score for game in games if game.score is not None]
    return Split(
        len(games),
        sum(game.moves for game in games),
        sum(game.mistakes for game in games),
        fmean(game.accuracy for game in games),
        100 * fmean(scores) if scores else None,
    )


async def report_on(
    database: Database, member: int, since: datetime | None = None
) -> ProgressReport:
    """With `since`, only the games that were added after it."""
    wanted = counted_games_of(member) & (played.c.added_at > since if since else sa.true())
    games = sa.select(*played.c["review_id", "ended_at", "url", "figures"]).where(wanted)
    async with database.snapshot() as connection:
        rows = (await connection.execute(games.order_by(played.c.ended_at, played.c.id))).all()
        costs = await costs_of(connection, wanted)
        waiting = await count_rows(connection, backlog.c.user_id == member)
        waiting += await count_rows(connection, unread.c.user_id == member)
        unsorted = await count_rows(connection, wanted, played.c.awaits_reasons)
    own_games = [OwnGame(id_, at, url, Figures(**figures)) for id_, at, url, figures in rows]
    compared = await asyncio.to_thread(compare, [game.figures for game in own_games])
    return ProgressReport(own_games, costs, compared, waiting, unsorted)


async def costs_of(connection: AsyncConnection, games: sa.ColumnElement[bool]) -> list[Cost]:
    """`games` picks rows of `played`. The greatest cost comes first."""
    # Summed in SQL: each row that SQLite hands over waits its turn behind any busy thread.
    own = sa.select(*Weakness.columns_of(mistakes), *mistakes.c["played_id", "points"]).join(played)
    each = own.where(games, mistakes.c.kind.in_(list(map(str, TOPIC_OF)))).subquery()
    tally = (sa.func.count().label("times"), (sa.func.sum(each.c.points) / 100).label("lost"))
    keys = each.c["topic", "is_missed", "played_id"]
    by_game = sa.select(*keys, *tally).group_by(*keys).subquery()
    # However often a game swings, it has only one point to lose.
    lost = sa.func.sum(sa.case((by_game.c.lost > 1, 1), else_=by_game.c.lost))
    keys = by_game.c["topic", "is_missed"]
    totals = sa.select(sa.func.sum(by_game.c.times), sa.func.count(), lost, *keys).group_by(*keys)
    rows = await connection.execute(totals.order_by(lost.desc(), *keys))
    return [
        Cost(Weakness(Topic(topic), bool(is_missed)), int(times), count, float(points))
        for times, count, points, topic, is_missed in rows
    ]


@dataclass(frozen=True)
class Example:
    id: int
    moment: KeyMoment
    points: float  # of win chance
    review_id: str
    ended_at: datetime
    index: int
    out_of: int


async def example_of(
    database: Database, member: int, weakness: Weakness, index: int
) -> Example | None:
    """The costliest first."""
    columns = (*mistakes.c["id", "moment", "points"], *played.c["review_id", "ended_at"])
    query = sa.select(*columns).join(played)
    query = query.where(counted_games_of(member), weakness.rows_of(mistakes))
    async with database.snapshot() as connection:
        count = await connection.scalar(query.with_only_columns(sa.func.count()))
        if not count:
            return None
        index = min(index, count - 1)
        ranked = query.order_by(mistakes.c.points.desc(), mistakes.c.id).offset(index)
        row = (await connection.execute(ranked.limit(1))).one()
    moment = KeyMoment.from_json(row.moment)
    return Example(row.id, moment, row.points, row.review_id, row.ended_at, index, count)


async def moment_of(database: Database, member: int, mistake_id: int) -> tuple[KeyMoment, str]:
    """With the id of its game's review."""
    query = sa.select(mistakes.c.moment, played.c.review_id).join(played)
    query = query.where(mistakes.c.id == mistake_id, games_of(member))
    async with database.read() as connection:
        if not (row := (await connection.execute(query)).first()):
            raise KibitzError("That position is no longer stored.")
    return KeyMoment.from_json(row.moment), row.review_id
