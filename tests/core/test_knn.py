import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from core.data import Moons
from core.data.sample import Data
from core.models import KNN
from tests.core.samples import CURVE, FOUR_CLASSES, SURFACE, elsewhere


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("k", [1, 7, 80])
@pytest.mark.parametrize("data", [FOUR_CLASSES, CURVE, SURFACE, Moons(n=100, irrelevant=9).splits().train])
def test_against_scikit_learn(data, k, weights):
    x = 1.5 * elsewhere(data, 1500)
    theirs = (KNeighborsClassifier if data.classes else KNeighborsRegressor)(k, weights=weights, algorithm="kd_tree")
    theirs.fit(data.x, data.y)
    expected = theirs.predict_proba(x).T if data.classes else theirs.predict(x)[None]
    np.testing.assert_allclose(KNN(k=k, weights=weights).fit(data).scores(x).values, expected, atol=1e-10)


@pytest.mark.parametrize("k", [2, 25, 600])
def test_many_points_in_clumps_with_one_far_away(k):
    random = np.random.default_rng(k)
    x, where = ((random.normal(size=(n, 2)) + 30 * random.integers(0, 2, (n, 1))).round(1) * 10 for n in (900, 700))
    x, where, y = x.round(), np.vstack([where.round(), [1e7, 0]]), random.normal(size=900)
    nearest = np.argsort(((where[:, None] - x) ** 2).sum(axis=2), axis=1, kind="stable")[:, :k]
    np.testing.assert_allclose(KNN(k=k).fit(Data.of(x, y)).predict(where), y[nearest].mean(axis=1), atol=1e-12)


@given(st.integers(0, 10**6), st.integers(1, 3), st.integers(1, 30))
def test_pruning_is_exact_even_with_many_ties(seed, inputs, k):
    random = np.random.default_rng(seed)
    data = Data.of(random.integers(0, 5, (30, inputs)), random.normal(size=30))
    x = random.integers(-4, 14, (200, inputs)) / 2
    nearest = np.argsort(((x[:, None] - data.x) ** 2).sum(axis=2), axis=1, kind="stable")[:, :k]
    fitted = KNN(k=k).fit(data)
    np.testing.assert_allclose(fitted.predict(x), data.y[nearest].mean(axis=1), atol=1e-12)
    assert fitted.reason(x[0]).rows == nearest[0].tolist()


@given(st.integers(0, 10**6), st.integers(1, 3), st.integers(1, 60), st.sampled_from([1, 3, 7]))
def test_copies_and_classes_on_scattered_scales(seed, inputs, k, decades):
    random = np.random.default_rng(seed)
    x, where = (random.integers(-9, 10, (n, inputs)) * 10.0 ** random.integers(0, decades, (n, 1)) for n in (60, 150))
    y, copies = np.arange(60) % 3, random.integers(1, 4, 60)
    distances = ((where[:, None] - x.repeat(copies, axis=0)) ** 2).sum(axis=2)
    labels = y.repeat(copies)[np.argsort(distances, axis=1, kind="stable")[:, :k]]
    shares = np.array([(labels == label).mean(axis=1) for label in range(3)])
    fitted = KNN(k=k).fit(Data.of(x, y, 3).weighted(1.0 * copies))
    np.testing.assert_allclose(fitted.scores(where).values, shares, atol=1e-12)
    for own, votes, predicted in zip(labels, shares.T, fitted.predict(where), strict=True):
        assert predicted == next(label for label in own if votes[label] == votes.max())
