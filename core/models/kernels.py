"""The kernels of the kernel trick: inner products in a feature space that is never written down.

linear      K(a, b) = a'b
polynomial  K(a, b) = (gamma a'b + coef0)^degree
RBF         K(a, b) = exp(-gamma |a - b|²)
tanh        K(a, b) = tanh(gamma a'b + coef0)
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.data.grid import Grid, Inputs, points_of
from core.runtime.cancellation import in_slices
from core.runtime.compiling import jit
from core.runtime.fastmath import exp, tanh

TITLES = {"linear": "Linear", "poly": "Polynomial", "rbf": "RBF (Gaussian)", "tanh": "Tanh"}
LINEAR, POLY, RBF, TANH = range(4)
BLOCK = 1024  # points at a time: they stay in the processor's cache


class Kernel(NamedTuple):
    kind: int
    gamma: float
    degree: int = 1
    coef0: float = 0.0

    def expansion(self, centres: Floats, coefficients: Floats, x: Inputs) -> Floats:
        """(points,): the sum over the centres of coefficient * K(centre, point)."""
        if self.kind == LINEAR:
            centres, coefficients = (coefficients @ centres)[None], np.ones(1)
        if self.kind == RBF and isinstance(x, Grid) and x.up >= 0:
            return self._on_grid(centres, coefficients, x)
        seconds = 1e-9 * (1 + centres.size)
        return in_slices(lambda part: _expansion(self, centres, coefficients, part), points_of(x), seconds)

    def _on_grid(self, centres: Floats, coefficients: Floats, grid: Grid) -> Floats:
        """exp(-dx^2 - dy^2) = exp(-dx^2) exp(-dy^2), so the whole map is one matrix product."""
        factors = [
            kernel_matrix(self, centres[:, j : j + 1].copy(), grid.values_of(j)[None]) for j in range(len(grid.held))
        ]
        across = factors[grid.across] * coefficients[:, None]
        for j, factor in enumerate(factors):
            if j not in (grid.across, grid.up):
                across *= factor
        across[np.abs(across) < 1e-160] = 0  # Subnormal products are slow.
        return (factors[grid.up].T @ across).ravel()


@jit
def kernel_row(kernel: Kernel, point: Floats, columns: Floats, out: Floats) -> None:
    """Fills `out` with K(point, other) for each of many others, given as (inputs, points)."""
    kind, gamma, degree, coef0 = kernel
    for i in range(len(out)):
        out[i] = 0.0
    for j in range(len(point)):  # First the squared distances, or the dot products.
        value = point[j]
        if kind == RBF:
            for i in range(len(out)):
                out[i] += (columns[j, i] - value) ** 2
        else:
            for i in range(len(out)):
                out[i] += columns[j, i] * value
    if kind == RBF:
        for i in range(len(out)):
            out[i] = exp(-gamma * out[i])
    elif kind == TANH:
        for i in range(len(out)):
            out[i] = tanh(gamma * out[i] + coef0)
    elif kind == POLY:
        for i in range(len(out)):
            base, product = gamma * out[i] + coef0, 1.0
            for bit in range(5):  # by squaring, for degrees below 32
                product *= base if degree >> bit & 1 else 1.0
                base *= base
            out[i] = product


@jit
def kernel_matrix(kernel: Kernel, points: Floats, columns: Floats) -> Floats:
    """K as (points, others), with the others given as (inputs, others)."""
    values = np.empty((len(points), columns.shape[1]))
    for i in range(len(points)):
        kernel_row(kernel, points[i], columns, values[i])
    return values


@jit
def kernel_diagonal(kernel: Kernel, points: Floats) -> Floats:
    """K(point, point) for each point."""
    values = np.ones(len(points))
    if kernel.kind != RBF:
        for i in range(len(points)):
            kernel_row(kernel, points[i], points[i].reshape(-1, 1), values[i : i + 1])
    return values


@jit
def _expansion(kernel: Kernel, centres: Floats, coefficients: Floats, x: Floats) -> Floats:
    total = np.zeros(len(x))
    for start in range(0, len(x), BLOCK):
        columns, part = x[start : start + BLOCK].T.copy(), total[start : start + BLOCK]
        values = np.empty(len(part))
        for c in range(len(centres)):
            kernel_row(kernel, centres[c], columns, values)
            coefficient = coefficients[c]
            for i in range(len(part)):
                part[i] += coefficient * values[i]
    return total
