"""What the page shows is what the API computed."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import Lab

MOONS = {"kind": "moons"}


def test_the_full_view_opens_with_a_network_learning_beside_its_diagram(new_lab):
    lab = new_lab(reduced_motion="no-preference")
    lab.page.add_init_script("localStorage.setItem('boundarylab.view', '{\"version\":1,\"simple\":false}')")
    lab.page.goto(lab.url)
    expect(lab.page.get_by_role("button", name="Pause")).to_be_visible()
    expect(lab.position).to_have_text(re.compile(r"Epoch \d+ of"))
    early = lab.picture()
    expect(lab.page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert lab.picture() != early
    lab.expect_scores_of(lab.post("fit", data=MOONS, model={"kind": "mlp"}))
    expect(lab.page.locator('[data-view="network"]')).to_have_attribute("data-state", "fresh")
    lab.choose("Bias/variance")
    expect(lab.page.locator(".study .bar-label")).to_have_text(["Noise", "Bias", "Variance", "Total"])
    lab.page.get_by_label("Models", exact=True).select_option("20")  # All 200 networks take long on a busy machine.
    expect(lab.page.locator(".dartboard")).to_contain_text(" of 20 ")
    expect(lab.page.locator(".study")).to_have_attribute("data-state", "done")


@pytest.mark.advice
@pytest.mark.parametrize(("tab", "task"), [("classify", "classification"), ("regress", "regression")])
def test_every_model_and_dataset_in_the_catalog_runs(lab: Lab, tab, task):
    catalog = lab.page.request.get(f"{lab.url}api/catalog").json()
    lab.open(tab, "inside", model={"kind": "tree"})
    models = [("model", entry) for entry in catalog["models"] if entry["kind"] != "tree"]
    datasets = [("data", entry) for entry in catalog["datasets"] if entry["inputs"]]
    for part, entry in [*reversed(datasets), *models]:
        if task not in entry["tasks"] or lab.page.locator(f'[value="{entry["kind"]}"]:checked').count():
            continue
        before = lab.picture()
        lab.pick(part, entry["kind"])
        expect(lab.page.locator(".workspace")).not_to_have_attribute("data-phase", "outdated")
        assert lab.picture() != before, entry["kind"]
        expect(lab.page.locator(".verdict .refusal")).to_have_count(0)


def test_only_settings_that_apply_are_shown(lab: Lab):
    lab.open(model={"kind": "svm", "kernel": "rbf"})
    expect(lab.setting("model.gamma")).to_be_visible()
    lab.setting("model.kernel").locator("select").select_option("linear")
    expect(lab.setting("model.gamma")).to_be_hidden()
    lab.expect_scores_of(lab.post("fit", data=MOONS, model={"kind": "svm", "kernel": "linear"}))


def test_layers_are_added_and_widened(lab: Lab):
    lab.open(model={"kind": "mlp", "hidden": [2]})
    lab.press("Add a layer")
    lab.page.get_by_role("slider", name="Neurons in layer 2").press("ArrowUp")
    lab.expect_scores_of(lab.post("fit", data=MOONS, model={"kind": "mlp", "hidden": [2, 3]}))


def test_each_cell_has_the_colour_of_its_predicted_class(lab: Lab):
    lab.open(data={"kind": "gaussians"}, model={"kind": "linear", "degree": 1})
    read = """canvas => [0.1, 0.9].map((share) =>
        [...canvas.getContext("2d").getImageData(share * canvas.width, canvas.height / 2, 1, 1).data])"""
    left, right = lab.plot.locator('[data-layer="model"]').evaluate(read)
    assert left[2] > left[0], "class 0, on the left, is blue"
    assert right[0] > right[2], "class 1, on the right, is orange"


def test_the_probe_gives_the_exact_prediction_and_its_reasons(lab: Lab):
    model = {"kind": "knn", "k": 7}
    lab.open(model=model, window={"x": [-1, 1], "y": [-1, 1]})
    lab.plot.press("ArrowRight")
    query = lab.post("fit", data=MOONS, model=model, query=[[0.05, 0]], explain=True)["query"]
    tooltip = lab.page.locator(".tooltip")
    expect(tooltip.locator(".reason")).to_have_text(query["reasons"][0]["lines"])
    expect(tooltip).to_contain_text(f"Predicts Class {query['prediction'][0]}")
    expect(tooltip).to_contain_text(lab.percent(max(query["probability"][0])))


def test_zooming_asks_for_a_finer_grid(lab: Lab):
    lab.open(model={"kind": "tree"})
    area = lab.post("data", data=MOONS)["area"]
    with lab.page.expect_request("**/api/fit") as sent:
        lab.press("Zoom in")
    assert sent.value.post_data_json["grid"]["x"] == pytest.approx([edge / 1.5 for edge in area["x"]])


def test_the_test_split_is_sealed_until_asked_for_and_after_any_change(lab: Lab):
    lab.open(model={"kind": "tree"})
    metrics = lab.post("fit", data=MOONS, model={"kind": "tree"})["metrics"]
    counts = [str(count) for row in metrics["validation"]["confusion"] for count in row]
    expect(lab.page.locator(".confusion td")).to_have_text(counts)
    error = lab.page.locator('[data-split="test"]').first
    expect(error).to_have_text("")
    lab.press("Unseal")
    expect(error).to_have_text(lab.percent(metrics["test"]["error"]))
    lab.setting("data.noise").locator("input").press("ArrowRight")
    expect(error).to_have_text("")


def test_regression_reports_r_squared(lab: Lab):
    lab.open("regress", model={"kind": "knn"})
    fit = lab.post("fit", data={"kind": "sine"}, model={"kind": "knn"})
    cell = lab.page.locator('[data-split="validation"][data-metric="R²"]')
    expect(cell).to_have_text(f"{fit['metrics']['validation']['r_squared']:.3f}")


def test_the_study_shows_the_terms_that_the_api_gives(lab: Lab):
    model = {"kind": "tree"}
    lab.open(panel="bias-variance", model=model)
    study = lab.post("bias-variance", data=MOONS, model=model)
    expect(lab.page.locator(".study")).to_have_attribute("data-state", "done")
    terms = [lab.percent(study[term]) for term in ["noise", "bias", "variance", "total"]]
    expect(lab.page.locator(".study .bar-text")).to_contain_text(terms)
    expect(lab.page.locator(".dartboard")).to_contain_text("of 200")

    with lab.page.expect_request("**/api/bias-variance/stream") as sent:
        lab.plot.click(position={"x": 100, "y": 100})
    assert sent.value.post_data_json["grid"] is None

    lab.page.get_by_label("Loss", exact=True).last.select_option("brier")
    expect(lab.page.locator(".study .bar-label").nth(1)).to_have_text("Bias²")
    lab.press("Show on the main plot")
    expect(lab.page.locator(".legends")).to_contain_text("Mean fit")


def test_names_from_the_server_stay_text(lab: Lab):
    names = ["<b>a</b>", "%{x}"]

    def rename(route):
        answer = route.fetch().json()
        answer["classes"] = names
        for split in ["train", "validation"]:
            answer[split]["y"] = [names[label] for label in answer[split]["y"]]
        route.fulfill(json=answer)

    def rename_in_frames(route):
        route.fulfill(body=route.fetch().text().replace('"classes":[0,1]', f'"classes":{json.dumps(names)}'))

    lab.page.route(re.compile("/api/fit"), rename_in_frames)
    lab.page.route(
        "**/api/data", lambda route: rename(route) if "noise" in route.request.post_data else route.fallback()
    )
    lab.open(model={"kind": "knn"})
    expect(lab.page.locator(".legends .key")).to_contain_text(names)
