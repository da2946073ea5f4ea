"""Gets every kernel ready before the first request, by running small requests of its own.

That loads them from the cache. If one is not there, as on a first start, other processes compile what is missing.
"""

import contextlib
import gc
import threading

from core.runtime import cache, cancellation
from server.logs import logger
from server.startup.batches import batches, run_batch
from server.startup.compilers import Compilers

COMPILING_SHARE = 0.95  # of the time, on a first start


class Stopped(Exception):
    """The server is shutting down."""


class Missing(Exception):
    """A kernel is not in the cache."""


class WarmUp:
    def __init__(self) -> None:
        self.ready, self.compiling, self.progress = False, False, 0.0
        self._stopping = False
        self._compilers = Compilers()

    def start(self) -> None:
        threading.Thread(target=self.run, name="warm-up", daemon=True).start()

    def stop(self) -> None:
        self._stopping = True
        self._compilers.stop()

    def run(self) -> None:
        cancellation.hook.set(self._check)
        cache.on_miss.set(self._on_miss)
        try:
            with contextlib.suppress(Stopped):
                try:
                    self._run_batches()
                except Missing:
                    self._compile()
                    self._run_batches()
            gc.collect()
            gc.freeze()  # The kernels stay for good. Searching them for garbage would halt every request for 0.1 s.
        finally:  # A fault in one model is no reason to keep every request waiting.
            self.ready, self.compiling, self.progress = True, False, 1.0

    def _run_batches(self) -> None:
        todo, start = batches(), self.progress
        for done, batch in enumerate(todo, start=1):
            run_batch(batch)
            self.progress = start + (1 - start) * done / len(todo)

    def _compile(self) -> None:
        self.compiling, self.progress, todo = True, 0.0, batches()

        def advance() -> None:
            self.progress += COMPILING_SHARE / len(todo)

        self._check()
        if cache.writable():
            logger.info("Compiling the kernels. This takes a minute or so, and only this once.")
            self._compilers.run(todo, advance)
        else:
            remedy = "Set BOUNDARYLAB_CACHE to a folder that can, or every start will be as slow."
            logger.warning("Compiling the kernels. %s cannot be written to. %s", cache.FOLDER, remedy)

    def _on_miss(self) -> None:
        if not self.compiling:
            raise Missing

    def _check(self) -> None:
        if self._stopping:
            raise Stopped
