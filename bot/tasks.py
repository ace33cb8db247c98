"""Background tasks that have an owner: failures are logged, and closing waits for them all."""

import asyncio
import gc
import logging
import sys
from collections.abc import Coroutine
from typing import Any

_log = logging.getLogger(__name__)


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


def favour_the_event_loop() -> None:
    """Threads that draw, parse or replay must hand the interpreter back to the loop quickly."""
    sys.setswitchinterval(0.0005)
    # A replay makes many small tuples, and each full collection that they set off stops everything.
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)
