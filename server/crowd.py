"""Shares one server among many people: who is let in, and whose work goes first.

Work gives way at its pauses. A control that somebody has just moved goes ahead of all else. In the time that is left,
runs' frames and studies take turns. Anything that turns out long drops to the back.
"""

import threading
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import anyio

from core.studies.parallel import THREADS
from server import limits

PROMPT, BRIEF, LONG = range(3)
KEEPS_RANK = (0.3, 2.0, float("inf"))  # seconds, not counting those spent giving way
# How many may compute at once. More would only queue for Python's lock. Studies mostly wait for their shared threads.
SEATS = (THREADS + 1, THREADS + 1, 16 * THREADS)
TURN = 0.05  # seconds, for frames and then for studies
LONGEST_WAIT = 1.0  # seconds: however busy the server, the back of the queue moves


class Full(Exception):
    """There is no room for this request just now."""


class Crowd:
    def __init__(self) -> None:
        self.memory = 0.0
        self.open, self.heavy, self.computing = [0, 0, 0], [0, 0, 0], [0, 0, 0]  # by rank
        self.seats = [anyio.Semaphore(count, fast_acquire=True) for count in SEATS]
        self.changed = threading.Condition()

    def holds_back(self, rank: int) -> bool:
        if rank == PROMPT:
            return False
        whose_turn = BRIEF if time.monotonic() // TURN % 2 else LONG
        return bool(self.computing[PROMPT] or (rank != whose_turn and self.computing[whose_turn]))


class Ticket:
    """One request's share. Use it as a context: leaving gives everything back."""

    def __init__(self, crowd: Crowd, rank: int) -> None:
        self.crowd, self.rank, self._admitted_as = crowd, rank, rank
        self._open, self._heavy, self._memory = False, False, 0.0
        self._spent = self._since = 0.0
        self._thread: int | None = None
        self._seat: anyio.Semaphore | None = None

    def __enter__(self) -> "Ticket":
        crowd = self.crowd
        with crowd.changed:
            if crowd.open[self.rank] >= limits.OPEN_REQUESTS:
                raise Full
            crowd.open[self.rank] += 1
            self._open = True
        return self

    def __exit__(self, *_: object) -> None:
        crowd = self.crowd
        with crowd.changed:
            crowd.open[self._admitted_as] -= 1
            crowd.heavy[self._admitted_as] -= self._heavy
            crowd.memory -= self._memory
            self._open = False

    def reserve(self, seconds: float, memory: float) -> None:
        """Room for work with this forecast. A request that is alone always gets it."""
        crowd, rank = self.crowd, self._admitted_as
        heavy = not self._heavy and seconds > (limits.HEAVY_STUDY_SECONDS if rank == LONG else limits.HEAVY_SECONDS)
        with crowd.changed:
            too_large = sum(crowd.open) > 1 and crowd.memory + memory > limits.MEMORY_BYTES
            if not self._open or too_large or (heavy and crowd.heavy[rank] >= limits.HEAVY_PER_THREAD * THREADS):
                raise Full
            crowd.heavy[rank] += heavy
            crowd.memory += memory
            self._heavy, self._memory = self._heavy or heavy, self._memory + memory

    @asynccontextmanager
    async def seated(self) -> AsyncIterator[None]:
        """Around each piece of its work. First come, first served; whoever waits here holds no thread."""
        seat = self.crowd.seats[self.rank]
        await seat.acquire()
        self._seat = seat
        try:
            yield
        finally:
            self._stand_up()

    def _stand_up(self) -> None:
        if self._seat:
            self._seat.release()
        self._seat = None

    @contextmanager
    def computing(self) -> Iterator[None]:
        """The same, on the thread that does it."""
        self._thread, self._since = threading.get_ident(), time.monotonic()
        self._count(self.rank, 1)
        try:
            yield
        finally:
            self._spent += time.monotonic() - self._since
            self._thread = None
            self._count(self.rank, -1)

    def give_way(self) -> None:
        """Waits while others go first. Any thread that works for it may call this."""
        crowd, own = self.crowd, self._thread == threading.get_ident()
        if own and self._spent + time.monotonic() - self._since > KEEPS_RANK[self.rank]:
            self._drop_back()
        if crowd.holds_back(self.rank):
            began = time.monotonic()
            with crowd.changed:
                while crowd.holds_back(self.rank) and (now := time.monotonic()) < began + LONGEST_WAIT:
                    crowd.changed.wait(TURN - now % TURN)
            if own:
                self._since += time.monotonic() - began

    def _drop_back(self) -> None:
        self._count(self.rank, -1)
        self.rank += 1
        self._count(self.rank, 1)
        if self._seat:
            anyio.from_thread.run_sync(self._stand_up)

    def _count(self, rank: int, change: int) -> None:
        with self.crowd.changed:
            self.crowd.computing[rank] += change
            if not self.crowd.computing[rank]:
                self.crowd.changed.notify_all()
