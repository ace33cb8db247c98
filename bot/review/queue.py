"""A bounded queue of games that takes turns between servers, and between members within each."""

import asyncio
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from bot.analysis import Analysis
from bot.config import QueueSettings
from bot.engine.analyser import Progress, Watcher
from bot.errors import KibitzError
from bot.tasks import Tasks
from bot.text import counted

_T = TypeVar("_T")


class QueueFullError(KibitzError):
    pass


@dataclass(eq=False)
class _Entry:
    key: str
    work: Callable[[Watcher], Awaitable[Analysis]]
    server: int
    member: int
    outcome: asyncio.Future[Analysis] = field(default_factory=asyncio.Future)
    progress: Progress = field(default_factory=Progress)
    task: asyncio.Task[None] | None = None
    holders: int = 0


@dataclass(eq=False)
class Ticket:
    """One member's claim on an analysis, which others may share. Always `leave` in the end."""

    _queue: "ReviewQueue"
    _entry: _Entry
    _member: int | None

    @property
    def outcome(self) -> asyncio.Future[Analysis]:
        return self._entry.outcome

    @property
    def progress(self) -> Progress:
        return self._entry.progress

    @property
    def place(self) -> int:
        """1 for the next to start; 0 once started."""
        return self._queue._places().get(self._entry, 0)

    def leave(self) -> None:
        self._queue._leave(self._entry, self._member)


class ReviewQueue:
    def __init__(self, settings: QueueSettings, capacity: Callable[[], int]) -> None:
        """`capacity` says how many games may be analysed at once."""
        self._settings, self._capacity = settings, capacity
        self._entries: dict[str, _Entry] = {}
        self._lines: dict[int, dict[int, deque[_Entry]]] = {}  # next to be served first
        self._held = Counter[int | None]()
        self._order: dict[_Entry, int] | None = None
        self._tasks = Tasks()
        self.running = self.done = self.failed = 0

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
    ) -> Ticket:
        """`accepted` work was promised before a restart. Only `charged` work uses up a share."""
        if not accepted and charged and self._held[member] >= self._settings.per_member:
            raise QueueFullError(
                f"You have {counted(self._held[member], 'review')} under way, which is the limit. "
                "Send this one when one of them is done."
            )
        if not accepted and self._held.total() >= self._settings.size:
            raise QueueFullError("The review queue is full. Try again in a few minutes.")
        if (entry := self._entries.get(key)) is None:
            entry = self._entries[key] = _Entry(key, work, server, member)
            self._lines.setdefault(server, {}).setdefault(member, deque()).append(entry)
            self._advance()
        entry.holders += 1
        payer = member if charged else None
        self._held[payer] += 1
        return Ticket(self, entry, payer)

    async def close(self) -> None:
        self._lines.clear()
        await self._tasks.close()

    def _leave(self, entry: _Entry, member: int | None) -> None:
        self._held -= Counter([member])
        entry.holders -= 1
        if entry.holders:
            return
        del self._entries[entry.key]
        if entry.task:
            entry.task.cancel()
        elif entry.server in self._lines:
            self._lines[entry.server][entry.member].remove(entry)
            self._tidy(entry)

    def _advance(self) -> None:
        self._order = None
        while self._lines and self.running < self._capacity():
            server = next(iter(self._lines))
            members = self._lines[server] = self._lines.pop(server)
            member = next(iter(members))
            members[member] = members.pop(member)
            entry = members[member].popleft()
            self._tidy(entry)
            self.running += 1
            entry.task = self._tasks.start(self._run(entry))
            entry.task.add_done_callback(self._finished)

    def _tidy(self, entry: _Entry) -> None:
        self._order = None
        if not self._lines[entry.server][entry.member]:
            del self._lines[entry.server][entry.member]
        if not self._lines[entry.server]:
            del self._lines[entry.server]

    async def _run(self, entry: _Entry) -> None:
        def watch(progress: Progress) -> None:
            entry.progress = progress

        try:
            entry.outcome.set_result(await entry.work(watch))
            self.done += 1
        except Exception as error:
            entry.outcome.set_exception(error)
            self.failed += 1

    def _finished(self, _: asyncio.Task[None]) -> None:
        self.running -= 1
        self._advance()

    def _places(self) -> dict[_Entry, int]:
        if self._order is None:
            order = _in_turns(_in_turns(members.values()) for members in self._lines.values())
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
