import re
from pathlib import Path

import pytest

from bot.config import EngineSettings
from bot.engine import host
from bot.engine.host import find_engine
from bot.engine.pool import EnginePool
from bot.errors import EngineError
from bot.terminal.doctor import examine
from tests.standins.engines import program

REAL = f"exec {find_engine('')}"
DIES_SEARCHING = """
while read -r word _; do case $word in
    uci) echo id name Foreign; echo uciok ;; isready) echo readyok ;; go) kill -ILL $$ ;;
esac; done"""
DOCKERFILE = (Path(__file__).parents[2] / "Dockerfile").read_text()


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    monkeypatch.setattr(host, "_CHECKOUT", tmp_path)
    return tmp_path


async def started(**settings):
    pool = EnginePool(EngineSettings(processes=1, **settings))
    await pool.start()
    await pool.close()
    return pool


async def test_a_path_beats_the_build_which_beats_the_packaged_engine(checkout, monkeypatch):
    built, own = (program(checkout / name, REAL) for name in ("stockfish", "own"))
    assert (await started()).path == built
    assert (await started(path=own)).path == own
    monkeypatch.chdir(checkout)
    assert find_engine("./stockfish") == "./stockfish"


@pytest.mark.parametrize(
    ("script", "mode", "cause"),
    [
        ("kill -ILL $$", 0o755, "instructions that this CPU lacks"),
        (DIES_SEARCHING, 0o755, "instructions that this CPU lacks"),
        ("exit 1", 0o755, "does not answer"),
        (REAL, 0o644, "chmod"),
    ],
    ids=["at start", "in a search", "no engine", "not executable"],
)
async def test_a_binary_that_cannot_run_is_passed_over(checkout, caplog, script, mode, cause):
    Path(broken := program(checkout / "stockfish", script)).chmod(mode)
    pool = await started()
    assert pool.path != broken and pool.name.startswith("Stockfish")
    assert broken in caplog.text and cause in caplog.text


async def test_a_configured_binary_that_cannot_run_is_an_error(checkout):
    with pytest.raises(EngineError, match=r"CPU lacks.*engine\.path"):
        await started(path=program(checkout / "own", "kill -ILL $$"))


async def test_doctor_names_the_build_and_what_it_passed_over(checkout, capsys, monkeypatch):
    monkeypatch.setattr("bot.terminal.doctor.start_logging", lambda *_: None)
    broken = program(checkout / "stockfish", DIES_SEARCHING)
    await examine(None)
    shown = capsys.readouterr().out
    assert re.search(r"Stockfish \S+ \(.*64bit.*\) at ", shown)
    assert re.search(rf"tip +engine +{broken}.*not used", shown)


@pytest.mark.parametrize(
    ("cpu", "best"),
    [
        ("flags\t: sse4_1 popcnt avx2 bmi2", "x86-64-bmi2"),
        ("vendor_id\t: AuthenticAMD\ncpu family\t: 23\nflags\t: avx2 bmi2", "x86-64-avx2"),
        ("flags\t: sse2 sse4_1 popcnt", "x86-64-sse41-popcnt"),
        ("Features\t: fp asimd asimddp", "armv8-dotprod"),
        ("Features\t: fp asimd", "armv8"),
        ("flags\t: sse2", None),
    ],
)
def test_the_image_picks_its_best_build_unless_one_is_supplied(checkout, monkeypatch, cpu, best):
    folder = checkout / "opt"
    for variant in " ".join(re.findall(r"build-engine /engines (.+) ;;", DOCKERFILE)).split():
        program(folder / f"stockfish-{variant}", REAL)
    (checkout / "cpuinfo").write_text(cpu)
    monkeypatch.setattr(host, "_CPU_INFO", checkout / "cpuinfo")
    monkeypatch.setenv("PATH", f"{folder}:{checkout}/games")
    packaged = program(checkout / "games/stockfish", REAL)
    assert find_engine("") == (f"{folder}/stockfish-{best}" if best else packaged)
    assert program(folder / "stockfish", REAL) == find_engine("")
