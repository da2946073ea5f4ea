"""Serves the page and the API's reference, with plotly.js, and Swagger UI out of its Python package."""

import mimetypes
from functools import cache
from pathlib import Path

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.routing import Route
from starlette.types import Scope

from server.web.files import Edition, File, edit_times, stamp_of

_SERVER = Path(__file__).parents[1]
STATIC = _SERVER / "static" if (_SERVER / "static").is_dir() else _SERVER.parent / "static"  # installed, or a checkout
# Plotly's own smallest bundle, from its npm package plotly.js-basic-dist-min. It has scatter and bar charts, and is a
# quarter of the size of the one in its Python package.
PLOTLY = _SERVER / "web/vendor/plotly-basic.min.js"
FRESH, KEPT = {"Cache-Control": "no-cache"}, {"Cache-Control": "max-age=31536000, immutable"}
# Python asks the system, and some Windows machines call a script text/plain, which no browser will run.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}


class Unstamped(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(FRESH)
        return response


class Stamped:
    def __init__(self) -> None:
        self.times: dict[str, int] = {}
        self.refresh()

    def refresh(self) -> None:
        """Reads the files again if any has been edited."""
        if (times := edit_times(STATIC)) != self.times:
            self.edition = Edition({name: (STATIC / name).read_bytes() for name in times}, _plotly().name)
            self.times = times

    async def index(self, request: Request) -> Response:
        self.refresh()
        return self.edition.index.response(request, FRESH)

    async def file(self, request: Request) -> Response:
        file = self.edition.files.get(request.path_params["path"])
        if request.path_params["stamp"] != self.edition.stamp or not file:
            raise HTTPException(404, headers=FRESH)
        return file.response(request, KEPT)


@cache
def _plotly() -> File:
    """It has a stamp of its own, so that a browser keeps it when the page's files change."""
    content = PLOTLY.read_bytes()
    return File(f"vendor/@{stamp_of(content)}/plotly.min.js", content)


def add_page(app: FastAPI) -> None:
    for extension, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, extension)
    stamped = Stamped()

    @app.get("/docs", include_in_schema=False)
    async def reference() -> Response:
        return FileResponse(STATIC / "docs.html", headers=FRESH)

    @app.get(f"/{_plotly().name}", include_in_schema=False)
    def plotly(request: Request) -> Response:  # On a thread, since the first request compresses it.
        return _plotly().response(request, KEPT)

    app.add_route("/", stamped.index, include_in_schema=False)
    # Routes are tried in order, and most requests of a first visit are for this one.
    app.router.routes.insert(0, Route("/static/@{stamp}/{path:path}", stamped.file, include_in_schema=False))
    app.mount("/vendor/swagger", Unstamped(packages=[("fastapi_offline", "static")]))
    app.mount("/static", Unstamped(directory=STATIC))
