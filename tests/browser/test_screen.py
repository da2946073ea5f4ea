"""The simple view, the menu of labs, and which card is large."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.lab import Lab

CUBIC = {"tab": "regress", "data": {"kind": "sine", "n": 30}, "model": {"kind": "linear", "degree": 3}}
STORED_VIEW_1 = '{"version":1,"simple":false}'


def computations(lab: Lab) -> list[tuple[str, dict]]:
    """Gathers the endpoints that the page posts to, each with the request."""
    asked = []

    def note(sent):
        if sent.method == "POST":
            asked.append((sent.url.partition("/api/")[2].removesuffix("/stream"), sent.post_data_json))

    lab.page.on("request", note)
    return asked


@pytest.mark.advice
def test_a_first_visit_is_simple_until_the_user_chooses_otherwise(lab: Lab):
    page, asked = lab.page, computations(lab)
    welcome = page.get_by_role("region", name="Welcome")
    page.goto(lab.url)
    fit = lab.post("fit", data={"kind": "moons"}, model={"kind": "mlp"})
    expect(welcome).to_contain_text(f"gets {lab.percent(1 - fit['metrics']['true']['error'])} of new points right")
    expect(page.locator(".setting:visible")).to_have_count(1)
    expect(page.locator(".card:visible")).to_have_count(0)
    lab.pick("model", "knn")
    lab.saved("state.simple && state.model.kind === 'knn'")
    page.reload()
    lab.settle()
    expect(welcome).to_be_visible()
    assert set(dict(asked)) == {"data", "fit"}
    assert all(body["grid"] and "views" not in body for path, body in asked if path == "fit")  # No curves or diagram.

    welcome.get_by_role("link", name="Start the course").click()
    first = page.request.get(f"{lab.url}api/lessons").json()[0]
    expect(page.locator(".lesson h2")).to_have_text(first["title"])
    expect(welcome).to_be_hidden()
    page.go_back()
    lab.pick("model", "tree")
    lab.settle()
    lab.press("Show all controls")
    expect(lab.position).to_contain_text("Level")  # The steps that the simple view left out.
    lab.pick("model", "knn")
    expect(page.get_by_role("radio", name="Distances")).to_be_visible()
    assert json.loads(page.evaluate("localStorage['boundarylab.view']")) == json.loads(STORED_VIEW_1)

    page.goto(f"{lab.url}static/icon.svg")
    page.evaluate("stored => localStorage.setItem('boundarylab.view', stored)", STORED_VIEW_1)
    page.goto(lab.url)
    expect(page.locator(".card:visible")).to_have_count(2)
    expect(page.get_by_role("radio", name="Distances")).to_have_count(0)
    expect(lab.position).to_have_text("Epoch 300 of 300")


@pytest.mark.advice
def test_a_card_takes_the_main_place_and_the_link_keeps_it(lab: Lab):
    page, asked = lab.page, computations(lab)
    chart, panel = (page.locator(f'[data-card="{name}"]') for name in ("chart", "panel"))
    lab.open_tab(
        **CUBIC, options={"replicates": "20"}, layout={"large": "chart", "hide": ["panel", "chart", "nothing"]}
    )
    expect(page.locator(".verdict")).to_contain_text("fresh draws")  # A study would have started with the advice.
    expect(panel).to_be_hidden()
    assert chart.bounding_box()["width"] > 1.5 * lab.plot.bounding_box()["width"]
    assert "bias-variance" not in dict(asked)

    lab.press("Show the hidden cards")
    lab.press("Enlarge the dartboard")
    lab.press("Keep this scale")
    state = lab.saved("state.options.dartboard_reach")
    assert state["layout"] == {"large": "panel", "figure": 2, "hide": []}
    assert page.locator(".dartboard .surface").bounding_box()["width"] > 330
    noisy = state | {"data": state["data"] | {"noise": 1}}
    lab.open_tab(**noisy)
    expect(page.locator(".dartboard")).to_contain_text(f"{state['options']['dartboard_reach']}; ")
    expect(page.locator(".dartboard")).to_contain_text("fell beyond it")

    lab.open_tab(**CUBIC, options={"panel": "sweep", "sweep_size": "large", "sweep_replicates": "5"})  # As in 0.1.0.
    expect(panel).to_contain_class("large")
    lab.press("Enlarge the panel")
    assert (
        "sweep_size" not in lab.saved("!state.layout && state.options.panel === 'sweep' && state.seed === 0")["options"]
    )

    lab.turn_to("optimize")
    expect(page.locator(".lab-menu")).to_be_hidden()
    lab.press("Enlarge the chart")
    lab.saved("state.tab === 'optimize' && state.layout.large === 'chart'")
    page.reload()
    expect(chart).to_contain_class("large")


def test_a_layout_leaves_out_the_marks_that_are_not_yet_taught(lab: Lab):
    sweep = {"panel": "sweep", "sweep_values": [1, 3], "sweep_replicates": "5"}
    lab.open_tab(**CUBIC, options=sweep, layout={"hide": ["validation", "truth", "decomposition"]})
    legends, measures = lab.page.locator(".stage .legends").first, lab.page.locator(".sweep-numbers dt")
    expect(measures).to_have_text(["True", "Training", "Noise"])
    expect(legends).to_contain_text("Model")
    expect(legends).not_to_contain_text("Validation")
    expect(legends).not_to_contain_text("True function")
    lab.press("Show the hidden cards")
    expect(measures).to_have_count(6)
    expect(legends).to_contain_text("Validation")
    expect(legends).to_contain_text("True function")
