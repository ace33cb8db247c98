"""What this machine offers an engine: the Stockfish binaries, best first, CPUs and memory."""

import math
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from bot.errors import EngineError

NOT_INSTALLED = (
    "Stockfish is not installed. Install it (apt install stockfish, brew install stockfish) or "
    "set engine.path."
)
_CHECKOUT = Path(__file__).parents[2] / "engine"
_CPU_INFO, _CGROUPS = Path("/proc/cpuinfo"), "sys/fs/cgroup"
_OFTEN_OFF_PATH = ("/usr/games", "/usr/local/bin", "/opt/homebrew/bin")
_ENGINE_MB = 250  # Stockfish 17.1, before its hash
_BOT_MB = 450  # with its readers, at the load benchmark's peak
# The Dockerfile's builds, fastest first, with the CPU flags that each needs.
_VARIANTS = {
    "x86-64-bmi2": {"bmi2", "avx2"},
    "x86-64-avx2": {"avx2"},
    "x86-64-sse41-popcnt": {"sse4_1", "popcnt"},
    "armv8-dotprod": {"asimddp"},
    "armv8": {"asimd"},
}


def installed_engines() -> list[str]:
    flags = _cpu_flags()
    names = ["stockfish", *(f"stockfish-{v}" for v, needs in _VARIANTS.items() if needs <= flags)]
    folders = [_CHECKOUT, *map(Path, _search_path())]
    paths = [str(folder / name) for folder in folders for name in names]
    return list(dict.fromkeys(filter(os.path.isfile, paths)))


def find_engine(configured: str) -> str:
    if not configured:
        if runnable := [path for path in installed_engines() if os.access(path, os.X_OK)]:
            return runnable[0]
        raise EngineError(NOT_INSTALLED)
    named = os.path.expanduser(configured)  # noqa: PTH111 (a Path would drop a leading ./)
    if found := shutil.which(named, path=os.pathsep.join(_search_path())):
        return found
    if Path(configured).is_file():
        raise EngineError(f"engine.path: {configured} is not executable. Run chmod +x on it.")
    raise EngineError(f"engine.path: there is no program at {configured}. Correct or remove it.")


def faster_build(compiled_for: str) -> str | None:
    """An instruction set that the CPU has, and that the engine says it was built without."""
    lacks_avx = compiled_for and "AVX" not in compiled_for
    return "AVX2" if lacks_avx and "avx2" in _cpu_flags() else None


def engines_that_fit(hash_mb: int, root: Path = Path("/")) -> int:
    """One for each CPU, unless that would leave the bot itself short of memory."""
    megabytes = min([psutil.virtual_memory().total, *_memory_limits(root)]) // 2**20
    return max(1, min(usable_cpus(root), (megabytes - _BOT_MB) // (_ENGINE_MB + hash_mb)))


def usable_cpus(root: Path = Path("/")) -> int:
    """The CPUs that this process may use, within its affinity and its container's quota."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min([allowed or 1, *map(math.floor, _quotas(root))]))


def _search_path() -> list[str]:
    return [*os.get_exec_path(), *_OFTEN_OFF_PATH]


def _cpu_flags() -> set[str]:
    cpu = {}
    with suppress(OSError):
        for line in _CPU_INFO.read_text().splitlines():
            key, _, value = line.partition(":")
            cpu[key.strip()] = value.strip()
    flags = set(cpu.get("flags", cpu.get("Features", "")).split())
    if (cpu.get("vendor_id"), cpu.get("cpu family")) in {("AuthenticAMD", f) for f in ("21", "23")}:
        flags.discard("bmi2")  # before Zen 3 it is emulated, and slower than doing without
    return flags


def _quotas(root: Path) -> Iterator[float]:
    mount = root / _CGROUPS
    for group in _own_cgroups(root):
        with suppress(OSError, ValueError):  # "max" means no quota
            quota, period = (mount / group / "cpu.max").read_text().split()
            yield int(quota) / int(period)
        with suppress(OSError, ValueError):
            old = mount / "cpu" / group
            if (micros := int((old / "cpu.cfs_quota_us").read_text())) > 0:
                yield micros / int((old / "cpu.cfs_period_us").read_text())


def _memory_limits(root: Path) -> Iterator[int]:
    for group in _own_cgroups(root):
        old = "memory" / group / "memory.limit_in_bytes"
        for file in (group / "memory.max", group / "memory.high", old):
            with suppress(OSError, ValueError):  # "max" means no limit
                yield int((root / _CGROUPS / file).read_text())


def _own_cgroups(root: Path) -> set[Path]:
    """With their parents, whose limits hold too."""
    own = [Path()]
    with suppress(OSError):
        lines = (root / "proc/self/cgroup").read_text().splitlines()
        own += [Path(line.split(":", 2)[-1].lstrip("/")) for line in lines]
    return {parent for path in own for parent in (path, *path.parents)}
