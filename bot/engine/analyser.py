"""The one interface between reviews and engines, and its implementation on this machine."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from bot.analysis import Analysis, Effort
from bot.engine.plan import Plan, split_into_runs
from bot.engine.pool import EnginePool
from bot.engine.process import Engine, Search
from bot.games.game import Game

GAMES_A_POOL = 2  # one fills the engines that the other leaves idle between passes


@dataclass(frozen=True)
class AnalysisProgress:
    done: float = 0  # from 0 to 1
    provisional: Analysis | None = None


Watcher = Callable[[AnalysisProgress], None]


class Analyser(Protocol):
    @property
    def capacity(self) -> int:
        """How many games it is worth giving it at once."""

    async def engine_name(self) -> str:
        """Raises EngineError if there is no engine."""

    async def analyse(
        self, game: Game, effort: Effort, watch: Watcher, given: Analysis | None = None
    ) -> Analysis:
        """With Lichess's analysis `given`, keep its scores and add the lines that it lacks."""

    async def close(self) -> None: ...


class LocalAnalyser:
    capacity = GAMES_A_POOL

    def __init__(self, pool: EnginePool) -> None:
        self.pool = pool

    async def engine_name(self) -> str:
        await self.pool.start()
        return self.pool.name

    async def close(self) -> None:
        await self.pool.close()

    async def analyse(
        self, game: Game, effort: Effort, watch: Watcher, given: Analysis | None = None
    ) -> Analysis:
        plan = await asyncio.to_thread(Plan, game, effort, await self.engine_name(), given)
        abandoned, provisional = asyncio.Event(), None

        async def search_run(run: Sequence[Search], engine: Engine) -> None:
            # Each run starts on an empty hash, so its scores do not depend on the pool's load.
            board, unit = game.board(run[0].ply), object()
            for search in run:
                if abandoned.is_set():
                    return
                while len(board.move_stack) > search.ply:
                    board.pop()
                plan.record(search, await engine.search(board, search, unit))
                watch(AnalysisProgress(plan.done, provisional))

        while searches := await asyncio.to_thread(plan.next_pass):
            runs = [self.pool.run(partial(search_run, run)) for run in split_into_runs(searches)]
            waiting = asyncio.gather(*map(asyncio.ensure_future, runs))
            try:
                await waiting
            except BaseException:
                abandoned.set()
                raise
            if provisional is None and given is None:
                provisional = plan.analysis(provisional=True)
        return plan.analysis()
