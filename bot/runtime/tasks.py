"""Background tasks that have an owner: failures are logged, and closing waits for them all."""

import asyncio
import ctypes
import gc
import logging
import platform
import sys
import time
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

_log = logging.getLogger(__name__)
_M_MMAP_THRESHOLD = -3


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._ended)
        return task

    async def close(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            _log.error("A background task failed", exc_info=error)


class Spacing:
    """Spreads out work that arrives all at once. Nothing is held while the work runs."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._line, self._last = seconds, asyncio.Lock(), 0.0

    async def wait(self) -> None:
        async with self._line:
            await asyncio.sleep(self._last + self._seconds - time.monotonic())
            self._last = time.monotonic()


class CatchUp:
    """Does a job for each key that has changed: once for a burst, and one run at a time."""

    def __init__(self, job: Callable[[int], Awaitable[None]], settle_seconds: float) -> None:
        self._job, self._settle_seconds, self._tasks = job, settle_seconds, Tasks()
        self._stale: set[int] = set()
        self._working: set[int] = set()

    def changed(self, key: int) -> None:
        self._stale.add(key)
        if key not in self._working:
            self._working.add(key)
            self._tasks.start(self._work(key))

    async def close(self) -> None:
        await self._tasks.close()

    async def _work(self, key: int) -> None:
        try:
            while key in self._stale:
                await asyncio.sleep(self._settle_seconds)
                self._stale.remove(key)
                await self._job(key)
        finally:
            self._working.remove(key)


def favour_the_event_loop() -> None:
    """Threads that draw, parse or replay must hand the interpreter back to the loop quickly."""
    sys.setswitchinterval(0.0005)
    # A replay makes many small tuples, and each full collection that they set off stops everything.
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)


def hand_back_large_blocks() -> None:
    """Left to itself, glibc keeps the buffers of a large import after they are freed: 80 MB."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 2**18)
