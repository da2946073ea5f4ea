"""Products and factorizations of large matrices, a band of columns at a time, so that they can be stopped."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack, solve_triangular

from core.arrays import Floats
from core.gradient.matrices import cholesky
from core.runtime.cancellation import pause

BAND = 192
LONG = 2e8  # multiplications: more than this is done in bands


def bands(count: int) -> Iterator[slice]:
    for start in range(0, count, BAND):
        pause()
        yield slice(start, min(start + BAND, count))


def factor_in_place(matrix: Floats) -> Floats:
    """The lower triangle L with LL' = `matrix`, of which only the lower triangle is read."""
    diagonal = matrix.diagonal().copy()
    for band in bands(len(matrix)):
        start, end = band.start, band.stop
        matrix[start:, start:end] -= matrix[start:, :start] @ matrix[start:end, :start].T
        corner = matrix[start:end, start:end].copy()
        np.fill_diagonal(corner, np.maximum(corner.diagonal(), 1e-14 * diagonal[start:end]))  # against rounding
        matrix[start:end, start:end] = corner = cholesky(corner, 1e-14)
        matrix[end:, start:end] = solve_triangular(corner, matrix[end:, start:end].T, lower=True, check_finite=False).T
        matrix[start:end, end:] = 0
    return matrix


def squared_up(wide: Floats) -> Floats:
    """A triangle L with LL' = AA', and so with A's singular values and directions. It is the QR factorization of A',
    which loses none of the digits that forming AA' would."""
    upper = np.zeros((len(wide), len(wide)), order="F")
    for band in bands(wide.shape[1]):
        upper = lapack.dtpqrt(0, min(32, len(wide)), upper, wide[:, band].T, overwrite_a=True)[0]
    return upper.T
