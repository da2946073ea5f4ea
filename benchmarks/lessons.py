"""How soon a lesson shows its first picture, in Chromium.

The clock runs from the start of loading the page, until the browser has rendered
a frame in which the main plot holds the lesson's marks.
"""

import shutil
import statistics

from playwright.sync_api import Page, sync_playwright

from benchmarks.serving import Server
from benchmarks.timing import print_table

# A message posted from an animation frame is delivered after that frame has been rendered.
WATCH_PAINTS = """
const stroke = CanvasRenderingContext2D.prototype.stroke;
window.firstPicture = new Promise((resolve) => {
  CanvasRenderingContext2D.prototype.stroke = function (...path) {
    if (this.canvas.closest(".stage")) {
      CanvasRenderingContext2D.prototype.stroke = stroke;
      const channel = new MessageChannel();
      channel.port1.onmessage = () => resolve(performance.now());
      requestAnimationFrame(() => channel.port2.postMessage(null));
    }
    stroke.apply(this, path);
  };
});"""


def from_loading(page: Page, address: str) -> float:
    page.goto("about:blank")
    page.goto(address, wait_until="commit")
    return page.evaluate("window.firstPicture")


def measure(server: Server) -> None:
    lessons = [lesson["id"] for lesson in server.http.get("api/lessons").json()]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.add_init_script(WATCH_PAINTS)
        cold = from_loading(page, f"{server.url}#lesson={lessons[0]}")
        times = {lesson: from_loading(page, f"{server.url}#lesson={lesson}") for lesson in lessons}
        browser.close()
    slowest = max(times, key=times.__getitem__)
    rows = [
        ["first visit, nothing cached", f"{cold:.0f}"],
        [f"median of the {len(times)} lessons", f"{statistics.median(times.values()):.0f}"],
        [f"slowest: {slowest}", f"{times[slowest]:.0f}"],
    ]
    print_table(["from opening a lesson's link to its first picture", "ms"], rows)
