"""The planes of a plot of many inputs, the best pair to plot, and the look at the data."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression

import boundarylab as bl
from core.data import pairs
from core.data.columns import unnamed
from core.data.overview import overview
from core.data.pairs import best_pairs
from core.data.planes import Following, Principal
from core.data.preparation import Preparation
from core.data.sample import Data
from core.evaluation.agreement import Compared

RANDOM = np.random.default_rng(0).normal(size=(1500, 8))


@pytest.mark.parametrize("dataset", [bl.Penguins(), bl.Iris()], ids=["penguins", "iris"])
@pytest.mark.parametrize("model", [bl.Linear, bl.SVM, bl.KNN, bl.Tree, bl.Forest, bl.MLP])
def test_nine_in_ten_points_lie_in_the_region_of_their_own_prediction(dataset, model):
    splits = dataset.splits()
    plane, fitted = Following(splits.train, best_pairs(splits.train)[0].columns), model().fit(splits.train)
    for split in (splits.train, splits.validation, splits.test):  # The plane has never seen the last two.
        compared = Compared(plane, split.x)
        own, shaded = fitted.predict(split.x[compared.index]), fitted.predict(compared.shaded_rows)
        assert np.mean(own == shaded) >= 0.9
    edges = [dataset.edges(splits)[j] for j in plane.columns]
    assert np.bincount(fitted.predict(plane.cells(plane.grid(*edges, 40))), minlength=3).min() > 80


def test_the_others_take_their_mean_given_the_two_and_a_category_its_mode():
    a, b, noise = RANDOM.T[:3]
    rows = [[u, v, 2 * u - v + e, "up" if v > 0 else "down"] for u, v, e in zip(a, b, 0.3 * noise, strict=True)]
    plane = Following(bl.Table(rows, a > 0).splits().train, (0, 1))
    places = np.array([[0.5, 0.5], [-0.7, 0.6], [0.3, -0.8], [0, -0.4]])
    found = plane.rows_at(places)
    assert np.array_equal(found[:, :2], places)
    assert found[:, 2] == pytest.approx(places @ [2, -1], abs=0.2)
    assert found[:, 3].tolist() == [1, 1, 0, 0]
    assert np.isfinite(plane.rows_at(np.array([[1e9, -1e9]]))).all()


def test_the_others_follow_a_plotted_category_band_by_band():
    rows = [[f"c{i % 50:02}", RANDOM[i, 0], 10.0 * (i % 50 == 3)] for i in range(500)]
    plane = Following(bl.Table(rows, RANDOM[:500, 1]).splits().train, (0, 1))
    assert plane.rows_at(np.array([[2.4, 0], [2.6, 0], [3.4, 0], [49, 0]]))[:, 2] == pytest.approx(
        [0, 10, 10, 0], abs=0.01
    )


def test_the_principal_plane_is_scikit_learns_on_the_prepared_features():
    train = bl.Penguins(log=["body_mass_g"]).splits().train
    features, plane = Preparation(train).points(train.x), Principal(train)
    theirs = PCA(2).fit(features)
    assert plane.places_of(train.x) == pytest.approx(theirs.transform(features), abs=1e-8)
    assert plane.explained == pytest.approx(theirs.explained_variance_ratio_)
    numbers = Principal(bl.Wine().splits().train)
    assert numbers.places_of(numbers.rows_at(RANDOM[:5, :2])) == pytest.approx(RANDOM[:5, :2])


@pytest.mark.parametrize("classes", [0, 2])
def test_the_best_pair_is_found_though_neither_says_anything_alone(classes):
    product = RANDOM[:, 2] * RANDOM[:, 6]
    x = np.column_stack([RANDOM, np.sign(product) + 3 * RANDOM[:, 0]])  # the best single column
    assert best_pairs(Data.of(x, 1 * (product > 0) if classes else product, classes))[0].columns == (2, 6)


def test_a_plot_does_not_open_on_a_year_and_its_date():
    date = 1960 + np.arange(600) / 12
    x = np.column_stack([np.floor(date), np.arange(600) % 12, date])
    assert 1 in best_pairs(Data.of(x, (date - 1960) ** 2))[0].columns


@pytest.mark.parametrize("classes", [0, 3])
def test_a_pairs_score_is_that_of_leaving_each_row_out(classes):
    x = (RANDOM[:60, :2] > 0) + 1.0 * (RANDOM[:60, :2] > 1)
    y = np.arange(60) % 2 + (x[:, 0] > 0) if classes else x[:, 0] + RANDOM[:60, 2]
    z = np.eye(3)[y] if classes else y[:, None]
    z, same_cell = z - z.mean(axis=0), (x[:, None] == x).all(axis=2)
    predicted = (same_cell @ z - z) / same_cell.sum(axis=1)[:, None]
    found = pairs._explained(Data.of(x, y, classes), unnamed(2), 3)[0, 1]
    assert found == pytest.approx(1 - ((z - predicted) ** 2).sum() / (z**2).sum(), abs=1e-5)


def test_without_a_target_the_best_pair_explains_most_of_the_other_inputs():
    train = bl.Iris(task="unsupervised").splits().train
    x = Preparation(train).points(train.x)
    scores = {
        (i, j): LinearRegression().fit(x[:, [i, j]], x).score(x[:, [i, j]], x) for j in range(4) for i in range(j)
    }
    found = best_pairs(train, 6)
    assert dict(found) == pytest.approx(scores)
    assert found[0].columns == max(scores, key=scores.get)


def test_constant_columns_and_gaps_break_nothing():
    rows = [[1.0, None if i % 2 else i, i if i % 2 else None, "a"] for i in range(6)]
    train = bl.Table(rows, [0, 0, 0, 0, 0, 1]).splits().train
    assert np.isfinite(Following(train, (1, 2)).rows_at(np.zeros((1, 2)))).all()
    assert np.isfinite(Principal(train).rows_at(np.zeros((1, 2)))).all()
    assert [(column.gaps, column.counts.sum()) for column in overview(train).columns] == [
        (0, 6),
        (3, 3),
        (3, 3),
        (0, 6),
    ]


def test_histograms_are_numpys_of_the_training_rows():
    train = bl.Penguins().splits().train
    found = overview(train)
    assert found.class_counts.tolist() == np.bincount(train.y).tolist()
    for column, values in zip(found.columns, train.x.T, strict=True):
        edges = np.arange(len(column.categories) + 1) - 0.5 if column.categories else column.edges
        assert column.by_class.tolist() == [np.histogram(values[train.y == k], edges)[0].tolist() for k in range(3)]
        assert column.counts.sum() + column.gaps == len(train)


def test_rare_categories_share_a_bar_and_values_have_their_mean_in_each():
    index = np.r_[np.arange(30), [29] * 5]
    column = overview(bl.Table([[f"c{k:02}"] for k in index], 1.5 * index).splits().train).columns[0]
    assert (column.categories[0], len(column.categories), column.counts.tolist()) == ("c29", 11, [6, *[1] * 10, 19])
    assert (column.mean_target[0], column.mean_target[-1]) == (43.5, 1.5 * 19)


def test_the_plot_in_python_opens_on_the_best_pair_and_rings_the_mistakes():
    data = bl.Iris()
    X, y = data.sample()
    fitted = bl.KNN(k=25).fit(data)
    figure, wrong = bl.plot(fitted, data), fitted.predict(X) != y
    assert (figure.layout.xaxis.title.text, figure.layout.yaxis.title.text) == ("petal_length_cm", "petal_width_cm")
    assert wrong.any()
    assert (figure.data[-1].name, figure.data[-1].x.tolist()) == ("misclassified", X[wrong, 2].tolist())
    assert "follow these two" in figure.layout.title.subtitle.text
    assert "A slice" in bl.plot(fitted, data, others="held").layout.title.subtitle.text
    assert bl.plot(fitted, data, columns="principal").layout.xaxis.title.text == "principal component 1"


@pytest.mark.parametrize(("data", "each"), [(bl.Penguins(), 3), (bl.Faithful(), 2), (bl.Iris(task="unsupervised"), 1)])
def test_describe_prints_and_draws_every_column(data, each):
    described = bl.describe(data)
    assert described.rows == len(data.sample()[0])
    assert all(name in repr(described) for name in described.histograms)
    assert len(described.plot().data) == each * len(described.histograms)
