"""Puzzles that a server's members solve in private: those they share, and one for each day."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from typing import Any

import chess
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.community.participants import ids_in
from bot.errors import KibitzError, SiteError
from bot.games.game import Game
from bot.review.store import is_own_review
from bot.storage.database import Database, count_rows, upsert
from bot.storage.notes import about_server, read_note, write_note
from bot.storage.tables import (
    WITHDRAWN,
    accounts,
    cards,
    linked_by,
    now,
    participants,
    played,
    puzzles,
    readers,
    reviews,
    showings,
    solvers,
)
from bot.training.deck import cards_of
from bot.training.exercises import Exercise, posed
from bot.training.key_moments import KeyMoment
from bot.training.lichess_puzzles import LichessPuzzles
from bot.training.open_puzzles import HELD_BACK, open_positions, pass_through
from bot.training.other_exercises import AnyExercise, exercise_from
from bot.training.practice_engine import PracticeEngine
from bot.training.record import is_theirs_to_give
from bot.training.solving import Attempt, HowSolved, SolvingSession

MOST_PUZZLES = 500  # shared in a server, and as many of the day
SHARES_A_DAY = 5  # for each member
TABLE_DAYS = 30
_GONE = "That puzzle is no longer stored."
_CANDIDATES = _MOST_REDRAWN = 20
_SOLVED = solvers.c.outcome.in_([HowSolved.CLEAN.value, HowSolved.HELPED.value])
_IS_CLEAN = solvers.c.outcome == HowSolved.CLEAN.value
_MOST_REVIEWS = 20  # of a solver's latest, in which they may have seen the answer
_MOST_PUBLISHED = 2000  # positions in a server's latest digests


@dataclass(frozen=True)
class Solver:
    name: str
    solved: int
    clean: int  # at the first try, with no hint


@dataclass(frozen=True)
class Puzzle:
    """What a puzzle's public message shows."""

    id: int
    server_id: int
    channel_id: int
    message_id: int | None
    exercise: AnyExercise | None  # None once it is withdrawn
    day: date | None  # for a puzzle of the day
    sharer: str | None
    is_own_game: bool  # the sharer's, on an account that they have proved
    solvers: Sequence[Solver]  # who have opted in, the earliest first
    unnamed: int  # other solvers
    table: Sequence[Solver]  # for a puzzle of the day


def account_to_credit(game: Game, moment: KeyMoment, own_side: chess.Color | None) -> str | None:
    """The sharer's, for a good move of their own. Nobody is named for a mistake."""
    mover = moment.board().turn
    is_own_find = own_side == mover and not (moment.is_error or game.is_typed)
    return game.player(mover).account if is_own_find else None


