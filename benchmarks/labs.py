"""The Optimize and Convolution tabs.

A repaint runs from a real pointer move, with the start held, until the browser has rendered the frame that holds
the new paths. The image networks' clock starts with the request, so it includes drawing the images and scoring
every frame.
"""

import json
import statistics
import time
from itertools import pairwise

from playwright.sync_api import Page, sync_playwright

from benchmarks.page import PLAY, percentile_95
from benchmarks.serving import Server, chromium_path, link_to
from benchmarks.timing import ms, print_table, seconds
from server.api.encoding import to_json
from server.endpoints import descend

MOVES = 40
RACES = {
    "Bowl, 200 steps": {"surface": {"kind": "bowl"}},
    "Rosenbrock, 2,000 steps": {"surface": {"kind": "rosenbrock"}, "steps": 2000},
    "Logistic loss of 250 points": {"surface": {"kind": "data"}, "data": {"kind": "moons"}},
    "Logistic loss of 2,000 points": {"surface": {"kind": "data"}, "data": {"kind": "moons", "n": 2000}},
}

# The paths are painted only when an answer has come. A message posted from an animation frame is
# delivered after that frame has been rendered.
WATCH_PATHS = """() => {
  const clear = CanvasRenderingContext2D.prototype.clearRect;
  let moved = null;
  addEventListener("pointermove", (event) => {
    window.latency = new Promise((resolve) => { moved = () => resolve(performance.now() - event.timeStamp); });
  }, true);
  CanvasRenderingContext2D.prototype.clearRect = function (...box) {
    if (this.canvas.dataset.layer === "paths") {
      const channel = new MessageChannel();
      [channel.port1.onmessage, moved] = [moved, null];
      requestAnimationFrame(() => channel.port2.postMessage(null));
    }
    clear.apply(this, box);
  };
}"""


def open_tab(page: Page, server: Server, **state: object) -> None:
    page.goto("about:blank")
    page.goto(server.url + link_to(state))
    page.locator('.workspace[data-phase="complete"]').wait_for(timeout=120_000)
    page.wait_for_timeout(300)


def repaints(page: Page) -> list[float]:
    page.evaluate(WATCH_PATHS)
    box = page.locator(".start").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    times = []
    for move in range(1, MOVES + 1):
        page.mouse.move(x + 4 * move, y + move)
        times.append(page.evaluate("window.latency"))
    page.mouse.up()
    return times


def race_row(page: Page, server: Server, name: str) -> list[str]:
    body = RACES[name] | {"encoding": "base64"}
    request = descend.DescendRequest.model_validate(body)
    direct = seconds(lambda: to_json(next(descend.frames(request, False))), 0.2)
    over_http = seconds(lambda: server.http.post("api/descend", json=body), 0.2)
    open_tab(page, server, tab="optimize", **RACES[name])
    times = repaints(page)
    return [name, ms(direct), ms(over_http), f"{statistics.median(times):.0f}", f"{percentile_95(times):.0f}"]


def playback_row(page: Page, server: Server, view: str) -> list[str]:
    open_tab(page, server, tab="optimize", options={"view": view})
    gaps = [later - earlier for earlier, later in pairwise(page.evaluate(PLAY))]
    return [view, f"{1000 / statistics.mean(gaps):.1f}"]


def training_row(server: Server, seed: int) -> list[object]:
    start, passed = time.perf_counter(), "never"
    with server.http.stream("POST", "api/convolution/stream", json={"seed": seed, "encoding": "base64"}) as response:
        for frame in map(json.loads, response.iter_lines()):
            if passed == "never" and frame["cnn"]["accuracy"] > 0.95:
                passed = f"{time.perf_counter() - start:.2f}"
    accuracies = [f"{frame[name]['accuracy']:.1%}" for name in ("cnn", "mlp")]
    return [seed, passed, f"{time.perf_counter() - start:.2f}", *accuracies]


def measure(server: Server) -> None:
    header = ["image networks, seed", "CNN passes 95% held out, s", "whole run, s", "CNN", "MLP"]
    print_table(header, (training_row(server, seed) for seed in (0, 1, 2)))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        header = ["five optimizers", "Python, ms", "HTTP, ms", "drag to repaint, ms", "95th percentile, ms"]
        print_table(header, (race_row(page, server, name) for name in RACES))
        print_table(["race playback", "frames a second"], (playback_row(page, server, view) for view in ("map", "3d")))
        browser.close()
