"""The kernels of the kernel trick: inner products in a feature space that need never be written down.

linear      K(a, b) = a'b
polynomial  K(a, b) = (gamma a'b + coef0)^degree
RBF         K(a, b) = exp(-gamma |a - b|²)
tanh        K(a, b) = tanh(gamma a'b + coef0)
"""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.data.features import Products
from core.data.grid import Grid, Inputs, points_of
from core.runtime.cancellation import in_slices, pause
from core.runtime.compiling import inner_jit, jit, variable
from core.runtime.fastmath import exp, tanh

TITLES = {"linear": "Linear", "poly": "Polynomial", "rbf": "RBF (Gaussian)", "tanh": "Tanh"}
LINEAR, POLY, RBF, TANH = range(4)
BLOCK = 512  # points at a time: they stay in the processor's cache
MOST_TERMS = 100  # of a polynomial kernel that is multiplied out


class Kernel(NamedTuple):
    kind: int
    gamma: float
    degree: int = 1
    coef0: float = 0.0

    def expansions(self, centres: Floats, coefficients: Floats, starts: Ints, x: Inputs) -> Floats:
        """(sums, points): sum m is that of coefficient * K(centre, point), from centre starts[m] to starts[m + 1]."""
        sums, inputs = len(starts) - 1, centres.shape[1]
        if self.kind == LINEAR:
            weights = _weighted_sums(centres.T.copy(), coefficients, starts)
            return (
                Products.polynomial(1, np.zeros(inputs)).combine(weights, x) if isinstance(x, Grid) else weights @ x.T
            )
        if self.kind == POLY and self._is_worth_multiplying_out(centres, sums):
            features, ways, degrees = _multiplied_out(self.degree, inputs)
            scales = ways * self.gamma**degrees * self.coef0 ** (self.degree - degrees)
            return features.combine(scales * _weighted_sums(features(centres), coefficients, starts), x)
        if self.kind == RBF and isinstance(x, Grid) and x.up >= 0:
            return self._on_grid(centres, coefficients, starts, x)
        seconds = 1e-9 * (1 + centres.size)
        return in_slices(lambda part: _expansions(self, centres, coefficients, starts, part), points_of(x), seconds)

    def _is_worth_multiplying_out(self, centres: Floats, sums: int) -> bool:
        """Whether a polynomial has few terms for so many centres, and none that is negative or extreme."""
        if self.coef0 < 0 or self.degree > 12 or not 1e-60 < self.gamma**self.degree < 1e60:
            return False
        terms = math.comb(centres.shape[1] + self.degree, self.degree)
        return terms <= MOST_TERMS and terms * (sums + 8) < 8 * len(centres)

    def _on_grid(self, centres: Floats, coefficients: Floats, starts: Ints, grid: Grid) -> Floats:
        """exp(-dx^2 - dy^2) = exp(-dx^2) exp(-dy^2), so each whole map is one matrix product."""
        across, up = (
            kernel_matrix(self, centres[:, j : j + 1].copy(), grid.values_of(j)[None]) for j in (grid.across, grid.up)
        )
        if held := [j for j in range(len(grid.held)) if j not in (grid.across, grid.up)]:
            coefficients = coefficients * kernel_matrix(self, grid.held[None, held], centres.T.take(held, 0))[0]
            coefficients[np.abs(coefficients) < 1e-160] = 0
        across *= coefficients[:, None]
        across[np.abs(across) < 1e-160] = 0  # Subnormal products are slow.
        maps = np.empty((len(starts) - 1, *grid.shape))
        for m, values in enumerate(maps):
            pause()
            own = slice(starts[m], starts[m + 1])
            np.matmul(up[own].T, across[own], out=values)
        return maps.reshape(len(maps), -1)


@lru_cache(maxsize=16)
def _multiplied_out(degree: int, inputs: int) -> tuple[Products, Floats, Floats]:
    """By the multinomial theorem, a polynomial kernel is the sum of ways * gamma^k * coef0^(degree - k) * φ(a) φ(b),
    where each φ is a product of k of the inputs, with repeats. These are the φ, their `ways` and their k."""
    products = Products.polynomial(degree, np.zeros(inputs))
    factors = np.pad(products.factors, ((1, 0), (0, 0)))  # The first φ is the constant 1.
    ways = [
        math.factorial(degree) / math.prod(map(math.factorial, [*powers, degree - sum(powers)]))
        for powers in factors.tolist()
    ]
    return replace(products, factors=factors), np.array(ways), factors.sum(axis=1, dtype=float)


@inner_jit
def kernel_row(kernel: Kernel, point: Floats, columns: Floats, first: int, out: Floats) -> None:
    """Fills `out` with K(point, other) for many others: those of (inputs, others) `columns`, from `first` on."""
    kind, gamma, degree, coef0 = kernel
    for j in range(len(point)):  # First the squared distances, or the dot products.
        value, column = point[j], columns[j, first:]
        if kind == RBF:
            for i in range(len(out)):
                out[i] = (out[i] if j else 0.0) + (column[i] - value) ** 2
        else:
            for i in range(len(out)):
                out[i] = (out[i] if j else 0.0) + column[i] * value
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
        kernel_row(kernel, points[i], columns, variable(0), values[i])
    return values


@inner_jit
def kernel_diagonal(kernel: Kernel, points: Floats) -> Floats:
    """K(point, point) for each point. That is the kernel between two single numbers: 1 and 1 for RBF, and 1 and
    point'point for the others."""
    squares, values = np.empty((1, len(points))), np.empty(len(points))
    for i in range(len(points)):
        total = 0.0
        for j in range(points.shape[1]):
            total += points[i, j] * points[i, j]
        squares[0, i] = 1.0 if kernel.kind == RBF else total
    kernel_row(kernel, np.ones(1), squares, variable(0), values)
    return values


@jit
def _expansions(kernel: Kernel, centres: Floats, coefficients: Floats, starts: Ints, x: Floats) -> Floats:
    totals = np.zeros((len(starts) - 1, len(x)))
    columns, buffer = np.empty((x.shape[1], min(BLOCK, len(x)))), np.empty(BLOCK)
    for first in range(0, len(x), BLOCK):
        values = buffer[: len(x) - first]
        for i in range(len(values)):
            for j in range(len(columns)):
                columns[j, i] = x[first + i, j]
        for m in range(len(totals)):
            total = totals[m, first:]
            for c in range(starts[m], starts[m + 1]):
                kernel_row(kernel, centres[c], columns, variable(0), values)
                coefficient = coefficients[c]
                for i in range(len(values)):
                    total[i] += coefficient * values[i]
    return totals


@jit
def _weighted_sums(features: Floats, coefficients: Floats, starts: Ints) -> Floats:
    """(sums, features): each sum of coefficient * feature, given the (features, centres)."""
    sums = np.empty((len(starts) - 1, len(features)))
    for m in range(len(sums)):
        for f in range(len(features)):
            total = 0.0
            for c in range(starts[m], starts[m + 1]):
                total += coefficients[c] * features[f, c]
            sums[m, f] = total
    return sums
