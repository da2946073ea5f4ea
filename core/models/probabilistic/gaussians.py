"""Several Gaussians, each with a prior probability: their estimates from weighted points, and their densities."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.data.grid import Grid, Inputs, points_of
from core.gradient.matrices import cholesky, dot, solve_lower, weighted_products
from core.runtime.cancellation import SLICE, in_slices, pause
from core.runtime.compiling import jit, scalar_jit, summing_jit

VARIANCE_SMOOTHING = 1e-9  # of an input's overall variance: added to every Gaussian's, so that none is flat
BLOCK = 512  # points at a time: they stay in the processor's cache


@dataclass(frozen=True)
class Gaussians:
    priors: Floats  # (count,)
    means: Floats  # (count, inputs)
    covariances: Floats  # (count, inputs, inputs)

    @classmethod
    def of(cls, x: Floats, memberships: Floats) -> "Gaussians":
        """The maximum-likelihood estimates, given how much each point counts for each: (count, points)."""
        if len(x) * density_seconds(len(memberships), x.shape[1]) < SLICE:
            return cls(*_moments(x, memberships))
        each = []
        for weights in memberships:
            pause()
            each.append(_moments(x, weights[None]))
        _, means, covariances = map(np.concatenate, zip(*each, strict=True))
        totals = np.maximum(memberships.sum(axis=1), 1e-300)
        return cls(totals / totals.sum(), means, covariances)

    @property
    def variance_floor(self) -> Floats:
        """(inputs,): the least variance that each input is given."""
        return _variance_floor(self.priors, self.means, self.covariances)

    def collapsed(self) -> list[int]:
        """Those that are flat along some direction, in which the points as a whole may or may not vary."""
        return _collapsed(self.priors, self.means, self.covariances).nonzero()[0].tolist()

    def log_joint(self, x: Inputs) -> Floats:
        """(count, points): the log of prior times density."""
        lowers, peaks = _factors(self.priors, self.means, self.covariances)
        if isinstance(x, Grid) and x.up >= 0:
            return _log_joint_on_grid(lowers, peaks, self.means, x.xs, x.ys, x.across, x.up, x.held)
        seconds = density_seconds(*self.means.shape)
        return in_slices(lambda part: _log_joint(lowers, peaks, self.means, part), points_of(x), seconds)


@summing_jit
def _moments(x: Floats, memberships: Floats) -> tuple[Floats, Floats, Floats]:
    (count, points), inputs = memberships.shape, x.shape[1]
    priors, means, covariances = np.empty(count), np.empty((count, inputs)), np.empty((count, inputs, inputs))
    members, weights, whole = np.empty(points, np.uint64), np.empty(points), 0.0
    for k in range(count):
        size, total = 0, 0.0
        for i in range(points):
            members[np.uint64(size)] = i
            size += memberships[k, i] > 0
        for p in range(size):
            weights[p] = memberships[k, members[p]]
            total += weights[p]
        priors[k] = total = max(total, 1e-300)
        offsets, whole = np.empty((inputs, size)), whole + total
        for a in range(inputs):
            first, shift = x[members[0], a] if size else x[0, a], 0.0
            for p in range(size):  # from the first point, so that a constant input has no spread at all
                offsets[a, p] = x[members[p], a] - first
                shift += weights[p] * offsets[a, p]
            shift /= total
            means[k, a] = first + shift
            for p in range(size):
                offsets[a, p] -= shift
        products = weighted_products(offsets, weights)
        for a in range(inputs):
            for b in range(inputs):
                covariances[k, a, b] = products[a, b] / total
    for k in range(count):
        priors[k] /= whole
    return priors, means, covariances


@jit
def _variance_floor(priors: Floats, means: Floats, covariances: Floats) -> Floats:
    variance_floor = np.empty(means.shape[1])
    for a in range(len(variance_floor)):
        shift = variance = 0.0
        for k in range(len(priors)):
            shift += priors[k] * (means[k, a] - means[0, a])
        for k in range(len(priors)):
            variance += priors[k] * (covariances[k, a, a] + (means[k, a] - means[0, a] - shift) ** 2)
        variance_floor[a] = (
            VARIANCE_SMOOTHING * variance if variance > 1e-280 else 1.0
        )  # A constant input tells nothing.
    return variance_floor


@jit
def _collapsed(priors: Floats, means: Floats, covariances: Floats) -> Ints:
    """1 for each Gaussian with less than the least variance in some direction. Its covariance, less that variance,
    is then not positive definite, and Cholesky's method meets a pivot that is not above 0."""
    floor, collapsed = _variance_floor(priors, means, covariances), np.zeros(len(priors), np.int64)
    excess = np.empty((len(floor), len(floor)))
    for k in range(len(priors)):
        for a in range(len(floor)):
            for b in range(a + 1):
                excess[a, b] = covariances[k, a, b] / np.sqrt(floor[a]) / np.sqrt(floor[b]) - (a == b)
        lower = cholesky(excess, 0.0)
        for a in range(len(floor)):
            collapsed[k] |= not lower[a, a] > 1e-100
    return collapsed


