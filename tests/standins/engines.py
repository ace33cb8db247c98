"""Stockfish behind a wrapper that misbehaves on cue."""

import re
import sys

from bot.engine.host import find_engine

_WRAPPER = """#!{python} -S
import os, subprocess, sys, time
engine = subprocess.Popen([{stockfish!r}], stdin=subprocess.PIPE, text=True, bufsize=1)
position = ""
for line in sys.stdin:
    position = line if line.startswith("position") else position
    armed = {cue!r} in position and os.path.exists({flag!r})
    if line.startswith("go") and armed:
        if {once}:
            os.remove({flag!r})
        if {fault!r} == "crash":
            break
        if {fault!r} == "hang":
            time.sleep(600)
        print("info depth 1 score cp 5 pv a1a8\\nbestmove a1a8", flush=True)
    else:
        engine.stdin.write(line)
engine.kill()
"""


def faulty_engine(folder, fault, cue="position", once=True):
    """`fault` is "crash", "hang" or "nonsense". It strikes when the position holds `cue`."""
    flag, script = folder / "armed", folder / "engine"
    flag.touch()
    values = {"python": sys.executable, "stockfish": find_engine(""), "flag": str(flag)}
    script.write_text(_WRAPPER.format(fault=fault, cue=cue, once=once, **values))
    script.chmod(0o755)
    return str(script)


def logging_engine(folder):
    """Its path, and a function that gives the nodes of every search so far."""
    log = folder / "commands"
    script = (
        f"""while read -r line; do echo "$line" >>{log}; echo "$line"; done | {find_engine("")}"""
    )
    path = program(folder / "engine", script)
    return path, lambda: list(map(int, re.findall(r"^go.* nodes (\d+)", log.read_text(), re.M)))


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return str(path)
