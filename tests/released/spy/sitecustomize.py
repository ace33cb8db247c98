"""On PYTHONPATH, this logs each coroutine that is given an interaction, from SIGUSR1 onwards.

So a handler's arguments are seen wherever it lives, and however it is registered.
"""

import inspect
import json
import runpy
import signal
import sys
from pathlib import Path

runpy.run_path(str(Path(__file__).parents[2] / "standins" / "guard" / "sitecustomize.py"))


def _log_call(frame, *_):
    code = frame.f_code
    if not code.co_flags & inspect.CO_COROUTINE or "site-packages" in code.co_filename:
        return
    given = {name: frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount]}
    for interaction in (each for each in given.values() if type(each).__name__ == "Interaction"):
        plain = {name: each for name, each in given.items() if isinstance(each, str | int | float)}
        function = f"{code.co_filename}:{code.co_firstlineno}"
        sys.stdout.write(f"\ncall {interaction.id} {json.dumps([function, plain])}\n")


def _start(*_):
    sys.settrace(_log_call)
    print("Spying")


signal.signal(signal.SIGUSR1, _start)
