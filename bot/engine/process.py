"""One engine process. Every call has a deadline, and a failure makes the process worthless."""

import asyncio
import os
import re
import shutil
import signal
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Self

import chess
import chess.engine
import psutil

from bot.analysis import Line, parse_score
from bot.config import EngineSettings
from bot.errors import EngineError
from bot.scoring.chances import seen_by

LINE_PLIES = 12
_SLOWEST_NODES_A_SECOND = 25_000
_PLAYING_NODES, _FULL_STRENGTH = 200_000, 3000
_REPORT = re.compile(r" score (cp|mate) (-?\d+) (?:.* )?pv (.+)")
_LOOK_SECONDS = 1


@dataclass(frozen=True)
class Search:
    """The position after `ply` moves of a game, and how hard to look at it."""

    ply: int
    nodes: int
    depth: int | None = None  # stop early once this depth is complete
    without: chess.Move | None = None  # find the best move other than this one
    only: chess.Move | None = None  # score this move
    among: tuple[chess.Move, ...] = ()  # find the best of these
    through: tuple[chess.Move, ...] = ()  # play these first; the line starts with them
    besides: tuple[chess.Move, ...] = ()  # like `without`, for several


class _Unwanted(Exception):
    """Whoever asked for the search has left. The engine is sound."""


class _Uci(chess.engine.UciProtocol):
    """Keeps the last reports as text: parsing every line costs more than a small search."""

    last = last_exact = compiled_for = ""

    def line_received(self, line: str) -> None:
        if " pv " in line:
            self.last = line
            if "bound" not in line:
                self.last_exact = line
        elif line.startswith("Compilation settings"):
            self.compiled_for = line.partition(":")[2].strip()


