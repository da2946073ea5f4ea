"""The server: how soon it starts, and how much memory it keeps."""

import tempfile
import time
from unittest.mock import patch

import psutil

from benchmarks.serving import Server
from benchmarks.timing import print_table


def start(title: str) -> list[str]:
    server = Server()
    try:
        server.http.get("").raise_for_status()
        page = time.perf_counter() - server.started
        server.wait_until_ready()
        ready = time.perf_counter() - server.started
        return [
            title,
            f"{page:.1f}",
            f"{ready:.1f}",
            f"{psutil.Process(server.process.pid).memory_info().rss / 1e6:.0f}",
        ]
    finally:
        server.stop()


def starts():
    with tempfile.TemporaryDirectory() as cache, patch.dict("os.environ", BOUNDARYLAB_CACHE=cache):
        yield start("the very first")
        yield start("any later one")


def measure(server: Server) -> None:
    print_table(["start", "page served, s", "ready, s", "idle memory, MB"], starts())
