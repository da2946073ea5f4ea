"""What a choice switched on, leaving it switches off."""

from playwright.sync_api import expect

from tests.browser.lab import Lab

MOONS = {"kind": "moons", "noise": 0.08}
GROUPS = {"kind": "groups", "groups": 4, "n": 80}


def menu(lab, path):
    return lab.setting(path).locator("select")


def test_labels_are_hidden_only_while_a_model_for_few_labels_is_chosen(lab: Lab):
    lab.open(data=MOONS, model={"kind": "knn"})
    labels = menu(lab, "data.labels")
    for kind, shown in [("label_spreading", "few"), ("positive_unlabelled", "positive"), ("knn", "all")]:
        lab.pick("model", kind)
        expect(labels).to_have_value(shown)
    lab.expect_scores_of(lab.post("fit", data=MOONS, model={"kind": "knn"}))

    labels.select_option("few")  # The user's own choice comes back.
    lab.pick("model", "positive_unlabelled")
    lab.pick("data", "xor")
    expect(labels).to_have_value("positive")
    lab.pick("model", "tree")
    expect(labels).to_have_value("few")

    lab.open(data=MOONS | {"labels": "few"}, model={"kind": "label_spreading"})
    lab.pick("model", "tree")
    expect(labels).to_have_value("all")


def test_a_revealed_label_is_hidden_by_another_click_or_with_all_the_others(lab: Lab):
    few = MOONS | {"labels": "few", "n": 30}
    drawn = lab.post("data", data=few)
    rows = [row for row, label in enumerate(drawn["train"]["y"]) if label is None][:3]
    lab.open(data=few | {"revealed": rows}, model={"kind": "label_spreading"})
    note = lab.setting("data.labels").locator(".note")
    expect(note).to_contain_text("3 revealed")
    expect(lab.page.locator(".legends")).to_contain_text("Revealed")
    box, half, (x, y) = lab.plot.bounding_box(), drawn["area"]["x"][1], drawn["train"]["x"][rows[0]]
    lab.plot.click(position={"x": box["width"] * (half + x) / (2 * half), "y": box["height"] * (half - y) / (2 * half)})
    assert lab.saved("state.data.revealed.length === 2")["data"]["revealed"] == rows[1:]
    lab.press("Hide all")
    expect(note).to_be_hidden()
    lab.expect_scores_of(lab.post("fit", data=few, model={"kind": "label_spreading"}))


def test_settings_that_a_menu_implied_go_back_unless_the_user_has_changed_them(lab: Lab):
    lab.open(model={"kind": "svm", "kernel": "linear", "margin": "hard", "coef0": 2})
    for kernel, margin, offset in [("tanh", "soft", -1), ("poly", "hard", 1), ("rbf", "hard", 2)]:
        menu(lab, "model.kernel").select_option(kernel)
        model = lab.saved(f"state.model.kernel === '{kernel}'")["model"]
        assert (model["margin"], model["coef0"]) == (margin, offset)
    menu(lab, "model.kernel").select_option("poly")
    lab.page.locator('[data-part="model"] summary').click()
    lab.setting("model.coef0").locator("input").press("ArrowRight")
    offset = lab.saved("state.model.kernel === 'poly' && state.model.coef0 > 1")["model"]["coef0"]
    menu(lab, "model.kernel").select_option("rbf")
    assert lab.saved("state.model.kernel === 'rbf'")["model"]["coef0"] == offset


def test_a_bad_start_lasts_for_its_own_k_and_data(lab: Lab):
    usual = {"kind": "kmeans", "k": 4, "init": "kmeans++", "starts": 7, "keep": "best"}
    lab.open_tab(tab="cluster", data=GROUPS, model=usual, options={"panel": "code"})
    ways_out = [
        lambda: lab.setting("model.k").locator("input").press("ArrowRight"),
        lambda: lab.pick("data", "unequal"),
        lambda: [lab.pick("model", kind) for kind in ("gaussian_mixture", "kmeans")],
    ]
    for leave in ways_out:
        lab.press("Bad start")
        lab.saved("state.model.keep === 'worst'")
        leave()
        assert lab.saved("state.model.keep === 'best'")["model"].items() >= (usual | {"k": 5}).items()
    lab.press("Bad start")
    lab.saved("state.model.keep === 'worst'")
    lab.page.reload()
    lab.pick("data", "groups")
    lab.saved("state.model.keep === 'best'")


def test_another_model_looks_for_as_many_clusters(lab: Lab):
    lab.open_tab(tab="cluster", data=GROUPS, model={"kind": "kmeans", "k": 6}, options={"panel": "code"})
    k = lab.setting("model.k")
    lab.pick("model", "gaussian_mixture")
    expect(k.locator(".readout")).to_have_text("6")
    k.locator("input").press("ArrowLeft")
    lab.pick("model", "pca")
    lab.pick("model", "kmeans")
    expect(k.locator(".readout")).to_have_text("5")


def test_an_automatic_slider_starts_from_the_value_that_the_fit_chose(lab: Lab):
    lab.open(data=MOONS, model={"kind": "svm"})
    chosen = lab.post("fit", data=MOONS, model={"kind": "svm"})["details"]["automatic"]["gamma"]
    gamma = lab.setting("model.gamma")
    expect(gamma.locator(".readout")).to_have_text(f"Auto: {chosen:.3g}")
    gamma.locator("input").press("ArrowRight")
    assert chosen < lab.saved("state.model.gamma")["model"]["gamma"] < 3 * chosen
    lab.press("Reset Gamma to automatic")
    lab.saved("state.model.gamma === null")
    expect(gamma.locator(".readout")).to_have_text(f"Auto: {chosen:.3g}")
    expect(gamma.get_by_role("button")).to_be_hidden()
