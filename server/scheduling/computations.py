"""Runs a computation on a thread, and keeps its lines for its readers.

Identical requests read one computation, and a late one gets the lines so far. The work keeps just ahead of its fastest
reader, and stops when the last has left. A finished computation that may be shared is stored for a while.
"""

import math
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextvars import copy_context
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any, Literal

from core.runtime import cancellation, threads
from core.spec import InvalidSettings, Spec
from server import limits
from server.api.answers import Problem
from server.api.encoding import to_json
from server.api.errors import FULL, problem_of
from server.api.requests import FitRequest
from server.endpoints.endpoint import Endpoint
from server.logs import logger
from server.scheduling.memory import Claim, Full, Memory
from server.scheduling.scheduler import Scheduler, Task
from server.scheduling.sharing import key_of
from server.startup.warmup import answering

FAULT = Problem([], "The server failed on this request. That is a fault in Boundary Lab.", "fault")
ROUGH_FRAMES = 6  # With so many, a study of bias and variance at its defaults has 20 replicates.
WORTH_FREEING = 10**6  # bytes
AHEAD_BYTES = 2**19  # how far work may get ahead of its fastest reader, and the most that a reader takes at once


class Abandoned(Exception):
    """Every client has left."""


class Postponed(Exception):
    """Other work needs the memory."""


@dataclass(frozen=True)
class Work:
    frames: Callable[[], Iterator[object]]
    streaming: bool
    interactive: bool = False
    gradual: bool = False  # It has frames to show before its last.
    key: Callable[[], bytes | None] = lambda: None  # of a request that may be shared
    repeatable: bool = False  # It may be stopped at any pause, and started again.

    @classmethod
    def of(cls, endpoint: Endpoint[Any], request: Spec, streaming: bool) -> "Work":
        def frames() -> Iterator[object]:
            answering.set(request)  # The event loop's context would keep it for as long as its connection is open.
            return endpoint.frames(request, streaming)

        key = partial(key_of, endpoint.path, streaming, request)
        # A fit with an early frame follows a control, just as a plain fit does.
        gradual = streaming and endpoint.gradual and not (isinstance(request, FitRequest) and request.early)
        return cls(frames, streaming, endpoint.interactive, gradual, key, repeatable=True)

    def private(self) -> "Work":
        return replace(self, key=lambda: None)


class Computations:
    """All those of one server. `lock` guards them and their readers."""

    def __init__(self) -> None:
        self.scheduler, self.lock = Scheduler(), threading.Lock()
        self.under_way: dict[bytes, Computation] = {}  # those that others may join
        self.stored: OrderedDict[bytes, Computation] = OrderedDict()  # the longest unread first
        self.stored_bytes = 0
        self.postponed = 0  # how many wait for memory

    def store(self, key: bytes, computation: "Computation") -> None:
        self.stored[key] = computation
        self.stored_bytes += computation.stored_size
        while self.stored_bytes > limits.STORE_BYTES:
            self.stored_bytes -= self.stored.popitem(last=False)[1].stored_size

    def find(self, key: bytes) -> "Computation | None":
        if key in self.stored:
            self.stored.move_to_end(key)
        return self.stored.get(key) or self.under_way.get(key)


class Reader:
    """One request's place in a computation. `wake` is called, from any thread, when `take` has more to give.

    Raises `Full` if new work finds no place."""

    def __init__(
        self, computations: Computations, work: Work, claim: Claim, wake: Callable[[], object], rested: bool = False
    ) -> None:
        self.computations, self.work, self.claim, self.wake, self.rested = computations, work, claim, wake, rested
        self.sent = self.taken = 0  # lines
        self.waiting = False
        self.source: Literal["computed", "joined", "stored"] = "computed"
        key = work.key() if limits.STORE_BYTES and claim.size < limits.SHARED_BODY_BYTES else None
        with computations.lock:
            if key and (found := computations.find(key)):
                self.computation, self.source = found, "stored" if found.ended else "joined"
                found.add(self)
            else:
                self.computation = Computation(self, key)

    def take(self) -> bytes | None:
        """The next lines, which says that the last were sent. None until there are more; empty after the last."""
        with self.computations.lock:
            self.sent = self.taken
            if self.taken < self.computation.dropped:  # It fell far behind the others. Any run gives the same lines.
                behind, self.computation = self.computation, Computation(self, None)
                behind.remove(self)
            lines = self.computation.lines_from(self.taken) if self.work.streaming or self.computation.ended else []
            self.taken += len(lines)
            self.computation.move_on()
            self.waiting = not lines and not self.computation.ended
            return None if self.waiting else b"".join(lines)

    def close(self) -> None:
        with self.computations.lock:
            self.computation.remove(self)