class Puzzles:
    def __init__(self, database: Database, engine: PracticeEngine, lichess: LichessPuzzles) -> None:
        self._database, self._engine, self._lichess = database, engine, lichess
        self._subscribers: list[Callable[[int], None]] = []

    def subscribe(self, subscriber: Callable[[int], None]) -> None:
        """It is given the id of each puzzle whose message is out of date, and must not block."""
        self._subscribers.append(subscriber)

    async def share(
        self,
        server_id: int,
        channel_id: int,
        member: int,
        moment: KeyMoment,
        account: str | None,
        review_id: str,
    ) -> Puzzle:
        """`account` is what `account_to_credit` gives."""
        if await self.is_given_away_by(moment, review_id, server_id):
            raise KibitzError(HELD_BACK)
        today = (puzzles.c.day.is_(None), puzzles.c.created_at > now() - timedelta(days=1))
        own = (puzzles.c.server_id == server_id, puzzles.c.user_id == member)
        position = Exercise(moment, ()).position
        same = puzzles.select().filter_by(channel_id=channel_id, position=position)
        async with self._database.read() as connection:
            if (await connection.execute(same.where(*today))).first():
                raise KibitzError("That position has been shared here already today.")
            if await count_rows(connection, *own, *today) >= SHARES_A_DAY:
                raise KibitzError(f"You have shared {SHARES_A_DAY} in a day, which is the limit.")
        exercise = await self._engine.run(partial(posed, moment.anonymous()))
        row = {"server_id": server_id, "channel_id": channel_id, "user_id": member}
        async with self._database.write() as connection:
            if account not in set(await connection.scalars(linked_by(member))):
                account = None
            puzzle_id = await _add(
                connection, exercise, **row, account=account, review_id=review_id
            )
        return await self.get(puzzle_id)

    async def of_the_day(self, server_id: int, channel_id: int, day: date) -> Puzzle:
        """The same one however often it is asked for. Lichess's, if no member's is left to use."""
        here = sa.select(puzzles.c.id).filter_by(server_id=server_id)
        if puzzle_id := await self._database.scalar(here.filter_by(day=day.toordinal())):
            return await self.get(puzzle_id)
        async with self._database.read() as connection:
            card = await _best_card(connection, server_id)
        row = {"server_id": server_id, "channel_id": channel_id, "day": day.toordinal()}
        exercise: AnyExercise
        if card:
            exercise = Exercise.from_json(card.exercise).anonymous()
            row |= {"user_id": card.user_id, "review_id": card.review_id}
        else:
            exercise = await self._lichess.of_the_day()
            if await self._database.scalar(here.filter_by(position=exercise.position)):
                raise SiteError("Lichess has yet to change its daily puzzle.")
        async with self._database.write() as connection:
            puzzle_id = await _add(connection, exercise, **row)
        return await self.get(puzzle_id)

    async def is_given_away_by(self, moment: KeyMoment, review_id: str, server_id: int = 0) -> bool:
        """Whether showing a moment answers an open puzzle from its game, or in that server."""
        near = (puzzles.c.review_id == review_id) | (puzzles.c.server_id == server_id)
        open_now = set(await self._database.scalars(open_positions().where(near)))
        return not open_now.isdisjoint(moment.positions())

    async def note_published(self, server_id: int, moments: Sequence[KeyMoment]) -> None:
        """A digest gives these away, so none of them becomes a puzzle of the day."""
        new = [position for moment in moments for position in moment.positions()]
        async with self._database.write() as connection:
            kept = dict.fromkeys((*new, *await _published(connection, server_id)))
            note = " ".join(list(kept)[:_MOST_PUBLISHED])
            await write_note(connection, about_server(server_id, "published"), note)

    async def note_message(self, puzzle_id: int, channel_id: int, message_id: int) -> None:
        """Its day begins now, however long it could not be posted."""
        async with self._database.write() as connection:
            where = {"channel_id": channel_id, "message_id": message_id, "created_at": now()}
            await connection.execute(puzzles.update().filter_by(id=puzzle_id), where)

    async def withdraw(self, puzzle_id: int, member: int) -> None:
        """Whoever shared it takes it down, or it could not be posted."""
        async with self._database.write() as connection:
            own = puzzles.update().filter_by(id=puzzle_id, user_id=member, day=None)
            # It still counts towards their shares of the day.
            await connection.execute(own, WITHDRAWN | {"user_id": member})
        self.announce(puzzle_id)

    async def get(self, puzzle_id: int) -> Puzzle:
        async with self._database.snapshot() as connection:
            row = await _row(connection, puzzle_id)
            own = participants.select().filter_by(server_id=row.server_id, user_id=row.user_id)
            sharer = None if row.day else (await connection.execute(own)).first()
            proven = await connection.scalars(linked_by(row.user_id).where(accounts.c.is_proven))
            this = solvers.c.puzzle_id == puzzle_id
            if not row.day:  # whoever shared it has seen the answer
                this &= solvers.c.user_id != row.user_id
            named = await _solvers(connection, row.server_id, this)
            in_all = await count_rows(connection, this, _SOLVED)
            table = await _table(connection, row.server_id, row.day) if row.day else []
        return Puzzle(
            row.id,
            row.server_id,
            row.channel_id,
            row.message_id,
            exercise_from(row.exercise) if row.exercise else None,
            date.fromordinal(row.day) if row.day else None,
            sharer.name if sharer else None,
            row.account in set(proven),
            named,
            in_all - len(named),
            table,
        )

    async def table(self, server_id: int, today: date) -> list[Solver]:
        async with self._database.read() as connection:
            return await _table(connection, server_id, today.toordinal())

    async def naming(self, member: int, server_id: int | None = None) -> list[int]:
        """The latest puzzles whose messages may have their name."""
        solved = sa.select(solvers.c.puzzle_id).where(solvers.c.user_id == member, _SOLVED)
        theirs = puzzles.c.id.in_(solved) | (puzzles.c.user_id == member)
        query = (
            sa.select(puzzles.c.id).where(theirs).order_by(puzzles.c.id.desc()).limit(_MOST_REDRAWN)
        )
        query = query.filter_by(server_id=server_id) if server_id else query
        return await self._database.scalars(query)

    def announce(self, *puzzle_ids: int) -> None:
        for puzzle_id in puzzle_ids:
            for subscriber in self._subscribers:
                subscriber(puzzle_id)

    async def open(self, exercise_id: int, member: int) -> SolvingSession:
        own = sa.select(solvers.c.attempt).filter_by(puzzle_id=exercise_id, user_id=member)
        async with self._database.read() as connection:
            row, attempt = await _row(connection, exercise_id), await connection.scalar(own)
        if not row.exercise:
            raise KibitzError(_GONE)
        exercise = exercise_from(row.exercise)
        return SolvingSession(exercise_id, member, exercise, Attempt.from_json(attempt or {}))

    async def save(self, solving: SolvingSession) -> SolvingSession:
        attempt = solving.attempt
        values = {"attempt": attempt.to_json(), "outcome": attempt.outcome, "at": now()}
        async with self._database.read() as connection:
            puzzle = await _row(connection, solving.id)
            is_clean = attempt.outcome is HowSolved.CLEAN
            if is_clean and await _knows(connection, solving.member, puzzle):
                values["outcome"] = HowSolved.HELPED
        async with self._database.write() as connection:
            await _row(connection, solving.id)
            row = {"puzzle_id": solving.id, "user_id": solving.member} | values
            await upsert(connection, solvers, [row], update=list(values))
        if attempt.outcome in (HowSolved.CLEAN, HowSolved.HELPED):
            self.announce(solving.id)
        return solving


