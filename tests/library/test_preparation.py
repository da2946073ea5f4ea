"""Categories, gaps and logarithms, against scikit-learn's own preparation."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

import boundarylab as bl
from core.data.grid import Grid

random = np.random.default_rng(0)
N = 90
X = pd.DataFrame(
    {
        "age": np.where(random.random(N) < 0.2, np.nan, random.normal(40, 10, N)),
        "fare": random.lognormal(2, 1, N),
        "port": random.choice(np.array(["C", "Q", "S", np.nan], object), N),
    }
)
Y = X.age.fillna(30).to_numpy() / 10 + np.log(X.fare.to_numpy()) + 3 * (X.port == "Q").to_numpy()
NEW = pd.DataFrame({"age": [np.nan, 30, 50], "fare": [3.0, 9, 20], "port": ["Q", "never seen", np.nan]})


def peer(model, log=True):
    logged = make_pipeline(FunctionTransformer(np.log if log else None), StandardScaler())
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), ["age"]),
        (logged, ["fare"]),
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number")),
    )
    return make_pipeline(prepare, model)


def test_the_preparation_is_scikit_learns():
    ours, theirs = bl.KNN(k=3).fit(bl.Table(X, Y, log=["fare"])), peer(KNeighborsRegressor(3)).fit(X, Y)
    prepared = ours.fitted.scaled(ours.schema.points(NEW))
    np.testing.assert_allclose(prepared, theirs[0].transform(NEW), atol=1e-12)
    with pytest.warns(UserWarning, match="'port' has an unknown category"):
        np.testing.assert_allclose(ours.predict(NEW), theirs.predict(NEW))


def test_a_logged_column_that_holds_0_gets_the_logarithm_of_one_more():
    fares = np.array([[0.0], [3], [8], [99]])
    data = bl.Table(fares, 2 * np.log1p(fares[:, 0]), names=["fare"], log=["fare"])
    fitted = bl.Linear().fit(data)
    assert fitted.details().features == ["log(1 + fare)"]
    np.testing.assert_allclose(fitted.predict([[0], [20]]), [0, 2 * np.log(21)], atol=1e-9)
    tree = bl.Tree(max_depth=1).fit(bl.Table(fares[:2], [0, 1], names=["fare"], log=["fare"]))
    assert tree.fitted.reason(np.array([3.0])).lines[0] == "fare > 1"
    assert -1 < data.edges(data.splits())[0][0] < 0


@pytest.mark.parametrize("model", [bl.NaiveBayes(), bl.LDA(), bl.QDA(), bl.Linear()], ids=str)
def test_a_default_works_though_a_class_has_only_one_of_the_categories(model):
    """Every Gentoo and every Chinstrap is from one island."""
    result = bl.cross_validate(model, bl.Penguins())
    assert result.error < 0.05
    assert result.warnings == []


def test_with_categories_the_default_logistic_fit_is_scikit_learns_though_a_column_repeats_another():
    x, y = X.assign(town=X.port.str.lower()), np.median(Y) < Y
    fitted, theirs = bl.Linear().fit(x, y), peer(LogisticRegression(tol=1e-10, max_iter=1000), log=False).fit(x, y)
    assert not fitted.warnings
    np.testing.assert_allclose(fitted.predict_proba(x), theirs.predict_proba(x), atol=1e-5)


def test_each_fold_learns_its_own_and_a_pipeline_gets_the_users_columns():
    ours = bl.cross_validate(bl.KNN(k=3), (X, Y))
    theirs = bl.cross_validate(peer(KNeighborsRegressor(3), log=False), (X, Y))
    bare = bl.cross_validate(KNeighborsRegressor(3), bl.Table(X, Y, standardize=True))
    assert ours.error == pytest.approx(theirs.error)
    assert ours.error == pytest.approx(bare.error)


def test_every_kind_of_table_gives_the_same_fit():
    rows = [[None if cell != cell else cell for cell in row] for row in X.to_numpy().tolist()]
    polars = pl.DataFrame(rows, list(X), orient="row")
    categories = polars.with_columns(pl.col("port").cast(pl.Categorical))
    expected = bl.SVM().fit(X, Y).predict(X)
    for table in (rows, X.to_numpy(), X.convert_dtypes(), X.astype({"port": "category"}), polars, categories):
        np.testing.assert_allclose(bl.SVM().fit(table, Y).predict(table), expected)
        schema = bl.Table(table, Y).splits().schema
        np.testing.assert_array_equal(schema.points(schema.frame(schema.points(table))), schema.points(table))


def test_a_weight_counts_copies_in_the_median_and_a_gap_may_first_come_at_prediction():
    x = [[1.0, True], [2.0, None], [10.0, False], [20.0, True]]
    fitted = bl.Linear().fit(x, [1.0, 2, 10, 20], sample_weight=[1, 1, 1, 3])
    assert fitted.predict([[None, True]]) == pytest.approx([np.median([1, 2, 10, 20, 20, 20])])


def test_weights_and_conditions_have_the_columns_names():
    data = bl.Table(X, Y, log=["fare"])
    names = ["age", "log(fare)", "port = C", "port = Q", "port = S", "port is missing"]
    assert bl.Linear().fit(data).details().features == names
    assert "age × (port = Q)" in bl.Linear(degree=2).fit(data).details().features
    tree = bl.Tree(max_depth=1).fit(X, X.port == "Q")
    assert tree.fitted.reason(tree.schema.points(NEW)[0]).lines[0] == "port = Q"
    tree = bl.Tree(max_depth=1).fit(bl.Table([[1.0], [4.0]], [0, 1], names=["fare"], log=["fare"]))
    assert tree.fitted.reason(np.array([3.0])).lines[0] == "fare > 2"


@pytest.mark.parametrize("columns", [(0, 1), (1, 0), (2, 1)])
@pytest.mark.parametrize("model", [bl.Linear(degree=2), bl.Tree(), bl.SVM()], ids=str)
def test_a_grid_has_the_predictions_of_its_points(model, columns):
    data = bl.Table(X, Y, log=["fare"])
    edges = data.edges(data.splits())
    grid = Grid.over(edges[columns[0]], edges[columns[1]], 7, columns, data.splits().train.typical)
    fitted = model.fit(data).fitted
    np.testing.assert_allclose(fitted.predict(grid), fitted.predict(grid.points), atol=1e-6)


@pytest.mark.parametrize(
    ("cells", "options", "cause"),
    [
        ([f"id {i}" for i in range(3000)], {}, "3,000 different categories"),
        ([None] * 4, {}, "every cell is a gap"),
        ([1.0, 0.0, -0.5], {"log": ["odd"]}, "-0.5 in row 2, and only a number above 0"),
        (["a", "b"], {"log": ["odd"]}, "no logarithm"),
        ([1.5, "?", 2.5], {}, "mixes numbers and text"),
        ([*map(str, range(40)), "?"], {}, "numbers written as text"),
    ],
)
def test_a_bad_column_is_named(cells, options, cause):
    with pytest.raises(ValueError, match=f"Column 'odd' .*{cause}"):
        bl.Table(pd.DataFrame({"good": range(len(cells)), "odd": cells}), np.arange(len(cells)) % 2, **options)
