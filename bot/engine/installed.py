"""The Stockfish binaries on this machine, best first."""

import os
from contextlib import suppress
from pathlib import Path

NOT_INSTALLED = (
    "Stockfish is not installed. Install it (apt install stockfish, brew install stockfish) or "
    "set engine.path."
)
_CHECKOUT = Path(__file__).parents[2] / "engine"
_CPU_INFO = Path("/proc/cpuinfo")
_OFTEN_OFF_PATH = ("/usr/games", "/usr/local/bin", "/opt/homebrew/bin")
# The Dockerfile's builds, fastest first, with the CPU flags that each needs.
_VARIANTS = {
    "x86-64-bmi2": {"bmi2", "avx2"},
    "x86-64-avx2": {"avx2"},
    "x86-64-sse41-popcnt": {"sse4_1", "popcnt"},
    "armv8-dotprod": {"asimddp"},
    "armv8": {"asimd"},
}


def search_path() -> list[str]:
    return [*os.get_exec_path(), *_OFTEN_OFF_PATH]


def installed_engines() -> list[str]:
    flags = _cpu_flags()
    names = ["stockfish", *(f"stockfish-{v}" for v, needs in _VARIANTS.items() if needs <= flags)]
    folders = [_CHECKOUT, *map(Path, search_path())]
    paths = [str(folder / name) for folder in folders for name in names]
    return list(dict.fromkeys(filter(os.path.isfile, paths)))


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
