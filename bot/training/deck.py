"""A member's deck of flashcards: which mistakes enter it, and when each card comes up."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Collection, Set
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, cast

import chess
import fsrs
import sqlalchemy as sa
from fsrs.card import CardDict
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import EngineError, KibitzError
from bot.games.opening_line import OPENING_PLIES
from bot.games.positions import key_of
from bot.storage.database import Database, upsert
from bot.storage.tables import (
    assignments,
    cards,
    coaches,
    linked_by,
    mistakes,
    now,
    on_purpose,
    played,
    repertoire_parts,
)
from bot.training.card_making import card_for
from bot.training.exercises import Exercise
from bot.training.key_moments import KeyMoment
from bot.training.open_puzzles import HELD_BACK, open_near
from bot.training.other_exercises import (
    AnyExercise,
    CardOrigin,
    LichessPuzzle,
    PreparedMove,
    exercise_from,
    origin_of,
)
from bot.training.piles import WHOLE_DECK, Pile
from bot.training.practice_engine import PracticeEngine
from bot.training.record import GameRecord, games_of
from bot.training.solving import Attempt, HowSolved, SolvingSession

MOST_NEW, MOST_TRIED = 200, 800
LEARNT_DAYS = 21  # for which fsrs expects it to be remembered
_log = logging.getLogger(__name__)
_PATIENCE_SECONDS = 3
_DRILL_PAUSE = timedelta(hours=12)
# One step, so that a position solved at sight is not asked again minutes later.
_SCHEDULER = fsrs.Scheduler(learning_steps=[timedelta(minutes=10)])
_IS_ASSIGNED = sa.exists().where(
    assignments.c.card_id == cards.c.id, assignments.c.outcome.is_(None)
)
_IS_FREE = ~sa.exists().where(assignments.c.card_id == cards.c.id)  # no coach has set it
_IS_NEW = cards.c.due_at.is_(None) & ~_IS_ASSIGNED


@dataclass(frozen=True)
class DeckTally:
    due: int
    new: int
    solved: int
    learnt: int
    held_back: int  # while they are puzzles of the day
    next_due: datetime | None


@dataclass(frozen=True)
class Wanted:
    """Which cards may come next."""

    pile: Pile = WHOLE_DECK
    most_new: int = MOST_NEW
    besides: Collection[int] = ()
    may_turn: bool = True  # or else a card from the opponent's side comes only if no other can


@dataclass(frozen=True)
class CardSource:
    dated: datetime
    played_id: int | None = None  # None for a coach's
    account: str | None = None  # the card is hidden while this is not linked


def cards_of(member: int | sa.ColumnElement[Any]) -> sa.ColumnElement[bool]:
    is_theirs = cards.c.account.is_(None) | cards.c.account.in_(linked_by(member))
    return (cards.c.user_id == member) & is_theirs


def _is_held_back(member: int) -> sa.ColumnElement[bool]:
    return cards.c.position.in_(open_near(member))


def _is_ready(member: int, wanted: Wanted) -> sa.ColumnElement[bool]:
    is_ready = _IS_ASSIGNED | (cards.c.due_at <= now())
    if wanted.most_new:
        is_ready |= _IS_NEW
    if wanted.pile.weakness:
        is_ready |= cards.c.tried_at < now() - _DRILL_PAUSE
    is_wanted = wanted.pile.rows & cards.c.id.not_in(list(wanted.besides))
    return cards_of(member) & is_ready & is_wanted & ~_is_held_back(member)


class Deck:
    def __init__(self, database: Database, record: GameRecord, engine: PracticeEngine) -> None:
        self._database, self._record, self._engine = database, record, engine
        self._choosing, self._games_in_hand = asyncio.Lock(), set[int]()

    async def tally(self, member: int) -> DeckTally:
        held_back = _is_held_back(member)
        is_due = (_IS_ASSIGNED | (cards.c.due_at <= now())) & ~held_back
        is_new = _IS_NEW & WHOLE_DECK.rows & ~held_back
        is_learnt = cards.c.stability >= LEARNT_DAYS
        counted = (is_due, is_new, cards.c.is_solved, is_learnt, held_back)
        counts = (sa.func.count().filter(condition) for condition in counted)
        query = sa.select(*counts, sa.func.min(cards.c.due_at)).where(cards_of(member))
        row: Any = (await self._database.fetch(query)).one()
        return DeckTally(*row)

    async def next(self, member: int, wanted: Wanted) -> SolvingSession | None:
        """A coach's first, then those that are due, then new ones from the latest games."""
        card_id, drill = await self._next_id(member, wanted), wanted.pile.weakness
        if card_id is None and wanted.most_new and wanted.pile.origin is CardOrigin.GAME:
            await self._record.catch_up(member)
            deadline = time.monotonic() + _PATIENCE_SECONDS
            its_own = games_of(member) & (drill.rows_of(mistakes) if drill else sa.true())
            while card_id is None and time.monotonic() < deadline:
                # A search that was under way in idle time may have just found one.
                if row := await self._first_waiting(its_own):
                    await self._search(row, self._engine.run)
                card_id = await self._next_id(member, wanted)
                if row is None:
                    break
        return await self.open(card_id, member) if card_id else None

    async def count_ready(self, member: int, wanted: Wanted) -> int:
        counts = (sa.func.count().filter(each) for each in (~_IS_NEW, _IS_NEW))
        query = sa.select(*counts).where(_is_ready(member, wanted))
        row: Any = (await self._database.fetch(query)).one()
        return int(row[0] + min(row[1], wanted.most_new))

    async def awaiting(self, member: int) -> int:
        """Mistakes that may yet enter."""
        query = sa.select(sa.func.count()).select_from(mistakes.join(played))
        count = await self._database.scalar(query.where(mistakes.c.awaits_search, games_of(member)))
        return count or 0

    async def search_when_idle(self) -> bool:
        """Settle one mistake of anybody's. False if none is waiting."""
        # A game's are searched in order, so that the costlier of two alike becomes the card.
        async with self._choosing:
            is_free = mistakes.c.played_id.not_in(list(self._games_in_hand))
            if (row := await self._first_waiting(is_free)) is None:
                return False
            self._games_in_hand.add(row.played_id)
        try:
            await self._search(row, self._engine.run_when_idle)
        finally:
            self._games_in_hand.remove(row.played_id)
        return True

    async def open(self, exercise_id: int, member: int) -> SolvingSession:
        by_its_coach = sa.and_(
            *(coaches.c[key] == assignments.c[key] for key in ("server_id", "user_id", "coach_id"))
        )
        set_by = sa.select(coaches.c.coach_name).where(
            by_its_coach, assignments.c.card_id == exercise_id, assignments.c.outcome.is_(None)
        )
        query = sa.select(cards, set_by.limit(1).scalar_subquery().label("set_by"))
        query = query.add_columns(
            _is_held_back(member).label("is_held_back"), _IS_NEW.label("is_new")
        )
        async with self._database.read() as connection:
            own = query.where(cards.c.id == exercise_id, cards.c.user_id == member)
            if (row := (await connection.execute(own)).first()) is None:
                raise KibitzError("That card is no longer in your deck. See /train.")
        if row.is_held_back:
            raise KibitzError(HELD_BACK)
        exercise, attempt = exercise_from(row.exercise), Attempt.from_json(row.attempt)
        return SolvingSession(
            row.id, member, exercise, attempt, set_by=row.set_by, is_new=row.is_new
        )

    async def save(self, solving: SolvingSession) -> SolvingSession:
        attempt, own = solving.attempt, cards.c.id == solving.id
        async with self._database.write() as connection:
            if (outcome := attempt.outcome) is None:
                await connection.execute(cards.update().where(own), {"attempt": attempt.to_json()})
                return solving
            if isinstance(solving.exercise, LichessPuzzle):  # there are always fresh ones
                await connection.execute(cards.delete().where(own))
                return solving
            memory = await connection.scalar(sa.select(cards.c.memory).where(own))
            card = fsrs.Card.from_dict(cast(CardDict, memory)) if memory else fsrs.Card(solving.id)
            card, _ = _SCHEDULER.review_card(card, _rating(attempt), now().replace(tzinfo=UTC))
            values: dict[str, Any] = {
                "attempt": Attempt(attempt.serial + 1).to_json(),
                "memory": card.to_dict(),
                "stability": card.stability,
                "tried_at": now(),
                "due_at": card.due.replace(tzinfo=None),
            }
            if outcome is not HowSolved.SHOWN:
                values["is_solved"] = True
            await connection.execute(cards.update().where(own), values)
            await _tell_coaches(connection, solving.id, outcome)
            await trim_deck(connection, solving.member)
        return replace(solving, returns_at=card.due)

    async def drop(self, card_id: int, member: int) -> None:
        async with self._database.write() as connection:
            set_by_coaches = assignments.delete().filter_by(card_id=card_id, user_id=member)
            await connection.execute(set_by_coaches)
            await connection.execute(cards.delete().filter_by(id=card_id, user_id=member))

    async def _next_id(self, member: int, wanted: Wanted) -> int | None:
        is_turned = sa.func.coalesce(cards.c.exercise["is_punishment"].as_boolean(), sa.false())
        order = (
            ~_IS_ASSIGNED,
            *([] if wanted.may_turn else [is_turned]),
            sa.func.coalesce(cards.c.due_at, now()),  # so new ones follow those that are due
            cards.c.dated.desc(),
            cards.c.id,
        )
        query = sa.select(cards.c.id).where(_is_ready(member, wanted))
        card_id: int | None = await self._database.scalar(query.order_by(*order).limit(1))
        return card_id

    async def _first_waiting(self, wanted: sa.ColumnElement[bool]) -> Any:
        rating = played.c.figures["rating"].as_integer().label("rating")
        game = (*played.c["user_id", "account", "is_claimed", "ended_at"], rating)
        query = sa.select(mistakes, *game).join(played).where(mistakes.c.awaits_search, wanted)
        # Its reason decides whether the board may be turned round.
        query = query.where(mistakes.c.kind.is_not(None) | ~played.c.awaits_reasons)
        return (await self._database.fetch(query.order_by(mistakes.c.id).limit(1))).first()

    async def _search(self, row: Any, run: Callable[..., Awaitable[Exercise | None]]) -> None:
        try:
            exercise = await run(partial(card_for, KeyMoment.from_json(row.moment), row.rating))
        except Exception as error:
            # If other positions can be searched, this one is at fault, and must not block them.
            await self._engine.check_engine()
            is_a_bug = not isinstance(error, EngineError)
            _log.warning("A mistake is left out of a deck: %s", error, exc_info=is_a_bug)
            exercise = None
        async with self._record.turn(row.user_id), self._database.write() as connection:
            waiting = mistakes.update().filter_by(id=row.id, awaits_search=True)
            settled = waiting.values(awaits_search=False).returning(mistakes.c.moment)
            moment = await connection.scalar(settled)  # a name may have been erased meanwhile
            if moment and exercise and await _is_worth_adding(connection, row, exercise):
                stored = KeyMoment.from_json(moment)
                named = replace(exercise.moment, names=stored.names, url=stored.url)
                exercise = replace(exercise, moment=named)
                account = None if row.is_claimed else row.account
                source = CardSource(row.ended_at, row.played_id, account)
                await add_card(connection, row.user_id, exercise, source)
                await trim_deck(connection, row.user_id)


