"""GET /openapi.json. Describing the answers takes seconds, so it waits until somebody asks."""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any

from fastapi import APIRouter, FastAPI, Response
from fastapi.openapi.utils import get_openapi

from core import __version__
from server.api.answers import ErrorFrame, Refused
from server.api.encoding import to_json
from server.endpoints import ENDPOINTS
from server.endpoints.endpoint import Endpoint
from server.web.groups import GROUPS

DESCRIPTION = """Train models on data whose true distribution is known, and measure their true error, bias and variance.

`POST /api/X` answers one object. `POST /api/X/stream` takes the same body and answers JSON Lines, one frame a line, of
which the last is that object. The same request always gives the same answer. Open an endpoint to run its examples.

### Calling it from a page on another site

Programs need no key and no permission. A page on another site is refused: its `fetch` fails, and the browser's console
names CORS. To allow it, start the server with that site's origin:
`boundarylab --allow-origin https://course.example.org`. The page can then call it like this, with your server's address
in place of this one:

```js
const response = await fetch("http://127.0.0.1:8000/api/fit", {
  method: "POST",
  headers: { "content-type": "application/json" },
  body: JSON.stringify({ data: { kind: "moons" }, model: { kind: "knn" }, grid: null }),
});
const answer = await response.json();
console.log(response.ok ? answer.metrics.true.error : answer.detail[0].msg);
```

A page that is served over HTTPS can call only a server that uses HTTPS too, or one on the visitor's own machine."""
REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"model": Refused, "description": "The body is too large."},
    422: {"model": Refused, "description": "Refused. `loc` leads to the field to change."},
    503: {"model": Refused, "description": "The server is full. Try again after `Retry-After` seconds."},
}


class JsonLines(Response):
    media_type = "application/jsonl"


def add_reference(app: FastAPI, handler: Callable[[Endpoint[Any], bool], Callable[..., Any]]) -> None:
    """`handler` makes the function that serves an endpoint, or its stream."""
    turn = threading.Lock()

    @cache
    def document() -> dict[str, Any]:
        computations = APIRouter()
        for endpoint in ENDPOINTS:
            for path, streaming in endpoint.routes.items():
                computations.post(path, **_described(endpoint, path, streaming))(handler(endpoint, streaming))
        described = get_openapi(
            title="Boundary Lab",
            version=__version__,
            description=DESCRIPTION,
            routes=[*computations.routes, *app.routes],
            servers=[{"url": "."}],  # beside the document, under whatever prefix a proxy gives it
            separate_input_output_schemas=False,
        )
        return _in_groups(_with_examples(described))

    app.openapi = document  # type: ignore[method-assign]

    @app.get("/openapi.json", include_in_schema=False)
    def openapi() -> Response:
        with turn:
            return Response(to_json(document()), media_type="application/json")


def _described(endpoint: Endpoint[Any], path: str, streaming: bool) -> dict[str, Any]:
    name: dict[str, Any] = {"operation_id": path.removeprefix("/api/").replace("/", "_").replace("-", "_")}
    if not streaming:
        return name | {"summary": endpoint.summary, "response_model": endpoint.answer, "responses": REFUSALS}
    lines = {"model": endpoint.answer | ErrorFrame, "description": "JSON Lines: one such frame a line."}
    summary = f"{endpoint.summary}, frame by frame"
    return name | {"summary": summary, "response_class": JsonLines, "responses": REFUSALS | {200: lines}}


def _with_examples(document: dict[str, Any]) -> dict[str, Any]:
    """They go in afterwards, because FastAPI drops every null from the document, and `"grid": null` means much."""
    for endpoint in ENDPOINTS:
        examples = {name: {"summary": name, "value": body} for name, body in endpoint.examples.items()}
        for path in endpoint.routes:
            document["paths"][path]["post"]["requestBody"]["content"]["application/json"]["examples"] = examples
    return document


def _in_groups(document: dict[str, Any]) -> dict[str, Any]:
    tags = {name: group.name for group in GROUPS for name in group.paths}
    for path, operations in document["paths"].items():
        for operation in operations.values():
            operation["tags"] = [tags[path.split("/")[2]]]
    return document | {"tags": [{"name": group.name, "description": group.description} for group in GROUPS]}
