import asyncio
import os
import subprocess
import sys
import time

import psutil
import pytest

from bot.errors import KibitzError
from bot.runtime import processes as module
from bot.runtime.processes import SHORT, Processes

LONG, HUGE = SHORT + 1, 10**6


@pytest.fixture
def processes(monkeypatch):
    monkeypatch.setattr(module, "_SMALL", module._Budget(seconds=1, megabytes=50))
    return Processes()


async def test_only_long_input_costs_a_process_and_it_is_no_copy_of_the_bot(processes):
    run = processes.charged_to(1)
    assert await run(SHORT, os.getpid) == os.getpid()
    assert await run(LONG, os.getpid) != os.getpid()
    assert await run(LONG, os.getppid) != os.getpid()


async def test_the_process_that_readers_come_from_stops_only_when_none_is_at_work():
    processes = Processes(idle_seconds=0.3)
    run = processes.charged_to(1)
    slow = asyncio.ensure_future(processes.charged_to(2)(LONG, time.sleep, 2))
    first = psutil.Process(await run(LONG, os.getppid))
    await slow
    assert first.is_running()
    async with asyncio.timeout(30):
        while first.is_running():
            await asyncio.sleep(0.05)
    assert await run(LONG, os.getppid) not in (first.pid, os.getpid())
    processes.close()


@pytest.mark.parametrize(("work", "given"), [(sum, range(10**12)), (bytearray, 10**8)])
async def test_work_over_its_budget_costs_one_refusal(processes, work, given):
    run = processes.charged_to(1)
    with pytest.raises(KibitzError, match="1 seconds or 50 MB"):
        await run(LONG, work, given)
    assert await run(LONG, abs, -1) == 1


async def test_a_member_who_sends_much_holds_one_place_and_small_work_passes_large(processes):
    def start(member, size):
        return asyncio.ensure_future(processes.charged_to(member)(size, time.sleep, 600))

    stuck = [start(1, LONG), start(1, LONG), start(1, LONG), start(2, HUGE), start(3, HUGE)]
    parent = await asyncio.wait_for(processes.charged_to(4)(LONG, os.getppid), 60)
    while len(running := psutil.Process(parent).children()) < 3:
        await asyncio.sleep(0.05)
    for task in stuck:
        task.cancel()
    assert len(running) == 3
    assert not (await asyncio.to_thread(psutil.wait_procs, running, 30))[1]


async def test_a_reader_that_is_cancelled_as_it_starts_does_not_run_on(processes):
    run = processes.charged_to(1)
    parent = psutil.Process(await run(LONG, os.getppid))
    starting = asyncio.ensure_future(run(LONG, time.sleep, 600))
    await asyncio.sleep(0)
    starting.cancel()
    await run(LONG, time.sleep, 0.2)
    assert not (await asyncio.to_thread(psutil.wait_procs, parent.children(), 8))[1]


def test_what_the_processes_preload_exists_and_loads_no_database_library():
    """The fork server passes over a name that it cannot import, and everything is then slower."""
    program = f"import sys, {', '.join(module._PRELOADED)}; print('sqlalchemy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
