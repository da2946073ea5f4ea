"""POST /api/tables. Its body is a file and not JSON, so it is no `Endpoint`."""

import threading
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from starlette.requests import ClientDisconnect

from core.runtime.cancellation import aside, pause
from server.api.answers import Problem
from server.api.errors import refused
from server.scheduling.computations import Work
from server.scheduling.jobs import Job, Jobs
from server.tables import read_table
from server.tables.table import MOST_BYTES, Options, Table
from server.tables.workbook import unpacked_size

TOO_LARGE = f"This file is larger than the limit of {MOST_BYTES // 2**20} MB. Save fewer rows or columns."
IN_A_FORM = "Send the file's bytes as the body, not in a form: curl --data-binary @table.csv"
BODY = {
    "required": True,
    "description": "CSV, TSV, text columns, ARFF or xlsx, of up to 10 MB and 100,000 rows.",
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}

# Reading is Python's work, which threads do not speed up. In turn, a class's uploads need the memory of one. Small
# files have their own queue, so that none waits for a large one.
SMALL_BYTES = 2**20  # unpacked
_small_turn, _large_turn = threading.Lock(), threading.Lock()


def add_tables(app: FastAPI, jobs: Jobs, refusals: dict[int | str, dict[str, Any]]) -> None:
    @app.post(
        "/api/tables",
        summary="Read a table",
        operation_id="tables",
        response_model=Table,
        responses=refusals,
        openapi_extra={"requestBody": BODY},
    )
    async def tables(request: Request, options: Annotated[Options, Query()]) -> Response:
        if request.headers.get("content-type", "").startswith("multipart/"):
            return refused(415, [Problem(["body"], IN_A_FORM, "http_415")])
        try:
            content = await _content(request)
        except ClientDisconnect:
            return Response(status_code=400)
        if content is None:
            return refused(413, [Problem(["body"], TOO_LARGE, "http_413")])
        return Job(jobs, Work(partial(_frames, content, options), streaming=False))


async def _content(request: Request) -> bytes | None:
    """None as soon as it is known to be too large."""
    if int(request.headers.get("content-length", 0)) > MOST_BYTES:
        return None
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        if len(content) > MOST_BYTES:
            return None
    return bytes(content)


def _frames(content: bytes, options: Options) -> Iterator[Table]:
    turn = _small_turn if unpacked_size(content) <= SMALL_BYTES else _large_turn
    with aside.get()():
        while not turn.acquire(timeout=0.05):
            pause()
    try:
        table = read_table(content, options)
    finally:
        turn.release()
    yield table
