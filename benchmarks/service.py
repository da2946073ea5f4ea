"""The server: how soon it starts, how much memory it keeps, and how long a fit takes over HTTP."""

import tempfile
import time
from functools import partial
from unittest.mock import patch

import psutil

from benchmarks.serving import Server
from benchmarks.timing import ms, print_table, seconds
from server.catalog import MODELS, kind_of

PAGE_GRID = {"size": 128, "encoding": "base64", "probability": False, "lines": True}
SIZES = (250, 2000, 10_000)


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


def fit_row(server: Server, model) -> list[str]:
    row = [kind_of(model)]
    for n in SIZES:
        data = {"kind": "spirals" if "classification" in model.tasks else "ripple", "n": n}
        body = {"data": data, "model": {"kind": kind_of(model)}, "grid": PAGE_GRID}
        refused = server.http.post("api/fit", json=body).status_code == 422
        row.append(
            "refused" if refused else ms(seconds(partial(server.http.post, "api/fit", json=body), 0.2, warm=False))
        )
    return row


def measure(server: Server) -> None:
    print_table(["start", "page served, s", "ready, s", "idle memory, MB"], starts())
    header = ["/api/fit on defaults, with the page's grid", *(f"{n:,} points, ms" for n in SIZES)]
    print_table(
        header,
        (
            fit_row(server, model)
            for model in MODELS
            if model.family != "Few labels" and "unsupervised" not in model.tasks
        ),
    )
