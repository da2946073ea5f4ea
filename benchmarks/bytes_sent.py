"""How many bytes the page pulls, on the wire, as Chromium counts them.

A *run with its study* is all that follows a change of data: the points, the final fit, the curves, the advice, the
bias/variance study, and the pictures of every step. Each model gets the data that weighs most: five classes, or a
surface over two inputs. To save time, all studies but the first have 50 replicates. They come in as many frames and
maps as 200 do. The other panels and tabs are counted with all that they ask for when opened, but not the
page's own files.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from playwright.sync_api import Page, sync_playwright

from benchmarks.first_visit import FULL_VIEW
from benchmarks.serving import Server, chromium_path, link_to
from benchmarks.timing import print_table
from benchmarks.traffic import Traffic, Transfer

QUIET_SECONDS = 0.35  # longer than any request waits for the one before
STUDIED = '.study[data-state="done"] .results:not(.stale)'
FILES = {".js": "scripts", ".css": "styles", ".woff2": "fonts"}
MOONS = {"tab": "classify", "data": {"kind": "moons"}, "model": {"kind": "mlp"}}
HEAVIEST = {
    "classification": {"tab": "classify", "data": {"kind": "blobs", "classes": 5}},
    "regression": {"tab": "regress", "data": {"kind": "ripple"}},
}
OTHER_RUNS = {
    "mlp, on moons": MOONS,
    "mlp, on sine": MOONS | {"tab": "regress", "data": {"kind": "sine"}},
    "mlp, on digits": MOONS | {"data": {"kind": "digits"}},
}
PANELS = {
    **{panel: {"panel": panel} for panel in ("metrics", "sweep", "folds")},
    **{f"inside: {view}": {"panel": "inside", "inside": view} for view in ("network", "warp", "margins")},
}
TABS = {tab: {"tab": tab} for tab in ("compare", "optimize", "convolution", "reinforce", "language")}
TABS["cluster"] = {"tab": "cluster", "data": {"kind": "groups"}, "model": {"kind": "kmeans"}}


def kilobytes(size: float) -> str:
    return f"{size / 1000:,.0f}"


def kind_of(transfer: Transfer) -> str:
    if transfer.path.startswith("/api/"):
        return transfer.path.removeprefix("/api/")
    return "Plotly" if "plotly.min" in transfer.path else FILES.get(PurePosixPath(transfer.path).suffix, "other files")


def by_kind(traffic: Traffic) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for transfer in traffic.transfers.values():
        sizes[kind_of(transfer)] += transfer.size
    return sizes


def reach_timeline(page: Page) -> None:
    """As on the way to Play, which fetches the pictures of every step."""
    page.locator('.workspace[data-phase="complete"]').wait_for()
    page.locator(".play:visible").evaluate("play => { play.blur(); play.focus(); }")


def first_visit_rows(page: Page, traffic: Traffic, url: str) -> Iterator[list[str]]:
    """The full view opens on a network and its diagram. Then its study is opened."""
    page.goto(url)
    reach_timeline(page)
    traffic.wait_until_quiet(1)
    page.get_by_role("radio", name="Bias/variance").check()
    page.locator(STUDIED).wait_for()
    traffic.wait_until_quiet(1)
    yield from ([kind, kilobytes(size)] for kind, size in by_kind(traffic).most_common())
    yield ["**All**", f"**{kilobytes(traffic.size)}**"]


def answers_to(page: Page, traffic: Traffic, state: dict[str, Any]) -> Counter[str]:
    traffic.transfers.clear()
    with page.expect_request(lambda request: request.method == "POST"):
        page.evaluate("link => { location.hash = link; }", link_to(state))
    if "options" in state:
        reach_timeline(page)
        if state["options"]["panel"] == "bias-variance":
            page.locator(STUDIED).wait_for()
    traffic.wait_until_quiet(QUIET_SECONDS if state.get("options", {}).get("panel") == "bias-variance" else 0.7)
    return Counter({kind: size for kind, size in by_kind(traffic).items() if kind not in FILES.values()})


def runs(models: list[dict[str, Any]]) -> Iterator[tuple[str, dict[str, Any]]]:
    yield from OTHER_RUNS.items()
    for task, state in HEAVIEST.items():
        for model in models:
            if task in model["tasks"] and not model["kind"].startswith("hand"):
                data = MOONS["data"] if model["kind"] == "positive_unlabelled" else state["data"]
                data = data | model["schema"].get("x-data", {})
                yield f"{model['kind']}, on {data['kind']}", state | {"data": data, "model": {"kind": model["kind"]}}


def run_rows(page: Page, traffic: Traffic, models: list[dict[str, Any]]) -> Iterator[list[str]]:
    for seed, (name, state) in enumerate(runs(models), 1):
        options = {"panel": "bias-variance", "replicates": "200" if state is MOONS else "50"}
        sizes = answers_to(page, traffic, state | {"data": state["data"] | {"seed": seed}, "options": options})
        parts = [sizes["data"], sizes["fit"] + sizes["fit/stream"], sizes["bias-variance/stream"], sizes.total()]
        yield [name, *map(kilobytes, parts)]


def other_rows(page: Page, traffic: Traffic) -> Iterator[list[str]]:
    panels = {
        f"a network's run, with {name}": MOONS | {"seed": seed, "options": options}
        for seed, (name, options) in enumerate(PANELS.items(), 1)
    }
    for name, state in (panels | TABS).items():
        sizes = answers_to(page, traffic, state)
        largest = ", ".join(f"{kind} {kilobytes(size)}" for kind, size in sizes.most_common(2))
        yield [name, kilobytes(sizes.total()), largest]


def measure(server: Server) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        page.set_default_timeout(120_000)  # The study on digits takes a while.
        page.add_init_script(FULL_VIEW)
        traffic, models = Traffic(page), server.http.get("api/catalog").json()["models"]
        print_table(["a first visit, in the full view", "kB"], first_visit_rows(page, traffic, server.url))
        header = ["a run with its study", "data, kB", "fit and steps, kB", "study, kB", "all, kB"]
        print_table(header, run_rows(page, traffic, models))
        print_table(["opening", "kB", "the largest answers, kB"], other_rows(page, traffic))
        browser.close()
