"""Distributions that can be sampled and asked for the truth.

Each turns points of the unit cube into examples. Random points give a sample. Evenly spread ones (a Sobol
sequence) give *probes*, over which an average stands for the integral over the whole distribution.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import ClassVar, TypeGuard

import numpy as np
from scipy.special import ndtr, ndtri, roots_legendre

from core.arrays import Floats, Ints
from core.checks import check_floats, check_indices, check_int
from core.data.grid import Grid, Inputs, check_inputs, points_of
from core.data.sample import Data
from core.randomness import uniforms
from core.runtime.cancellation import in_slices
from core.runtime.compiling import jit
from core.runtime.fastmath import exp

CUBE = 6  # uniform numbers per example: a class, a place, two for the noise, and two more to spare
# Joe and Kuo's (2008) direction numbers: a row for each of those, a column for each doubling of the points.
SOBOL_DIRECTIONS = (
    (1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1),
    (1, 3, 5, 15, 17, 51, 85, 255, 257, 771, 1285, 3855, 4369),
    (1, 3, 3, 9, 29, 23, 71, 197, 209, 627, 1907, 1369, 4109),
    (1, 3, 1, 5, 31, 29, 81, 147, 433, 149, 719, 3693, 3841),
    (1, 1, 1, 11, 31, 55, 61, 157, 181, 191, 1291, 3851, 6993),
    (1, 1, 3, 3, 25, 9, 43, 251, 449, 449, 1347, 323, 5081),
)
FAINTEST = 1e-100  # A smaller density may have lost terms, since `exp` gives 0 below 1e-130.
AT_PROBES = "predict(probes.x)"  # what `true_error` calls its argument
SHARPEST = 1e-9  # With no noise, the truth is the limit of very little.


@dataclass(frozen=True)
class Probes:
    x: Floats  # (probes, inputs)
    truth: Floats  # (classes, probes) of P(y | x), or (1, probes) of f(x)


class Distribution(ABC):
    @abstractmethod
    def sample(self, count: int, key: int) -> Data:
        """Independent draws. A larger count keeps the first ones."""

    @abstractmethod
    def truth(self, x: Inputs) -> Floats:
        """(classes, points) of P(y | x), or (1, points) of the mean of y at x."""

    @property
    @abstractmethod
    def probes(self) -> Probes: ...

    @property
    @abstractmethod
    def bayes_error(self) -> float:
        """The error of the best possible predictor."""

    @abstractmethod
    def true_error(self, predicted: np.ndarray) -> float:
        """The error, over the whole distribution, of a model that predicts this at the probes."""


@cache
def _sobol(power: int) -> Floats:
    """2^power points that fill the cube evenly. They are those of scipy.stats.qmc, which is slow to import."""
    cells = np.zeros((1, CUBE), np.int64)
    for bit in range(power):
        direction = np.array(SOBOL_DIRECTIONS)[:, bit] << (power - 1 - bit)
        cells = np.vstack([cells, cells[::-1] ^ direction])
    return (cells + 0.5) / 2**power


_gauss_legendre = cache(roots_legendre)


def _cube(count: int, key: int) -> Floats:
    count = check_int("count", count, 1)
    return uniforms(check_int("key", key), count * CUBE).reshape(count, CUBE)


@dataclass(frozen=True)
class Classes(Distribution):
    """Classes in the plane. A share `flip` of the labels is changed to another class, chosen at random."""

    count: int
    flip: float

    @abstractmethod
    def place(self, u: Floats) -> tuple[Floats, Ints]:
        """Points and their classes, from the first five numbers in each row of `u`."""

    @abstractmethod
    def joint(self, x: Inputs) -> Floats:
        """(classes, points): the density of each class at x before flips, up to a factor for each point."""

    def sample(self, count: int, key: int) -> Data:
        u = _cube(count, key)
        x, y = self.place(u)
        if self.flip:
            other = 1 + (np.minimum(u[:, 5], self.flip) / self.flip * (self.count - 1)).astype(np.int64)
            y = np.where(u[:, 5] < self.flip, (y + other) % self.count, y)
        return Data.of(x, y, self.count)

    def truth(self, x: Inputs) -> Floats:
        joint = self.joint(check_inputs("x", x, 2))
        clean = joint / joint.sum(axis=0)
        return clean * (1 - self.flip) + (1 - clean) * self.flip / (self.count - 1) if self.flip else clean

    @cached_property
    def probes(self) -> Probes:
        x, _ = self.place(_sobol(13))
        return Probes(x, self.truth(x))

    @cached_property
    def bayes_error(self) -> float:
        return float((1 - self.probes.truth.max(axis=0)).mean())

    def true_error(self, predicted: np.ndarray) -> float:
        predicted = check_indices(AT_PROBES, predicted, (len(self.probes.x),), self.count - 1)
        return float(_misses(self.probes.truth, predicted).mean())


@jit
def _misses(truth: Floats, predicted: Ints) -> Floats:
    """The chance that each prediction is wrong."""
    misses = np.empty(len(predicted))
    for i in range(len(predicted)):
        misses[i] = 1 - truth[predicted[i], i]
    return misses


def _choose(shares: Floats, u: Floats) -> tuple[Ints, Floats]:
    """An index drawn with these probabilities, and a fresh uniform number from what is left of `u`."""
    ends = np.cumsum(shares)
    index = np.searchsorted(ends[:-1], u, side="right")
    return index, 1 - (ends[index] - u) / shares[index]


@dataclass(frozen=True)
class Mixture(Classes):
    """Round Gaussians, each belonging to one class."""

    centres: Floats  # (components, 2)
    deviations: Floats
    shares: Floats
    labels: Ints

    def place(self, u: Floats) -> tuple[Floats, Ints]:
        component, _ = _choose(self.shares, u[:, 0])
        noise = self.deviations[component, None] * ndtri(u[:, 1:3])
        return self.centres[component] + noise, self.labels[component]

    def joint(self, inputs: Inputs) -> Floats:
        deviations = np.maximum(self.deviations, SHARPEST)
        heights = np.log(self.shares / deviations**2)

        def at(x: Floats) -> Floats:
            return _bumps(x[:, 0].copy(), x[:, 1].copy(), self.centres, deviations, heights, self.labels, self.count)

        seconds = 1e-9 * len(self.centres)
        if not _is_plane(inputs):
            return in_slices(at, points_of(inputs), seconds)
        # A round Gaussian is (a function of the row) times (a function of the column): one matrix product a class.
        across = _profiles(inputs.xs, self.centres[:, 0].copy(), deviations, heights)
        up = _profiles(inputs.ys, self.centres[:, 1].copy(), deviations, 0 * heights)
        own = self.labels == np.arange(self.count)[:, None]
        joint = np.array([(up[members].T @ across[members]).ravel() for members in own])
        (faint,) = (joint.sum(axis=0) < FAINTEST).nonzero()
        if len(faint):
            joint[:, faint] = in_slices(at, inputs.points[faint], seconds)
        return joint


def _is_plane(x: Inputs) -> TypeGuard[Grid]:
    return isinstance(x, Grid) and (x.across, x.up) == (0, 1)


@jit
def _profiles(places: Floats, centres: Floats, deviations: Floats, heights: Floats) -> Floats:
    """(components, places): Gaussians along one input, each place's divided by its largest."""
    values, largest = np.empty((len(centres), len(places))), np.full(len(places), -np.inf)
    for c in range(len(centres)):
        centre, height, sharpness = centres[c], heights[c], 0.5 / deviations[c] ** 2
        for i in range(len(places)):
            values[c, i] = height - sharpness * (places[i] - centre) ** 2
            largest[i] = max(largest[i], values[c, i])
    for c in range(len(centres)):
        for i in range(len(places)):
            values[c, i] = exp(values[c, i] - largest[i])
    return values


