"""Models from the file that --models names."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from server.own_models.file import ModelsFile
from tests.conftest import Api
from tests.own_models import KNN, RETURN, line_of

MOONS = {"kind": "moons", "n": 40}
MINE = {"kind": "own:MyKNN"}
FIT = {"data": MOONS, "model": MINE, "grid": None}
CONSTANT = """
class Constant:
    def fit(self, X, y): pass
    def predict(self, X): return [self.value] * len(X)
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("student") / "mine.py"


@pytest.fixture(scope="module")
def served(file):
    return Api(own_models=ModelsFile(file))


@pytest.fixture
def lab(served, file):
    file.write_text(KNN)
    return served


def listed(lab):
    return lab.http.get("/api/own-models").json()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def nothing_runs():
    return not any(thread.name == "own model" for thread in threading.enumerate())


def test_the_catalog_lists_the_class(lab, api):
    catalog, plain = (each.http.get("/api/catalog").json() for each in (lab, api))
    *ours, entry = catalog["models"]
    assert (catalog["own_models"], plain["own_models"]) == (True, False)
    assert ours == plain["models"]
    assert (entry["kind"], entry["title"], entry["tasks"]) == ("own:MyKNN", "MyKNN", ["classification"])
    assert entry["description"] == "The most common class among the k nearest training points."
    assert entry["schema"]["properties"]["k"]["x-control"]["slider"] == [1, 50]


@pytest.mark.parametrize(
    ("path", "body", "fields"),
    [
        ("fit", {"grid": None}, ["metrics.train.error", "metrics.true.error"]),
        ("bias-variance", {"replicates": 3, "grid": None}, ["bias", "variance"]),
        ("cross-validate", {"folds": 3, "grid": None}, ["error", "true_error"]),
        ("sweep", {"parameter": "model.k", "values": [1, 7], "replicates": 2}, ["rows.0.total", "rows.1.bias"]),
    ],
)
def test_it_answers_as_our_own_knn_does(lab, path, body, fields):
    mine, ours = (lab.ask(path, data=MOONS, model={"kind": kind, "k": 3}, **body) for kind in ("own:MyKNN", "knn"))
    for field in fields:
        found, expected = mine, ours
        for key in field.split("."):
            found, expected = (each[int(key) if key.isdigit() else key] for each in (found, expected))
        assert found == pytest.approx(expected)


def test_it_is_compared_and_advised(lab):
    table = lab.ask("compare", datasets=[MOONS], models=[MINE, {"kind": "knn", "k": 5}], replicates=2)
    assert table["error"][0][0] == pytest.approx(table["error"][0][1])
    advice = lab.ask("advise", data=MOONS, model=MINE | {"k": 40})
    assert advice["remedies"][0]["set"]["model.k"] < 40


def test_the_code_panels_script_prints_the_same_errors(lab, file, monkeypatch, capsys):
    body = {"data": MOONS, "model": MINE | {"k": 9}}
    metrics = lab.ask("fit", **body, grid=None)["metrics"]
    monkeypatch.syspath_prepend(file.parent)
    exec(lab.ask("code", **body)["core"], {})
    printed = [float(word) for word in capsys.readouterr().out.split()[1::2]]
    assert printed == pytest.approx([metrics["train"]["error"], metrics["validation"]["error"]])


