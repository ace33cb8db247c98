"""A chess site has asked for a pause: the member's request waits its turn, and they are told."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from bot.errors import PausedError
from bot.games.patience import patience
from cogs._cards import relative

_T = TypeVar("_T")


def begin_patiently(work: Awaitable[_T]) -> tuple[asyncio.Future[_T], asyncio.Future[PausedError]]:
    """With the first pause that it has to wait for."""
    paused = asyncio.Future[PausedError]()

    def tell(pause: PausedError) -> None:
        with suppress(asyncio.InvalidStateError):
            paused.set_result(pause)

    with patience(tell):
        return asyncio.ensure_future(work), paused


async def word_of_a_wait(
    task: asyncio.Future[Any], paused: asyncio.Future[PausedError]
) -> str | None:
    """None if the task ends without one."""
    try:
        await asyncio.wait([task, paused], return_when=asyncio.FIRST_COMPLETED)
    except asyncio.CancelledError:
        task.cancel()
        raise
    if task.done():
        return None
    pause = paused.result()
    ends = relative(datetime.now(UTC) + timedelta(seconds=pause.seconds))
    return f"{pause.site} asked me to slow down. You are in line, and I will ask again {ends}."
