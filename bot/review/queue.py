"""A bounded queue of games that takes turns between servers, and between members within each."""

import asyncio
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from itertools import chain
from typing import TypeVar

from bot.analysis import Analysis
from bot.config import QueueSettings
from bot.engine.analyser import AnalysisProgress, Watcher
from bot.errors import KibitzError
from bot.runtime.tasks import Tasks
from bot.text import counted

_T = TypeVar("_T")


class QueueFullError(KibitzError):
    pass


class Priority(StrEnum):
    """Each has its own limits. Background work waits for the other."""

    INTERACTIVE = "interactive"
    BACKGROUND = "background"


_Share = tuple[Priority, int | None]  # whose limit a ticket counts against


@dataclass(eq=False)
class _QueuedGame:
    key: str
    work: Callable[[Watcher], Awaitable[Analysis]]
    server: int
    member: int
    priority: Priority
    outcome: asyncio.Future[Analysis] = field(default_factory=asyncio.Future)
    progress: AnalysisProgress = field(default_factory=AnalysisProgress)
    task: asyncio.Task[None] | None = None
    holders: int = 0


@dataclass(eq=False)
class Ticket:
    """One member's claim on an analysis, which others may share. Always `leave` in the end."""

    _queue: "ReviewQueue"
    _entry: _QueuedGame
    _member: int | None
    _priority: Priority = Priority.INTERACTIVE

    @property
    def outcome(self) -> asyncio.Future[Analysis]:
        return self._entry.outcome

    @property
    def progress(self) -> AnalysisProgress:
        return self._entry.progress

    @property
    def place(self) -> int:
        """1 for the next to start; 0 once started."""
        return self._queue._places().get(self._entry, 0)

    def leave(self) -> None:
        self._queue._leave(self._entry, (self._priority, self._member))


class ReviewQueue:
    def __init__(self, settings: QueueSettings, capacity: Callable[[], int]) -> None:
        """`capacity` says how many games may be analysed at once."""
        self._settings, self._capacity = settings, capacity
        self._entries: dict[str, _QueuedGame] = {}
        # By server and member, the next to be served first.
        self._lines: dict[Priority, dict[int, dict[int, deque[_QueuedGame]]]] = {
            p: {} for p in Priority
        }
        self._held = Counter[_Share]()
        self._started: set[_QueuedGame] = set()
        self._order: dict[_QueuedGame, int] | None = None
        self._tasks = Tasks()
        self.done = self.failed = 0

    @property
    def running(self) -> int:
        return len(self._started)

    @property
    def waiting(self) -> int:
        return len(self._places())

    def join(
        self,
        key: str,
        work: Callable[[Watcher], Awaitable[Analysis]],
        *,
        server: int,
        member: int,
        accepted: bool = False,
        charged: bool = True,
        priority: Priority = Priority.INTERACTIVE,
    ) -> Ticket:
        """`accepted` work was promised before a restart. Only `charged` work uses up a share."""
        own = self._held[priority, member]
        if not accepted and charged and own >= self._settings.per_member:
            raise QueueFullError(
                f"You have {counted(own, 'review')} under way, which is the limit. "
                "Send this one when one of them is done."
            )
        in_all = sum(count for share, count in self._held.items() if share[0] is priority)
        if not accepted and in_all >= self._settings.size:
            raise QueueFullError("The review queue is full. Try again in a few minutes.")
        if (entry := self._entries.get(key)) is None:
            entry = self._entries[key] = _QueuedGame(key, work, server, member, priority)
            self._line_up(entry)
        elif not entry.task and priority is Priority.INTERACTIVE and entry.priority is not priority:
            self._step_out(entry)
            entry.server, entry.member, entry.priority = server, member, priority
            self._line_up(entry)
        entry.holders += 1
        payer = member if charged else None
        self._held[priority, payer] += 1
        return Ticket(self, entry, payer, priority)

    async def close(self) -> None:
        for lines in self._lines.values():
            lines.clear()
        await self._tasks.close()

    def _leave(self, entry: _QueuedGame, share: _Share) -> None:
        self._held -= Counter([share])
        entry.holders -= 1
        if entry.holders:
            return
        del self._entries[entry.key]
        if entry.task:
            entry.task.cancel()
        elif entry.server in self._lines[entry.priority]:
            self._step_out(entry)

    def _line_up(self, entry: _QueuedGame) -> None:
        members = self._lines[entry.priority].setdefault(entry.server, {})
        members.setdefault(entry.member, deque()).append(entry)
        self._advance()

    def _step_out(self, entry: _QueuedGame) -> None:
        self._order, lines = None, self._lines[entry.priority]
        lines[entry.server][entry.member].remove(entry)
        if not lines[entry.server][entry.member]:
            del lines[entry.server][entry.member]
        if not lines[entry.server]:
            del lines[entry.server]

    def _advance(self) -> None:
        self._order = None
        while self.running < self._capacity() and (lines := self._next_lines()):
            server = next(iter(lines))
            members = lines[server] = lines.pop(server)
            member = next(iter(members))
            members[member] = members.pop(member)
            self._step_out(entry := members[member][0])
            self._started.add(entry)
            entry.task = self._tasks.start(self._run(entry))
            entry.task.add_done_callback(partial(self._finished, entry))

    def _next_lines(self) -> dict[int, dict[int, deque[_QueuedGame]]]:
        return self._lines[Priority.INTERACTIVE] or self._lines[Priority.BACKGROUND]

    async def _run(self, entry: _QueuedGame) -> None:
        def watch(progress: AnalysisProgress) -> None:
            entry.progress = progress

        try:
            entry.outcome.set_result(await entry.work(watch))
            self.done += 1
        except Exception as error:
            entry.outcome.set_exception(error)
            self.failed += 1

    def _finished(self, entry: _QueuedGame, _: asyncio.Task[None]) -> None:
        self._started.remove(entry)
        self._advance()

    def _places(self) -> dict[_QueuedGame, int]:
        if self._order is None:
            order = chain.from_iterable(
                _in_turns(_in_turns(members.values()) for members in lines.values())
                for lines in self._lines.values()
            )
            self._order = {entry: place for place, entry in enumerate(order, 1)}
        return self._order


def _in_turns(lines: Iterable[Iterable[_T]]) -> Iterator[_T]:
    turns = deque(map(iter, lines))
    while turns:
        line = turns.popleft()
        for item in line:
            yield item
            turns.append(line)
            break
