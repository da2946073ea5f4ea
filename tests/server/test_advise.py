"""Advice: its verdicts on the textbook cases, and its figures against independent ones."""

import numpy as np
import pytest
from scipy.stats import wilcoxon
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_score

from benchmarks.advice import applied, mean_true_error
from core.advice import Advisor
from core.advice.nearby import Change, nearby
from core.advice.race import Result, signed_rank
from core.advice.trials import Folds
from core.advice.verdict import Findings
from core.data import Moons, Points, Sine, Xor
from core.data.sample import Data
from core.models import MODELS, SVM, Linear
from core.spec import kind_of, variants
from server.api.requests import ModelRequest

MOONS, SINE = {"kind": "moons"}, {"kind": "sine", "n": 30}
QUICK = {"kind": "mlp", "training": {"epochs": 40}}
SUPERVISED = [(model, task) for model in MODELS for task in model.tasks if task != "unsupervised"]


def points(x, y, **more):
    return {"kind": "points", "x": np.asarray(x).tolist(), "y": list(y), **more}


CASES = {
    "too high a degree": (SINE, {"kind": "linear", "degree": 15}, "overfitting", "model.degree"),
    "irrelevant inputs": (MOONS | {"irrelevant": 48}, {"kind": "knn"}, "overfitting", "model.k"),
    "one neighbour": (MOONS, {"kind": "knn", "k": 1}, "overfitting", "model.k"),
    "a line on the moons": (MOONS, {"kind": "linear"}, "underfitting", "model.degree"),
    "the common class": (
        {"kind": "imbalanced", "minority": 0.05},
        {"kind": "knn", "k": 100},
        "underfitting",
        "model.k",
    ),
    "a constant": ({"kind": "line", "noise": 1}, {"kind": "linear", "degree": 0}, "underfitting", "model.degree"),
    "no activation": (MOONS, QUICK | {"activation": "linear"}, "underfitting", "model.activation"),
    "deep sigmoids": (MOONS, QUICK | {"activation": "sigmoid", "hidden": [4] * 8}, "underfitting", "model.hidden"),
    "a crushing penalty": (MOONS, QUICK | {"l2": 1}, "underfitting", "model.l2"),
    "too high a rate": (MOONS, {"kind": "adaboost", "learning_rate": 3}, "underfitting", "model.learning_rate"),
    "LDA on XOR": ({"kind": "xor"}, {"kind": "lda"}, "underfitting", "model.kind"),
    "too few points": ({"kind": "checkerboard"}, {"kind": "forest"}, "limited", "data.n"),
    "two labels": (
        MOONS | {"labels": "few", "labels_per_class": 1},
        {"kind": "knn", "k": 1},
        "limited",
        "data.labels_per_class",
    ),
    "inside a bag": (
        MOONS,
        {"kind": "bagging", "members": 5, "base": {"kind": "linear"}},
        "underfitting",
        "model.base",
    ),
}


@pytest.mark.parametrize(("data", "model", "kind", "path"), CASES.values(), ids=CASES)
def test_the_verdict_is_right_and_its_remedy_helps_on_other_draws(api, data, model, kind, path):
    body = {"data": data, "model": model}
    advice = api.ask("advise", **body)
    remedies = advice["remedies"]
    assert advice["kind"] == kind, advice
    assert any(path in remedy["set"] for remedy in remedies), advice
    errors = [remedy["error"] for remedy in remedies]
    assert [*errors, advice["error"]] == sorted([*errors, advice["error"]])
    assert mean_true_error(applied(body, remedies[0]["set"])) < mean_true_error(body)
    diagnosis = api.ask("fit", **body, grid=None)["diagnosis"]
    assert diagnosis is None or diagnosis["kind"] == kind


def test_a_model_that_fits_its_training_points_well_is_not_said_to_underfit(api):
    text = api.ask("advise", data={"kind": "spirals"}, model={"kind": "mlp"})["text"]
    assert text.startswith("More capacity helps")


def test_regress_opens_on_a_model_that_no_setting_beats(api):
    body = {"data": SINE, "model": {"kind": "linear", "degree": 3}}
    advice = api.ask("advise", **body)
    assert (advice["kind"], [remedy["set"] for remedy in advice["remedies"]]) == ("limited", [{"data.n": 120}])
    assert api.ask("fit", **body, grid=None)["diagnosis"] is None


