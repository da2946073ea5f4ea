"""Feature maps: fixed functions of the inputs, which let a linear model draw curves."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import ndtri

from core.arrays import Floats, Ints
from core.data.grid import Grid, Inputs, points_of
from core.randomness import uniforms
from core.runtime.cancellation import in_slices
from core.runtime.compiling import jit
from core.runtime.fastmath import exp
from core.wording import input_name, power

POLYNOMIAL, SINE, RADIAL = range(3)


class FeatureMap(ABC):
    @abstractmethod
    def __call__(self, x: Floats) -> Floats:
        """(features, points). The constant is left out: the intercept stands for it."""

    @abstractmethod
    def names(self) -> list[str]: ...

    @property
    @abstractmethod
    def point_seconds(self) -> float: ...

    def combine(self, weights: Floats, inputs: Inputs) -> Floats:
        """(outputs, points): the sums of the features with these (outputs, features) weights."""
        with np.errstate(over="ignore", invalid="ignore"):
            return in_slices(lambda x: weights @ self(x), points_of(inputs), self.point_seconds + 1e-10 * weights.size)


@dataclass(frozen=True)
class Products(FeatureMap):
    """Each feature is a product of one factor for each input, as x₁²x₂ is. With t = (x - centre) / unit,
    factor 0 is 1, and factor k is

    - polynomial: t to the power k;
    - sine: sin(t), cos(t), sin(2t), cos(2t) and so on;
    - radial: a Gaussian bump at t = k - 1.
    """

    kind: int
    factors: Ints  # (features, inputs)
    centre: Floats
    unit: Floats

    @classmethod
    def polynomial(cls, degree: int, centre: Floats) -> "Products":
        return cls(POLYNOMIAL, _factors(POLYNOMIAL, degree, len(centre)), centre, np.ones(len(centre)))

    @classmethod
    def sine(cls, degree: int, x: Floats) -> "Products":
        """The slowest wave goes through half a period across the points, so the two ends need not meet."""
        low, span = _extent(x)
        return cls(SINE, _factors(SINE, degree, len(low)), low + span / 2, span / np.pi)

    @classmethod
    def radial(cls, bumps: int, x: Floats) -> "Products":
        """Bumps evenly spaced across the points, each with a standard deviation of one spacing."""
        low, span = _extent(x)
        return cls(RADIAL, _factors(RADIAL, bumps, len(low)), low, span / (bumps - 1))

    @property
    def point_seconds(self) -> float:
        return 2e-8 * (len(self.factors) + 1)

    def __call__(self, x: Floats) -> Floats:
        return _products(self.kind, self.factors, self.centre, self.unit, x, -1)

    def combine(self, weights: Floats, x: Inputs) -> Floats:
        """On a grid a feature is (a function of the row) times (a function of the column), so the whole
        map is one matrix product."""
        if not isinstance(x, Grid) or x.up < 0:
            return super().combine(weights, x)
        up = slice(x.up, x.up + 1)
        across = _products(self.kind, self.factors, self.centre, self.unit, x.at(x.xs, x.ys[:1]), x.up)
        factors, ys = self.factors[:, up].copy(), x.ys.reshape(-1, 1)
        upward = _products(self.kind, factors, self.centre[up], self.unit[up], ys, -1)
        with np.errstate(over="ignore", invalid="ignore"):
            return (upward.T @ (weights[:, :, None] * across)).reshape(len(weights), -1)

    def names(self) -> list[str]:
        inputs = range(len(self.centre))
        if self.kind == RADIAL:
            return [f"bump {', '.join(map(str, feature))}" for feature in self.factors.tolist()]
        join = "".join if self.kind == POLYNOMIAL else " ".join
        return [join(self._name(j, feature[j]) for j in inputs if feature[j]) for feature in self.factors.tolist()]

    def _name(self, column: int, factor: int) -> str:
        name, centre = input_name(column, len(self.centre)), self.centre[column]
        if self.kind == SINE:
            return f"{'sin' if factor % 2 else 'cos'} {(factor + 1) // 2 if factor > 2 else ''}t{name[1:]}"
        return power(f"({name} {'−' if centre > 0 else '+'} {abs(centre):.15g})" if centre else name, factor)


@dataclass(frozen=True)
class RandomRamps(FeatureMap):
    """max(0, w'x + b), with w and b drawn at random and never trained: a frozen hidden layer of ReLUs.
    Each bends at a random place among the points. A larger count keeps the first ones, and all are divided by
    its root, so that a weight decay means the same at any count."""

    directions: Floats  # (features, inputs)
    offsets: Floats

    @classmethod
    def of(cls, count: int, x: Floats, key: int) -> "RandomRamps":
        low, span = _extent(x)
        u = uniforms(key, 2 * count * len(low)).reshape(count, 2, -1)
        directions = ndtri(u[:, 0])
        directions *= 2 / (np.linalg.norm(directions, axis=1, keepdims=True) * span * np.sqrt(count))
        return cls(directions, -(directions * (low + span * u[:, 1])).sum(axis=1))

    @property
    def point_seconds(self) -> float:
        return 2e-8 * len(self.offsets)

    def __call__(self, x: Floats) -> Floats:
        features = self.directions @ x.T
        features += self.offsets[:, None]
        return np.maximum(features, 0, out=features)

    def names(self) -> list[str]:
        return [f"ramp {number + 1}" for number in range(len(self.offsets))]


def count_features(kind: int, order: int, inputs: int) -> int:
    """How many a `Products` has, without making them. `order` is its degree, or its bumps an input."""
    if kind == RADIAL:
        return order**inputs
    choices = 2 if kind == SINE else 1
    return sum(choices**k * math.comb(inputs, k) * math.comb(order, k) for k in range(1, inputs + 1))


@lru_cache(maxsize=64)
def _factors(kind: int, order: int, inputs: int) -> Ints:
    if kind == RADIAL:
        return np.ascontiguousarray(np.indices((order,) * inputs).reshape(inputs, -1).T + 1)
    if kind == POLYNOMIAL and order == 1:
        return np.eye(inputs, dtype=np.int64)

    def of_degree(degree: int, columns: int) -> Iterator[tuple[int, ...]]:
        if not columns or not degree:
            yield from [] if degree else [(0,) * columns]
            return
        for first in range(degree, -1, -1):
            for factor in (2 * first - 1, 2 * first) if kind == SINE and first else (first,):
                yield from ((factor, *rest) for rest in of_degree(degree - first, columns - 1))

    features = [feature for degree in range(1, order + 1) for feature in of_degree(degree, inputs)]
    return np.array(features, np.int64).reshape(-1, inputs)


def bounds(x: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest of each input. NumPy finds them far sooner along rows than down a few columns."""
    columns = np.ascontiguousarray(x.T)
    return columns.min(axis=1), columns.max(axis=1)


def _extent(x: Floats) -> tuple[Floats, Floats]:
    low, high = bounds(x)
    return low, np.where(high - low > 1e-200, high - low, 1)


@jit
def _products(kind: int, factors: Ints, centre: Floats, unit: Floats, x: Floats, skipped: int) -> Floats:
    """(features, points), leaving out the factors of input `skipped`."""
    points, inputs = x.shape
    features, t, highest = np.empty((len(factors), points)), np.empty(points), 0
    for f in range(len(factors)):
        for j in range(inputs):
            highest = max(highest, factors[f, j])
    table, begun = np.empty((highest + 1, points)), np.zeros(len(factors), np.int64)
    for i in range(points):
        table[0, i] = 1.0
    for j in range(inputs):
        if j == skipped:
            continue
        for i in range(points):
            t[i] = (x[i, j] - centre[j]) / unit[j]
        for k in range(1, len(table)):
            if kind == POLYNOMIAL:
                for i in range(points):
                    table[k, i] = table[k - 1, i] * t[i]
            elif kind == RADIAL:
                for i in range(points):
                    table[k, i] = exp(-0.5 * (t[i] - (k - 1)) ** 2)
            elif k <= 2:
                for i in range(points):
                    table[k, i] = np.sin(t[i]) if k == 1 else np.cos(t[i])
            else:  # sin((m + 1)t) = 2 cos(t) sin(mt) - sin((m - 1)t), and the same for cos
                for i in range(points):
                    table[k, i] = 2 * table[2, i] * table[k - 2, i] - (table[k - 4, i] if k > 3 else 0.0)
        for f in range(len(factors)):
            if factors[f, j]:
                feature, factor, has_factors = features[f], table[factors[f, j]], begun[f]
                for i in range(points):
                    feature[i] = feature[i] * factor[i] if has_factors else factor[i]
                begun[f] = 1
    for f in range(len(factors)):
        for i in range(0 if begun[f] else points):
            features[f, i] = 1.0
    return features
