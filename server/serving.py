"""Runs the application on a socket that is already listening."""

import socket

import uvicorn
from fastapi import FastAPI


class Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Hangs up instead of waiting for answers. Their work then stops as it does for any client that leaves, and
        a page or a proxy asks again: any process gives the same answer."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def serve(app: FastAPI, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        http="h11",  # httptools is quicker, but has no limit on the size of headers.
        ws="none",
        access_log=False,
        timeout_graceful_shutdown=2,
        timeout_keep_alive=75,
    )
    Server(config).run([listener])
