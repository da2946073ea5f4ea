"""The page's files as they are sent: kept in memory, compressed once, and named so that a browser can keep them.

A hall that opens the page asks for thousands of files at once, and each browser asks for only six at a time.
"""

import gzip
import hashlib
import mimetypes
import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from fastapi import Request, Response

COMPRESSED_ALREADY = (".woff2",)
STYLESHEET_LINK = re.compile(r'\s*<link rel="stylesheet" href="static/(styles/[^"]+)">')
JOINED_STYLESHEET = "styles/joined.css"
MODULE_LINK = re.compile(r'\s*<link rel="modulepreload" href="static/([^"]+)"([^>]*)>')
# As the formatter lays them out. An import that this misses still works: the browser only learns of it later.
IMPORT = re.compile(r'^(?:(?:import|export) [^;"]*?from|import) "(\.[^"]+)";', re.MULTILINE)


class File:
    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.content = name, content

    @cached_property
    def gzipped(self) -> bytes:
        """Over plain HTTP, as in a hall, browsers accept nothing better."""
        return gzip.compress(self.content, mtime=0)

    def response(self, request: Request, headers: dict[str, str]) -> Response:
        content, headers = self.content, headers | {"Vary": "Accept-Encoding"}
        if "gzip" in request.headers.get("accept-encoding", "") and not self.name.endswith(COMPRESSED_ALREADY):
            content, headers["Content-Encoding"] = self.gzipped, "gzip"
        return Response(content, headers=headers, media_type=mimetypes.guess_type(self.name)[0])


class Edition:
    """The files as they were at one moment.

    The page names them under static/@STAMP/, where the stamp follows their contents. So a browser keeps them without
    asking again, is never left with old and new ones together, and gets the same names from every replica.
    """

    def __init__(self, contents: dict[str, bytes], plotly_path: str) -> None:
        self.stamp = stamp_of(b"".join(contents.values()))
        self.files = {name: File(name, content) for name, content in contents.items()}
        page = self._with_imports_preloaded(self._with_one_stylesheet(contents["index.html"].decode()))
        page = page.replace('="static/', f'="static/@{self.stamp}/').replace("vendor/plotly.min.js", plotly_path)
        self.index = File("index.html", page.encode())

    def _with_one_stylesheet(self, page: str) -> str:
        sheets = [self.files[name].content for name in STYLESHEET_LINK.findall(page)]
        self.files[JOINED_STYLESHEET] = File(JOINED_STYLESHEET, b"\n".join(sheets))
        links = iter([f'\n    <link rel="stylesheet" href="static/{JOINED_STYLESHEET}">'])
        return STYLESHEET_LINK.sub(lambda _: next(links, ""), page)

    def _with_imports_preloaded(self, page: str) -> str:
        """A browser finds a module's imports only once it has the module, and so would wait at every level."""
        listed: set[str] = set()

        def links(link: re.Match[str]) -> str:
            names = self._unlisted_imports(link[1], listed)
            return "".join(link[0].replace(link[1], name) for name in names)

        return MODULE_LINK.sub(links, page)

    def _unlisted_imports(self, name: str, listed: set[str]) -> Iterator[str]:
        """A module and all that it imports, directly or not. Each is added to `listed`."""
        if name in listed or name not in self.files:
            return
        listed.add(name)
        yield name
        for path in IMPORT.findall(self.files[name].content.decode()):
            yield from self._unlisted_imports(posixpath.normpath(posixpath.join(name, "..", path)), listed)


def stamp_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def edit_times(folder: Path | str, prefix: str = "") -> dict[str, int]:
    """When each file in a folder and below it last changed, by its path from there."""
    times: dict[str, int] = {}
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.is_dir():
            times |= edit_times(entry.path, f"{prefix}{entry.name}/")
        elif entry.is_file():
            times[prefix + entry.name] = entry.stat().st_mtime_ns
    return times
