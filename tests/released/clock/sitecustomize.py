"""On PYTHONPATH, this moves a process's calendar by CLOCK_SHIFT seconds, and guards it as well.

A fixture is opened on the day that it was made, so nothing in it has to be edited to stay fresh.
"""

import ctypes
import gc
import os
import runpy
import time
from datetime import datetime
from pathlib import Path

runpy.run_path(str(Path(__file__).parents[2] / "standins" / "guard" / "sitecustomize.py"))

_shift, _real_time = float(os.environ["CLOCK_SHIFT"]), time.time
time.time = lambda: _real_time() + _shift
# datetime.now does not ask time.time. A subclass would fail the libraries' checks of its type.
[_methods] = gc.get_referents(datetime.__dict__)
_methods["now"] = classmethod(lambda cls, tz=None: cls.fromtimestamp(time.time(), tz))
ctypes.pythonapi.PyType_Modified(ctypes.py_object(datetime))
