"""Standardization: each input less its mean, over its standard deviation."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.data.grid import Grid, Inputs
from core.data.sample import Data
from core.runtime.compiling import jit

FARTHEST = 1e100  # deviations from the mean: squares of distances stay finite


@dataclass(frozen=True)
class Scaling:
    mean: Floats
    deviation: Floats

    @classmethod
    def of(cls, x: Floats, weights: Floats) -> "Scaling":
        return cls(*_moments(x, weights))

    @classmethod
    def of_values(cls, data: Data) -> "Scaling":
        """Of a regression's y, as one column."""
        return cls.of(data.y.reshape(-1, 1), data.weights)

    def points(self, x: Floats) -> Floats:
        return _standardized(x, self.mean, self.deviation)

    def data(self, data: Data) -> Data:
        scaled = data.mapped(self.points, data.columns)
        return scaled if scaled.standardize else replace(scaled, standardize=True)

    def apply(self, x: Inputs) -> Inputs:
        if not isinstance(x, Grid):
            return self.points(x)
        xs, ys = self._column(x.xs, x.across), self._column(x.ys, max(x.up, 0))
        return x.moved(xs, ys, self.points(x.held[None])[0])

    def _column(self, values: Floats, j: int) -> Floats:
        return _standardized(values.reshape(-1, 1), self.mean[j : j + 1], self.deviation[j : j + 1]).ravel()

    @property
    def log_volume(self) -> float:
        """Of a scaled unit cube, in the user's units. It turns a scaled density into theirs."""
        return float(np.log(self.deviation).sum())

    def undo(self, x: Floats) -> Floats:
        return x * self.deviation + self.mean

    def undo_covariances(self, covariances: Floats) -> Floats:
        return covariances * self.deviation * self.deviation[:, None]


@jit
def _moments(x: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Measured from the first row, so that a constant column has no spread at all (it then scales to 0), and
    in units of the widest gap, so that squares of tiny gaps do not vanish."""
    rows, inputs = x.shape
    mean, deviation = np.empty(inputs), np.ones(inputs)
    for j in range(inputs):
        total = shift = widest = squares = 0.0
        for i in range(rows):
            total += weights[i]
            shift += weights[i] * (x[i, j] - x[0, j])
            widest = max(widest, abs(x[i, j] - x[0, j]))
        shift /= total
        mean[j] = x[0, j] + shift
        if widest > 1e-300:
            for i in range(rows):
                squares += weights[i] * ((x[i, j] - x[0, j] - shift) / widest) ** 2
            deviation[j] = widest * np.sqrt(squares / total)
    return mean, deviation


@jit
def _standardized(x: Floats, mean: Floats, deviation: Floats) -> Floats:
    scaled = np.empty_like(x)
    for i in range(x.shape[0]):
        for j in range(x.shape[1]):
            scaled[i, j] = min(max((x[i, j] - mean[j]) / deviation[j], -FARTHEST), FARTHEST)
    return scaled