@jit
def _factors(priors: Floats, means: Floats, covariances: Floats) -> tuple[Floats, Floats]:
    """The Cholesky factor of each covariance, and the log of prior times density at each mean."""
    floor = _variance_floor(priors, means, covariances)
    lowers, peaks = np.empty(covariances.shape), np.empty(len(priors))
    for k in range(len(priors)):
        for a in range(len(floor)):
            for b in range(a + 1):
                lowers[k, a, b] = covariances[k, a, b] + (floor[a] if a == b else 0.0)
        lower, peaks[k] = cholesky(lowers[k], 1e-15), np.log(priors[k])
        for a in range(len(floor)):
            peaks[k] -= np.log(np.sqrt(2 * np.pi) * lower[a, a])
            for b in range(a + 1):
                lowers[k, a, b] = lower[a, b]
    return lowers, peaks


@scalar_jit
def _bounded(z: float) -> float:
    """So that its square is finite."""
    return min(max(z, -1e140), 1e140)


@jit
def _log_joint(lowers: Floats, peaks: Floats, means: Floats, x: Floats) -> Floats:
    """With covariance L L', the density falls with the squared length of the z that solves L z = x - mean."""
    points, inputs = x.shape
    result = np.empty((len(peaks), points))
    columns, z = np.empty((inputs, min(points, BLOCK))), np.empty((inputs, min(points, BLOCK)))
    for start in range(0, points, BLOCK):
        size = min(BLOCK, points - start)
        for a in range(inputs):
            for i in range(size):
                columns[a, i] = x[np.uint64(start + i), a]
        for k in range(len(peaks)):
            out, lower, peak = result[k, start:], lowers[k], peaks[k]
            for a in range(inputs):
                row, mean, reciprocal = z[a], means[k, a], 1 / lower[a, a]
                for i in range(size):
                    row[i] = columns[a, i] - mean
                for b in range(a):
                    earlier, factor = z[b], lower[a, b]
                    for i in range(size if factor else 0):
                        row[i] -= factor * earlier[i]
                for i in range(size):
                    row[i] = _bounded(row[i] * reciprocal)
                    out[i] = (out[i] if a else peak) - row[i] ** 2 / 2
    return result


@jit
def _log_joint_on_grid(
    lowers: Floats, peaks: Floats, means: Floats, xs: Floats, ys: Floats, across: int, up: int, held: Floats
) -> Floats:
    """Along a row of a grid, z moves in a straight line. So its squared length is that of its part along the line,
    which is a single number, plus that of the rest, which is the same for the whole row."""
    result, offsets = np.empty((len(peaks), len(ys) * len(xs))), np.zeros((3, len(held)))
    offsets[0, across] = offsets[1, up] = 1
    for k in range(len(peaks)):
        for a in range(len(held)):
            offsets[2, a] = 0.0 if (a == across) | (a == up) else held[a] - means[k, a]
        line, rise = solve_lower(lowers[k], offsets[0]), solve_lower(lowers[k], offsets[1])
        level, speed, mean = solve_lower(lowers[k], offsets[2]), np.sqrt(dot(line, line)), means[k, across]
        for a in range(len(held)):
            line[a] /= speed
        for row in range(len(ys)):
            height, along, top, out = ys[row] - means[k, up], 0.0, peaks[k], result[k, row * len(xs) :]
            for a in range(len(held)):
                along += (level[a] + height * rise[a]) * line[a]
            for a in range(len(held)):
                top -= _bounded(level[a] + height * rise[a] - along * line[a]) ** 2 / 2
            for i in range(len(xs)):
                out[i] = top - _bounded(along + speed * (xs[i] - mean)) ** 2 / 2
    return result


def density_seconds(count: int, inputs: int) -> float:
    return 2e-10 * count * (inputs + 2) ** 2
