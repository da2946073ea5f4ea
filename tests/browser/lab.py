"""The page as the tests drive it."""

import base64
import json
import os
from contextlib import AbstractContextManager
from itertools import pairwise
from typing import Any

import numpy as np
import pytest
from playwright.sync_api import Locator, Page, expect

from benchmarks.serving import link_to

# Resolves once the page has begun on a link, whether or not that is the one it had.
FOLLOW = """link => new Promise((done) => {
  addEventListener("hashchange", () => done(), { once: true });
  if (location.hash === link) done();
  location.hash = link;
})"""
HOLD = """{
  const [send, held] = [fetch, new RegExp(PATTERN)];
  const untilAborted = (signal) =>
    new Promise((_, reject) => signal?.addEventListener("abort", () => reject(signal.reason)));
  window.fetch = (address, options) => (held.test(address) ? untilAborted(options?.signal) : send(address, options));
}"""
BUSY = ":is(#main, .panel:not([hidden]) > *)[aria-busy]"
LOADED = f"() => !document.querySelector('{BUSY}')"
SETTLED = f"{LOADED} && document.querySelector('.workspace')?.dataset.phase === 'complete'"
PATIENCE_MS = 20_000


def give_up(message: str) -> None:
    """A missing browser skips its tests, except in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(message)


def state_in(url: str) -> dict[str, Any]:
    return json.loads(base64.urlsafe_b64decode(url.partition("&s=")[2] + "=="))


class Lab:
    def __init__(self, page: Page, url: str) -> None:
        self.page = page
        self.url = url

    def open(self, tab: str = "classify", panel: str = "metrics", settle: bool = True, **state: Any) -> None:
        """Opens settings by link. The default panel starts no study, which keeps a test quick."""
        data = {"kind": "moons" if tab == "classify" else "sine"}
        state = {"tab": tab, "data": data, "model": {"kind": "mlp"}, "options": {"panel": panel}} | state
        self.open_tab(settle=settle, **state)

    def open_tab(self, settle: bool = True, **state: Any) -> None:
        """Opens exactly this state by link."""
        self.follow(link_to(state))
        if settle:
            self.settle()

    def follow(self, link: str) -> None:
        """Goes to a fragment. Once this returns, `settle` cannot take the run before for the new one."""
        if self.page.url.partition("#")[0] == self.url:
            self.page.evaluate(FOLLOW, link)
        else:
            self.page.goto(self.url + link)

    def loaded(self) -> None:
        """Waits until no tab or panel is still on its way."""
        self._wait_until(LOADED)

    def settle(self) -> None:
        """Waits until the run of the present settings is in."""
        self._wait_until(SETTLED)

    def _wait_until(self, condition: str) -> None:
        """`expect` would describe the whole page each time that it looked in vain, and look only twice a second."""
        self.page.wait_for_function(condition, polling=100, timeout=PATIENCE_MS)

    def holding(self, pattern: str) -> AbstractContextManager[Any]:
        """In pages that load meanwhile, a request whose address matches is never sent or answered.
        Playwright's own routes would hold up every other request too, and turn the browser's cache off."""
        return self.page.add_init_script(HOLD.replace("PATTERN", json.dumps(pattern)))

    def stop_painting(self) -> None:
        """Until the next load. The page is still laid out and its canvases are drawn, but no frame of it is."""
        self.page.evaluate("document.documentElement.style.opacity = 0")

    def post(self, path: str, **body: Any) -> dict[str, Any]:
        answer = self.page.request.post(f"{self.url}api/{path}", data={"grid": None} | body)
        assert answer.ok, answer.text()
        return answer.json()

    def setting(self, path: str) -> Locator:
        return self.page.locator(f'[data-path="{path}"]')

    def choose(self, name: str) -> None:
        self.page.get_by_role("radio", name=name, exact=True).check()
        self.loaded()

    def turn_to(self, tab: str) -> None:
        """Goes to a tab, which may be in the menu of labs."""
        control = self.page.locator(f'#tabs [value="{tab}"]')
        if control.evaluate("control => control.matches('.lab-menu *')"):
            self.page.locator("#labs").click()
        control.click()
        self.loaded()

    def tabs(self) -> list[str]:
        return self.page.locator("#tabs [value]").evaluate_all("controls => controls.map(({ value }) => value)")

    def pick(self, part: str, kind: str) -> None:
        if part == "model":
            self.page.locator('[data-part="model"] > select').select_option(kind)
        else:
            self.page.locator(f'[data-part="{part}"] > .choices input[value="{kind}"]').check()

    def press(self, name: str) -> None:
        self.page.get_by_role("button", name=name, exact=True).click()

    def swipe(self, target: Locator, *path: tuple[float, float]) -> None:
        """Drags one finger through places given as shares of the target's box, from its top left corner.
        The browser takes these as it does a real touch: it scrolls the page unless the target claims the drag."""
        target.evaluate("element => element.scrollIntoView({ block: 'center' })")
        box, session = target.bounding_box(), self.page.context.new_cdp_session(self.page)
        corners = np.array(path) * (box["width"], box["height"]) + (box["x"], box["y"])
        moves = [point for start, end in pairwise(corners) for point in np.linspace(start, end, 5)[1:]]
        for kind, (x, y) in [("touchStart", corners[0]), *(("touchMove", point) for point in moves)]:
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        self.page.wait_for_timeout(150)  # A finger that lifts while it moves is a fling, and the next tap only ends it.
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        session.detach()

    def score(self, name: str) -> Locator:
        return self.page.locator(f'[data-score="{name}"] dd')

    def expect_scores_of(self, fit: dict[str, Any]) -> None:
        """The scoreboard shows a classifier's errors, as the API gives them."""
        metrics = fit["metrics"]
        errors = {
            "Training": metrics["train"]["error"],
            "Validation": metrics["validation"]["error"],
            "True": metrics["true"]["error"],
            "Best possible": metrics["true"]["bayes_error"],
        }
        for name, error in errors.items():
            expect(self.score(name)).to_have_text(self.percent(error))

    def percent(self, share: float) -> str:
        """Rounded by the browser, which settles ties unlike Python."""
        return self.page.evaluate("share => (100 * share).toFixed(1) + '%'", share)

    @property
    def plot(self) -> Locator:
        return self.page.locator(".plot-area .surface")

    @property
    def position(self) -> Locator:
        return self.page.locator(".position")

    def picture(self) -> str:
        return self.plot.locator('[data-layer="model"]').evaluate("canvas => canvas.toDataURL()")

    def saved(self, condition: str) -> dict[str, Any]:
        """The state in the address, once it meets a JavaScript condition on `state`."""
        decode = "JSON.parse(atob(location.hash.split('&s=')[1].replaceAll('-', '+').replaceAll('_', '/')))"
        met = f"() => {{ try {{ const state = {decode}; return ({condition}) && location.href; }} catch {{}} }}"
        return state_in(self.page.wait_for_function(met).json_value())
