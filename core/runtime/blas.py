"""BLAS's own threads would compete with a study's, and can change the last digits of a sum. So BLAS is limited to one
thread while any study is computing. The limit is the whole process's, so it is put back as soon as none is."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, closing
from functools import cached_property, wraps
from typing import Any, ParamSpec, TypeVar, cast

from threadpoolctl import OpenBLASController, ThreadpoolController

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")


class SharedLimit:
    """In force from the first holder's arrival until the last one leaves, in any order and on any threads."""

    def __init__(self) -> None:
        self._holders: set[Hashable] = set()
        self._entered: list[object] = []  # one for each `with` that is under way
        self._lock = threading.RLock()  # The garbage collector may close a study at any moment.
        self._limit = ExitStack()

    @cached_property
    def _libraries(self) -> Any:
        """Those whose limit is the process's, as in NumPy's wheels, and not each thread's. The search is slow."""
        return ThreadpoolController().select(threading_layer=["pthreads", "windows"])

    def hold(self, holder: Hashable) -> None:
        with self._lock:
            first = not self._holders
            self._holders.add(holder)
            if first:
                self._limit.callback(OpenBLASController.clear_controlling_thread)
                self._limit.callback(self._libraries.limit(limits=1).restore_original_limits)
                OpenBLASController.clear_controlling_thread()  # or only this thread could put the limit back

    def release(self, holder: Hashable) -> None:
        """A second release does nothing."""
        with self._lock:
            self._holders.discard(holder)
            if not self._holders:
                self._limit.close()

    def __enter__(self) -> None:
        self.hold(holder := object())
        self._entered.append(holder)

    def __exit__(self, *_: object) -> None:
        self.release(self._entered.pop())


BLAS = SharedLimit()


def on_one_blas_thread(generator: Callable[Arguments, Iterator[Item]]) -> Callable[Arguments, Iterator[Item]]:
    """Holds the limit while the generator runs, but not while it waits at a `yield`, where it may be left for ever."""

    @wraps(generator)
    def limited(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Iterator[Item]:
        with closing(cast(Any, generator(*arguments, **keywords))) as items:
            while True:
                with BLAS:
                    try:
                        item = next(items)
                    except StopIteration:
                        return
                yield item

    return limited