@jit
def _bumps(
    x: Floats, y: Floats, centres: Floats, deviations: Floats, heights: Floats, labels: Ints, classes: int
) -> Floats:
    """Sums Gaussians by class. Each point's are divided by its largest, or far from all they would be 0/0."""
    largest = np.full(len(x), -np.inf)
    joint = np.zeros((classes, len(x)))
    for summing in (False, True):
        for c in range(len(centres)):
            cx, cy, height, sharpness = centres[c, 0], centres[c, 1], heights[c], 0.5 / deviations[c] ** 2
            total = joint[labels[c]]
            for i in range(len(x)):
                log_density = height - sharpness * ((x[i] - cx) ** 2 + (y[i] - cy) ** 2)
                if summing:
                    total[i] += exp(log_density - largest[i])
                else:
                    largest[i] = max(largest[i], log_density)
    return joint


@dataclass(frozen=True)
class Curves(Classes):
    """One curve a class, equally likely, blurred by normal noise. The truth takes each curve as a row of
    Gaussians, closer together than the noise is wide wherever the classes are near enough to overlap."""

    trace: Callable[[Ints, Floats], Floats]  # (classes, positions from 0 to 1) -> (points, 2)
    noise: float

    def place(self, u: Floats) -> tuple[Floats, Ints]:
        labels, along = _choose(np.full(self.count, 1 / self.count), u[:, 0])
        return self.trace(labels, along) + self.noise * ndtri(u[:, 1:3]), labels

    def joint(self, x: Inputs) -> Floats:
        return self._beads.joint(x)

    @cached_property
    def _beads(self) -> Mixture:
        outline = self.trace(np.zeros(64, np.int64), np.linspace(0, 1, 64))
        pace = 63 * np.hypot(*np.diff(outline, axis=0).T).max()
        beads = int(np.clip(3 * pace / max(self.noise, SHARPEST), 32, 256))
        nodes, weights = _gauss_legendre(beads)
        labels = np.arange(self.count).repeat(beads)
        centres = self.trace(labels, np.tile((nodes + 1) / 2, self.count))
        shares = np.tile(weights, self.count) / (2 * self.count)
        return Mixture(self.count, 0, centres, np.full(len(labels), self.noise), shares, labels)


