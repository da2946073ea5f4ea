"""A model on its defaults suits data in any unit, with many inputs, and with fine detail."""

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import Lasso, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from core.data import Bumpy, Moons, Sine, Spirals
from core.data.sample import NO_LABEL, Data
from core.models import MLP, MODELS, SVM, Bagging, GaussianProcess, LabelSpreading, Linear, SelfTraining, Voting
from core.models.widths import DOUBLINGS, _leave_one_out_errors

DESCENDING = Linear(solver="gradient")
INNER = [Linear(), DESCENDING, SVM(), SVM(kernel="linear"), SVM(kernel="poly"), MLP(), GaussianProcess()]
EVERY = [model() for model in MODELS] + [DESCENDING, SVM(kernel="linear"), LabelSpreading(graph="rbf")]
EVERY += [Bagging(base=model, members=3) for model in INNER] + [Voting(models=(model, SVM())) for model in INNER]


def takes(model, task):
    inner = getattr(model, "models", None) or [getattr(model, "base", model)]
    return all(task in one.tasks for one in (model, *inner))


@pytest.mark.parametrize(("unit", "offset"), [(1e5, 3e6), (1e-6, -2e-5)])
@pytest.mark.parametrize(
    ("model", "task"),
    [
        pytest.param(model, task, id=f"{number}-{model.kind}-{task}")
        for number, model in enumerate(EVERY)
        for task in model.tasks
        if takes(model, task)
    ],
)
def test_no_default_fit_depends_on_a_unit_or_an_offset(model, task, unit, offset):
    random = np.random.default_rng(0)
    x = random.normal(size=(80, 3))
    y = np.sin(2 * x[:, 0]) + x[:, 1] + 0.3 * random.normal(size=80)

    def fitted_at(x, y):
        if task == "unsupervised":
            return model.fit(Data.unlabelled(x, standardize=True)).scores(x).values
        return model.fit(Data.of(x, y, 2 * (task == "classification"), standardize=True)).scores(x).values

    moved = x * [unit, 1 / unit, 7] + [offset, 0, 2020]
    if task == "regression":
        plain, other = fitted_at(x, y), (fitted_at(moved, unit * y + offset) - offset) / unit
    else:
        plain, other = fitted_at(x, 1 * (y > 0)), fitted_at(moved, 1 * (y > 0))
    np.testing.assert_allclose(other, plain, atol=0.01 if "svm" in model.model_dump_json() else 1e-5)


@pytest.mark.parametrize("unit", [1e5, 0.01])
@pytest.mark.parametrize(("model", "miss"), [(SVM(), 0.8), (DESCENDING, 0.001)], ids=["svm", "gradient"])
def test_a_line_is_followed_in_any_unit(model, miss, unit):
    x = np.arange(1.0, 7)[:, None]
    predicted = model.fit(Data.of(x, unit * x[:, 0], standardize=True)).predict(x)
    np.testing.assert_allclose(predicted / unit, x[:, 0], atol=miss)


def test_values_that_are_given_stay_in_the_unit_of_y():
    random = np.random.default_rng(1)
    x = random.normal(size=(60, 2))
    y = 500 + 40 * x[:, 0] + 3 * x[:, 1] + 5 * random.normal(size=60)
    data, settings = Data.of(x, y, standardize=True), {"gamma": 0.7, "epsilon": 4}
    theirs = make_pipeline(StandardScaler(), SVR(C=10, **settings)).fit(x, y).predict(x)
    np.testing.assert_allclose(SVM(c=10, **settings).fit(data).predict(x), theirs, atol=0.01)

    theirs = make_pipeline(StandardScaler(), Lasso(alpha=2)).fit(x, y).predict(x)
    *_, last = Linear(solver="gradient", l1=4, training={"schedule": "cosine"}).steps(data)
    np.testing.assert_allclose(last.predict(x), theirs, atol=0.1)
    assert last.step.history.train[-1] == pytest.approx(np.mean((last.predict(x) - y) ** 2))


def wide(seed):
    random = np.random.default_rng(seed)
    y = np.arange(150) % 2
    return random.normal(size=(150, 30)) + 0.7 * y[:, None], y


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(SVM(), SVC()), (Linear(), LogisticRegression()), (LabelSpreading(graph="rbf"), None), (Voting(), None)],
    ids=["svm", "linear", "label_spreading", "voting"],
)
def test_thirty_inputs_are_learned(ours, theirs):
    (x, y), (new, answers) = wide(0), wide(1)
    predicted = ours.fit(Data.of(x, y, 2, standardize=True)).predict(new)
    assert np.mean(predicted != answers) < 0.12
    if theirs:
        assert np.mean(predicted != make_pipeline(StandardScaler(), theirs).fit(x, y).predict(new)) < 0.02


