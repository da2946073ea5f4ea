"""What a newcomer gets wrong, or could misread, is said in words that tell them what to write."""

import warnings

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import boundarylab as bl
from boundarylab.notebook import _server
from core.advice.nearby import _changes
from core.data import DATASETS
from core.models import MODELS
from core.models.adapter import adapt
from server.own_models.model import from_class, from_object
from tests.library.test_show import state_of
from tests.test_docs import ROOT

MOONS = bl.Moons(n=60)
X, Y = MOONS.sample()
MIXED = X * [1, 1000]


class Mine:
    def __init__(self, k=5, limit=-1, verbose=False, n_jobs=2):
        self.k, self.limit, self.verbose, self.n_jobs = k, limit, verbose, n_jobs

    def fit(self, X, y):
        self.inner = KNeighborsClassifier(self.k).fit(X, y)

    def predict(self, X):
        return self.inner.predict(X)


def logistic(c=1.0):
    return make_pipeline(StandardScaler(), LogisticRegression(C=c))


@pytest.mark.parametrize("standardize", [True, False])
def test_an_explicit_standardize_holds_for_every_model(standardize):
    table = bl.Table(MIXED, Y, standardize=standardize)
    result = bl.compare([bl.KNN(k=15), KNeighborsClassifier(15), Mine(15)], table, 3)
    assert result.error[0, 0] == result.error[0, 1] == result.error[0, 2]
    assert not result.warnings
    scaled = make_pipeline(StandardScaler(with_std=standardize), KNeighborsClassifier(15))
    assert result.error[0, 1] == bl.compare([scaled], (MIXED, Y), 3).error[0, 0]
    assert state_of(bl.show(Mine(), table))["data"]["standardize"] is standardize


def test_a_comparison_of_scaled_and_unscaled_models_says_so():
    result = bl.compare([bl.KNN(k=15), Mine(15)], (MIXED, Y), 3)
    (warning,) = result.warnings
    assert "not for Mine" in warning
    assert "bl.Table(X, y, standardize=True)" in warning
    alone = bl.compare([Mine(15)], bl.Table(MIXED, Y, standardize=False), 3)
    assert result.error[0, 0] < result.error[0, 1] == alone.error[0, 0]
    for models, data in [([bl.KNN(), Mine()], MOONS), ([Mine(1), Mine()], (X, Y)), ([bl.KNN()], (X, Y))]:
        assert not bl.compare(models, data, 2).warnings


def test_advice_leaves_codes_and_plumbing_alone():
    def tried(model):
        return [change.model for change in _changes(model, MOONS.splits().train, model, (), None)]

    def varied(model):
        return {
            name for name, _ in model if any(getattr(other, name) != getattr(model, name) for other in tried(model))
        }

    assert varied(from_class(Mine, "Mine", __file__)()) == {"k"}
    of_svc = varied(from_object(adapt(SVC(C=3.0)), "SVC", "classification")())
    assert "C" in of_svc
    assert not of_svc & {"max_iter", "verbose", "cache_size", "random_state"}


def test_a_served_estimator_warns_once_and_the_notebook_as_ever():
    estimator = SVC(max_iter=1)
    with warnings.catch_warnings(record=True) as shown:
        warnings.simplefilter("always")
        kind = state_of(bl.show(estimator, MOONS))["model"]["kind"]
        served = _server()[1].loaded.models[kind]()
        for model, total in [(served, 1), (adapt(estimator), 4)]:
            for _ in range(3):
                model.fit(MOONS)
            assert sum("terminated early" in str(each.message) for each in shown) == total


@pytest.mark.parametrize("method", ["score", "error"])
def test_scoring_on_an_unknown_class_warns(method):
    with pytest.warns(UserWarning, match=f"y holds 0, .* classes -1, 1. That makes {np.sum(Y == 0)} rows") as shown:
        getattr(bl.LDA().fit(X, Y * 2 - 1), method)(X, Y)
    assert shown[0].filename == __file__


