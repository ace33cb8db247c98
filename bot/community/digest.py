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
from bot.club.ledger.reader import LedgerReader
from bot.club.standings import rating_changes
from bot.club.values import DAYS_LATE, State
from bot.community.lesson import Lesson, lesson_from
from bot.community.participants import Participants, ids_in
from bot.storage.database import count_rows, fetch_all
from bot.storage.tables import boards, played, players, puzzles, results, tournaments
from bot.tournaments.boards.lookup import IS_A_LADDER
from bot.tournaments.boards.states import EventState
from bot.tournaments.event import Event, RankedBy
from bot.tournaments.pairing import Director
from bot.tournaments.store import load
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
_MOST_CLIMBERS, _MOST_EVENTS = 5, 4
_A_CLIMB = 1  # rating point


@dataclass(frozen=True)
class Climber:
    member: int
    pool: str
    gain: float
    rating: float


@dataclass(frozen=True)
class Upset:
    member: int
    gap: float  # by which the loser was rated higher
    is_online: bool = False


@dataclass(frozen=True)
class EventNews:
    event: Event
    leaders: Sequence[int]  # those who may be named
    is_shared: bool  # more than one has first place
    points: float


@dataclass(frozen=True)
class ClubNews:
    games: int
    climbers: Sequence[Climber]
    upsets: Sequence[Upset]
    events: Sequence[EventNews]


@dataclass(frozen=True)
class BestMove:
    member: int
    moment: KeyMoment


@dataclass(frozen=True)
class WeeksGame:
    member: int
    review_id: str
    figures: Figures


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
    comeback: WeeksGame | None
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


class Digests:
    def __init__(self, ledger: Ledger, director: Director, participants: Participants) -> None:
        self._ledger, self._director, self._participants = ledger, director, participants

    async def of(self, server_id: int, start: datetime, end: datetime) -> Digest:
        zone = ZoneInfo((await self._ledger.settings(server_id)).timezone)
        first_day, last_day = start.astimezone(zone).date(), end.astimezone(zone).date()
        days = range(first_day.toordinal(), last_day.toordinal() + 1)
        start, end = (each.astimezone(UTC).replace(tzinfo=None) for each in (start, end))
        names = await self._participants.names(server_id)
        club = await self._club_news(server_id, names, (start, end), days)
        theirs = played.c.user_id.in_(ids_in(server_id)) & is_theirs_to_give()
        theirs &= ~played.c.is_against_a_bot
        in_week = theirs & (played.c.ended_at >= start) & (played.c.ended_at < end)
        in_month = theirs & played.c.ended_at.between(start - _EARLIER, start)
        accuracy = sa.func.avg(played.c.figures["accuracy"].as_float())
        before = sa.select(played.c.user_id, accuracy).where(in_month, earns_credit())
        before = before.group_by(played.c.user_id).having(sa.func.count() >= FEWEST_GAMES)
        merit = played.c.best_move["merit"].as_float()
        credited = sa.select(*played.c["user_id", "review_id"]).where(in_week, earns_credit())
        best = credited.add_columns(played.c.best_move).where(merit.is_not(None))
        best = best.where(~played.c.awaits_reasons)  # an earlier release praised easy moves too
        async with self._ledger.database.snapshot() as connection:
            count = await count_rows(connection, in_week)
            rows = await fetch_all(connection, credited.add_columns(played.c.figures))
            earlier = dict((await connection.execute(before)).all())
            here = sa.select(puzzles.c.position).filter_by(server_id=server_id)
            in_puzzles = set(await connection.scalars(here.union(open_positions())))
            finest = best.order_by(merit.desc(), played.c.id).limit(_BEST_MOVES)
            moves = await connection.execute(finest)
            move = next((m for m in moves if in_puzzles.isdisjoint(_moment(m).positions())), None)
            games = [WeeksGame(member, id_, Figures(**figures)) for member, id_, figures in rows]
            comeback = _comeback(games)
            # A position from a game that is shown under a name would give that name away.
            shown = [each.review_id for each in (move, comeback) if each]
            unnamed = in_week & played.c.review_id.not_in(shown)
            lesson = await lesson_from(connection, unnamed, in_puzzles)
        best_move = BestMove(move.user_id, _moment(move)) if move else None
        upset, improved = _upset(games, club.upsets), _improvement(games, earlier)
        return Digest(last_day, names, count, best_move, comeback, upset, improved, club, lesson)

    async def _club_news(
        self,
        server_id: int,
        members: Collection[int],
        recorded: tuple[datetime, datetime],
        days: range,
    ) -> ClubNews:
        """`members` are those who may be named, and `days` are the week's, as ordinals.

        A game has no time of day, so it is news when it is recorded, unless it is old by then.
        """
        async with self._ledger.read(server_id) as reader:
            earliest = days[0] - DAYS_LATE
            in_week = sa.and_(
                reader.own(results),
                results.c.state == State.COUNTED.value,
                results.c.day >= earliest,
                results.c.reported_at >= recorded[0],
                results.c.reported_at < recorded[1],
            )
            games = await count_rows(reader.connection, in_week)
            climbers, upsets = await _ratings(reader, members, in_week, earliest)
            played_on = sa.select(results.c.board_id).where(in_week)
            active = sa.select(boards.c.tournament_id).where(boards.c.id.in_(played_on))
            begun = tournaments.c.day.between(days[0], days[-1])
            live = tournaments.c.state.in_([EventState.OPEN.value, EventState.STOPPED.value])
            query = sa.select(tournaments.c.id).where(reader.own(tournaments), live, ~IS_A_LADDER)
            query = query.where(tournaments.c.id.in_(active) | begun)
            latest = query.order_by(tournaments.c.id.desc()).limit(_MOST_EVENTS)
            events = [await load(reader, id_) for id_ in await reader.connection.scalars(latest)]
        news = [await _event_news(self._director, server_id, event, members) for event in events]
        return ClubNews(games, climbers, upsets, news)


