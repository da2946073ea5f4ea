"""A projector, a phone, and the dark."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.advice
OVERFLOW = "element => [element.scrollWidth - element.clientWidth, element.scrollHeight - element.clientHeight]"


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1920, 1080)])
def test_a_projector_shows_everything_without_scrolling(lab, width, height):
    lab.page.set_viewport_size({"width": width, "height": height})
    lab.open(options={"panel": "bias-variance", "replicates": "20"})
    expect(lab.page.locator(".study")).to_have_attribute("data-state", "done")
    for part in ["html", ".sections", '[data-panel="bias-variance"]', ".verdict"]:
        assert lab.page.locator(part).evaluate(OVERFLOW) == [0, 0], part
    plot = lab.plot.bounding_box()
    assert plot["width"] >= 520 * height / 720
    assert plot["height"] == pytest.approx(plot["width"], abs=1)
    lab.page.evaluate("() => { Element.prototype.requestFullscreen = async () => {}; }")  # The size stays.
    lab.press("Present")
    for part in ["html", '[data-panel="bias-variance"]', ".verdict"]:
        assert lab.page.locator(part).evaluate(OVERFLOW) == [0, 0], part


def test_a_phone_stacks_the_page_with_the_plot_first_and_probes_by_touch(phone):
    phone.open(model={"kind": "tree"})
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 390
    plot = phone.plot.bounding_box()
    assert plot["y"] + plot["height"] < phone.page.locator(".sidebar").bounding_box()["y"]
    phone.plot.tap()
    expect(phone.page.locator(".tooltip .reason").first).to_be_visible()
    masthead = phone.page.locator("#masthead").bounding_box()
    phone.open_tab(tab="optimize", steps=5)
    assert phone.page.locator("#masthead").bounding_box() == masthead


def test_the_theme_follows_the_system_until_it_is_switched(lab):
    lab.page.emulate_media(color_scheme="dark")
    lab.open(model={"kind": "knn"})
    expect(lab.page.locator("html")).to_have_attribute("data-theme", "dark")
    dark = lab.picture()
    lab.press("Switch between light and dark")
    assert lab.picture() != dark
    lab.page.reload()
    expect(lab.page.locator("html")).to_have_attribute("data-theme", "light")