def test_a_gaussian_process_learns_from_many_inputs():
    x = np.random.default_rng(0).normal(size=(400, 12))
    y = x[:, :6].sum(axis=1)
    predicted = GaussianProcess().fit(Data.of(x[:300], y[:300], standardize=True)).predict(x[300:])
    assert np.mean((predicted - y[300:]) ** 2) < 0.1 * y.var()


def true_error(fitted, dataset):
    truth = dataset.distribution()
    return truth.true_error(fitted.predict(truth.probes.x))


@pytest.mark.parametrize(
    ("model", "dataset", "most"),
    [
        (SVM(), Spirals, 0.03),
        (SVM(), Bumpy, 0.05),
        (GaussianProcess(), Bumpy, 0.05),
        (MLP(), Bumpy, 0.06),  # A line gets 0.2, and the noise alone 0.04.
        (MLP(), Sine, 0.047),
    ],
)
def test_a_model_works_as_it_is_first_chosen(model, dataset, most):
    draws = [dataset(seed=seed) for seed in range(10)]
    assert np.mean([true_error(model.fit(draw.splits().train), draw) for draw in draws]) < most


@pytest.mark.parametrize("model", [LabelSpreading(), SelfTraining()], ids=["label_spreading", "self_training"])
def test_unlabelled_moons_help(model):
    gains = []
    for draw in (Moons(labels="few", seed=seed) for seed in range(12)):
        train = draw.splits().train
        gains.append(true_error(model.naive(train, 0).fitted, draw) - true_error(model.fit(train), draw))
    assert np.mean(gains) > 0.015


def test_self_training_starts_from_two_labels():
    train = Moons(labels="few", labels_per_class=1).splits().train
    assert np.count_nonzero(train.y != NO_LABEL) == 2
    assert SelfTraining().fit(train).details().self_labelled > 100


@pytest.mark.parametrize(
    "model", [SVM(), SVM(kernel="poly"), Linear(), MLP(), GaussianProcess(), LabelSpreading(graph="rbf", alpha=None)]
)
def test_the_values_chosen_are_shown_and_give_the_same_fit(model):
    x, y = wide(0)
    data = Data.of(x, y, 2, True) if "classification" in model.tasks else Data.of(x, 50 * x[:, 0], 0, True)
    fitted = model.fit(data)
    chosen = fitted.details().automatic
    written_out = model.model_validate(model.model_dump() | chosen)
    assert chosen
    assert model.resolved(data) == written_out
    assert written_out.fit(data).details().automatic == {}
    np.testing.assert_allclose(written_out.fit(data).scores(x).values, fitted.scores(x).values)


def test_left_out_errors_are_those_of_the_kernel_weighted_mean():
    random = np.random.default_rng(0)
    x, y = random.uniform(size=(40, 2)), random.normal(size=40)
    squares = ((x[:, None] - x) ** 2).sum(axis=2) + np.diag(np.full(40, np.inf))
    kernels = [np.exp(-0.3 * 2**doublings * squares) for doublings in range(DOUBLINGS + 1)]
    expected = [(kernel @ y / kernel.sum(axis=1) - y) ** 2 for kernel in kernels]
    np.testing.assert_allclose(_leave_one_out_errors(x, y, np.ones(40), False, 0.3).T, expected, rtol=1e-8)


def has_no_optimum(x, y, classes):
    """By a linear program: do some weights widen a point's lead over another class, and narrow none?"""
    rows, eye = np.column_stack([x, np.ones(len(x))]), np.eye(classes)
    leads = np.array(
        [np.kron(eye[own] - eye[k], row) for row, own in zip(rows, y, strict=True) for k in range(classes)]
    )
    return -linprog(-leads.sum(axis=0), -leads, np.zeros(len(leads)), bounds=(-1, 1)).fun > 1e-5


def test_separation_is_warned_of_just_where_there_is_no_optimum():
    random, kinds = np.random.default_rng(0), set()
    for _ in range(150):
        classes, inputs = random.integers(2, 5), random.integers(1, 4)
        y = np.arange(random.integers(12, 60)) % classes
        x = np.round(random.normal(size=(len(y), inputs)) + 2 * random.normal(size=(classes, inputs))[y], 1)
        warnings = [warning for warning in Linear().fit(Data.of(x, y, classes)).step.warnings if "separable" in warning]
        assert bool(warnings) == has_no_optimum(x, y, classes)
        kinds.add(warnings[0].split()[0] if warnings else None)
    assert kinds == {None, "Some", "The"}


@pytest.mark.parametrize("model", [Linear(), Linear(multiclass="one_vs_rest"), Linear(loss="hinge")])
def test_one_separable_class_of_three_is_warned_of(model):
    data = Data.of([[1], [2], [7], [8], [9], [10]], [0, 0, 1, 2, 1, 2], 3, standardize=True)
    (warning,) = model.fit(data).step.warnings
    assert "separable" in warning
