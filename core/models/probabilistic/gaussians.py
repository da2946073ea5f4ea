"""Several Gaussians, each with a prior probability: their estimates from weighted points, and their densities."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.gradient.matrices import cholesky, weighted_products
from core.runtime.cancellation import SLICE, in_slices, pause
from core.runtime.compiling import inner_jit, jit, summing_jit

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

    def log_joint(self, x: Floats, less_largest: bool = False) -> Floats:
        """(count, points): the log of prior times density; if asked, less the largest at each point."""
        return in_slices(
            lambda part: _log_joint(self.priors, self.means, self.covariances, part, less_largest),
            x,
            density_seconds(*self.means.shape),
        )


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


@inner_jit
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


@jit
def _log_joint(priors: Floats, means: Floats, covariances: Floats, x: Floats, less_largest: bool) -> Floats:
    """With covariance L L', the density falls with the squared length of the z that solves L z = x - mean."""
    points, inputs = x.shape
    lowers, peaks = _factors(priors, means, covariances)
    result, largest = np.empty((len(priors), points)), np.empty(BLOCK)
    columns, z = np.empty((inputs, min(points, BLOCK))), np.empty((inputs, min(points, BLOCK)))
    for start in range(0, points, BLOCK):
        size = min(BLOCK, points - start)
        for a in range(inputs):
            for i in range(size):
                columns[a, i] = x[np.uint64(start + i), a]
        for k in range(len(priors)):
            out, lower, peak = result[k, start:], lowers[k], peaks[k]
            for a in range(inputs):
                mean, reciprocal = means[k, a], 1 / lower[a, a]
                for i in range(size):
                    z[a, i] = columns[a, i] - mean
                row = z[a]
                for b in range(a):
                    earlier, factor = z[b], lower[a, b]
                    for i in range(size if factor else 0):
                        row[i] -= factor * earlier[i]
                for i in range(size):
                    row[i] = min(max(row[i] * reciprocal, -1e140), 1e140)
                    out[i] = (out[i] if a else peak) - row[i] ** 2 / 2
            for i in range(size if less_largest else 0):
                largest[i] = max(largest[i], out[i]) if k else out[i]
        for k in range(len(priors) if less_largest else 0):
            out = result[k, start:]
            for i in range(size):
                out[i] -= largest[i]
    return result


def density_seconds(count: int, inputs: int) -> float:
    return 2e-10 * count * (inputs + 2) ** 2
