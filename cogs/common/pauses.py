"""A chess site has asked for a pause: the member's request waits its turn, and they are told."""

import asyncio
from collections.abc import Awaitable
from datetime import UTC, datetime, timedelta
from typing import Any, Generic, TypeVar

from bot.errors import KibitzError, PausedError
from bot.sites.patience import patience
from cogs.common.replies import relative

_T = TypeVar("_T")
_waiting: dict[asyncio.Future[Any], int] = {}  # -> member


class PausableWork(Generic[_T]):
    """A member's work, begun at once."""

    def __init__(self, member: int, work: Awaitable[_T]) -> None:
        self._member, self._paused = member, asyncio.Future[PausedError]()
        with patience(self._tell):
            self.task = asyncio.ensure_future(work)

    async def notice(self) -> str | None:
        """What to tell them, once it has to wait. None if it ends without that."""
        either: list[asyncio.Future[Any]] = [self.task, self._paused]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            self.task.cancel()
            raise
        if self.task.done():
            return None
        pause = self._paused.result()
        ends = relative(datetime.now(UTC) + timedelta(seconds=pause.seconds))
        return f"{pause.site} asked me to slow down. You are in line, and I will ask again {ends}."

    async def result(self) -> _T:
        try:
            return await self.task
        except asyncio.CancelledError:
            if self._paused.done() and self.task not in _waiting:
                raise KibitzError("You asked to erase your data, so that was not done.") from None
            raise
        finally:
            _waiting.pop(self.task, None)

    def _tell(self, pause: PausedError) -> None:
        if not (self._paused.done() or self.task.done()):
            self._paused.set_result(pause)
            _waiting[self.task] = self._member


def drop_waiting(member: int) -> None:
    """Or it would store their data again, minutes after that was erased."""
    for task in [task for task, owner in _waiting.items() if owner == member]:
        del _waiting[task]
        task.cancel()