def _moment(row: Any) -> KeyMoment:
    return KeyMoment.from_json(row.best_move["moment"]).anonymous()


def _comeback(games: Sequence[WeeksGame]) -> WeeksGame | None:
    """A win on time in a position that was still lost is none."""
    won = (game for game in games if game.figures.score == 1 and game.figures.final >= _NOT_LOST)
    game = min(won, key=lambda game: game.figures.lowest, default=None)
    return game if game and game.figures.lowest <= _LOST else None


def _upset(games: Sequence[WeeksGame], at_the_club: Collection[Upset]) -> Upset | None:
    online = [
        Upset(game.member, figures.opponent_rating - figures.rating, is_online=True)
        for game in games
        if (figures := game.figures).score == 1 and figures.rating and figures.opponent_rating
    ]
    upsets = (upset for upset in (*at_the_club, *online) if upset.gap >= _AN_UPSET)
    return max(upsets, key=lambda upset: upset.gap, default=None)


def _improvement(games: Sequence[WeeksGame], earlier: Mapping[int, float]) -> Improvement | None:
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


async def _ratings(
    reader: LedgerReader, members: Collection[int], in_week: sa.ColumnElement[bool], earliest: int
) -> tuple[list[Climber], list[Upset]]:
    query = sa.select(*results.c["id", "first_id", "second_id", "score", "pool"]).where(in_week)
    games = (await reader.connection.execute(query)).all()
    on_discord = await reader.players(players.c.user_id.is_not(None))
    named = {p.id: p.user_id for p in on_discord if p.user_id and p.user_id in members}
    climbers, upsets, ids = [], [], {game.id for game in games}
    for pool in reader.settings.pools:
        own = [g for g in games if g.pool == pool and {g.first_id, g.second_id} & named.keys()]
        sides = {player for game in own for player in (game.first_id, game.second_id)}
        changes = await rating_changes(reader, pool, sides, date.fromordinal(earliest))
        for player in sides & named.keys():
            steps = changes[player]
            gain = sum(step.after - step.before for id_, step in steps.items() if id_ in ids)
            if gain >= _A_CLIMB:
                climbers.append(Climber(named[player], pool, gain, [*steps.values()][-1].after))
        for game in (game for game in own if game.score != 0.5):
            winner, loser = (game.first_id, game.second_id)[:: 1 if game.score else -1]
            if winner in named and game.id in changes[winner] and game.id in changes[loser]:
                gap = changes[loser][game.id].before - changes[winner][game.id].before
                upsets.append(Upset(named[winner], gap))
    return sorted(climbers, key=lambda climber: -climber.gain)[:_MOST_CLIMBERS], upsets


async def _event_news(
    director: Director, server_id: int, event: Event, members: Collection[int]
) -> EventNews:
    table = await director.table(event, server_id) if event.rounds or event.is_over else None
    first = [row for row in table.places if row.place == 1 and row.points] if table else []
    if table and event.format.ranked_by is RankedBy.PROGRESS:
        # A cup has no leader, and its winner may have drawn every game.
        first = [row for row in table.places if row.place == 1 and event.is_over]
    leaders = [user for row in first if (user := row.entrant.user_id) and user in members]
    return EventNews(event, leaders, len(first) > 1, first[0].points if first else 0)
