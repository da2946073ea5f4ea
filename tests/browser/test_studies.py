"""Sweeps, folds, Pin and the gallery show what the API computes."""

import re

from playwright.sync_api import expect

from tests.browser.lab import Lab

MOONS = {"kind": "moons", "n": 60}
TREE = {"kind": "tree"}
# The next study of bias and variance sends three frames, and then nothing more.
THREE_FRAMES = """() => {
  const send = fetch;
  window.fetch = async (address, options) => {
    if (!address.includes("bias-variance")) return send(address, options);
    window.fetch = send;
    const lines = (await (await send(address, options)).text()).split(/(?<=\\n)/);
    const start = (stream) => stream.enqueue(new TextEncoder().encode(lines.slice(0, 3).join("")));
    return new Response(new ReadableStream({ start }));
  };
}"""


def test_a_sweep_marks_the_best_value_and_loads_one_without_running_again(lab: Lab):
    options = {"panel": "sweep", "sweep": "model.max_depth", "sweep_values": [1, 2, 6, None], "sweep_replicates": "5"}
    lab.open(data=MOONS, model=TREE, options=options)
    request = {"data": MOONS, "model": TREE, "values": [1, 2, 6, None], "replicates": 5}
    sweep = lab.page.request.post(f"{lab.url}api/sweep", data=request).json()
    best = sweep["rows"][sweep["best"]]
    expect(lab.page.locator(".sweep-place")).to_contain_text(f"Best: Maximum depth {best['value'] or 'No limit'}")
    numbers = [
        lab.percent(best[name]) for name in ["total", "train_error", "bias", "variance", "noise", "baseline_error"]
    ]
    expect(lab.page.locator(".sweep-numbers dd")).to_have_text(numbers)

    sent = []
    lab.page.on("request", lambda request: sent.append(request.url))
    lab.choose("Maximum depth 1")
    lab.expect_scores_of(lab.post("fit", data=MOONS, model=TREE | {"max_depth": 1}))
    lab.settle()
    assert not [url for url in sent if "api/sweep" in url]


def test_a_stopped_study_says_that_its_map_is_of_fewer_models_than_its_numbers(lab: Lab):
    lab.open(data=MOONS, model=TREE)
    lab.page.evaluate(THREE_FRAMES)
    lab.choose("Bias/variance")
    status, note = lab.page.locator(".study .study-status"), lab.page.get_by_text("only the first 4 models")
    expect(status).to_contain_text("7 of 200")
    expect(note).to_be_hidden()
    status.get_by_role("button", name="Stop").click()
    expect(status).to_contain_text("Stopped at 7 of 200")
    expect(note).to_be_visible()
    status.get_by_role("button", name="Run again").click()
    expect(status).to_contain_text("fully trained")
    expect(note).to_be_hidden()


def test_a_heat_map_loads_a_nested_setting_and_a_list_entry(lab: Lab):
    axes = {"sweep": "model.hidden.1", "sweep_against": "model.training.epochs"}
    values = {"sweep_values": [1, 3], "sweep_against_values": [2, 5]}
    lab.open(data=MOONS, options={"panel": "sweep", **axes, **values})
    lab.choose("Hidden layer 2: 3, Epochs 5")
    model = {"kind": "mlp", "hidden": [8, 3], "training": {"epochs": 5}}
    lab.expect_scores_of(lab.post("fit", data=MOONS, model=model))
    total = lab.post("bias-variance", data=MOONS, model=model, replicates=20)["total"]
    expect(lab.page.locator(".heat :checked + span")).to_have_text(lab.percent(total)[:-1])


def test_folds_show_the_estimate_and_any_fold_on_the_main_plot(lab: Lab):
    lab.open(data=MOONS, model=TREE, options={"panel": "folds", "folds": "20"})
    study = lab.post("cross-validate", data=MOONS, model=TREE, folds=20)
    expect(lab.page.locator(".folds .bar-text")).to_contain_text(
        [lab.percent(study["error"]), lab.percent(study["true_error"])]
    )
    before = lab.picture()
    lab.press("Later folds")
    lab.press(f"Fold 13: {lab.percent(study['folds'][12]['error'])}")
    expect(lab.page.locator(".legends")).to_contain_text("Model without fold 13")
    lab.choose("Metrics")
    assert lab.picture() == before


def test_a_setting_too_large_for_a_fold_is_explained(lab: Lab):
    lab.open(panel="folds", data=MOONS, model={"kind": "knn", "k": 50})
    expect(lab.page.locator(".folds .problem")).to_contain_text("the limit is 48")


def test_a_pinned_run_follows_the_data_and_plays_in_step(lab: Lab):
    pinned = {"kind": "mlp", "hidden": [2], "training": {"epochs": 20}}
    lab.open(data=MOONS, model=pinned)
    lab.press("Pin")
    lab.press("Add a layer")
    expect(lab.page.locator(".pin-table .difference > *")).to_have_text(["Hidden layers", "2, 2", "2"])
    lab.pick("data", "xor")
    lab.settle()
    lab.press("Back to the start")
    lab.press("Step forward")
    lab.saved("state.options.pin && state.step === 1")
    lab.page.reload()
    expect(lab.page.locator(".pin-name span")).to_have_text(["Epoch 1", "Epoch 1"])
    fits = [
        lab.post("fit", data={"kind": "xor", "n": 60}, model=model, until=1)
        for model in (pinned | {"hidden": [2, 2]}, pinned)
    ]
    errors = [lab.percent(fit["metrics"]["true"]["error"]) for fit in fits]
    expect(lab.page.locator(".pin-table tr", has_text="True error").locator("td")).to_have_text(errors)
    lab.press("Unpin")
    expect(lab.page.locator(".pin-plot")).to_be_hidden()


def test_the_gallery_gives_each_error_and_opens_a_cell(lab: Lab):
    datasets, models = [{"kind": "gaussians"}, {"kind": "xor"}], [{"kind": "linear"}, {"kind": "knn", "k": 1}]
    lab.open_tab(tab="compare", datasets=datasets, models=models, settle=False)
    lab.page.get_by_role("checkbox", name="Random labels").check()
    table = lab.post("compare", datasets=[*datasets, {"kind": "random_labels"}], models=models)["error"]
    expect(lab.page.locator(".gallery .numbers b")).to_have_text([lab.percent(cell) for row in table for cell in row])
    expect(lab.page.locator(".verdict")).to_contain_text(re.compile("No winner.*at chance"))
    expect(lab.page.locator(".gallery .best")).to_have_count(2)
    lab.page.get_by_title("Open Nearest neighbours on XOR").click()
    lab.expect_scores_of(lab.post("fit", data=datasets[1], model=models[1]))
