"""Small inputs that are easy to get wrong, each with its right answer."""

import math

import numpy as np
import pytest

from core.models import MODELS
from core.spec import kind_of

CLASSIFIERS = [kind_of(model) for model in MODELS if "classification" in model.tasks]
BOTH_WAYS = pytest.mark.parametrize("standardize", [True, False])


def test_a_solver_that_could_run_for_ever(api):
    x, y, model = (
        [1000, 2000, 3000, 4000, 5000, 6000],
        [0, 0, 1, 0, 1, 1],
        {"kind": "svm", "kernel": "linear", "c": 1000},
    )
    assert api.fit_points(x, y, model)["query"]["prediction"] == [0, 0, 0, 1, 1, 1]
    unscaled = api.fit_points(x, y, model, standardize=False)
    assert unscaled["status"] == "not_converged"
    assert "not converged" in unscaled["warnings"][0]


@pytest.mark.parametrize("x", [[0, 1, 2, 3], [0, 1, 1, 2]])
def test_no_such_margin(api, x):
    answer = api.fit_points(x, [0, 1, 0, 1], {"kind": "svm", "kernel": "linear", "margin": "hard"})
    assert "cannot be separated" in answer["warnings"][0]
    assert answer["query"]["prediction"][::3] == [0, 1]


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_every_cell_is_shaded_as_it_is_predicted(api, kind):
    x, y = [2, 2.5, 3, 7, 7.5, 8], [0, 0, 0, 1, 1, 1]
    grid = api.fit_points(x, y, {"kind": kind}, grid={"size": 16})["grid"]
    assert api.fit_points(x, y, {"kind": kind}, grid["x"])["query"]["prediction"] == grid["class_index"]
    if grid["probability"]:
        assert np.argmax(grid["probability"], axis=0).tolist() == grid["class_index"]


def test_two_points_are_parted_half_way(api):
    assert api.fit_points([2, 7], [0, 1], {"kind": "svm", "kernel": "linear"}, [4.4, 4.6])["query"]["prediction"] == [
        0,
        1,
    ]


def test_a_perfect_weak_learner(api):
    answer = api.fit_points([1, 2, 8, 9], [0, 0, 1, 1], {"kind": "adaboost"})
    assert (answer["details"]["members"], answer["metrics"]["train"]["error"]) == (1, 0)
    assert 0 < answer["details"]["weights"][0] < 100


def test_a_useless_weak_learner(api):
    answer = api.fit_points([[1, 1], [4, 4], [1, 4], [4, 1]], [0, 0, 1, 1], {"kind": "adaboost"})
    assert answer["details"]["members"] == 0
    assert answer["warnings"][0].startswith("No stump beats chance")
    four = api.fit_points([[1, 1], [4, 4], [1, 4], [4, 1]], [0, 1, 2, 3], {"kind": "adaboost"})
    assert four["details"]["weights"][0] == pytest.approx(math.log(3))


@pytest.mark.parametrize("model", [{"kind": "bagging", "members": 200}, {"kind": "forest", "trees": 200}])
def test_a_class_missing_from_a_resample(api, model):
    (probability,) = api.fit_points([0, 1, 5, 9, 10], list("aabcc"), model, [5])["query"]["probability"]
    assert len(probability) == 3
    assert probability[1] == pytest.approx(1 - 0.8**5, abs=0.07)


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_one_class_only(api, kind):
    answer = api.fit_points([[0, 0], [1, 1]], ["a", "a"], {"kind": kind}, [[9, 9]], grid={"size": 4, "lines": True})
    assert answer["query"]["prediction"] == ["a"]
    assert "one class" in answer["warnings"][0]


@BOTH_WAYS
def test_zero_distance(api, standardize):
    model = {"kind": "knn", "k": 3, "weights": "distance"}
    assert api.fit_points([2, 2, 6], [10, 20, 90], model, [2], "regression", standardize)["query"]["prediction"] == [15]


