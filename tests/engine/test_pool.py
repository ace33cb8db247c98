import asyncio
import os
from types import SimpleNamespace

import chess
import psutil
import pytest

from bot.analysis import Analysis, Effort
from bot.config import EngineSettings
from bot.engine.analyser import LocalAnalyser
from bot.engine.host import engines_that_fit, faster_build, find_engine, usable_cpus
from bot.engine.pool import EnginePool
from bot.engine.process import Engine, Search
from bot.errors import EngineError
from tests.samples import LEGAL, SCHOLAR, game_of, random_moves
from tests.standins.engines import faulty_engine, logging_engine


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


async def test_a_stretch_whose_engine_dies_in_a_later_round_is_begun_again(pool, monkeypatch):
    expected, search, had = await analyse(pool, LEGAL), Engine.search, set()

    async def die_once(engine, board, wanted, unit):
        if (unit, wanted.ply) in had and not pool.replaced:
            await engine.kill()
        had.add((unit, wanted.ply))
        return await search(engine, board, wanted, unit)

    monkeypatch.setattr(Engine, "search", die_once)
    assert await analyse(pool, LEGAL) == expected and pool.replaced


async def test_a_first_look_does_not_wait_for_the_whole_of_another_game():
    pool, seen = EnginePool(EngineSettings(processes=1, nodes_percent=10)), ([], [])

    async def glanced_at(number):
        game = game_of(random_moves(number, 60))
        work = LocalAnalyser(pool).analyse(game, Effort.DEEP, seen[number].append)
        tasks.append(asyncio.ensure_future(work))
        while not (seen[number] and seen[number][-1].provisional):
            await asyncio.sleep(0.01)

    tasks = []
    async with asyncio.timeout(120):
        await glanced_at(0)
        await glanced_at(1)
    for task in tasks:
        task.cancel()
    await pool.close()
    assert seen[0][-1].done < 0.6


async def test_one_setting_scales_every_search_and_the_credit_says_so(tmp_path):
    path, nodes = logging_engine(tmp_path)
    pool = EnginePool(EngineSettings(path=path, processes=1, nodes_percent=20))
    await pool.run(lambda engine: engine.search(chess.Board(), Search(0, 5000), object()))
    await pool.run(lambda engine: engine.play(chess.Board(), 1500))
    analysis = await analyse(pool, LEGAL)
    await pool.close()
    assert nodes()[:3] == [1000, 40_000, 500]
    assert analysis.scored_by == f"{pool.name} at 0.2× nodes" != pool.name


async def test_idle_engines_stop_and_the_next_game_starts_them():
    pool = EnginePool(EngineSettings(processes=2, idle_seconds=0.2))
    expected = await analyse(pool, LEGAL)
    engines = [psutil.Process(pid) for pid in pool.pids]
    async with asyncio.timeout(60):
        while pool.pids:
            await asyncio.sleep(0.1)
    assert await LocalAnalyser(pool).engine_name() == expected.scored_by
    await asyncio.sleep(2.5)  # longer than it takes to replace an engine that has died
    assert engines and not any(engine.is_running() for engine in engines)
    assert pool.is_well and not pool.pids
    assert await analyse(pool, LEGAL) == expected and not pool.replaced
    await pool.close()


@pytest.mark.parametrize(("idle_seconds", "work_seconds"), [(0.2, 3), (0, 0)])
async def test_no_engine_stops_while_another_works_or_if_that_is_off(idle_seconds, work_seconds):
    pool = EnginePool(EngineSettings(processes=2, idle_seconds=idle_seconds))

    async def hold(_):
        while len(pool.pids) < 2:
            await asyncio.sleep(0.05)
        await asyncio.sleep(work_seconds)

    await asyncio.wait_for(pool.run(hold), 60)
    await asyncio.sleep(3 - work_seconds)
    alive = len(pool.pids)
    await pool.close()
    assert alive == 2


async def test_an_engine_that_has_gone_while_resting_is_an_error_until_it_is_back(tmp_path):
    (link := tmp_path / "stockfish").symlink_to(find_engine(""))
    pool = EnginePool(EngineSettings(path=str(link), processes=1, idle_seconds=0.2))
    await pool.start()
    async with asyncio.timeout(120):
        while pool.pids:
            await asyncio.sleep(0.1)
        link.unlink()
        with pytest.raises(EngineError):
            await analyse(pool, SCHOLAR)
        assert not pool.is_well
        link.symlink_to(find_engine(""))
        while not pool.is_well:
            await asyncio.sleep(0.1)
        assert (await analyse(pool, SCHOLAR)).positions
    await pool.close()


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


async def test_urgent_work_takes_an_engine_twice_at_most_and_changes_no_score():
    pool, order, searching = EnginePool(EngineSettings(processes=1)), [], asyncio.Event()

    async def long(engine):
        order.append("long")
        searching.set()
        return await engine.search(chess.Board(), Search(0, 150_000), object())

    async def urgent(_):
        order.append("urgent")

    alone = await pool.run(long)
    order.clear()
    searching.clear()
    interrupted = asyncio.ensure_future(pool.run(long))
    for _ in range(3):
        await searching.wait()
        searching.clear()
        await pool.run(urgent, urgent=True)
    assert await interrupted == alone
    await pool.close()
    assert order == ["long", "urgent"] * 3 and pool.replaced == 0


async def test_a_program_that_is_no_engine_is_refused_with_the_fix():
    with pytest.raises(EngineError, match=r"engine\.path"):
        await EnginePool(EngineSettings(path="true")).start()
    with pytest.raises(EngineError, match="chmod"):
        find_engine(__file__)


def test_a_containers_quota_limits_the_pool(tmp_path):
    (tmp_path / "sys/fs/cgroup").mkdir(parents=True)
    (tmp_path / "sys/fs/cgroup/cpu.max").write_text("150000 100000")
    assert usable_cpus(tmp_path) == 1


@pytest.mark.parametrize(
    ("file", "limit", "hash_mb", "engines"),
    [
        ("memory.max", 512 * 2**20, 16, 1),
        ("memory.max", 2**30, 16, 2),
        ("memory.max", 2**30, 256, 1),
        ("memory.max", "max", 16, 5),
        ("bots/memory.max", 2**30, 16, 2),
        ("bots/kibitz/memory.high", 2**30, 16, 2),
        ("memory/memory.limit_in_bytes", 2**30, 16, 2),
        ("memory/memory.limit_in_bytes", 2**63 - 4096, 16, 5),
    ],
)
def test_the_engines_fit_the_memory(tmp_path, monkeypatch, file, limit, hash_mb, engines):
    """On a machine with eight cores and 2 GB."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=2000 * 2**20))
    for name, text in (("proc/self/cgroup", "0::/bots/kibitz"), (f"sys/fs/cgroup/{file}", limit)):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert engines_that_fit(hash_mb, tmp_path) == engines


def test_a_faster_build_is_suggested_only_where_it_would_run(tmp_path, monkeypatch):
    monkeypatch.setattr("bot.engine.host._CPU_INFO", tmp_path / "cpuinfo")
    (tmp_path / "cpuinfo").write_text("flags: sse2 avx2")
    assert [faster_build(b) for b in ("64bit SSE2", "64bit AVX2", "")] == ["AVX2", None, None]
    (tmp_path / "cpuinfo").write_text("flags: sse2")
    assert faster_build("64bit SSE2") is None
