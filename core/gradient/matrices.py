"""Matrix routines for use inside kernels, where matrices are mostly tiny and a library call is not."""

import numpy as np

from core.arrays import Floats
from core.runtime.compiling import jit, summing_jit

BLAS_FROM = 2000  # multiplications: below this, calling BLAS costs more than the product itself
BLOCK = 512  # points at a time: they stay in the processor's cache


@jit
def multiply(a: Floats, b: Floats, out: Floats) -> None:
    """out = a @ b. Small products go four rows by two columns at a time, to keep eight sums in registers;
    at the edges, the last row or column is simply done again."""
    rows, columns = out.shape
    if rows * columns * len(b) >= BLAS_FROM:
        np.dot(a, b, out)
        return
    for i0 in range(0, rows, 4):
        i1, i2, i3 = min(i0 + 1, rows - 1), min(i0 + 2, rows - 1), min(i0 + 3, rows - 1)
        for j0 in range(0, columns, 2):
            j1 = min(j0 + 1, columns - 1)
            s00 = s10 = s20 = s30 = s01 = s11 = s21 = s31 = 0.0
            for k in range(len(b)):
                a0, a1, a2, a3, b0, b1 = a[i0, k], a[i1, k], a[i2, k], a[i3, k], b[k, j0], b[k, j1]
                s00, s10, s20, s30 = s00 + a0 * b0, s10 + a1 * b0, s20 + a2 * b0, s30 + a3 * b0
                s01, s11, s21, s31 = s01 + a0 * b1, s11 + a1 * b1, s21 + a2 * b1, s31 + a3 * b1
            out[i0, j0], out[i1, j0], out[i2, j0], out[i3, j0] = s00, s10, s20, s30
            out[i0, j1], out[i1, j1], out[i2, j1], out[i3, j1] = s01, s11, s21, s31


@summing_jit
def weighted_products(rows: Floats, weights: Floats) -> Floats:
    """(rows * weights) @ rows.T. That is symmetric, so only one half is worked out. It goes three rows by three, to
    keep nine sums in registers; at the edges, the last row is simply done again."""
    count, points = rows.shape
    sums, last = np.zeros((count + 2, count + 2)), count - 1
    for start in range(0, points, BLOCK):
        for a in range(0, count, 3):
            for b in range(0, a + 1, 3):
                s00 = s01 = s02 = s10 = s11 = s12 = s20 = s21 = s22 = 0.0
                for i in range(np.uint64(start), np.uint64(min(start + BLOCK, points))):
                    w = weights[i]
                    a0, a1, a2 = w * rows[a, i], w * rows[min(a + 1, last), i], w * rows[min(a + 2, last), i]
                    b0, b1, b2 = rows[b, i], rows[min(b + 1, last), i], rows[min(b + 2, last), i]
                    s00, s01, s02 = s00 + a0 * b0, s01 + a0 * b1, s02 + a0 * b2
                    s10, s11, s12 = s10 + a1 * b0, s11 + a1 * b1, s12 + a1 * b2
                    s20, s21, s22 = s20 + a2 * b0, s21 + a2 * b1, s22 + a2 * b2
                for place, total in enumerate((s00, s01, s02, s10, s11, s12, s20, s21, s22)):
                    sums[a + place // 3, b + place % 3] += total
    products = np.empty((count, count))
    for a in range(count):
        for b in range(a + 1):
            products[a, b] = products[b, a] = sums[a, b]
    return products


@summing_jit
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@summing_jit
def cholesky(matrix: Floats, least_pivot: float) -> Floats:
    """The lower triangle L with L L' = matrix. Where rounding leaves a pivot below `least_pivot` times its
    diagonal entry, LAPACK would give up; this raises the pivot and goes on."""
    lower = np.zeros_like(matrix)
    for i in range(len(matrix)):
        for j in range(i + 1):
            rest = matrix[i, j]
            for k in range(j):
                rest -= lower[i, k] * lower[j, k]
            if i == j:
                lower[i, i] = np.sqrt(max(rest, least_pivot * matrix[i, i], 1e-300))
            else:
                lower[i, j] = rest / lower[j, j]
    return lower


@summing_jit
def solve_lower(lower: Floats, b: Floats) -> Floats:
    """The x with L x = b."""
    x = b.copy()
    for i in range(len(b)):
        rest = b[i]
        for k in range(i):
            rest -= lower[i, k] * x[k]
        x[i] = rest / lower[i, i]
    return x


@jit
def solve_upper(lower: Floats, b: Floats) -> Floats:
    """The x with L' x = b."""
    x = b.copy()
    for i in range(len(b) - 1, -1, -1):
        x[i] /= lower[i, i]
        known = x[i]
        for k in range(i):
            x[k] -= lower[i, k] * known
    return x
