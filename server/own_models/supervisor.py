"""Runs the user's code on a thread of its own, so that a call that never ends can be given up and stopped."""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from traceback import StackSummary
from typing import Generic, TypeVar

from core.runtime import compiling
from core.runtime.cancellation import pause

Result = TypeVar("Result")

TICK = 0.02  # seconds between looks at a call
# For imports and for compiling our kernels, besides the time limit. An interruption can leave a library broken.
IMPORT_SECONDS = 60
LOADERS = ("<frozen importlib._bootstrap>", compiling.__file__)


class Failed(Exception):
    """The call raised `error`, or ran out of time if that is None. `stack` is where it was, outermost first."""

    def __init__(self, error: BaseException | None, stack: StackSummary) -> None:
        self.error, self.stack = error, stack


def supervised(
    call: Callable[[], Result], seconds: float, turn: AbstractContextManager[object] | None = None
) -> Result:
    """`call()`, or `Failed`. It may wait `seconds` for its `turn`, and then run for as long. The caller goes on
    pausing meanwhile, and the call is stopped if that raises."""
    worker = _Worker(call, turn or nullcontext())
    worker.start()
    try:
        while not worker.ended.wait(TICK):
            pause()
            if worker.overdue(seconds):
                raise Failed(None, worker.stack())
    finally:
        if not worker.ended.is_set():
            threading.Thread(target=worker.stop, daemon=True).start()
    if worker.failure:
        raise worker.failure
    return worker.result


def is_supervised() -> bool:
    """Whether this thread is running such a call."""
    return isinstance(threading.current_thread(), _Worker)


class _Worker(threading.Thread, Generic[Result]):
    result: Result

    def __init__(self, call: Callable[[], Result], turn: AbstractContextManager[object]) -> None:
        super().__init__(name="own model", daemon=True)
        self.call, self.turn = call, turn
        self.failure: Failed | None = None
        self.ended, self._ending = threading.Event(), threading.Lock()
        self._stoppable = True
        self._created = self._since = time.monotonic()

    def run(self) -> None:
        with suppress(SystemExit):  # `stop` may raise it just as the call ends, when nobody waits for it any more.
            try:
                self._call()
            except BaseException as error:  # which includes `sys.exit()`
                self.failure = Failed(error, traceback.extract_tb(error.__traceback__))
            self.ended.set()

    def _call(self) -> None:
        try:
            with self.turn:
                self._since = time.monotonic()
                self.result = self.call()
        finally:
            with self._ending:
                self._stoppable = False

    def stack(self) -> StackSummary:
        frame = sys._current_frames().get(self.ident or 0)
        return StackSummary.extract(reversed(list(traceback.walk_stack(frame))) if frame else [], lookup_lines=False)

    def overdue(self, seconds: float) -> bool:
        if self._importing():
            self._since = time.monotonic()
        return time.monotonic() - self._since > seconds

    def stop(self) -> None:
        """Raises SystemExit in the thread, as Ctrl-C would in a program, and again if its code catches that."""
        while self.is_alive():
            with self._ending:  # so that its id has not passed to another thread
                if not self._stoppable:
                    return
                if not self._importing():
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(self.ident or 0), ctypes.py_object(SystemExit)
                    )
            self.join(TICK)

    def _importing(self) -> bool:
        in_time = time.monotonic() < self._created + IMPORT_SECONDS
        return in_time and any(frame.filename in LOADERS for frame in self.stack())
