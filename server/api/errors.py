"""Every refusal has one form: a list of problems, each with the path to its field. Input is never echoed."""

from collections.abc import Mapping, Sequence
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.spec import InvalidSettings
from server.api.answers import Problem, Refused
from server.api.encoding import to_json
from server.limits import BODY_BYTES, BODY_CONTAINERS

MOST_PROBLEMS = 20
LONGEST_TEXT = 400  # Unknown names and kinds are quoted in messages, and may be long.
NOT_JSON = "Send JSON, with the header `content-type: application/json`."
FULL = Problem([], "The server is full. Try again in a moment.", "full")
MESSAGES = {
    400: "The body could not be read. It must be JSON, in UTF-8, and not deeply nested.",
    413: f"The body is larger than the limit of {BODY_BYTES // 2**20} MB, or of {BODY_CONTAINERS:,} lists and objects.",
}
# In place of pydantic's words for the commonest slips.
PLAINER = {
    "Unable to extract tag using discriminator 'kind'": 'This needs a "kind". GET /api/catalog lists them.',
    "Input should be a valid dictionary or object to extract fields from": "This must be an object, in braces.",
    "Extra inputs are not permitted": "There is no such field. /docs lists them all.",
}


def refused(status: int, problems: list[Problem], headers: Mapping[str, str] | None = None) -> Response:
    return Response(to_json(Refused(problems)), status, headers, "application/json")


def full(retry_after: int) -> Response:
    return refused(503, [FULL], {"Retry-After": str(retry_after)})


def problem_of(refusal: InvalidSettings) -> Problem:
    return Problem(["body", *refusal.path], str(refusal), refusal.kind)


def in_words(error: ValidationError, given: Any) -> str:
    """For the author of a file: each problem after the path to its field. Lists count from 1."""
    sentences = []
    for found in error.errors()[:MOST_PROBLEMS]:
        path = [str(part + 1) if isinstance(part, int) else part for part in _path(["body", *found["loc"]], given)[1:]]
        message = found["msg"].removeprefix("Value error, ")
        sentences.append(f"{'.'.join(path)}: {message}" if path else message)
    return "; ".join(sentences)


async def on_invalid(request: Request, error: RequestValidationError) -> Response:
    if isinstance(error.body, bytes):
        return refused(422, [Problem(["body"], NOT_JSON, "content_type")])
    if (first := error.errors()[0])["type"] == "json_invalid":
        return refused(
            422, [Problem(["body"], f"The body is not JSON in UTF-8: {first['ctx']['error']}.", first["type"])]
        )
    problems = [
        Problem(_path(found["loc"], error.body), PLAINER.get(found["msg"], found["msg"][:LONGEST_TEXT]), found["type"])
        for found in error.errors()[:MOST_PROBLEMS]
    ]
    return refused(422, problems)


async def on_http_error(request: Request, error: HTTPException) -> Response:
    status = error.status_code
    problem = Problem(["body"] if status in MESSAGES else [], MESSAGES.get(status, error.detail), f"http_{status}")
    return refused(422 if status == 400 else status, [problem], error.headers)


class BodyLimits:
    """Counts a JSON body's lists and objects before it is parsed, since each takes a hundred times its two bytes.
    And gives the usual form to Starlette's refusal of too many bytes, which is plain text, past every handler."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        replaced, containers = False, 0
        is_json = scope["type"] == "http" and "json" in Headers(scope=scope).get("content-type", "")

        async def counted() -> Message:
            nonlocal containers
            message = await receive()
            containers += sum(map(message.get("body", b"").count, (b"[", b"{")))
            if containers > BODY_CONTAINERS:
                raise HTTPException(413)
            return message

        async def checked(message: Message) -> None:
            nonlocal replaced
            if message.get("status") == 413 and (b"content-type", b"application/json") not in message["headers"]:
                replaced = True
                await refused(413, [Problem(["body"], MESSAGES[413], "http_413")])(scope, receive, send)
            elif not replaced:
                await send(message)

        await self.app(scope, counted if is_json else receive, checked)


def _path(loc: Sequence[str | int], body: Any) -> list[str | int]:
    """pydantic names the member of a union that it tried, as in model.svm.c. That is no field of the request."""
    path: list[str | int] = []
    here, tagged = {"body": body}, False
    for part in loc:
        if not tagged and isinstance(here, dict) and here.get("kind") == part:
            tagged = True
            continue
        path.append(part[:LONGEST_TEXT] if isinstance(part, str) else part)
        try:
            here, tagged = here[part], False  # type: ignore[index]
        except (LookupError, TypeError):
            here = {}
    return path
