"""Leaderboards, and one player's record."""

import asyncio
from dataclasses import dataclass
from datetime import date

import sqlalchemy as sa

from bot.club._careers import load_rows, start_of
from bot.club._packed import unpack_steps
from bot.club.ledger import Book
from bot.club.settings import MAIN_POOL
from bot.club.values import Person, Player, Result, State
from bot.ratings.elo import PROVISIONAL_GAMES, rate
from bot.ratings.replay import Career
from bot.storage.tables import players, results, standings

_RECENT_GAMES = 5


@dataclass(frozen=True)
class Record:
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @classmethod
    def of(cls, scores: list[float]) -> "Record":
        return cls(scores.count(1), scores.count(0.5), scores.count(0))

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses


@dataclass(frozen=True)
class Standing:
    player_id: int
    user_id: int | None
    name: str
    rating: float
    record: Record
    provisional: bool
    active: bool = True


@dataclass(frozen=True)
class Profile:
    player: Player
    pool: str
    career: Career
    place: int | None
    recent: list[Result]

    @property
    def record(self) -> Record:
        return Record.of([step.score for step in self.career.steps])

    @property
    def history(self) -> list[tuple[date, float]]:
        return [(date.fromordinal(step.day), step.rating) for step in self.career.steps]


@dataclass(frozen=True)
class Rivalry:
    opponent: Player
    rating: float
    record: Record
    stakes: tuple[float, ...]  # for a win, a draw and a loss


async def leaderboard(book: Book, pool: str) -> list[Standing]:
    """Best first. A roster's ratings stand in the main pool until their players' first game."""
    rating = sa.func.coalesce(standings.c.rating, players.c.start_rating)
    in_pool = (standings.c.player_id == players.c.id) & (standings.c.pool == pool)
    figures = (standings.c.games, standings.c.wins, standings.c.draws, standings.c.last_day)
    query = (
        sa.select(players.c.id, players.c.user_id, players.c.name, rating, *figures)
        .join(standings, in_pool, isouter=pool == MAIN_POOL)
        .where(book.own(players), players.c.merged_into.is_(None), rating.is_not(None))
        .order_by(rating.desc(), players.c.id)
    )
    rows = (await book.connection.execute(query)).all()
    # Counted back from the club's latest game, so that a long break hides nobody.
    latest, patience = max((row[-1] or 0 for row in rows), default=0), book.settings.inactive_days
    return [
        Standing(
            player_id,
            user_id,
            name,
            value,
            Record(wins, draws, games - wins - draws) if games else Record(),
            provisional=(games or 0) < PROVISIONAL_GAMES,
            active=not (patience and last_day) or last_day >= latest - patience,
        )
        for player_id, user_id, name, value, games, wins, draws, last_day in rows
    ]


async def profile(book: Book, person: Person, pool: str) -> Profile:
    """Someone who has yet to play gets the server's starting rating."""
    player, career = await _career(book, person, pool)
    active = [row.player_id for row in await leaderboard(book, pool) if row.active]
    latest = [step.result_id for step in career.steps[-_RECENT_GAMES:]]
    recent = await book.results(results.c.id.in_(latest), limit=_RECENT_GAMES)
    place = active.index(player.id) + 1 if player.id in active else None
    return Profile(player, pool, career, place, recent)


async def rivalry(book: Book, own: Profile, other: Person) -> Rivalry:
    opponent, career = await _career(book, other, own.pool)
    met = {step.result_id for step in career.steps}
    k = own.career.k(book.settings.fixed_k)
    return Rivalry(
        opponent,
        career.rating,
        Record.of([step.score for step in own.career.steps if step.result_id in met]),
        tuple(rate(own.career.rating, career.rating, score, k).change for score in (1, 0.5, 0)),
    )


async def _career(book: Book, person: Person, pool: str) -> tuple[Player, Career]:
    if (player := await book.find(person)) is None:
        return Player(0, person.name), Career(book.settings.start_rating)
    [row] = await load_rows(book.connection, pool, [player.id])
    start = start_of(row, book.settings)
    return player, await asyncio.to_thread(lambda: Career(start, unpack_steps(row.steps)))


async def known_players(book: Book) -> list[Player]:
    """Everyone but guests who came only with entries that were undone, such as a mistyped name."""
    entered = results.c.state != State.WITHDRAWN.value
    played = (
        sa.exists().where(side == players.c.id, entered)
        for side in (results.c.first_id, results.c.second_id)
    )
    marked = (
        column.is_not(None)
        for column in (players.c.user_id, players.c.start_rating, players.c.merged_into)
    )
    return await book.players(sa.or_(*marked, *played))
