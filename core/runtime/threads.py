"""Runs a study's tasks on every core. Tasks are pure and their results are taken in order, so the number of
threads never changes an answer."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from contextvars import ContextVar, copy_context
from functools import cache
from typing import TypeVar

from threadpoolctl import threadpool_limits

from core.runtime.blas import BLAS
from core.runtime.cancellation import pause, per_slice

Result = TypeVar("Result")

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
THREADS = int(os.environ.get("BOUNDARYLAB_THREADS") or _CORES)
MOST_SHARED_BYTES = 150e6  # A study's forecast counts one fit, so one that needs more runs its fits in turn.
TRIAL = 4  # tasks timed together; the first few are slowed by a cold start, and do not count
WORTH_SHARING = 3e-4  # seconds: shorter tasks are mostly Python, and threads would only queue for its lock

# Called with how many tasks are done, and how many there are.
on_progress: ContextVar[Callable[[int, int], None]] = ContextVar("on_progress", default=lambda done, count: None)


@cache
def one_blas_thread() -> None:
    """For the rest of this process. That is for a program of our own, such as the server, and never for a library."""
    threadpool_limits(1)
    BLAS.hold("for good")  # so that studies have nothing to set


@cache
def _executor(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, thread_name_prefix="study")


# Gives the threads for the next few tasks; or None, as on a busy server, to run them on the caller's own.
helpers: ContextVar[Callable[[], ThreadPoolExecutor | None]] = ContextVar("helpers", default=lambda: _executor(THREADS))


def in_order(
    task: Callable[[int], Result],
    count: int,
    seconds_each: float,
    memory: float = 0,
    thread_safe: bool = True,
    name: Callable[[int], str] | None = None,
) -> Iterator[Result]:
    """task(0), task(1) and so on. Only a few results are ever held, however slowly they are taken.

    Tasks that are not `thread_safe` all run on the caller's thread. An exception gets a note with its task's `name`."""

    def named(index: int) -> Result:
        try:
            return task(index)
        except Exception as error:
            if name:
                error.add_note(f"Raised in {name(index)}.")
            raise

    with closing(_results(named, count, seconds_each, memory, thread_safe)) as results:
        for done, result in enumerate(results, start=1):
            on_progress.get()(done, count)
            yield result


def _results(
    task: Callable[[int], Result], count: int, seconds_each: float, memory: float, thread_safe: bool
) -> Generator[Result, None, None]:
    def run(indices: range) -> list[Result]:
        pause()
        return [task(index) for index in indices]

    if not thread_safe:
        for index in range(count):
            with BLAS:
                results = run(range(index, index + 1))
            yield from results
        return
    size, done, excess = min(per_slice(seconds_each), max(1, count // (8 * THREADS))), 0, 0.0
    may_share = THREADS > 1 and memory <= MOST_SHARED_BYTES
    shared = may_share and seconds_each > 10 * WORTH_SHARING
    while done < count and not shared:  # Below that, a forecast is too rough to go by.
        start = time.thread_time()
        with BLAS:
            results = run(range(done, min(done + min(size, TRIAL), count)))
        excess += time.thread_time() - start - WORTH_SHARING * len(results) if done else 0
        shared, done = may_share and excess > 0, done + len(results)
        yield from results
    batches = (range(start, min(start + size, count)) for start in range(done, count, size))
    waiting: deque[Future[list[Result]]] = deque()

    def oldest() -> list[Result]:
        results = waiting[0].result()
        BLAS.release(waiting.popleft())  # Its callback may come a moment later.
        return results

    try:
        for batch in batches:
            if not (executor := helpers.get()()):
                while waiting:
                    yield from oldest()
                with BLAS:
                    results = run(batch)
                yield from results
                continue
            with BLAS:
                waiting.append(executor.submit(copy_context().run, run, batch))
                BLAS.hold(waiting[-1])
            waiting[-1].add_done_callback(BLAS.release)
            if len(waiting) > 2 * THREADS:
                yield from oldest()
        while waiting:
            yield from oldest()
    finally:
        for future in waiting:
            future.cancel()
            BLAS.release(future)
