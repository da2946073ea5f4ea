"""Pauses in a plain loop over the user's rows or cells, which can run for seconds."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from core.pausing import pause, per_slice

Item = TypeVar("Item")


def paced(items: Iterable[Item], seconds_each: float) -> Iterator[Item]:
    stride = per_slice(seconds_each)
    for count, item in enumerate(items):
        if not count % stride:
            pause()
        yield item
