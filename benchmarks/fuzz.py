"""Feed every reader repetitive inputs, and list those that crash it or grow too fast."""

import argparse
import signal
import time
from itertools import islice

from benchmarks.common import print_table
from tests.growth.inputs import READERS, Shape, read, shapes

_SMALL, _LARGE, _PATIENCE = 20_000, 160_000, 20


class _TooSlow(BaseException):
    pass


def _give_up(*_: object) -> None:
    raise _TooSlow


def seconds(shape: Shape, size: int) -> float:
    text, start = shape.text(size), time.process_time()
    signal.alarm(_PATIENCE)
    try:
        read(shape.reader, text)
    finally:
        signal.alarm(0)
    return time.process_time() - start


def is_superlinear(shape: Shape, large: float) -> bool:
    """Eight times the input takes over twenty times as long, on a second try too."""
    limit = max(0.03, 20 * seconds(shape, _SMALL))
    return large > limit and seconds(shape, _LARGE) > limit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("readers", nargs="*", default=list(READERS))
    parser.add_argument("--inputs", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    signal.signal(signal.SIGALRM, _give_up)
    rows = []
    for reader in args.readers:
        crashes, slow, slowest = 0, 0, 0.0
        for shape in islice(shapes(reader, args.seed), args.inputs):
            try:
                slowest = max(slowest, large := seconds(shape, _LARGE))
                if is_superlinear(shape, large):
                    raise _TooSlow
            except _TooSlow:
                slow += 1
                print("Slow:", ascii(shape), flush=True)
            except Exception as error:
                crashes += 1
                print("Crash:", ascii(shape), repr(error)[:100], flush=True)
        rows.append([reader, args.inputs, crashes, slow, f"{slowest:.2f}"])
    print_table(["Reader", "Inputs", "Crashes", "Superlinear", "Slowest CPU s"], rows)


if __name__ == "__main__":
    main()
