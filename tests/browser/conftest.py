from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any
from unittest.mock import patch

import pytest
from playwright.sync_api import Browser, Error, Page, expect, sync_playwright

from benchmarks.serving import Server, chromium_path
from tests.browser.lab import PATIENCE_MS, Lab, give_up

expect.set_options(timeout=PATIENCE_MS)

USUAL: dict[str, Any] = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce"}
PHONE: dict[str, Any] = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
# Fewer processes, and less optimizing and collecting of garbage for pages that live for seconds.
CHEAPER = [
    "--disable-gpu",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2,CDPScreenshotNewSurface",  # The second is Playwright's own.
    "--js-flags=--no-opt --min-semi-space-size=64 --no-flush-bytecode",
]
LONGEST = ("test_accessibility", "test_lesson_links", "test_lessons", "test_replicas", "test_room")
FORGET = """async () => {
  localStorage.clear();
  sessionStorage.clear();
  for (const { name } of await indexedDB.databases())
    await new Promise((resolve) => { indexedDB.deleteDatabase(name).onsuccess = resolve; });
}"""


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "advice: the page's requests for advice are sent, which `lab` otherwise holds")


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """The long tests go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.parent.name != "browser" or item.path.stem not in LONGEST)


@pytest.fixture(scope="package")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        try:
            launched = playwright.chromium.launch(executable_path=chromium_path(), args=CHEAPER)
        except Error as error:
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


def watched(page: Page, url: str, faults: list[str]) -> Lab:
    """A script error, a breach of the content policy or a visit elsewhere is a fault, and fails the test.

    Any other request elsewhere is a breach of the policy, as tests/server/test_origins.py makes sure.
    """
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    page.on("framenavigated", lambda frame: frame.url.startswith((url, "about:")) or faults.append(frame.url))
    return Lab(page, url)


@pytest.fixture
def new_lab(browser: Browser, server: Server) -> Iterator[Callable[..., Lab]]:
    """Makes pages that share nothing, each with its own options."""
    faults: list[str] = []
    with ExitStack() as contexts:

        def make(**options: Any) -> Lab:
            context = contexts.enter_context(browser.new_context(**USUAL | options))
            return watched(context.new_page(), server.url, faults)

        yield make
    assert faults == []


@pytest.fixture(scope="package")
def kept_page(browser: Browser) -> Page:
    """Loading the scripts in a new page takes twice as long as in one that has had them."""
    return browser.new_context(**USUAL).new_page()


@pytest.fixture(scope="package")
def kept_phone(browser: Browser) -> Page:
    return browser.new_context(**USUAL | PHONE).new_page()


@contextmanager
def borrowed(page: Page, url: str) -> Iterator[Lab]:
    """A kept page, which forgets afterwards whatever the test did to it. An init script needs `new_lab`."""
    faults, viewport = [], page.viewport_size
    with patch.object(page, "on", wraps=page.on) as listening:
        yield watched(page, url, faults)
    for call in listening.call_args_list:
        page.remove_listener(*call.args)
    page.unroute_all(behavior="ignoreErrors")
    page.context.set_offline(False)
    page.goto(f"{url}static/icon.svg")
    page.evaluate(FORGET)
    page.set_viewport_size(viewport)
    page.emulate_media(color_scheme="light", reduced_motion=USUAL["reduced_motion"])
    page.mouse.move(0, 0)
    assert faults == []


@pytest.fixture
def lab(kept_page: Page, server: Server, request: pytest.FixtureRequest) -> Iterator[Lab]:
    """Advice trains dozens of models after every change, so only a test that is marked `advice` gets it."""
    advised = request.node.get_closest_marker("advice")
    with borrowed(kept_page, server.url) as one, nullcontext() if advised else one.holding("api/advise"):
        yield one


@pytest.fixture
def phone(kept_phone: Page, server: Server) -> Iterator[Lab]:
    with borrowed(kept_phone, server.url) as one:
        yield one
