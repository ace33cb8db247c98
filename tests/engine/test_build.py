"""scripts/start and scripts/build-engine, in a copy of the checkout, against a local mirror."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bot.engine.host import find_engine
from tests.standins.apt import mirror
from tests.standins.engines import program

pytestmark = pytest.mark.skipif(not shutil.which("apt-get"), reason="the build needs apt")

ROOT = Path(__file__).parents[2]
MAKEFILE = f"""
profile-build: net
\ttest $(ARCH) != foreign
\t$(MAKE) build
build:
\tprintf '#!/bin/sh\\n# $(ARCH)\\nexec {find_engine("")}\\n' >stockfish
objclean:
net:
\tfalse
"""


class Checkout:
    def __init__(self, folder, makefile=MAKEFILE, packaged="Stockfish 15.1 SSE2", signed=True):
        self.root = folder / "my club"
        self.engine, self.etc = self.root / "engine", folder / "apt" / "etc"
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        for name in ("bot", "pyproject.toml", "constraints.txt"):
            (self.root / name).symlink_to(ROOT / name)
        (self.root / ".venv").mkdir()
        for name in ("python", "kibitz"):
            real = Path(sys.executable).with_name(name)
            program(self.root / ".venv/bin" / name, f'exec "{real}" "$@"')
        program(folder / "bin/g++", "false")
        program(folder / "bin/stockfish", f"echo {packaged}")
        self.env = os.environ | {
            "APT_CONFIG": str(mirror(folder / "apt", makefile, signed=signed)),
            "PATH": f"{folder / 'bin'}:{os.environ['PATH']}",
            "PYTHONPATH": f"{self.root}:{os.environ['PYTHONPATH']}",
            "XDG_DATA_HOME": str(folder),
        }
        self.run("bash", "-c", "cat pyproject.toml constraints.txt | cksum >.venv/installed")

    def run(self, *command, **env):
        return subprocess.run(
            command, cwd=self.root, env=self.env | env, capture_output=True, text=True
        )

    def prepare(self, *args, **env):
        """What scripts/start says before it runs kibitz."""
        script = 'set -euo pipefail; source scripts/setup; need_stockfish "$@"'
        done = self.run("bash", "-c", script, "start", *args, **env)
        assert done.returncode == 0 and not done.stdout
        return done.stderr


def test_start_says_what_it_will_do_builds_once_and_uses_the_build(tmp_path):
    checkout = Checkout(tmp_path)
    before = {file: file.stat().st_mtime_ns for file in checkout.etc.rglob("*")}
    done = checkout.run("scripts/start", "doctor", DISCORD_TOKEN="x")
    assert done.returncode == 0 and "engine.build = false" in done.stderr
    assert f"at {checkout.engine}/stockfish:" in done.stdout
    assert "# native" in (checkout.engine / "stockfish").read_text()
    assert before == {file: file.stat().st_mtime_ns for file in checkout.etc.rglob("*")}
    assert checkout.prepare() == ""


@pytest.mark.parametrize(
    ("host", "logged"),
    [({"signed": False}, "not signed"), ({"makefile": "build:\n\tfalse"}, "No rule")],
)
def test_a_failed_build_falls_back_and_is_not_tried_again(tmp_path, host, logged):
    checkout = Checkout(tmp_path, **host)
    assert "Using the packaged Stockfish: the build failed" in checkout.prepare(LC_ALL="C")
    assert logged in (checkout.engine / "build.log").read_text()
    assert not (checkout.engine / "stockfish").exists()
    again = checkout.prepare()
    assert "Using the packaged" in again and "Building" not in again
    (checkout.engine / "not-built").unlink()
    assert "Building" in checkout.prepare()


def test_a_good_packaged_engine_is_kept(tmp_path):
    said = Checkout(tmp_path, packaged="Stockfish 17.1 AVX2").prepare()
    assert "it is recent" in said and "Building" not in said


def test_the_switch_or_a_path_prevents_the_build(tmp_path):
    checkout = Checkout(tmp_path)
    (checkout.root / "own.toml").write_text("[engine]\npath = '/opt/lc0'")
    assert checkout.prepare("run", "--config", "own.toml") == ""
    assert checkout.prepare(KIBITZ_ENGINE__BUILD="false") == ""
    assert not checkout.engine.exists()


def test_variants_are_built_even_for_another_cpu(tmp_path):
    checkout = Checkout(tmp_path)
    assert checkout.run("scripts/build-engine", "out", "armv8", "foreign").returncode == 0
    built = {file.name for file in (checkout.root / "out").iterdir()}
    assert built == {"stockfish-armv8", "stockfish-foreign", "nn-1.nnue"}
