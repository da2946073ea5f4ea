"""Watches each request's body come in and its answer go out, so that no client holds memory by being slow.

A body's memory is claimed before it is read. Both directions move in parts, and a client that is late with a part has
stalled: it loses its memory as soon as another request needs it, and its request after a while in any case.
"""

import asyncio
import math
import time

import anyio
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from server import limits
from server.api.answers import Problem
from server.api.errors import full, refused
from server.scheduling.memory import Claim, Full, Memory

PARSED_SIZE = 20  # bytes of Python's objects for a byte of body, at worst
LARGE_BODY = 2**18  # bytes: it takes some milliseconds to parse


class Transfers:
    def __init__(self, app: ASGIApp, memory: Memory) -> None:
        self.app, self.memory, self.parsing = app, memory, Parsing()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        transfer = Transfer(self.memory, self.parsing, scope, receive, send)
        with transfer.claim, transfer.cancel_scope:
            await self.app({**scope, "claim": transfer.claim}, transfer.receive, transfer.send)
        if transfer.cancel_scope.cancelled_caught and not transfer.started:
            with anyio.move_on_after(limits.STALLED_SECONDS):
                await transfer.refuse()
        if not transfer.complete and (hang_up := scope.get("state", {}).get("hang_up")):
            hang_up()  # Merely closing would wait for the client to read what is left.
            while (await receive())["type"] != "http.disconnect":
                pass
        return None


class Parsing:
    """Nothing else is served while a body is parsed. So large ones take turns, with as long a rest after each."""

    def __init__(self) -> None:
        self._free_at = 0.0

    async def turn(self) -> None:
        """The caller parses its body before it next awaits anything."""
        while (began := time.monotonic()) < self._free_at:
            await anyio.sleep(min(self._free_at - began, 0.05))
        self._free_at = math.inf
        asyncio.get_running_loop().call_soon(self._rest, began)

    def _rest(self, began: float) -> None:
        self._free_at = 2 * time.monotonic() - began


class Transfer:
    """One request's two directions."""

    def __init__(self, memory: Memory, parsing: Parsing, scope: Scope, receive: Receive, send: Send) -> None:
        self.parsing, self.scope, self._receive, self._send = parsing, scope, receive, send
        self.cancel_scope, loop = anyio.CancelScope(), asyncio.get_running_loop()
        self.claim = Claim(memory, lambda: loop.call_soon_threadsafe(self.cancel_scope.cancel))
        self.started = self.complete = False  # the answer
        self._declared = int(Headers(scope=scope).get("content-length", 0))
        self._received, self._claimed, self._more_body = 0, 0, True

    async def receive(self) -> Message:
        if not self._more_body:
            return await self._receive()
        await self._claim_body(self._declared)
        if self.claim.waiting_since == math.inf:
            self._wait_for_client()
        message = await self._receive()
        parts = self._received // limits.PART_BYTES
        self._received += len(message.get("body", b""))
        self._more_body = message.get("more_body", False)
        if not self._more_body or self._received // limits.PART_BYTES > parts:
            self._stop_waiting()
        await self._claim_body(self._received)  # A chunked body declares no length.
        if not self._more_body and self._received > LARGE_BODY:
            await self.parsing.turn()
        return message

    async def send(self, message: Message) -> None:
        body, more, size = message.get("body", b""), message.get("more_body", False), limits.PART_BYTES
        for start in range(0, len(body) or 1, size):
            part = {"body": body[start : start + size], "more_body": more or start + size < len(body)}
            self._wait_for_client()
            await self._send({**message, **part} if body else message)
            self._stop_waiting()
        self.started, self.complete = True, message["type"] == "http.response.body" and not more

    async def refuse(self) -> None:
        """Answers a request that was cut short."""
        if time.monotonic() < self.claim.waiting_since + limits.GIVE_UP_SECONDS - limits.STALLED_SECONDS:
            response = full(1)
        else:
            cause = f"The body stopped arriving, and the server gave up after {limits.GIVE_UP_SECONDS} s."
            response = refused(408, [Problem(["body"], cause, "http_408")], {"Connection": "close"})
        await response(self.scope, self._receive, self._send)
        self.complete = True

    async def _claim_body(self, length: int) -> None:
        if length > self._claimed:
            try:
                self.claim.grow(PARSED_SIZE * (length - self._claimed), evicts_above=PARSED_SIZE * length)
            except Full:  # FastAPI would take an exception for a body that cannot be parsed.
                self.cancel_scope.cancel()
                await anyio.sleep_forever()
            self._claimed = length

    def _wait_for_client(self) -> None:
        self.claim.waiting_since = time.monotonic()
        self.cancel_scope.deadline = anyio.current_time() + limits.GIVE_UP_SECONDS

    def _stop_waiting(self) -> None:
        self.claim.waiting_since = self.cancel_scope.deadline = math.inf