async def _row(connection: AsyncConnection, puzzle_id: int) -> Any:
    row = (await connection.execute(puzzles.select().filter_by(id=puzzle_id))).first()
    if row is None:
        raise KibitzError(_GONE)
    return row


async def _knows(connection: AsyncConnection, member: int, puzzle: Any) -> bool:
    """Whether they played its game, or have the position in a review or a card. That is no star."""
    names = linked_by(member)
    named = reviews.c.white_account.in_(names) | reviews.c.black_account.in_(names)
    moves = sa.select(played.c.fingerprint).filter_by(review_id=puzzle.review_id).correlate(None)
    ways = (
        is_own_review(puzzle.review_id or "", member),
        sa.exists().where(reviews.c.id == puzzle.review_id, named),
        sa.exists().where(played.c.user_id == member, played.c.fingerprint.in_(moves)),
        sa.exists().where(cards.c.user_id == member, cards.c.position == puzzle.position),
    )
    if puzzle.user_id == member or await connection.scalar(sa.select(sa.or_(*ways))):
        return True
    asked = sa.select(reviews.c.game).join(readers, readers.c.review_id == reviews.c.id)
    latest = asked.where(readers.c.user_id == member).order_by(reviews.c.used_at.desc())
    games = await connection.scalars(latest.limit(_MOST_REVIEWS))
    return await asyncio.to_thread(pass_through, list(games), {puzzle.position})


async def _published(connection: AsyncConnection, server_id: int) -> list[str]:
    return (await read_note(connection, about_server(server_id, "published")) or "").split()


