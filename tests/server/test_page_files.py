"""How the page's own files are sent."""

import mimetypes
import re
import shutil

from fastapi.testclient import TestClient

from server.app import create_app
from server.web import page
from server.web.files import Edition


def test_all_that_the_page_names_is_compressed_and_kept_by_the_browser(api):
    index = api.http.get("/")
    assert (index.headers["content-encoding"], index.headers["cache-control"]) == ("gzip", "no-cache")
    for name in ("plotly.min.js", "joined.css", "main.js"):
        path = "/" + re.search(rf'href="([^"]+/{name})"', index.text)[1]
        small, whole = api.http.get(path), api.http.get(path, headers={"accept-encoding": "identity"})
        assert "immutable" in small.headers["cache-control"]
        assert small.content == whole.content
        assert small.num_bytes_downloaded < whole.num_bytes_downloaded == len(whole.content)
    assert whole.content == (page.STATIC / "main.js").read_bytes()


def test_stylesheets_are_joined_in_order_and_imports_are_preloaded_once():
    index = """<head>
    <link rel="stylesheet" href="static/styles/b.css">
    <link rel="stylesheet" href="static/styles/a.css">
    <link rel="modulepreload" href="static/main.js">
    <link rel="modulepreload" href="static/tab/tab.js" fetchpriority="low">"""
    sources = {
        "index.html": index,
        "styles/a.css": "a {}",
        "styles/b.css": "b {}",
        "main.js": 'import {\n  x,\n} from "./lib/x.js";\nimport "./mistyped.js";\nimport("./later.js");',
        "lib/x.js": '/** @import { T } from "../later.js" */\nexport { x } from "./y.js";',
        "lib/y.js": "",
        "later.js": "",
        "tab/tab.js": 'import { x } from "../lib/x.js";\nimport "./own.js";',
        "tab/own.js": "",
    }
    edition = Edition({name: text.encode() for name, text in sources.items()}, "plotly.js")
    assert re.findall(rf'rel="(\w+)" href="static/@{edition.stamp}/([^"]+)"(.*)>', edition.index.content.decode()) == [
        ("stylesheet", "styles/joined.css", ""),
        *(("modulepreload", name, "") for name in ("main.js", "lib/x.js", "lib/y.js")),
        *(("modulepreload", name, ' fetchpriority="low"') for name in ("tab/tab.js", "tab/own.js")),
    ]
    assert edition.files["styles/joined.css"].content == b"b {}\na {}"


def test_the_pages_files_are_kept_by_the_browser_until_one_changes(api, tmp_path, monkeypatch):
    def script():
        return re.search(r'src="(static/[^"]+)"', api.http.get("/").text)[1]

    before = script()
    assert "immutable" in api.http.get(f"/{before}").headers["cache-control"]
    monkeypatch.setattr(page, "STATIC", shutil.copytree(page.STATIC, tmp_path / "static"))
    assert script() == before
    (page.STATIC / "lib" / "dom.js").write_text("")
    assert script() != before
    stale = api.http.get(f"/{before}")
    assert (stale.status_code, stale.headers["cache-control"]) == (404, "no-cache")


def test_the_pages_files_have_their_types_whatever_the_system_says(monkeypatch):
    mimetypes.init()
    for extension in (".js", ".css", ".html", ".svg"):
        monkeypatch.setitem(mimetypes.types_map, extension, "text/plain")
    http = TestClient(create_app())
    stamped = re.search(r"static/@\w+", http.get("/").text)[0]
    expected = {
        f"/{stamped}/lib/dom.js": "text/javascript",
        f"/{stamped}/icon.svg": "image/svg+xml",
        "/static/lib/dom.js": "text/javascript",
        "/vendor/swagger/swagger-ui.css": "text/css",
        "/docs": "text/html",
    }
    assert {path: http.get(path).headers["content-type"].split(";")[0] for path in expected} == expected
