"""The application: routes, and what happens at start-up."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from core import __version__
from server.api.answers import Catalog, Health
from server.api.catalog import catalog
from server.api.encoding import to_json
from server.api.errors import BodyLimits, on_http_error, on_invalid
from server.api.own_models import add_own_models, described, making_available
from server.api.reading import QuickRoute
from server.endpoints import ENDPOINTS
from server.endpoints.endpoint import Endpoint
from server.glossary.routes import add_glossary
from server.lessons.routes import add_lessons
from server.limits import BODY_BYTES
from server.own_models.registry import Registry
from server.rooms.registry import Rooms
from server.rooms.routes import add_rooms
from server.scheduling.computations import Work
from server.scheduling.jobs import Job, Jobs
from server.scheduling.memory import Memory
from server.scheduling.transfers import Transfers
from server.startup.warmup import WarmUp
from server.tables.route import add_tables
from server.web.compression import Compression
from server.web.constant import constant
from server.web.origins import Origins
from server.web.page import add_page
from server.web.qr import add_qr
from server.web.real_tables import add_real_tables
from server.web.reference import REFUSALS, add_reference


def create_app(
    lesson_folders: Sequence[Path] = (),
    origins: Sequence[str] = (),
    loopback: str | None = None,
    own_models: Registry | None = None,
    course: Path | None = None,
    warm_up: WarmUp | None = None,
) -> FastAPI:
    """With no `warm_up`, each request loads or compiles the kernels that it needs."""
    rooms = Rooms()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        if warm_up:
            warm_up.start()
        expiring = asyncio.create_task(rooms.keep_expiring())
        tidying = asyncio.create_task(app.state.memory.keep_tidy(jobs.let_go))
        try:
            yield
        finally:
            expiring.cancel()
            tidying.cancel()
            if warm_up:
                warm_up.stop()

    app = FastAPI(
        lifespan=lifespan,
        openapi_url=None,
        redirect_slashes=False,  # A redirect would not know a proxy's prefix.
        exception_handlers={RequestValidationError: on_invalid, HTTPException: on_http_error},
    )
    app.router.route_class = QuickRoute
    app.add_middleware(BodyLimits)
    app.add_middleware(Compression)
    app.state.memory = Memory()
    app.add_middleware(Transfers, app.state.memory)
    app.add_middleware(Origins, origins, loopback)
    app.state.jobs = jobs = Jobs()

    @app.get("/api/health", summary="Whether the server is ready")
    async def health() -> Health:
        if not warm_up:
            return Health(True, False, 1.0, __version__, False)
        return Health(warm_up.ready, warm_up.compiling, warm_up.progress, __version__, warm_up.waiting)

    built_in = constant(_catalog_with_labs)

    @app.get("/api/catalog", summary="The datasets and models, with their settings", response_model=Catalog)
    def get_catalog(request: Request) -> Response:
        if not own_models:
            return built_in(request)
        listed = _catalog_with_labs()
        listed = replace(listed, models=[*listed.models, *described(own_models.current()).models], own_models=True)
        return Response(to_json(listed), media_type="application/json")

    dependencies = [Depends(making_available(own_models))] if own_models else []
    for endpoint in ENDPOINTS:
        for path, streaming in endpoint.routes.items():
            route = app.post(path, include_in_schema=False, max_body_size=BODY_BYTES, dependencies=dependencies)
            route(_handler(jobs, endpoint, streaming))
    add_own_models(app, own_models)
    add_lessons(app, lesson_folders, course, dependencies)
    add_glossary(app)
    add_qr(app)
    add_real_tables(app)
    add_rooms(app, rooms)
    add_tables(app, jobs, REFUSALS)
    add_page(app)
    add_reference(app, partial(_handler, jobs))
    return app


@cache
def _catalog_with_labs() -> Catalog:
    labs = {endpoint.path: endpoint.request.model_json_schema() for endpoint in ENDPOINTS if endpoint.lab}
    return replace(catalog(), labs=labs)


def _handler(jobs: Jobs, endpoint: Endpoint[Any], streaming: bool) -> Callable[..., Any]:
    async def compute(body: Any) -> Response:
        return Job(jobs, Work.of(endpoint, body, streaming))

    compute.__annotations__["body"] = endpoint.request
    return compute
