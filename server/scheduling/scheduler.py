"""Decides which requests are admitted, and whose work goes first.

There are three priorities. INTERACTIVE work, for a control that somebody has just moved, goes ahead of all else. In the
time that is left, a run's frames (STREAM) and studies (BACKGROUND) take turns. Work that turns out long is demoted.
Scheduling is cooperative: work can be made to wait only where it calls `pause()`.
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

INTERACTIVE, STREAM, BACKGROUND = range(3)
DEMOTE_AFTER = (0.3, 2.0, float("inf"))  # seconds, not counting those spent waiting
# How many may compute at once. More would only queue for Python's lock. Studies mostly wait for their shared threads.
SLOTS = (THREADS + 1, THREADS, 16 * THREADS)
TURN = 0.05  # seconds, for frames and then for studies
# Seconds. However many fits come, frames and studies that have waited so long are owed so long a turn.
LONGEST_WAIT, OWED_TURN = 1.0, 4 * TURN
REFUSALS_A_SECOND, LONGEST_DELAY = 40, 5.0


class Scheduler:
    def __init__(self) -> None:
        self.busy = [0, 0, 0]  # by priority: computing, or queueing to. A request whose reader stalls is not.
        self.slots = [anyio.Semaphore(count, fast_acquire=True) for count in SLOTS]
        self.changed = threading.Condition()
        self.owed_until = -math.inf  # Until then, frames and studies go on beside the fits.
        self._refusing_until = -math.inf

    def refusal_delay(self) -> float:
        """Seconds to delay a 503: none for a room of people, but enough to slow a program that retries at once."""
        now = time.monotonic()
        self._refusing_until = min(max(now - 1, self._refusing_until) + 1 / REFUSALS_A_SECOND, now + LONGEST_DELAY)
        return max(0, self._refusing_until - now)

    def must_wait(self, priority: int) -> bool:
        if priority == INTERACTIVE:
            return False
        now = time.monotonic()
        whose_turn = STREAM if now // TURN % 2 else BACKGROUND
        behind_fits = self.busy[INTERACTIVE] and now >= self.owed_until
        return bool(behind_fits or (priority != whose_turn and self.busy[whose_turn]))

    def wait(self, priority: int) -> None:
        """Until this priority may go on. All who wait share one owed turn, so fits lose no more when they are many."""
        began = time.monotonic()
        with self.changed:
            while self.must_wait(priority):
                if (now := time.monotonic()) >= max(began, self.owed_until) + LONGEST_WAIT:
                    self.owed_until = now + OWED_TURN
                    self.changed.notify_all()
                else:
                    self.changed.wait(TURN - now % TURN)


class Task:
    """One request, as the scheduler sees it."""

    def __init__(self, scheduler: Scheduler, priority: int) -> None:
        self.scheduler, self.priority = scheduler, priority
        self._started_long = False
        self._spent = self._since = 0.0
        self._thread: int | None = None
        self._slot: anyio.Semaphore | None = None

    def admit(self) -> None:
        """Raises `Full` if its queue is too long. A plain fit always gets a place: it may be a small one."""
        longest_queue = (math.inf, limits.AT_WORK * THREADS, limits.QUEUED_STUDIES)[self.priority]
        if self.scheduler.busy[self.priority] >= longest_queue:
            raise Full

    def reserve(self, claim: Claim, seconds: float, memory: float) -> None:
        """Room for work with this forecast. Studies cannot take the room of long fits, which end up among them."""
        scheduler, study = self.scheduler, self.priority == BACKGROUND
        long = not self._started_long and seconds > self._long_seconds()
        if long and scheduler.busy[BACKGROUND] > limits.AT_WORK * THREADS * (1 if study else 2):
            raise Full
        self._started_long = self._started_long or long
        claim.grow(memory, evicts_above=math.inf if study or self._started_long else 0)
        if long and scheduler.busy[self.priority] > SLOTS[self.priority]:  # Others queue for its slot.
            while self.priority < BACKGROUND:
                self._demote()

    def _long_seconds(self) -> float:
        """What counts as long. The more fits there are in the queue, the less each may keep the others waiting."""
        if self.priority == BACKGROUND:
            return limits.LONG_STUDY_SECONDS
        share = (
            limits.QUEUE_SECONDS / max(1, self.scheduler.busy[INTERACTIVE])
            if self.priority == INTERACTIVE
            else math.inf
        )
        return min(limits.LONG_FIT_SECONDS, max(limits.SMALL_FIT_SECONDS, share))

    @contextmanager
    def busy(self) -> Iterator[None]:
        """Around each piece of its work, from the moment that it queues: those behind it must not slip in between."""
        self._count(self.priority, 1)
        try:
            yield
        finally:
            self._count(self.priority, -1)

    @asynccontextmanager
    async def in_slot(self) -> AsyncIterator[None]:
        """First come, first served. Whoever waits here holds no thread."""
        slot = self.scheduler.slots[self.priority]
        await slot.acquire()
        self._slot = slot
        try:
            yield
        finally:
            self._release_slot()

    def _release_slot(self) -> None:
        if self._slot:
            self._slot.release()
        self._slot = None

    @contextmanager
    def timed(self) -> Iterator[None]:
        """On the thread that does the work."""
        self._thread, self._since = threading.get_ident(), time.monotonic()
        try:
            yield
        finally:
            self._spent += time.monotonic() - self._since
            self._thread = None

    def wait_for_turn(self) -> None:
        """Waits while others go first. Any thread that works for it may call this."""
        scheduler, own = self.scheduler, self._thread == threading.get_ident()
        if own and self._spent + time.monotonic() - self._since > DEMOTE_AFTER[self.priority]:
            self._demote()
        if scheduler.must_wait(self.priority):
            began = time.monotonic()
            scheduler.wait(self.priority)
            if own:
                self._since += time.monotonic() - began

    def _demote(self) -> None:
        self._count(self.priority, -1)
        self.priority += 1
        self._count(self.priority, 1)
        if self._slot:
            anyio.from_thread.run_sync(self._release_slot)

    def _count(self, priority: int, change: int) -> None:
        with self.scheduler.changed:
            self.scheduler.busy[priority] += change
            if not self.scheduler.busy[priority]:
                self.scheduler.changed.notify_all()
