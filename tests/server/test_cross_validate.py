"""Cross-validation, against scikit-learn and small cases that can be worked by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core.data.sample import NO_LABEL, Data
from core.studies.cross_validation import dealt

MOONS = {"kind": "moons", "n": 30}


def line_of(x, y, task="classification"):
    return {"kind": "points", "task": task, "x": [[value] for value in x], "y": y}


@pytest.mark.parametrize("folds", [2, 7, 40])
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_each_fold_scales_by_its_own_training_rows_as_a_pipeline_does(api, task, folds):
    x = np.random.default_rng(3).standard_t(2, size=(40, 2)) * [1, 1000]
    y = np.sin(x[:, 0]) + x[:, 1] / 1000
    if task == "classification":
        y, model, scoring = 1 * (y > 0), {"kind": "knn", "k": 3}, "accuracy"
    else:
        model, scoring = {"kind": "linear", "l2": 0.5}, "neg_mean_squared_error"
    data = {"kind": "points", "task": task, "x": x.tolist(), "y": y.tolist()}
    answer = api.ask("cross-validate", data=data, model=model, folds=folds)
    expected = []
    for fold in answer["folds"]:
        train = np.setdiff1d(range(40), fold["test_rows"])
        peer = Ridge(0.5 * len(train)) if task == "regression" else KNeighborsClassifier(3)
        split = [(train, fold["test_rows"])]
        (score,) = cross_val_score(make_pipeline(StandardScaler(), peer), x, y, cv=split, scoring=scoring)
        expected.append((task == "classification") - score)
    assert [fold["error"] for fold in answer["folds"]] == pytest.approx(expected)
    assert answer["error"] == pytest.approx(np.mean(expected))
    assert answer["standard_error"] == pytest.approx(np.std(expected, ddof=1) / folds**0.5)


@given(st.lists(st.integers(NO_LABEL, 3), min_size=2, max_size=60), st.integers(2, 12), st.integers(0, 99))
def test_folds_share_out_the_labelled_rows_and_each_class_evenly(labels, folds, seed):
    data = Data.of(np.zeros((len(labels), 1)), labels, 4, partly_labelled=True)
    tests = dealt(data, folds, seed)
    assert sorted(np.concatenate(tests)) == np.flatnonzero(data.labelled).tolist()
    counts = np.array([np.bincount(data.y[test], minlength=4) for test in tests])
    assert np.ptp(counts, axis=0).max() <= 1
    assert np.ptp(counts.sum(axis=1)) <= 1
    assert len(tests[0]) == counts.sum(axis=1).max()


def test_one_point_folds_pool_their_predictions_for_r_squared(api):
    data = line_of([0, 1, 2, 3], [0, 1, 1, 3], "regression")
    answer = api.ask("cross-validate", data=data, model={"kind": "linear"}, folds=4)
    assert (answer["error"], answer["r_squared"]) == pytest.approx((0.7426, 0.3746), abs=5e-5)


def test_a_class_missing_from_a_fold_runs_with_a_warning(api):
    data = line_of([0, 1, 2, 5, 10, 11, 12], [0, 0, 0, 1, 2, 2, 2])
    answer = api.ask("cross-validate", data=data, model={"kind": "knn", "k": 1}, folds=3)
    assert answer["error"] == pytest.approx(1 / 9)
    assert answer["warnings"][0].startswith('Class "1" is rare')


def test_an_estimate_from_positive_points_alone_says_so(api):
    answer = api.ask("cross-validate", data=MOONS | {"n": 100, "labels": "positive"}, model={"kind": "tree"})
    assert "of one class, so the estimate" in answer["warnings"][0]


def test_copies_of_a_tested_point_are_never_trained_on(api):
    """With exact copies in the training folds, one neighbour would get every random label right."""
    data = {"kind": "random_labels", "n": 200, "augment": {"copies": 3, "jitter": 0}}
    answer = api.ask("cross-validate", data=data, model={"kind": "knn", "k": 1})
    assert answer["error"] == pytest.approx(0.5, abs=0.12)
    assert sorted(row for fold in answer["folds"] for row in fold["test_rows"]) == list(range(200))


def test_the_estimate_stands_beside_the_true_error_of_the_whole_fit(api):
    request = {"data": MOONS, "model": {"kind": "forest", "trees": 5}, "seed": 4}
    frames = api.stream("cross-validate", **request)
    assert [len(frame["folds"]) for frame in frames] == [1, 2, 3, 4, 5]
    assert frames[-1] == api.ask("cross-validate", **request)
    assert frames[-1]["true_error"] == api.ask("fit", **request, grid=None)["metrics"]["true"]["error"]


def test_any_fold_can_be_drawn_as_the_model_of_its_training_rows(api):
    x, y, grid = list(range(12)), [v**2 % 7 for v in range(12)], {"size": 6, "x": [0, 11]}
    request = {"data": line_of(x, y, "regression"), "model": {"kind": "linear", "degree": 2}, "folds": 12, "grid": grid}
    whole = api.ask("cross-validate", **request)["folds"]
    assert [fold["grid"] is not None for fold in whole] == [True] * 10 + [False] * 2
    (last,) = api.ask("cross-validate", **request, only=[11])["folds"]
    assert last | {"grid": None} == whole[11]
    kept = np.setdiff1d(x, last["test_rows"])
    assert last["grid"]["value"] == pytest.approx(np.polyval(np.polyfit(kept, np.take(y, kept), 2), last["grid"]["x"]))


def test_folds_that_diverge_are_counted(api):
    model = {"kind": "linear", "solver": "gradient", "training": {"optimizer": "sgd", "learning_rate": 100}}
    answer = api.ask("cross-validate", data={"kind": "line", "n": 30}, model=model)
    assert (answer["status"], answer["diverged"], len(answer["folds"])) == ("diverged", 5, 5)


@pytest.mark.parametrize(
    ("more", "field", "words"),
    [
        ({"folds": 31}, "folds", "The limit is 30"),
        ({"folds": 31, "data": MOONS | {"augment": {"copies": 2}}}, "folds", "The limit is 30"),
        ({"folds": 3, "data": line_of(range(6), [0, 1] * 3)}, "model.k", "the limit is 4"),
        ({"folds": 3, "data": line_of(range(4), [0, None, None, 1])}, "folds", "The limit is 2"),
        ({"data": MOONS | {"n": 1}}, "data", "at least 2"),
        ({"only": [5]}, "only", "from 0 to 4"),
        ({"folds": 5000, "data": MOONS | {"n": 5000}, "model": {"kind": "mlp"}}, "folds", "folds would fit"),
    ],
)
def test_refusals_name_the_cause_and_what_would_fit(api, more, field, words):
    blamed, message = api.refusal("cross-validate/stream", **{"data": MOONS, "model": {"kind": "knn", "k": 5}} | more)
    assert blamed == field
    assert words in message
