import asyncio
import os
import subprocess
import sys
from contextlib import contextmanager

import chess
import psutil
import pytest

from bot.config import EngineSettings
from bot.engine.pool import EnginePool
from bot.engine.process import Search, deadline


@contextmanager
def running(code, count=1):
    started = [subprocess.Popen([sys.executable, "-S", "-c", code]) for _ in range(count)]
    try:
        yield [process.pid for process in started]
    finally:
        for process in started:
            process.kill()
            process.wait()


@pytest.mark.parametrize("code", ["while True: pass", "import time; time.sleep(600)"])
async def test_a_process_that_spins_or_sleeps_runs_out_of_time(code):
    with running(code) as [pid], pytest.raises(TimeoutError):
        async with deadline(pid, 0.2):
            await asyncio.sleep(60)


@pytest.mark.skipif(sys.platform != "linux", reason="it ties processes to one core")
async def test_an_engine_that_a_busy_host_starves_is_only_slow():
    pool = EnginePool(EngineSettings(processes=1, timeout_seconds=0.2, nice=19))
    search, core = Search(ply=0, nodes=20_000), {min(os.sched_getaffinity(0))}

    def searched(engine):
        return engine.search(chess.Board(), search, object())

    undisturbed = await pool.run(searched)
    with running("while True: pass", count=2) as hogs:
        for task in (*hogs, *(t.id for t in psutil.Process(pool.pids[0]).threads())):
            os.sched_setaffinity(task, core)
        searching = asyncio.ensure_future(pool.run(searched))
        await asyncio.wait([searching], timeout=4)  # four times its deadline
    assert await searching == undisturbed and pool.replaced == 0
    await pool.close()
