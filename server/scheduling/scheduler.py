"""Decides whose work goes first.

Work runs on a thread, and only while it has a *turn*. There is one turn for each core, since more threads would only
queue for Python's lock. Scheduling is cooperative: work gives its turn back where it calls `pause()`.

There is a queue for each kind of work. Each queue has a share of the processor, and one that has had less than its
share goes first. Within a queue, whoever needs least or has had least goes first. That is weighted fair queueing.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field

from core.runtime.cancellation import SLICE
from core.runtime.threads import THREADS
from server import limits

# All in seconds.
OVERDUE = 0.05  # Work that has not paused for so long may be waiting for a lock, so its turn goes to another.
UNKNOWN = 0.05  # what work is taken to need until it has made its forecast
NEWCOMER = 0.5  # of the processor: more than nearly any first frame needs
HEAD_START = 0.1  # of the processor, for a client that has rested since its last answer
ROUGH_HEAD_START = 0.15  # of the processor, for a study whose estimate is still rough: enough for most to get past that


@dataclass(eq=False)
class Queue:
    burst: float  # How far it may run ahead of its share after a quiet time. The more, the sooner its work starts.
    # Up to this much of what a task still needs counts as if it had had it. So short work is finished one task after
    # another, the shortest first. That is best where half an answer is of no use.
    foresight: float
    ageing: float  # However many newcomers go first, each task gets this part of an equal share.
    tasks: set["Task"] = field(default_factory=set)  # running or waiting
    waiting: dict["Task", float] = field(default_factory=dict)  # with the rank of each; the least goes first
    used: float = 0.0  # seconds of the processor, divided by its share
    clock: float = 0.0  # what a task that had always been here would be owed by now


class Scheduler:
    def __init__(self, turns: int = THREADS, now: Callable[[], float] = time.monotonic) -> None:
        self.turns, self.now, self.lock = turns, now, threading.Lock()
        self.plots = Queue(1.0, foresight=0.2, ageing=1)  # for a control that somebody has just moved
        self.first_frames = Queue(0.5, foresight=0, ageing=1)  # a study's first estimate; a run's frames
        self.later_frames = Queue(0.1, foresight=0, ageing=0.5)  # a study's better estimates
        self.results = Queue(0.1, foresight=2, ageing=1)  # long work with one answer, such as advice
        self.queues = (self.plots, self.first_frames, self.later_frames, self.results)
        self.running: set[Task] = set()
        self.threads = self._new_threads()
        self._most_used, self._watching = 0.0, False

    @property
    def open(self) -> int:
        """How many tasks are running or waiting to. One whose reader stalls is not."""
        return sum(len(queue.tasks) for queue in self.queues)

    def shares(self) -> dict[Queue, float]:
        """They grow with a queue's length, within bounds. Plots have between a half and two thirds.

        The weight of first frames doubles with each newcomer, so that a backlog of them is soon cleared."""
        newcomers = sum(task.awaited and task.had < NEWCOMER for task in self.first_frames.tasks)
        weights = {
            self.first_frames: min(len(self.first_frames.tasks) + 2**newcomers - 1, 100),
            self.later_frames: min(len(self.later_frames.tasks), 3),
            self.results: min(len(self.results.tasks), 2),
        }
        others = max(1, sum(weights.values()))
        weights[self.plots] = plots = min(max(len(self.plots.tasks), others), 2 * others)
        return {queue: weight / (plots + others) for queue, weight in weights.items()}

    def end_idle_threads(self) -> None:
        with self.lock:
            self.threads.shutdown(wait=False)  # Those at work go on.
            self.threads = self._new_threads()

    def _new_threads(self) -> ThreadPoolExecutor:
        """Work that has begun keeps its thread while it waits."""
        return ThreadPoolExecutor(2 * limits.CONNECTIONS, thread_name_prefix="job")

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Around every change to the queues. It counts the time used so far, and afterwards deals out the turns."""
        with self.lock:
            self._count_time()
            yield
            self._deal()
            if not self._watching and any(queue.waiting for queue in self.queues):
                self._watching = True
                self.threads.submit(self._watch)

    def _count_time(self) -> None:
        now, shares = self.now(), self.shares()
        for task in self.running:
            seconds, task.counted_at, queue = now - task.counted_at, now, task.queue
            task.had += seconds * task.width
            queue.used += seconds * task.width / shares[queue]
            queue.clock += seconds * task.width * queue.ageing / len(queue.tasks)

    def _deal(self) -> None:
        for queue in self.queues:
            queue.used = max(queue.used, self._most_used - queue.burst)
        while queues := [queue for queue in self.queues if queue.waiting]:
            queue = min(queues, key=lambda queue: queue.used)
            task = min(queue.waiting, key=queue.waiting.__getitem__)
            if not self._make_room(task):
                return
            self._most_used = max(self._most_used, queue.used)
            del queue.waiting[task]
            self.running.add(task)
            task.take_turn()

    def _make_room(self, task: "Task") -> bool:
        """A new plot need not wait for longer work to pause. It starts beside it, and that pauses when it next can."""
        now = self.now()
        holders = [other for other in self.running if now < other.turn_ends + OVERDUE]
        taken = sum(other.width for other in holders)
        if taken + task.width <= self.turns:
            return True
        if taken > self.turns or task.queue is not self.plots or task.begun:
            return False
        longer = [other for other in holders if other.queue is not self.plots or other.length > UNKNOWN]
        for other in longer:
            other.turn_ends = min(other.turn_ends, now)
        return bool(longer)

    def _watch(self) -> None:
        """Deals out the turns of overdue work, for as long as anybody waits."""
        while True:
            time.sleep(OVERDUE / 2)
            with self.lock:
                self._count_time()
                self._deal()
                if not any(queue.waiting for queue in self.queues):
                    self._watching = False
                    return


