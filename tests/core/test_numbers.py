"""Arithmetic, randomness, metrics and the diagnosis."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from core.evaluation.diagnosis import Baselines, diagnose
from core.gradient.matrices import multiply, weighted_products
from core.metrics import classification_metrics, regression_metrics
from core.models.contract import spread
from core.randomness import permutation, subkey, uniforms
from core.runtime import fastmath


@numba.njit
def _fast(x):
    return fastmath.exp(x), fastmath.tanh(x), fastmath.log(abs(x) + 1e-300)


@given(st.floats(-299, 700) | st.floats(-2, 2))
def test_fast_functions_have_full_precision(x):
    assert _fast(x) == pytest.approx((np.exp(x), np.tanh(x), np.log(abs(x) + 1e-300)), rel=2e-15, abs=1e-300)


@given(st.integers(1, 20), st.integers(0, 20), st.integers(1, 20))
def test_multiply(rows, inner, columns):
    random = np.random.default_rng(0)
    a, b, out = random.normal(size=(rows, inner)), random.normal(size=(inner, columns)), np.empty((rows, columns))
    multiply(a, b, out)
    np.testing.assert_allclose(out, a @ b, atol=1e-12)


def test_random_numbers_are_splitmix64s():
    """Saved links depend on them. 0xE220A8397B1DCDAF is that generator's first output from seed 0."""
    assert subkey(0, 0) == 0xE220A8397B1DCDAF >> 1
    assert stats.kstest(uniforms(5, 10_000), "uniform").pvalue > 0.01


def test_every_permutation_is_equally_likely():
    _, counts = np.unique([permutation(subkey(1, i), 4) for i in range(6000)], axis=0, return_counts=True)
    assert len(counts) == 24
    assert stats.chisquare(counts).pvalue > 0.01


@given(st.integers(0, 1000), st.sampled_from([2, 4]))
def test_classification_metrics(seed, classes):
    random = np.random.default_rng(seed)
    y = np.arange(60) % classes
    ranking = random.integers(0, 5, (classes, 60)) + 1.0 * (y == np.arange(classes)[:, None])  # with many ties
    predicted = ranking.argmax(axis=0)
    ours = classification_metrics(y, predicted, ranking)
    assert ours.confusion.tolist() == metrics.confusion_matrix(y, predicted).tolist()
    assert ours.f1 == pytest.approx(metrics.f1_score(y, predicted, average="binary" if classes == 2 else "macro"))
    for curve in ours.roc:
        area = metrics.roc_auc_score(y == curve.class_index, ranking[curve.class_index])
        assert curve.auc == pytest.approx(area)
        assert metrics.auc(curve.false_positive_rate, curve.true_positive_rate) == pytest.approx(area)


def test_r_squared():
    y, predicted = np.array([1.0, 2, 4, 3]), np.array([1.5, 2, 3, 3.5])
    assert regression_metrics(y, predicted).r_squared == pytest.approx(metrics.r2_score(y, predicted))
    assert regression_metrics(np.full(4, 0.1), predicted).r_squared is None


@given(st.integers(1, 500), st.integers(1, 200))
def test_frames_fall_on_distinct_steps_and_end_at_the_last(steps, count):
    chosen = spread(range(steps), count)
    assert chosen == sorted(set(chosen))
    assert (len(chosen), chosen[-1]) == (min(steps, count), steps - 1)


@pytest.mark.parametrize(
    ("train", "new", "baselines", "expected"),
    [
        (0.07, 0.085, Baselines(True, 0.5, 0.08), "good"),
        (0.12, 0.055, Baselines(True, 0.5, 0.05), "good"),  # Less error on new points than on its own is luck.
        (0.0, 0.194, Baselines(True, 0.5, 0.159), None),  # Only trying can tell whether less capacity helps.
        (0.24, 0.25, Baselines(True, 0.5, 0.08), None),  # or more
        (0.05, 0.05, Baselines(True, 0.05, 0.032), None),  # always the common class
        (1.21, 1.21, Baselines(False, 1.21, 1.0), None),  # a constant
        (0.0, 0.5, Baselines(True, 0.5, 0.5), "chance"),
        (0.05, 0.05, Baselines(True, 0.05, 0.05), "chance"),
        (1e-26, 1871, Baselines(False, 84), "overfitting"),
        (20, 25, Baselines(False, 84), None),
    ],
)
def test_diagnosis(train, new, baselines, expected):
    found = diagnose(train, new, baselines)
    assert (found and found.kind) == expected


@pytest.mark.parametrize(("count", "points"), [(0, 5), (1, 1), (2, 0), (3, 512), (4, 513), (11, 1100)])
def test_products_of_long_rows(count, points):
    random = np.random.default_rng(0)
    rows, weights = random.normal(size=(count, points)), random.random(points)
    np.testing.assert_allclose(weighted_products(rows, weights), (rows * weights) @ rows.T, atol=1e-11)