def test_each_save_is_run_once(lab, file):
    def predicted():
        return lab.fit_points([0, 1], [0.0, 1.0], {"kind": "own:Constant"}, task="regression")["query"]["prediction"]

    for value in (1, 2):
        file.write_text(f"{CONSTANT}    value = {value}\nopen(__file__ + '.runs', 'a').write('{value}')\n")
        assert predicted() == predicted() == [value, value]
    assert file.with_name("mine.py.runs").read_text() == "12"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("def predict(self, X):", "def predict(self, X)", "SyntaxError: expected ':'"),
        ("import numpy as np", "import numpi as np", "ModuleNotFoundError: No module named 'numpi'"),
        ("import numpy as np", "raise SystemExit(3)", "calls exit()"),
        ("self.k = k", "self.k = k / 0", "ZeroDivisionError"),
        ("self.X, self.y = X, y", "raise ValueError('Not {yet}')", "ValueError: Not {yet}"),
        ("self.X, self.y = X, y", "import sys; sys.exit()", "calls exit()"),
        ("self.X, self.y = X, y", "raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("self.X, self.y = X, y", "np.linalg.inv(X)", "LinAlgError"),
        ("self.X, self.y = X, y", "self.fit(X, y + 0)", "RecursionError"),
        (RETURN, "return nearest", "returned the shape"),
        (RETURN, "return np.full(len(X), np.nan)", "returned NaN"),
        (RETURN, "return None", "returned None"),
    ],
)
def test_an_error_is_given_with_its_line_until_it_is_mended(lab, file, old, new, cause):
    before, source = lab.ask("fit", **FIT), KNN.replace(old, new)
    file.write_text(source)
    field, message = lab.refusal("fit", **FIT)
    assert field == "model"
    assert message.startswith(f"mine.py, line {line_of(new, source)}, at “{new}”: ")
    assert cause in message
    assert [entry["kind"] for entry in listed(lab)["models"]] == ["own:MyKNN"]
    assert lab.ask("fit", **FIT | {"model": {"kind": "knn"}})["status"] == "done"
    file.write_text(KNN)
    assert lab.ask("fit", **FIT) == before


def test_an_endless_loop_is_stopped(lab, file):
    source = KNN.replace("self.k = k", "while True: pass\n    time_limit = 1")
    file.write_text(source)
    _, message = lab.refusal("fit", **FIT)
    assert f"line {line_of('while True', source)}" in message
    assert "still running after 1 s" in message
    until(nothing_runs)


def test_a_save_ends_a_load_that_never_would(lab, file, monkeypatch):
    monkeypatch.setattr("server.own_models.file.TIME_LIMIT", 600)
    file.write_text("open(__file__ + '.begun', 'w').close()\nwhile True: pass")
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(listed, lab)
        until(file.with_name("mine.py.begun").exists)
        try:
            assert lab.ask("fit", **FIT | {"model": {"kind": "knn"}})["status"] == "done"
        finally:
            file.write_text(KNN)
        assert waiting.result()["problem"] is None
    until(nothing_runs)


def test_a_class_that_is_not_there_is_named(lab, file, api):
    file.write_text(KNN.replace("MyKNN", "Renamed"))
    assert lab.refusal("fit", **FIT) == ("model", "mine.py has no class MyKNN with fit and predict. It has Renamed.")
    assert "--models" in api.refusal("fit", **FIT)[1]
    file.write_text("from sklearn.svm import SVC")
    assert "has no class with the methods" in listed(lab)["problem"]
    file.unlink()
    assert "mine.py cannot be read" in lab.refusal("fit", **FIT)[1]


ARGUMENTS = """
from __future__ import annotations
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Literal
from pydantic import Field

class Colour(Enum):
    RED = 1
    BLUE = 2

@dataclass
class Echo:
    needed: int
    share: Annotated[float, Field(ge=0, le=1, description="A share.")] = 0.5
    rate: Annotated[float, Field(gt=0)] = 1e-4
    depth: int | None = None
    on: bool = False
    power: Literal[1, 2] = 2
    colour: Colour = Colour.RED
    steps: int = 3
    formula: str = "x"
    seed: int = -1
    def fit(self, X, y): raise ValueError(list(vars(self).values())[:-1], self.seed >= 0)
    def predict(self, X): pass
"""


def test_arguments_become_settings(lab, file):
    file.write_text(ARGUMENTS)
    settings = listed(lab)["models"][0]["schema"]["properties"]
    assert list(settings) == ["kind", "needed", "share", "rate", "depth", "on", "power", "colour", "arg_steps"]
    assert [settings["share"][key] for key in ("minimum", "maximum", "description")] == [0, 1, "A share."]

    def refusal(**values):
        return lab.refusal("fit", **FIT | {"model": {"kind": "own:Echo"} | values})

    assert "([1, 0.5, 0.0001, None, False, 2, <Colour.RED: 1>, 3, 'x'], True)" in refusal()[1]
    given = refusal(needed=4, share=1, depth=2, on=True, power="1", colour="BLUE", arg_steps=9)
    assert "([4, 1.0, 0.0001, 2, True, 1, <Colour.BLUE: 2>, 9, 'x'], True)" in given[1]
    for name, value in {"share": 2, "needed": "4", "colour": "GREEN", "formula": "y"}.items():
        assert refusal(**{name: value})[0] == f"model.{name}"
