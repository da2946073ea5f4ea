"""The server: how soon it starts, with an empty kernel cache and with a full one, and how much memory it keeps."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import psutil

from benchmarks.serving import Server
from benchmarks.timing import print_table

OTHERS = ("linear", "svm", "forest", "knn")
COLUMNS = [
    "kernel cache",
    "page served, s",
    "first fit, s",
    f"slowest first fit of {', '.join(OTHERS)}, s",
    "the first model again while the rest get ready: median, ms",
    "and slowest, ms",
    "the same afterwards, ms",
    "all ready, s",
    "idle memory, MB",
]


@contextmanager
def started(cache: str) -> Iterator[Server]:
    with patch.dict("os.environ", BOUNDARYLAB_CACHE=cache):
        server = Server()
    try:
        yield server
    finally:
        server.stop()


def age(server: Server) -> float:
    return time.perf_counter() - server.started


def fit(server: Server, kind: str, seed: int = 0) -> float:
    """The milliseconds for the fit and the data that the page asks for."""
    start, data = time.perf_counter(), {"kind": "moons", "seed": seed}
    server.http.post("api/fit", json={"data": data, "model": {"kind": kind}}).raise_for_status()
    server.http.post("api/data", json={"data": data}).raise_for_status()
    return 1000 * (time.perf_counter() - start)


def first_fit(kind: str, cache: str | None) -> float:
    with tempfile.TemporaryDirectory() as empty, started(cache or empty) as server:
        fit(server, kind)
        return age(server)


def start(cache: str, empty: bool) -> list[str]:
    with started(cache) as server:
        server.http.get("").raise_for_status()
        page = age(server)
        fit(server, "mlp")
        first, meanwhile = age(server), [fit(server, "mlp", 1)]
        while not server.http.get("api/health").json()["ready"]:
            time.sleep(0.5)
            meanwhile.append(fit(server, "mlp", len(meanwhile) + 1))
        ready, memory = age(server), psutil.Process(server.process.pid).memory_info().rss
        afterwards = statistics.median(fit(server, "mlp", 10_000 + seed) for seed in range(9))
    slowest = max((first_fit(kind, None if empty else cache), kind) for kind in OTHERS)
    return [
        "empty" if empty else "full",
        f"{page:.1f}",
        f"{first:.1f}",
        "{:.1f} ({})".format(*slowest),
        *(f"{ms:.0f}" for ms in (statistics.median(meanwhile), max(meanwhile), afterwards)),
        f"{ready:.1f}",
        f"{memory / 1e6:.0f}",
    ]


def measure(server: Server) -> None:
    with tempfile.TemporaryDirectory() as cache:
        print_table(COLUMNS, (start(cache, empty) for empty in (True, False)))
