"""Idle time, in which the work that nobody asked for is done."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from math import inf
from typing import Any, TypeVar

_T = TypeVar("_T")
_SHARE, _LOOK_SECONDS = 1 / 5, 0.1


class IdleTime:
    """Work that nobody asked for runs between what members wait for, and is stopped by it.

    Once it has been held up for long, one piece at a time runs regardless, for a share of the time.
    """

    def __init__(self, seconds: float = 1, longest_wait: float = 10) -> None:
        """Idle time begins `seconds` after the last busy moment."""
        self._seconds, self._longest_wait = seconds, longest_wait
        self._busy, self._busy_since, self._begins, self._next_share = 0, 0.0, 0.0, 0.0
        self._running: set[asyncio.Future[Any]] = set()

    @contextmanager
    def busy(self) -> Iterator[None]:
        if self._has_begun:
            self._busy_since = time.monotonic()
        self._busy += 1
        for task in self._running:
            task.cancel()
        try:
            yield
        finally:
            self._busy -= 1
            self._begins = time.monotonic() + self._seconds

    @asynccontextmanager
    async def turn(self, stopped_at: float = inf) -> AsyncIterator[bool]:
        """For work that is too short to be worth stopping. Says whether this is its share."""
        while not self._is_owed_a_share(stopped_at):
            if self._has_begun:
                yield False
                return
            await asyncio.sleep(_LOOK_SECONDS)
        began, self._next_share = time.monotonic(), inf
        try:
            yield True
        finally:
            self._next_share = began + (time.monotonic() - began) / _SHARE

    async def run(self, work: Callable[[bool], Awaitable[_T]]) -> _T:
        """Work that is stopped starts afresh. It is told whether it runs beside members' work."""
        stopped_at = inf
        while True:
            async with self.turn(stopped_at) as is_its_share:
                if is_its_share:
                    return await work(True)
                self._running.add(task := asyncio.ensure_future(work(False)))
                try:
                    await asyncio.wait([task])
                finally:
                    self._running.remove(task)
                    task.cancel()
            if not task.cancelled():
                return task.result()
            stopped_at = min(stopped_at, time.monotonic())

    @property
    def _has_begun(self) -> bool:
        return not self._busy and time.monotonic() >= self._begins

    def _is_owed_a_share(self, stopped_at: float) -> bool:
        since = stopped_at if self._has_begun else min(stopped_at, self._busy_since)
        return time.monotonic() >= max(since + self._longest_wait, self._next_share)
