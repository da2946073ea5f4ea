"""Shares the compiling among processes. They use every core, leave the server free to answer, and take the compiler's
memory with them when they end.

A kernel that a request waits for goes first, and then the warm-up's batches in their order. A process asks before each
kernel that it compiles. That is where a task is stopped for one that is more urgent, or because another process is at
work on that kernel. It is run again later, and finds what it had compiled in the cache.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.runtime import cache
from core.runtime.threads import THREADS
from server.startup.compiler import BATCH, ENDED, GO_ON, KERNEL, MAY_I, STOP

MOST_COMPILERS = 4
ONE_THREAD = {"BOUNDARYLAB_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
NEXT_KERNEL_SECONDS = 0.1  # A request that has got one kernel mostly asks for another within this time.
IDLE_SECONDS = 10  # after which a process with nothing to do is ended


@dataclass(eq=False)
class Task:
    kind: str
    content: bytes
    rank: float  # the least goes first
    file: str | None = None  # of a single kernel
    waiters: int = 0  # requests
    blocked_by: str | None = None  # the file that it was stopped at
    running: bool = False


class Plan:
    """Decides which process does what. It holds no lock, and knows nothing of processes but their names."""

    def __init__(self) -> None:
        self.tasks: list[Task] = []  # not yet done
        self.claims: dict[str, object] = {}  # who is compiling each file
        self.idle: set[object] = set()

    def wanted(self, file: str) -> Task | None:
        return next((task for task in self.tasks if task.file == file), None)

    def next_task(self) -> Task | None:
        free = [task for task in self.tasks if not (task.running or {task.file, task.blocked_by} & self.claims.keys())]
        return min(free, key=lambda task: task.rank, default=None)

    def answer(self, worker: object, task: Task, file: str) -> str:
        """To a process that is about to compile `file`."""
        if self.claims.get(file, worker) is not worker:
            task.blocked_by = file
            return STOP
        wanted = [name for other in self.tasks if other.waiters for name in (other.file, other.blocked_by) if name]
        awaited = task.waiters or any(self.claims.get(name) is worker for name in wanted)
        better = self.next_task()
        if better and not awaited and (not self.idle if better.waiters else better.rank < task.rank):
            return STOP
        self.claims[file] = worker
        return GO_ON

    def saved(self, file: str) -> None:
        self.claims.pop(file, None)
        self.tasks = [task for task in self.tasks if task.file != file]

    def ended(self, worker: object, task: Task, stopped: bool) -> None:
        """A task that fails is done as well."""
        self.claims = {file: owner for file, owner in self.claims.items() if owner is not worker}
        task.running = False
        if not stopped or (task.file and not task.waiters):
            self.tasks = [other for other in self.tasks if other is not task]


class Compilers:
    def __init__(self) -> None:
        self._plan, self._changed = Plan(), threading.Condition()
        self._processes: set[subprocess.Popen[bytes]] = set()
        self._run_soon: set[bytes] = set()
        self._stopping = self._dismissed = False

    def start(self) -> None:
        """They take a second or two to be ready for a task."""
        with self._changed, contextlib.suppress(OSError):  # With no process, the server compiles by itself.
            self._dismissed = False
            while len(self._processes) < min(THREADS, MOST_COMPILERS) and not self._stopping:
                self._processes.add(process := _start_process())
                threading.Thread(target=self._serve, args=(process,), name="compiler", daemon=True).start()

    def compile(self, kernel: cache.Missing, meanwhile: Callable[[], None]) -> None:
        """Waits until it is in the cache, or a process has failed at it. `meanwhile` may raise to give up."""
        content = pickle.dumps((kernel.module, kernel.name, kernel.signature))
        with self._changed:
            if not (task := self._plan.wanted(kernel.file)):
                self._plan.tasks.append(task := Task(KERNEL, content, -1, kernel.file))
            task.waiters += 1
        try:
            self._wait_for([task], lambda done: meanwhile())
        finally:
            with self._changed:
                task.waiters -= 1
                if not (task.waiters or task.running) and task in self._plan.tasks:
                    self._plan.tasks.remove(task)

    def run_soon(self, batch: object) -> None:
        """Once only, and ahead of all batches but the first."""
        content = pickle.dumps(batch)
        with self._changed:
            if content not in self._run_soon:
                self._run_soon.add(content)
                self._plan.tasks.append(Task(BATCH, content, 0.5))

    def run(self, batches: Sequence[object], on_progress: Callable[[int], None]) -> None:
        """Waits until each has been run. What a process fails at is left uncompiled."""
        tasks = [Task(BATCH, pickle.dumps(batch), rank) for rank, batch in enumerate(batches)]
        with self._changed:
            self._plan.tasks += tasks
        self._wait_for(tasks, on_progress)
        with self._changed:
            self._dismissed = True
            self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            self._stopping, processes = True, [*self._processes]
            self._changed.notify_all()
        for process in processes:
            process.kill()
            process.wait()

    def _wait_for(self, tasks: list[Task], meanwhile: Callable[[int], None]) -> None:
        with self._changed:
            self.start()
            self._changed.notify_all()
        while True:
            with self._changed:
                if not (left := sum(task in self._plan.tasks for task in tasks)) or not self._processes:
                    return
                self._changed.wait(0.1)
            meanwhile(len(tasks) - left)

    def _serve(self, process: subprocess.Popen[bytes]) -> None:
        task = None
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError), process:
            try:
                while task := self._take(process, after=task):
                    self._supervise(process, task)
            finally:
                with self._changed:
                    self._processes.discard(process)
                    self._changed.notify_all()

    def _take(self, process: subprocess.Popen[bytes], after: Task | None) -> Task | None:
        """Its next task, or None if it is to end."""
        plan, since = self._plan, time.monotonic()
        with self._changed:
            plan.idle.add(process)
            try:
                while not self._stopping:
                    task, waited = plan.next_task(), time.monotonic() - since
                    if task and (task.file or not (after and after.file) or waited >= NEXT_KERNEL_SECONDS):
                        task.running = True
                        return task
                    if not plan.tasks and (self._dismissed or waited >= IDLE_SECONDS):
                        break
                    self._changed.wait(NEXT_KERNEL_SECONDS)
                self._processes.discard(process)  # before a new task can count on it
                return None
            finally:
                plan.idle.discard(process)

    def _supervise(self, process: subprocess.Popen[bytes], task: Task) -> None:
        assert process.stdout
        plan, stopped = self._plan, False
        try:
            _tell(process, task.kind, task.content)
            while (message := pickle.load(process.stdout))[0] != ENDED:
                word, file = message
                with self._changed:
                    if word == MAY_I:
                        stopped = (answer := plan.answer(process, task, file)) == STOP
                        _tell(process, answer)
                    else:
                        plan.saved(file)
                        self._changed.notify_all()
        finally:
            with self._changed:
                plan.ended(process, task, stopped)
                self._changed.notify_all()


def _tell(process: subprocess.Popen[bytes], word: str, content: bytes = b"") -> None:
    assert process.stdin
    process.stdin.write(pickle.dumps((word, content)))
    process.stdin.flush()


def _start_process() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-m", "server.startup.compiler"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=Path(__file__).parents[2],
        env=os.environ | ONE_THREAD | {"BOUNDARYLAB_CACHE": str(cache.FOLDER.parent)},
        process_group=0,  # Ctrl-C is for the server alone.
    )
