"""A full hall on this machine, driven by Locust over loopback. HALL_SECONDS sets its length."""

import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.serving import Server
from benchmarks.timing import print_table

SECONDS = int(os.environ.get("HALL_SECONDS", 60))
WINDOW = 0.02  # seconds: the shortest over which the use of the processor can be told


def load(server: Server, users: int, seconds: int, *kinds: str) -> tuple[dict[str, dict[str, str]], float]:
    """Locust's figures by path, and the most memory that the server held."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--headless", "--only-summary", "--csv", f"{folder}/hall", "--host", server.url.rstrip("/")]
        options += ["--users", str(users), "--spawn-rate", str(users), "--run-time", str(seconds), *kinds]
        command = [sys.executable, "-m", "locust", "-f", str(Path(__file__).with_name("locustfile.py")), *options]
        locust, peak = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
        while locust.poll() is None:
            peak = max(peak, psutil.Process(server.process.pid).memory_info().rss)
            time.sleep(0.5)
        with open(f"{folder}/hall_stats.csv", encoding="utf-8") as file:
            return {row["Name"]: row for row in csv.DictReader(file)}, peak


def rows(server: Server):
    for title, arguments in {"8 students": (8, 30, "Student"), "100 students, 2 studies": (102, SECONDS)}.items():
        figures, peak = load(server, *arguments)
        fits, studies = figures["/api/fit"], figures.get("/api/bias-variance/stream", {})
        lost = figures["Aggregated"]["Failure Count"]
        yield [
            title,
            arguments[1],
            fits["Request Count"],
            studies.get("Request Count", 0),
            lost,
            fits["50%"],
            fits["95%"],
            f"{peak / 1e6:.0f}",
        ]


def stopping(server: Server) -> float:
    """Seconds from a client leaving a long study until the server's threads are still."""
    process = psutil.Process(server.process.pid)
    with server.http.stream("POST", "api/bias-variance/stream", json={"replicates": 1000}) as response:
        lines = response.iter_lines()
        next(lines)
        time.sleep(0.5)
    left = busy_until = time.perf_counter()
    while time.perf_counter() < busy_until + 0.5:
        if process.cpu_percent(WINDOW) > 60:
            busy_until = time.perf_counter()
    return busy_until - left + WINDOW


def measure(server: Server) -> None:
    header = ["load", "seconds", "fits", "studies", "lost", "median wait, ms", "95th percentile, ms", "most memory, MB"]
    print_table(header, rows(server))
    print(f"\nAbandoned work stops within {1000 * max(stopping(server) for _ in range(5)):.0f} ms (the worst of 5).")
