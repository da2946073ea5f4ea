"""A student's file on the page, and the page from Python."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.neighbors import KNeighborsClassifier

import boundarylab as bl
from benchmarks.serving import Server
from tests.browser.conftest import USUAL, watched
from tests.own_models import KNN, RETURN, line_of

MOONS = {"kind": "moons", "n": 40}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("student") / "mine.py"
    path.write_text(KNN)
    return path


@pytest.fixture(scope="module")
def own_server(server, file):
    """The usual server has compiled the kernels."""
    started = Server("--models", str(file), warm_up=False)
    try:
        yield started
    finally:
        started.stop()


@pytest.fixture
def lab_at(browser):
    faults = []
    with browser.new_context(**USUAL) as context:
        yield lambda url: watched(context.new_page(), url, faults)
    assert faults == []


@pytest.fixture
def lab(lab_at, own_server, file):
    file.write_text(KNN)
    return lab_at(own_server.url)


def expect_knn(lab, k):
    lab.expect_scores_of(lab.post("fit", data=MOONS, model={"kind": "knn", "k": k}))


def test_the_page_follows_each_save_and_keeps_its_settings(lab, file):
    picker, problem = lab.page.locator(".model-picker"), lab.page.locator('[data-part="model"] > .problem')
    lab.open(data=MOONS, model={"kind": "own:MyKNN", "k": 15})
    lab.page.evaluate("window.neverReloaded = true")
    expect_knn(lab, 15)
    picture = lab.picture()
    file.write_text(KNN.replace(": self.k]", ":1]"))
    expect_knn(lab, 1)
    assert lab.picture() != picture

    file.write_text(KNN.replace("def fit(self, X, y):", "def fit(self, X, y)"))
    expect(problem).to_contain_text(f"mine.py, line {line_of('def fit', KNN)}")
    file.write_text(KNN.replace(RETURN, "return nearest"))
    expect(problem).to_contain_text("returned the shape")

    file.write_text(KNN.replace("MyKNN", "Renamed"))
    expect(picker).to_have_value("own:Renamed")
    expect_knn(lab, 15)
    file.write_text(KNN.replace("MyKNN", "A") + KNN.replace("MyKNN", "B"))
    expect(problem).to_contain_text("has no class Renamed")
    expect(picker.locator(":checked")).to_have_text("Renamed (missing)")
    file.write_text(KNN.replace("MyKNN", "Renamed").replace("k: int = 5", "k: int = 5, on: bool = True"))
    expect(lab.setting("model.on")).to_be_visible()
    expect(problem).to_be_hidden()
    expect(lab.setting("model.k")).to_contain_text("15")
    assert lab.page.evaluate("window.neverReloaded")


def test_the_page_opens_on_the_class_and_follows_a_new_default(lab, file):
    lab.page.goto(lab.url)
    expect(lab.page.locator(".model-picker")).to_have_value("own:MyKNN")
    file.write_text(KNN.replace("k: int = 5", "k: int = 9"))
    expect(lab.setting("model.k")).to_contain_text("9")


def test_the_bias_is_measured_again_after_a_save(lab, file):
    with lab.page.expect_response("**/bias-variance/stream") as first:
        lab.open(panel="bias-variance", data=MOONS, model={"kind": "own:MyKNN"})
    with lab.page.expect_response("**/bias-variance/stream") as second:
        file.write_text(KNN.replace(": self.k]", ":1]"))
    before, after = (each.value.request.post_data_json["model"] for each in (first, second))
    assert second.value.ok
    assert before["revision"] != after["revision"]


def test_compare_follows_a_save(lab, file):
    lab.open_tab(tab="compare", datasets=[{"kind": "moons"}], models=[{"kind": "own:MyKNN"}], n=40, replicates=2)
    file.write_text(KNN.replace("self.X, self.y = X, y", "1 / 0"))
    expect(lab.page.locator(".stage")).to_contain_text("ZeroDivisionError")
    file.write_text(KNN.replace("MyKNN", "Renamed"))
    expect(lab.page.get_by_role("checkbox", name="Renamed")).to_be_checked()
    expect(lab.page.locator(".gallery-frame")).to_contain_text("Renamed")


def test_a_link_to_a_class_that_the_server_lacks_says_so(new_lab):
    lab = new_lab()
    lab.open(model={"kind": "own:<b>MyKNN</b>", "k": 15}, settle=False)
    expect(lab.page.locator(".verdict")).to_contain_text("This server has no model called <b>MyKNN</b>.")
    lab.pick("model", "knn")
    lab.settle()


def test_show_opens_an_estimator_on_the_users_points(lab_at):
    X = pd.DataFrame({"length": np.arange(30.0), "width": np.arange(30.0) % 7})
    shown = bl.show(KNeighborsClassifier(1), (X, ["short"] * 15 + ["long"] * 15))
    lab = lab_at(shown.url.partition("#")[0])
    lab.page.goto(shown.url)
    expect(lab.score("Training")).to_have_text("0.0%", timeout=120_000)  # Kernels compile as they are reached.
    expect(lab.page.locator(".axis-name.x")).to_have_text("length")
    expect(lab.page.locator(".legends")).to_contain_text("short")
    expect(lab.setting("model.n_neighbors").locator(".readout")).to_have_text("1")