async def _is_worth_adding(connection: AsyncConnection, mistake: Any, exercise: Exercise) -> bool:
    """Not a move that they have chosen, nor one idea overlooked for several moves in a row."""
    moment, member = exercise.moment, mistake.user_id
    position = key_of(moment.board())
    meant = sa.select(on_purpose).filter_by(user_id=member, position=position, move=moment.played)
    prepared = sa.select(repertoire_parts.c.id).filter_by(user_id=member)
    prepared = prepared.where(repertoire_parts.c.chosen.contains(position + moment.played))
    if await connection.scalar(sa.select(meant.exists() | prepared.exists())):
        return False
    of_its_game = sa.select(cards.c.exercise).filter_by(user_id=member, played_id=mistake.played_id)
    others = map(Exercise.from_json, await connection.scalars(of_its_game))
    return exercise.lines[0].moves[0] not in (other.lines[0].moves[0] for other in others)


async def add_card(
    connection: AsyncConnection, member: int, exercise: AnyExercise, source: CardSource
) -> int:
    """A position that they have already keeps its history. Returns the card's id."""
    key: dict[str, Any] = {"user_id": member, "position": exercise.position}
    row: dict[str, Any] = {"origin": origin_of(exercise), "is_missed": False}
    if isinstance(exercise, Exercise):
        moment = exercise.moment
        row |= {"kind": moment.kind, "is_missed": moment.is_missed}
        row["awaits_reasons"] = moment.awaits_reasons
    elif isinstance(exercise, PreparedMove):
        row["kind"] = chess.COLOR_NAMES[exercise.board().turn]
    fresh = {"stability": 0, "is_solved": False, "exercise": exercise.to_json()}
    await upsert(connection, cards, [key | row | vars(source) | fresh])
    if isinstance(exercise, Exercise) and source.played_id is None:
        # A coach's card stays, whatever becomes of the game.
        await connection.execute(cards.update().filter_by(**key), vars(source))
    card_id: int = (await connection.execute(sa.select(cards.c.id).filter_by(**key))).scalar_one()
    return card_id


