"""The normal equation, solved so that it survives features that are nearly or exactly dependent.

With centred features A (each point's scaled by the root of its share), ridge regression solves
(A A' + l2 I) w = A y. *Whitening* finds a matrix T with T' (A A' + l2 I) T = I, and then w = T T' A y.
The same T makes any other loss well conditioned, so Newton's method starts from it too.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack, qr, solve_triangular

from core.arrays import Floats
from core.gradient import factoring
from core.gradient.matrices import cholesky, solve_upper
from core.runtime.cancellation import pause
from core.runtime.compiling import inner_jit, jit, summing_jit

WORST_CONDITION = 1e11  # of A A', for the quick way


@dataclass(frozen=True)
class Design:
    centred: Floats  # (features, points)
    mean: Floats  # (features,)
    size: Floats  # (features,): the root mean square before centring, which is what rounding errors follow
    shares: Floats  # (points,), summing to 1

    @classmethod
    def of(cls, features: Floats, weights: Floats) -> "Design":
        """Centres `features` in place."""
        return cls(features, *_centre(features, weights))

    @property
    def _large(self) -> bool:
        return len(self.centred) * self.centred.size > factoring.LONG

    def rescaling(self) -> Floats:
        """A diagonal transform, for when each weight must stay itself: it gives each feature a spread of 1."""
        spread = np.sqrt(self.centred**2 @ self.shares)
        return np.diag(1 / np.where(spread > 1e-14 * self.size, spread, self.size))

    def whitening(self, l2: float) -> Floats:
        """(features, rank). If many weights fit equally well, its columns span only those of least norm."""
        if 0 < len(self.centred) < len(self.shares):
            quickly = _quick_whitening_in_bands if self._large else _quick_whitening
            transform, condition = quickly(self.centred, self.shares, self.size, l2)
            if condition < WORST_CONDITION:
                return transform
        transform = self._careful_whitening()
        if l2 and transform.size:
            pause()
            (upper,) = qr(np.vstack([np.sqrt(l2) * transform, np.eye(transform.shape[1])]), mode="r")
            transform = solve_triangular(upper[: transform.shape[1]], transform.T, trans="T").T
        return np.ascontiguousarray(transform)

    def _careful_whitening(self) -> Floats:
        """By the singular values of A itself: forming A A' would square its condition number."""
        scaled = self.centred * np.sqrt(self.shares) / self.size[:, None]
        smaller = factoring.squared_up(scaled) if self._large and len(scaled) < scaled.shape[1] else scaled
        pause()
        directions, lengths, _ = np.linalg.svd(smaller, full_matrices=False)
        pause()
        real = lengths > np.finfo(float).eps * max(*scaled.shape, 16)
        directions, lengths = directions[:, real], lengths[real]
        if len(lengths) in (0, len(scaled)):
            return directions / lengths / self.size[:, None]
        # The norm to keep least is that of the weights as they are, not as they were scaled above.
        by_size = np.argsort(-self.size)
        q, r, columns = qr((directions * self.size[:, None])[by_size], mode="economic", pivoting=True)
        return (solve_triangular(r, q.T).T / lengths[columns])[np.argsort(by_size)]

    def coordinates(self, transform: Floats) -> tuple[Floats, Floats]:
        """The transformed features z, with the constant 1 as the last; and the matrix that turns weights on z back
        into weights on the features and an intercept."""
        features, rank = transform.shape
        z, back = np.empty((rank + 1, len(self.shares))), np.zeros((features + 1, rank + 1))
        z[-1] = 1
        for band in factoring.bands(len(self.shares)) if self._large else [slice(None)]:
            np.matmul(transform.T, self.centred[:, band], out=z[:-1, band])
        back[:-1, :-1], back[-1, :-1], back[-1, -1] = transform, -self.mean @ transform, 1
        return z, back

    def least_squares(self, transform: Floats, targets: Floats, l2: float) -> Floats:
        """(features + 1, outputs): the weights, then the intercept. `targets` is (points, outputs)."""
        return _least_squares(self.centred, self.mean, self.shares, transform, targets, l2)


@summing_jit
def _centre(features: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    shares, mean, size = weights / weights.sum(), np.empty(len(features)), np.empty(len(features))
    for f in range(len(features)):
        feature, first, shift, squares = features[f], features[f, 0], 0.0, 0.0
        for i in range(len(shares)):
            shift += shares[i] * (feature[i] - first)
            squares += shares[i] * feature[i] ** 2
        mean[f] = middle = first + shift
        size[f] = np.sqrt(squares) if squares != 0 else 1.0
        for i in range(len(shares)):
            feature[i] -= middle
    return mean, size, shares


@jit
def _quick_whitening(centred: Floats, shares: Floats, size: Floats, l2: float) -> tuple[Floats, float]:
    """T is the inverse of a Cholesky factor. Also returns a bound on the condition number."""
    count = len(centred)
    gram = _by_point(centred, shares) @ centred.T
    for f in range(count):
        gram[f, f] += l2
    lower, transform, condition = cholesky(gram, 1e-30), np.empty((count, count)), 0.0
    for column in range(count):
        unit = np.zeros(column + 1)
        unit[column] = 1
        solved = solve_upper(lower, unit)
        for f in range(count):
            transform[f, column] = solved[f] if f <= column else 0.0
            condition += transform[f, column] ** 2 * (size[f] ** 2 + l2)
    return transform, condition


def _quick_whitening_in_bands(centred: Floats, shares: Floats, size: Floats, l2: float) -> tuple[Floats, float]:
    gram = l2 * np.eye(len(centred))
    for band in factoring.bands(len(shares)):
        gram += (centred[:, band] * shares[band]) @ centred[:, band].T
    with np.errstate(over="ignore", invalid="ignore"):  # A singular one ends with no finite condition number.
        inverse, singular = lapack.dtrtri(factoring.factor_in_place(gram), lower=True)
        transform = np.ascontiguousarray(inverse.T)
        return transform, np.inf if singular else float((transform**2).sum(axis=1) @ (size**2 + l2))


@inner_jit
def _by_point(matrix: Floats, factors: Floats) -> Floats:
    product = np.empty_like(matrix)
    for f in range(len(matrix)):
        for i in range(len(factors)):
            product[f, i] = matrix[f, i] * factors[i]
    return product


@summing_jit
def _least_squares(
    centred: Floats, mean: Floats, shares: Floats, transform: Floats, targets: Floats, l2: float
) -> Floats:
    """Solves, then solves again for what is left over, which removes most of the rounding error."""
    features, rank = transform.shape
    solution = np.zeros((features + 1, targets.shape[1]))
    residual = np.empty(len(shares))
    for k in range(targets.shape[1]):
        level = 0.0
        for _ in range(2):
            shift = 0.0
            for i in range(len(shares)):
                residual[i] = targets[i, k] - level
                shift += shares[i] * residual[i]
            level += shift
        for again in range(2):
            whitened = np.zeros(rank)
            for f in range(features):
                correlation = -l2 * solution[f, k]
                for i in range(len(shares)):
                    correlation += centred[f, i] * shares[i] * residual[i]
                for r in range(rank):
                    whitened[r] += transform[f, r] * correlation
            for f in range(features):
                change = 0.0
                for r in range(rank):
                    change += transform[f, r] * whitened[r]
                solution[f, k] += change
                for i in range(0 if again else len(shares)):
                    residual[i] -= change * centred[f, i]
        for f in range(features):
            level -= solution[f, k] * mean[f]
        solution[features, k] = level
    return solution
