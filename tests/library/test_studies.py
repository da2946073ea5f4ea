"""The studies as `bl` offers them."""

import re
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from sklearn import dummy, linear_model, model_selection, neighbors, pipeline, preprocessing, svm

import boundarylab as bl
from boundarylab import progress
from core.runtime.cancellation import pause
from core.runtime.threads import in_order
from tests.test_docs import ROOT

MOONS, SINE = bl.Moons(n=40), bl.Sine(n=20)
X, Y = MOONS.sample()
MOONS_JSON = {"kind": "moons", "n": 40}


class Shrunk:
    """The mean of y, times a factor that the constructor works out."""

    def __init__(self, penalty=0):
        self.penalty, self.factor = penalty, 1 / (1 + penalty)

    def fit(self, X, y):
        self.mean = self.factor * y.mean()

    def predict(self, X):
        return np.full(len(X), self.mean)


def test_every_model_and_dataset_is_there():
    from core import data, models

    assert (bl.SVM, bl.KMeans, bl.Step, bl.Points) == (models.SVM, models.KMeans, data.Step, data.Points)
    assert all(callable(getattr(bl, name)) for name in bl.__all__)
    assert not hasattr(bl, "SVMDetails")


def test_importing_loads_nothing_and_a_first_fit_says_what_it_compiles(tmp_path, monkeypatch):
    script = """
import sys, boundarylab as bl
assert not {"numpy", "numba", "plotly"} & set(sys.modules)
from core.runtime import cache
compiled = []
cache.KernelCache.save_overload = lambda self, *_: compiled.append(self.name)
real = cache.KernelCache._path
cache.KernelCache._path = lambda self, *rest: cache.FOLDER / "absent" if "scores." in self.name else real(self, *rest)
for _ in range(2):
    bl.LDA().fit([[0], [1], [2], [3]], [0, 0, 1, 1]).predict([[1]])
assert not {"plotly", "sklearn", "pandas", "fastapi"} & set(sys.modules)
assert compiled and not any("svm" in name or "trees" in name for name in compiled)
"""
    result = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.stderr == "Compiling the code for LDA. It is kept, so only this first use is slow.\n"


def test_true_error_is_that_of_a_large_test():
    many = bl.Moons(n=10_000).sample("test")
    for fitted in (svm.SVC().fit(X, Y), bl.Tree().fit(X, Y), bl.Tree().fit(X, Y == 1)):
        assert bl.true_error(fitted, MOONS) == pytest.approx(1 - fitted.score(*many), abs=0.012)
    zero = dummy.DummyRegressor(strategy="constant", constant=0).fit(*SINE.sample())
    assert bl.true_error(zero, SINE) == pytest.approx(0.5 + 0.2**2)
    assert bl.true_error(bl.Tree().fit([[0, 0]], [1]), bl.Imbalanced()) > 0.7  # Its only class is the second.


def test_the_terms_of_a_mean_of_two_points():
    model = Shrunk()
    result = bl.bias_variance(model, bl.Sine(n=2, noise=0), replicates=2000)
    assert (result.noise, result.bias, result.variance, result.total) == pytest.approx((0, 0.5, 0.25, 0.75), abs=0.02)
    assert not hasattr(model, "mean")


def test_each_study_gives_the_numbers_of_the_page(api):
    request, model = {"data": MOONS_JSON, "model": {"kind": "knn", "k": 1}, "seed": 2}, bl.KNN(k=1)
    page = api.ask("bias-variance", **request, replicates=8, grid=None)
    assert bl.bias_variance(model, MOONS, 8, 2).to_dict()["value"] == [
        page[term] for term in ("noise", "bias", "variance", "total")
    ]
    page, swept = api.ask("sweep", **request, replicates=3), bl.sweep(model, MOONS, replicates=3, seed=2)
    assert (swept.total.tolist(), swept.best) == ([row["total"] for row in page["rows"]], page["values"][page["best"]])
    page, folds = api.ask("cross-validate", **request), bl.cross_validate(model, MOONS, seed=2)
    assert (folds.error, folds.true_error) == (page["error"], page["true_error"])
    page = api.ask("compare", datasets=[MOONS_JSON], models=[request["model"]])
    assert bl.compare([model], MOONS).error.tolist() == page["error"]
    assert bl.advise(model, MOONS, 2).text == api.ask("advise", **request)["text"]


@pytest.mark.parametrize(
    ("model", "parameter", "values", "at"),
    [
        (Shrunk(), "penalty", np.array([0, 1]), Shrunk),
        (linear_model.Ridge(), "solver", ["svd", "lsqr"], lambda value: linear_model.Ridge(solver=value)),
        (pipeline.make_pipeline(svm.SVR()), "svr__C", [0.1, 10], lambda value: svm.SVR(C=value)),
        (bl.Tree(), "max_depth", [1, None], lambda value: bl.Tree(max_depth=value)),
    ],
)
def test_a_sweep_is_a_study_at_each_value(model, parameter, values, at):
    expected = [bl.bias_variance(at(value), SINE, 4).total for value in values]
    assert bl.sweep(model, SINE, parameter, values, replicates=4).total == pytest.approx(expected)


