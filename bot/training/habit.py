"""Training as a habit: cards come in sets, a finished set keeps a streak going, and new cards are
rationed by the day."""

from dataclasses import asdict, dataclass, field, replace
from datetime import UTC
from typing import Any, NamedTuple, Self
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from bot.runtime.processes import Turns
from bot.storage.database import Database, upsert
from bot.storage.tables import habits, now
from bot.training.deck import Deck, Wanted
from bot.training.exercises import Exercise
from bot.training.other_exercises import CardOrigin, origin_of
from bot.training.piles import Pile
from bot.training.solving import HowSolved, SolvingSession

SET_SIZE = 10
NEW_A_DAY, MOST_NEW_A_DAY = 10, 50  # from their games, and as many from their repertoire
PUZZLES_A_DAY = 30  # from Lichess, which forbids taking them in bulk
_OWN_SIDE_FIRST = 3  # cards from their own side, for each that turns the board round


class Answered(NamedTuple):
    card_id: int
    outcome: str
    is_punishment: bool


@dataclass(frozen=True)
class Habit:
    """Stored as JSON: give every new field a default. Days are ordinals, in their club's zone."""

    zone: str = "UTC"
    new_a_day: int = NEW_A_DAY
    streak: int = 0  # days in a row with a finished set
    longest: int = 0
    streak_day: int = 0  # the last of them
    day: int = 0  # that the rest is about
    new: dict[str, int] = field(default_factory=dict)  # cards, by origin
    answered: tuple[Answered, ...] = ()  # in the latest set
    is_finished: bool = False

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        answered: dict[str, Any] = {"answered": tuple(Answered(*a) for a in data["answered"])}
        return cls(**data | answered)

    def today(self) -> Self:
        """A club in another zone never turns their day back."""
        day = now().replace(tzinfo=UTC).astimezone(ZoneInfo(self.zone)).toordinal()
        if day <= self.day:
            return self
        streak = self.streak if day - self.streak_day <= 1 else 0
        return replace(self, day=day, streak=streak, new={}, answered=(), is_finished=False)

    @property
    def has_trained_today(self) -> bool:
        return self.streak_day == self.day

    @property
    def under_way(self) -> tuple[Answered, ...]:
        return () if self.is_finished else self.answered

    def count(self, outcome: HowSolved) -> int:
        return sum(card.outcome == outcome for card in self.answered)

    def new_left(self, origin: CardOrigin) -> int:
        most = PUZZLES_A_DAY if origin is CardOrigin.LICHESS else self.new_a_day
        return max(0, most - self.new.get(origin, 0))

    def wanted(self, pile: Pile) -> Wanted:
        turned = sum(card.is_punishment for card in self.under_way)
        may_turn = len(self.under_way) - turned > _OWN_SIDE_FIRST * turned
        done = [card.card_id for card in self.under_way]
        return Wanted(pile, self.new_left(pile.origin), done, may_turn)

    def after(self, solving: SolvingSession, outcome: HowSolved) -> Self:
        exercise, origin = solving.exercise, origin_of(solving.exercise)
        if any(card.card_id == solving.id for card in self.under_way):
            return self
        card = Answered(
            solving.id, outcome, isinstance(exercise, Exercise) and exercise.is_punishment
        )
        new = self.new | {origin: self.new.get(origin, 0) + solving.is_new}
        return replace(self, new=new, answered=(*self.under_way, card), is_finished=False)

    def finished(self) -> Self:
        streak = self.streak + (not self.has_trained_today)
        longest = max(streak, self.longest)
        return replace(self, is_finished=True, streak=streak, longest=longest, streak_day=self.day)


class Habits:
    def __init__(self, database: Database, deck: Deck) -> None:
        self._database, self._deck, self._turns = database, deck, Turns()

    async def of(self, member: int) -> Habit:
        stored = await self._database.scalar(sa.select(habits.c.habit).filter_by(user_id=member))
        return (Habit.from_json(stored) if stored else Habit()).today()

    async def choose(self, member: int, zone: str | None, new_a_day: int | None = None) -> None:
        """Their day ends at midnight in the club where they last trained."""
        async with self._turns.of(member):
            query = sa.select(habits.c.habit).filter_by(user_id=member)
            stored = await self._database.scalar(query)
            old = Habit.from_json(stored) if stored else Habit()
            new = replace(old, zone=zone or old.zone, new_a_day=new_a_day or old.new_a_day)
            if new != old:
                await self._keep(member, new)

    async def next(self, member: int, pile: Pile) -> SolvingSession | None:
        """With None, any set that they had begun is finished."""
        if solving := await self._deck.next(member, (await self.of(member)).wanted(pile)):
            return solving
        async with self._turns.of(member):
            if (habit := await self.of(member)).under_way:
                await self._keep(member, habit.finished())
        return None

    async def goal(self, member: int, pile: Pile, habit: Habit) -> int:
        """The size of the set, which is smaller if the pile cannot fill it."""
        ready = await self._deck.count_ready(member, habit.wanted(pile))
        return min(SET_SIZE, len(habit.under_way) + ready)

    async def note(self, solving: SolvingSession, pile: Pile) -> None:
        if (outcome := solving.attempt.outcome) is None:
            return
        member = solving.member
        async with self._turns.of(member):
            habit = (await self.of(member)).after(solving, outcome)
            done = len(habit.answered)
            is_filling = pile.origin is CardOrigin.GAME and habit.new_left(pile.origin)
            if done >= SET_SIZE or (
                done == await self.goal(member, pile, habit)
                and not (is_filling and await self._deck.awaiting(member))
            ):
                habit = habit.finished()
            await self._keep(member, habit)

    async def _keep(self, member: int, habit: Habit) -> None:
        async with self._database.write() as connection:
            row = {"user_id": member, "habit": asdict(habit)}
            await upsert(connection, habits, [row], update=("habit",))