class _JointClaim(Claim):
    """A computation's memory. It has stalled once all its readers have, and evicting it ends them all."""

    def __init__(self, memory: Memory, task: Task, repeatable: bool) -> None:
        super().__init__(memory, lambda: [reader.claim.evict() for reader in self.readers])
        self.task, self.repeatable, self.work = task, repeatable, self
        self.readers: tuple[Reader, ...] = ()
        self.reserved = 0.0  # the part that its work has forecast
        self.postponed, self.resumed = False, threading.Event()

    def stalled_since(self) -> float:
        return max((reader.claim.stalled_since() for reader in self.readers), default=math.inf)

    def could_free(self) -> float:
        """Only work that waits anyway, for one reader who has seen a first frame or will see none, and loses little."""
        task, scheduler = self.task, self.task.scheduler
        waits = task in scheduler.later_frames.waiting or task in scheduler.results.waiting
        loses_little = task.had_before + task.had < limits.REPEATED_SECONDS and task.listeners == 1 and not task.long
        may = self.repeatable and not self.postponed and waits and loses_little
        return self.reserved if may and WORTH_FREEING < self.reserved < limits.SPARE_BYTES else 0

    def rank(self) -> tuple[bool, float]:
        """Studies with a rough estimate keep their memory longest, and then whatever has least left to do."""
        return not self.task.rough, self.task.needs - self.task.had

    def postpone(self) -> None:
        self.resumed.clear()
        self.postponed = True
        self.task.step_aside()

    def resume(self) -> None:
        self.resumed.set()


