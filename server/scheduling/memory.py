"""Shares the server's memory among the open requests.

When it runs short, clients that have stalled lose theirs. Next, work that has hardly begun is *postponed*: it frees its
memory, and starts again once there is room.
"""

import asyncio
import ctypes
import gc
import math
import sys
import threading
import time
from collections.abc import Callable
from typing import Protocol, Self

from core.runtime.threads import THREADS
from server import limits

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h
KEPT_FREE_BYTES = 2**24  # in each heap
RESUMING_SHARE = 0.8  # of the shared memory. Postponed work that filled the rest would soon be postponed again.
TIDY_SECONDS = 3  # between looks at whether the server has become quiet


def limit_heaps() -> None:
    """Linux's allocator keeps freed memory in up to eight heaps a core: hundreds of megabytes in all. Yet it
    hands a plot's arrays back to the system after each fit, and getting them again can take longer than the fit."""
    if sys.platform == "linux":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_ARENA_MAX, THREADS)
        mallopt(M_TRIM_THRESHOLD, KEPT_FREE_BYTES)
        mallopt(M_MMAP_THRESHOLD, KEPT_FREE_BYTES // 2)


def _trim_heaps() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)


class Full(Exception):
    """There is no room for this request just now."""


class Postponable(Protocol):
    def could_free(self) -> float:
        """Bytes, if it were postponed now; or 0, if it must not be."""

    def rank(self) -> tuple[bool, float]:
        """The highest is postponed first, and resumed last."""

    def postpone(self) -> None: ...

    def resume(self) -> None: ...


class Memory:
    def __init__(self) -> None:
        self.claims: set[Claim] = set()
        self.lock = threading.Lock()
        self._freed = 0.0  # bytes, since it last looked

    @property
    def claimed(self) -> float:
        return sum(claim.size for claim in self.claims)

    def resume_postponed(self) -> None:
        """If no other work is left to free any memory, one goes on in any case."""
        with self.lock:
            postponed = {claim: claim.work for claim in self.claims if claim.work and claim.owed}
            for claim in sorted(postponed, key=lambda claim: postponed[claim].rank()):
                fits = self.claimed + claim.owed <= RESUMING_SHARE * limits.SHARED_BYTES
                if not fits and any(other.work and not other.owed for other in self.claims):
                    return
                claim.size, claim.owed = claim.size + claim.owed, 0
                postponed[claim].resume()

    def give_back(self, size: float) -> None:
        """After work has freed this much. The allocator would keep it from the system."""
        self._freed += size
        self.resume_postponed()
        if size > limits.SPARE_BYTES:
            _trim_heaps()

    async def keep_tidy(self, let_go: Callable[[], object]) -> None:
        """Once heavy use is over, calls `let_go`, and returns all that is free to the system."""
        untidy = 0.0
        while True:
            await asyncio.sleep(TIDY_SECONDS)
            lately, self._freed = self._freed, 0
            untidy += lately
            if lately < limits.SPARE_BYTES and untidy > limits.SHARED_BYTES:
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
        self.work: Postponable | None = None  # for as long as something is computed in this memory
        self.owed = 0.0  # what it freed when its work was postponed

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
        """Once its work is over. Gives by how much."""
        with self.memory.lock:
            freed, self.size, self.work, self.owed = self.size - size, size, None, 0
        return freed

    def grow(self, more: float, evicts_above: float = math.inf) -> None:
        """Takes more, from others if need be; else raises `Full`. A small request that gives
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
                self._make_room(lacking, evicts_above)
            self.size = size

    def _make_room(self, lacking: float, evicts_above: float) -> None:
        """The stalled go first, then work that can be postponed, then the largest. If all that would not be enough,
        nobody loses anything."""
        others, long_ago = self.memory.claims - {self}, time.monotonic() - limits.STALLED_SECONDS
        stalled = {claim for claim in others if claim.size and claim.stalled_since() < long_ago}
        works = {claim: claim.work for claim in others - stalled if claim.work}
        freeing = {claim: size for claim, work in works.items() if (size := work.could_free())}
        large = {claim for claim in others - stalled - set(freeing) if claim.size > evicts_above}
        chosen = []
        for claim in (
            *sorted(stalled, key=lambda claim: -claim.size),
            *sorted(freeing, key=lambda claim: works[claim].rank(), reverse=True),
            *sorted(large, key=lambda claim: -claim.size),
        ):
            chosen.append(claim)
            if (lacking := lacking - freeing.get(claim, claim.size)) <= 0:
                break
        else:
            raise Full
        for claim in chosen:
            if claim in freeing:
                claim.size, claim.owed = claim.size - freeing[claim], freeing[claim]
                works[claim].postpone()
            else:
                self.memory.claims.remove(claim)
                claim.evict()
