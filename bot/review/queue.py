"""A bounded queue of games that takes turns between servers, and between members within each."""

import asyncio
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from itertools import chain, takewhile
from typing import TypeVar

from bot.analysis import Analysis
from bot.config import QueueSettings
from bot.engine.analyser import AnalysisProgress, Watcher
from bot.errors import KibitzError
from bot.review.pace import Pace
from bot.runtime.tasks import Tasks
from bot.text import counted

_T = TypeVar("_T")


@dataclass(frozen=True)
class AnalysisWork:
    key: str  # games with one key share one analysis
    do: Callable[[Watcher], Awaitable[Analysis]]
    nodes: int  # about how many it takes


class QueueFullError(KibitzError):
    pass


class Priority(Enum):
    """Background work waits for the other, and takes up none of the queue's room."""

    INTERACTIVE = auto()
    BACKGROUND = auto()


@dataclass(eq=False)
class QueuedGame:
    work: AnalysisWork
    server: int
    member: int
    priority: Priority
    outcome: asyncio.Future[Analysis] = field(default_factory=asyncio.Future)
    progress: AnalysisProgress = field(default_factory=AnalysisProgress)
    task: asyncio.Task[None] | None = None
    tickets: int = 0


_Lines = dict[int, dict[int, deque[QueuedGame]]]  # by server and member, the next first


@dataclass(frozen=True, eq=False)
class Ticket:
    """One wait for an analysis, which others may share. Always `leave` the queue with it."""

    queue: "ReviewQueue"
    game: QueuedGame
    priority: Priority
    asker: int | None

    @property
    def outcome(self) -> asyncio.Future[Analysis]:
        return self.game.outcome

    @property
    def progress(self) -> AnalysisProgress:
        return self.game.progress

    @property
    def place(self) -> int:
        """1 for the next to start; 0 once started."""
        return self.queue.places().get(self.game, 0)


class ReviewQueue:
    def __init__(self, settings: QueueSettings, capacity: Callable[[], int]) -> None:
        """`capacity` says how many games may be analysed at once."""
        self._settings, self._capacity = settings, capacity
        self._games: dict[str, QueuedGame] = {}
        self._lines: dict[Priority, _Lines] = {priority: {} for priority in Priority}
        self._asked_by = Counter[int | None]()  # interactive tickets
        self._started: set[QueuedGame] = set()
        self._order: dict[QueuedGame, int] | None = None
        self._tasks, self._pace = Tasks(), Pace()
        self.done = self.failed = 0

    @property
    def running(self) -> int:
        return len(self._started)

    @property
    def waiting(self) -> int:
        return len(self.places())

    def require_room(self, member: int) -> None:
        if (own := self._asked_by[member]) >= self._settings.per_member:
            raise QueueFullError(
                f"You have {counted(own, 'review')} under way, which is the limit. "
                "Send this one when one of them is done."
            )
        if self._asked_by.total() >= self._settings.size:
            raise QueueFullError("The review queue is full. Try again in a few minutes.")

    def seconds_to_wait(self, key: str, *, server: int, member: int) -> float:
        """About how long until such a game would start, if it joined now. Its turn may be soon."""
        if self.running < self._capacity():
            return 0
        if (shared := self._games.get(key)) and shared.task:
            return 0
        lines: dict[int, dict[int, list[QueuedGame | None]]] = {
            each: {asker: list(games) for asker, games in members.items()}
            for each, members in self._lines[Priority.INTERACTIVE].items()
        }
        lines.setdefault(server, {}).setdefault(member, []).append(None)
        order = _in_turns(_in_turns(members.values()) for members in lines.values())
        ahead = filter(None, takewhile(lambda game: game not in (None, shared), order))
        left = (game.work.nodes * (1 - game.progress.done) for game in (*self._started, *ahead))
        return self._pace.seconds_for(sum(left))

    def join(self, work: AnalysisWork, *, server: int, member: int) -> Ticket:
        """For a game that the member asked for."""
        return self._ticket(QueuedGame(work, server, member, Priority.INTERACTIVE), member)

    def join_unasked(self, work: AnalysisWork, member: int, priority: Priority) -> Ticket:
        """Such games take turns as one server, and use up nobody's own limit."""
        return self._ticket(QueuedGame(work, 0, member, priority), asker=None)

    def leave(self, ticket: Ticket) -> None:
        game = ticket.game
        if ticket.priority is Priority.INTERACTIVE:
            self._asked_by -= Counter([ticket.asker])
        game.tickets -= 1
        if game.tickets:
            return
        del self._games[game.work.key]
        if game.task:
            game.task.cancel()
        elif game.server in self._lines[game.priority]:
            self._step_out(game)

    def places(self) -> dict[QueuedGame, int]:
        if self._order is None:
            order = chain.from_iterable(
                _in_turns(_in_turns(members.values()) for members in lines.values())
                for lines in self._lines.values()
            )
            self._order = {game: place for place, game in enumerate(order, 1)}
        return self._order

    async def close(self) -> None:
        for lines in self._lines.values():
            lines.clear()
        await self._tasks.close()

    def _ticket(self, new: QueuedGame, asker: int | None) -> Ticket:
        game = self._games.setdefault(new.work.key, new)
        is_interactive = new.priority is Priority.INTERACTIVE
        if game is new:
            self._line_up(game)
        elif is_interactive and game.priority is Priority.BACKGROUND and not game.task:
            self._step_out(game)
            game.server, game.member, game.priority = new.server, new.member, new.priority
            self._line_up(game)
        game.tickets += 1
        if is_interactive:
            self._asked_by[asker] += 1
        return Ticket(self, game, new.priority, asker)

    def _line_up(self, game: QueuedGame) -> None:
        members = self._lines[game.priority].setdefault(game.server, {})
        members.setdefault(game.member, deque()).append(game)
        self._advance()

    def _step_out(self, game: QueuedGame) -> None:
        self._order, lines = None, self._lines[game.priority]
        lines[game.server][game.member].remove(game)
        if not lines[game.server][game.member]:
            del lines[game.server][game.member]
        if not lines[game.server]:
            del lines[game.server]

    def _advance(self) -> None:
        self._order = None
        interactive = self._lines[Priority.INTERACTIVE]
        background = self._lines[Priority.BACKGROUND]
        while self.running < self._capacity() and (lines := interactive or background):
            server = next(iter(lines))
            members = lines[server] = lines.pop(server)
            member = next(iter(members))
            members[member] = members.pop(member)
            self._step_out(game := members[member][0])
            self._started.add(game)
            self._pace.begin(game)
            game.task = self._tasks.start(self._run(game))
            game.task.add_done_callback(partial(self._finished, game))

    async def _run(self, game: QueuedGame) -> None:
        def watch(progress: AnalysisProgress) -> None:
            game.progress = progress

        try:
            game.outcome.set_result(await game.work.do(watch))
            self.done += 1
        except Exception as error:
            game.outcome.set_exception(error)
            self.failed += 1

    def _finished(self, game: QueuedGame, _: asyncio.Task[None]) -> None:
        self._started.remove(game)
        outcome = game.outcome
        is_analysed = outcome.done() and not outcome.cancelled() and not outcome.exception()
        self._pace.end(game, game.work.nodes if is_analysed else None)
        self._advance()


def _in_turns(lines: Iterable[Iterable[_T]]) -> Iterator[_T]:
    turns = deque(map(iter, lines))
    while turns:
        line = turns.popleft()
        for item in line:
            yield item
            turns.append(line)
            break
