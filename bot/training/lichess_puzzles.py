"""Fresh puzzles from Lichess, for a member whose deck is done and a club that has none yet."""

import asyncio
from statistics import median

import sqlalchemy as sa
from cachetools import TTLCache

from bot.commentary.topics import Topic
from bot.errors import SiteError
from bot.runtime.processes import Turns
from bot.sites.lichess import Lichess
from bot.storage.database import Database, count_rows
from bot.storage.tables import cards, now, played
from bot.training.deck import CardSource, add_card
from bot.training.habit import SET_SIZE, Habit
from bot.training.other_exercises import CardOrigin, LichessPuzzle
from bot.training.piles import LICHESS_PUZZLES
from bot.training.record import counted_games_of
from bot.training.report import FEWEST_GAMES, costs_of

# Lichess's nearest theme.
_THEMES = {
    Topic.MATE: "mate",
    Topic.LOOSE_PIECES: "hangingPiece",
    Topic.LOOSE_PAWNS: "hangingPiece",
    Topic.FORKS: "fork",
    Topic.PINS: "pin",
    Topic.DISCOVERED_ATTACKS: "discoveredAttack",
    Topic.TRAPPED_PIECES: "trappedPiece",
    Topic.REMOVING_THE_DEFENDER: "capturingDefender",
    Topic.SEQUENCES: "long",
    Topic.THREATS: "defensiveMove",
    Topic.KING_ATTACKS: "kingsideAttack",
    Topic.PASSED_PAWNS: "advancedPawn",
    Topic.DRAWING_TRICKS: "equality",
}
_ANY_THEME = "mix"
# The ratings that they are centred on, for somebody who is not signed in.
_DIFFICULTIES = {900: "easiest", 1200: "easier", 1500: "normal", 1800: "harder", 2100: "hardest"}
_UNRATED, _RATED_GAMES = 1200, 10
_DAILY_SECONDS = 600  # for which all clubs share one reply


class LichessPuzzles:
    def __init__(self, database: Database, lichess: Lichess) -> None:
        self._database, self._lichess, self._turns = database, lichess, Turns()
        self._daily: TTLCache[None, LichessPuzzle] = TTLCache(1, _DAILY_SECONDS)

    async def worst_topic(self, member: int) -> Topic | None:
        """That of the first pattern in their /progress."""
        async with self._database.read() as connection:
            if await count_rows(connection, counted_games_of(member)) < FEWEST_GAMES:
                return None
            costs = await costs_of(connection, counted_games_of(member))
        return next((cost.weakness.topic for cost in costs if cost.is_a_pattern), None)

    async def deal(self, member: int, habit: Habit) -> None:
        """One set, in one request, and only once the last is used up."""
        wanted = min(SET_SIZE, habit.new_left(CardOrigin.LICHESS))
        async with self._turns.of(member):
            async with self._database.read() as connection:
                left = await count_rows(connection, cards.c.user_id == member, LICHESS_PUZZLES.rows)
            if left or not wanted:
                return
            topic, level = await self.worst_topic(member), await self._level(member)
            difficulty = _DIFFICULTIES[min(_DIFFICULTIES, key=lambda each: abs(each - level))]
            theme = _THEMES[topic] if topic else _ANY_THEME
            replies = (await self._lichess.puzzles(theme, difficulty, wanted))[:wanted]
            puzzles = await asyncio.to_thread(
                lambda: [*filter(None, map(LichessPuzzle.read, replies))]
            )
            if not puzzles:
                raise SiteError("Lichess sent no puzzle that I can use.", "Try again later.")
            async with self._database.write() as connection:
                source = CardSource(now())
                for puzzle in puzzles:
                    await add_card(connection, member, puzzle, source)

    async def of_the_day(self) -> LichessPuzzle:
        if (puzzle := self._daily.get(None)) is None:
            if (puzzle := LichessPuzzle.read(await self._lichess.daily_puzzle())) is None:
                raise SiteError("Lichess's daily puzzle cannot be read.")
            self._daily[None] = puzzle
        return puzzle

    async def _level(self, member: int) -> float:
        rating = played.c.figures["rating"].as_integer()
        latest = sa.select(rating).where(counted_games_of(member), rating.is_not(None))
        latest = latest.order_by(played.c.ended_at.desc()).limit(_RATED_GAMES)
        ratings: list[int] = await self._database.scalars(latest)
        return median(ratings or [_UNRATED])
