"""Sweeps, against theory, scikit-learn and the studies that they are made of."""

import numpy as np
import pytest
from sklearn.model_selection import validation_curve
from sklearn.neighbors import KNeighborsRegressor

from core.data import DATASETS, Points
from core.models import MODELS
from core.runtime import threads
from core.studies.draws import Draws
from core.studies.settings import numeric_settings

TERMS = ["total", "noise", "bias", "variance"]
MOONS = {"kind": "moons", "n": 40}
X = np.random.default_rng(0).normal(size=(60, 2))
Y = X[:, 0] + np.random.default_rng(1).normal(size=60)
OWN = {"kind": "points", "task": "regression", "x": X.tolist(), "y": Y.tolist(), "standardize": False}


def column(answer, name):
    return [row[name] for row in answer["rows"]]


def test_the_variance_of_knn_is_the_noise_over_k(api):
    data, ks = {"kind": "line", "n": 1000, "noise": 0.5}, [1, 2, 5, 10]
    answer = api.ask("sweep", data=data, model={"kind": "knn"}, parameter="model.k", values=ks, replicates=30)
    assert column(answer, "value") == ks
    assert column(answer, "variance") == pytest.approx([0.25 / k for k in ks], rel=0.06)
    # A point is one of its own k neighbours.
    assert column(answer, "train_error") == pytest.approx([0.25 * (1 - 1 / k) for k in ks], rel=0.04)
    assert answer["best"] == 3


def test_the_learning_curve_of_a_mean(api):
    """A constant fitted to n noiseless points of a sine has bias 1/2, and variance 1/2n."""
    data, model, sizes = {"kind": "sine", "noise": 0}, {"kind": "linear", "degree": 0}, [1, 2, 8]
    answer = api.ask("sweep", data=data, model=model, parameter="data.n", values=sizes, replicates=500)
    for n, row in zip(sizes, answer["rows"], strict=True):
        for name, expected in {"bias": 0.5, "variance": 0.5 / n, "train_error": 0.5 - 0.5 / n}.items():
            assert abs(row[name] - expected) < 3.5 * row["standard_error"][name] + 1e-3 < 0.1


def test_errors_on_own_points_are_those_of_validation_curve(api):
    draws, ks = Draws.of(Points(**OWN), 0, False), [1, 3, 7]
    counts = [draws.data(index).weights.astype(int) for index in range(6)]
    splits = [(np.arange(60).repeat(count), np.flatnonzero(count == 0)) for count in counts]
    scoring = "neg_mean_squared_error"
    train, held_out = validation_curve(
        KNeighborsRegressor(), X, Y, param_name="n_neighbors", param_range=ks, cv=splits, scoring=scoring
    )
    answer = api.ask("sweep", data=OWN, model={"kind": "knn"}, parameter="model.k", values=ks, replicates=6)
    assert column(answer, "train_error") == pytest.approx(-train.mean(axis=1))
    assert column(answer, "validation_error") == pytest.approx(-held_out.mean(axis=1))
    errors = [row["standard_error"]["validation_error"] for row in answer["rows"]]
    assert errors == pytest.approx(held_out.std(axis=1, ddof=1) / 6**0.5)


@pytest.mark.parametrize(
    ("parameter", "values", "edit"),
    [
        ("model.hidden.1", [2, 3], {"model": {"kind": "mlp", "hidden": [2, 3], "training": {"epochs": 3}}}),
        ("model.training.epochs", [2, 1], {"model": {"kind": "mlp", "hidden": [2, 2], "training": {"epochs": 1}}}),
        ("data.noise", [0.1, 0.5], {"data": MOONS | {"noise": 0.5}}),
        ("data.irrelevant", [0, 3], {"data": MOONS | {"irrelevant": 3}}),
    ],
)
@pytest.mark.parametrize("loss", ["zero_one", "brier"])
def test_a_row_is_the_bias_variance_study_at_its_value(api, parameter, values, edit, loss):
    model = {"kind": "mlp", "hidden": [2, 2], "training": {"epochs": 3}}
    request = {"data": MOONS, "model": model, "replicates": 4, "seed": 5, "loss": loss}
    row = api.ask("sweep", **request, parameter=parameter, values=values)["rows"][1]
    study = api.ask("bias-variance", **request | edit, grid=None)
    assert [row[term] for term in TERMS] == [study[term] for term in TERMS]


def test_two_settings_run_every_pair(api):
    request = {"data": MOONS, "replicates": 3, "parameter": "model.c", "values": [0.1, 10]}
    both = api.ask("sweep", **request, model={"kind": "svm"}, second_parameter="model.gamma", second_values=[1, 5, 9])
    assert column(both, "second_value") == [1, 5, 9] * 2
    alone = api.ask("sweep", **request, model={"kind": "svm", "gamma": 5})
    assert column(both, "total")[1::3] == column(alone, "total")


def test_double_descent_peaks_where_weights_equal_points(api):
    data, model = {"kind": "saddle", "n": 20}, {"kind": "linear", "features": "random"}
    answer = api.ask("sweep", data=data, model=model, parameter="model.ramps")
    totals = column(answer, "total")
    assert abs(answer["values"][np.argmax(totals)] - 19) <= 4
    assert max(totals) > 10 * max(totals[0], totals[-1])


def test_a_stream_shows_every_value_early_and_ends_with_the_answer(api, monkeypatch):
    request = {"data": MOONS, "model": {"kind": "tree"}, "values": [1, 2, None], "replicates": 9}
    frames = api.stream("sweep", **request)
    assert [frame["fits"] for frame in frames] == [2, 4, 6, 13, 20, 27]
    assert column(frames[2], "replicates") == [2, 2, 2]
    monkeypatch.setattr(threads, "THREADS", 1)
    assert frames[-1] == api.ask("sweep", **request)


