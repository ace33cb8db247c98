"""Explaining again, in idle time, what was stored before its reasons had been checked."""

import asyncio
import logging
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis import Effort
from bot.errors import EngineError
from bot.games.game import Game
from bot.review.build import build_review
from bot.review.reviewer import Request
from bot.review.service import ReviewService
from bot.review.store import ReviewStore, StoredReview, stored_review
from bot.storage.database import Database, StorageError
from bot.storage.tables import cards, mistakes, played, puzzles, reviews
from bot.tactics.praise import is_hard_to_find
from bot.training.exercises import Exercise
from bot.training.figures import SCHEME, GameSummary, summarise
from bot.training.key_moments import KeyMoment
from bot.training.practice_engine import PracticeEngine
from bot.training.record import with_moves

_log = logging.getLogger(__name__)


class FreshReasons:
    """Only explanations change. Rows keep their ids, and cards their answers and their history."""

    def __init__(
        self, database: Database, store: ReviewStore, service: ReviewService, engine: PracticeEngine
    ) -> None:
        self._database, self._store, self._service, self._engine = database, store, service, engine
        self._working = asyncio.Lock()

    async def step(self) -> bool:
        """The latest first. False if nothing is waiting."""
        if self._working.locked():
            return False
        async with self._working:
            for table in (played, cards, puzzles):
                latest = table.select().where(table.c.awaits_reasons).order_by(table.c.id.desc())
                if row := (await self._database.fetch(latest.limit(1))).first():
                    await self._settle(table, row)
                    return True
        return False

    async def _settle(self, table: sa.Table, row: Any) -> None:
        try:
            await (self._game(row) if table is played else self._exercise(table, row))
        except Exception as error:
            # If other positions can be searched, this one is at fault, and must not block them.
            await self._engine.check_engine()
            if isinstance(error, StorageError):
                raise
            is_a_bug = not isinstance(error, EngineError)
            _log.warning("A position keeps its old explanation: %s", error, exc_info=is_a_bug)
            await self._database.execute(_settled(table, row))

    async def _game(self, game: Any) -> None:
        """From its review, so that both say the same. Without one, each position by itself."""
        summary = await self._summary(game)
        fresh = {moment.ply: moment for _, moment in summary.mistakes} if summary else {}
        own = sa.select(mistakes.c.moment).filter_by(played_id=game.id)
        for (stored,) in (await self._database.fetch(own)).all():
            if (old := KeyMoment.from_json(stored)).ply not in fresh:
                fresh[old.ply] = await self._alone(old, game.user_id)
        best_move = summary.best_move if summary else await self._still_best(game)
        if best_move:
            best_move["moment"] = KeyMoment.from_json(best_move["moment"]).anonymous().to_json()
        async with self._database.write() as connection:
            # It may have been replaced by a deeper review, or erased, meanwhile.
            same = (played.c.id == game.id, played.c.review_id == game.review_id)
            query = sa.select(played.c.figures).where(*same, played.c.awaits_reasons)
            if (figures := await connection.scalar(query)) is None:
                return
            values = {"best_move": best_move} | (with_moves(figures, summary) if summary else {})
            await connection.execute(_settled(played, game), values)
            await _pass_on(connection, game.id, fresh)

    async def _summary(self, game: Any) -> GameSummary | None:
        query = reviews.select().filter_by(id=game.review_id)
        if (row := (await self._database.fetch(query)).first()) is None:
            return None
        stored = await asyncio.to_thread(stored_review, row)
        if not stored.analysis.is_checked:
            request = Request(
                stored.game, stored.analysis.effort or Effort.QUICK, SCHEME, stored.analysis
            )
            analysis = await self._service.analyse_when_idle(request, game.user_id)
            stored = await self._store.add_checks(StoredReview(stored.id, stored.game, analysis))
        return await asyncio.to_thread(summarise, stored, game.figures["is_white"])

    async def _still_best(self, game: Any) -> dict[str, Any]:
        if not game.best_move:
            return {}
        old = KeyMoment.from_json(game.best_move["moment"])
        if not is_hard_to_find(old.board(), old.move):
            return {}
        return {**game.best_move, "moment": (await self._alone(old, game.user_id)).to_json()}

    async def _exercise(self, table: sa.Table, row: Any) -> None:
        fresh = None
        if row.exercise:  # a puzzle that was taken down has none
            fresh = await self._alone(Exercise.from_json(row.exercise).moment, row.user_id or 0)
        async with self._database.write() as connection:
            await connection.execute(_settled(table, row))
            query = sa.select(table.c.id, table.c.exercise).filter_by(id=row.id)
            if (
                fresh
                and (current := (await connection.execute(query)).first())
                and current.exercise
            ):
                await _reword(connection, table, current, fresh)

    async def _alone(self, moment: KeyMoment, member: int) -> KeyMoment:
        board = moment.board()
        game = Game((*board.move_stack, moment.move), fen=moment.fen, chess960=moment.chess960)
        analysis = await self._service.analyse_when_idle(
            Request(game, Effort.STANDARD, SCHEME), member
        )
        review = await asyncio.to_thread(build_review, game, analysis, SCHEME)
        return moment.explained_as(KeyMoment.of(review, review.moves[-1]))


def _settled(table: sa.Table, row: Any) -> sa.Update:
    return table.update().filter_by(id=row.id).values(awaits_reasons=False)


async def _pass_on(
    connection: AsyncConnection, played_id: int, fresh: dict[int, KeyMoment]
) -> None:
    """To a game's mistakes and cards. They are read afresh, as a name may have been erased."""
    for row in (await connection.execute(mistakes.select().filter_by(played_id=played_id))).all():
        moment = KeyMoment.from_json(row.moment)
        moment = moment.explained_as(fresh[moment.ply]) if moment.ply in fresh else moment
        values = {"kind": moment.kind, "is_missed": moment.is_missed, "moment": moment.to_json()}
        await connection.execute(mistakes.update().filter_by(id=row.id), values)
    waiting = cards.select().filter_by(played_id=played_id, awaits_reasons=True)
    for row in (await connection.execute(waiting)).all():
        old = Exercise.from_json(row.exercise).moment
        if (new := fresh.get(old.ply)) and (new.fen, new.played) == (old.fen, old.played):
            await connection.execute(_settled(cards, row))
            await _reword(connection, cards, row, new)


async def _reword(connection: AsyncConnection, table: sa.Table, row: Any, fresh: KeyMoment) -> None:
    exercise = Exercise.from_json(row.exercise)
    exercise = replace(exercise, moment=exercise.moment.explained_as(fresh)).in_agreement()
    values: dict[str, Any] = {"exercise": exercise.to_json()}
    if table is cards:
        values |= {"kind": exercise.moment.kind, "is_missed": exercise.moment.is_missed}
    await connection.execute(table.update().filter_by(id=row.id), values)
