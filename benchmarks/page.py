"""How quickly the page answers, in Chromium.

Latency runs from a real key press on the noise slider, which needs new data and a new fit, until the browser has
rendered the frame that holds the first new picture, and the one that holds the final fit. They differ where the server
sends an early frame. Some presses follow a paint at once, as in a drag; others come while the curves are streamed, or
while the open panel's study runs. The frame rate is that of animation frames while the default network's run plays.
"""

import statistics
from collections.abc import Iterator, Sequence
from itertools import cycle, pairwise
from typing import Any

from playwright.sync_api import Page, sync_playwright

from benchmarks.serving import Server, chromium_path, link_to
from benchmarks.timing import print_table

# Before each press in turn. With few points, no model is near the target.
PAUSES_MS = {250: (0, 0, 0, 0), 2000: (0, 0, 250, 0, 0, 0, 0, 550, 0, 0)}
TARGET_MS = 100
PLAYED_MS = 2000  # with each panel
TABS = {
    "classify": ("classification", ["circles", "xor", "spirals", "checkerboard"]),
    "regress": ("regression", ["step", "saddle", "bumpy", "ripple"]),
}
STUDIED = ("mlp", "svm", "tree", "knn", "forest")
COMPLETE = '.workspace[data-phase="complete"]'
# What is in the document once each has its first picture.
PICTURES = {
    "bias-variance": ".study .results:not(.stale)",
    "sweep": ".sweep .chart[data-drawn]",
    "folds": ".folds .results:not(.stale)",
    "compare": ".gallery:not(.stale) canvas:not([hidden])",
}

# A message posted from an animation frame is delivered after that frame has been rendered.
WATCH_PAINTS = """() => {
  const clear = CanvasRenderingContext2D.prototype.clearRect;
  let waiting = {};
  addEventListener("keydown", ({ timeStamp }) => {
    const painted = (name) => new Promise((resolve) => { waiting[name] = resolve; });
    window.latency = Promise.all(["first", "final"].map(async (name) => (await painted(name)) - timeStamp));
  }, true);
  const report = () => {
    const { classList, dataset } = document.querySelector(".workspace");
    const early = classList.contains("early") ? [waiting.first] : [];
    const due = dataset.phase === "outdated" ? early : Object.values(waiting);
    const channel = new MessageChannel();
    channel.port1.onmessage = () => { for (const resolve of due) resolve?.(performance.now()); };
    channel.port2.postMessage(null);
  };
  CanvasRenderingContext2D.prototype.clearRect = function (...box) {
    if (this.canvas.dataset.layer === "model") requestAnimationFrame(report);
    clear.apply(this, box);
  };
}"""

# The milliseconds from following a link, or clicking a control, until a frame is rendered with `selector` in it.
TIME_TO = """({ link, control, selector }) => new Promise((resolve) => {
  const [start, channel, { react }] = [performance.now(), new MessageChannel(), Plotly];
  for (const chart of document.querySelectorAll("[data-drawn]")) delete chart.dataset.drawn;
  Plotly.react = (chart, ...figure) => {
    if (!chart.closest(".stale")) chart.dataset.drawn = "";
    return react(chart, ...figure);
  };
  channel.port1.onmessage = () => {
    Plotly.react = react;
    resolve(performance.now() - start);
  };
  const check = () => (document.querySelector(selector) ? channel.port2.postMessage(null) : look());
  const look = () => requestAnimationFrame(check);
  addEventListener(link ? "hashchange" : "change", look, { once: true });
  if (link) location.hash = link;
  else document.querySelector(control).click();
})"""

PLAY = """(longest) => new Promise((resolve) => {
  const button = document.querySelector(".play");
  const times = [];
  const tick = (now) => {
    times.push(now);
    if (button.ariaLabel === "Pause" && now - times[0] > (longest ?? Infinity)) button.click();
    if (button.ariaLabel === "Pause") requestAnimationFrame(tick);
    else resolve(times);
  };
  button.click();
  requestAnimationFrame(tick);
})"""


def follow(page: Page, state: dict[str, Any], until: str) -> float:
    return page.evaluate(TIME_TO, {"link": link_to(state), "selector": until})