def test_a_tied_vote_goes_to_the_nearest(api):
    assert api.fit_points([0, 10], ["b", "a"], {"kind": "knn", "k": 2}, [1, 9])["query"]["prediction"] == ["b", "a"]


@BOTH_WAYS
@pytest.mark.parametrize("model", [{}, {"degree": 2}, {"l2": 1e-12}, {"l1": 1e-9}])
def test_a_large_offset(api, standardize, model):
    x = [1700000000 + i for i in range(5)]
    answer = api.fit_points(x[:4], [1, 3, 5, 7], {"kind": "linear", **model}, x[4:], "regression", standardize)
    assert answer["query"]["prediction"] == pytest.approx([9], abs=1e-5)
    assert answer["warnings"] == []


@BOTH_WAYS
def test_ill_conditioned_features(api, standardize):
    x, y = list(range(2020, 2027)), [81, 16, 1, 0, 1, 16, 81]
    answer = api.fit_points(x, y, {"kind": "linear", "degree": 4}, [2027], "regression", standardize)
    assert answer["query"]["prediction"] == pytest.approx([256], abs=1e-6)


@BOTH_WAYS
def test_more_weights_than_points(api, standardize):
    y = [3, -1, 4, 1, 5]
    answer = api.fit_points([1, 2, 3, 4, 5], y, {"kind": "linear", "degree": 9}, None, "regression", standardize)
    assert answer["query"]["prediction"] == pytest.approx(y, abs=1e-6)
    assert "singular" in answer["warnings"][0]


@BOTH_WAYS
@pytest.mark.parametrize("kind", ["tree", "adaboost", "gradient_boosting"])
def test_neighbouring_floats(api, kind, standardize):
    answer = api.fit_points([0.3, 0.30000000000000004], [0, 1], {"kind": kind}, standardize=standardize)
    assert answer["query"]["prediction"] == [0, 1]


@pytest.mark.parametrize("rate", [1, 100])
def test_divergence(api, rate):
    model = {"kind": "linear", "solver": "gradient", "training": {"optimizer": "sgd", "learning_rate": rate}}
    answer = api.fit_points([1, 2, 3], [2, 4, 6], model, None, "regression", False)
    assert answer["status"] == "diverged"
    assert "smaller learning rate" in answer["warnings"][0]
    losses = answer["history"]["train"]
    assert losses[0] == pytest.approx(56 / 3)
    assert losses == sorted(losses)
    assert losses[-1] == pytest.approx(answer["metrics"]["train"]["error"])


@pytest.mark.parametrize("y", [[0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 2, 2]])
@pytest.mark.parametrize("degree", [1, 6])
def test_no_finite_optimum(api, y, degree):
    answer = api.fit_points([0, 1, 2, 3, 4, 5], y, {"kind": "linear", "degree": degree})
    assert (answer["status"], answer["query"]["prediction"]) == ("done", y)
    assert "separable" in answer["warnings"][-1]
    assert np.abs(answer["details"]["weights"]).max() < 1000


def test_labels_come_back_as_given(api):
    labels = ["<b>a</b>", "%{x}", "=1+1", '"); exit() #', 3, 40, "40"]
    answer = api.fit_points(list(range(7)), labels, {"kind": "knn", "k": 1})
    assert answer["query"]["prediction"] == labels
    assert answer["classes"][:2] == [3, 40]


def test_uneven_axes(api):
    grid = api.fit_points([[0, 0.001], [900000, 0.002]], [0, 1], {"kind": "knn", "k": 1}, grid={"size": 8})["grid"]
    assert grid["area"] == {"x": pytest.approx([-72000, 972000]), "y": pytest.approx([0.00092, 0.00208])}
    assert np.shape(grid["class_index"]) == (8, 8)
    assert (grid["class_index"][0][-2], grid["class_index"][-1][1]) == (0, 1)