async def drop_cards_against(
    connection: AsyncConnection, member: int, chosen: Set[tuple[str, str]]
) -> None:
    """Those that call one of these opening moves, by position, a mistake. A coach's stay."""
    is_early = cards.c.exercise["moment"]["ply"].as_integer() <= OPENING_PLIES
    own = cards.select().where(cards.c.user_id == member, is_early, _IS_FREE)
    moves = {move for _, move in chosen}
    for row in (await connection.execute(own)).all():
        if (move := row.exercise["moment"]["played"]) in moves:
            position = key_of(Exercise.from_json(row.exercise).moment.board())
            if (position, move) in chosen:
                await connection.execute(cards.delete().filter_by(id=row.id))


def _rating(attempt: Attempt) -> fsrs.Rating:
    if attempt.misses or attempt.outcome is HowSolved.SHOWN:
        return fsrs.Rating.Again
    return fsrs.Rating.Hard if attempt.most_hints else fsrs.Rating.Good


async def _tell_coaches(connection: AsyncConnection, card_id: int, outcome: HowSolved) -> None:
    own = assignments.update().filter_by(card_id=card_id)
    if outcome is not HowSolved.SHOWN:
        later = own.filter_by(outcome=HowSolved.SHOWN.value)
        await connection.execute(later, {"outcome": HowSolved.HELPED.value})
    await connection.execute(own.filter_by(outcome=None), {"outcome": outcome.value})


async def trim_deck(connection: AsyncConnection, member: int) -> None:
    """Of those from games, the oldest new ones go, and the best known of the others."""
    own = sa.select(cards.c.id).filter_by(user_id=member, origin=CardOrigin.GAME).where(_IS_FREE)
    new = own.where(cards.c.due_at.is_(None)).order_by(cards.c.dated.desc()).offset(MOST_NEW)
    tried = own.where(cards.c.due_at.is_not(None)).order_by(cards.c.stability).offset(MOST_TRIED)
    for surplus in (new, tried):
        await connection.execute(cards.delete().where(cards.c.id.in_(surplus.correlate(None))))
