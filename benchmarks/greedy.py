"""One client that stalls, or asks for too much at once, beside a student who asks for a small fit five times a second.
Both use the same address. One server bears every case in turn, so memory that it failed to give back would add up."""

import asyncio
import contextlib
import io
import json
import resource
import statistics
import time
import zipfile
from collections.abc import Awaitable, Callable
from http.client import HTTPException
from urllib.parse import urlsplit

import openpyxl
import psutil

from benchmarks.serving import Server, posting
from benchmarks.timing import ms, print_table

SECONDS = 8  # for each case
SMALL = {"model": {"kind": "knn"}}
LONG_STREAM = {"model": {"kind": "mlp"}, "grid": {"size": 512}, "frames": 300}
WIDE = {"kind": "blobs", "n": 10_000, "classes": 20, "irrelevant": 48}
MB = 2**20

Behaviour = Callable[[asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]]


def request(path: str, body: object, padding: int = 0) -> bytes:
    content = (body if isinstance(body, bytes) else json.dumps(body).encode()) + b" " * padding
    head = f"POST /api/{path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nConnection: close\r\n"
    return f"{head}Cache-Control: no-store\r\nContent-Length: {len(content)}\r\n\r\n".encode() + content


def stalling(sent: bytes) -> Behaviour:
    async def stall(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        writer.write(sent)
        await asyncio.sleep(SECONDS * 10)

    return stall


def repeating(sent: bytes) -> Behaviour:
    """Reads its answer, and asks again at once, whatever the answer said."""

    async def ask(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        writer.write(sent)
        while await reader.read(MB):
            pass

    return ask


def workbook_with(rows: bytes) -> bytes:
    """An empty workbook, with this XML for its rows."""
    empty, filled = io.BytesIO(), io.BytesIO()
    openpyxl.Workbook().save(empty)
    with zipfile.ZipFile(empty) as source, zipfile.ZipFile(filled, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(b"<sheetData>", b"<sheetData>" + rows))
    return filled.getvalue()


def cases() -> dict[str, tuple[int, Behaviour]]:
    """How many connections do what."""
    network = {"data": {"kind": "spirals", "n": 2000}, "model": {"kind": "mlp", "hidden": [32, 32]}}
    process = {"data": {"kind": "sine", "n": 4000}, "model": {"kind": "gaussian_process"}}
    return {
        "nothing": (0, stalling(b"")),
        "idle connections": (3000, stalling(b"GET / HT")),
        "unread streams": (16, stalling(request("fit/stream", LONG_STREAM))),
        "unread streams with 15 MB of padding": (2, stalling(request("fit/stream", LONG_STREAM, 15 * MB))),
        "unread answers of 512 by 512 cells": (200, stalling(request("fit", SMALL | {"grid": {"size": 512}}))),
        "uploads of 9 MB that stall at the end": (60, stalling(request("tables", b"", 9 * MB)[:-1])),
        "bodies of 16 MB, repeated": (8, repeating(request("fit", b'{"query":[[' + b"0," * 8_000_000 + b"0]]}"))),
        "workbooks of 5 million empty cells, repeated": (
            4,
            repeating(request("tables", workbook_with(b"<row>" + b"<c/>" * 5_000_000 + b"</row>"))),
        ),
        "large streams, repeated": (32, repeating(request("fit/stream", LONG_STREAM))),
        "large networks, repeated": (200, repeating(request("fit", network))),
        "forests on 10,000 wide points, repeated": (
            50,
            repeating(request("fit", {"data": WIDE, "model": {"kind": "forest"}})),
        ),
        "Gaussian processes on 4,000 points, repeated": (20, repeating(request("fit", process))),
        "studies, repeated": (200, repeating(request("bias-variance", {"replicates": 1000}))),
        "QR codes, repeated": (50, repeating(request("qr", {"text": "a" * 2900}))),
        "small fits, repeated": (200, repeating(request("fit", SMALL))),
    }


def student(server: Server) -> list[object]:
    """It keeps its connection, as a browser does."""
    process, times, failed, memory = psutil.Process(server.process.pid), [], 0, 0
    end, ask = time.perf_counter() + SECONDS, posting(f"{server.url}api/fit", SMALL)
    while (start := time.perf_counter()) < end:
        try:
            ask()
        except (RuntimeError, OSError, HTTPException):
            failed, ask = failed + 1, posting(f"{server.url}api/fit", SMALL)
        times.append(time.perf_counter() - start)
        for _ in range(10):
            memory = max(memory, process.memory_info().rss)
            time.sleep(0.02)
    return [f"{failed} of {len(times)}", ms(statistics.median(times)), ms(max(times)), f"{memory / 1e6:,.0f}"]


async def beside(server: Server, count: int, behaviour: Behaviour) -> list[object]:
    async def connection() -> None:
        while True:
            reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(server.url).port)
            try:
                with contextlib.suppress(OSError):
                    await behaviour(reader, writer)
            finally:
                writer.transport.abort()

    connections = [asyncio.create_task(connection()) for _ in range(count)]
    cells = await asyncio.to_thread(student, server)
    for task in connections:
        task.cancel()
    await asyncio.gather(*connections, return_exceptions=True)
    await asyncio.sleep(1)
    return cells


def measure(server: Server) -> None:

    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    print_table(
        ["one client sends", "connections", "small fits that failed", "median, ms", "slowest, ms", "server's peak, MB"],
        ([name, case[0], *asyncio.run(beside(server, *case))] for name, case in cases().items()),
    )
