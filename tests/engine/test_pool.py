import asyncio
import os

import chess
import psutil
import pytest

from bot.analysis import Analysis, Effort
from bot.config import EngineSettings
from bot.engine.analyser import LocalAnalyser
from bot.engine.host import faster_build, find_engine, usable_cpus
from bot.engine.pool import EnginePool
from bot.engine.process import Search
from bot.errors import EngineError
from tests.samples import LEGAL, SCHOLAR, game_of, random_moves
from tests.standins.engines import faulty_engine


async def analyse(pool, moves):
    return await LocalAnalyser(pool).analyse(game_of(moves), Effort.QUICK, lambda _: None)


async def test_scores_do_not_depend_on_the_pool_or_its_load(pool):
    alone = EnginePool(EngineSettings(processes=1))
    expected = await analyse(alone, LEGAL)
    await alone.close()
    busy, _ = await asyncio.gather(analyse(pool, LEGAL), analyse(pool, random_moves(2)))
    assert busy == expected == Analysis.from_json(expected.to_json())


async def test_engines_run_below_the_bots_priority_and_leave_with_the_pool(pool):
    await analyse(pool, SCHOLAR)
    async with asyncio.timeout(30):
        while len(pool.pids) < 2:  # a short game can end before the second engine has started
            await asyncio.sleep(0.05)
    engines = [psutil.Process(pid) for pid in pool.pids]
    assert [engine.nice() for engine in engines] == [min(19, os.nice(0) + 10)] * 2
    await pool.close()
    assert not any(engine.is_running() for engine in engines)


@pytest.mark.parametrize("fault", ["crash", "hang", "nonsense"])
async def test_a_faulty_engine_is_replaced_and_its_work_retried(tmp_path, pool, fault):
    faulty = EnginePool(
        EngineSettings(path=faulty_engine(tmp_path, fault), processes=1, timeout_seconds=2)
    )
    found = await analyse(faulty, SCHOLAR)
    await faulty.close()
    assert faulty.replaced >= 1 and found == await analyse(pool, SCHOLAR)


async def test_a_game_that_kills_every_engine_fails_alone(tmp_path):
    pool = EnginePool(
        EngineSettings(path=faulty_engine(tmp_path, "crash", "h2h4", once=False), processes=2)
    )
    bad, good = await asyncio.gather(
        analyse(pool, "1. h4 e5 2. g3"), analyse(pool, SCHOLAR), return_exceptions=True
    )
    await pool.close()
    assert isinstance(bad, EngineError) and isinstance(good, Analysis)


async def test_an_engine_that_dies_while_idle_is_replaced(pool):
    await analyse(pool, SCHOLAR)
    psutil.Process(dead := pool.pids[0]).kill()
    async with asyncio.timeout(60):
        while dead in pool.pids or len(pool.pids) < 2:
            await asyncio.sleep(0.1)
    assert pool.replaced == 1


async def test_urgent_work_goes_first():
    pool, order = EnginePool(EngineSettings(processes=1)), []
    await pool.start()

    async def job(name):
        async def search(engine):
            order.append(name)
            await engine.search(chess.Board(), Search(0, 1000), object())

        await pool.run(search, urgent=name == "urgent")

    await asyncio.gather(*map(job, ("a", "b", "c", "urgent")))
    await pool.close()
    assert order.index("urgent") < order.index("b")


async def test_a_program_that_is_no_engine_is_refused_with_the_fix():
    with pytest.raises(EngineError, match=r"engine\.path"):
        await EnginePool(EngineSettings(path="true")).start()
    with pytest.raises(EngineError, match="chmod"):
        find_engine(__file__)


def test_a_containers_quota_limits_the_pool(tmp_path):
    (tmp_path / "sys/fs/cgroup").mkdir(parents=True)
    (tmp_path / "sys/fs/cgroup/cpu.max").write_text("150000 100000")
    assert usable_cpus(tmp_path) == 1


def test_a_faster_build_is_suggested_only_where_it_would_run(tmp_path, monkeypatch):
    monkeypatch.setattr("bot.engine.host._CPU_INFO", tmp_path / "cpuinfo")
    (tmp_path / "cpuinfo").write_text("flags: sse2 avx2")
    assert [faster_build(b) for b in ("64bit SSE2", "64bit AVX2", "")] == ["AVX2", None, None]
    (tmp_path / "cpuinfo").write_text("flags: sse2")
    assert faster_build("64bit SSE2") is None
