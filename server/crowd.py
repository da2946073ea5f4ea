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
SEATS = (THREADS + 1, THREADS, 16 * THREADS)
TURN = 0.05  # seconds, for frames and then for studies
LONGEST_WAIT = 1.0  # seconds: however busy the server, the back of the queue moves


class Full(Exception):
    """There is no room for this request just now."""


class Crowd:
    def __init__(self) -> None:
        self.open, self.memory = 0, 0.0
        self.busy = [0, 0, 0]  # by rank: computing, or queueing to. A request whose reader stalls is not.
        self.seats = [anyio.Semaphore(count, fast_acquire=True) for count in SEATS]
        self.changed = threading.Condition()

    def holds_back(self, rank: int) -> bool:
        if rank == PROMPT:
            return False
        whose_turn = BRIEF if time.monotonic() // TURN % 2 else LONG
        return bool(self.busy[PROMPT] or (rank != whose_turn and self.busy[whose_turn]))


class Ticket:
    """One request's share. Use it as a context: leaving gives everything back."""

    def __init__(self, crowd: Crowd, rank: int) -> None:
        self.crowd, self.rank = crowd, rank
        self._open, self._under_way, self._memory = False, False, 0.0
        self._spent = self._since = 0.0
        self._thread: int | None = None
        self._seat: anyio.Semaphore | None = None

    def __enter__(self) -> "Ticket":
        crowd, longest_queue = self.crowd, limits.AT_WORK * THREADS if self.rank == BRIEF else limits.QUEUED_ANSWERS
        with crowd.changed:
            if crowd.open >= limits.OPEN_REQUESTS or crowd.busy[self.rank] >= longest_queue:
                raise Full
            crowd.open += 1
            self._open = True
        return self

    def __exit__(self, *_: object) -> None:
        with self.crowd.changed:
            self.crowd.open -= 1
            self.crowd.memory -= self._memory
            self._open = False

    def reserve(self, seconds: float, memory: float) -> None:
        """Room for work with this forecast. A request that is alone always gets it. Studies cannot take the room of
        long fits, which end up among them."""
        crowd, study = self.crowd, self.rank == LONG
        long = not self._under_way and seconds > (limits.LONG_STUDY_SECONDS if study else limits.LONG_FIT_SECONDS)
        with crowd.changed:
            too_large = crowd.open > 1 and crowd.memory + memory > limits.MEMORY_BYTES
            too_many = long and crowd.busy[LONG] > limits.AT_WORK * THREADS * (1 if study else 2)
            if not self._open or too_large or too_many:
                raise Full
            crowd.memory += memory
            self._under_way, self._memory = self._under_way or long, self._memory + memory

    @contextmanager
    def busy(self) -> Iterator[None]:
        """Around each piece of its work, from the moment that it queues: those behind it must not slip in between."""
        self._count(self.rank, 1)
        try:
            yield
        finally:
            self._count(self.rank, -1)

    @asynccontextmanager
    async def seated(self) -> AsyncIterator[None]:
        """First come, first served. Whoever waits here holds no thread."""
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
    def timed(self) -> Iterator[None]:
        """On the thread that does the work."""
        self._thread, self._since = threading.get_ident(), time.monotonic()
        try:
            yield
        finally:
            self._spent += time.monotonic() - self._since
            self._thread = None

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
            self.crowd.busy[rank] += change
            if not self.crowd.busy[rank]:
                self.crowd.changed.notify_all()
