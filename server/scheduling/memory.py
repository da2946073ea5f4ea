"""Shares the server's memory among the open requests. When it runs short, clients that have stalled lose theirs."""

import asyncio
import ctypes
import gc
import math
import sys
import threading
import time
from collections.abc import Callable
from typing import Self

from core.runtime.threads import THREADS
from server import limits

M_ARENA_MAX = -8  # from glibc's malloc.h
TIDY_SECONDS = 3  # between looks at whether the server has become quiet


def limit_heaps() -> None:
    """Linux's allocator keeps freed memory in up to eight heaps a core: hundreds of megabytes in all."""
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, THREADS)


def _trim_heaps() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)


class Full(Exception):
    """There is no room for this request just now."""


class Memory:
    def __init__(self) -> None:
        self.claims: set[Claim] = set()
        self.lock = threading.Lock()
        self._freed = 0.0  # bytes, since it last looked

    @property
    def claimed(self) -> float:
        return sum(claim.size for claim in self.claims)

    def give_back(self, size: float) -> None:
        """After work has freed this much. The allocator would keep it from the system."""
        self._freed += size
        if size > limits.SPARE_BYTES:
            _trim_heaps()

    async def keep_tidy(self, let_go: Callable[[], object]) -> None:
        """Once heavy use is over, calls `let_go`, and returns all that is free to the system."""
        untidy = 0.0
        while True:
            await asyncio.sleep(TIDY_SECONDS)
            lately, self._freed = self._freed, 0
            untidy += lately
            if lately < limits.SPARE_BYTES < untidy:
                untidy = 0
                let_go()
                await asyncio.sleep(0.1)  # for threads to end
                gc.collect()
                _trim_heaps()


class Claim:
    """One request's bytes, as forecast. Use it as a context. `evict` ends the request, and any thread may call it."""

    def __init__(self, memory: Memory, evict: Callable[[], object]) -> None:
        self.memory, self.evict, self.size = memory, evict, 0.0
        self.waiting_since = math.inf  # for its client to send or read the next part

    def __enter__(self) -> Self:
        with self.memory.lock:
            self.memory.claims.add(self)
        return self

    def __exit__(self, *_: object) -> None:
        with self.memory.lock:
            self.memory.claims.discard(self)
        self.memory.give_back(self.size)

    def stalled_since(self) -> float:
        return self.waiting_since

    def add(self, size: float) -> None:
        """Counts what is already there, and so cannot be refused; or, if negative, what is gone."""
        with self.memory.lock:
            self.size += size

    def shrink_to(self, size: float) -> float:
        """Gives by how much."""
        with self.memory.lock:
            freed, self.size = self.size - size, size
        return freed

    def grow(self, more: float, evicts_above: float = math.inf) -> None:
        """Takes more, evicting stalled requests if that makes room; else raises `Full`. A small request that gives
        `evicts_above` may also use the spare memory, and when that is gone, evict any claim above that size."""
        size = min(self.size + more, limits.MEMORY_BYTES)
        with self.memory.lock:
            if self not in self.memory.claims:
                raise Full
            if evicts_above < math.inf and size <= limits.SPARE_BYTES:
                limit = max(limits.SHARED_BYTES, *(claim.size for claim in self.memory.claims)) + limits.SPARE_BYTES
            else:  # The largest requests fit beside a few small ones.
                limit, evicts_above = max(limits.SHARED_BYTES, size + limits.SPARE_BYTES / 2), math.inf
            if (lacking := self.memory.claimed - self.size + size - limit) > 0:
                for claim in self._to_evict(lacking, evicts_above):
                    self.memory.claims.remove(claim)
                    claim.evict()
            self.size = size

    def _to_evict(self, lacking: float, evicts_above: float) -> list["Claim"]:
        """The stalled go first, and the largest first."""
        others, long_ago = self.memory.claims - {self}, time.monotonic() - limits.STALLED_SECONDS
        stalled = {claim for claim in others if claim.size and claim.stalled_since() < long_ago}
        candidates = stalled | {claim for claim in others if claim.size > evicts_above}
        chosen = []
        for claim in sorted(candidates, key=lambda claim: (claim not in stalled, -claim.size)):
            chosen.append(claim)
            if (lacking := lacking - claim.size) <= 0:
                return chosen
        raise Full
