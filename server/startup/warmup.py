"""Gets every kernel ready in the background, by running small requests of its own.

That loads them from the cache. If one is not there, as on a first start, other processes compile what is missing. No
request waits for the warm-up: it loads its own kernels, and has those that are missing compiled next.
"""

import contextlib
import functools
import gc
import math
import threading
import time
from collections.abc import Callable
from contextvars import ContextVar

from core.runtime import cache, cancellation, threads
from server.logs import logger
from server.startup.batches import Batch, batches, run_batch, training_of
from server.startup.compilers import Compilers

COMPILING_SHARE = 0.9  # of the time, on a first start
LONGEST_WAIT = 10  # slices that the warm-up leaves to a busy server, for each that it takes

# The request that is being answered. While it waits for its data's kernels, another core can begin on its model's.
answering: ContextVar[object] = ContextVar("answering", default=None)


class Stopped(Exception):
    """The server is shutting down."""


class Incomplete(Exception):
    """A kernel is not in the cache."""


class WarmUp:
    def __init__(self, compilers: Compilers, afterwards: Callable[[], object] = lambda: None) -> None:
        """`afterwards` is other work that can wait until the kernels are ready."""
        self.ready, self.compiling, self.progress = False, False, 0.0
        self._compilers, self._afterwards, self._stopping = compilers, afterwards, False
        self._only_loading: int | None = None  # the thread that stops at the first kernel that is missing
        self._waited_at = -math.inf
        self._own_seconds = self._all_seconds = 0.0  # of the processor, when it last gave way

    @property
    def waiting(self) -> bool:
        """Whether a request waits for a kernel to be compiled, or did just now: it mostly needs several in turn."""
        return time.monotonic() < self._waited_at + 0.5 or (self.compiling and not _writable())

    def start(self) -> None:
        cache.supplier = self._supply
        threading.Thread(target=self.run, name="warm-up", daemon=True).start()

    def stop(self) -> None:
        self._stopping = True
        self._compilers.stop()

    def run(self) -> None:
        cache.supplier = self._supply
        cancellation.hook.set(self._check)
        threads.helpers.set(lambda: None)
        todo = batches()
        try:
            with contextlib.suppress(Stopped):
                if not cache.is_empty():
                    self._load_while_cached(todo)
                if todo:
                    self._compile(todo)
                    self._load(todo)
                self._afterwards()
            gc.collect()
            gc.freeze()  # The kernels stay for good. Searching them for garbage would halt every request for 0.1 s.
        finally:  # A fault in one model is no reason never to be ready.
            self.ready, self.compiling, self.progress = True, False, 1.0

    def _load_while_cached(self, todo: list[Batch]) -> None:
        self._only_loading = threading.get_ident()
        try:
            with contextlib.suppress(Incomplete):
                self._load(todo)
        finally:
            self._only_loading = None

    def _load(self, todo: list[Batch]) -> None:
        """Takes each batch off the list once it has run."""
        while todo:
            run_batch(todo[0])
            self.progress += (1 - self.progress) / len(todo)
            del todo[0]

    def _compile(self, todo: list[Batch]) -> None:
        self.compiling, start = True, self.progress

        def advance(done: int) -> None:
            self.progress = start + (1 - start) * COMPILING_SHARE * done / len(todo)

        self._check()
        if _writable():
            logger.info("Compiling the kernels, only this once. The page can be used meanwhile.")
            self._compilers.run(todo, advance)
        else:
            remedy = "Set BOUNDARYLAB_CACHE to a folder that can, or every start will be as slow."
            logger.warning("Compiling the kernels. %s cannot be written to. %s", cache.FOLDER, remedy)

    def _supply(self, kernel: cache.Missing) -> None:
        """On the thread that needs the kernel. If it is still not in the cache afterwards, that thread compiles it."""
        if threading.get_ident() == self._only_loading:
            raise Incomplete
        if kernel.module.startswith("core.") and _writable():  # The processes cannot import a user's own.
            for batch in training_of(answering.get()):
                self._compilers.run_soon(batch)
            with cancellation.aside.get()():
                self._compilers.compile(kernel, self._still_waiting)
            cancellation.pause()

    def _still_waiting(self) -> None:
        self._waited_at = time.monotonic()
        cancellation.pause()

    def _check(self) -> None:
        if self._stopping:
            raise Stopped
        if time.thread_time() - self._own_seconds >= cancellation.SLICE:
            self._give_way()

    def _give_way(self) -> None:
        """Waits while other threads are at work, as they answer a request or send the page. All share Python's lock."""
        for _ in range(LONGEST_WAIT):
            own, total = time.thread_time(), time.process_time()
            others = (total - self._all_seconds) - (own - self._own_seconds)
            self._own_seconds, self._all_seconds = own, total
            if others < cancellation.SLICE / 10:
                return
            time.sleep(cancellation.SLICE)


_writable = functools.cache(cache.writable)
