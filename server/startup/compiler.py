"""A process that compiles kernels into the cache for the server. compilers.py starts it and gives it its tasks.

A task is one kernel, or a batch of requests to run. Before each kernel that it compiles, it asks the server whether
to go on. It ends at once when its input closes, so it never outlives the server, even one that is killed.
multiprocessing's workers would.
"""

import gc
import importlib
import os
import pickle
import queue
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from typing import Any

# What it says, each with the name of a kernel's file or with None.
MAY_I, SAVED, ENDED = "may I compile", "saved", "ended"
# What it is told: a task, or an answer to MAY_I.
KERNEL, BATCH, GO_ON, STOP = "kernel", "batch", "go on", "stop"

NICENESS = 5


class Stopped(BaseException):
    """Numba would take an ordinary exception for a fault in the kernel, and remember it."""


class Compiler:
    def __init__(self) -> None:
        # On Windows, loading some libraries inspects the standard input, and hangs while another thread reads from it.
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        with open(os.devnull, "r+") as null:
            os.dup2(null.fileno(), 0)
            os.dup2(null.fileno(), 1)
        self._answers: queue.SimpleQueue[str] = queue.SimpleQueue()
        # On Linux each thread has its own priority, so only the batches, which nobody waits for, give way.
        self._threads = {KERNEL: ThreadPoolExecutor(1), BATCH: ThreadPoolExecutor(1, initializer=_lower_priority)}
        self._prepared = self._threads[BATCH].submit(_prepare)

    def listen(self) -> None:
        try:
            while True:
                word, task = pickle.load(self._input)
                if word in self._threads:
                    self._threads[word].submit(self._perform, word, task)
                else:
                    self._answers.put(word)
        finally:
            os._exit(0)

    def _perform(self, kind: str, task: bytes) -> None:
        try:
            self._prepared.result()
            from core.runtime import cache
            from server.startup.batches import run_batch

            cache.on_miss.set(self._ask)
            cache.on_saved.set(lambda file: self._say(SAVED, file))
            (run_batch if kind == BATCH else _compile)(pickle.loads(task))
        except Stopped:
            pass
        except Exception:  # The server then compiles what is missing by itself.
            traceback.print_exc()
        finally:
            self._say(ENDED, None)

    def _ask(self, file: str) -> None:
        self._say(MAY_I, file)
        if self._answers.get() == STOP:
            raise Stopped

    def _say(self, word: str, file: str | None) -> None:
        try:
            pickle.dump((word, file), self._output)
            self._output.flush()
        except OSError:  # The server has gone.
            os._exit(0)


def _lower_priority() -> None:
    if sys.platform != "win32":
        os.nice(NICENESS)


def _prepare() -> None:
    gc.disable()  # What is imported stays for good.
    importlib.import_module("server.startup.batches")
    importlib.import_module("numba.core.registry").cpu_target.target_context.refresh()
    gc.freeze()
    gc.set_threshold(100_000)  # Searching for garbage as often as usual would take a twentieth of the time.
    gc.enable()


def _compile(kernel: tuple[str, str, Any]) -> None:
    module, name, signature = kernel
    getattr(importlib.import_module(module), name).compile(signature)


if __name__ == "__main__":
    Compiler().listen()
