"""Reads a request's JSON with pydantic's parser, which is about three times as quick as Python's own."""

import json
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic_core import from_json


class _QuickRequest(Request):
    async def json(self) -> Any:
        """NaN is let through, so that the field that holds it is named in the refusal."""
        body = await self.body()
        encoding = json.detect_encoding(body)  # Windows saves files with a byte order mark, or in UTF-16.
        try:
            return from_json(body if encoding == "utf-8" else body.decode(encoding), allow_inf_nan=True)
        except ValueError as error:
            raise json.JSONDecodeError(str(error), "", 0) from None  # which is what FastAPI expects


class QuickRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_quickly(request: Request) -> Response:
            return await handle(_QuickRequest(request.scope, request.receive))

        return handle_quickly
