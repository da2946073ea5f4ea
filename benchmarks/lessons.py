"""How soon a lesson shows its first picture, in Chromium.

The clock runs from the change of address, as a click in the index makes it, or from the start of loading the page.
It stops once the browser has rendered a frame in which the main plot was painted after the lesson's own run
began to arrive. The Language lab keeps its trained models, so there a lesson may ask only for the next token.
"""

import statistics

from playwright.sync_api import Page, sync_playwright
from playwright.sync_api import TimeoutError as PlaywrightTimeout

from benchmarks.serving import Server, chromium_path
from benchmarks.timing import print_table

# A message posted from an animation frame is delivered after that frame has been rendered.
WATCH_PAINTS = """
let watch;
window.startWatch = (start) => { window.waited = null; watch = { start, answered: false }; };
startWatch(0);
const [send, clear] = [fetch, CanvasRenderingContext2D.prototype.clearRect];
window.fetch = async (address, options) => {
  const own = watch;
  const response = await send(address, options);
  if (own && /api.(fit|descend|reinforce|compare|convolution|language|next-token)/.test(address)) own.answered = true;
  return response;
};
function drawing() {
  if (!watch?.answered) return;
  const [{ start }, channel] = [watch, new MessageChannel()];
  watch = null;
  channel.port1.onmessage = () => { window.waited = performance.now() - start; };
  requestAnimationFrame(() => channel.port2.postMessage(null));
}
CanvasRenderingContext2D.prototype.clearRect = function (...box) {
  if (this.canvas.closest("#main")) drawing();
  clear.apply(this, box);
};
// The Language lab, and a page that hides the plot, may draw on no canvas.
new MutationObserver((changes) => {
  if (changes.some(({ target }) => target.closest?.(".language .stage, [data-hide~=plot] .card"))) drawing();
}).observe(document, { childList: true, subtree: true });"""


def waited(page: Page) -> float:
    return page.wait_for_function("() => window.waited").json_value()


def from_loading(page: Page, address: str) -> float:
    page.goto("about:blank")
    page.goto(address, wait_until="commit")
    return waited(page)


def until_charted(page: Page) -> float:
    """Plotly, which draws the axes and the charts, is loaded after the first picture."""
    return page.wait_for_function("() => document.querySelector('.xtick') && performance.now()").json_value()


def from_the_index(page: Page, lesson: str) -> float | None:
    """None if no new picture was seen, as when the lesson opens on the run that is on screen already."""
    page.locator('.workspace[data-phase="complete"], .gallery').first.wait_for()
    page.evaluate("(id) => { startWatch(performance.now()); location.hash = `lesson=${id}`; }", lesson)
    try:
        return page.wait_for_function("() => window.waited", timeout=3000).json_value()
    except PlaywrightTimeout:
        return None


def measure(server: Server) -> None:
    lessons = [lesson["id"] for lesson in server.http.get("api/lessons").json()]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        page.add_init_script(WATCH_PAINTS)
        link = f"{server.url}#lesson={lessons[0]}"
        cold, charted = from_loading(page, link), until_charted(page)
        warm = from_loading(page, link)
        until_charted(page)
        times = {lesson: from_the_index(page, lesson) for lesson in reversed(lessons)}
        browser.close()
    if unseen := [lesson for lesson, time in times.items() if time is None]:
        print(f"\nNo new picture was seen for: {', '.join(unseen)}.")
    times = {lesson: time for lesson, time in times.items() if time is not None}
    slowest = max(times, key=times.__getitem__)
    rows = {
        f"from the index, median of {len(times)}": statistics.median(times.values()),
        f"from the index, slowest ({slowest})": times[slowest],
        "from a link, with the page to load": warm,
        "from a link, on a first visit": cold,
        "the same, until its axes and charts are there too": charted,
    }
    print_table(["a lesson's first picture", "ms"], ([name, f"{time:.0f}"] for name, time in rows.items()))
