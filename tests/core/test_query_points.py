"""The points given to a fitted model are converted if that is safe, and else refused, before any kernel reads them."""

from dataclasses import replace

import numpy as np
import pytest

from core.data.grid import Grid
from core.data.sample import Data
from core.models import MODELS, PCA, Bagging, Linear
from core.models.fitted import Follower
from core.models.unsupervised import Coder
from core.spec import kind_of
from tests.core.samples import FOUR_CLASSES, SURFACE, TWO_CLASSES

GOOD = np.array([[0.0, 1], [1, 0], [2, -1]])
SAME = [GOOD.tolist(), GOOD.astype(int), GOOD.astype(np.float32), np.asfortranarray(GOOD), GOOD.repeat(2, 1)[:, ::2]]
BAD = [
    (np.ones((2, 3)), r"shape \(points, 2\).*\(2, 3\)"),
    (np.ones((2, 1)), r"shape \(points, 2\).*\(2, 1\)"),
    (np.ones(2), r"shape \(points, 2\).*\(2,\)"),
    ([[0, np.nan]], r"x\[0, 1\] is NaN"),
    ([[0, 0], [-np.inf, 0]], r"x\[1, 0\] is -inf"),
    ([[1e200, 0]], "within ±1e"),
    ([[0, 0], [1]], "same length"),
    ([["a", "b"]], "text"),
    (Grid.over((0, 1), None, 4), "as many inputs"),
    (Grid.over((0, 1), (0, 1), 4, held=np.zeros(3)), "as many inputs"),
    (Grid.over((0, 1e200), (0, 1), 4), "within ±1e"),
]


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("model", MODELS, ids=kind_of)
def test_points_are_converted_or_refused(model, standardize):
    data = {"classification": TWO_CLASSES, "regression": SURFACE, "unsupervised": SURFACE.without_answers()}
    fitted = model().fit(replace(data[model.tasks[0]], standardize=standardize))
    expected = fitted.scores(GOOD).values
    for points in SAME:
        np.testing.assert_array_equal(fitted.scores(points).values, expected)
        np.testing.assert_array_equal(Follower(points).scores(fitted).values, expected)
        np.testing.assert_array_equal(fitted.deviation(points), fitted.deviation(GOOD))
        assert repr(fitted.reason(points[0])) == repr(fitted.reason(GOOD[0]))
    assert fitted.predict(np.empty((0, 2))).shape == (0,)
    assert len(fitted.predict([[1e100, -1e100]])) == 1
    for points, cause in BAD:
        for call in (fitted.predict, fitted.scores, fitted.deviation, lambda x: Follower(x).scores(fitted)):
            with pytest.raises(ValueError, match=cause):
                call(points)
    for point, cause in [([1], "shape"), (GOOD, "shape"), ([0, np.nan], "NaN")]:
        with pytest.raises(ValueError, match=cause):
            fitted.reason(point)


def test_a_model_of_one_class_checks_its_points_too():
    with pytest.raises(ValueError, match="shape"):
        Linear().fit(Data.of(GOOD, [1, 1, 1], 2)).predict(np.ones((2, 3)))


def test_metrics_need_the_scores_of_their_own_points():
    fitted = Linear().fit(TWO_CLASSES)
    with pytest.raises(ValueError, match="shape"):
        fitted.metrics(TWO_CLASSES, fitted.scores(GOOD))
    with pytest.raises(ValueError, match="2 classes"):
        fitted.metrics(FOUR_CLASSES, fitted.scores(FOUR_CLASSES.x))
    with pytest.raises(ValueError, match="needs its answer"):
        fitted.metrics(Data.of(GOOD, [0, -1, 1], 2, partly_labelled=True), fitted.scores(GOOD))


@pytest.mark.parametrize(("members", "data"), [(2, TWO_CLASSES), (5, FOUR_CLASSES)])
def test_a_follower_refuses_an_earlier_step_or_other_classes(members, data):
    follower = Follower(GOOD)
    follower.scores(Bagging(members=3).fit(TWO_CLASSES))
    with pytest.raises(ValueError, match="one run"):
        follower.scores(Bagging(members=members).fit(data))


def test_a_coder_checks_its_points():
    coder = Coder.of(PCA().fit(SURFACE.without_answers()))
    for call in (coder.code, coder.rebuild):
        np.testing.assert_array_equal(call(GOOD.tolist()), call(GOOD))
        with pytest.raises(ValueError, match="shape"):
            call(np.ones((2, 3)))