def test_the_usual_values_are_those_that_can_run(api):
    answer = api.ask("sweep", data=MOONS, model={"kind": "knn"}, replicates=2)
    assert (answer["parameter"], answer["values"][0], answer["values"][-1]) == ("model.k", 1, 40)


@pytest.mark.parametrize("kind", [*MODELS, *(kind for kind in DATASETS if kind.inputs)], ids=lambda kind: kind.__name__)
def test_the_usual_values_of_every_setting_are_in_its_range(kind):
    for setting in numeric_settings(kind(), "root"):
        low, high = setting.within
        values = setting.spanning(11, 30)
        assert 2 <= len(values) <= 20, setting.name
        assert low <= values[0] < values[-1] <= high, setting.name


def test_usual_pairs_that_cannot_run_are_left_out(api):
    request = {"model": {"kind": "knn"}, "parameter": "model.k", "second_parameter": "data.n", "replicates": 2}
    answer = api.ask("sweep", data={"kind": "line"}, second_values=[10, 50], **request)
    pairs = list(zip(column(answer, "value"), column(answer, "second_value"), strict=True))
    assert pairs == [(k, n) for k in answer["values"] for n in (10, 50) if k <= n]
    assert 10 < answer["values"][-1] <= 50


def test_the_best_mark_never_looks_at_test_rows(api):
    request = {"model": {"kind": "knn"}, "values": [1, 10], "replicates": 5}
    # These test rows favour k = 1: they are the training rows.
    leaky = OWN | {"test": {"x": OWN["x"], "y": OWN["y"]}}
    answer, plain = api.ask("sweep", data=leaky, **request), api.ask("sweep", data=OWN, **request)
    assert np.argmin(column(answer, "total")) == 0
    assert answer["best"] == plain["best"] == 1
    assert api.ask("sweep", data=leaky, sealed=True, **request) == plain


def test_a_learning_curve_on_own_points_ends_at_the_bootstrap(api):
    request = {"data": OWN, "model": {"kind": "linear"}, "replicates": 20}
    few, all_ = api.ask("sweep", **request, parameter="data.n", values=[5, 60])["rows"]
    assert all_["total"] == api.ask("bias-variance", **request, grid=None)["total"] < few["total"]


def test_replicates_that_diverge_are_counted(api):
    model = {"kind": "linear", "solver": "gradient", "training": {"optimizer": "sgd", "epochs": 20}}
    rates = {"parameter": "model.training.learning_rate", "values": [0.01, 100]}
    answer = api.ask("sweep", data={"kind": "line", "n": 30}, model=model, replicates=4, **rates)
    assert (column(answer, "diverged"), column(answer, "replicates")) == ([0, 4], [4, 4])
    assert answer["warnings"][0].startswith("4 of 8 fits diverged")


def test_a_setting_that_does_not_apply_is_pointed_out(api):
    model = {"kind": "svm", "kernel": "linear"}
    answer = api.ask("sweep", data=MOONS, model=model, parameter="model.gamma", values=[1, 2], replicates=2)
    assert "same errors" in answer["warnings"][0]


@pytest.mark.parametrize(
    ("more", "field", "words"),
    [
        ({"parameter": "model.weights"}, "parameter", "model.k"),
        ({"parameter": "model.k.0"}, "parameter", "no numeric setting"),
        ({"parameter": ""}, "parameter", "no numeric setting"),
        ({"parameter": "model.hidden.2", "model": {"kind": "mlp"}}, "parameter", "model.hidden.1"),
        ({"values": [1, 0]}, "values.1", "from 1 to 10000"),
        ({"values": [1.5]}, "values.0", "whole numbers"),
        ({"values": [None]}, "values.0", "whole numbers"),
        ({"values": [1, 41]}, "values.1", "the limit is 40"),
        ({"parameter": "data.n", "values": [10, 4]}, "values.1", "the limit is 4"),
        ({"parameter": "data.n", "values": [61], "data": OWN}, "values.0", "from 1 to 60"),
        ({"parameter": "model.k", "second_parameter": "model.k"}, "second_parameter", "differ"),
        ({"second_values": [1]}, "second_parameter", "Name the setting"),
        ({"values": [1] * 31, "second_parameter": "data.n", "second_values": [9] * 30}, "second_values", "900"),
        ({"replicates": 10_000, "model": {"kind": "mlp"}}, "replicates", "replicates would fit"),
    ],
)
def test_refusals_name_the_cause_and_what_would_fit(api, more, field, words):
    blamed, message = api.refusal("sweep/stream", **{"data": MOONS, "model": {"kind": "knn"}} | more)
    assert blamed == field
    assert words in message


def test_a_sweep_has_no_negative_square_and_bounds_a_bias_that_it_cannot_tell(api):
    request = {"data": {"kind": "sine", "n": 30}, "model": {"kind": "linear"}, "values": list(range(16))}
    rows = api.ask("sweep", **request)["rows"]
    assert min(row["bias"] for row in rows) == 0
    assert [row["bias_bound"] is None for row in (rows[1], rows[3], rows[15])] == [True, True, False]


@pytest.mark.parametrize("name", ["c", "epsilon"])
def test_the_usual_values_surround_an_automatic_one_in_any_unit(api, name):
    data = {"kind": "points", "task": "regression", "x": [[i] for i in range(20)], "y": [1e5 * i for i in range(20)]}
    automatic = api.ask("fit", data=data, model={"kind": "svm"}, grid=None)["details"]["automatic"][name]
    values = api.ask("sweep", data=data, model={"kind": "svm"}, parameter=f"model.{name}", replicates=2)["values"]
    assert values[1] / 5 < automatic < values[-2]
