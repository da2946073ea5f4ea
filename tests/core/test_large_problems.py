"""Large problems are solved in pieces, between which they can be stopped. The answers are the same."""

from dataclasses import replace

import numpy as np
import pytest

from core.gradient import factoring, newton
from core.models import QDA, GaussianProcess, Linear
from core.models.probabilistic import covariance, gaussians
from tests.core.samples import CURVE, FOUR_CLASSES, SURFACE, TWO_CLASSES


@pytest.mark.parametrize("size", [1, factoring.BAND, 2 * factoring.BAND + 5])
def test_the_factor_is_choleskys(size):
    rows = np.random.default_rng(0).normal(size=(size, size + 9))
    expected = np.linalg.cholesky(rows @ rows.T)
    np.testing.assert_allclose(factoring.factor_in_place(np.tril(rows @ rows.T)), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("model", "data"),
    [
        (Linear(degree=2, l2=1e-3), FOUR_CLASSES),
        (Linear(degree=2, l1=1e-2), FOUR_CLASSES),
        (Linear(degree=3), TWO_CLASSES),
        (Linear(degree=3, loss="hinge", l2=1e-2), TWO_CLASSES),
        (Linear(degree=4, l1=1e-2), SURFACE),
        (Linear(degree=5, l2=1e-4), SURFACE),
        (Linear(degree=25), CURVE),
        (Linear(features="random", ramps=30), CURVE),
        (Linear(degree=2), replace(SURFACE, x=SURFACE.x * [1, 0])),
        (GaussianProcess(), SURFACE),
        (QDA(), FOUR_CLASSES),
    ],
)
def test_pieces_give_the_same_fit(monkeypatch, model, data):
    whole = model.fit(data)
    monkeypatch.setattr(factoring, "LONG", 0)
    monkeypatch.setattr(newton, "PIECE", 17)
    monkeypatch.setattr(factoring, "BAND", 4)
    monkeypatch.setattr(covariance, "FACTORED_AT_ONCE", 0)
    monkeypatch.setattr(gaussians, "SLICE", 0)
    pieces = model.fit(data)
    assert pieces.status == whole.status == "done"
    np.testing.assert_allclose(pieces.scores(data.x).values, whole.scores(data.x).values, rtol=1e-5, atol=1e-5)
