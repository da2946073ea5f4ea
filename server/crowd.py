"""Shares one server among many people: who is let in, and whose work goes first.

Work gives way at its pauses. A control that somebody has just moved goes ahead of a run's frames, and those go
ahead of studies; anything that turns out long drops to the back.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from server import limits

PROMPT, BRIEF, LONG = range(3)
KEEPS_RANK = (0.3, 2.0, float("inf"))  # seconds of computing
LONGEST_WAIT, SHORTEST_TURN = 0.15, 0.01  # seconds: however busy the server, the back of the queue moves


class Full(Exception):
    """There is no room for this request just now."""


class Crowd:
    def __init__(self) -> None:
        self.open = self.heavy = 0
        self.memory = 0.0
        self.computing = [0, 0, 0]  # by rank
        self.changed = threading.Condition()
        self.turn = threading.local()


class Ticket:
    """One request's share. Use it as a context: leaving gives everything back."""

    def __init__(self, crowd: Crowd, rank: int) -> None:
        self.crowd, self.rank = crowd, rank
        self._open, self._heavy, self._memory = False, False, 0.0
        self._spent = self._since = 0.0
        self._thread: int | None = None

    def __enter__(self) -> "Ticket":
        with self.crowd.changed:
            if self.crowd.open >= limits.OPEN_REQUESTS:
                raise Full
            self.crowd.open += 1
            self._open = True
        return self

    def __exit__(self, *_: object) -> None:
        crowd = self.crowd
        with crowd.changed:
            crowd.open, crowd.heavy, crowd.memory = (
                crowd.open - 1,
                crowd.heavy - self._heavy,
                crowd.memory - self._memory,
            )
            self._open = False

    def reserve(self, seconds: float, memory: float) -> None:
        """Room for work with this forecast. A request that is alone always gets it."""
        crowd, heavy = self.crowd, seconds > limits.HEAVY_SECONDS and not self._heavy
        with crowd.changed:
            too_large = crowd.open > 1 and crowd.memory + memory > limits.MEMORY_BYTES
            if not self._open or too_large or (heavy and crowd.heavy >= limits.HEAVY_REQUESTS):
                raise Full
            crowd.heavy, crowd.memory = crowd.heavy + heavy, crowd.memory + memory
            self._heavy, self._memory = self._heavy or heavy, self._memory + memory

    @contextmanager
    def computing(self) -> Iterator[None]:
        """Around each piece of its work, on the thread that does it."""
        self._thread, self._since = threading.get_ident(), time.thread_time()
        self._count(self.rank, 1)
        try:
            yield
        finally:
            self._spent += time.thread_time() - self._since
            self._thread = None
            self._count(self.rank, -1)

    def give_way(self) -> None:
        """Waits while work of a better rank is being done. Any thread that works for it may call this."""
        crowd = self.crowd
        own = self._thread == threading.get_ident()
        if own and self._spent + time.thread_time() - self._since > KEEPS_RANK[self.rank]:
            self._count(self.rank, -1)
            self.rank += 1
            self._count(self.rank, 1)
        if any(crowd.computing[: self.rank]) and time.monotonic() > getattr(crowd.turn, "ends", 0):
            with crowd.changed:
                if not crowd.changed.wait_for(lambda: not any(crowd.computing[: self.rank]), LONGEST_WAIT):
                    crowd.turn.ends = time.monotonic() + SHORTEST_TURN

    def _count(self, rank: int, change: int) -> None:
        with self.crowd.changed:
            self.crowd.computing[rank] += change
            if rank != LONG and not self.crowd.computing[rank]:
                self.crowd.changed.notify_all()
