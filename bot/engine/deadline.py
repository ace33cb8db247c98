"""A deadline that tells an engine that has hung from one that a busy host keeps waiting."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import psutil

_LOOK_SECONDS = 1


@asynccontextmanager
async def deadline(pid: int, seconds: float) -> AsyncIterator[None]:
    """Past `seconds`, an engine that is still at work gets as much again in CPU time."""
    loop = asyncio.get_running_loop()
    timer: asyncio.TimerHandle

    def look(first_used: float | None, last_used: float | None) -> None:
        nonlocal timer
        used, wants_to_run = _activity(pid)
        first_used = used if first_used is None else first_used
        if (wants_to_run or used != last_used) and used - first_used < seconds:
            timer = loop.call_later(min(seconds, _LOOK_SECONDS), look, first_used, used)
        else:
            timeout.reschedule(loop.time())

    async with asyncio.timeout(None) as timeout:
        timer = loop.call_later(seconds, look, None, None)
        try:
            yield
        finally:
            timer.cancel()


def _activity(pid: int) -> tuple[float, bool]:
    """The CPU seconds used, and whether a thread is ready to run. The engine may have a wrapper."""
    used, wants_to_run = 0.0, False
    with suppress(psutil.Error):
        engine = psutil.Process(pid)
        for process in (engine, *engine.children(recursive=True)):
            used += sum(process.cpu_times()[:2])
            # Only Linux shows each thread as a process.
            for thread in process.threads() if psutil.LINUX else ():
                wants_to_run |= psutil.Process(thread.id).status() == psutil.STATUS_RUNNING
    return used, wants_to_run
