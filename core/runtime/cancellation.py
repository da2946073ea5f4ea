"""Long computations call `pause()` every few milliseconds. That gives whoever started them a chance to stop
them, by raising from a hook. Without a hook, as in a notebook, it does nothing."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

import numpy as np

from core.arrays import Floats

SLICE = 0.01  # seconds of work between pauses

Item = TypeVar("Item")

hook: ContextVar[Callable[[], None]] = ContextVar("hook", default=lambda: None)
# `with aside.get()():` goes around a wait for something else than the processor, so that other work can have it.
aside: ContextVar[Callable[[], AbstractContextManager[object]]] = ContextVar("aside", default=nullcontext)


def pause() -> None:
    hook.get()()


def per_slice(seconds_each: float) -> int:
    """How many things of this cost to do between pauses."""
    return max(1, int(SLICE / seconds_each))


def paced(items: Iterable[Item], seconds_each: float) -> Iterator[Item]:
    """The same items, for a plain loop over many."""
    stride = per_slice(seconds_each)
    for count, item in enumerate(items):
        if not count % stride:
            pause()
        yield item


def in_slices(function: Callable[[Floats], Floats], x: Floats, seconds_each: float) -> Floats:
    """`function(x)`, which has one column for each row of `x`, a few rows at a time."""
    size = max(per_slice(seconds_each), min(64, per_slice(seconds_each / 8)))  # Very few at a time would be wasteful.
    if len(x) <= size:
        return function(x)
    parts = []
    for start in range(0, len(x), size):
        pause()
        parts.append(function(x[start : start + size]))
    return np.concatenate(parts, axis=-1)
