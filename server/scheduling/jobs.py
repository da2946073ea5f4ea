"""Answers a request with the lines of a computation, for as long as its client is listening.

The first line is awaited before any header is sent, so that a stream can still be refused.
"""

import asyncio
import math
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial

import anyio
from fastapi import Response
from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

from core.data.dataset import forget_distributions
from core.runtime import cancellation
from core.spec import InvalidSettings
from server import limits
from server.api.answers import ErrorFrame, Problem
from server.api.encoding import to_json
from server.api.errors import FULL, full, refused
from server.scheduling.computations import FAULT, Computations, Reader, Work
from server.scheduling.memory import Claim, Full

OPEN_BYTES = 3 * 10**5  # what any request holds while its answer is read, besides the answer
REFUSALS_A_SECOND, LONGEST_DELAY = 40, 5.0
CACHE_STATUS = {"joined": "boundarylab; fwd=miss; collapsed", "stored": "boundarylab; hit"}  # as in RFC 9211


class Jobs:
    """What the requests to one server share."""

    def __init__(self) -> None:
        self.computations = Computations()
        self._refusing_until = -math.inf

    def refusal_delay(self) -> float:
        """Seconds to delay a 503: none for a room of people, but enough to slow a program that retries at once."""
        now = time.monotonic()
        self._refusing_until = min(max(now - 1, self._refusing_until) + 1 / REFUSALS_A_SECOND, now + LONGEST_DELAY)
        return max(0, self._refusing_until - now)

    def let_go(self) -> None:
        """Of what only a busy server needs."""
        self.computations.scheduler.end_idle_threads()
        forget_distributions()

    def lines_of(self, work: Work, scope: Scope) -> Iterator[bytes]:
        """For a computation that needs the answer of another, as the check of a goal does. `scope` is its request's."""
        woken = threading.Event()
        with (
            Claim(scope["claim"].memory, scope["claim"].evict) as claim,
            closing(Reader(self.computations, _as_asked(work, scope), claim, woken.set)) as reader,
            cancellation.aside.get()(),
        ):
            parts = []
            while (lines := reader.take()) != b"":
                cancellation.pause()
                if lines:
                    parts.append(lines)
                elif woken.wait(0.1):
                    woken.clear()
        if problem := reader.computation.problem:
            if problem is FULL:
                raise Full
            if problem is FAULT:
                raise RuntimeError("The computation that this one waited for has failed.")
            raise InvalidSettings(problem.msg, *problem.loc[1:], kind=problem.type)
        return (line for lines in parts for line in lines.splitlines())


def _as_asked(work: Work, scope: Scope) -> Work:
    """A client that sends `Cache-Control: no-cache` or `no-store` gets a computation of its own."""
    asked = ",".join(Headers(scope=scope).getlist("cache-control")).lower()
    return work.private() if "no-cache" in asked or "no-store" in asked else work


class Job(Response):
    def __init__(self, jobs: Jobs, work: Work) -> None:
        super().__init__()
        self.jobs, self.work = jobs, work

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._listen, receive, tasks.cancel_scope)
            if problem := await self._answer(scope, receive, send):
                await self._refuse(problem, scope, receive, send)
            tasks.cancel_scope.cancel()

    async def _listen(self, receive: Receive, everything: anyio.CancelScope) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        everything.cancel()

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> Problem | None:
        """Gives the reason for a refusal, if there is no answer."""
        self._woken, rested = asyncio.Event(), scope.get("state", {}).get("rested", bool)()
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, self._woken.set)
        try:
            reader = Reader(self.jobs.computations, _as_asked(self.work, scope), scope["claim"], wake, rested)
        except Full:
            return FULL
        with closing(reader):
            lines, problem = await self._next(reader)
            if not lines:
                return problem or FAULT
            reader.claim.add(OPEN_BYTES)
            headers = {} if reader.source == "computed" else {"cache-status": CACHE_STATUS[reader.source]}
            with anyio.CancelScope() as self._patience:  # for a reader that is always slow
                if self.work.streaming:
                    await self._stream(reader, lines, headers, send)
                else:
                    self._patience.deadline = anyio.current_time() + limits.READING_SECONDS
                    await Response(lines, headers=headers, media_type="application/json")(scope, receive, send)
        return None

    async def _stream(self, reader: Reader, lines: bytes, headers: dict[str, str], send: Send) -> None:
        headers |= {"content-type": "application/jsonl", "x-accel-buffering": "no"}
        await send({"type": "http.response.start", "status": 200, "headers": Headers(headers).raw})
        left: float = limits.READING_SECONDS
        problem = None
        while lines:
            self._patience.deadline = anyio.current_time() + left
            await send({"type": "http.response.body", "body": lines, "more_body": True})
            left, self._patience.deadline = self._patience.deadline - anyio.current_time(), math.inf
            await anyio.lowlevel.checkpoint()  # A long stored answer must let other requests in.
            lines, problem = await self._next(reader)
        ending = to_json(ErrorFrame([problem.msg], [problem])) if problem else b""
        await send({"type": "http.response.body", "body": ending})

    async def _next(self, reader: Reader) -> tuple[bytes, Problem | None]:
        """More lines; or none, with the problem that ended them if there was one."""
        try:
            while (lines := reader.take()) is None:
                await self._woken.wait()
                self._woken.clear()
        except Full:
            return b"", FULL
        return lines, reader.computation.problem

    async def _refuse(self, problem: Problem, scope: Scope, receive: Receive, send: Send) -> None:
        if problem is FULL:
            await anyio.sleep(self.jobs.refusal_delay())
            await full(1 if self.work.interactive and not self.work.streaming else 2)(scope, receive, send)
        else:
            await refused(500 if problem is FAULT else 422, [problem])(scope, receive, send)
