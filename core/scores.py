"""What a model says about some points, and the predictions and probabilities that follow from it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Answers, Floats, Ints
from core.runtime.compiling import jit
from core.runtime.fastmath import exp

# A "value" is a regression's prediction. The others have one row a class, and the highest wins: a "logit" is
# a log-probability up to a constant, and a "margin" has no probability behind it.
Scale = Literal["value", "probability", "logit", "margin"]
LARGEST_SCORE = 1e60  # The spread of its squares can still be taken.
_HALVES = np.array([[-0.5], [0.5]])


@dataclass(frozen=True)
class Scores:
    values: Floats  # (outputs, points)
    scale: Scale

    @property
    def predicted(self) -> Answers:
        """A value or a class index for each point."""
        return self.values[0] if self.scale == "value" else winners(self.values)

    @property
    def probability(self) -> Floats | None:
        if self.scale == "logit":
            return softmax(self.values)
        return self.values if self.scale == "probability" else None

    @property
    def votes(self) -> Floats:
        """1 for the predicted class and 0 for the others."""
        return _one_hot(self.values)

    @property
    def ranking(self) -> Floats:
        """Each class's row puts the points in order of how much they seem to be of that class."""
        return softmax(self.values) if self.scale == "logit" and len(self.values) > 2 else self.values

    @property
    def strength(self) -> Floats:
        """From 0 where the two best classes tie to 1 where the winner is a whole probability or margin ahead."""
        probability = self.probability
        return _lead(self.values if probability is None else probability)


def per_class(outputs: Floats, classes: int) -> Floats:
    """Two classes share one output: how far the second is ahead of the first. This gives each its own row."""
    return _HALVES * outputs if classes == 2 else np.ascontiguousarray(outputs)


@jit
def saturate(values: Floats) -> None:
    """Far from its points a polynomial can overflow. Keeps every score a number."""
    flat = values.reshape(-1)
    for i in range(len(flat)):
        flat[i] = 0.0 if np.isnan(flat[i]) else min(max(flat[i], -LARGEST_SCORE), LARGEST_SCORE)


@jit
def winners(values: Floats) -> Ints:
    best, winner = values[0].copy(), np.zeros(values.shape[1], np.int64)
    for k in range(1, len(values)):
        for i in range(len(best)):
            winner[i] = k if values[k, i] > best[i] else winner[i]
            best[i] = max(best[i], values[k, i])
    return winner


@jit
def _one_hot(values: Floats) -> Floats:
    winner, votes = winners(values), np.empty_like(values)
    for k in range(len(values)):
        for i in range(len(winner)):
            votes[k, i] = winner[i] == k
    return votes


@jit
def _lead(values: Floats) -> Floats:
    best, second = values[0].copy(), np.full(values.shape[1], -np.inf)
    for k in range(1, len(values)):
        for i in range(len(best)):
            second[i] = max(second[i], min(best[i], values[k, i]))
            best[i] = max(best[i], values[k, i])
    for i in range(len(best)):
        best[i] = min(best[i] - second[i], 1.0)
    return best


@jit
def softmax(logits: Floats) -> Floats:
    classes, points = logits.shape
    best, total, shares = logits[0].copy(), np.zeros(points), np.empty_like(logits)
    for k in range(1, classes):
        for i in range(points):
            best[i] = max(best[i], logits[k, i])
    for k in range(classes):
        for i in range(points):
            shares[k, i] = exp(logits[k, i] - best[i])
            total[i] += shares[k, i]
    for k in range(classes):
        for i in range(points):
            shares[k, i] /= total[i]
    return shares
