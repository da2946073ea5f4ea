"""Any object with `fit` and `predict`, held to the contract."""

import threading
import time

import numpy as np
import pandas as pd
import pytest
from sklearn import compose, ensemble, linear_model, neighbors, pipeline, tree

from core.data import Blobs, Moons, Sine
from core.data.table import Table
from core.models import KNN, Linear
from core.models.adapter import BadPrediction, adapt
from core.studies.bias_variance import BiasVariance
from core.studies.comparison import Comparison
from core.studies.cross_validation import CrossValidation
from core.studies.sweep import Sweep
from core.studies.sweep_plan import Axis

MOONS = Moons(n=30)
X, Y = MOONS.sample()
STUDIES = {
    "replicate 3 of 6": lambda model: BiasVariance(MOONS, model, 6).result(),
    "fold 3 of 5": lambda model: list(CrossValidation(MOONS, model).folds()),
    "replicate 3 of 6, of Spy on Moons": lambda model: Comparison([MOONS], [model], 6).result(),
    "replicate 1 of 3, at data.n = 20": lambda model: Sweep(MOONS, model, [Axis("data.n", [10, 20])], 3).result(),
}


def spy(on_fit=lambda X, y: None, answer=lambda X: np.zeros(len(X), int)):
    class Spy:
        def fit(self, X, y):
            on_fit(X, y)

        def predict(self, X):
            return answer(X)

    return Spy()


def terms(data, model, **options):
    result = BiasVariance(data, adapt(model, options.pop("reads", "predict")), 6, **options).result()
    return result.total, result.bias, result.variance


@pytest.mark.parametrize("data", [MOONS, Table(X, Y, standardize=False)], ids=["draws", "resamples"])
def test_the_same_method_has_the_same_terms(data):
    theirs = neighbors.KNeighborsClassifier(3)
    assert terms(data, theirs) == pytest.approx(terms(data, KNN(k=3)))
    assert terms(data, theirs, loss="brier", reads="predict_proba") == pytest.approx(
        terms(data, KNN(k=3), loss="brier")
    )
    assert not hasattr(theirs, "classes_")


def test_values_and_missing_classes():
    assert terms(Sine(n=9), linear_model.LinearRegression()) == pytest.approx(terms(Sine(n=9), Linear()))
    few = Blobs(n=3, classes=5)
    assert terms(few, neighbors.KNeighborsClassifier(1), reads="both") == pytest.approx(terms(few, KNN(k=1)))


def test_a_random_estimator_follows_the_seed_and_forgets_an_earlier_fit():
    def forest():
        return pipeline.make_pipeline(ensemble.RandomForestClassifier(2, warm_start=True))

    assert terms(MOONS, forest().fit(X, 1 - Y)) == terms(MOONS, forest())


def test_an_estimators_own_seed_is_kept_and_its_parameters_are_checked():
    def predictions(seed, **fixed):
        return adapt(tree.ExtraTreeRegressor(**fixed)).fit(X, X[:, 0], seed=seed).predict(X + 0.3).tolist()

    assert predictions(0) == predictions(0) != predictions(1)
    assert predictions(0, random_state=5) == predictions(1, random_state=5)
    with pytest.raises(ValueError, match="'max_depth' parameter"):
        Sweep(MOONS, adapt(tree.DecisionTreeClassifier()), [Axis("model.max_depth", [2, -1])]).result()


def test_it_cannot_change_the_points():
    def spoil(X, y=None):
        X[:] = 0
        return np.zeros(len(X), int)

    probes, table = MOONS.distribution().probes.x.copy(), Table(X, Y)
    terms(MOONS, spy(spoil, spoil))
    adapt(spy(spoil)).fit(table)
    assert np.array_equal(MOONS.distribution().probes.x, probes)
    assert np.array_equal(table.sample()[0], X)


def test_it_is_given_the_users_units_labels_and_weights():
    seen = []
    model = adapt(spy(lambda X, y: seen.append((X.tolist(), y.tolist()))))
    model.fit([[10], [20], [30]], [5, -1, 0], task="classification", sample_weight=[2, 1, 0])
    assert seen == [([[10], [10], [20]], [5, 5, -1])]
    with pytest.raises(ValueError, match="takes no sample_weight"):
        model.fit([[10], [20]], [0, 1], sample_weight=[1.5, 1])
    stump = adapt(tree.DecisionTreeClassifier()).fit([[0], [0]], [0, 1], sample_weight=[1.5, 1])
    assert stump.predict_proba([[0]])[0] == pytest.approx([0.6, 0.4])


def test_a_pipeline_can_choose_columns_by_name():
    by_name = compose.make_column_transformer(("passthrough", ["b"]))
    model = pipeline.make_pipeline(by_name, neighbors.KNeighborsClassifier(3))
    assert terms(Table(pd.DataFrame(X, columns=["a", "b"]), Y), model) == terms(Table(X[:, 1:], Y), model[1])


def test_predict_decides_the_class_whatever_the_probabilities():
    model = spy(answer=lambda X: np.ones(len(X)))
    type(model).predict_proba = lambda self, X: np.tile([0.8, 0.2], (len(X), 1))
    assert adapt(model).fit(X, Y).predict(X).tolist() == [1] * 30
    assert adapt(model, "predict_proba").fit(X, Y).predict_proba(X)[0].tolist() == [0.8, 0.2]


@pytest.mark.parametrize("study", STUDIES.values(), ids=list(STUDIES))
def test_it_runs_on_the_callers_thread(study):
    threads = set()

    def work(X, y):
        threads.add(threading.current_thread())
        start = time.thread_time()
        while time.thread_time() - start < 0.002:  # long enough to be worth sharing
            pass

    study(adapt(spy(work)))
    assert threads == {threading.current_thread()}


@pytest.mark.parametrize(("where", "study"), STUDIES.items(), ids=list(STUDIES))
def test_its_exception_is_its_own_and_names_the_replicate(where, study):
    fits = iter([1, 1, 0])
    with pytest.raises(ZeroDivisionError) as raised:
        study(adapt(spy(lambda X, y: 1 / next(fits))))
    assert raised.value.__notes__ == [f"Raised in {where}."]


@pytest.mark.parametrize(
    ("data", "answer", "cause"),
    [
        (MOONS, lambda X: None, "returned None"),
        (MOONS, lambda X: 1, r"shape \(\)"),
        (MOONS, lambda X: X[:, :1], r"shape \(8192, 1\)"),
        (MOONS, lambda X: [0.5] * len(X), "0.5 at .* classes are 0, 1"),
        (MOONS, lambda X: X[:, 0] * np.nan, "NaN at"),
        (Sine(), lambda X: X[:, 0] * np.nan, "NaN at"),
        (Sine(), lambda X: ["a"] * len(X), "not a real number"),
    ],
)
def test_a_bad_prediction_is_named(data, answer, cause):
    with pytest.raises(BadPrediction, match=f"Spy.predict .*{cause}"):
        terms(data, spy(answer=answer))


@pytest.mark.parametrize(("model", "cause"), [(tree.DecisionTreeClassifier, "not a class"), ("svm", "has no fit")])
def test_what_is_no_model_is_refused(model, cause):
    with pytest.raises(ValueError, match=cause):
        adapt(model)
