"""Processes that run the warm-up, and so fill the kernel cache. They use every core, leave the server free to serve
the page, and take the compiler's memory with them when they end.

Each reads a batch from a line of its input, and answers with a line when that is done. It ends at once when its
input closes, so none outlives the server, even one that is killed. multiprocessing's workers would.
"""

import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from core.runtime import cache
from core.runtime.threads import THREADS
from server.startup.batches import Batch, run_batch

MOST_COMPILERS = 4


class Compilers:
    def __init__(self) -> None:
        self._processes: list[subprocess.Popen[str]] = []

    def run(self, batches: list[Batch], on_done: Callable[[], None]) -> None:
        """What a process fails at is left uncompiled."""
        waiting = iter(batches)

        def feed(process: subprocess.Popen[str]) -> None:
            assert process.stdin and process.stdout  # noqa: PT018
            with contextlib.suppress(OSError), process:
                for batch in waiting:
                    print(json.dumps(batch), file=process.stdin, flush=True)
                    if not process.stdout.readline():
                        break
                    on_done()

        self._processes = [_start() for _ in range(min(THREADS, MOST_COMPILERS))]
        with ThreadPoolExecutor(len(self._processes)) as feeders:
            list(feeders.map(feed, self._processes))

    def stop(self) -> None:
        for process in self._processes:
            process.kill()
            process.wait()


def _start() -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-m", "server.startup.compilers"],
        text=True,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"BOUNDARYLAB_CACHE": str(cache.FOLDER.parent)},
        start_new_session=True,  # Ctrl-C is for the server alone.
    )


def _work() -> None:
    worker = ThreadPoolExecutor(1)

    def perform(batch: Batch) -> None:
        try:
            run_batch(batch)
        finally:
            print(flush=True)

    # On Windows, loading some libraries inspects the standard input, and hangs while another thread reads from it.
    requests = os.fdopen(os.dup(sys.stdin.fileno()))
    with open(os.devnull) as null:
        os.dup2(null.fileno(), sys.stdin.fileno())
    for line in requests:
        worker.submit(perform, json.loads(line))
    os._exit(0)


if __name__ == "__main__":
    _work()
