"""Usage, under valgrind: count.py. Reads each shape at each size, in a child process of its own.

Valgrind prints a process's count of work as it ends. The children's ids go to stdout, as JSON.
"""

import gc
import json
import os
import re
import sys

from tests.growth.inputs import READERS, Shape, read


def in_a_child(reader, text):
    if (pid := os.fork()) == 0:
        try:
            read(reader, text)
        except BaseException:
            os._exit(1)
        os._exit(0)
    return pid if os.waitpid(pid, 0)[1] == 0 else None


if __name__ == "__main__":
    READERS["quadratic"] = re.compile(r" +$").search
    order = json.load(sys.stdin)
    gc.disable()
    children = []
    for reader, head, units, tail in order["shapes"]:
        shape = Shape(reader, head, units, tail)
        read(reader, shape.text(200))  # so that imports and compiled patterns are not counted
        texts = [shape.text(size) for size in order["sizes"]]
        children.append(
            [in_a_child(*work) for work in [("text", ""), *((reader, t) for t in texts)]]
        )
    print(json.dumps(children))