async def _add(connection: AsyncConnection, exercise: AnyExercise, **row: Any) -> int:
    row |= {"position": exercise.position, "exercise": exercise.to_json(), "created_at": now()}
    row["awaits_reasons"] = isinstance(exercise, Exercise) and exercise.moment.awaits_reasons
    added = await connection.execute(puzzles.insert().values(**row).returning(puzzles.c.id))
    puzzle_id: int = added.scalar_one()
    its_kind = puzzles.c.day.is_not(None) if "day" in row else puzzles.c.day.is_(None)
    latest = sa.select(puzzles.c.id).filter_by(server_id=row["server_id"]).where(its_kind)
    old = list(await connection.scalars(latest.order_by(puzzles.c.id.desc()).offset(MOST_PUZZLES)))
    await connection.execute(solvers.delete().where(solvers.c.puzzle_id.in_(old)))
    await connection.execute(puzzles.delete().where(puzzles.c.id.in_(old)))
    return puzzle_id


async def _best_card(connection: AsyncConnection, server_id: int) -> Any:
    """From whoever has waited longest: of their latest, a combination with one answer."""
    here = puzzles.c.server_id == server_id
    unused = (
        cards_of(cards.c.user_id),
        cards.c.played_id == played.c.id,
        is_theirs_to_give(),
        cards.c.exercise["takes_any_sound_move"].as_boolean().is_not(True),
        cards.c.position.not_in(await _published(connection, server_id)),
        cards.c.position.not_in(open_positions()),
        cards.c.position.not_in(sa.select(puzzles.c.position).where(here)),
    )
    member = participants.c.user_id
    last_day = sa.select(sa.func.max(puzzles.c.day)).where(here, puzzles.c.user_id == member)
    in_line = ids_in(server_id).where(sa.exists().where(cards.c.user_id == member, *unused))
    in_line = in_line.order_by(sa.func.coalesce(last_day.scalar_subquery(), 0), member)
    is_shown = sa.exists().where(
        showings.c.review_id == played.c.review_id, showings.c.place_id == server_id
    )
    own = sa.select(*cards.c["user_id", "exercise"], played.c.review_id, is_shown.label("is_shown"))
    own = own.where(*unused, cards.c.user_id == await connection.scalar(in_line.limit(1)))
    rows = await connection.execute(own.order_by(cards.c.dated.desc()).limit(_CANDIDATES))

    def merit(row: Any) -> tuple[bool, bool, bool]:
        lines = Exercise.from_json(row.exercise).lines
        return not row.is_shown, len(lines[0].moves) > 1, len(lines) == 1

    return max(rows, key=merit, default=None)


async def _solvers(
    connection: AsyncConnection, server_id: int, which: sa.ColumnElement[bool]
) -> list[Solver]:
    named = (participants.c.user_id == solvers.c.user_id) & (participants.c.server_id == server_id)
    # Schema 0004 stored a star for a puzzle's own player too.
    has_a_star = _IS_CLEAN & puzzles.c.user_id.is_distinct_from(solvers.c.user_id)
    query = (
        sa.select(participants.c.name, sa.func.count(), sa.func.count().filter(has_a_star))
        .select_from(solvers.join(puzzles).join(participants, named))
        .where(which, _SOLVED)
        .group_by(participants.c.user_id, participants.c.name)
        .order_by(sa.func.max(solvers.c.at))
    )
    return [Solver(*row) for row in await connection.execute(query)]


async def _table(connection: AsyncConnection, server_id: int, day: int) -> list[Solver]:
    """The most clean solves first, since a menu lets anyone get there in the end."""
    here = sa.select(puzzles.c.id).filter_by(server_id=server_id).correlate(None)
    recent = here.where(puzzles.c.day.between(day - TABLE_DAYS + 1, day))
    found = await _solvers(connection, server_id, solvers.c.puzzle_id.in_(recent))
    return sorted(found, key=lambda solver: (-solver.clean, -solver.solved))
