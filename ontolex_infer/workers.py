"""Running jobs side by side, with results in the order of the jobs."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from ontolex_infer.errors import Error

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_BY_DEFAULT = 8  # Each worker holds a batch or a language pair in memory.


def worker_count() -> int:
    if chosen := os.environ.get("ONTOLEX_INFER_WORKERS"):
        if not chosen.isdecimal() or int(chosen) < 1:
            raise Error(f'ONTOLEX_INFER_WORKERS is "{chosen}". Set it to a whole number from 1, or unset it.')
        return int(chosen)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_BY_DEFAULT)


def in_order(pool: Executor, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """Like `pool.map`, but it takes only a few jobs ahead, which bounds memory."""
    waiting: deque[Future[Result]] = deque()
    for job in jobs:
        waiting.append(pool.submit(work, job))
        if len(waiting) > 2 * worker_count():
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


def in_threads(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """For work that is mostly numpy, scipy or polars, which let go of the interpreter's lock."""
    context = copy_context()
    pool = ThreadPoolExecutor(worker_count())
    try:
        yield from in_order(pool, lambda job: context.copy().run(work, job), jobs)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
