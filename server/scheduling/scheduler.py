"""Shares one server among many people: who is let in, and whose work goes first.

Work gives way at its pauses. A control that somebody has just moved goes ahead of all else. In the time that is left,
runs' frames and studies take turns. Anything that turns out long drops to the back.
"""

import math
import threading
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import anyio

from core.runtime.threads import THREADS
from server import limits
from server.scheduling.memory import Claim, Full

PROMPT, BRIEF, LONG = range(3)
KEEPS_RANK = (0.3, 2.0, float("inf"))  # seconds, not counting those spent giving way
# How many may compute at once. More would only queue for Python's lock. Studies mostly wait for their shared threads.
SEATS = (THREADS + 1, THREADS, 16 * THREADS)
TURN = 0.05  # seconds, for frames and then for studies
# Seconds. However many fits come, frames and studies that have waited so long are owed so long a turn.
LONGEST_WAIT, OWED_TURN = 1.0, 4 * TURN
REFUSALS_A_SECOND, LONGEST_DELAY = 40, 5.0


class Crowd:
    def __init__(self) -> None:
        self.busy = [0, 0, 0]  # by rank: computing, or queueing to. A request whose reader stalls is not.
        self.seats = [anyio.Semaphore(count, fast_acquire=True) for count in SEATS]
        self.changed = threading.Condition()
        self.owed_until = -math.inf  # Until then, frames and studies go on beside the fits.
        self._refusing_until = -math.inf

    def refusal_delay(self) -> float:
        """Seconds to hold a 503 back: none for a hall, but enough to slow a program that asks again at once."""
        now = time.monotonic()
        self._refusing_until = min(max(now - 1, self._refusing_until) + 1 / REFUSALS_A_SECOND, now + LONGEST_DELAY)
        return max(0, self._refusing_until - now)

    def holds_back(self, rank: int) -> bool:
        if rank == PROMPT:
            return False
        now = time.monotonic()
        whose_turn = BRIEF if now // TURN % 2 else LONG
        behind_fits = self.busy[PROMPT] and now >= self.owed_until
        return bool(behind_fits or (rank != whose_turn and self.busy[whose_turn]))

    def wait(self, rank: int) -> None:
        """Until this rank may go on. All who wait share one owed turn, so fits lose no more when they are many."""
        began = time.monotonic()
        with self.changed:
            while self.holds_back(rank):
                if (now := time.monotonic()) >= max(began, self.owed_until) + LONGEST_WAIT:
                    self.owed_until = now + OWED_TURN
                    self.changed.notify_all()
                else:
                    self.changed.wait(TURN - now % TURN)


class Ticket:
    """One request's place in the crowd."""

    def __init__(self, crowd: Crowd, rank: int) -> None:
        self.crowd, self.rank = crowd, rank
        self._under_way = False
        self._spent = self._since = 0.0
        self._thread: int | None = None
        self._seat: anyio.Semaphore | None = None

    def admit(self) -> None:
        """Raises `Full` if its queue is too long. A plain fit always gets a place: it may be a small one."""
        longest_queue = (math.inf, limits.AT_WORK * THREADS, limits.QUEUED_STUDIES)[self.rank]
        if self.crowd.busy[self.rank] >= longest_queue:
            raise Full

    def reserve(self, claim: Claim, seconds: float, memory: float) -> None:
        """Room for work with this forecast. Studies cannot take the room of long fits, which end up among them."""
        crowd, study = self.crowd, self.rank == LONG
        long = not self._under_way and seconds > self._long_seconds()
        if long and crowd.busy[LONG] > limits.AT_WORK * THREADS * (1 if study else 2):
            raise Full
        self._under_way = self._under_way or long
        claim.grow(memory, evicts_above=math.inf if study or self._under_way else 0)
        if long and crowd.busy[self.rank] > SEATS[self.rank]:  # Others queue for its seat.
            while self.rank < LONG:
                self._drop_back()

    def _long_seconds(self) -> float:
        """What counts as long. The more fits there are in the queue, the less each may keep the others waiting."""
        if self.rank == LONG:
            return limits.LONG_STUDY_SECONDS
        share = limits.QUEUE_SECONDS / max(1, self.crowd.busy[PROMPT]) if self.rank == PROMPT else math.inf
        return min(limits.LONG_FIT_SECONDS, max(limits.SMALL_FIT_SECONDS, share))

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
            crowd.wait(self.rank)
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
