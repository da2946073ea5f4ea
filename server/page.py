"""Serves the page and the API's reference, with plotly.js and Swagger UI out of their Python packages."""

import gzip
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

_HERE = Path(__file__).parent
STATIC = _HERE / "static" if (_HERE / "static").is_dir() else _HERE.parent / "static"  # installed, or a checkout
# A browser asks each time whether a file has changed, so an upgrade never leaves it with old and new modules.
FRESH = {"Cache-Control": "no-cache"}


class Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(FRESH)
        return response


@cache
def _plotly(compressed: bool) -> bytes:
    script = Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js"))).read_bytes()
    return gzip.compress(script, 4) if compressed else script


def add_page(app: FastAPI) -> None:
    @app.get("/", include_in_schema=False)
    async def index() -> Response:
        return FileResponse(STATIC / "index.html", headers=FRESH)

    @app.get("/docs", include_in_schema=False)
    async def reference() -> Response:
        return FileResponse(STATIC / "docs.html", headers=FRESH)

    @app.get("/vendor/plotly.min.js", include_in_schema=False)
    def plotly(request: Request) -> Response:
        headers = FRESH | {"ETag": f'W/"{distribution("plotly").version}"', "Vary": "Accept-Encoding"}
        if request.headers.get("if-none-match") == headers["ETag"]:
            return Response(status_code=304, headers=headers)
        if compressed := "gzip" in request.headers.get("accept-encoding", ""):
            headers["Content-Encoding"] = "gzip"
        return Response(_plotly(compressed), headers=headers, media_type="text/javascript")

    app.mount("/vendor/swagger", Files(packages=[("fastapi_offline", "static")]))
    app.mount("/static", Files(directory=STATIC))