@dataclass(frozen=True)
class Tiles(Classes):
    """A chessboard of two classes, filled evenly and then blurred by normal noise."""

    tiles: int
    noise: float
    half_width: ClassVar[float] = 1.5

    def place(self, u: Floats) -> tuple[Floats, Ints]:
        labels = (u[:, :2] * self.tiles).astype(np.int64).sum(axis=1) % 2
        return (2 * u[:, :2] - 1) * self.half_width + self.noise * ndtri(u[:, 2:4]), labels

    def joint(self, x: Inputs) -> Floats:
        if _is_plane(x):
            (even_x, odd_x), (even_y, odd_y) = self._stripes(x.xs), np.array(self._stripes(x.ys))[..., None]
        else:
            (even_x, odd_x), (even_y, odd_y) = map(self._stripes, points_of(x).T)
        return np.array([even_x * even_y + odd_x * odd_y, even_x * odd_y + odd_x * even_y]).reshape(2, -1)

    def _stripes(self, t: Floats) -> tuple[Floats, Floats]:
        """How likely a point at t came from an even or an odd stripe. Thirty deviations outside the board
        the nearest stripe is certain, and it is not asked further out, where both would round to zero."""
        noise = max(self.noise, SHARPEST)
        reach = self.half_width + 30 * noise
        edges = np.linspace(-self.half_width, self.half_width, self.tiles + 1)
        below = ndtr((edges[:, None] - np.minimum(np.abs(t), reach)) / noise)
        stripes = np.diff(below, axis=0)
        stripes = np.where(t < 0, stripes[::-1], stripes) / stripes.sum(axis=0)
        return stripes[::2].sum(axis=0), stripes[1::2].sum(axis=0)


@dataclass(frozen=True)
class NoisyFunction(Distribution):
    """Inputs uniform on [-1, 1]; y is a function of them plus normal noise. A share `outliers` of the points
    has wider noise, also centred on zero, so the function is still the mean of y."""

    inputs: int
    function: Callable[[Floats], Floats]
    noise: float
    outliers: float = 0
    outlier_noise: ClassVar[float] = 1.5

    def sample(self, count: int, key: int) -> Data:
        u = _cube(count, key)
        x = 2 * u[:, : self.inputs] - 1
        deviation: Floats | float = self.noise
        if self.outliers:
            deviation = np.where(u[:, 3] < self.outliers, np.hypot(self.noise, self.outlier_noise), self.noise)
        return Data.of(x, self.function(x) + deviation * ndtri(u[:, 2]))

    def truth(self, x: Inputs) -> Floats:
        return self.function(points_of(check_inputs("x", x, self.inputs)))[None]

    @cached_property
    def probes(self) -> Probes:
        x = 2 * _sobol(11 if self.inputs == 1 else 13)[:, : self.inputs] - 1
        return Probes(x, self.truth(x))

    @property
    def bayes_error(self) -> float:
        return self.noise**2 + self.outliers * self.outlier_noise**2

    def true_error(self, predicted: np.ndarray) -> float:
        predicted = check_floats(AT_PROBES, predicted, (len(self.probes.x),))
        return self.bayes_error + float(((predicted - self.probes.truth[0]) ** 2).mean())
