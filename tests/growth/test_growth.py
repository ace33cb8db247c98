"""No reader's work grows faster than its input.

Work is counted by valgrind, in blocks of machine code, so a pattern that backtracks inside one
call counts in full, and a busy machine changes nothing.
"""

import json
import re
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest

from tests.growth.inputs import CROSSTABLE, HEADER, LOG, READERS, Shape, shapes

SIZES = (4000, 16_000)
MOST_GROWTH = 4.6  # for four times the input; the square would be 16
NEGLIGIBLE = 20 * SIZES[1]
SEEDED = 6
SUSPECTS = [
    Shape("attachment", "", ('{"a":[1,2,{"b":"c"}],',)),
    Shape("attachment", "", ("a",)),
    Shape("text", "", ("\r",), "1. e4"),
    Shape("text", "a", ("\u0301", "\u0316")),
    Shape("text", "", ("\u0f73",)),
    Shape("pgn", "", ('[T§ "x"]\n', "2. ")),
    Shape("pgn", "1. e4 ", ("; foo 1. e4",)),
    Shape("pgn", "1. e4 e5 ", ("⌓ d6 ",)),
    Shape("sheet", "Ann", (" ",), "Ben"),
    Shape("table", f"{HEADER}2026-03-14,Ann,Ben,", ("-",), "x"),
    Shape("table", LOG, ("Ann,Ben,win,w\n", "Ben,Ann,win,b\n")),
    Shape("table", CROSSTABLE, ("§,A§,2w1,W§\n",)),
    Shape("table", "", (f"{HEADER}Round §\nName,Rating\n",)),
    Shape("sheet", "", ("8 Sep (a) Ann beat Ben on time, x2\n",)),
    Shape("page", "<table><tr><td>", ("<table><tr><td>§</table>",)),
    Shape("date", "", ("1 ",)),
]


def growth(wanted):
    """For each shape, by how much the work grows between the sizes."""
    command = ["valgrind", "--tool=none", "--stats=yes", sys.executable, "-m", "tests.growth.count"]
    done = subprocess.run(
        command,
        input=json.dumps({"shapes": wanted, "sizes": SIZES}),
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        check=True,
    )
    counts = re.findall(r"--(\d+)-- scheduler: ([\d,]+) event checks", done.stderr)
    work = {int(pid): int(count.replace(",", "")) for pid, count in counts}
    for shape, children in zip(wanted, json.loads(done.stdout), strict=True):
        assert all(children), f"{shape!a} crashed its reader"
        idle, small, large = map(work.get, children)
        yield shape, 0 if large - idle < NEGLIGIBLE else (large - idle) / (small - idle)


@pytest.mark.skipif(sys.platform != "linux", reason="valgrind runs on Linux")
def test_work_grows_in_line_with_the_input():
    control = Shape("quadratic", "", (" ",), "x")
    seeded = [shape for reader in READERS for shape in islice(shapes(reader, seed=0), SEEDED)]
    found = dict(growth([control, *SUSPECTS, *seeded]))
    assert found.pop(control) > 2 * MOST_GROWTH
    assert {ascii(shape): factor for shape, factor in found.items() if factor > MOST_GROWTH} == {}
