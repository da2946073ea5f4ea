"""The covariance A = K + noise of a Gaussian process's training values, factored so that equations in it can be solved.

Cholesky's method takes n³ / 3 operations for n points. But many points in few inputs repeat one another: to within
rounding, K = F'F for a matrix F of far fewer rows than there are points, and then n * rows² operations are enough.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular

from core.arrays import Floats
from core.gradient.factoring import BAND, factor_in_place
from core.models.kernels import Kernel, kernel_matrix
from core.runtime.cancellation import pause, per_slice

FACTORED_AT_ONCE = 2000  # points
LOW_RANK_FROM = 500  # points
LOW_RANK_NOISE = 8e-7  # the least variance of the noise: with less, the rounding of F would show
MOST_RANK = 0.45  # as a share of the points: with more, Cholesky's method is as quick
MOST_RANK_OF_ONE = 160  # for a single input
ROUNDING = 2e-15  # of an entry of K
NEGLIGIBLE = 1e-9  # of the noise's variance: a row of F that adds less is left out


class Covariance(ABC):
    @abstractmethod
    def solve(self, y: Floats) -> Floats:
        """A^-1 y"""

    @abstractmethod
    def explained(self, k: Floats) -> Floats:
        """k' A^-1 k, for each column k."""

    @abstractmethod
    def log_determinant(self) -> float: ...


def factored(kernel: Kernel, x: Floats, noise: Floats) -> Covariance:
    """For an RBF kernel, and the variance of the noise at each point."""
    if (features := _few_features(kernel, x, noise)) is not None:
        return LowRank.of(features, noise)
    matrix = kernel_matrix(kernel, x, np.ascontiguousarray(x.T))
    matrix.flat[:: len(x) + 1] += noise
    return Whole(_cholesky(matrix.T))


@dataclass(frozen=True)
class Whole(Covariance):
    lower: Floats  # L, with L L' = A

    def solve(self, y: Floats) -> Floats:
        return cho_solve((self.lower, True), y, check_finite=False)

    def explained(self, k: Floats) -> Floats:
        return (solve_triangular(self.lower, k, lower=True, check_finite=False) ** 2).sum(axis=0)

    def log_determinant(self) -> float:
        return 2 * float(np.log(self.lower.diagonal()).sum())


@dataclass(frozen=True)
class LowRank(Covariance):
    """With each point in units of its noise, A = I + F'F. Its inverse is I - F' (I + FF')^-1 F, by Woodbury's
    identity: what ridge regression on the features F leaves unexplained."""

    features: Floats  # F: (rank, points)
    unit: Floats  # (points,): the standard deviation of the noise
    small: Whole  # I + FF'

    @classmethod
    def of(cls, features: Floats, noise: Floats) -> "LowRank":
        gram, size = np.eye(len(features)), max(BAND, per_slice(1e-11 * len(features) ** 2))
        for start in range(0, len(noise), size):
            pause()
            part = features[:, start : start + size]
            gram += part @ part.T
        return cls(features, np.sqrt(noise), Whole(_cholesky(gram.T)))

    def _ridge(self, y: Floats) -> tuple[Floats, Floats]:
        """The weights, and the residuals."""
        weights = self.small.solve(self.features @ y)
        return weights, y - self.features.T @ weights

    def solve(self, y: Floats) -> Floats:
        """Solves, then solves again for what is left over, which removes most of the rounding error."""
        _, first = self._ridge(y / self.unit)
        _, second = self._ridge(y / self.unit - first - self.features.T @ (self.features @ first))
        return (first + second) / self.unit

    def explained(self, k: Floats) -> Floats:
        weights, residuals = self._ridge(k / self.unit[:, None])
        return (weights**2).sum(axis=0) + (residuals**2).sum(axis=0)

    def log_determinant(self) -> float:
        return self.small.log_determinant() + 2 * float(np.log(self.unit).sum())


def _cholesky(matrix: Floats) -> Floats:
    if len(matrix) > FACTORED_AT_ONCE:
        return factor_in_place(matrix)
    return cholesky(matrix, lower=True, overwrite_a=True, check_finite=False)


def _few_features(kernel: Kernel, x: Floats, noise: Floats) -> Floats | None:
    """F, in units of the noise; None if it would have too many rows, or if the noise is too slight to hide rounding.

    An RBF kernel is a product of one for each input, so its features are the products of theirs."""
    points, inputs = x.shape
    if points < LOW_RANK_FROM or inputs > 3 or noise.min() < LOW_RANK_NOISE:
        return None
    columns = np.ascontiguousarray(x.T)
    # A forecast, from how many length scales each input spans. It only spares an attempt that is likely to fail.
    usual_ranks = 6 + 3.3 * np.sqrt(kernel.gamma) * np.ptp(columns, axis=1)
    if usual_ranks.max() > MOST_RANK_OF_ONE or usual_ranks.prod() * 0.6 ** (inputs - 1) > MOST_RANK * points:
        return None
    features = noise[None] ** -0.5
    for column in columns:
        factors = _features_of_one(kernel, column)
        kept = factors**2 @ features.T**2 > NEGLIGIBLE  # by the squared length of each product
        kept[0, 0] = True
        if kept.sum() > MOST_RANK * points:
            return None
        products = np.empty((kept.sum(), points))
        for factor, partners, rows in zip(factors, kept, np.split(products, kept.sum(axis=1).cumsum()), strict=False):
            np.multiply(features[partners], factor, out=rows)
        features = products
    return features


def _features_of_one(kernel: Kernel, values: Floats) -> Floats:
    """F for one input, by Cholesky's method with pivoting: each row accounts for the point whose variance the earlier
    rows leave most of. The rows are then rotated, so that most are tiny."""
    features, left, rank = np.empty((len(values), len(values))), np.ones(len(values)), 0
    while left[pivot := left.argmax()] > ROUNDING:
        pause()
        row = kernel_matrix(kernel, values[pivot, None, None], values[None])[0]
        row -= features[:rank, pivot] @ features[:rank]
        features[rank] = row / np.sqrt(left[pivot])
        left -= features[rank] ** 2
        left[pivot], rank = 0, rank + 1
    features = features[:rank]
    return np.linalg.eigh(features @ features.T)[1].T[::-1].copy() @ features
