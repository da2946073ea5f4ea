"""The Inside panel: what each view costs, how fast it plays, and how much the page keeps.

Memory is Chromium's JavaScript heap and typed arrays after a garbage collection, once a run has been made longer
again and again with the network's diagram open.
"""

import statistics
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.page import PLAY, percentile_95
from benchmarks.serving import Server, chromium_path, link_to
from benchmarks.timing import SIZES, ms, print_table, seconds

NETWORK = {"kind": "mlp"}
LARGE_NETWORK = {"kind": "mlp", "hidden": [32] * 4}
MODELS = {
    **dict.fromkeys(["network", "gradients", "backprop", "warp", "margins"], NETWORK),
    "lift": {"kind": "svm"},
    "tree": {"kind": "tree"},
    "weight_path": {"kind": "linear", "degree": 5},
}
LENGTHENINGS = 5  # by then the page has begun to thin its frames


def costs(server: Server) -> Iterator[list[str]]:
    def timed(**body: Any) -> str:
        body["grid"] = {"size": 32, "encoding": "base64"}
        return ms(seconds(lambda: server.http.post("api/fit", json=body).raise_for_status(), 0.05, warm=False))

    for view, model in MODELS.items():
        draws = [{"kind": "moons", "n": size} for size in SIZES]
        yield [view, *(timed(data=data, model=model, views=views) for data in draws for views in ([], [view]))]


def opened(browser: Browser, server: Server, view: str, model: dict[str, Any]) -> Page:
    page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    options = {"panel": "inside", "inside": view}
    state = {"tab": "classify", "data": {"kind": "moons"}, "model": model, "options": options}
    page.goto(server.url + link_to(state | {"layout": {"large": "panel"}}))
    settle(page)
    return page


def settle(page: Page) -> None:
    page.locator('.workspace[data-phase="complete"] .inside-view[data-state="fresh"][data-fetching="false"]').wait_for()


def playback(browser: Browser, server: Server) -> Iterator[list[str]]:
    cases = {"network, 8 × 2": NETWORK, "network, 32 × 4": LARGE_NETWORK, "warp, 8 × 2": NETWORK}
    for name, model in cases.items():
        page = opened(browser, server, name.partition(",")[0], model)
        gaps = [later - earlier for earlier, later in pairwise(page.evaluate(PLAY))]
        yield [name, f"{1000 / statistics.mean(gaps):.1f}", f"{percentile_95(gaps):.1f}"]
        page.close()


def megabytes(page: Page) -> str:
    session = page.context.new_cdp_session(page)
    session.send("HeapProfiler.collectGarbage")
    heap = session.send("Runtime.getHeapUsage")
    return f"{(heap['usedSize'] + heap['backingStorageSize']) / 1e6:.0f}"


def memory(browser: Browser, server: Server) -> Iterator[list[str]]:
    page = opened(browser, server, "network", NETWORK)
    for _ in range(LENGTHENINGS):
        page.get_by_role("button", name="Train 300 more").click()
        page.get_by_role("button", name="Pause").click()
        settle(page)
        page.locator(".timeline input").press("End")
        settle(page)
        yield [page.locator(".position").inner_text(), megabytes(page)]


def measure(server: Server) -> None:
    columns = [name for size in SIZES for name in (f"fit of {size:,} points, ms", "with the view, ms")]
    print_table(["view, over HTTP", *columns], costs(server))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        print_table(
            ["playback, widened", "frames a second", "95th percentile of frame time, ms"], playback(browser, server)
        )
        print_table(["the page at", "MB"], memory(browser, server))
        browser.close()
