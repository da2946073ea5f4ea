"""Students for a load test. Each asks for what the page asks for, over connections that it keeps as a browser does.

They share two cores with the server, so they are light: of an answer, only the status of its last frame is read.
"""

import asyncio
import json
import random
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from isal import isal_zlib

SETTLING = 0.2  # seconds that the page waits before it asks for the curves, and again before the studies
GRID = {"size": 128, "encoding": "packed", "probability": False, "lines": True, "points": True}
CURVES = {"grid": None, "frames": 50, "running_roc": False, "running_views": False}
RUN = {"grid": GRID, "frames": 150, "running_roc": False}
STUDY = {"loss": "zero_one", "replicates": 200, "sealed": True, "query": [[0.3, 0]]}
STUDY |= {"grid": GRID | {"size": 80, "points": False}, "grid_frames": 4}
MODELS = ["linear", "svm", "knn", "tree", "mlp", "naive_bayes", "lda", "qda"]
MODELS += ["forest", "adaboost", "gradient_boosting", "bagging", "voting"]
WITH_STEPS = {"linear", "svm", "tree", "mlp", "forest", "adaboost", "gradient_boosting", "bagging", "voting"}
DATASETS = ["moons", "circles", "xor", "spirals", "blobs"]
HEADERS = (
    "Host: localhost\r\nContent-Type: application/json\r\nAccept-Encoding: gzip\r\nSec-Fetch-Site: same-origin\r\n"
)
STATUS = re.compile(rb'"status":"(\w+)"')

Body = dict[str, Any]


@dataclass
class Record:
    """What happened to a group of students."""

    seconds: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    counts: Counter[str] = field(default_factory=Counter)


class Browser:
    def __init__(self, url: str, record: Record, headers: str = "") -> None:
        self.port, self.record, self.headers = urlsplit(url).port, record, HEADERS + headers
        self.idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    def close(self) -> None:
        for _, writer in self.idle:
            writer.transport.abort()

    async def ask(self, path: str, body: Body, on_frames: Callable[[int], object] = lambda count: None) -> None:
        """As on the page, a 503 is waited out. Anything else but a finished answer counts as lost."""
        content = json.dumps(body)
        sent = f"POST /api/{path} HTTP/1.1\r\n{self.headers}Content-Length: {len(content)}\r\n\r\n{content}".encode()
        spread = 1
        try:
            while retry_after := await self._attempt(sent, on_frames):
                self.record.counts["told to retry"] += 1
                await asyncio.sleep(retry_after + spread * random.random())
                spread = min(2 * spread, 4)
        except (OSError, EOFError):
            self.record.counts["lost"] += 1

    async def _attempt(self, sent: bytes, on_frames: Callable[[int], object]) -> int:
        """Gives the seconds after which to ask again, or 0 if it was answered."""
        reader, writer = self.idle.pop() if self.idle else await asyncio.open_connection("127.0.0.1", self.port)
        try:
            writer.write(sent)
            first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().lower().splitlines()
            headers, status = dict(line.split(": ", 1) for line in lines if line), first.split()[1]
            if "content-length" in headers:
                await reader.readexactly(int(headers["content-length"]))
            else:
                await self._read_stream(reader, "content-encoding" in headers, on_frames)
            if status not in ("200", "503"):
                raise OSError(first)
        except BaseException:
            writer.transport.abort()
            raise
        self.idle.append((reader, writer))
        return int(headers.get("retry-after", 0))

    async def _read_stream(
        self, reader: asyncio.StreamReader, zipped: bool, on_frames: Callable[[int], object]
    ) -> None:
        unzip, frames, unfinished, last = isal_zlib.decompressobj(31).decompress if zipped else bytes, 0, b"", b""
        while chunk := (await reader.readexactly(int(await reader.readline() or b"0", 16) + 2))[:-2]:
            *lines, unfinished = (unfinished + unzip(chunk)).split(b"\n")
            if lines:
                frames, last = frames + len(lines), lines[-1]
                on_frames(frames)
        if (status := STATUS.search(last)) and status[1] in (b"running", b"error"):
            raise EOFError


class Student(Browser):
    async def look_at(self, spec: Body, new_data: bool = True, run: Body = CURVES) -> None:
        """The points and the fit; then the run; then the advice and the study. Each is timed from the start."""
        began, frames_seen = time.perf_counter(), 0

        def note(what: str) -> None:
            self.record.seconds[what].append(time.perf_counter() - began)

        def on_frames(count: int) -> None:
            nonlocal frames_seen
            for what, frame in (("first estimate", 1), ("20 replicates", 6)):
                if frames_seen < frame <= count:
                    note(what)
            frames_seen = count

        async def timed(what: str, *request: Any) -> None:
            await self.ask(*request)
            note(what)

        self.record.counts["changes"] += 1
        points = [self.ask("data", {"data": spec["data"], "grid": GRID})] if new_data else []
        await asyncio.gather(*points, self.ask("fit", spec | {"grid": GRID}))
        note("plot")
        await asyncio.sleep(SETTLING)
        if spec["model"]["kind"] in WITH_STEPS:
            await self.ask("fit/stream", spec | run)
            await asyncio.sleep(SETTLING)
        study = timed("study", "bias-variance/stream", spec | STUDY, on_frames)
        await asyncio.gather(timed("advice", "advise/stream", spec), study)

    async def keep_changing(self, draws: random.Random, period: float, changes: int) -> None:
        """Half the changes are of the data. Each abandons what is left of the one before."""
        data = any_data(draws)
        for _ in range(changes):
            new_data, ends = draws.random() < 0.5, time.perf_counter() + period
            data = any_data(draws) if new_data else data
            looking = asyncio.create_task(
                self.look_at({"data": data, "model": {"kind": draws.choice(MODELS)}}, new_data)
            )
            await asyncio.sleep(ends - time.perf_counter())
            looking.cancel()
            await asyncio.wait([looking])
        self.close()


def any_data(draws: random.Random) -> Body:
    return {"kind": draws.choice(DATASETS), "noise": draws.uniform(0.1, 0.3), "seed": draws.randrange(10**6)}
