"""What the figures hold, against answers that are known."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn import tree

import boundarylab as bl
from boundarylab.style import COLOURS
from tests.test_docs import ROOT

MOONS, SINE = bl.Moons(n=40), bl.Sine(n=20)


class Diagonal:
    def predict(self, X):
        return X[:, 0] > X[:, 1]


def trace(figure, name, kind="scatter"):
    return next(one for one in figure.data if (one.name, one.type) == (name, kind))


def test_the_colours_are_the_pages():
    light = (ROOT / "static/styles/theme.css").read_text(encoding="utf-8").partition("}")[0]
    assert COLOURS.items() <= dict(re.findall(r"--([\w-]+): (#\w+);", light)).items()


def test_the_boundaries_lie_where_they_should():
    data = bl.Xor(n=50)
    figure = bl.plot(Diagonal(), data)
    model, truth = trace(figure, "model"), trace(figure, "true boundary")
    assert np.nanmax(np.abs(model.x - model.y)) < 0.02
    assert np.nanmax(np.minimum(np.abs(truth.x), np.abs(truth.y))) < 0.02
    X, y = data.sample()
    assert np.array_equal(trace(figure, "1").x, X[y == 1, 0])


def test_a_bias_that_cannot_be_told_from_zero_is_drawn_as_its_bound():
    swept = bl.sweep(bl.Linear(), SINE, "degree", [0, 9], replicates=4)
    figure = swept.plot()
    assert np.isnan(trace(figure, "bias²").y).tolist() == [False, True]
    assert list(trace(figure, "bias² is below").y) == [swept.rows[1].bias_bound]


def test_a_curve_is_the_models_and_the_truth_is_the_sine():
    fitted = tree.DecisionTreeRegressor().fit(*SINE.sample())
    figure = bl.plot(fitted, SINE)
    model, truth = trace(figure, "model"), trace(figure, "true function")
    assert np.array_equal(model.y, fitted.predict(model.x[:, None]))
    assert truth.y == pytest.approx(np.sin(np.pi * truth.x))


def test_columns_are_chosen_and_matched_by_name():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)), columns=["a", "b", "<i>"])
    y = np.where(frame["<i>"] > 0.3, "high", "<b>low")
    fitted = bl.Tree().fit(frame[["<i>", "a", "b"]], y)
    figure = bl.plot(fitted, (frame, y), columns=["b", "<i>"])
    assert np.nanmax(np.abs(trace(figure, "model").y - 0.3)) < 0.1
    assert figure.layout.yaxis.title.text == "&lt;i&gt;"
    assert len(trace(figure, "&lt;b&gt;low").x) == (y != "high").sum()
    with pytest.raises(ValueError, match="columns must be 2 of 'a'"):
        bl.plot(fitted, (frame, y), columns=["a", "z"])


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ([bl.Moons(n=40, labels="few", irrelevant=2)], ["true boundary", "no label", "0", "1"]),
        ([bl.KNN(), bl.Ripple(n=40)], ["model", "training points"]),
        ([bl.KMeans(k=2), MOONS], ["model", "model", "cluster 0", "cluster 1"]),
        ([bl.LDA(), ([[0], [1], [2], [3]], list("aabb"))], ["model", "a", "b"]),
    ],
)
def test_each_kind_of_data_is_drawn(arguments, names):
    assert [one.name for one in bl.plot(*arguments).data] == names


@pytest.mark.parametrize("data", [MOONS, SINE, bl.Ripple(n=20), MOONS.sample()], ids=["moons", "sine", "ripple", "own"])
def test_each_study_plots_its_numbers(data):
    model = bl.KNN(k=1)
    terms = bl.bias_variance(model, data, 4)
    assert list(trace(terms.plot(), None, "bar").y) == terms.to_dict()["value"]
    swept = bl.sweep(model, data, "k", [5, 1], replicates=4)
    assert trace(swept.plot(), "variance").y.tolist() == swept.variance[::-1].tolist()
    folds = bl.cross_validate(model, data)
    assert trace(folds.plot(), "mean of the folds").y[0] == folds.error
    table = bl.compare([model, bl.Tree()], data, 2)
    assert trace(table.plot(), "error").x.tolist() == table.error[0].tolist()
    for result in (terms, swept, folds, table):
        assert result.title in repr(result).replace("\n", " ")


def test_two_parameters_and_advice():
    swept = bl.sweep(bl.KNN(), MOONS, "k", [1, 3, 9], second_parameter="n", second_values=[20, 40], replicates=2)
    assert swept.plot().data[0].z[1, 2] == pytest.approx(bl.bias_variance(bl.KNN(k=9), MOONS, 2).total)
    advice = bl.advise(bl.Linear(), bl.Circles(n=50))
    assert list(advice.plot().data[0].y) == [advice.error, *(remedy.error for remedy in advice.remedies)]
    assert "model.degree" in repr(advice)
