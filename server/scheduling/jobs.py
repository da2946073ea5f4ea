"""Runs a request's computation on a thread and sends its frames, for as long as somebody is listening.

The work is done in pieces, and each piece's frames are sent before the next begins. So a reader that stalls holds no
thread. The first frame is computed before any header is sent, so that a stream can still be refused.
"""

import math
import time
from collections.abc import Iterator
from typing import NamedTuple

import anyio
from fastapi import Response
from starlette.types import Receive, Scope, Send

from core.runtime import cancellation
from core.spec import InvalidSettings
from server.api.answers import ErrorFrame, Problem
from server.api.encoding import to_json
from server.api.errors import FULL, full, problem_of, refused
from server.limits import DEADLINE_SECONDS, reserve
from server.logs import logger
from server.scheduling.memory import Claim, Full
from server.scheduling.scheduler import BACKGROUND, INTERACTIVE, STREAM, Scheduler, Task
from server.startup.warmup import WarmUp

FAULT = Problem([], "The server failed on this request. That is a fault in Boundary Lab.", "fault")
OPEN_BYTES = 10**6  # what any request holds while its answer is read, whatever its forecast


class Piece(NamedTuple):
    lines: bytes  # none after the last frame
    problem: Problem | None  # what ended the work after those


class Abandoned(Exception):
    """The client has left."""


class Jobs:
    """What the computations of one server share."""

    def __init__(self, warm_up: WarmUp) -> None:
        self.warm_up = warm_up
        self.scheduler = Scheduler()
        self.threads = anyio.CapacityLimiter(math.inf)  # The scheduler's slots limit them.


class Job(Response):
    def __init__(self, jobs: Jobs, frames: Iterator[object], streaming: bool, interactive: bool = False) -> None:
        super().__init__()
        self.task = Task(jobs.scheduler, BACKGROUND if not interactive else STREAM if streaming else INTERACTIVE)
        self.jobs, self.frames, self.streaming = jobs, frames, streaming
        self.abandoned, self.deadline = False, math.inf

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.claim: Claim = scope["claim"]
        try:
            self.task.admit()
            await self._serve(scope, receive, send)
        except Full:
            await self._refuse(FULL, scope, receive, send)
        finally:
            self.abandoned = True
            self.frames = iter(())  # Unfinished work holds megabytes, which must not wait for the garbage collector.

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._listen, receive, tasks.cancel_scope)
            while not self.jobs.warm_up.ready:
                await anyio.sleep(0.05)
            self.deadline = time.monotonic() + DEADLINE_SECONDS
            with anyio.move_on_after(DEADLINE_SECONDS + 10):  # for a reader that is always slow
                await self._answer(scope, receive, send)
            tasks.cancel_scope.cancel()

    async def _listen(self, receive: Receive, everything: anyio.CancelScope) -> None:
        try:
            while (await receive())["type"] != "http.disconnect":
                pass
        finally:  # also when the request is evicted
            self.abandoned = True
        everything.cancel()

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        lines, problem = await self._piece(0)
        self.claim.size = max(self.claim.size, OPEN_BYTES + len(lines))
        if problem:
            await self._refuse(problem, scope, receive, send)
        elif not self.streaming:
            await Response(lines, media_type="application/json")(scope, receive, send)
        else:
            headers = [(b"content-type", b"application/jsonl"), (b"x-accel-buffering", b"no")]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            while lines and not problem:
                await send({"type": "http.response.body", "body": lines, "more_body": True})
                lines, problem = await self._piece(cancellation.SLICE)
            ending = to_json(ErrorFrame([problem.msg], [problem])) if problem else b""
            await send({"type": "http.response.body", "body": lines + ending})

    async def _refuse(self, problem: Problem, scope: Scope, receive: Receive, send: Send) -> None:
        if problem is FULL:
            await anyio.sleep(self.jobs.scheduler.refusal_delay())
            await full(1 if self.task.priority == INTERACTIVE else 2)(scope, receive, send)
        else:
            await refused(500 if problem is FAULT else 422, [problem])(scope, receive, send)

    async def _piece(self, seconds: float) -> Piece:
        with self.task.busy():
            async with self.task.in_slot():
                return await anyio.to_thread.run_sync(self._next, seconds, limiter=self.jobs.threads)

    def _next(self, seconds: float) -> Piece:
        """A frame, and more of them until `seconds` have passed."""
        cancellation.hook.set(self._check)
        reserve.set(lambda seconds, memory: self.task.reserve(self.claim, seconds, memory))
        lines, problem, enough = [], None, 0.0
        try:
            with self.task.timed():
                if seconds:  # Not before the first frame: a refusal does not wait its turn.
                    self._check()
                    enough = time.monotonic() + seconds
                for frame in self.frames:
                    lines.append(to_json(frame))
                    if time.monotonic() >= enough:
                        break
        except Full:
            problem = FULL
        except Abandoned:
            pass
        except InvalidSettings as refusal:
            problem = problem_of(refusal)
        except Exception:
            logger.exception("A computation failed.")
            problem = FAULT
        return Piece(b"".join(lines), problem)

    def _check(self) -> None:
        if not self.abandoned:
            self.task.wait_for_turn()
        if self.abandoned:
            raise Abandoned
        if time.monotonic() > self.deadline:
            message = f"This was stopped after {DEADLINE_SECONDS} s. Use fewer points, or a smaller model or study."
            raise InvalidSettings(message, "model", kind="too_much_work")
