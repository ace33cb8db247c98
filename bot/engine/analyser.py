"""The one interface between reviews and engines, and its implementation on this machine."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from bot.analysis import Analysis, Effort, Line
from bot.engine.plan import Plan
from bot.engine.pool import EnginePool
from bot.engine.process import Engine, Search
from bot.engine.runs import Run, Searched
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
        """As its analyses credit it. Raises EngineError if there is no engine."""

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
        return self.pool.searcher.credit

    async def close(self) -> None:
        await self.pool.close()

    async def analyse(
        self, game: Game, effort: Effort, watch: Watcher, given: Analysis | None = None
    ) -> Analysis:
        await self.pool.start()
        plan = await asyncio.to_thread(Plan, game, effort, self.pool.searcher, given)
        progress = AnalysisProgress()

        async def search(run: Run, places: asyncio.Semaphore, share: float) -> None:
            nonlocal progress
            async with places:
                plan.record(await self.pool.run(partial(_search_run, game, run)))
            watch(progress := replace(progress, done=progress.done + share))

        while current := await asyncio.to_thread(plan.next_pass):
            # Long runs join the line a few at a time, so that another game's first look gets in.
            places = asyncio.Semaphore(self.pool.size if current.is_long else len(current.runs))
            share = (current.ends_at - progress.done) / len(current.runs)
            searching = [asyncio.ensure_future(search(run, places, share)) for run in current.runs]
            try:
                await asyncio.gather(*searching)
            finally:
                for task in searching:
                    task.cancel()
            if progress.provisional is None and given is None:
                watch(progress := replace(progress, provisional=plan.analysis(provisional=True)))
        return plan.analysis()


async def _search_run(game: Game, run: Run, engine: Engine) -> Searched:
    board, unit = game.board(), object()

    async def ask(search: Search) -> Line:
        while len(board.move_stack) > search.ply:
            board.pop()
        for move in game.moves[len(board.move_stack) : search.ply]:
            board.push(move)
        return await engine.search(board, search, unit)

    return await run.search(ask)
