import os
import shutil
from collections.abc import Callable, Iterator
from typing import Any

import pytest
from playwright.sync_api import Browser, Error, expect, sync_playwright

from benchmarks.serving import Server
from tests.browser.lab import Lab

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser() -> Iterator[Browser]:
    """Chromium from PATH, or else Playwright's own."""
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    with sync_playwright() as playwright:
        try:
            launched = playwright.chromium.launch(executable_path=next(found, None))
        except Error as error:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up(f"No Chromium; run `playwright install chromium`. {error.message.splitlines()[0]}")
        yield launched
        launched.close()


@pytest.fixture(scope="package")
def server(browser: Browser) -> Iterator[Server]:
    """Asks for the browser first, so that no server starts for tests that will skip."""
    started = Server()
    try:
        started.wait_until_ready()
        yield started
    finally:
        started.stop()


@pytest.fixture
def new_lab(browser: Browser, server: Server) -> Iterator[Callable[..., Lab]]:
    """Makes pages. A script error, a breach of the content policy or a request elsewhere fails the test."""
    faults: list[str] = []

    def make(**options: Any) -> Lab:
        options = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce"} | options
        page = browser.new_context(**options).new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(server.url) or faults.append(sent.url))
        return Lab(page, server.url)

    yield make
    for context in browser.contexts:
        context.close()
    assert faults == []


@pytest.fixture
def lab(new_lab: Callable[..., Lab]) -> Lab:
    return new_lab()