def test_errors_on_fresh_draws_are_those_of_the_closed_form(api):
    """A constant fitted to n points errs by the variance of y, times 1 + 1/n."""
    data = {"kind": "line", "noise": 1}
    advice = api.ask("advise", data=data, model={"kind": "linear", "degree": 0})
    y = api.ask("data", data=data | {"n": 10_000})["train"]["y"]
    assert advice["error"] == pytest.approx(np.var(y), rel=0.04)
    assert advice["remedies"][0]["error"] == pytest.approx(1 + 2 / 250, rel=0.01)


def test_errors_on_own_points_are_cross_validated(api):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(10, 1))
    y = 3 * x[:, 0] + rng.normal(size=10)
    data = points(x, y.tolist(), task="regression", validation_fraction=0.3)
    expected = -cross_val_score(LinearRegression(), x, y, cv=LeaveOneOut(), scoring="neg_mean_squared_error").mean()
    assert api.ask("advise", data=data, model={"kind": "linear"})["error"] == pytest.approx(expected)


def test_test_rows_never_change_the_advice(api):
    rng = np.random.default_rng(1)
    x = rng.uniform(-1, 1, (80, 1))
    y = x[:, 0] ** 2 + rng.normal(0, 0.05, 80)
    data, model = points(x, y.tolist(), task="regression", test_fraction=0.25), {"kind": "linear"}
    y[api.ask("data", data=data)["test"]["rows"]] = 1e6
    advice = api.ask("advise", data=data, model=model)
    assert advice["remedies"][0]["set"] == {"model.degree": 2}
    assert api.ask("advise", data=data | {"y": y.tolist()}, model=model) == advice


def test_huge_errors_do_not_hide_overfitting(api):
    rng = np.random.default_rng(2)
    x = rng.lognormal(size=(60, 6))
    data = points(x, (x.sum(axis=1) + rng.normal(size=60)).tolist(), task="regression", validation_fraction=0.2)
    body = {"data": data, "model": {"kind": "linear", "degree": 3}}
    assert api.ask("advise", **body)["kind"] == api.ask("fit", **body, grid=None)["diagnosis"]["kind"] == "overfitting"


@pytest.mark.parametrize("unit", [1e-5, 1e5])
def test_an_automatic_setting_is_tried_around_the_value_that_it_chose(unit):
    x = np.linspace(0, 1, 20)
    data = Data.of(x[:, None], unit * x / x.std(), standardize=True)
    tried = [change.set["model.c"] for change in nearby(SVM(), data) if "model.c" in change.set]
    assert sorted(tried) == pytest.approx([share * unit for share in (0.1, 0.3, 0.6, 1.5, 3, 10)])


def test_another_kernel_is_tried_with_a_gamma_of_its_own():
    changes = {change.label: change.set for change in nearby(SVM(gamma=1000), Moons().splits().train)}
    assert changes["Kernel = Polynomial"] == {"model.kernel": "poly", "model.gamma": None, "model.coef0": 1}


def test_early_stopping_gets_validation_rows_in_every_fold(api):
    x = np.random.default_rng(3).normal(size=(40, 2))
    data = points(x, (x[:, 0] > 0).astype(int).tolist(), validation_fraction=0.25)
    advice = api.ask("advise", data=data, model={"kind": "mlp", "training": {"epochs": 20, "early_stopping": True}})
    assert (advice["trials"], advice["error"] < 0.25) == (10, True)


@pytest.mark.parametrize(
    ("y", "kind", "words"),
    [
        ([1, 1, 1], "chance", "every point is of one class"),
        ([1, None, 1], "limited", "every labelled point is of one class"),
        ([1, None, 0], "limited", "2 labelled points cannot show"),
    ],
)
def test_data_that_cannot_be_advised_on_gets_no_remedy(api, y, kind, words):
    advice = api.ask("advise", data=points([[0], [1], [2]], y), model={"kind": "knn", "k": 1})
    assert (advice["kind"], advice["remedies"], words in advice["text"]) == (kind, [], True)


