from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import ElasticNet, LogisticRegression, Ridge, RidgeClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC

from core.data import Gaussians, Saddle
from core.data.features import POLYNOMIAL, RADIAL, SINE, Products, count_features
from core.data.sample import Data
from core.models import Linear
from core.studies.bias_variance import BiasVariance
from tests.core.samples import CURVE, FOUR_CLASSES, SURFACE, TWO_CLASSES, elsewhere


def powers(x, degree):
    return PolynomialFeatures(degree, include_bias=False).fit_transform(x)


@pytest.mark.parametrize(("data", "degree", "l2"), [(CURVE, 1, 0), (CURVE, 15, 0), (CURVE, 9, 1e-3), (SURFACE, 4, 0.1)])
def test_least_squares(data, degree, l2):
    theirs = Ridge(alpha=l2 * len(data), solver="svd").fit(powers(data.x, degree), data.y)
    x = elsewhere(data)
    ours = Linear(degree=degree, l2=l2).fit(data).predict(x)
    np.testing.assert_allclose(ours, theirs.predict(powers(x, degree)), atol=1e-7)


@pytest.mark.parametrize("l2", [0, 0.01])
def test_lasso_has_the_same_weights_and_exact_zeros(l2):
    l1 = 0.02
    alpha = l1 / 2 + l2
    theirs = ElasticNet(alpha=alpha, l1_ratio=l1 / 2 / alpha, tol=1e-13, max_iter=10**6).fit(
        powers(SURFACE.x, 4), SURFACE.y
    )
    ours = Linear(degree=4, l1=l1, l2=l2).fit(SURFACE).details().weights[0]
    np.testing.assert_allclose(ours, theirs.coef_, atol=1e-6)
    assert (ours == 0).tolist() == (theirs.coef_ == 0).tolist()
    assert 0 < (ours == 0).sum() < len(ours)


@pytest.mark.parametrize("data", [TWO_CLASSES, FOUR_CLASSES])
@pytest.mark.parametrize("l2", [0, 0.01])
@pytest.mark.parametrize("multiclass", ["softmax", "one_vs_rest"])
def test_logistic_regression(data, l2, multiclass):
    theirs = LogisticRegression(C=1 / (2 * l2 * len(data)) if l2 else np.inf, solver="newton-cg", tol=1e-12)
    theirs = (OneVsRestClassifier(theirs) if multiclass == "one_vs_rest" else theirs).fit(powers(data.x, 2), data.y)
    x = elsewhere(data)
    ours = Linear(degree=2, l2=l2, multiclass=multiclass).fit(data).scores(x).probability
    np.testing.assert_allclose(ours.T, theirs.predict_proba(powers(x, 2)), atol=1e-6)


def test_one_against_rest_reports_the_sum_of_its_losses():
    fitted = Linear(multiclass="one_vs_rest").fit(FOUR_CLASSES)
    details, signs = fitted.details(), np.where(FOUR_CLASSES.y[:, None] == np.arange(4), 1, -1)
    expected = np.logaddexp(0, -signs * (FOUR_CLASSES.x @ details.weights.T + details.intercepts)).sum(1).mean()
    assert fitted.metrics(FOUR_CLASSES, fitted.scores(FOUR_CLASSES.x)).loss == pytest.approx(expected)


def test_hinge_loss_is_a_support_vector_machine():
    theirs = SVC(kernel="linear", C=1 / (2 * 0.01 * len(TWO_CLASSES)), tol=1e-9).fit(
        powers(TWO_CLASSES.x, 3), TWO_CLASSES.y
    )
    ours = Linear(degree=3, loss="hinge", l2=0.01).fit(TWO_CLASSES).details()
    np.testing.assert_allclose(ours.weights, theirs.coef_, atol=1e-4)


@pytest.mark.parametrize("l1", [0, 0.01])
def test_hinge_loss_reaches_the_linear_programs_optimum(l1):
    features, sign, n = powers(TWO_CLASSES.x, 3), 2.0 * TWO_CLASSES.y[:, None] - 1, len(TWO_CLASSES)
    signed = sign * np.column_stack([features, np.ones(n)])
    prices = [*[l1] * 9, 0] * 2 + [1 / n] * n
    best = linprog(prices, np.hstack([-signed, signed, -np.eye(n)]), -np.ones(n)).fun
    ours = Linear(degree=3, loss="hinge", l1=l1).fit(TWO_CLASSES).details()
    reached = np.maximum(0, 1 - signed @ [*ours.weights[0], *ours.intercepts]).mean() + l1 * np.abs(ours.weights).sum()
    assert reached == pytest.approx(best, abs=1e-7)


