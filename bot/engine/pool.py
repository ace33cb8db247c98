"""Processes of the best engine here. They take work in turn, and rest when there is none."""

import asyncio
import itertools
import logging
import os
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

import chess

from bot.config import EngineSettings
from bot.engine.budgets import Searcher
from bot.engine.host import NOT_INSTALLED, engines_that_fit, find_engine, installed_engines
from bot.engine.process import Engine, Search
from bot.errors import EngineError
from bot.runtime.tasks import Tasks

_log = logging.getLogger(__name__)
_T = TypeVar("_T")
_ATTEMPTS = 3
_INTERRUPTIONS = 2  # of one piece of work, so that a single engine still gets games done
_IDLE_CHECK_SECONDS = 2
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 15
_FIX = "Point engine.path at Stockfish."


@dataclass(order=True)
class _Work:
    rank: tuple[bool, int]
    do: Callable[[Engine], Awaitable[Any]] = field(compare=False)
    done: asyncio.Future[Any] = field(compare=False)
    attempts: int = field(default=0, compare=False)
    interruptions: int = field(default=0, compare=False)

    @property
    def may_give_way(self) -> bool:
        return self.rank[0] and self.interruptions < _INTERRUPTIONS


class EnginePool:
    def __init__(self, settings: EngineSettings) -> None:
        self._settings = settings
        self.size = settings.processes or engines_that_fit(settings.hash_mb)
        self.name, self.path, self.ratings = "", "", range(0)
        self.passed_over: list[str] = []  # why each preferred binary is not in use
        self.replaced, self._has_failed = 0, False
        self._engines: list[Engine | None] = []
        self._waiting = asyncio.PriorityQueue[_Work]()
        self._in_hand: dict[asyncio.Future[None], _Work] = {}  # by what stops it, oldest first
        self._tickets = itertools.count()
        self._tasks = Tasks()
        self._starting = asyncio.Lock()
        self._callers, self._last_needed = 0, 0.0
        self._awake = asyncio.Event()

    async def start(self) -> None:
        """Choose the engine and start it, the first time. Raises EngineError with the fix."""
        async with self._starting:
            if self._engines:
                return
            self.path, first, self.passed_over = await _start_best_engine(self._settings)
            for problem in self.passed_over:
                _log.warning("%s. Using %s instead.", problem, self.path)
            self.name, self.ratings = first.name, first.ratings
            self._engines = [first] + [None] * (self.size - 1)
            self._wake()
            for index in range(self.size):
                self._tasks.start(self._serve(index))

    async def close(self) -> None:
        await self._tasks.close()
        await asyncio.gather(*(engine.kill() for engine in self._engines if engine))
        self._engines = []
        while not self._waiting.empty():
            self._waiting.get_nowait().done.cancel()

    @property
    def searcher(self) -> Searcher:
        return Searcher(self.name, self._settings.nodes_percent)

    @property
    def pids(self) -> list[int]:
        return [engine.pid for engine in self._engines if engine and engine.alive]

    @property
    def is_well(self) -> bool:
        """Some engine is alive, or the last one was started without trouble."""
        return bool(self.pids) or not self._has_failed

    async def run(self, do: Callable[[Engine], Awaitable[_T]], *, urgent: bool = False) -> _T:
        """Give `do` an engine to itself. It starts again if that fails, or goes to urgent work."""
        await self.start()
        done: asyncio.Future[_T] = asyncio.get_running_loop().create_future()
        self._waiting.put_nowait(_Work((not urgent, next(self._tickets)), do, done))
        if urgent:
            self._make_room()
        self._callers += 1
        self._wake()
        try:
            return await done
        finally:
            self._callers -= 1
            self._last_needed = time.monotonic()

    def _make_room(self) -> None:
        """The work that began last has least to lose."""
        stops = [stop for stop, work in self._in_hand.items() if work.may_give_way]
        if stops and len(self._in_hand) == self.size:
            stops[-1].cancel()

    def _wake(self) -> None:
        self._last_needed = time.monotonic()
        self._awake.set()

    async def _rest_if_idle(self, index: int) -> None:
        """An engine holds more memory than the whole bot. A failing one is tried until it works."""
        longest = self._settings.idle_seconds
        is_idle = not self._callers and 0 < longest < time.monotonic() - self._last_needed
        if is_idle and (engine := self._engines[index]):
            self._awake.clear()
            await engine.kill()
            self._engines[index] = None
            await self._awake.wait()

    async def _serve(self, index: int) -> None:
        pause = _FIRST_PAUSE
        while True:
            work = None
            try:
                await self._rest_if_idle(index)
                await self._engine(index)
                # Wakes now and then, to replace an engine that died while idle.
                with suppress(TimeoutError):
                    async with asyncio.timeout(_IDLE_CHECK_SECONDS):
                        work = await self._waiting.get()
                if work and not work.done.done():
                    await self._attempt(work, await self._engine(index))
                    pause = _FIRST_PAUSE
            except EngineError as error:
                _log.warning("Replacing an engine in %.1f s: %s", pause, error)
                self._has_failed = True
                self._give_up_or_retry(work or self._stranded(), error)
                await self._discard(index)
                await asyncio.sleep(pause * random.uniform(1, 1.5))
                pause = min(pause * 2, _LONGEST_PAUSE)
            except asyncio.CancelledError:
                if work:
                    work.done.cancel()
                raise

    async def _attempt(self, work: _Work, engine: Engine) -> None:
        # A caller who leaves has the engine told to stop: cancelling could desynchronise it.
        self._in_hand[stop := asyncio.Future[None]()] = work
        work.done.add_done_callback(lambda _: stop.cancel())
        try:
            with engine.working_for(stop):
                result = await work.do(engine)
        except EngineError:
            raise
        except Exception as error:
            if work.done.done():
                return
            if stop.cancelled():
                work.interruptions += 1
                self._waiting.put_nowait(work)
            else:
                work.done.set_exception(error)
        else:
            if not work.done.done():
                work.done.set_result(result)
        finally:
            del self._in_hand[stop]

    async def _engine(self, index: int) -> Engine:
        if (engine := self._engines[index]) is None or not engine.alive:
            await self._discard(index)
            engine = self._engines[index] = await Engine.start(self.path, self._settings)
            # The binary may have been upgraded since the last one was started.
            self.name, self.ratings, self._has_failed = engine.name, engine.ratings, False
        return engine

    async def _discard(self, index: int) -> None:
        if engine := self._engines[index]:
            await engine.kill()
            self._engines[index] = None
            self.replaced += 1

    def _stranded(self) -> _Work | None:
        """Work to charge for a failed start, so that nobody waits for ever on an empty pool."""
        return None if self.pids or self._waiting.empty() else self._waiting.get_nowait()

    def _give_up_or_retry(self, work: _Work | None, cause: EngineError) -> None:
        if work is None or work.done.done():
            return
        work.attempts += 1
        if work.attempts < _ATTEMPTS:
            self._waiting.put_nowait(work)
            return
        error = EngineError(
            "The engine kept failing on this game. Try again later; if other games fail too, "
            "the host should run kibitz doctor."
        )
        error.__cause__ = cause
        work.done.set_exception(error)


async def _start_best_engine(settings: EngineSettings) -> tuple[str, Engine, list[str]]:
    """Its path, the running engine, and what is wrong with each binary that came before it."""
    if settings.path:
        path = find_engine(settings.path)
        try:
            return path, await Engine.start(path, settings), []
        except EngineError as error:
            raise EngineError(f"{error}. {_FIX}") from error
    problems = list[str]()
    for path in installed_engines():
        try:
            return path, await _tried(path, settings), problems
        except EngineError as error:
            problems.append(str(error))
    raise EngineError(". ".join([*problems, _FIX]) if problems else NOT_INSTALLED)


async def _tried(path: str, settings: EngineSettings) -> Engine:
    """A build for another CPU may start well, and die only when it evaluates a position."""
    if not os.access(path, os.X_OK):
        raise EngineError(f"{path} is not executable (chmod +x)")
    engine = await Engine.start(path, settings)
    try:
        await engine.search(chess.Board(), Search(0, 1000), object())
    except BaseException as error:
        await engine.kill()
        if isinstance(error, EngineError):
            raise EngineError(f"{path}: {error}") from error
        raise
    return engine
