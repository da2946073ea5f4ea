"""A real server on a free loopback port, for the benchmarks and tests that need one."""

import base64
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx

FIRST_START_SECONDS = 600
NO_STORE = {"cache-control": "no-store"}  # A stored answer must never be timed.
JSON = {"content-type": "application/json"} | NO_STORE


def connect(url: str) -> HTTPConnection:
    return HTTPConnection(urlsplit(url).netloc)


def posting(url: str, body: object) -> Callable[[], bytes]:
    """One request, to make again and again. httpx would itself take milliseconds over a large answer."""
    connection, sent = connect(url), json.dumps(body).encode()

    def post() -> bytes:
        connection.request("POST", urlsplit(url).path, sent, JSON)
        response = connection.getresponse()
        answer = response.read()
        if response.status != 200:
            raise RuntimeError(f"{url} answered {response.status}: {answer[:300]!r}")
        return answer

    return post


def chromium_path() -> str | None:
    """From PATH; with none, Playwright uses its own. The headless shell takes a third less time."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def link_to(state: dict[str, Any]) -> str:
    return "#v=1&s=" + base64.urlsafe_b64encode(json.dumps(state).encode()).decode().rstrip("=")


class Server:
    def __init__(self, *options: str, warm_up: bool = True, store: bool = False) -> None:
        """With no warm-up it is ready at once, and loads only the kernels that its requests need. With no `store` it
        computes every answer anew, also for a browser."""
        program = ["-m", "server"] if warm_up else ["-m", "server", "--no-warm-up"]
        command = [sys.executable, *program, "--port", "0", "--no-browser", *options]
        self.started = time.perf_counter()
        environment, folder = os.environ | {"BOUNDARYLAB_STORE_MB": "" if store else "0"}, Path(__file__).parents[1]
        self.process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)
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
