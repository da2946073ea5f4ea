"""Own data: reading 10 MB tables, and how soon a dropped table, a stroke and its boundary are on screen."""

import io
import statistics
import threading
import time
from collections.abc import Callable

import numpy as np
import openpyxl
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.serving import Server, chromium_path
from benchmarks.timing import ms, print_table
from tests.browser.lab import Lab

ROWS = 100_000
RANDOM = np.random.default_rng(0)

# Times a click from its event to the first animation frame after each layer is repainted.
WATCH = """() => {
  window.times = { ink: [], model: [] };
  const waiting = new Map();
  addEventListener("pointerdown", (event) => {
    for (const layer of ["ink", "model"]) waiting.set(layer, event.timeStamp);
  }, true);
  const clear = CanvasRenderingContext2D.prototype.clearRect;
  CanvasRenderingContext2D.prototype.clearRect = function (...area) {
    const { layer } = this.canvas.dataset, start = waiting.get(layer);
    if (waiting.delete(layer)) requestAnimationFrame(() => times[layer].push(performance.now() - start));
    clear.apply(this, area);
  };
}"""

# Times a file from its drop to the first animation frame after the model is painted under the table's own columns.
DROP = """(text) => new Promise((done) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "table.csv"));
  const start = performance.now();
  const look = () => document.querySelector(".axis-name.x").textContent.startsWith("column")
    ? done(performance.now() - start) : requestAnimationFrame(look);
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  look();
})"""


def _text(values: np.ndarray, form: str, separator: str = ",") -> str:
    saved = io.StringIO()
    np.savetxt(saved, values, form, separator)
    return saved.getvalue()


def _dated() -> bytes:
    times = (np.datetime64("2020-01-01T00:00:00") + 977 * np.arange(ROWS)).astype(str)
    lines = _text(RANDOM.normal(size=(ROWS, 9)), "%.5f").splitlines()
    return "".join(f"{moment},{line},héron\n" for moment, line in zip(times, lines, strict=True)).encode("cp1252")


def _workbook() -> bytes:
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in RANDOM.normal(size=(ROWS // 5, 7)).tolist():
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


TABLES: dict[str, Callable[[], bytes]] = {
    "12 columns of decimals": lambda: _text(RANDOM.normal(size=(ROWS, 12)), "%.5f").encode(),
    "decimal commas": lambda: _text(RANDOM.normal(size=(ROWS, 12)), "%.5f", ";").replace(".", ",").encode(),
    "times, numbers and text, cp1252": _dated,
    "50 columns of bits": lambda: _text(RANDOM.integers(2, size=(ROWS, 50)), "%d").encode(),
    "785 columns of pixels": lambda: _text(RANDOM.integers(256, size=(3500, 785)), "%d").encode(),
    "xlsx, 20,000 rows of 7": _workbook,
}


def _reading(server: Server, name: str) -> list[str]:
    content, process = TABLES[name](), psutil.Process(server.process.pid)
    sizes, done = [process.memory_info().rss], threading.Event()

    def watch() -> None:
        while not done.wait(0.01):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch).start()
    start = time.perf_counter()
    response = server.http.post("api/tables", content=content)
    seconds = time.perf_counter() - start
    done.set()
    response.raise_for_status()
    return [name, f"{len(content) / 2**20:.1f}", ms(seconds), f"{(max(sizes) - sizes[0]) / 1e6:.0f}"]


def _strokes(lab: Lab, kind: str, count: int) -> list[str]:
    points = [[x, y, int(x * y > 0)] for x, y in RANDOM.uniform(-1.4, 1.4, (count, 2)).round(3).tolist()]
    lab.page.goto("about:blank")
    lab.open(data={"kind": "drawing", "points": points}, model={"kind": kind})
    lab.page.evaluate(WATCH)
    for i in range(5):
        lab.plot.click(position={"x": 100 + 60 * i, "y": 200})
        lab.settle()
    times = lab.page.evaluate("times")
    return [f"{kind}, {count:,} points", *(ms(statistics.median(times[layer]) / 1000) for layer in ("ink", "model"))]


def _survey(numbers: int, categories: int, classes: bool) -> str:
    """1,000 rows, with a gap in one number of twenty, and a target that no straight line fits."""
    x, codes = RANDOM.normal(size=(1000, numbers)), RANDOM.integers(4, size=(1000, categories))
    y = x[:, 0] * x[:, 1] + (codes[:, 0] == 0) + RANDOM.normal(0, 0.3, 1000)
    cells = np.where(RANDOM.random(x.shape) < 0.05, "", x.round(3).astype(str))
    target = np.where(y > 0, "yes", "no") if classes else y.round(3).astype(str)
    rows = np.column_stack([cells, np.array(["red", "green", "blue", "grey"])[codes], target])
    names = [*(f"column_{j}" for j in range(numbers + categories)), "target"]
    return "".join(",".join(row) + "\n" for row in [names, *rows.tolist()])


def _first_picture(lab: Lab, numbers: int, categories: int, classes: bool) -> list[str]:
    times = []
    for _ in range(3):
        lab.page.goto("about:blank")
        lab.open(model={"kind": "tree"})
        times.append(lab.page.evaluate(DROP, _survey(numbers, categories, classes)) / 1000)
    model = lab.saved("state.data.kind === 'table'")["model"]["kind"]
    table = f"{numbers} numbers and {categories} categories, for {'classes' if classes else 'values'}"
    return [table, model, ms(statistics.median(times))]


def measure(server: Server) -> None:
    print_table(["table", "MB", "read, ms", "more memory, MB"], (_reading(server, name) for name in TABLES))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        shapes = [(8, 4, True), (8, 4, False), (90, 10, True)]
        pictures = (_first_picture(Lab(page, server.url), *shape) for shape in shapes)
        print_table(["1,000 rows dropped", "first model", "first picture, ms"], pictures)
        cases = [*((kind, 250) for kind in ("mlp", "svm", "knn", "tree")), ("knn", 2000)]
        rows = (_strokes(Lab(page, server.url), *case) for case in cases)
        print_table(["a stroke on", "painted, ms", "boundary, ms"], rows)
        browser.close()
