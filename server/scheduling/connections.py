"""Runs the application on a socket that is already listening."""

import asyncio
import math
import socket
import sys
import time
from typing import cast

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.h11_impl import H11Protocol

from server import limits
from server.scheduling.memory import limit_heaps

OTHER_FILES = 64  # that the process may have open besides its connections
RESTED_SECONDS = 0.1  # from an answer to the next request. A program in a loop asks again at once.


class Connection(H11Protocol):
    """httptools is quicker than h11, but has no limit on the size of headers. uvicorn's own limit on connections
    refuses the newest, which lets idle ones keep everybody out; this one hangs up on the idle."""

    most = limits.CONNECTIONS

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.app_state = self.app_state | {"hang_up": transport.abort, "rested": self._rested}
        self._active_at, self._answered_at = time.monotonic(), math.inf
        if len(self.connections) > self.most:
            unwanted = min(cast(set[Connection], self.connections), key=Connection._priority)
            self.connections.discard(unwanted)
            unwanted.transport.abort()

    def on_response_complete(self) -> None:
        self._active_at = self._answered_at = time.monotonic()
        self.cycle.body = bytearray()  # What was refused unread would stay for as long as the connection.
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self.app_state = {}  # It refers to this connection, which would then wait for the garbage collector.

    def _rested(self) -> bool:
        return time.monotonic() > self._answered_at + RESTED_SECONDS

    def _priority(self) -> tuple[bool, float]:
        """The idle go first, and the oldest first. A new connection has a moment to send its request."""
        answering = self.cycle is not None and not self.cycle.response_complete
        return answering or time.monotonic() < self._active_at + limits.STALLED_SECONDS, self._active_at


class Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Hangs up instead of waiting for answers. Their work then stops as it does for any client that leaves, and
        a page or a proxy asks again: any process gives the same answer."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def _allow_open_files(wanted: int) -> int:
    """Raises the process's limit, which is only 256 on macOS. Gives how many of those wanted it may have."""
    if sys.platform == "win32":  # It has no such limit on sockets.
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed


def serve(app: FastAPI, listener: socket.socket) -> None:
    limit_heaps()
    # A burst of connections is accepted before any is closed, so each has a second file to spare.
    Connection.most = (_allow_open_files(2 * limits.CONNECTIONS + OTHER_FILES) - OTHER_FILES) // 2
    config = uvicorn.Config(
        app, http=Connection, ws="none", access_log=False, timeout_graceful_shutdown=2, timeout_keep_alive=75
    )
    Server(config).run([listener])