class Computation:
    def __init__(self, first: Reader, key: bytes | None) -> None:
        self.all, self.key, work = first.computations, key, first.work
        self.scheduler = scheduler = self.all.scheduler
        plot = work.interactive and not work.gradual
        if not plot and scheduler.open + self.all.postponed - len(scheduler.plots.tasks) >= limits.OPEN_WORK:
            raise Full
        self.lines: list[bytes] = []
        self.dropped = 0  # So many of the first lines are no longer kept.
        self.ended = False
        self.problem: Problem | None = None  # what ended the work after its lines
        self._ends = [0]  # the bytes in the first so many lines
        self._wanted = threading.Event()  # The fastest reader is near the last line.
        self._interactive, self._gradual, self._news = work.interactive, work.gradual, False
        self._body = 0.0 if key else first.claim.size  # Its body and its forecast are one request to the limits.
        self._forecast = 0.0  # bytes, in this run of its work
        queue = scheduler.first_frames if work.gradual else scheduler.plots if plot else scheduler.results
        self.task = Task(scheduler, queue, partial(copy_context().run, self._run, work), first.rested)
        self.task.awaited = first.rested or not work.interactive
        self.claim = _JointClaim(first.claim.memory, self.task, work.repeatable).__enter__()
        self.claim.size, first.claim.size = self._body, first.claim.size - self._body
        self.claim.readers = (first,)
        if key:
            self.all.under_way[key] = self
        self.task.start()

    @property
    def stored_size(self) -> int:
        return 5000 + 100 * len(self.lines) + self._ends[-1]

    # What readers call, with the lock.

    def add(self, reader: Reader) -> None:
        if not self.claim.readers:
            self.claim.__enter__()
        self.claim.readers += (reader,)
        self.task.listeners = len(self.claim.readers)

    def remove(self, reader: Reader) -> None:
        self.claim.readers = tuple(other for other in self.claim.readers if other is not reader)
        self.task.listeners = max(1, len(self.claim.readers))
        if self.claim.readers:
            return
        if not self.ended:
            self._admit_no_more()
            self.ended = not self.task.end()  # If it has begun, it stops at its next pause.
            self._wanted.set()
            self.claim.resumed.set()
        if self.ended:
            self.claim.__exit__()

    def lines_from(self, start: int) -> list[bytes]:
        end = start + 1
        while end < len(self.lines) and self._ends[end + 1] - self._ends[start] <= AHEAD_BYTES:
            end += 1
        return self.lines[start:end]

    def move_on(self) -> None:
        """Lets the work go on if a reader is near its last line, and drops the lines that are not to be kept."""
        readers, count = self.claim.readers, len(self.lines)
        if self.ended or not readers:
            return
        sent = [min(reader.sent, count) for reader in readers]
        if self._ends[-1] - self._ends[max(sent)] < AHEAD_BYTES:
            self._wanted.set()
        else:
            self._wanted.clear()
        if self._kept > limits.STORED_ANSWER_BYTES:
            self._admit_no_more()
        while not self.key and self.dropped < (max(sent) if self._kept > limits.STORED_ANSWER_BYTES else min(sent)):
            self.claim.add(-len(self.lines[self.dropped]))
            self.lines[self.dropped] = b""
            self.dropped += 1

    @property
    def _kept(self) -> int:
        return self._ends[-1] - self._ends[self.dropped]

    def _admit_no_more(self) -> None:
        if self.key:
            del self.all.under_way[self.key]
        self.key = None

    # What its threads call.

    def _run(self, work: Work) -> None:
        cancellation.hook.set(self._check)
        cancellation.aside.set(self.task.aside)
        threads.helpers.set(self.task.helpers)
        limits.reserve.set(self._reserve)
        problem = None
        try:
            while not self._compute(work):
                self._wait_for_memory()
        except (Full, Abandoned):
            problem = FULL
        except InvalidSettings as refusal:
            problem = problem_of(refusal)
        except BaseException:  # Whatever it was, the readers must not wait for ever.
            logger.exception("A computation failed.")
            problem = FAULT
        self._end(problem)

    def _compute(self, work: Work) -> bool:
        """False if it was postponed. Unfinished work holds megabytes, which are freed on leaving this."""
        self._forecast = 0
        try:
            self._check()
            self._add_lines(islice(work.frames(), len(self.lines), None), work.streaming)
        except Postponed:
            return False
        return True

    def _wait_for_memory(self) -> None:
        self._announce()
        with self.all.lock:
            self.all.postponed += 1
            self._admit_no_more()
            self.move_on()
        if not self.task.ended:
            self.claim.resumed.wait()
        with self.all.lock:
            self.all.postponed -= 1
        self.task.come_back(anew=True)
        self.claim.postponed = False

    def _add_lines(self, frames: Iterator[object], streaming: bool) -> None:
        for frame in frames:
            line, last = to_json(frame), getattr(frame, "status", "running") != "running"
            del frame
            with self.all.lock:
                self.lines.append(line)
                self._ends.append(self._ends[-1] + len(line))
                self.claim.add(len(line))
                self.move_on()
            if not streaming:
                return
            self._news = True
            if last:
                continue
            is_study = self._gradual and not self._interactive
            self.task.rough = is_study and len(self.lines) < ROUGH_FRAMES
            if len(self.lines) == 1:
                self._announce()
                if is_study:
                    self.task.move_to(self.scheduler.later_frames)
            if not self._wanted.is_set():
                self._announce()
                with self.task.aside():
                    self._wanted.wait()
            self._check()

    def _end(self, problem: Problem | None) -> None:
        self.task.end()
        self.task.end_helpers()
        with self.all.lock:
            key, self.ended, self.problem = self.key, True, problem
            self._admit_no_more()
            if key and not problem:
                self.all.store(key, self)
            freed = self.claim.shrink_to(self._body + self._kept)
            if not self.claim.readers:
                self.claim.__exit__()
        self._announce()
        self.claim.memory.give_back(freed)

    def _announce(self) -> None:
        """Once a turn is often enough: quick frames are then sent together."""
        with self.all.lock:
            self._news, waiting = False, [reader for reader in self.claim.readers if reader.waiting]
            for reader in waiting:
                reader.waiting = False
                reader.wake()

    def _check(self) -> None:
        if self.task.due:
            if self._news:
                self._announce()
            self.task.wait_for_turn()
        if self.task.ended:
            raise Abandoned
        if self.claim.postponed:
            raise Postponed
        if self.task.seconds >= limits.DEADLINE_SECONDS:
            cause = f"This was stopped after {limits.DEADLINE_SECONDS} s."
            raise InvalidSettings(
                f"{cause} Use fewer points, or a smaller model or study.", "model", kind="too_much_work"
            )

    def _reserve(self, seconds: float, memory: float) -> None:
        """Makes room for work with this forecast, or raises `Full`."""
        scheduler, task = self.scheduler, self.task
        kind = "fit" if self._interactive else "stream" if self._gradual else "result"
        with scheduler.lock:
            others = sum(other.long == kind for queue in scheduler.queues for other in queue.tasks)
            # The more fits there are in the queue, the less work one may need and still count as small.
            small = max(limits.SMALL_FIT_SECONDS, limits.QUEUE_SECONDS / max(1, len(scheduler.plots.tasks)))
        if seconds > limits.LONG_SECONDS[kind] and not task.long:
            if others >= limits.AT_WORK * scheduler.turns * (2 if self._interactive else 1):
                raise Full
            task.long = kind
        is_small = self._interactive and not task.long and seconds <= small
        self._forecast += memory
        if self._forecast > self.claim.reserved:  # Work that starts again already has its memory.
            self.claim.grow(self._forecast - self.claim.reserved, evicts_above=0 if is_small else math.inf)
            self.claim.reserved = self._forecast
        task.forecast(seconds)
