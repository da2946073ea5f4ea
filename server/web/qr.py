"""POST /api/qr: a link as a QR code."""

from dataclasses import dataclass

import anyio
import segno
from fastapi import FastAPI, HTTPException, Request
from pydantic import Field

from core.spec import Spec
from server.api.answers import Answer, Refused
from server.limits import BODY_BYTES

MOST_BYTES = 2953  # the largest QR code, at the lowest error correction


class QrRequest(Spec):
    text: str = Field(min_length=1, max_length=BODY_BYTES)


@dataclass(frozen=True)
class QrCode(Answer):
    rows: list[str]
    """From the top, with "1" for a dark square and "0" for a light one. Leave four light squares around it."""


def add_qr(app: FastAPI) -> None:
    turn = anyio.Lock()  # Drawing is Python's work: many threads at it would hold up every fit.

    @app.post("/api/qr", summary="A QR code", responses={422: {"model": Refused}}, max_body_size=BODY_BYTES)
    async def qr(request: QrRequest, client: Request) -> QrCode:
        if len(text := request.text.encode()) > MOST_BYTES:
            raise HTTPException(422, f"A QR code holds up to {MOST_BYTES:,} bytes, and this has {len(text):,}.")
        async with turn:
            if await client.is_disconnected():
                return QrCode([])
            code = await anyio.to_thread.run_sync(lambda: segno.make_qr(text, error="L"))
        return QrCode(["".join(map(str, row)) for row in code.matrix])
