"""A phone: dragging with a finger, and the size of what a finger must hit."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import Lab

BRIEF = {"kind": "mlp", "hidden": [3, 2], "training": {"epochs": 20}}
SMALLER_THAN = """least => [...document.querySelectorAll("a[href], button, input, select, summary")]
  .filter((control) => control.checkVisibility({ visibilityProperty: true }) && !control.closest(".columns, .heat"))
  .map((control) => [control, control.matches("label > :not([type=range], select)") ? control.parentNode : control])
  .map(([control, target]) => [control.ariaLabel ?? control.outerHTML.slice(0, 80), target.getBoundingClientRect()])
  .filter(([, box]) => Math.min(box.width, box.height) < least)
  .map(([name, box]) => `${name}: ${box.width} x ${box.height}`)"""


def test_a_finger_drags_the_timeline_the_sliders_and_the_plot(phone: Lab):
    phone.open(model=BRIEF)
    phone.swipe(phone.page.get_by_role("slider", name="Timeline"), (0.97, 0.5), (0.5, 0.5))
    expect(phone.position).to_have_text("Epoch 10 of 20")

    phone.swipe(phone.plot, (0.8, 0.5), (0.3, 0.5))
    expect(phone.page.locator(".tooltip")).to_contain_text("Predicts")
    phone.page.get_by_role("button", name="Zoom in").tap()
    before = phone.saved("state.window")["window"]
    phone.swipe(phone.plot, (0.5, 0.5), (0.5, 0.75), (0.25, 0.75))
    (left, right), (bottom, top) = before["x"], before["y"]
    moved = phone.saved(f"state.window.x[0] > {left + 0.24 * (right - left)}")["window"]
    assert moved["x"][0] == pytest.approx(left + (right - left) / 4, abs=0.03)
    assert moved["y"][0] == pytest.approx(bottom + (top - bottom) / 4, abs=0.03)

    noise = phone.setting("data.noise").locator("input")
    phone.swipe(noise, (0.4, 0.5), (0.01, 0.6))
    phone.saved("state.data.noise === 0")
    phone.swipe(phone.page.locator(".layer input").first, (0.5, 0.7), (0.5, -0.2))
    phone.saved("state.model.hidden[0] > 8")


def test_a_finger_that_scrolls_the_page_changes_nothing_but_a_tap_does(phone: Lab):
    phone.open(model={"kind": "knn"}, data={"kind": "moons", "noise": 0.1})
    noise = phone.setting("data.noise").locator("input")
    for target in (phone.plot, noise):
        target.evaluate("element => element.scrollIntoView({ block: 'center' })")
        before, height = phone.page.evaluate("scrollY"), target.bounding_box()["height"]
        phone.swipe(target, (0.9, 0.5), (0.85, 0.5 - 100 / height))
        phone.page.wait_for_function(f"() => scrollY > {before}")
    phone.setting("model.k").locator("input").press("Home")
    state = phone.saved("state.model.k === 1")
    assert (state["data"]["noise"], state["window"], state["picked"]) == (0.1, None, None)
    noise.tap(position={"x": 2, "y": 10})
    phone.saved("state.data.noise === 0")


def test_a_tapped_cell_of_a_heat_map_shows_its_numbers(phone: Lab):
    axes = {"sweep": "model.k", "sweep_values": [5, 50], "sweep_against": "data.n", "sweep_against_values": [60, 80]}
    phone.open(data={"kind": "moons"}, model={"kind": "knn"}, options={"panel": "sweep", **axes})
    sweep = phone.page.locator(".sweep")
    expect(sweep).to_have_attribute("data-state", "done")
    sweep.get_by_role("radio", name="50, Training points 60").tap()
    phone.saved("state.model.k === 50")
    expect(sweep.locator("b", has_text="50, Training points 60")).to_be_visible()


def test_a_finger_moves_the_optimizers_start_and_draws_on_the_pad(phone: Lab):
    phone.open_tab(tab="optimize", surface={"kind": "rosenbrock"})
    handle, plot = phone.page.locator(".start").bounding_box(), phone.page.locator(".contour-map .surface")
    box = plot.bounding_box()
    held = [(handle[at] + handle[size] / 2 - box[at]) / box[size] for at, size in (("x", "width"), ("y", "height"))]
    phone.swipe(plot, tuple(held), (held[0], 0.6), (0.5, 0.25))
    assert phone.saved("Math.abs(state.start[0]) < 0.03")["start"] == pytest.approx([0, 2], abs=0.03)

    phone.open_tab(tab="convolution", training={"updates": 1})
    phone.swipe(phone.page.locator(".pad"), (0.25, 0.25), (0.25, 0.75), (0.75, 0.75))
    [stroke] = phone.saved("state.picture.drawing?.[0].at(-1)[0] > 4.8")["picture"]["drawing"]
    assert [*stroke[0], *stroke[-1]] == pytest.approx([-5, -5, 5, 5], abs=0.2)


def test_every_control_is_large_enough_for_a_finger(phone: Lab):
    def check(name):
        phone.page.evaluate("document.querySelectorAll('details').forEach((part) => { part.open = true; })")
        assert phone.page.evaluate(SMALLER_THAN, 32) == [], name
        assert phone.page.evaluate("document.documentElement.scrollWidth") == 390, name

    for view in ("network", "backprop", "transfer"):
        phone.open(model=BRIEF, options={"panel": "inside", "inside": view})
        expect(phone.page.locator(f'[data-view="{view}"] button').first).to_be_visible()
        check(view)
    phone.open(model={"kind": "knn"})
    for choice in phone.page.locator(".dock > .tabs input:visible").all():
        choice.check()
        phone.loaded()
        check(choice.get_attribute("value"))
    for tab in phone.tabs()[1:]:
        phone.turn_to(tab)
        check(tab)
    phone.follow("#lesson=overfitting&page=1")
    expect(phone.page.locator(".predictions")).to_be_visible()
    check("lesson")
