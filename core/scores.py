"""What a model says about some points, and the predictions and probabilities that follow from it."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.arrays import Answers, Floats, Ints
from core.runtime.compiling import jit
from core.runtime.fastmath import exp
from core.spec import InvalidSettings

# A "value" is a regression's prediction. The others have one row a class, and the highest wins: a "logit" is
# a log-probability up to a constant, and a "margin" has no probability behind it.
Scale = Literal["value", "probability", "logit", "margin"]
LARGEST_SCORE = 1e60  # The spread of its squares can still be taken.
USUAL_THRESHOLD = 0.5  # With two classes, this predicts the likelier one.
_HALVES = np.array([[-0.5], [0.5]])


@dataclass(frozen=True)
class Scores:
    values: Floats  # (outputs, points)
    scale: Scale
    threshold: float | None = None  # If given, the second class is predicted where its probability is above this.

    @classmethod
    def empty(cls, classes: int) -> "Scores":
        """At no points, of a model with probabilities for so many classes, or with values if there are none."""
        return cls(np.empty((max(classes, 1), 0)), "probability" if classes else "value")

    def at_threshold(self, threshold: float | None) -> "Scores":
        if threshold is None:
            return self
        check_two_classes(self, "A threshold", "threshold")
        check_probabilities(self, "A threshold", "threshold")
        if not 0 <= threshold <= 1:
            raise InvalidSettings(f"A threshold is a probability, from 0 to 1, not {threshold:g}.", "threshold")
        return replace(self, threshold=threshold)

    @property
    def predicted(self) -> Answers:
        """A value or a class index for each point."""
        if self.threshold is not None:
            return (self._above(self.threshold) > 0).astype(np.int64)
        return self.values[0] if self.scale == "value" else winners(self.values)

    @property
    def decision(self) -> Floats:
        """The values, moved by any threshold so that the classes tie on the boundary."""
        if (threshold := self.threshold) is None:
            return self.values
        if self.scale == "logit" and 0 < threshold < 1:
            return self.values - _HALVES * np.log(threshold / (1 - threshold))
        return _HALVES * self._above(threshold)

    def _above(self, threshold: float) -> Floats:
        """How far the probability of the second class is above the threshold."""
        return (softmax(self.values) if self.scale == "logit" else self.values)[1] - threshold

    @property
    def probability(self) -> Floats | None:
        if self.scale == "logit":
            return softmax(self.values)
        return self.values if self.scale == "probability" else None

    @property
    def votes(self) -> Floats:
        """1 for the predicted class and 0 for the others."""
        return _one_hot(self.decision)

    @property
    def ranking(self) -> Floats:
        """Each class's row puts the points in order of how much they seem to be of that class."""
        if self.scale != "logit":
            return self.values
        # One logit says nothing without the others. Their difference, unlike a probability, is never rounded to 1.
        return _HALVES * (self.values[1] - self.values[0]) if len(self.values) == 2 else softmax(self.values)

    @property
    def strength(self) -> Floats:
        """From 0 where the two best classes tie to 1 where the winner is a whole probability or margin ahead.
        With a threshold: from 0 at the threshold to 1 where the probability is 0 or 1."""
        if self.threshold is not None:
            above = self._above(self.threshold)
            room = np.where(above > 0, 1 - self.threshold, self.threshold)
            return np.minimum(np.abs(above) / np.maximum(room, 1e-300), 1)
        probability = self.probability
        return _lead(self.values if probability is None else probability)


def check_two_classes(scores: Scores, subject: str, *path: str | int) -> None:
    if scores.scale == "value":
        raise InvalidSettings(f"{subject} is for two classes, and this model predicts values.", *path)
    if len(scores.values) != 2:
        raise InvalidSettings(f"{subject} is for two classes, and this data has {len(scores.values)}.", *path)


def check_probabilities(scores: Scores, subject: str, *path: str | int) -> None:
    if scores.scale == "margin":
        remedy = "Choose one that does, such as a linear model with the logistic loss."
        raise InvalidSettings(f"{subject} needs probabilities, and this model gives none. {remedy}", *path)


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
    shares = np.empty((classes, points))
    if classes == 2:  # The larger logit's exponential is 1, so only the other's is needed.
        for i in range(points):
            gap = logits[1, i] - logits[0, i]
            smaller = exp(-abs(gap))
            shares[0, i] = (smaller if gap > 0 else 1.0) / (1 + smaller)
            shares[1, i] = (1.0 if gap > 0 else smaller) / (1 + smaller)
        return shares
    best, total = logits[0].copy(), np.zeros(points)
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