def test_squared_loss_for_classes():
    theirs, x = (
        RidgeClassifier(alpha=0.1 * len(FOUR_CLASSES)).fit(FOUR_CLASSES.x, FOUR_CLASSES.y),
        elsewhere(FOUR_CLASSES),
    )
    ours = Linear(loss="squared", l2=0.1).fit(FOUR_CLASSES).scores(x).values
    np.testing.assert_allclose(ours.T, theirs.decision_function(x), atol=1e-10)


@pytest.mark.parametrize("data", [CURVE, TWO_CLASSES, FOUR_CLASSES])
def test_descent_arrives_at_the_exact_optimum(data):
    training = {"optimizer": "momentum", "learning_rate": 0.1, "batch_size": None, "epochs": 1500}
    descended, exact = Linear(l2=0.02, solver="gradient", training=training).fit(data), Linear(l2=0.02).fit(data)
    np.testing.assert_allclose(descended.details().weights, exact.details().weights, atol=1e-7)


def test_the_perceptron_separates_what_can_be_separated():
    data = Gaussians(n=60, noise=0.25).splits().train
    fitted = Linear(loss="perceptron", training={"optimizer": "sgd", "learning_rate": 1, "batch_size": 1}).fit(data)
    assert fitted.predict(data.x).tolist() == data.y.tolist()


def test_search_finds_the_line_with_fewest_mistakes():
    data = Gaussians(n=40, noise=1, flip=0.1).splits().train
    fewest = len(data)
    for a, b in combinations(range(len(data)), 2):  # The best line can be slid until it touches two points.
        along = data.x[b] - data.x[a]
        wrong = np.delete(((data.x - data.x[a]) @ [-along[1], along[0]] > 0) != data.y, [a, b]).sum()
        fewest = min(fewest, wrong, len(data) - 2 - wrong)
    mistakes = [(step.predict(data.x) != data.y).sum() for step in Linear(loss="zero_one").steps(data)]
    assert mistakes[0] == (Linear().fit(data).predict(data.x) != data.y).sum()
    assert (np.diff(mistakes) < 0).all()
    assert mistakes[-1] == fewest


def test_search_only_improves_with_several_classes():
    mistakes = [
        (s.predict(FOUR_CLASSES.x) != FOUR_CLASSES.y).sum() for s in Linear(loss="zero_one").steps(FOUR_CLASSES)
    ]
    assert len(mistakes) > 1
    assert (np.diff(mistakes) < 0).all()


def test_more_weights_than_points_gives_the_least_norm():
    x, y = np.array([[-2.0], [-1], [0.5], [1], [3]]), np.array([1.0, -1, 2, 0, 1])
    fitted = Linear(degree=9).fit(Data.of(x, y))
    centred = powers(x, 9) - powers(x, 9).mean(0)
    np.testing.assert_allclose(fitted.predict(x), y, atol=1e-8)
    np.testing.assert_allclose(fitted.details().weights[0], np.linalg.pinv(centred, 1e-13) @ (y - y.mean()), atol=1e-8)
    assert "singular" in fitted.step.warnings[0]


def test_waves_and_bumps_match_their_formulas():
    x = np.linspace(2, 6, 9)[:, None]
    t = np.pi * (x[:, 0] - 4) / 4
    np.testing.assert_allclose(
        Products.sine(3, x)(x), [f(k * t) for k in (1, 2, 3) for f in (np.sin, np.cos)], atol=1e-12
    )
    np.testing.assert_allclose(Products.radial(3, x)(x), [np.exp(-((x[:, 0] - c) ** 2) / 8) for c in (2, 4, 6)])


@pytest.mark.parametrize("inputs", [1, 2, 4])
def test_features_are_counted_without_making_them(inputs):
    x = np.eye(inputs + 1, inputs)
    made = {POLYNOMIAL: Products.polynomial(3, x[-1]), SINE: Products.sine(3, x), RADIAL: Products.radial(3, x)}
    for kind, features in made.items():
        assert count_features(kind, 3, inputs) == len(features(x)) == len(set(features.names()))


def test_double_descent_and_its_taming():
    def error(ramps, l2=0):
        return BiasVariance(Saddle(n=30), Linear(features="random", ramps=ramps, l2=l2), 12).result().total

    assert error(30) > 10 * max(error(10), error(400))
    assert error(400, 1e-3) < error(30, 1e-3) < error(10, 1e-3)
