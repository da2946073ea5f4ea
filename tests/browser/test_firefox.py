"""The page starts and works in the system's Firefox, which Playwright cannot drive. Mozilla's Marionette does."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest

from benchmarks.serving import Server, link_to
from tests.browser.lab import give_up

# Marionette's profile turns off updates and telemetry. With no name look-ups and no proxy, nothing else gets out.
LOCAL_ONLY = {"network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0}
# These two run in Firefox's own window, which hears of every page's errors, even those of loading a module.
LISTEN = """window.faults = [];
Services.console.registerListener((fault) => {
  const isError = fault instanceof Ci.nsIScriptError && fault.flags === Ci.nsIScriptError.errorFlag;
  if (isError && (fault.sourceName + fault.errorMessage).includes(arguments[0])) window.faults.push(fault.message);
});"""
FAULTS = "return window.faults"
CHARTED = 'document.querySelector(".language .scatterlayer .trace")'
PAINTED = """[...document.querySelectorAll(".stage canvas")].some((canvas) =>
  canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean))"""
LOADED = '!document.querySelector(":is(#main, .panel:not([hidden]) > *)[aria-busy]")'
HOME, PAGE_DOWN = "\ue011", "\ue00f"  # WebDriver's codes for these keys


@pytest.fixture
def firefox(tmp_path: Path) -> Iterator:
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        give_up("No Firefox on PATH; on Debian, run `apt-get install firefox-esr`.")
    try:
        from marionette_driver.marionette import Marionette
    except ImportError:
        give_up("No marionette_driver; the `test` extra installs it on Linux.")
    files = {"workspace": str(tmp_path), "gecko_log": str(tmp_path / "firefox.log")}
    driver = Marionette(app="fxdesktop", bin=program, port=0, headless=True, prefs=LOCAL_ONLY, **files)
    try:
        driver.start_session()
        driver.set_window_rect(width=1366, height=768)
        yield driver
    finally:
        driver.cleanup()


def test_every_tab_and_panel_an_export_and_a_lesson_work_in_firefox(firefox, server: Server):
    from marionette_driver import Wait

    def faults():
        with firefox.using_context("chrome"):
            return firefox.execute_script(FAULTS, sandbox=None)

    def value(expression):
        return firefox.execute_script(f"return {expression}", sandbox=None)

    def until(condition):
        Wait(firefox, timeout=60).until(lambda _: faults() or value(condition), message=condition)
        assert faults() == []

    def until_says(selector, words):
        until(f"document.querySelector('{selector}')?.textContent.includes('{words}')")

    def elements(selector):
        return firefox.find_elements("css selector", selector)

    with firefox.using_context("chrome"):
        firefox.execute_script(LISTEN, [server.url], sandbox=None)
    firefox.navigate(server.url + link_to({"tab": "classify", "data": {"kind": "moons"}, "model": {"kind": "knn"}}))
    until(PAINTED)
    elements('[data-path="model.k"] input')[0].send_keys(HOME)
    until('document.querySelector("[data-score=Training] dd").textContent === "0.0%"')
    until('document.querySelector(".plot .xtick")')
    export = 'import("./static/shell/export/figure.js").then(({ pngOf }) => pngOf(document.querySelector(".stage")))'
    assert value(f"{export}.then((png) => png.size)") > 20_000

    for panel in elements(".dock > .tabs > :not([hidden]) input"):
        panel.click()
        until(LOADED)
    until_says(".code pre", "KNN(k=1)")

    tabs = elements("#tabs [value]")
    assert len(tabs) >= 7
    for tab in tabs[1:]:
        if tab.tag_name == "button":
            elements("#labs")[0].click()
        tab.click()
        in_words = tab.get_attribute("value") == "language"  # It draws no canvas.
        until(f"{LOADED} && {CHARTED if in_words else PAINTED}")
        assert value("document.documentElement.scrollWidth <= innerWidth"), tab.get_attribute("value")

    value('location.hash = "#lesson=backpropagation&page=3"')
    until_says(".arithmetic", "δ = ")
    elements("body")[0].send_keys(PAGE_DOWN)
    until('document.querySelector(".lesson math")?.getBoundingClientRect().width')
    assert elements(".notice") == []

    # An error in the page's own code must be heard, or all of the above would pass whatever happened.
    value('import("./static/lib/signal.js").then(({ effect }) => effect([], null))')
    [fault] = Wait(firefox, timeout=60).until(lambda _: faults())
    assert "signal.js" in fault
