"""The application: routes, and what happens at start-up."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from core import __version__
from server.answers import Catalog, ErrorFrame, Health, Refused
from server.catalog import catalog
from server.encoding import to_json
from server.endpoints import ENDPOINTS
from server.endpoints.endpoint import Endpoint
from server.errors import TooLargeAsJson, on_http_error, on_invalid
from server.jobs import Job, Jobs
from server.lessons.routes import add_lessons
from server.limits import BODY_BYTES
from server.origins import Origins
from server.page import add_page
from server.sharing import add_sharing
from server.tables.route import add_tables
from server.warmup import WarmUp

DESCRIPTION = """Train models on 2D data whose true distribution is known, and measure their true error, bias and
variance. `POST /api/X` answers one object. `POST /api/X/stream` takes the same body and answers JSON Lines, one
frame a line, of which the last is that object. The same request always gives the same answer."""
REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"model": Refused, "description": "The body is too large."},
    422: {"model": Refused, "description": "Refused. `loc` leads to the field to change."},
    503: {"model": Refused, "description": "The server is full. Try again after `Retry-After` seconds."},
}


class JsonLines(Response):
    media_type = "application/jsonl"


def create_app(lesson_folders: Sequence[Path] = (), origins: Sequence[str] = ()) -> FastAPI:
    warm_up = WarmUp()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        warm_up.start()
        try:
            yield
        finally:
            warm_up.stop()

    app = FastAPI(
        title="Boundary Lab",
        version=__version__,
        description=DESCRIPTION,
        lifespan=lifespan,
        servers=[{"url": "."}],  # beside the document, under whatever prefix a proxy gives it
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,  # A redirect would not know that prefix.
        separate_input_output_schemas=False,
        exception_handlers={RequestValidationError: on_invalid, HTTPException: on_http_error},
    )
    app.add_middleware(TooLargeAsJson)
    app.add_middleware(Origins, origins)
    app.state.jobs = jobs = Jobs(warm_up)

    @app.get("/api/health", summary="Whether the server is ready")
    async def health() -> Health:
        return Health(warm_up.ready, warm_up.compiling, warm_up.progress, __version__)

    @app.get("/api/catalog", summary="The datasets and models, with their settings", response_model=Catalog)
    def get_catalog() -> Response:
        return Response(_catalog_with_labs(), media_type="application/json")

    for endpoint in ENDPOINTS:
        _add_route(app, jobs, endpoint, streaming=False)
        if endpoint.streams:
            _add_route(app, jobs, endpoint, streaming=True)
    add_lessons(app, lesson_folders)
    add_sharing(app)
    add_tables(app, jobs, REFUSALS)
    add_page(app)
    app.openapi = cache(partial(_with_examples, app.openapi))  # type: ignore[method-assign]
    return app


@cache
def _catalog_with_labs() -> bytes:
    labs = {endpoint.path: endpoint.request.model_json_schema() for endpoint in ENDPOINTS if endpoint.lab}
    return to_json(replace(catalog(), labs=labs))


def _with_examples(generate: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """They go in afterwards, because FastAPI drops every null from the document, and `"grid": null` means much."""
    document = generate()
    for endpoint in ENDPOINTS:
        examples = {name: {"summary": name, "value": body} for name, body in endpoint.examples.items()}
        for path in document["paths"].keys() & {f"/api/{endpoint.path}", f"/api/{endpoint.path}/stream"}:
            document["paths"][path]["post"]["requestBody"]["content"]["application/json"]["examples"] = examples
    return document


def _add_route(app: FastAPI, jobs: Jobs, endpoint: Endpoint[Any], streaming: bool) -> None:
    async def compute(body: Any) -> Response:
        return Job(jobs, endpoint.frames(body, streaming), streaming, endpoint.prompt)

    compute.__annotations__["body"] = endpoint.request
    path = f"{endpoint.path}/stream" if streaming else endpoint.path
    answer: dict[str, Any] = {"response_model": endpoint.answer, "responses": REFUSALS}
    if streaming:
        lines = {"model": endpoint.answer | ErrorFrame, "description": "JSON Lines: one such frame a line."}
        answer = {"response_class": JsonLines, "responses": REFUSALS | {200: lines}}
    app.post(
        f"/api/{path}",
        summary=endpoint.summary + (", frame by frame" if streaming else ""),
        operation_id=path.replace("/", "_").replace("-", "_"),
        max_body_size=BODY_BYTES,
        **answer,
    )(compute)
