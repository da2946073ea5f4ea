"""The Optimize and Convolution tabs."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

QUICK = {"shapes": {"n": 400}, "training": {"updates": 80}}


def number(text):
    return float(text.replace("−", "-"))


def losses(lab):
    return lab.page.locator(".standings dd")


def painted(lab, layer):
    return lab.page.locator(f'[data-layer="{layer}"]:visible').evaluate("canvas => canvas.toDataURL()")


def test_the_paths_follow_the_start_while_it_is_held(lab):
    lab.open_tab(tab="optimize", surface={"kind": "rosenbrock"})
    before, box = losses(lab).first.inner_text(), lab.page.locator(".contour-map .surface").bounding_box()
    lab.page.locator(".start").hover()
    lab.page.mouse.down()
    lab.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 4, steps=5)
    state = lab.saved("Math.abs(state.start[0]) < 0.02")
    lab.settle()
    assert state["start"] == pytest.approx([0, 2], abs=0.02)
    expect(losses(lab).first).not_to_have_text(before)
    race = lab.post("descend", surface=state["surface"], start=state["start"])
    expected = [details["loss"][-1] for details in race["details"]]
    np.testing.assert_allclose([number(text) for text in losses(lab).all_inner_texts()], expected, rtol=0.05)
    lab.page.mouse.up()
    lab.page.locator(".start").press("ArrowDown")
    lab.saved(f"state.start[1] < {state['start'][1] - 0.05}")


def test_the_step_panel_works_out_adams_first_step(lab):
    adam = {"optimizer": "adam", "learning_rate": 0.1}
    lab.open_tab(tab="optimize", surface={"kind": "bowl", "condition": 4}, start=[1, -2], optimizers=[adam], step=0)
    cells = [number(text) for text in lab.page.locator(".next-step th + td, .next-step td + td").all_inner_texts()]
    assert cells == [1, -2, 1, -8, 1, -8, 0.1, 0.0125, -0.1, 0.1]


def test_too_large_a_rate_diverges_and_the_others_go_on(lab):
    lab.open_tab(tab="optimize")
    for _ in range(2):
        lab.setting("optimizers.learning_rate").locator("input").press("ArrowRight")
    expect(lab.page.locator(".verdict")).to_contain_text(re.compile(r"Diverged Plain \(SGD\), by step \d\d\."))
    expect(lab.page.locator(".standings .diverged")).to_have_count(1)
    expect(lab.position).to_have_text("Step 200 of 200")
    lab.press("Remove 1, Plain (SGD)")
    expect(losses(lab)).to_have_count(4)
    lab.press("Add")
    lab.saved("state.optimizers[4].optimizer === 'sgd' && state.options.selected === 4")


def test_the_real_loss_is_that_of_the_current_data_and_its_fit_moves(lab):
    lab.open("regress", data={"kind": "step", "n": 40}, model={"kind": "linear"})
    lab.turn_to("optimize")
    lab.choose("Real loss")
    expect(lab.page.locator(".stage .legend")).to_contain_text("Normal equation")
    assert lab.saved("state.data?.kind === 'step'")["data"]["n"] == 40
    at_the_end = painted(lab, "fits")
    lab.press("Back to the start")
    assert painted(lab, "fits") != at_the_end


def test_own_points_reach_the_race_but_not_its_link(lab):
    points = [[-1, 0.5, 0], [1, 0.25, 1], [0.5, 1, 0], [-0.5, -1, 1], [0.25, 0.5, 1], [0.5, -0.5, 0]]
    lab.open(data={"kind": "drawing", "points": points}, model={"kind": "linear"})
    lab.turn_to("optimize")
    lab.choose("Real loss")
    expect(lab.page.locator(".formula")).to_contain_text("log(1 + exp")
    assert lab.saved("state.data?.kind === 'points'")["data"] == {"kind": "points"}
    lab.page.reload()
    expect(lab.page.locator(".notice")).to_contain_text("its link does not hold")

    # Values with decimals, where labels are whole numbers.
    lab.open("regress", data={"kind": "auto_mpg"}, model={"kind": "linear"})
    lab.turn_to("optimize")
    lab.choose("Real loss")
    expect(lab.setting("data.kind").locator("select")).to_have_value("points")
    expect(lab.page.locator(".stage .legend")).to_contain_text("Normal equation")


def test_the_surface_turns_in_3d(lab):
    lab.open_tab(tab="optimize", options={"view": "3d"})
    before = painted(lab, "ground")
    lab.page.locator(".space").press("ArrowRight")
    assert lab.saved("state.options.turn[0] !== -30")["options"]["turn"] == [-25, 30]
    assert painted(lab, "ground") != before


def test_costs_are_measured_only_when_shown(lab):
    asked = []
    lab.page.on("request", lambda sent: asked.append(sent.url))
    lab.open_tab(tab="optimize")
    assert not any("api/cost" in url for url in asked)
    lab.choose("Cost")
    expect(lab.page.locator(".cost")).to_contain_text("With 100 times the points")


def test_a_drawn_cross_is_classified_and_kept_in_the_link(lab):
    lab.open_tab(tab="convolution", **QUICK)
    answer = lab.page.request.post(f"{lab.url}api/convolution", data=QUICK).json()
    expect(lab.score("CNN")).to_have_text(lab.percent(answer["cnn"]["accuracy"]))
    expect(lab.score("MLP")).to_have_text(lab.percent(answer["mlp"]["accuracy"]))
    chosen = lab.page.locator('.answers tr:has([data-network="cnn"].chosen)')
    expect(chosen).to_have_attribute("data-class", "triangle")
    pad = lab.page.locator(".pad")
    side = pad.bounding_box()["width"]
    for (x0, y0), (x1, y1) in (((0.1, 0.5), (0.9, 0.5)), ((0.5, 0.1), (0.5, 0.9))):
        start, end = {"x": x0 * side, "y": y0 * side}, {"x": x1 * side, "y": y1 * side}
        pad.drag_to(pad, source_position=start, target_position=end)
    expect(chosen).to_have_attribute("data-class", "cross")
    lab.saved("state.picture.drawing?.length === 2")
    for key in ("Delete", "Enter", "ArrowRight", "ArrowUp", "Enter"):
        pad.press(key)
    assert lab.saved("state.picture.drawing?.[0]?.length === 3")["picture"]["drawing"] == [[[0, 0], [1, 0], [1, -1]]]


@pytest.mark.parametrize("state", [{"tab": "optimize"}, {"tab": "convolution", "training": {"updates": 1}}])
def test_a_lab_fits_the_screen_and_a_phone(lab, state):
    lab.open_tab(**state)
    assert lab.page.evaluate("document.documentElement.scrollHeight") <= 720
    assert lab.page.locator(".stage").bounding_box()["y"] >= lab.page.locator("#masthead").bounding_box()["height"]
    lab.page.set_viewport_size({"width": 390, "height": 720})
    lab.page.wait_for_function("() => document.documentElement.scrollWidth <= 390")


@pytest.mark.parametrize(
    "state",
    [
        {"tab": "optimize", "start": [1, None]},
        {"tab": "optimize", "optimizers": [{"optimizer": "newton"}]},
        {"tab": "convolution", "picture": {"drawing": [[["a", 1]]]}},
    ],
)
def test_a_bad_link_is_refused(lab, state):
    lab.open_tab(**state, settle=False)
    expect(lab.page.locator(".notice")).to_contain_text("This link cannot be opened")
