"""What this machine offers an engine: a binary, and CPUs."""

import math
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bot.engine.installed import NOT_INSTALLED, installed_engines, search_path
from bot.errors import EngineError


def find_engine(configured: str) -> str:
    if not configured:
        if runnable := [path for path in installed_engines() if os.access(path, os.X_OK)]:
            return runnable[0]
        raise EngineError(NOT_INSTALLED)
    named = os.path.expanduser(configured)  # noqa: PTH111 (a Path would drop a leading ./)
    if found := shutil.which(named, path=os.pathsep.join(search_path())):
        return found
    if Path(configured).is_file():
        raise EngineError(f"engine.path: {configured} is not executable. Run chmod +x on it.")
    raise EngineError(f"engine.path: there is no program at {configured}. Correct or remove it.")


def faster_build(compiled_for: str, root: Path = Path("/")) -> str | None:
    """An instruction set that the CPU has, and that the engine says it was built without."""
    with suppress(OSError):
        has_avx2 = "avx2" in (root / "proc/cpuinfo").read_text().split()
        if has_avx2 and compiled_for and "AVX" not in compiled_for:
            return "AVX2"
    return None


def usable_cpus(root: Path = Path("/")) -> int:
    """The CPUs that this process may use, within its affinity and its container's quota."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min([allowed or 1, *map(math.floor, _quotas(root))]))


def _quotas(root: Path) -> Iterator[float]:
    mount, own = root / "sys/fs/cgroup", [Path()]
    with suppress(OSError):
        lines = (root / "proc/self/cgroup").read_text().splitlines()
        own += [Path(line.split(":", 2)[-1].lstrip("/")) for line in lines]
    for group in {parent for path in own for parent in (path, *path.parents)}:
        with suppress(OSError, ValueError):  # "max" means no quota
            quota, period = (mount / group / "cpu.max").read_text().split()
            yield int(quota) / int(period)
        with suppress(OSError, ValueError):
            old = mount / "cpu" / group
            if (micros := int((old / "cpu.cfs_quota_us").read_text())) > 0:
                yield micros / int((old / "cpu.cfs_period_us").read_text())