def test_a_model_that_is_too_costly_to_try_says_so(api):
    advice = api.ask("advise", data=MOONS | {"n": 10_000}, model={"kind": "mlp", "hidden": [64, 64]})
    assert (advice["text"][:10], advice["error"], advice["remedies"], advice["tried"]) == ("Too costly", None, [], 0)


def test_with_many_inputs_the_nearest_degree_is_tried_and_not_a_far_slower_one():
    advisor = Advisor(Xor(irrelevant=10, n=600), Linear())
    assert advisor.advice().remedies[0].set == {"model.degree": 2}


def test_a_change_that_is_too_costly_to_try_is_named():
    advice = Advisor(Xor(irrelevant=48, n=10_000), Linear()).advice()
    assert (advice.remedies, advice.text.endswith("Too costly to try: Degree = 2.")) == ([], True)


def test_no_change_that_needs_too_much_memory_is_tried_however_quick_it_is(monkeypatch):
    usual = Linear.cost
    monkeypatch.setattr(Linear, "cost", lambda one, shape: usual(one, shape)._replace(memory=1e9 * (one.degree < 5)))
    assert Advisor(Sine(n=30), Linear(degree=5)).cost().memory == 0


def test_training_that_diverges_is_called_that(api):
    model = {
        "kind": "linear",
        "solver": "gradient",
        "training": {"optimizer": "sgd", "learning_rate": 10, "epochs": 20},
    }
    advice = api.ask("advise", data={"kind": "line", "n": 30}, model=model)
    assert advice["text"].startswith("Training diverges")
    assert any("model.training.learning_rate" in remedy["set"] for remedy in advice["remedies"])


def test_a_large_difference_that_the_folds_disagree_on_is_called_uncertain():
    folds = Folds(Points(task="regression", x=[[i] for i in range(10)], y=list(range(10))).splits(), 0)
    present, other = Result(np.array([30.0] + [1] * 9), 0, True, 0), Result(np.full(10, 1.1), 1, True, 0)
    change = Change(("degree",), "Degree = 1", {}, Linear())
    advice = Findings(folds, present, [(change, other)], None, 1, []).advice(None)
    assert advice.remedies == []
    assert advice.text.endswith("Degree = 1 gives 1.10, but the folds disagree too much to be sure of that.")


def test_the_forecast_of_an_svm_takes_c_in_the_unit_of_y():
    x = np.linspace(0, 4, 500)
    shapes = {unit: Data.of(x[:, None], unit * x, standardize=True).shape for unit in (1, 1e5)}
    assert SVM(c=3e5).cost(shapes[1e5]).fit == pytest.approx(SVM(c=3).cost(shapes[1]).fit)


def test_refusals_name_their_cause(api):
    assert api.refusal("advise", data={"kind": "groups"}, model={"kind": "kmeans"})[0] == "data"
    five = points(np.arange(5)[:, None], [0, 1, 0, 1, 0])
    field, message = api.refusal("advise", data=five, model={"kind": "knn", "k": 5})
    assert (field, "leave 4 points" in message) == ("model.k", True)


@pytest.mark.parametrize(("model", "task"), SUPERVISED, ids=lambda one: one if isinstance(one, str) else kind_of(one))
def test_a_change_put_in_a_request_gives_the_model_that_was_tried(model, task):
    data = (Moons if task == "classification" else Sine)(n=30).splits().train
    for variant in variants(model):
        changes = nearby(ModelRequest(model=variant).model, data)
        assert changes
        for change in changes:
            asked = ModelRequest.model_validate(applied({"model": variant}, change.set)).model
            assert asked.model_dump() == change.model.model_dump(), change.label


def test_settings_that_do_not_apply_are_not_tried():
    model = ModelRequest(model={"kind": "svm", "kernel": "linear"}).model
    tried = {change.path[0] for change in nearby(model, Moons().splits().train)}
    assert tried & {"kernel", "c", "gamma", "degree", "epsilon"} == {"kernel", "c"}


def test_the_signed_rank_statistic_is_scipys():
    gains = np.random.default_rng(4).integers(-3, 6, 20).astype(float)
    expected = wilcoxon(gains, alternative="greater", method="asymptotic").zstatistic
    assert signed_rank(gains) == pytest.approx(expected)