@pytest.mark.parametrize(
    ("slip", "kind", "words"),
    [
        (lambda: bl.LDA.fit(X, Y), ValueError, "LDA().fit(X, y)"),
        (lambda: bl.LDA().predict(X), AttributeError, "fitted = model.fit(X, y), and then fitted.predict"),
        (lambda: bl.SVM(C=3), ValidationError, "Did you mean c?"),
        (lambda: bl.KNN(n_neighbors=3), ValidationError, "Its settings are: k"),
        (lambda: bl.KNN(3), TypeError, "KNN(k=3)"),
        (lambda: bl.Moons(200), TypeError, "Moons(n=200)"),
        (lambda: bl.sweep(logistic(), MOONS, "C", [1, 5]), ValueError, "Write 'logisticregression__C'."),
        (lambda: bl.LDA().fit(pd.DataFrame(X, columns=["a", "a"]), Y), ValueError, "column is called 'a'"),
    ],
)
def test_a_slip_says_what_to_write(slip, kind, words):
    with pytest.raises(kind) as raised:
        slip()
    assert words in str(raised.value)


def test_one_row_with_text_is_told_to_be_a_table():
    frame = pd.DataFrame({"sex": ["male", "female"] * 3, "age": range(6)})
    with pytest.raises(ValueError, match=r"has the shape \(2,\).*for one row, give \[X\]"):
        bl.Tree().fit(frame, [0, 1] * 3).predict(frame.iloc[0])


def test_a_misspelt_category_is_pointed_out(api):
    rows, y, query = [["male"], ["female"]] * 3, [0, 1] * 3, [["female"], ["Female"], [None], ["F"]]
    sentence = (
        "Column 'x' has an unknown category in 2 rows, first in row 1. The model takes it as none of 'female', 'male'."
    )
    fitted = bl.Tree().fit(rows, y)
    with warnings.catch_warnings(record=True) as given:
        warnings.simplefilter("always")
        fitted.predict(rows)
        fitted.predict(query)
    assert [(str(one.message), one.filename) for one in given] == [(sentence, __file__)]
    body = {"data": {"kind": "points", "x": rows, "y": y}, "model": {"kind": "tree"}, "grid": None}
    assert api.ask("fit", **body, query=query)["warnings"] == [sentence]
    assert api.ask("fit", **body, query=rows)["warnings"] == []


def test_ages_that_are_taken_for_classes_are_pointed_out():
    x, ages = np.arange(120.0)[:, None], 20 + np.arange(120) % 30
    with pytest.warns(UserWarning, match="30 different numbers in y are taken as 30 classes") as given:
        fitted = bl.Tree().fit(x, ages)
    assert fitted.warnings == [str(given[0].message)]
    assert fitted.warnings[0] in bl.cross_validate(bl.Tree(), bl.Table(x, ages), folds=2).warnings
    assert bl.Tree().fit(x, ages, task="classification").warnings == bl.Tree().fit(x, ages % 20).warnings == []


def test_an_unknown_setting_in_json_has_the_usual_error():
    with pytest.raises(ValidationError) as raised:
        bl.SVM.model_validate({"C": 3, "c": -1})
    errors = {error["loc"]: (error["type"], error["msg"]) for error in raised.value.errors()}
    assert errors.keys() == {("C",), ("c",)}
    assert errors["C",] == ("extra_forbidden", "Extra inputs are not permitted")


def test_a_comparison_names_models_by_how_they_differ():
    result = bl.compare([Mine(1), Mine(15), logistic(1.0), logistic(0.1)], MOONS, 2)
    pipelines = [f"Pipeline(logisticregression__C={c})" for c in (1.0, 0.1)]
    assert result.models == ["Mine(k=1)", "Mine(k=15)", *pipelines]


@pytest.mark.parametrize("replicates", [3, 4])
def test_a_sweep_prints_its_parameter_and_explains_a_missing_standard_error(replicates):
    result = bl.sweep(logistic(), MOONS, "logisticregression__C", [1, 5], replicates=replicates)
    assert "<th>logisticregression__C</th>" in result._repr_html_()
    assert ("<th>standard error</th>" in result._repr_html_()) == (replicates == 4)
    for html in (result._repr_html_(), bl.bias_variance(Mine(), MOONS, replicates)._repr_html_()):
        assert ("at least 4 replicates" in html) == (replicates == 3)


def test_the_manual_names_every_model_and_dataset():
    manual = (ROOT / "docs/python.md").read_text()
    assert [kind.__name__ for kind in (*MODELS, *DATASETS) if f"`{kind.__name__}`" not in manual] == []
