"""The one interface between reviews and engines, and its implementation on this machine."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from bot.analysis import Analysis, Effort, Line
from bot.engine.budgets import CHECKS, WHILE_THEY_WAIT
from bot.engine.checks import Checks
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
        """With an analysis `given`, Lichess's or ours, keep its scores and add what it lacks."""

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
        progress = AnalysisProgress()

        async def search(
            plan: Plan | Checks, run: Run, places: asyncio.Semaphore, share: float
        ) -> None:
            nonlocal progress
            async with places:
                plan.record(await self.pool.run(partial(_search_run, game, run)))
            watch(progress := replace(progress, done=progress.done + share))

        async def carry_out(plan: Plan | Checks) -> Analysis:
            nonlocal progress
            while current := await asyncio.to_thread(plan.next_pass):
                # Long runs queue a few at a time, so that another game's first look gets in.
                places = asyncio.Semaphore(self.pool.size if current.is_long else len(current.runs))
                share = (current.ends_at - progress.done) / len(current.runs)
                runs = [asyncio.ensure_future(search(plan, r, places, share)) for r in current.runs]
                try:
                    await asyncio.gather(*runs)
                finally:
                    for task in runs:
                        task.cancel()
                if progress.provisional is None and given is None:
                    first_look = replace(plan.analysis(), provisional=True)
                    watch(progress := replace(progress, provisional=first_look))
            return plan.analysis()

        if (scored := given) is None or scored.effort is None:
            searcher = self.pool.searcher
            scored = await carry_out(await asyncio.to_thread(Plan, game, effort, searcher, given))
        # A review from Lichess's scores is stored once, whoever asks and at whatever effort.
        budget = CHECKS[Effort.STANDARD if scored.imported else effort]
        return await carry_out(await asyncio.to_thread(Checks, game, scored, budget))


async def _search_run(game: Game, run: Run, engine: Engine) -> Searched:
    board, unit = game.board(), object()

    async def ask(search: Search) -> Line:
        while len(board.move_stack) > search.ply:
            board.pop()
        for move in game.moves[len(board.move_stack) : search.ply]:
            board.push(move)
        return await engine.search(board, search, unit)

    return await run.search(ask)


async def checked(game: Game, analysis: Analysis, engine: Engine, since: int = 0) -> Analysis:
    """The checks alone, on one engine, for a move that was not part of a game."""
    checks = Checks(game, analysis, WHILE_THEY_WAIT, since)
    while current := await asyncio.to_thread(checks.next_pass):
        for run in current.runs:
            checks.record(await _search_run(game, run, engine))
    return checks.analysis()
