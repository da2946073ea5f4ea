"""Cholesky's factorization of a large matrix, a band of columns at a time, so that it can be stopped."""

import numpy as np
from scipy.linalg import solve_triangular

from core.arrays import Floats
from core.gradient.matrices import cholesky
from core.pausing import pause

BAND = 192


def factor_in_place(matrix: Floats) -> Floats:
    """The lower triangle L with LL' = `matrix`, of which only the lower triangle is read."""
    diagonal = matrix.diagonal().copy()
    for start in range(0, len(matrix), BAND):
        pause()
        end = min(start + BAND, len(matrix))
        matrix[start:, start:end] -= matrix[start:, :start] @ matrix[start:end, :start].T
        corner = matrix[start:end, start:end].copy()
        np.fill_diagonal(corner, np.maximum(corner.diagonal(), 1e-14 * diagonal[start:end]))  # against rounding
        matrix[start:end, start:end] = corner = cholesky(corner, 1e-14)
        matrix[end:, start:end] = solve_triangular(corner, matrix[end:, start:end].T, lower=True, check_finite=False).T
        matrix[start:end, end:] = 0
    return matrix
