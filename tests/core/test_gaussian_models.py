import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.naive_bayes import GaussianNB

from core.data.sample import Data
from core.models import LDA, QDA, GaussianProcess, NaiveBayes
from core.models.probabilistic.covariance import LowRank
from core.models.probabilistic.gaussians import Gaussians
from tests.core.samples import CURVE, FOUR_CLASSES, SURFACE, TWO_CLASSES, elsewhere

PAIRS = [
    (NaiveBayes(), GaussianNB()),
    (LDA(), LinearDiscriminantAnalysis(solver="lsqr")),
    (LDA(shrinkage=0.3), LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.3)),
    (QDA(), QuadraticDiscriminantAnalysis()),
    (QDA(shrinkage=0.3), QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=0.3)),
]


@pytest.mark.parametrize(("ours", "theirs"), PAIRS)
@pytest.mark.parametrize("data", [TWO_CLASSES, FOUR_CLASSES])
def test_classifiers(data, ours, theirs):
    x = elsewhere(data)
    np.testing.assert_allclose(
        ours.fit(data).scores(x).probability.T, theirs.fit(data.x, data.y).predict_proba(x), atol=1e-6
    )


def test_ellipses_are_in_the_users_units_and_classes():
    x = TWO_CLASSES.x * [1000, 0.01] + 50
    fitted = QDA().fit(Data.of(x, 2 * TWO_CLASSES.y, 3, standardize=True))
    ellipses = next(view for view in fitted.views() if view.kind == "ellipses")
    assert ellipses.class_index.tolist() == [0, 2]
    for shown in (ellipses, fitted.details()):
        np.testing.assert_allclose(shown.means[1], x[TWO_CLASSES.y == 1].mean(axis=0))
        np.testing.assert_allclose(shown.covariances[1], np.cov(x[TWO_CLASSES.y == 1].T, bias=True))


@pytest.mark.parametrize("model", [NaiveBayes(), LDA(), QDA()])
def test_one_point_a_class_gives_the_nearest_with_a_warning(model):
    fitted = model.fit(Data.of([[0, 5], [10, 5]], [0, 1], 2))
    assert fitted.predict(np.array([[4.0, 7], [6, -3]])).tolist() == [0, 1]
    assert "flat" in fitted.step.warnings[0]


@pytest.mark.parametrize("data", [CURVE, SURFACE])
def test_gaussian_process(data):
    theirs = GaussianProcessRegressor(1.5**2 * RBF(0.4), alpha=0.3**2, optimizer=None).fit(data.x, data.y)
    ours, x = GaussianProcess(length_scale=0.4, amplitude=1.5, noise=0.3).fit(data), 2 * elsewhere(data)
    np.testing.assert_allclose([ours.predict(x), ours.deviation(x)], theirs.predict(x, return_std=True), atol=1e-9)
    assert ours.details().log_marginal_likelihood == pytest.approx(theirs.log_marginal_likelihood_value_)


@pytest.mark.parametrize(("inputs", "length", "noise"), [(1, 0.1, 0.2), (1, 1, 0.01), (2, 1.5, 0.2), (3, 12, 0.2)])
def test_a_gaussian_process_on_many_points_needs_few_features_for_the_same_answer(inputs, length, noise):
    random = np.random.default_rng(0)
    x, weights = random.uniform(-1, 1, (600, inputs)), random.integers(1, 4, 600)
    x[0], y = 2, np.sin(2 * x.sum(axis=1)) + noise * random.normal(size=600)
    ours = GaussianProcess(length_scale=length, noise=noise).fit(Data.of(x, y).weighted(weights))
    theirs = GaussianProcessRegressor(RBF(length), alpha=noise**2 / weights, optimizer=None).fit(x, y)
    assert isinstance(ours.predictor.covariance, LowRank)
    at = random.uniform(-3, 3, (50, inputs))
    np.testing.assert_allclose([ours.predict(at), ours.deviation(at)], theirs.predict(at, return_std=True), atol=1e-7)
    assert ours.details().log_marginal_likelihood == pytest.approx(theirs.log_marginal_likelihood_value_, rel=1e-8)


def test_a_gaussian_has_collapsed_if_it_is_flat_in_any_direction():
    covariances = np.array([[[1, 0.999], [0.999, 1]], [[1, 1], [1, 1]], [[1, 0], [0, 1e-12]], [[1e-6, 0], [0, 1]]])
    assert Gaussians(np.full(4, 0.25), np.zeros((4, 2)), covariances).collapsed() == [1, 2]


def test_gaussian_process_follows_the_unit_of_the_users_values():
    plain, scaled = (
        GaussianProcess().fit(Data.of(CURVE.x, y, standardize=True)) for y in (CURVE.y, 1e6 + 500 * CURVE.y)
    )
    np.testing.assert_allclose(scaled.predict(CURVE.x), 1e6 + 500 * plain.predict(CURVE.x))
    np.testing.assert_allclose(scaled.deviation(CURVE.x), 500 * plain.deviation(CURVE.x))
