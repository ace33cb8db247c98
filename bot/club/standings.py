"""Leaderboards, and one player's record."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import sqlalchemy as sa

from bot.club.ledger.reader import LedgerReader
from bot.club.ratings.careers import load_rows, start_of
from bot.club.ratings.elo import PROVISIONAL_GAMES, rate
from bot.club.ratings.replay import Career, PackedCareer, steps_before, unpack_steps
from bot.club.settings import MAIN_POOL
from bot.club.values import Person, Player, Result
from bot.storage.tables import players, results, standings

_RECENT_GAMES = 5


@dataclass(frozen=True)
class WinsDrawsLosses:
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @classmethod
    def of(cls, scores: list[float]) -> "WinsDrawsLosses":
        return cls(scores.count(1), scores.count(0.5), scores.count(0))

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2


@dataclass(frozen=True)
class Standing:
    player_id: int
    user_id: int | None
    name: str
    rating: float
    record: WinsDrawsLosses
    provisional: bool
    active: bool = True
    gain: float = 0  # in a season's table
    tags: Sequence[str] = ()


@dataclass(frozen=True)
class Profile:
    player: Player
    pool: str
    career: Career
    place: int | None
    recent: list[Result]
    ends_with_a_guest: bool = False  # its first game or its latest has one

    @property
    def record(self) -> WinsDrawsLosses:
        return WinsDrawsLosses.of([step.score for step in self.career.steps])

    @property
    def history(self) -> list[tuple[date, float]]:
        return [(date.fromordinal(step.day), step.rating) for step in self.career.steps]


@dataclass(frozen=True)
class Rivalry:
    opponent: Player
    rating: float
    record: WinsDrawsLosses
    stakes: tuple[float, ...]  # for a win, a draw and a loss


class RatingStep(NamedTuple):
    before: float
    after: float


async def rating_changes(
    reader: LedgerReader, pool: str, player_ids: Collection[int], since: date
) -> dict[int, dict[int, RatingStep]]:
    """What each game from that day on did to each player's rating, by player and result."""
    found: dict[int, dict[int, RatingStep]] = {}
    for row in await load_rows(reader.connection, pool, player_ids):
        earlier = steps_before(row.steps, (since.toordinal(), 0))
        rating = PackedCareer(start_of(row, reader.settings, pool), earlier).rating
        own = found[row.id] = {}
        for step in unpack_steps((row.steps or b"")[len(earlier) :]):
            own[step.result_id], rating = RatingStep(rating, step.rating), step.rating
    return found


async def leaderboard(reader: LedgerReader, pool: str) -> list[Standing]:
    """Best first. The roster stands in the main pool, or its own, until its players' first game."""
    in_pool = (standings.c.player_id == players.c.id) & (standings.c.pool == pool)
    figures = standings.c["rating", "games", "wins", "draws", "last_day"]
    who = players.c["id", "user_id", "name", "tags"]
    start = players.c["on_roster", "start_rating", "prior_games", "pool_starts"]
    query = (
        sa.select(*who, *start, *figures)
        .outerjoin(standings, in_pool)
        .where(reader.own(players), players.c.merged_into.is_(None), ~players.c.erased)
        .where(~players.c.is_visitor)
    )
    rows = (await reader.connection.execute(query)).all()
    # Counted back from the club's latest game, so that a long break hides nobody.
    latest, patience = max((row[-1] or 0 for row in rows), default=0), reader.settings.inactive_days
    table = []
    for player_id, user_id, name, tags, on_roster, rating, prior, starts, *played in rows:
        now, games, wins, draws, last_day = played
        if pool in starts:
            rating, prior, _ = starts[pool]
        elif not games and (pool != MAIN_POOL or (rating is None and not on_roster)):
            continue
        table.append(
            Standing(
                player_id,
                user_id,
                name,
                now if games else rating or reader.settings.start_rating,
                WinsDrawsLosses(wins, draws, games - wins - draws) if games else WinsDrawsLosses(),
                provisional=(games or 0) + (prior or 0) < PROVISIONAL_GAMES,
                active=not (patience and last_day) or last_day >= latest - patience,
                tags=tags,
            )
        )
    return sorted(table, key=lambda row: (-row.rating, row.player_id))


def placed(table: Sequence[Standing], by: str, minimum: int) -> list[tuple[int | None, Standing]]:
    """A season's table by points, gain, games or rating. Equals share a place.

    Those with fewer games than the minimum come last, and have none.
    """

    def figure(row: Standing) -> float:
        figures = {"points": row.record.points, "games": row.record.games, "gain": row.gain}
        return figures.get(by, row.rating)

    ranked = sorted(table, key=lambda row: (row.record.games < minimum, -figure(row), -row.gain))
    first_with: dict[float, int] = {}
    return [
        (first_with.setdefault(figure(row), place) if row.record.games >= minimum else None, row)
        for place, row in enumerate(ranked, 1)
    ]


async def profile(reader: LedgerReader, person: Person, pool: str) -> Profile:
    """Someone who has yet to play gets the server's starting rating."""
    player, career = await _career(reader, person, pool)
    active = [row.player_id for row in await leaderboard(reader, pool) if row.active]
    latest = [step.result_id for step in career.steps[-_RECENT_GAMES:]]
    recent = await reader.results(results.c.id.in_(latest), limit=_RECENT_GAMES)
    place = active.index(player.id) + 1 if player.id in active else None
    ends = [step.result_id for step in (*career.steps[:1], *career.steps[-1:])]
    outer = await reader.results(results.c.id.in_(ends), limit=len(ends))
    return Profile(player, pool, career, place, recent, any(r.has_a_guest for r in outer))


async def rating_history(
    reader: LedgerReader, person: Person, pool: str
) -> list[tuple[date, float]]:
    """Without the rest of a profile, whose place takes the whole leaderboard."""
    player, career = await _career(reader, person, pool)
    return Profile(player, pool, career, None, []).history


async def rivalry(reader: LedgerReader, own: Profile, other: Person) -> Rivalry:
    opponent, career = await _career(reader, other, own.pool)
    met = {step.result_id for step in career.steps}
    k = own.career.k(reader.settings.fixed_k)
    return Rivalry(
        opponent,
        career.rating,
        WinsDrawsLosses.of([step.score for step in own.career.steps if step.result_id in met]),
        tuple(rate(own.career.rating, career.rating, score, k).change for score in (1, 0.5, 0)),
    )


async def _career(reader: LedgerReader, person: Person, pool: str) -> tuple[Player, Career]:
    if (player := await reader.find(person)) is None:
        return Player(0, person.name), Career(reader.settings.start_rating)
    [row] = await load_rows(reader.connection, pool, [player.id])
    start = start_of(row, reader.settings, pool)
    steps = await asyncio.to_thread(unpack_steps, row.steps)
    return player, Career(start.rating, steps, start.games, start.includes)


async def known_players(reader: LedgerReader) -> list[Player]:
    return await reader.players(reader.is_known)
