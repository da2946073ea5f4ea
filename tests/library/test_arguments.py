"""What the user gives reaches the model as it was meant: column types, parameters, values and the task."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import compose, linear_model, neighbors, neural_network, pipeline, tree

import boundarylab as bl
from core.data.schema import Schema
from tests.library.test_show import state_of

MOONS = bl.Moons(n=40)
X, Y = MOONS.sample()
COUNTS = np.round(X[:, 0] + 2).astype(int)
PRICES = np.round(1000 * X[:, 0]).astype(int)
KNN = neighbors.KNeighborsClassifier


@pytest.mark.parametrize("dtype", [int, bool, "uint8", "float32", "Int64"])
def test_a_pipeline_can_choose_columns_by_type(dtype):
    frame = pd.DataFrame({"a": X[:, 0], "c": pd.Series(1 - Y).astype(dtype)})
    chosen = compose.make_column_transformer(("passthrough", compose.make_column_selector(dtype_include=dtype)))
    model = pipeline.make_pipeline(chosen, tree.DecisionTreeClassifier())
    assert bl.cross_validate(model, (frame, Y)).error == 0
    schema, x = Schema.read(frame)
    pd.testing.assert_frame_equal(schema.frame(x), frame)


def test_a_column_keeps_its_type_only_for_values_that_it_can_hold():
    frame = pl.DataFrame({"a": pl.Series([1], dtype=pl.UInt8), "b": [True], "c": [3]})
    schema, x = Schema.read(frame)
    assert schema.frame(x).schema == frame.schema
    assert schema.frame(np.array([[-1, 2, 0.5]])).rows() == [(-1, 2, 0.5)]


class Wrapper:
    def fit(self, X, y):
        self.inner.fit(X, y)

    def predict(self, X):
        return self.inner.predict(X)


class Forgetful(Wrapper):
    def __init__(self, k=1, p=2):
        self.k, self.inner = k, KNN(k, p=p)


class Open(Wrapper):
    def __init__(self, k=1, *args, **options):
        self.k, self.inner = k, KNN(k, **options)


class Keeping(Wrapper):
    def __init__(self, k=1, /, **options):
        self.k, self.options, self.inner = k, options, KNN(k, **options)


class Keywords(Wrapper):
    def __init__(self, **options):
        self.k = options.get("k", 1)
        self.inner = KNN(self.k)


@pytest.mark.parametrize(("model", "p"), [(Open(), 2), (Keeping(p=1), 1), (Keywords(), 2)])
def test_a_swept_argument_reaches_the_constructor(model, p):
    expected = [bl.bias_variance(KNN(k, p=p), MOONS, 2).total for k in (1, 25)]
    assert bl.sweep(model, MOONS, "k", [1, 25], replicates=2).total == pytest.approx(expected)


@pytest.mark.parametrize(("model", "lost"), [(Forgetful(), "p"), (Open(p=1), r"\*\*options")])
def test_an_object_that_cannot_be_constructed_again_is_refused(model, lost):
    with pytest.raises(ValueError, match=f"does not keep its argument {lost}"):
        bl.sweep(model, MOONS, "k", [1, 25])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("model", "name", "values"),
    [
        (tree.DecisionTreeClassifier(max_depth=1), "class_weight", [None, {0: 1, 1: 9}]),
        (neural_network.MLPClassifier(max_iter=3), "hidden_layer_sizes", [[2], [3, 3]]),
        (tree.DecisionTreeClassifier(max_depth=1), "max_features", [1, 1.0]),
    ],
)
def test_values_are_told_apart_by_their_place(model, name, values):
    result, labels = bl.sweep(model, MOONS, name, values, replicates=4), list(map(str, values))
    expected = [bl.bias_variance(model.set_params(**{name: value}), MOONS, 4).total for value in values]
    assert result.total == pytest.approx(expected)
    assert f"least at {name} = {labels[np.argmin(expected)]}." in " ".join(result._summary())
    assert result.to_pandas()[name].tolist() == result.to_polars()[name].to_list() == labels
    assert list(result.plot().data[1].x) == labels
    both = bl.sweep(model, MOONS, name, values, second_parameter="n", second_values=[40], replicates=4)
    heat = both.plot().data[0]
    assert list(heat.x) == labels
    assert heat.z[0] == pytest.approx(expected)


@pytest.mark.parametrize("y", [COUNTS, PRICES], ids=["few", "many"])
@pytest.mark.parametrize(
    "model",
    [tree.DecisionTreeRegressor(), pipeline.make_pipeline(linear_model.LinearRegression()), bl.GaussianProcess()],
)
def test_integers_are_values_to_a_regressor(model, y):
    assert bl.cross_validate(model, (X, y)).error == bl.cross_validate(model, (X, 1.0 * y)).error
    assert bl.compare([model, bl.KNN()], (X, y), 2).measure == "mean squared error"
    fitted = model.fit(X, y)
    assert np.array_equal(bl.plot(fitted, (X, y)).data[0].z, bl.plot(fitted, (X, 1.0 * y)).data[0].z)


def test_floats_are_labels_to_their_classifier_and_otherwise_the_error_says_how_to_give_the_task():
    assert bl.cross_validate(KNN(), (X, 3.0 * Y)).error == bl.cross_validate(KNN(), (X, Y)).error
    with pytest.raises(ValueError, match='task="classification"'):
        bl.cross_validate(bl.LDA(), (X, 1.0 * Y))
    model = Wrapper()
    model.inner = linear_model.LinearRegression()
    with pytest.raises(ValueError, match='task="regression"'):
        bl.cross_validate(model, (X, COUNTS))


def test_a_fitted_model_is_shown_as_it_was_fitted():
    fitted = bl.Tree().fit(X, COUNTS, task="regression", standardize=False, seed=4)
    state = state_of(bl.show(fitted, (X, COUNTS)))
    assert (state["tab"], state["data"]["standardize"], state["seed"]) == ("regress", False, 4)
    assert state_of(bl.show(fitted, (X, COUNTS), seed=0))["seed"] == 0
    with pytest.raises(ValueError, match="task is regression"):
        bl.show(fitted, MOONS)


@pytest.mark.parametrize("label", [0, 1])
@pytest.mark.parametrize("model", [bl.KNN(), KNN()])
def test_a_plot_of_one_classs_rows_keeps_its_colour(model, label):
    fitted, rows = model.fit(X, Y), np.flatnonzero(label == Y)
    whole, part = ({trace.name: trace for trace in bl.plot(fitted, (X[i], Y[i])).data} for i in (slice(None), rows))
    assert part[str(label)] == whole[str(label)]
    assert str(1 - label) not in part


def test_a_bare_categorical_holds_classes():
    assert bl.Tree().fit(X, pd.Categorical(Y + 0.5)).classes.tolist() == [0.5, 1.5]


def test_two_pairs_are_two_datasets():
    pairs = (X, Y), (X[:30], Y[:30])
    assert bl.compare([bl.KNN()], pairs, 2).error.tolist() == bl.compare([bl.KNN()], list(pairs), 2).error.tolist()