class Task:
    """One computation, as the scheduler sees it. `work` is run on a thread, from its first turn."""

    def __init__(self, scheduler: Scheduler, queue: Queue, work: Callable[[], object], rested: bool = False) -> None:
        self.scheduler, self.queue = scheduler, queue
        self.listeners = 1  # Work that several wait for is charged to them in equal parts.
        self.awaited = True  # False for what may be a program's next request in a loop
        self.rough = False  # It is a study that has sent only its first few estimates.
        self.width = 1  # how many turns it takes
        self.had, self.needs = 0.0, UNKNOWN  # seconds of one core in this queue: so far, and in all as forecast
        self.had_before = 0.0  # in another queue
        self.counted_at, self.turn_ends = 0.0, -math.inf
        self.long: str | None = None  # the kind of long work among which it has a place
        self.ended = False
        self._work: Callable[[], object] | None = work
        self._timed_from = self._queued_at = scheduler.now()
        self._arrival, self._head_start = 0.0, HEAD_START if rested else 0
        self._may_run, self._aside = threading.Event(), 0
        self._helpers: ThreadPoolExecutor | None = None

    @property
    def begun(self) -> bool:
        return self._work is None

    @property
    def seconds(self) -> float:
        """On the clock since it started, without those in which it waited for a turn."""
        return self.scheduler.now() - self._timed_from

    @property
    def length(self) -> float:
        return max(self.had, self.needs)

    @property
    def due(self) -> bool:
        """Whether it must call `wait_for_turn` before it goes on."""
        return self.scheduler.now() >= self.turn_ends

    def start(self) -> None:
        with self.scheduler.changing():
            self._enter(self.queue)

    def take_turn(self) -> None:
        """For the scheduler to call."""
        self.counted_at = self.scheduler.now()
        self._timed_from += self.counted_at - self._queued_at
        self.turn_ends = self.counted_at + SLICE
        self._may_run.set()
        if self._work:
            self.scheduler.threads.submit(self._work)
            self._work = None

    def give_way(self) -> None:
        """Ends its turn. It gets the next at once if nobody should go first."""
        with self.scheduler.changing():
            if self in self.queue.tasks:
                self._queue_up()

    def wait_for_turn(self) -> None:
        """Any thread that works for it may call this. It returns at once when the task has ended."""
        self.give_way()
        self._may_run.wait()

    def forecast(self, seconds: float) -> None:
        self.needs = self.had + seconds

    def move_to(self, queue: Queue) -> None:
        """It begins there as a newcomer."""
        with self.scheduler.changing():
            if self in self.queue.tasks:
                self._leave()
                self.had_before, self.had, self._head_start = self.had, 0, 0
                self._enter(queue)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Around a wait for anything but the processor. It holds no turn meanwhile, and waits for one afterwards."""
        self.step_aside()
        try:
            yield
        finally:
            self.come_back()

    def step_aside(self) -> None:
        """Its threads no longer wait for a turn."""
        with self.scheduler.changing():
            self._aside += 1
            self._leave()

    def come_back(self, anew: bool = False) -> None:
        """Waits for a turn. Work that starts `anew` has its whole time before it."""
        with self.scheduler.changing():
            self._aside -= 1
            if anew:
                self._timed_from, self._arrival = self.scheduler.now(), self.queue.clock
                self.had = self.had_before = 0
            if not self._aside and not self.ended:
                self._queue_up()
        self._may_run.wait()

    def helpers(self) -> ThreadPoolExecutor | None:
        """Threads for a study's next fits, if there are cores to spare. With them, it takes every turn."""
        with self.scheduler.lock:
            spare = self.scheduler.open < self.scheduler.turns and not self.ended
            self.width = self.scheduler.turns if spare else 1
        if spare and not self._helpers:
            self._helpers = ThreadPoolExecutor(self.scheduler.turns, thread_name_prefix="study")
        return self._helpers if spare else None

    def end(self) -> bool:
        """Gives whether its work had begun. If not, it never will."""
        with self.scheduler.changing():
            begun, self.ended, self._work = self.begun, True, None
            self._leave()
        return begun

    def end_helpers(self) -> None:
        if self._helpers:
            self._helpers.shutdown(wait=False, cancel_futures=True)

    def _enter(self, queue: Queue) -> None:
        self.queue, self._arrival = queue, queue.clock
        self._queue_up()

    def _queue_up(self) -> None:
        # With no foresight, those that have had next to nothing go in order of arrival, so few are half begun.
        seconds = min(self.length, self.had + self.queue.foresight) if self.queue.foresight else max(self.had, UNKNOWN)
        if self not in self.queue.waiting:
            self._queued_at = self.scheduler.now()
        self.scheduler.running.discard(self)
        self.queue.tasks.add(self)
        head_start = ROUGH_HEAD_START if self.rough else self._head_start
        self.queue.waiting[self] = self._arrival - head_start + seconds / self.listeners
        self.turn_ends = -math.inf
        self._may_run.clear()

    def _leave(self) -> None:
        self.scheduler.running.discard(self)
        self.queue.tasks.discard(self)
        self.queue.waiting.pop(self, None)
        self.turn_ends = math.inf
        self._may_run.set()
