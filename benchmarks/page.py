"""How quickly the page answers, in Chromium.

Latency runs from a real key press on the noise slider, which needs new data and a new fit, until the browser has
rendered the frame that holds the new plot. Each press comes once the last run is in. The frame rate is that of
animation frames while the default network's run plays.
"""

import shutil
import statistics
from itertools import pairwise

from playwright.sync_api import Page, sync_playwright

from benchmarks.serving import Server

PRESSES = 6

# A message posted from an animation frame is delivered after that frame has been rendered.
WATCH_PAINTS = """() => {
  const clear = CanvasRenderingContext2D.prototype.clearRect;
  let pressed = null;
  addEventListener("keydown", (event) => {
    window.latency = new Promise((resolve) => { pressed = () => resolve(performance.now() - event.timeStamp); });
  }, true);
  CanvasRenderingContext2D.prototype.clearRect = function (...box) {
    if (this.canvas.dataset.layer === "model") {
      const channel = new MessageChannel();
      [channel.port1.onmessage, pressed] = [pressed, null];
      requestAnimationFrame(() => channel.port2.postMessage(null));
    }
    clear.apply(this, box);
  };
}"""

PLAY = """() => new Promise((resolve) => {
  const button = document.querySelector(".play");
  const times = [];
  const tick = (now) => {
    times.push(now);
    if (button.ariaLabel === "Pause") requestAnimationFrame(tick);
    else resolve(times);
  };
  button.click();
  requestAnimationFrame(tick);
})"""


def settle(page: Page) -> None:
    page.locator('.workspace[data-phase="complete"]').wait_for()
    # The open panel's study is left running, as it would be when a user moves on.
    page.wait_for_timeout(100)


def percentile_95(values: list[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


def latencies(page: Page, setting: str = "data.noise") -> list[float]:
    slider = page.locator(f'[data-path="{setting}"] input')
    times = []
    for press in range(PRESSES):
        settle(page)
        slider.press("ArrowLeft" if press % 2 else "ArrowRight")
        times.append(page.evaluate("window.latency"))
    return times


def print_playback(page: Page) -> None:
    print("| playback, with this panel open | frames a second | 95th percentile of frame time, ms |")
    print("|---|--:|--:|")
    for panel in page.get_by_role("radiogroup", name="Panel").get_by_role("radio").all():
        panel.check()
        page.wait_for_timeout(500)
        times = page.evaluate(PLAY)
        gaps = [later - earlier for earlier, later in pairwise(times)]
        name = panel.get_attribute("aria-label")
        print(f"| {name} | {1000 / statistics.mean(gaps):.1f} | {percentile_95(gaps):.1f} |")
    page.get_by_role("radiogroup", name="Panel").get_by_role("radio").first.check()


def print_latencies(page: Page) -> None:
    print("| change to paint | median, ms | 95th percentile, ms |")
    print("|---|--:|--:|")
    picker = page.locator('[data-part="model"] > select')
    for name in picker.locator("option").all_text_contents():
        picker.select_option(label=name)
        times = latencies(page)
        print(f"| {name} | {statistics.median(times):.0f} | {percentile_95(times):.0f} |")


def measure(server: Server) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        # Reduced motion only keeps the page from playing by itself when it opens.
        page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        page.goto(server.url)
        page.evaluate(WATCH_PAINTS)
        settle(page)
        print_playback(page)
        print()
        print_latencies(page)
        browser.close()
