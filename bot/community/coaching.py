"""A student lets a coach see their progress in one server, and set them positions."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import Annotated

import sqlalchemy as sa
from pydantic import Field, PlainSerializer, PlainValidator
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club.ledger.ledger import Ledger
from bot.club.values import Member
from bot.errors import KibitzError
from bot.openings.repertoire.store import release_parts
from bot.storage.database import upsert
from bot.storage.drafts import DraftStore
from bot.storage.tables import assignments, cards, coaches, now, repertoire_parts
from bot.training.deck import CardSource, add_card, trim_deck
from bot.training.exercises import Exercise, confirmed
from bot.training.key_moments import KeyMoment
from bot.training.practice_engine import PracticeEngine
from bot.training.solving import HowSolved

MOST_COACHES, MOST_STUDENTS = 3, 100
MOST_ASSIGNMENTS = 50  # from one coach to one student
_OFF = "Coaching is off in this server. An organiser can turn it on with /club together."


class Aim(StrEnum):
    """What a student is to do about a move."""

    PUNISH = "punish"
    IMPROVE = "improve"
    FIND = "find"

    @classmethod
    def of(cls, exercise: Exercise) -> "Aim":
        if exercise.is_punishment:
            return cls.PUNISH
        return cls.IMPROVE if exercise.moment.is_error else cls.FIND

    @classmethod
    def _missing_(cls, value: object) -> "Aim | None":
        """As earlier releases stored it."""
        return {"Punish": cls.PUNISH, "Better than": cls.IMPROVE, "Find": cls.FIND}.get(str(value))


@dataclass(frozen=True)
class Assignment:
    aim: Aim
    move: str  # such as "18…Qd7??"
    outcomes: Sequence[tuple[str, HowSolved | None]]  # by the student's name


@dataclass(frozen=True)
class _AssignmentDraft:
    exercise: Annotated[
        Exercise,
        PlainValidator(Exercise.from_json),
        PlainSerializer(Exercise.to_json),
        Field(alias="assignment"),
    ]
    review_id: str = ""


class Coaching:
    def __init__(self, ledger: Ledger, drafts: DraftStore, engine: PracticeEngine) -> None:
        self._ledger, self._database = ledger, ledger.database
        self._drafts, self._engine = drafts, engine

    async def require_on(self, server_id: int) -> None:
        if not (await self._ledger.settings(server_id)).coaching:
            raise KibitzError(_OFF)

    async def allow(self, server_id: int, student: Member, coach: Member) -> None:
        await self.require_on(server_id)
        if student.id == coach.id:
            raise KibitzError("You see your own games with /progress. Name another member.")
        row = {"server_id": server_id, "user_id": student.id, "coach_id": coach.id}
        names = {"name": student.name, "coach_name": coach.name}
        count = sa.select(sa.func.count()).select_from(coaches).filter_by(server_id=server_id)
        async with self._database.write() as connection:
            await upsert(connection, coaches, [row | names], update=list(names))
            if (await connection.scalar(count.filter_by(user_id=student.id)) or 0) > MOST_COACHES:
                raise KibitzError(f"You have {MOST_COACHES} coaches here. Take one back in /coach.")
            if (await connection.scalar(count.filter_by(coach_id=coach.id)) or 0) > MOST_STUDENTS:
                raise KibitzError(f"{coach.name} has {MOST_STUDENTS} students, which is the limit.")

    async def end(self, server_id: int, student: int, coach: int) -> None:
        """The student keeps the cards and the repertoire that were set."""
        pair = {"server_id": server_id, "user_id": student, "coach_id": coach}
        async with self._database.write() as connection:
            for table in (assignments, coaches):
                await connection.execute(table.delete().filter_by(**pair))
            theirs = (repertoire_parts.c[key] == value for key, value in pair.items())
            await release_parts(connection, sa.and_(*theirs))

    async def pairs(self, server_id: int) -> dict[tuple[int, int], str]:
        """For organisers: who coaches whom, by student and coach."""
        query = coaches.select().filter_by(server_id=server_id).order_by("coach_name", "name")
        rows = await self._database.fetch(query)
        return {(row.user_id, row.coach_id): f"{row.coach_name} coaches {row.name}" for row in rows}

    async def coaches_of(self, server_id: int, student: int) -> dict[int, str]:
        query = coaches.select().filter_by(server_id=server_id, user_id=student)
        return {row.coach_id: row.coach_name for row in await self._database.fetch(query)}

    async def students_of(self, server_id: int, coach: int) -> dict[int, str]:
        """Nobody while coaching is off."""
        if not (await self._ledger.settings(server_id)).coaching:
            return {}
        async with self._database.read() as connection:
            return await _students(connection, server_id, coach)

    async def student_name(self, server_id: int, coach: int, student: int) -> str:
        """Raises unless the coach may see their progress at this moment."""
        await self.require_on(server_id)
        if (name := (await self.students_of(server_id, coach)).get(student)) is None:
            raise KibitzError(
                "Only a member's coach can see their progress. They can name you with /coach."
            )
        return name

    async def prepare(
        self, server_id: int, coach: int, moment: KeyMoment, review_id: str
    ) -> tuple[str, Exercise]:
        """Returns a draft's id for `assign`. It has no names, since it may be another student's."""
        if not await self.students_of(server_id, coach):
            raise KibitzError("You have no students here. Each can name you with /coach.")
        if (exercise := await self._engine.run(partial(confirmed, moment.anonymous()))) is None:
            raise KibitzError(
                "A deeper search finds no clear answer here, so it would make an unfair exercise. "
                "Try another position."
            )
        return await self._drafts.put(coach, _AssignmentDraft(exercise, review_id)), exercise

    async def review_behind(self, coach: int, draft_id: str) -> str:
        return (await self._drafts.get(_AssignmentDraft, draft_id, coach)).review_id

    async def assign(
        self, server_id: int, coach: int, draft_id: str, chosen: Collection[int] | None
    ) -> list[str]:
        """With None, to all their students. Returns the names of those who got it."""
        await self.require_on(server_id)
        exercise = (await self._drafts.get(_AssignmentDraft, draft_id, coach)).exercise
        source = CardSource(now())
        # The card may be from the student's own game, so it does not say what the coach set.
        title = f"{Aim.of(exercise)} {exercise.moment.written}"
        values = {"title": title, "at": now(), "outcome": None}
        async with self._database.write() as connection:
            students = await _students(connection, server_id, coach)
            wanted = [student for student in students if chosen is None or student in chosen]
            for student in wanted:
                pair = {"server_id": server_id, "coach_id": coach, "user_id": student}
                card = {"card_id": await add_card(connection, student, exercise, source)}
                await upsert(connection, assignments, [pair | card | values], update=list(values))
                own = sa.select(assignments.c.card_id).filter_by(**pair).correlate(None)
                old = own.order_by(assignments.c.at.desc()).offset(MOST_ASSIGNMENTS)
                surplus = assignments.delete().filter_by(**pair)
                await connection.execute(surplus.where(assignments.c.card_id.in_(old)))
                await trim_deck(connection, student)
        if not wanted:
            raise KibitzError("None of those is your student any more.")
        return [students[student] for student in wanted]

    async def assigned_by(self, server_id: int, coach: int) -> list[Assignment]:
        """The latest first."""
        students = await self.students_of(server_id, coach)
        query = sa.select(assignments, cards.c.position).join(cards)
        query = query.where(assignments.c.server_id == server_id, assignments.c.coach_id == coach)
        grouped = defaultdict[tuple[str, Aim, str], list[tuple[str, HowSolved | None]]](list)
        async with self._database.read() as connection:
            for row in await connection.execute(query.order_by(assignments.c.at.desc())):
                if name := students.get(row.user_id):
                    outcome = HowSolved(row.outcome) if row.outcome else None
                    aim, _, move = row.title.rpartition(" ")
                    grouped[row.position, Aim(aim), move].append((name, outcome))
        return [Assignment(aim, move, outcomes) for (_, aim, move), outcomes in grouped.items()]


async def _students(connection: AsyncConnection, server_id: int, coach: int) -> dict[int, str]:
    query = coaches.select().filter_by(server_id=server_id, coach_id=coach)
    rows = await connection.execute(query.order_by(sa.func.lower(coaches.c.name)))
    return {row.user_id: row.name for row in rows}
