"""Wall time and peak memory of a command, over all its processes."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import psutil

COMMAND = [sys.executable, "-m", "ontolex_infer"]
REPEAT_UNDER = 4  # Seconds. Shorter runs are noisier, so they are run three times and the median counts.


class Cost(NamedTuple):
    seconds: float
    gigabytes: float
    printed: str


def once(arguments: Sequence[object], environment: Mapping[str, str]) -> Cost:
    peak, done = 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.1):
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))

    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = psutil.Popen(
            list(map(str, arguments)), stdout=subprocess.PIPE, stderr=errors, env=os.environ | dict(environment)
        )
        threading.Thread(target=watch).start()
        with process.stdout as stdout:
            printed = stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        done.set()
        if status:
            errors.seek(0)
            raise SystemExit(f"{' '.join(map(str, arguments))} failed:\n{errors.read()}")
    return Cost(seconds, max(peak, usage.ru_maxrss * 1024) / 1e9, printed)


def cost_of(*arguments: object, cold: bool = False, **environment: str) -> Cost:
    """A `cold` run starts with an empty cache, and fills it."""
    runs: list[Cost] = []
    while not runs or (len(runs) < 3 and runs[0].seconds < REPEAT_UNDER):
        with tempfile.TemporaryDirectory() as empty:
            runs.append(once(arguments, environment | ({"ONTOLEX_INFER_CACHE": empty} if cold else {})))
    return sorted(runs)[len(runs) // 2]


def seconds_inside(setup: str, code: str) -> Cost:
    """The time of `code` alone, in a process of its own that has run `setup`."""
    program = f"{setup}\nimport time\nstart = time.perf_counter()\n{code}\nprint(time.perf_counter() - start)"
    cost = cost_of(sys.executable, "-c", program)
    return cost._replace(seconds=float(cost.printed.split()[-1]))
