import re

import pytest
from playwright.sync_api import expect


def drag(lab, handle, across, up):
    """To a place given as shares of the plot."""
    plot = lab.plot.bounding_box()
    handle.hover()
    lab.page.mouse.down()
    lab.page.mouse.move(plot["x"] + across * plot["width"], plot["y"] + (1 - up) * plot["height"], steps=3)
    lab.page.mouse.up()


def test_k_means_steps_both_ways_and_starts_from_dragged_centres(lab):
    data = {"kind": "groups", "groups": 4, "n": 80}
    lab.open_tab(tab="cluster", data=data, model={"kind": "kmeans", "k": 4})
    expect(lab.score("Adjusted Rand index")).to_have_text("1.00")
    expect(lab.page.locator(".against-k")).to_contain_text("peaks at k = 4")
    lab.plot.hover(position={"x": 30, "y": 200})
    expect(lab.page.locator(".tooltip")).to_contain_text(re.compile(r"Cluster \d"))
    lab.press("Bad start")
    expect(lab.page.locator(".verdict")).to_contain_text("Not found")
    lab.settle()
    lab.press("Back to the start")
    for button, text in [("Step forward", "1 .*assign"), ("Step forward", "2 .*move"), ("Step back", "1 .*assign")]:
        lab.press(button)
        expect(lab.position).to_have_text(re.compile(f"Step {text}"))

    drag(lab, lab.page.get_by_role("button", name="Centroid 0."), 0.5, 0.75)
    model = lab.saved("state.model.centers")["model"]
    top = lab.post("data", data=data)["area"]["y"][1]
    assert model["centers"][0] == pytest.approx([0, top / 2], abs=0.03)
    inertia = lab.post("fit", data=data, model=model)["details"]["inertia"]
    expect(lab.score("Inertia")).to_have_text(f"{inertia:#.4g}")
    lab.setting("model.k").locator("input").press("ArrowRight")
    lab.saved("state.model.k === 5 && state.model.centers === null")


def test_pca_turns_whitens_and_shows_its_codes(lab):
    data = {"kind": "correlated", "tilt": 45, "n": 1000}
    lab.open_tab(tab="cluster", data=data, model={"kind": "pca", "whiten": True}, options={"panel": "codes"})
    first, second = lab.post("fit", data=data, model={"kind": "pca"})["details"]["explained_variance"]
    for angle, variance in [("45", first), ("135", second)]:
        lab.page.get_by_role("slider", name="Angle of the line").fill(angle)
        assert float(lab.score("Along your line").inner_text()) == pytest.approx(variance, rel=0.02)
    expect(lab.page.locator(".codes table").first.locator("td", has_text="1")).to_have_count(6)
    lab.press("Step back")
    expect(lab.page.locator(".covariance td")).to_have_text([f"{first:#.3g}", "0", "0", f"{second:#.3g}"])
    lab.press("Step forward")
    expect(lab.page.locator(".covariance td")).to_have_text(["1.00", "0", "0", "1.00"])


def test_the_handle_and_arrows_of_pca_stay_inside_the_plot(lab):
    lab.open_tab(tab="cluster", data={"kind": "iris"}, model={"kind": "pca"})
    handle = lab.page.get_by_role("button", name="Turn the line").bounding_box()
    plot = lab.page.locator(".handles").bounding_box()
    for at, size in (("x", "width"), ("y", "height")):
        assert plot[at] <= handle[at] <= plot[at] + plot[size] - handle[size]
    expect(lab.page.get_by_text("PC 1, to 1.5σ")).to_be_visible()  # 2σ is past the longest petal.


def test_a_click_reveals_a_label_and_the_naive_model_stands_beside(lab):
    lab.open(data={"kind": "moons", "noise": 0.08}, model={"kind": "knn"})
    lab.pick("model", "label_spreading")
    data = lab.saved("state.data.labels === 'few'")["data"]
    lab.settle()
    drawn, box = lab.post("data", data=data), lab.plot.bounding_box()
    row, half = drawn["train"]["y"].index(None), drawn["area"]["x"][1]
    x, y = drawn["train"]["x"][row]
    lab.plot.click(position={"x": box["width"] * (half + x) / (2 * half), "y": box["height"] * (half - y) / (2 * half)})
    (revealed,) = lab.saved("state.data.revealed.length")["data"]["revealed"]
    assert drawn["train"]["x"][revealed] == pytest.approx([x, y], abs=0.02)
    fit = lab.post("fit", data=data | {"revealed": [revealed]}, model={"kind": "label_spreading"})
    lab.expect_scores_of(fit)
    expect(lab.score("Naive")).to_contain_text(lab.percent(fit["naive"]["metrics"]["true"]["error"]))
    lab.pick("model", "positive_unlabelled")
    expect(lab.score("Labelled share")).to_contain_text("30.0% true")


def test_a_painted_world_is_learned_and_kept_in_the_link(lab):
    lab.open_tab(tab="reinforce")
    expect(lab.score("Greedy policy")).to_have_text("−13")
    lab.choose("Wall")
    world = lab.page.locator(".world .surface")
    for key in ["ArrowUp", "ArrowRight", "Enter"]:
        world.press(key)
    expect(lab.score("Optimal")).to_have_text("−15")
    assert lab.saved("state.world.cells[2][1] === '#'")["picked"] == 25
    lab.page.reload()
    lab.settle()
    expect(lab.score("Optimal")).to_have_text("−15")
    lab.press("Back to the start")
    expect(lab.position).to_have_text("Episode 0 of 500")
    lab.press("Reset this world")
    expect(lab.score("Optimal")).to_have_text("−13")
    lab.open_tab(tab="reinforce", world={"kind": "custom", "cells": ["S#G"]}, episodes=10)
    expect(lab.page.locator(".verdict")).to_contain_text("unreachable")
