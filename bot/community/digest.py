"""The facts of a club's week. Whoever is named did something well; mistakes have no names."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from statistics import fmean
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from bot.club.ledger.ledger import Ledger
from bot.community.club_news import ClubNews, Upset, club_news
from bot.community.lesson import Lesson, lesson_from
from bot.community.participants import Participants, ids_in
from bot.storage.database import fetch_all
from bot.storage.tables import played, puzzles
from bot.tournaments.director import Director
from bot.training.figures import Figures
from bot.training.key_moments import KeyMoment
from bot.training.open_puzzles import open_positions
from bot.training.record import earns_credit, is_theirs_to_give
from bot.training.report import FEWEST_GAMES

_EARLIER = timedelta(weeks=4)  # what a week's accuracy is compared with
_LOST, _NOT_LOST = 20, 50  # percent
_BEST_MOVES = 10  # looked at, as the first may be a puzzle's answer
_AN_UPSET = 100  # rating points
_AN_IMPROVEMENT = 2  # points of accuracy


@dataclass(frozen=True)
class BestMove:
    member: int
    moment: KeyMoment


@dataclass(frozen=True)
class Comeback:
    member: int
    review_id: str
    is_white: bool
    lowest: float  # their chances


@dataclass(frozen=True)
class Improvement:
    member: int
    before: float  # accuracy
    after: float
    games: int


@dataclass(frozen=True)
class Digest:
    last_day: date
    names: Mapping[int, str]
    games: int  # reviewed
    best_move: BestMove | None
    comeback: Comeback | None
    upset: Upset | None
    improvement: Improvement | None
    club: ClubNews
    lesson: Lesson | None

    @property
    def named(self) -> set[int]:
        singles = (self.best_move, self.comeback, self.upset, self.improvement)
        members = {each.member for each in (*singles, *self.club.climbers) if each}
        return members.union(*(event.leaders for event in self.club.events))

    @property
    def moments(self) -> list[KeyMoment]:
        """Those that it shows with their answers."""
        best = [self.best_move.moment] if self.best_move else []
        return [*best, *(self.lesson.moments if self.lesson else ())]

    @property
    def is_quiet(self) -> bool:
        return not (self.named or self.lesson or self.club.games or self.club.events)


@dataclass(frozen=True)
class _WeeksGame:
    member: int
    review_id: str
    figures: Figures


class Digests:
    def __init__(self, ledger: Ledger, director: Director, participants: Participants) -> None:
        self._ledger, self._director, self._participants = ledger, director, participants

    async def of(self, server_id: int, start: datetime, end: datetime) -> Digest:
        zone = ZoneInfo((await self._ledger.settings(server_id)).timezone)
        first_day, last_day = start.astimezone(zone).date(), end.astimezone(zone).date()
        days = range(first_day.toordinal(), last_day.toordinal() + 1)
        start, end = (each.astimezone(UTC).replace(tzinfo=None) for each in (start, end))
        names = await self._participants.names(server_id)
        club = await club_news(self._ledger, self._director, server_id, names, (start, end), days)
        theirs = played.c.user_id.in_(ids_in(server_id)) & is_theirs_to_give()
        theirs &= ~played.c.is_against_a_bot
        in_week = theirs & (played.c.ended_at >= start) & (played.c.ended_at < end)
        in_month = theirs & played.c.ended_at.between(start - _EARLIER, start)
        accuracy = sa.func.avg(played.c.figures["accuracy"].as_float())
        before = sa.select(played.c.user_id, accuracy).where(in_month, earns_credit())
        before = before.group_by(played.c.user_id).having(sa.func.count() >= FEWEST_GAMES)
        merit = played.c.best_move["merit"].as_float()
        best = sa.select(*played.c["user_id", "review_id", "best_move"]).where(
            in_week, earns_credit()
        )
        week = sa.select(*played.c["user_id", "review_id", "figures"])
        async with self._ledger.database.snapshot() as connection:
            count = await connection.scalar(sa.select(sa.func.count()).where(in_week)) or 0
            rows = await fetch_all(connection, week.where(in_week, earns_credit()))
            earlier = dict((await connection.execute(before)).all())
            finest = best.where(merit.is_not(None)).order_by(merit.desc(), played.c.id)
            here = sa.select(puzzles.c.position).filter_by(server_id=server_id)
            in_puzzles = set(await connection.scalars(here.union(open_positions())))
            moves = await connection.execute(finest.limit(_BEST_MOVES))
            move = next((m for m in moves if in_puzzles.isdisjoint(_moment(m).positions())), None)
            games = [_WeeksGame(member, id_, Figures(**figures)) for member, id_, figures in rows]
            comeback = _comeback(games)
            # A position from a game that is shown under a name would give that name away.
            shown = [each.review_id for each in (move, comeback) if each]
            lesson = await lesson_from(
                connection, in_week & played.c.review_id.not_in(shown), in_puzzles
            )
        return Digest(
            last_day,
            names,
            count,
            BestMove(move.user_id, _moment(move)) if move else None,
            comeback,
            _upset(games, club.upsets),
            _improvement(games, earlier),
            club,
            lesson,
        )


def _moment(row: Any) -> KeyMoment:
    return KeyMoment.from_json(row.best_move["moment"]).anonymous()


def _comeback(games: Sequence[_WeeksGame]) -> Comeback | None:
    """A win on time in a position that was still lost is none."""
    won = (game for game in games if game.figures.score == 1 and game.figures.final >= _NOT_LOST)
    game = min(won, key=lambda game: game.figures.lowest, default=None)
    if game is None or game.figures.lowest > _LOST:
        return None
    return Comeback(game.member, game.review_id, game.figures.is_white, game.figures.lowest)


def _upset(games: Sequence[_WeeksGame], at_the_club: Collection[Upset]) -> Upset | None:
    online = [
        Upset(game.member, figures.opponent_rating - figures.rating, is_online=True)
        for game in games
        if (figures := game.figures).score == 1 and figures.rating and figures.opponent_rating
    ]
    upsets = (upset for upset in (*at_the_club, *online) if upset.gap >= _AN_UPSET)
    return max(upsets, key=lambda upset: upset.gap, default=None)


def _improvement(games: Sequence[_WeeksGame], earlier: Mapping[int, float]) -> Improvement | None:
    accuracies = defaultdict[int, list[float]](list)
    for game in games:
        accuracies[game.member].append(game.figures.accuracy)
    found = [
        Improvement(member, earlier[member], fmean(own), len(own))
        for member, own in accuracies.items()
        if len(own) >= FEWEST_GAMES and member in earlier
    ]
    best = max(found, key=lambda each: each.after - each.before, default=None)
    return best if best and best.after - best.before >= _AN_IMPROVEMENT else None
