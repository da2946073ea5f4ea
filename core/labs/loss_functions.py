"""Losses of two weights, a and b, each beside its gradient. Two weights can be drawn as a landscape."""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.checks import check_floats
from core.gradient.losses import LOGISTIC, SQUARED, pointwise
from core.randomness import uniform
from core.runtime.cancellation import in_slices
from core.runtime.compiling import inlined, jit, summing_jit

BOWL, ROSENBROCK, SADDLE, PLATEAU, MANY_MINIMA, LEAST_SQUARES, LOGISTIC_REGRESSION = range(7)

LossAndGradient = tuple[float, float, float]  # the loss, and its derivatives by a and by b


class LossFunction(NamedTuple):
    kind: int
    condition: float = 1.0  # of the bowl
    angle: float = 0.0  # of the bowl, in radians
    examples: Floats = np.empty((3, 0))  # rows: what a multiplies, what b multiplies, the target

    @property
    def rows(self) -> int:
        return self.examples.shape[1]

    @property
    def seconds(self) -> float:
        """To find the loss and its gradient at one place."""
        return 1e-7 + 5e-9 * self.rows

    def losses(self, places: Floats) -> Floats:
        """At each row (a, b)."""
        check_floats("examples", self.examples, (3, "rows"))
        places = check_floats("places", places, ("places", 2))
        return in_slices(lambda some: _losses(self, some), places, self.seconds)


@inlined
def _bowl(a: float, b: float, condition: float, angle: float) -> LossAndGradient:
    cos, sin = np.cos(angle), np.sin(angle)
    along, across = cos * a + sin * b, cos * b - sin * a
    steep = condition * across
    return (along**2 + steep * across) / 2, cos * along - sin * steep, sin * along + cos * steep


@inlined
def _rosenbrock(a: float, b: float) -> LossAndGradient:
    off = b - a * a
    return (1 - a) ** 2 + 100 * off**2, 2 * (a - 1) - 400 * a * off, 200 * off


@inlined
def _saddle(a: float, b: float) -> LossAndGradient:
    return a * a / 2 + (b * b - 4) ** 2 / 16, a, b * (b * b - 4) / 4


@inlined
def _plateau(a: float, b: float) -> LossAndGradient:
    depth = np.exp(-a * a - b * b)
    return -np.expm1(-a * a - b * b), 2 * a * depth, 2 * b * depth


@inlined
def _many_minima(a: float, b: float) -> LossAndGradient:
    loss = (a * a + b * b) / 8 + np.sin(np.pi * a / 2) ** 2 + np.sin(np.pi * b / 2) ** 2
    return loss, a / 4 + np.pi / 2 * np.sin(np.pi * a), b / 4 + np.pi / 2 * np.sin(np.pi * b)


@summing_jit
def _means(examples: Floats, losses: Floats, delta: Floats) -> LossAndGradient:
    """The chain rule: a point's derivative by a weight is that by its score, times what that weight multiplies."""
    total = by_a = by_b = 0.0
    for i in range(len(losses)):
        total, by_a, by_b = total + losses[i], by_a + delta[i] * examples[0, i], by_b + delta[i] * examples[1, i]
    return total / len(losses), by_a / len(losses), by_b / len(losses)


@jit
def mean_over(examples: Floats, kind: int, a: float, b: float) -> LossAndGradient:
    workspace = np.empty((3, examples.shape[1]))
    scores, losses, delta = workspace[0], workspace[1], workspace[2]
    for i in range(len(scores)):
        scores[i] = a * examples[0, i] + b * examples[1, i]
    pointwise(SQUARED if kind == LEAST_SQUARES else LOGISTIC, scores, examples[2], losses, delta)
    return _means(examples, losses, delta)


@jit
def loss_and_gradient(function: LossFunction, a: float, b: float) -> LossAndGradient:
    if function.kind == BOWL:
        return _bowl(a, b, function.condition, function.angle)
    if function.kind == ROSENBROCK:
        return _rosenbrock(a, b)
    if function.kind == SADDLE:
        return _saddle(a, b)
    if function.kind == PLATEAU:
        return _plateau(a, b)
    if function.kind == MANY_MINIMA:
        return _many_minima(a, b)
    return mean_over(function.examples, function.kind, a, b)


@jit
def draw_batch(examples: Floats, order: Ints, key: int, batch: Floats) -> None:
    """Fills `batch` with different examples, at random. It is the start of a shuffle of `order`, so it takes
    no longer however many examples there are."""
    for i in range(batch.shape[1]):
        j = i + int(uniform(key, i) * (len(order) - i))
        order[i], order[j] = order[j], order[i]
        for row in range(3):
            batch[row, i] = examples[row, order[i]]


@jit
def _losses(function: LossFunction, places: Floats) -> Floats:
    losses = np.empty(len(places))
    for i in range(len(places)):
        losses[i] = loss_and_gradient(function, places[i, 0], places[i, 1])[0]
    return losses
