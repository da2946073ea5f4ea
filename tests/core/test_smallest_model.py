"""A model needs nothing but `train`, and one import of ours."""

import numpy as np
import pytest

import boundarylab as bl
from core.models.base import Model, Predictor, Step


class Mean(Model):
    def train(self, data, run):
        yield Step(0, Constant(np.average(data.y, weights=data.weights)))


class Constant(Predictor):
    scale = "value"

    def __init__(self, value):
        self.value = value

    def scores(self, where):
        return np.full((1, len(where)), self.value)


def test_it_fits():
    assert Mean().fit([[0], [1], [2]], [1.0, 2.0, 6.0]).predict([[9]]) == pytest.approx([3])


def test_a_study_finds_the_variance_of_a_mean():
    variance_of_y = bl.Sine(n=10_000).sample()[1].var()
    found = bl.bias_variance(Mean(), bl.Sine(n=20), replicates=1000, progress=False)
    assert found.variance == pytest.approx(variance_of_y / 20, rel=0.15)
