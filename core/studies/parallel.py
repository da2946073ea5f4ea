"""Runs a study's tasks on every core. Tasks are pure and their results are taken in order, so the number of
threads never changes an answer."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from typing import TypeVar

from threadpoolctl import threadpool_limits

from core.pausing import pause, per_slice

Result = TypeVar("Result")

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
THREADS = int(os.environ.get("BOUNDARYLAB_THREADS") or _CORES)
WORTH_SHARING = 3e-4  # seconds: shorter tasks are mostly Python, and threads would only queue for its lock


@cache
def one_blas_thread() -> None:
    """BLAS's own threads would compete with ours, and can change the last digits of a sum."""
    threadpool_limits(1)


@cache
def _executor(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, thread_name_prefix="study")


def in_order(task: Callable[[int], Result], count: int, seconds_each: float) -> Iterator[Result]:
    """task(0), task(1) and so on. Only a few results are ever held, however slowly they are taken."""
    one_blas_thread()

    def run(indices: range) -> list[Result]:
        pause()
        return [task(index) for index in indices]

    size = min(per_slice(seconds_each), max(1, count // (4 * THREADS)))
    batches = (range(start, min(start + size, count)) for start in range(0, count, size))
    if THREADS == 1 or seconds_each < 10 * WORTH_SHARING:  # A forecast is too rough to decide this by.
        for batch in batches:
            pause()
            start = time.thread_time()
            results = [task(index) for index in batch]
            slow = time.thread_time() - start > WORTH_SHARING * len(batch)
            yield from results
            if slow and THREADS > 1:
                break
    waiting: deque[Future[list[Result]]] = deque()
    try:
        for batch in batches:
            waiting.append(_executor(THREADS).submit(copy_context().run, run, batch))
            if len(waiting) > 2 * THREADS:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()
