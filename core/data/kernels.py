"""The kernels of the kernel trick: inner products in a feature space that is never written down.

Here they are called similarities, since elsewhere in this package a kernel is a compiled function.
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
    """linear: a'b; poly: (gamma a'b + coef0)^degree; rbf: exp(-gamma |a - b|^2); tanh: tanh(gamma a'b + coef0)."""

    kind: int
    gamma: float
    degree: int = 1
    coef0: float = 0.0

    def expansion(self, centres: Floats, coefficients: Floats, where: Inputs) -> Floats:
        """(points,): the sum over the centres of coefficient * similarity(centre, point)."""
        if self.kind == LINEAR:
            centres, coefficients = (coefficients @ centres)[None], np.ones(1)
        if self.kind == RBF and isinstance(where, Grid) and where.up >= 0:
            return self._on_lattice(centres, coefficients, where)
        seconds = 1e-9 * (1 + centres.size)
        return in_slices(lambda x: _expansion(self, centres, coefficients, x), points_of(where), seconds)

    def _on_lattice(self, centres: Floats, coefficients: Floats, where: Grid) -> Floats:
        """exp(-dx^2 - dy^2) = exp(-dx^2) exp(-dy^2), so the whole map is one matrix product."""
        factors = [table(self, centres[:, j : j + 1].copy(), where.values_of(j)[None]) for j in range(len(where.held))]
        across = factors[where.across] * coefficients[:, None]
        for j, factor in enumerate(factors):
            if j not in (where.across, where.up):
                across *= factor
        across[np.abs(across) < 1e-160] = 0  # Subnormal products are slow.
        return (factors[where.up].T @ across).ravel()


@jit
def compare(kernel: Kernel, point: Floats, columns: Floats, out: Floats) -> None:
    """Fills `out` with the similarity of one point to each of many, given as (inputs, points)."""
    kind, gamma, degree, coef0 = kernel
    for i in range(len(out)):
        out[i] = 0.0
    for j in range(len(point)):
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
def table(kernel: Kernel, points: Floats, columns: Floats) -> Floats:
    """(points, others), with the others given as (inputs, others)."""
    values = np.empty((len(points), columns.shape[1]))
    for i in range(len(points)):
        compare(kernel, points[i], columns, values[i])
    return values


@jit
def to_itself(kernel: Kernel, points: Floats) -> Floats:
    values = np.ones(len(points))
    if kernel.kind != RBF:
        for i in range(len(points)):
            compare(kernel, points[i], points[i].reshape(-1, 1), values[i : i + 1])
    return values


@jit
def _expansion(kernel: Kernel, centres: Floats, coefficients: Floats, x: Floats) -> Floats:
    total = np.zeros(len(x))
    for start in range(0, len(x), BLOCK):
        columns, part = x[start : start + BLOCK].T.copy(), total[start : start + BLOCK]
        values = np.empty(len(part))
        for c in range(len(centres)):
            compare(kernel, centres[c], columns, values)
            coefficient = coefficients[c]
            for i in range(len(part)):
                part[i] += coefficient * values[i]
    return total
