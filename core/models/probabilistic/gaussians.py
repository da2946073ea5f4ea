"""Several Gaussians, each with a prior probability: their estimates from weighted points, and their densities."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.gradient.matrices import cholesky
from core.runtime.cancellation import SLICE, in_slices, pause
from core.runtime.compiling import jit, summing_jit

VARIANCE_SMOOTHING = 1e-9  # of an input's overall variance: added to every Gaussian's, so that none is flat
BLOCK = 1024  # points at a time: they stay in the processor's cache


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
            counted = weights > 0 if weights.any() else slice(1)
            each.append(_moments(x[counted], weights[counted][None]))
        _, means, covariances = map(np.concatenate, zip(*each, strict=True))
        totals = np.maximum(memberships.sum(axis=1), 1e-300)
        return cls(totals / totals.sum(), means, covariances)

    @property
    def variance_floor(self) -> Floats:
        """(inputs,): the least variance that each input is given."""
        return _variance_floor(self.priors, self.means, self.covariances)

    def collapsed(self) -> list[int]:
        """Those that are flat along some direction, in which the points as a whole may or may not vary."""
        scale = np.sqrt(self.variance_floor)
        return np.flatnonzero(np.linalg.eigvalsh(self.covariances / scale / scale[:, None])[:, 0] < 1).tolist()

    def log_joint(self, x: Floats) -> Floats:
        """(count, points): the log of prior times density."""
        variance_floor = self.variance_floor
        return in_slices(
            lambda part: _log_joint(self.priors, self.means, self.covariances, variance_floor, part),
            x,
            density_seconds(*self.means.shape),
        )


@summing_jit
def _moments(x: Floats, memberships: Floats) -> tuple[Floats, Floats, Floats]:
    (count, points), inputs = memberships.shape, x.shape[1]
    totals, means, covariances = np.empty(count), np.empty((count, inputs)), np.empty((count, inputs, inputs))
    offsets = np.empty((inputs, points))
    for k, weights in enumerate(memberships):
        totals[k] = max(weights.sum(), 1e-300)
        for a in range(inputs):
            shift = 0.0
            for i in range(points):  # from the first point, so that a constant input has no spread at all
                offsets[a, i] = x[i, a] - x[0, a]
                shift += weights[i] * offsets[a, i]
            shift /= totals[k]
            means[k, a] = x[0, a] + shift
            for i in range(points):
                offsets[a, i] -= shift
            for b in range(a + 1):
                product = 0.0
                for i in range(points):
                    product += weights[i] * offsets[a, i] * offsets[b, i]
                covariances[k, a, b] = covariances[k, b, a] = product / totals[k]
    return totals / totals.sum(), means, covariances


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
def _log_joint(priors: Floats, means: Floats, covariances: Floats, variance_floor: Floats, x: Floats) -> Floats:
    """With covariance L L', the density falls with the squared length of the z that solves L z = x - mean."""
    points, inputs = x.shape
    result, z = np.empty((len(priors), points)), np.empty((inputs, min(points, BLOCK)))
    for k in range(len(priors)):
        covariance = covariances[k].copy()
        for a in range(inputs):
            covariance[a, a] += variance_floor[a]
        lower, peak = cholesky(covariance, 1e-15), np.log(priors[k])
        for a in range(inputs):
            peak -= np.log(np.sqrt(2 * np.pi) * lower[a, a])
        for start in range(0, points, BLOCK):
            block, out = x[start : start + BLOCK], result[k, start : start + BLOCK]
            out[:] = peak
            for a in range(inputs):
                row, mean, reciprocal = z[a], means[k, a], 1 / lower[a, a]
                for i in range(len(out)):
                    row[i] = block[i, a] - mean
                for b in range(a):
                    earlier, factor = z[b], lower[a, b]
                    for i in range(len(out) if factor else 0):
                        row[i] -= factor * earlier[i]
                for i in range(len(out)):
                    row[i] = min(max(row[i] * reciprocal, -1e140), 1e140)
                    out[i] -= row[i] ** 2 / 2
    return result


def density_seconds(count: int, inputs: int) -> float:
    return 2e-10 * count * (inputs + 2) ** 2
