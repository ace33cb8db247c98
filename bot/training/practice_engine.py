"""Grade a member's own move, and answer it at a chosen strength."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

import chess

from bot.analysis import Line
from bot.engine.budgets import Searcher
from bot.engine.pool import EnginePool
from bot.engine.process import Engine, Search
from bot.runtime.idle_time import IdleTime
from bot.scoring.chances import seen_by
from bot.scoring.labels import ERRORS, Label, MoveFacts, Scheme, label

STRENGTHS = range(800, 3201, 200)
_T = TypeVar("_T")
_NODES, _DEPTH = 250_000, 13
_AS_GOOD = 2  # points of win percent, which is about the noise of the search


@dataclass(frozen=True)
class Grade:
    label: Label
    is_right: bool
    played: Line
    best: Line


class PracticeEngine:
    """Its searches go ahead of whole games, but never take more than half of the engines."""

    def __init__(self, pool: EnginePool, idle_time: IdleTime) -> None:
        self._pool, self._idle_time = pool, idle_time
        self._turn = asyncio.Semaphore(max(1, pool.size // 2))

    @property
    def searcher(self) -> Searcher:
        return self._pool.searcher

    async def grade(
        self,
        board: chess.Board,
        move: chess.Move,
        known: Line | None = None,
        scheme: Scheme = Scheme.CHESSCOM,
        rating: int | None = None,
    ) -> Grade:
        """`known` is the review's best line. A move that scores as well as that is right."""
        if known and known.moves[0] == move:
            return Grade(Label.BEST, True, known, known)

        async def compare(engine: Engine) -> tuple[Line, Line]:
            async def search(only: chess.Move | None) -> Line:
                return await engine.search(board, Search(0, _NODES, _DEPTH, only=only), object())

            best = await search(known.moves[0] if known else None)
            return best if best.moves[0] == move else await search(move), best

        played, best = await self.run(compare)
        # The review's score is the one that the member sees, so this search may not raise the bar.
        bar = min(seen_by(board.turn, line.score) for line in (best, known or best))
        is_best = played is best or board.gives_checkmate(move)
        facts = MoveFacts(bar, seen_by(board.turn, played.score), is_best, rating=rating)
        spoils_a_mate = facts.allows_mate or facts.misses_mate
        verdict = label(Scheme.LICHESS if spoils_a_mate else scheme, facts)
        is_right = facts.is_best or (facts.points_lost < _AS_GOOD and not spoils_a_mate)
        if is_right or verdict not in ERRORS:
            verdict = label(Scheme.CHESSCOM, facts) if scheme is Scheme.CHESSCOM else None
        return Grade(verdict or Label.GOOD, is_right, played, best)

    async def best_move(self, board: chess.Board) -> chess.Move:
        """The one that `grade` would call best."""
        search = Search(0, _NODES, _DEPTH)
        return (await self.run(lambda engine: engine.search(board, search, object()))).moves[0]

    async def reply(self, board: chess.Board, rating: int) -> chess.Move:
        return await self.run(lambda engine: engine.play(board, rating))

    async def run(self, searches: Callable[[Engine], Awaitable[_T]]) -> _T:
        """For a member who is waiting."""
        with self._idle_time.busy():
            async with self._turn:
                return await self._pool.run(searches, urgent=True)

    async def run_when_idle(self, searches: Callable[[Engine], Awaitable[_T]]) -> _T:
        return await self._idle_time.run(lambda _: self._pool.run(searches))

    async def check_engine(self) -> None:
        """Raises EngineError unless the start position can be searched."""
        await self._pool.run(lambda engine: engine.search(chess.Board(), Search(0, 1), object()))

    async def calibrated(self) -> range:
        """The ratings that the engine itself can be set to. Others are nominal."""
        await self._pool.start()
        return self._pool.ratings
