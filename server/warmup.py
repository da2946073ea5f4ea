"""Gets every kernel ready before the first request, by rehearsing small ones.

On a first start the kernels must be compiled. Other processes do that, into the cache: they use every core,
leave this one free to serve the page, and take the compiler's memory with them when they end.
"""

import contextlib
import logging
import multiprocessing
import shutil
import signal
import threading
from collections.abc import Sequence
from multiprocessing.pool import Pool

from core import compiled, pausing
from core.spec import Refusal
from core.studies.parallel import THREADS, one_blas_thread
from server.encoding import to_json
from server.endpoints import ENDPOINTS
from server.endpoints.endpoint import Body

logger = logging.getLogger("uvicorn.error")
MOST_COMPILERS = 4
Act = tuple[int, Sequence[Body]]  # an index into ENDPOINTS, and requests for it


def acts() -> list[Act]:
    rehearsals = [(i, bodies) for i, endpoint in enumerate(ENDPOINTS) for bodies in endpoint.rehearsals()]
    return [*rehearsals, *((i, list(endpoint.examples.values())) for i, endpoint in enumerate(ENDPOINTS))]


def rehearse(act: Act) -> None:
    endpoint, bodies = ENDPOINTS[act[0]], act[1]
    one_blas_thread()
    for body in bodies:
        with contextlib.suppress(Refusal):  # Not every choice suits every task.
            pausing.pause()
            for frame in endpoint.frames(endpoint.request.model_validate(body), True):
                to_json(frame)


class Stopped(Exception):
    """The server is shutting down."""


class WarmUp:
    def __init__(self) -> None:
        self.ready, self.progress = False, 0.0
        self._mark = compiled.CACHE / f"complete-{compiled.edition()}"
        self.compiling = not self._mark.exists()
        self._stopping = threading.Event()
        self._pool: Pool | None = None

    def start(self) -> None:
        threading.Thread(target=self.run, name="warm-up", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        if self._pool:
            self._pool.terminate()

    def run(self) -> None:
        pausing.hook.set(self._check)
        with contextlib.suppress(Stopped):
            try:
                self._prepare()
            except Stopped:
                raise
            except Exception as error:
                self._check()
                logger.warning("The kernel cache is damaged (%s). Compiling again.", type(error).__name__)
                shutil.rmtree(compiled.CACHE, ignore_errors=True)
                self.compiling = True
                self._prepare()
            self.ready, self.compiling = True, False

    def _prepare(self) -> None:
        todo, share = acts(), 0.95 if self.compiling else 0.0
        if self.compiling:
            logger.info("Compiling the kernels. This takes a minute or so, and only this once.")
            context, count = multiprocessing.get_context("spawn"), min(THREADS, MOST_COMPILERS)
            with context.Pool(count, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as self._pool:
                self._check()
                for done, _ in enumerate(self._pool.imap_unordered(rehearse, todo), start=1):
                    self.progress = share * done / len(todo)
        for done, act in enumerate(todo, start=1):
            rehearse(act)
            self.progress = share + (1 - share) * done / len(todo)
        with contextlib.suppress(OSError):
            self._mark.touch()

    def _check(self) -> None:
        if self._stopping.is_set():
            raise Stopped


if __name__ == "__main__":  # An image's build runs this, so that its containers start with the cache full.
    WarmUp().run()
