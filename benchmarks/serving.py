"""A real server on a free loopback port, for the benchmarks and tests that need one."""

import base64
import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import httpx

FIRST_START_SECONDS = 600


def link_to(state: dict[str, Any]) -> str:
    return "#v=1&s=" + base64.urlsafe_b64encode(json.dumps(state).encode()).decode().rstrip("=")


class Server:
    def __init__(self, *options: str) -> None:
        command = [sys.executable, "-m", "server", "--port", "0", "--no-browser", *options]
        self.started = time.perf_counter()
        self.process = subprocess.Popen(command, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE, text=True)
        self.url = next(word for word in self.process.stdout.readline().split() if word.startswith("http"))
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=FIRST_START_SECONDS)

    def wait_until_ready(self) -> None:
        while not self.http.get("api/health").json()["ready"]:
            if time.perf_counter() > self.started + FIRST_START_SECONDS:
                raise TimeoutError("The server did not become ready.")
            time.sleep(0.05)

    def stop(self) -> None:
        self.http.close()
        self.process.terminate()
        self.process.communicate()
