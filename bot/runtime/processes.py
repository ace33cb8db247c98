"""Work whose size a member chooses, done where it costs nobody else: in turns, and on a budget."""

import asyncio
import logging
import multiprocessing.forkserver
import os
import resource
import signal
from collections.abc import AsyncIterator, Callable, Hashable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

import psutil
from pebble import ProcessExpired, concurrent

from bot.errors import KibitzError

SHORT = 6000  # as much as fits in a command. Up to here, a process would cost more than the work

_log = logging.getLogger(__name__)
_T = TypeVar("_T")
_Args = TypeVarTuple("_Args")
_AT_ONCE, _ARRIVING_AT_ONCE = 2, 3
_NICE = 5  # below the bot, above the engines
_WALL_SECONDS_A_CPU_SECOND = 10
# Imported once, by the process that the others are forked from.
_PRELOADED = [
    "bot.cli",
    "bot.runtime.processes",
    "bot.games.examine",
    "bot.club.ratings.replay",
    "bot.imports.read.files",
    "bot.imports.read.sheets.sheet",
    "bot.imports.draft",
    "bot.imports.export.files",
    "bot.openings.repertoire.reader",
]


class Runner(Protocol):
    async def __call__(self, size: int, work: Callable[[*_Args], _T], /, *args: *_Args) -> _T:
        """`size` is about how many bytes it reads. The work and its values must pickle."""


async def in_thread(size: int, work: Callable[[*_Args], _T], /, *args: *_Args) -> _T:
    """The runner for a program that has one user, such as the terminal."""
    return await asyncio.to_thread(work, *args)


class Turns:
    """So many at once for each key, first come first served."""

    def __init__(self, each: int = 1) -> None:
        self._each = each
        self._lines = WeakValueDictionary[Hashable, asyncio.Semaphore]()

    def of(self, key: Hashable) -> asyncio.Semaphore:
        return self._lines.setdefault(key, asyncio.Semaphore(self._each))


class _Lane:
    """Each payer has one place in line, so one who sends much only waits longer."""

    def __init__(self) -> None:
        self._own, self._shared = Turns(), asyncio.Semaphore(_AT_ONCE)

    @asynccontextmanager
    async def turn(self, payers: Sequence[int]) -> AsyncIterator[None]:
        async with AsyncExitStack() as places:
            for place in (*map(self._own.of, payers), self._shared):
                await places.enter_async_context(place)
            yield


@dataclass(frozen=True)
class _Budget:
    seconds: int  # of CPU, so that a busy host refuses nothing more than an idle one
    megabytes: int


_MOST_SMALL_BYTES = 200_000
_SMALL, _LARGE = _Budget(10, 200), _Budget(180, 500)


class Processes:
    def __init__(self, idle_seconds: float = 0) -> None:
        """The process that the others are forked from stops when idle for that long. 0: never."""
        self._idle_seconds, self._at_work = idle_seconds, 0
        self._rest: asyncio.TimerHandle | None = None
        # Small work has a lane of its own, so that it never waits for large.
        self._threads, self._small, self._large = _Lane(), _Lane(), _Lane()
        self._arriving = Turns(_ARRIVING_AT_ONCE)
        self._context = multiprocessing.get_context("forkserver")
        self._context.set_forkserver_preload(_PRELOADED)

    def admitting(self, member: int) -> asyncio.Semaphore:
        """Hold this while fetching and keeping a member's input, so that none piles up."""
        return self._arriving.of(member)

    def charged_to(self, *payers: int) -> Runner:
        """The id of a member, of a server, or of both in that order."""

        async def run(size: int, work: Callable[[*_Args], _T], /, *args: *_Args) -> _T:
            if size <= SHORT:
                async with self._threads.turn(payers):
                    return await asyncio.to_thread(work, *args)
            is_small = size <= _MOST_SMALL_BYTES
            async with (self._small if is_small else self._large).turn(payers):
                with self._awake():
                    result: _T = await self._apart(_SMALL if is_small else _LARGE, work, args)
            return result

        return run

    def close(self) -> None:
        self._idle_seconds = 0
        if self._rest:
            self._rest.cancel()

    @contextmanager
    def _awake(self) -> Iterator[None]:
        self._at_work += 1
        if self._rest:
            self._rest.cancel()
        try:
            yield
        finally:
            self._at_work -= 1
            if self._idle_seconds and not self._at_work:
                self._rest = asyncio.get_running_loop().call_later(self._idle_seconds, _stop_forker)

    async def _apart(self, budget: _Budget, work: Callable[..., Any], args: tuple[Any, ...]) -> Any:
        """In a process of its own, which takes all its memory with it when it ends."""
        timeout = budget.seconds * _WALL_SECONDS_A_CPU_SECOND
        # Pebble's types call this mp_context, which it ignores, forking the whole bot.
        options: dict[str, Any] = {"timeout": timeout, "context": self._context}
        start = concurrent.process(**options)(_within)
        starting = asyncio.ensure_future(asyncio.to_thread(start, budget, work, args))
        try:
            return await asyncio.wrap_future(await asyncio.shield(starting))
        except asyncio.CancelledError:
            starting.add_done_callback(_stop_once_started)
            raise
        except (ProcessExpired, TimeoutError, MemoryError) as error:
            _log.warning("%s went over its budget: %r", work.__qualname__, error)
            raise KibitzError(
                f"That takes more than the {budget.seconds} seconds or {budget.megabytes} MB that "
                "I allow for its size, so nothing was done. Send it in smaller parts."
            ) from None


def _stop_forker() -> None:
    """It holds 50 MB. Python starts it again when needed, but has no public way to stop it."""
    multiprocessing.forkserver._forkserver._stop()  # type: ignore[attr-defined]  # noqa: SLF001


def _stop_once_started(starting: asyncio.Future[Any]) -> None:
    if not (starting.cancelled() or starting.exception()):
        starting.result().cancel()


def _within(budget: _Budget, work: Callable[..., _T], args: tuple[Any, ...]) -> _T:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a handler in Python would wait for the work
    os.nice(_NICE)
    resource.setrlimit(resource.RLIMIT_CPU, (budget.seconds, budget.seconds))
    most = psutil.Process().memory_info().vms + budget.megabytes * 10**6
    with suppress(ValueError, OSError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (most, most))
    return work(*args)
