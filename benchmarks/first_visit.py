"""A first visit, in Chromium with an empty cache: how soon it is drawn, and what it pulls.

The clock runs from the start of navigation until the browser has rendered the frame that holds the model's picture,
and until every chart on screen has its axes and, if it is a chart of curves, a curve. The bytes are those on the wire,
headers included, until the page has asked for nothing for a while: so they include what it loads ahead of need.
"""

import time
from collections.abc import Iterator

from playwright.sync_api import Browser, sync_playwright

from benchmarks.serving import Server, chromium_path
from benchmarks.timing import print_table
from benchmarks.traffic import Traffic

NETWORKS = {
    "loopback": None,
    "10 Mbit/s, 30 ms": {"latency": 30, "downloadThroughput": 1.25e6, "uploadThroughput": 1.25e6},
}
QUIET_SECONDS = 2.2  # longer than the page waits before it loads the rest
FULL_VIEW = """localStorage.setItem("boundarylab.view", JSON.stringify({ version: 1, simple: false }))"""
VISITS = {"simple view": ("", ""), "full view": ("", FULL_VIEW), "a lesson's link": ("#lesson=early-stopping", "")}

# A message posted from an animation frame is delivered after that frame has been rendered.
WATCH = """
const rendered = (isThere) => new Promise((resolve) => {
  const channel = new MessageChannel();
  channel.port1.onmessage = () => resolve(performance.now());
  const look = () => requestAnimationFrame(() => (isThere() ? channel.port2.postMessage(null) : look()));
  look();
});
const hasPicture = () => document.querySelector(".stage .surface canvas:not([hidden])");
const isDrawn = (chart) =>
  chart.querySelector(chart.closest(".errors") ? ".scatterlayer .js-line" : ".xtick") || !chart.checkVisibility();
const hasCharts = () => hasPicture() && [...document.querySelectorAll(":is(.stage, .errors) .chart")].every(isDrawn);
window.drawn = Promise.all([rendered(hasPicture), rendered(hasCharts)]);"""


def cells(traffic: Traffic) -> list[str]:
    computed = sum(transfer.size for transfer in traffic.transfers.values() if transfer.posted)
    return [str(len(traffic.transfers)), f"{(traffic.size - computed) / 1e6:.2f}", f"{computed / 1e6:.2f}"]


def visit(browser: Browser, address: str, script: str, network: dict[str, float] | None) -> list[str]:
    """The bytes are counted only on a slow network, since they are the same on both."""
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page = context.new_page()
        page.add_init_script(f"{script};{WATCH}")
        traffic = Traffic(page, network)
        page.goto(address, wait_until="commit")
        times = [f"{milliseconds:,.0f}" for milliseconds in page.evaluate("drawn")]
        while network and time.monotonic() < traffic.latest + QUIET_SECONDS:
            page.wait_for_timeout(100)
        return [*times, *(cells(traffic) if network else ["", "", ""])]


def rows(browser: Browser, server: Server) -> Iterator[list[str]]:
    for name, (fragment, script) in VISITS.items():
        for speed, network in NETWORKS.items():
            yield [f"{name}; {speed}", *visit(browser, server.url + fragment, script, network)]


def measure(server: Server) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        visit(browser, server.url, "", None)  # The browser's own start is no part of a visit.
        header = ["a first visit", "first picture, ms", "axes and curves, ms", "requests", "files, MB", "computed, MB"]
        print_table(header, rows(browser, server))
        browser.close()
