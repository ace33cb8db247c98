"""What the benchmarks share: games, a metered pool, and Markdown tables."""

import os
import runpy
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from bot.analysis import Analysis
from bot.config import load_settings
from bot.engine.analyser import LocalAnalyser
from bot.engine.pool import EnginePool
from bot.terminal.sources import games_in

# The tests' bot searches less.
AS_INSTALLED = {"KIBITZ_REVIEW__EFFORT": "standard", "KIBITZ_ENGINE__NODES_PERCENT": "100"}
HALVES = {"tune": slice(0, None, 2), "report": slice(1, None, 2), "all": slice(None)}


def load_games(file):
    """A PGN or a Lichess export."""
    return [read() for read in games_in(file, {}, every=True)]


def half(files, which):
    """Every distinct analysed game, split by fingerprint: even for tuning, odd for reporting."""
    found = {f.game.fingerprint: f for file in files for f in load_games(file) if f.analysis}
    return [found[key] for key in sorted(found)][which == "report" :: 2]


@asynccontextmanager
async def engines(processes=0):
    pool = EnginePool(load_settings().engine.model_copy(update={"processes": processes}))
    try:
        await pool.start()
        yield pool
    finally:
        await pool.close()


@dataclass(frozen=True)
class Run:
    analysis: Analysis
    cpu: float  # the engines'
    wall: float
    own_cpu: float = 0  # Python's
    first_look: float = 0  # seconds until a provisional analysis


def engine_cpu(pool):
    return sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in pool.pids)


async def metered(pool, game, effort, given=None):
    cpu, own, start, looks = engine_cpu(pool), time.process_time(), time.perf_counter(), []

    def watch(progress):
        if progress.provisional and not looks:
            looks.append(time.perf_counter() - start)

    analysis = await LocalAnalyser(pool).analyse(game, effort, watch, given)
    wall = time.perf_counter() - start
    return Run(
        analysis, engine_cpu(pool) - cpu, wall, time.process_time() - own, (looks or [wall])[0]
    )


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def stay_on_loopback() -> None:
    """For this process and the bots that it starts."""
    guard = Path(__file__).parents[1] / "tests" / "standins" / "guard"
    runpy.run_path(str(guard / "sitecustomize.py"))
    os.environ["PYTHONPATH"] = str(guard)


def megabytes(pid: int) -> float:
    """The resident memory of a bot and its readers. Pages that they share count for each."""
    bot, total = psutil.Process(pid), 0
    for process in (bot, *bot.children(recursive=True)):
        with suppress(psutil.Error):
            total += 0 if "stockfish" in process.name() else process.memory_info().rss
    return total / 1e6