class Engine:
    def __init__(
        self, transport: asyncio.SubprocessTransport, uci: _Uci, settings: EngineSettings
    ) -> None:
        self._transport, self._uci = transport, uci
        self._timeout, self._nodes_percent = settings.timeout_seconds, settings.nodes_percent
        self._caller: asyncio.Future[Any] | None = None
        self._running: chess.engine.AnalysisResult | None = None

    @classmethod
    async def start(cls, path: str, settings: EngineSettings) -> Self:
        # An engine leaves when its input closes; the kernel sees to one that has hung.
        setpriv = shutil.which("setpriv")
        command = [setpriv, "--pdeathsig", "KILL", path] if setpriv else [path]
        secret = ("DISCORD_", "KIBITZ_", "PGPASSWORD")
        environment = {k: v for k, v in os.environ.items() if not k.startswith(secret)}
        try:
            transport, uci = await _Uci.popen(command, setpgrp=True, env=environment)
        except OSError as error:
            raise EngineError(f"{path} cannot be run: {error.strerror}") from error
        engine = cls(transport, uci, settings)
        try:
            async with deadline(engine.pid, max(settings.timeout_seconds, 3)):
                await uci.initialize()
                wanted = {"Threads": 1, "Hash": settings.hash_mb}
                await uci.configure({k: v for k, v in wanted.items() if k in uci.options})
                await uci.ping()
            # By group, because on Linux each of the engine's threads has its own priority.
            with suppress(OSError, AttributeError):
                os.setpriority(os.PRIO_PGRP, engine.pid, min(19, os.nice(0) + settings.nice))
        except BaseException as error:
            await engine.kill()
            if isinstance(error, TimeoutError | chess.engine.EngineError):
                fault = engine._wrong_cpu or "does not answer as a UCI engine"
                raise EngineError(f"{path} {fault}") from error
            raise
        return engine

    @property
    def name(self) -> str:
        return self._uci.id.get("name", "UCI engine")

    @property
    def ratings(self) -> range:
        """The strengths that it can be set to."""
        option = self._uci.options.get("UCI_Elo")
        return range(option.min or 0, (option.max or 0) + 1) if option else range(0)

    @property
    def pid(self) -> int:
        return self._transport.get_pid()

    @property
    def alive(self) -> bool:
        return not self._uci.returncode.done()

    @contextmanager
    def working_for(self, caller: asyncio.Future[Any]) -> Iterator[None]:
        """If the caller is cancelled, the search in hand stops at once, and raises."""
        self._caller = caller
        caller.add_done_callback(self._stop_if_unwanted)
        try:
            yield
        finally:
            self._caller = self._running = None

    @property
    def _is_unwanted(self) -> bool:
        return self._caller is not None and self._caller.cancelled()

    def _stop_if_unwanted(self, _: object = None) -> None:
        if self._running and self._is_unwanted and self.alive:
            self._running.stop()

    async def search(self, board: chess.Board, search: Search, unit: object) -> Line:
        """The hash is cleared whenever `unit` differs from the last call's."""
        uci = self._uci
        uci.last = uci.last_exact = ""
        if search.through:
            board = board.copy()
            for move in search.through:
                board.push(move)
            if not all(search.through):
                board.clear_stack()  # UCI has no way to say that a side passed
        barred = (search.without, *search.besides)
        others = [m for m in board.legal_moves if m not in barred] if any(barred) else None
        nodes = self._scaled(search.nodes)
        try:
            async with deadline(self.pid, self._allowance(nodes)):
                running = self._running = await uci.analysis(
                    board,
                    chess.engine.Limit(nodes=nodes, depth=search.depth),
                    game=unit,
                    info=chess.engine.Info.NONE,
                    root_moves=[search.only] if search.only else search.among or others,
                )
                self._stop_if_unwanted()
                # Shielded: python-chess fails if the engine dies after this wait was cancelled.
                finished = asyncio.ensure_future(running.wait())
                finished.add_done_callback(lambda task: task.cancelled() or task.exception())
                await asyncio.shield(finished)
            self._running = None
            if self._is_unwanted:
                raise _Unwanted
            line = _conclusion(uci.last_exact or uci.last, uci.last, board)
            return Line(line.score, search.through + line.moves)
        except (TimeoutError, ValueError, chess.engine.EngineError) as error:
            raise self._failure(error) from error

    async def play(self, board: chess.Board, rating: int) -> chess.Move:
        """Below the engine's own range its search is cut short; above, it plays its best."""
        options: dict[str, str | int | bool | None] = {}
        if self.ratings and rating <= self.ratings[-1]:
            options = {"UCI_LimitStrength": True, "UCI_Elo": max(rating, self.ratings[0])}
        weakest = self.ratings[0] if self.ratings else _FULL_STRENGTH
        depth = max(1, (rating - 600) // 200) if rating < weakest else None
        nodes = self._scaled(_PLAYING_NODES)
        try:
            async with deadline(self.pid, self._allowance(nodes)):
                limit = chess.engine.Limit(nodes=nodes, depth=depth)
                played = await self._uci.play(board, limit, game=object(), options=options)
            if not played.move:
                raise ValueError("it gave no move")
        except (TimeoutError, ValueError, chess.engine.EngineError) as error:
            raise self._failure(error) from error
        return played.move

    async def build(self) -> str:
        """The instruction sets that Stockfish says it was compiled for. Other engines say none."""
        self._uci.compiled_for = ""
        self._uci.send_line("compiler")
        try:
            async with deadline(self.pid, self._timeout):
                await self._uci.ping()
        except (TimeoutError, chess.engine.EngineError) as error:
            raise self._failure(error) from error
        return self._uci.compiled_for

    async def kill(self) -> None:
        with suppress(OSError, AttributeError):
            if self.alive:
                os.killpg(self.pid, signal.SIGKILL)
        await asyncio.wait([self._uci.returncode], timeout=2)
        self._transport.close()

    @property
    def _wrong_cpu(self) -> str:
        illegal = self._transport.get_returncode() == -signal.SIGILL
        return "needs instructions that this CPU lacks" if illegal else ""

    def _failure(self, error: Exception) -> EngineError:
        fault = self._wrong_cpu or f"failed: {str(error) or 'no answer in time'}"
        return EngineError(f"{self.name} {fault}")

    def _scaled(self, nodes: int) -> int:
        return max(1, nodes * self._nodes_percent // 100)

    def _allowance(self, nodes: int) -> float:
        return self._timeout + nodes / _SLOWEST_NODES_A_SECOND


def _conclusion(last_exact: str, last: str, position: chess.Board) -> Line:
    """A search cut short ends on a bound: the truer score, but with hardly any line."""
    (exact, moves), (score, first_moves) = _parse(last_exact), _parse(last)
    if exact.is_mate():
        score = exact
    elif score.is_mate():
        moves = first_moves
    board = position.copy(stack=False)
    for uci in moves[:LINE_PLIES]:
        if not board.push_uci(uci):
            raise ValueError("it gave a null move")
    return Line(seen_by(position.turn, score), tuple(board.move_stack))


def _parse(report: str) -> tuple[chess.engine.Score, list[str]]:
    if not (match := _REPORT.search(report)):
        raise ValueError("it gave no score")
    return parse_score(("#" if match[1] == "mate" else "") + match[2]), match[3].split()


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
