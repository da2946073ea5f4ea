"""Serves the page and the API's reference, with plotly.js and Swagger UI out of their Python packages."""

import gzip
import hashlib
import os
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse, HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

_HERE = Path(__file__).parent
STATIC = _HERE / "static" if (_HERE / "static").is_dir() else _HERE.parent / "static"  # installed, or a checkout
# The page names its files under static/@STAMP/, where the stamp changes if any file does. So a browser can keep
# them without asking after each of 200 modules, and is never left with old and new ones together.
FRESH, KEPT = {"Cache-Control": "no-cache"}, {"Cache-Control": "max-age=31536000, immutable"}


class Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        stamped = path.startswith("@")
        response = await super().get_response(path.partition(os.sep)[2] if stamped else path, scope)
        response.headers.update(KEPT if stamped else FRESH)
        return response


def _stamp() -> str:
    return _digest(tuple((path, path.stat().st_mtime_ns) for path in sorted(STATIC.rglob("*")) if path.is_file()))


@lru_cache(maxsize=1)
def _digest(files: tuple[tuple[Path, int], ...]) -> str:
    """Of their contents, so that replicas agree. They are read again only when one's time has changed."""
    return hashlib.sha256(b"".join(path.read_bytes() for path, _ in files)).hexdigest()[:12]


@cache
def _plotly(compressed: bool) -> bytes:
    script = Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js"))).read_bytes()
    return gzip.compress(script, 4) if compressed else script


def add_page(app: FastAPI) -> None:
    @app.get("/", include_in_schema=False)
    def index() -> Response:
        page = (STATIC / "index.html").read_text(encoding="utf-8")
        return HTMLResponse(page.replace('="static/', f'="static/@{_stamp()}/'), headers=FRESH)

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