def percentile_95(values: list[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


def median_and_95th(times: list[float]) -> list[str]:
    return [f"{statistics.median(times):.0f}", f"{percentile_95(times):.0f}"]


def presses(page: Page, setting: str, pauses: Sequence[int]) -> list[tuple[float, float]]:
    """For each press, the milliseconds until its first picture and until its final one."""
    page.locator(COMPLETE).wait_for()
    page.locator(f'[data-path="{setting}"] input').focus()
    times = []
    for press, pause in enumerate(pauses):
        page.wait_for_timeout(pause)
        page.keyboard.press("ArrowLeft" if press % 2 else "ArrowRight")
        times.append(page.evaluate("window.latency"))
    return times


def playback_rows(page: Page) -> Iterator[list[object]]:
    for panel in page.get_by_role("radiogroup", name="Panel").get_by_role("radio").all():
        panel.check()
        page.locator(".rewind").click()
        page.wait_for_timeout(500)
        gaps = [later - earlier for earlier, later in pairwise(page.evaluate(PLAY, PLAYED_MS))]
        yield [panel.get_attribute("aria-label"), f"{1000 / statistics.mean(gaps):.1f}", f"{percentile_95(gaps):.1f}"]


def latency_rows(page: Page, models: list[dict[str, Any]], late: list[str]) -> Iterator[list[str]]:
    """Adds to `late` the models whose first picture misses the target."""
    pooled: dict[int, list[tuple[float, float]]] = {size: [] for size in PAUSES_MS}

    def cells(times: list[tuple[float, float]]) -> list[str]:
        return [" / ".join(median_and_95th(list(picture))) for picture in zip(*times, strict=True)]

    for tab, (task, datasets) in TABS.items():
        learners = [model for model in models if task in model["tasks"] and not model["kind"].startswith("hand_")]
        for model, dataset in zip(learners, cycle(datasets)):
            row = [f"{tab.title()}: {model['title']}, on {dataset}"]
            for size, pauses in PAUSES_MS.items():
                data = {"kind": dataset, "n": size} | model["schema"].get("x-data", {})
                follow(page, {"tab": tab, "data": data, "model": {"kind": model["kind"]}}, COMPLETE)
                times = presses(page, "data.noise", pauses)
                pooled[size] += times
                row += cells(times)
                if percentile_95([first for first, _ in times]) > TARGET_MS:
                    late.append(f"{row[0]} ({size:,} points)")
            yield row
    yield ["**All**", *(f"**{cell}**" for times in pooled.values() for cell in cells(times))]


def print_latencies(page: Page, models: list[dict[str, Any]]) -> None:
    columns = [name for size in PAUSES_MS for name in (f"{size:,} points: first picture", "final picture")]
    late: list[str] = []
    print_table(["change to paint: median / 95th percentile, ms", *columns], latency_rows(page, models, late))
    print(f"\nFirst picture later than {TARGET_MS} ms: {'; '.join(late) or 'none'}.")


def first_picture(page: Page, study: str, kind: str, seed: int) -> float:
    """From opening the study beside a finished fit. Compare has its own models."""
    state = {"tab": "classify", "data": {"kind": "xor", "seed": seed}, "model": {"kind": kind}}
    follow(page, state | {"options": {"panel": "metrics"}}, COMPLETE)
    page.wait_for_timeout(500)
    if study == "compare":
        return follow(page, {"tab": "compare", "seed": seed}, PICTURES[study])
    return page.evaluate(TIME_TO, {"control": f'.dock input[value="{study}"]', "selector": PICTURES[study]})


def picture_rows(page: Page) -> Iterator[list[str]]:
    for study in PICTURES:
        times = [first_picture(page, study, kind, seed) for seed, kind in enumerate(STUDIED)]
        yield [study, f"{statistics.median(times):.0f}", f"{max(times):.0f}"]


def measure(server: Server) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        # Reduced motion only keeps the page from playing by itself when it opens.
        page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        page.goto(server.url)
        page.get_by_role("button", name="Show all controls").click()
        page.evaluate(WATCH_PAINTS)
        page.locator(".errors .scatterlayer .trace").first.wait_for(state="attached")
        header = ["playback, with this panel open", "frames a second", "95th percentile of frame time, ms"]
        print_table(header, playback_rows(page))
        print_latencies(page, server.http.get("api/catalog").json()["models"])
        print_table(
            [f"a study's first picture, over {len(STUDIED)} models", "median, ms", "worst, ms"], picture_rows(page)
        )
        browser.close()
