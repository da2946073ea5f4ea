"""Where two inputs split a node equally well, scikit-learn picks one at random. So exact comparisons use one input,
or trees too shallow for such ties."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import xlogy
from sklearn.ensemble import (
    AdaBoostClassifier,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
)
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from core.data import Moons, Sine
from core.data.grid import Grid
from core.data.sample import Data
from core.models import AdaBoost, Forest, GradientBoosting, Tree
from core.models.trees.splits import entropy, gain, gini, variance
from core.studies.bias_variance import BiasVariance
from tests.core.samples import CURVE, FOUR_CLASSES, SURFACE, TWO_CLASSES, elsewhere


def one_input(data):
    return Data.of(data.x[:, :1], data.y, data.classes)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("data", [TWO_CLASSES, FOUR_CLASSES])
def test_classification_tree(data, criterion):
    theirs = DecisionTreeClassifier(max_depth=3, min_samples_leaf=6, criterion=criterion, random_state=0)
    ours, x = Tree(max_depth=3, min_leaf=6, criterion=criterion).fit(data), elsewhere(data)
    np.testing.assert_allclose(ours.scores(x).values.T, theirs.fit(data.x, data.y).predict_proba(x))
    assert ours.details().leaves == theirs.get_n_leaves()


@pytest.mark.parametrize(("data", "depth"), [(CURVE, 4), (CURVE, None), (SURFACE, 2)])
def test_regression_tree(data, depth):
    theirs, x = DecisionTreeRegressor(max_depth=depth).fit(data.x, data.y), elsewhere(data)
    np.testing.assert_allclose(Tree(max_depth=depth).fit(data).predict(x), theirs.predict(x))


def test_each_step_is_the_tree_of_that_depth():
    for fitted in list(Tree(max_depth=5).steps(SURFACE))[1:]:
        shallow = Tree(max_depth=fitted.step.number).fit(SURFACE)
        np.testing.assert_array_equal(fitted.predict(SURFACE.x), shallow.predict(SURFACE.x))


@pytest.mark.parametrize("classes", [0, 2, 9])
@pytest.mark.parametrize("depth", [2, 6, None])
def test_points_and_cells_get_the_value_of_the_leaf_that_they_reach_one_by_one(classes, depth):
    random = np.random.default_rng(classes)
    x, y = random.integers(0, 17, (300, 3)), random.integers(0, classes or 50, 300)
    predictor = Tree(max_depth=depth).fit(Data.of(x, y, classes)).predictor
    evenly = np.arange(-1, 18, 0.5)  # Many of these are thresholds.
    for xs in (evenly, evenly[:5], evenly[::4], evenly**3 / 200, evenly[::-1], np.roll(evenly, 9)):
        grid = Grid(xs, evenly, 2, 0, np.full(3, 7.5))
        expected = predictor.tree.value[[predictor.tree.leaf_of(point)[0] for point in grid.points]].T
        np.testing.assert_array_equal(predictor.scores(grid), expected)
        for count in (0, 7, len(grid)):
            np.testing.assert_array_equal(predictor.scores(grid.points[:count]), expected[:, :count])


def test_many_points_on_a_line_get_what_they_would_get_a_few_at_a_time():
    fitted, x = Forest(trees=10).fit(CURVE), elsewhere(CURVE, 1200).round(2)
    np.testing.assert_array_equal(fitted.predict(x), np.concatenate([fitted.predict(few) for few in np.split(x, 3)]))


def test_the_out_of_bag_error_of_a_step_is_that_of_a_forest_of_its_size_in_any_order():
    steps = list(Forest(trees=9).steps(SURFACE, stops=[2, 5]))
    for fitted in (steps[1], steps[0], steps[2]):
        assert fitted.details() == Forest(trees=fitted.step.number).fit(SURFACE).details()


def test_a_large_offset_in_y_changes_no_split():
    shifted = Tree().fit(Data.of(CURVE.x, CURVE.y + 1.7e9)).predict(CURVE.x)
    np.testing.assert_allclose(shifted - 1.7e9, Tree().fit(CURVE).predict(CURVE.x), atol=1e-5)


def test_the_reasons_box_is_the_leaf_in_the_users_units():
    data = Data.of(100 + 7 * SURFACE.x, SURFACE.y, standardize=True)
    fitted, x = Tree(max_depth=3).fit(data), elsewhere(data)
    box, predicted = fitted.reason(x[0]).box, fitted.predict(x)
    assert ((box.low < x) & (x <= box.high)).all(axis=1).tolist() == (predicted == predicted[0]).tolist()


def test_a_forest_is_as_near_to_scikit_learns_as_two_of_those_are():
    theirs, twin = (RandomForestClassifier(300, random_state=s).fit(FOUR_CLASSES.x, FOUR_CLASSES.y) for s in (0, 1))
    ours, x = Forest(trees=2000).fit(FOUR_CLASSES), elsewhere(FOUR_CLASSES)
    between_seeds = np.abs(twin.predict_proba(x) - theirs.predict_proba(x)).mean()
    assert np.abs(ours.scores(x).values.T - theirs.predict_proba(x)).mean() < between_seeds


def test_a_forests_out_of_bag_error():
    fitted = Forest(trees=120).fit(FOUR_CLASSES)
    members = [fitted.predictor.member(i) for i in range(120)]
    votes = sum(member.scores(FOUR_CLASSES.x) * (member.views()[0].sizes == 0) for member in members)
    assert fitted.details().out_of_bag_error == (votes.argmax(axis=0) != FOUR_CLASSES.y).mean()


def test_a_forests_member_fits_exactly_the_points_that_it_drew():
    member = Forest(trees=150).fit(CURVE).predictor.member(120)
    (drawn,) = member.views()
    assert drawn.sizes.sum() == len(CURVE)
    assert (member.scores(CURVE.x)[0] == CURVE.y).tolist() == (drawn.sizes > 0).tolist()


@pytest.mark.parametrize("data", [TWO_CLASSES, FOUR_CLASSES])
@pytest.mark.parametrize("rate", [1, 0.5])
def test_adaboost(data, rate):
    theirs = AdaBoostClassifier(n_estimators=25, learning_rate=rate, random_state=0).fit(data.x, data.y)
    ours = AdaBoost(rounds=25, learning_rate=rate).fit(data)
    np.testing.assert_allclose(ours.details().weights, theirs.estimator_weights_)
    np.testing.assert_allclose(ours.details().errors, theirs.estimator_errors_)
    assert ours.predict(data.x).tolist() == theirs.predict(data.x).tolist()


def test_after_a_round_the_newest_stump_is_at_chance():
    fitted = AdaBoost(rounds=1).fit(TWO_CLASSES)
    sizes = next(view.sizes for view in fitted.views() if view.kind == "sized_rows")
    assert np.average(fitted.predict(TWO_CLASSES.x) != TWO_CLASSES.y, weights=sizes) == pytest.approx(0.5)


def test_gradient_boosting_for_values():
    theirs, ours = (
        GradientBoostingRegressor(n_estimators=40).fit(CURVE.x, CURVE.y),
        GradientBoosting(rounds=40).fit(CURVE),
    )
    np.testing.assert_allclose(ours.predict(CURVE.x), theirs.predict(CURVE.x), atol=1e-9)
    residuals = next(view.values for view in ours.views() if view.kind == "residuals")
    np.testing.assert_allclose(residuals, CURVE.y - theirs.predict(CURVE.x), atol=1e-9)


@pytest.mark.parametrize("data", [one_input(TWO_CLASSES), one_input(FOUR_CLASSES)])
def test_gradient_boosting_for_classes(data):
    theirs = GradientBoostingClassifier(n_estimators=15, max_depth=2).fit(data.x, data.y)
    ours = GradientBoosting(rounds=15, max_depth=2).fit(data).scores(data.x).probability
    np.testing.assert_allclose(ours.T, theirs.predict_proba(data.x), atol=1e-9)


def test_gradient_boosting_diverges_above_a_rate_of_two():
    assert GradientBoosting(learning_rate=1.9).fit(CURVE).status == "done"
    for rate in (2.2, 100):
        fitted = GradientBoosting(learning_rate=rate).fit(CURVE)
        assert fitted.status == "diverged"
        assert np.abs(fitted.predict(CURVE.x)).max() < 1e10


@pytest.mark.parametrize(("dataset", "boosted"), [(Moons(), AdaBoost()), (Sine(), GradientBoosting(max_depth=1))])
def test_boosting_lowers_a_stumps_bias(dataset, boosted):
    assert (
        BiasVariance(dataset, boosted, 30).result().bias
        < BiasVariance(dataset, Tree(max_depth=1), 30).result().bias / 4
    )


@pytest.mark.parametrize(
    ("ours", "textbook"),
    [
        (lambda y: gini(float((np.bincount(y) ** 2).sum()), float(len(y))), lambda y: 2 * y.mean() * (1 - y.mean())),
        (
            lambda y: entropy(xlogy(np.bincount(y), np.bincount(y)).sum(), xlogy(len(y), len(y))),
            lambda y: stats.entropy(np.bincount(y)),
        ),
        (lambda y: variance(float(y.sum()), float(len(y))), np.var),
    ],
)
def test_the_gain_is_the_textbooks_but_for_a_term_that_no_split_changes(ours, textbook):
    y = np.array([0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 1])
    sides = [(y[:cut], y[cut:]) for cut in range(1, len(y))]
    expected = [len(y) * textbook(y) - len(a) * textbook(a) - len(b) * textbook(b) for a, b in sides]
    assert [ours(y) + gain(ours(a), ours(b)) for a, b in sides] == pytest.approx(expected)


@pytest.mark.parametrize(("classes", "criterion"), [(0, "gini"), (2, "gini"), (3, "gini"), (3, "entropy")])
@pytest.mark.parametrize("whole_weights", [True, False])
def test_a_stump_takes_the_best_cut_between_unequal_values_that_fills_both_leaves(classes, criterion, whole_weights):
    def impurity(side):
        if not classes:
            return weights[side] @ (y[side] - np.average(y[side], weights=weights[side])) ** 2
        shares = np.bincount(y[side], weights[side]) / weights[side].sum()
        return weights[side].sum() * (stats.entropy(shares) if criterion == "entropy" else 1 - shares @ shares)

    random = np.random.default_rng(classes)
    for n in range(2, 40):
        x, y = random.integers(0, n, (n, 2)), random.permutation(n) % (classes or n)
        weights = random.integers(1, 4, n) if whole_weights else random.uniform(1, 3, n)
        lefts = [column <= value for column in x.T for value in column]
        allowed = [left for left in lefts if min(weights[left].sum(), weights[~left].sum()) >= 4]
        stump = Tree(max_depth=1, min_leaf=4, criterion=criterion).fit(Data.of(x, y, classes).weighted(weights))
        tree = stump.predictor.tree
        assert tree.leaves() == (2 if allowed else 1)
        if allowed:
            chosen = x[:, tree.feature[0]] <= tree.threshold[0]
            least = min(impurity(left) + impurity(~left) for left in allowed)
            assert impurity(chosen) + impurity(~chosen) == pytest.approx(least)
