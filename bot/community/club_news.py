"""A week in the ledger: games, rating gains, upsets and tournaments."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime

import sqlalchemy as sa

from bot.club.ledger.ledger import Ledger
from bot.club.ledger.reader import LedgerReader
from bot.club.standings import rating_changes
from bot.club.values import DAYS_LATE, EventState, State
from bot.storage.tables import boards, players, results, tournaments
from bot.tournaments.director import Director
from bot.tournaments.event import Event
from bot.tournaments.store import load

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
    name: str
    is_over: bool
    round: int
    rounds: int
    leaders: Sequence[int]  # those who may be named
    is_shared: bool  # more than one has first place
    points: float


@dataclass(frozen=True)
class ClubNews:
    games: int
    climbers: Sequence[Climber]
    upsets: Sequence[Upset]
    events: Sequence[EventNews]


async def club_news(
    ledger: Ledger,
    director: Director,
    server_id: int,
    members: Collection[int],
    recorded: tuple[datetime, datetime],
    days: range,
) -> ClubNews:
    """`members` are those who may be named, and `days` are the week's, as ordinals.

    A game has no time of day, so it is news when it is recorded, unless it is old by then.
    """
    async with ledger.read(server_id) as reader:
        earliest = days[0] - DAYS_LATE
        in_week = sa.and_(
            reader.own(results),
            results.c.state == State.COUNTED.value,
            results.c.day >= earliest,
            results.c.reported_at >= recorded[0],
            results.c.reported_at < recorded[1],
        )
        games = await reader.connection.scalar(sa.select(sa.func.count()).where(in_week)) or 0
        climbers, upsets = await _ratings(reader, members, in_week, earliest)
        played_on = sa.select(results.c.board_id).where(in_week)
        active = sa.select(boards.c.tournament_id).where(boards.c.id.in_(played_on))
        begun = tournaments.c.day.between(days[0], days[-1])
        live = tournaments.c.state.in_([EventState.OPEN.value, EventState.STOPPED.value])
        query = sa.select(tournaments.c.id).where(reader.own(tournaments), live)
        query = query.where(tournaments.c.id.in_(active) | begun).order_by(tournaments.c.id.desc())
        ids = await reader.connection.scalars(query.limit(_MOST_EVENTS))
        events = [await load(reader, event_id) for event_id in list(ids)]
    news = [await _event_news(director, server_id, event, members) for event in events]
    return ClubNews(games, climbers, upsets, news)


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
    leaders = [user for row in first if (user := row.entrant.user_id) and user in members]
    points = first[0].points if first else 0
    return EventNews(
        event.name,
        event.is_over,
        len(event.rounds),
        event.total_rounds,
        leaders,
        len(first) > 1,
        points,
    )