def test_a_learning_curve():
    result = bl.sweep(Shrunk(), SINE, "n", range(2, 40, 30), replicates=4)
    assert result.to_dict()["data.n"] == [2, 32]
    assert result.total[1] == pytest.approx(bl.bias_variance(Shrunk(), bl.Sine(n=32), 4).total)


def test_leave_one_out_on_a_data_frame_is_scikit_learns():
    frame, words = pd.DataFrame(X * [50, 1], columns=["a", "b"]), np.array(["no", "yes"])[Y]
    plain = neighbors.KNeighborsClassifier(3)
    scaled = pipeline.make_pipeline(preprocessing.StandardScaler(), plain)
    for ours, theirs in ((plain, plain), (bl.KNN(k=3), scaled)):
        accuracy = model_selection.cross_val_score(theirs, frame.to_numpy(), words, cv=model_selection.LeaveOneOut())
        assert bl.cross_validate(ours, (frame, words), 40).error == pytest.approx(1 - accuracy.mean())


def test_a_comparison_has_the_same_draws_for_all_and_goes_on_past_an_unsuitable_model():
    models = {"ours": bl.KNN(k=3), "theirs": neighbors.KNeighborsClassifier(3), "values": bl.GaussianProcess()}
    result = bl.compare(models, [MOONS, bl.Table(X, Y, standardize=False)], 3)
    assert result.error[:, 0] == pytest.approx(result.error[:, 1])
    assert np.isnan(result.error[:, 2]).all()
    assert "Warning: Gaussian process was not run" in repr(result)


def test_advice_uses_validation_rows_once_each():
    table = bl.Table(X[:30], Y[:30], validation=(X[30:], Y[30:]))
    assert bl.advise(bl.KNN(k=1), table).error == bl.advise(bl.KNN(k=1), (X, Y)).error


def test_a_result_prints_and_becomes_a_table():
    result = bl.compare({"<b>": bl.LDA(), "tree": bl.Tree()}, MOONS, 3)
    assert repr(result).startswith("Comparison of 2 models on Moons(n=40)\n")
    assert re.search(rf"^tree +{result.error[0, 1]:#.3g} ", repr(result), re.MULTILINE)
    assert "<td>&lt;b&gt;</td>" in result._repr_html_()
    assert result.to_pandas()["error"].tolist() == result.to_polars()["error"].to_list() == result.error[0].tolist()


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: bl.true_error(bl.SVM(), MOONS), "needs a fitted model"),
        (lambda: bl.true_error(bl.Tree().fit(X, Y), (X, Y)), "Only generated"),
        (lambda: bl.true_error(bl.Tree().fit(X, Y * 1.0), MOONS), "task is regression"),
        (lambda: bl.true_error(bl.Tree().fit(X, Y - 1), MOONS), "classes are -1, 0"),
        (lambda: bl.cross_validate(bl.Tree(), X, Y), r"pair in brackets, \(X, y\)"),
        (lambda: bl.bias_variance(bl.Tree().fit(X, Y), MOONS), "already fitted"),
        (lambda: bl.bias_variance(bl.Tree(), bl.Moons), r"Moons\(\)"),
        (lambda: bl.sweep(Shrunk(), SINE), "Name the parameter"),
        (lambda: bl.sweep(Shrunk(), SINE, "penalty"), "Give the values"),
        (lambda: bl.sweep(Shrunk(), SINE, "penalti", [1]), "The closest are: penalty"),
        (lambda: bl.cross_validate(bl.MLP(training={"early_stopping": True}), (X, Y)), "bl.Table"),
        (lambda: bl.advise(Shrunk(), SINE), "bl.sweep"),
    ],
)
def test_a_mistake_is_named(attempt, cause):
    with pytest.raises(ValueError, match=cause):
        attempt()


def test_a_long_study_shows_its_progress(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    bl.bias_variance(Shrunk(), SINE, 7, progress=False)
    assert "/7" not in capsys.readouterr().err
    bl.bias_variance(Shrunk(), SINE, 7)
    assert "1/7" in capsys.readouterr().err


def test_ctrl_c_also_ends_the_fits_on_other_threads(monkeypatch):
    monkeypatch.setattr("core.runtime.threads.THREADS", 2)
    started, stopped, given_up = threading.Event(), threading.Event(), threading.Event()

    def fit(index):
        if index == 0:
            return started.wait(30)
        started.set()
        try:
            while not given_up.wait(0.001):
                pause()
        finally:
            stopped.set()
        return False

    def interrupted():
        with progress.running("A study", False):
            for _ in in_order(fit, 2, 1.0):
                raise KeyboardInterrupt

    try:
        with pytest.raises(KeyboardInterrupt):
            interrupted()
        assert stopped.wait(30)
    finally:
        given_up.set()


def test_a_heat_map_closes_up_the_usual_values_that_cannot_run():
    result = bl.sweep(bl.KNN(), bl.Moons(n=10), "k", second_parameter="noise", second_values=[0.1, 0.3], replicates=2)
    heat = result.plot().data[0]
    assert list(heat.x) == [str(k) for k, _ in result.values[::2]]
    assert np.array_equal(np.transpose(heat.z).ravel(), result.total)
