"""A full hall on this machine, driven by Locust over loopback. HALL_SECONDS sets its length."""

import csv
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import psutil

from benchmarks.serving import Server
from benchmarks.timing import print_table

SECONDS = int(os.environ.get("HALL_SECONDS", 60))
LOADS = {
    "idle": (1, min(SECONDS, 30), "Alone"),
    "plots": (102, min(SECONDS, 60), "Glancer", "Researcher"),
    "whole pages": (102, SECONDS, "Student", "Researcher"),
}


def load(server: Server, users: int, seconds: int, *kinds: str) -> tuple[dict[str, dict[str, str]], float]:
    """Locust's figures by name, and the most memory that the server held."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--headless", "--only-summary", "--csv", f"{folder}/hall", "--host", server.url.rstrip("/")]
        options += ["--users", str(users), "--spawn-rate", str(users), "--run-time", str(seconds), *kinds]
        command = [sys.executable, "-m", "locust", "-f", str(Path(__file__).with_name("locustfile.py")), *options]
        locust, peak = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
        while locust.poll() is None:
            peak = max(peak, psutil.Process(server.process.pid).memory_info().rss)
            time.sleep(0.5)
        with open(f"{folder}/hall_stats.csv", encoding="utf-8") as file:
            return defaultdict(lambda: defaultdict(int), {row["Name"]: row for row in csv.DictReader(file)}), peak


def measure(server: Server) -> None:
    results = {title: load(server, *arguments) for title, arguments in LOADS.items()}
    print_table(
        ["load", "seconds", "changes", "median wait, ms", "95th percentile, ms", "lost", "told to retry", "most MB"],
        (
            [
                *(title, LOADS[title][1]),
                *(figures["wait"][column] for column in ("Request Count", "50%", "95%")),
                *(figures["Aggregated"]["Failure Count"], figures["503"]["Request Count"], f"{peak / 1e6:.0f}"),
            ]
            for title, (figures, peak) in results.items()
        ),
    )
    names = {"curves": "/api/fit/stream", "all studies": "/api/bias-variance/stream", "long studies": "long study"}
    print_table(
        ["in the time that is left", *(f"{title}: {what}" for title in names for what in ("finished", "median, ms"))],
        (
            [title, *(figures[name][column] for name in names.values() for column in ("Request Count", "50%"))]
            for title, (figures, _) in results.items()
            if title != "idle"
        ),
    )
