"""Losses, each beside its derivative.

Scores f and targets t are (points, outputs). A class is a target of +1 in its own output and -1 in the others;
two classes share a single output. The product t f is the *margin*: positive on the right side.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.runtime.compiling import inlined, inner_jit, jit
from core.runtime.fastmath import exp, log

SQUARED, LOGISTIC, HINGE, PERCEPTRON, SOFTMAX = range(5)
KINDS = {"squared": SQUARED, "logistic": LOGISTIC, "hinge": HINGE, "perceptron": PERCEPTRON}
NAMES = ("squared", "cross-entropy", "hinge", "perceptron", "cross-entropy")


@dataclass(frozen=True)
class Loss:
    kind: int
    classes: int  # 0 for regression

    @classmethod
    def for_task(cls, classes: int) -> "Loss":
        """Cross-entropy for classes, the squared loss for values."""
        return cls(SOFTMAX if classes > 2 else LOGISTIC if classes else SQUARED, classes)

    @property
    def against_rest(self) -> bool:
        """Whether each of several classes is its own two-class problem."""
        return self.classes > 2 and self.kind != SOFTMAX

    @property
    def name(self) -> str:
        return NAMES[self.kind]

    @property
    def outputs(self) -> int:
        return self.classes if self.classes > 2 else 1

    def targets(self, y: np.ndarray) -> Floats:
        if self.classes > 2:
            return (2 * np.eye(self.classes) - 1).take(y, 0)
        return (2.0 * y - 1 if self.classes else y).reshape(-1, 1)

    def mean(self, scores: Floats, y: np.ndarray) -> float:
        """Of a predictor's scores, which are (classes, points)."""
        f = (scores[1] - scores[0]).reshape(-1, 1) if self.classes == 2 else np.ascontiguousarray(scores.T)
        if self.against_rest and self.kind == LOGISTIC:  # The scores are logs of sigmoids: undo that.
            f = f - np.log(-np.expm1(np.minimum(f, -1e-300)))
        return evaluate(self.kind, f, self.targets(y), np.full(len(y), 1 / len(y)), np.empty_like(f))


@inlined
def squared(f: float, t: float) -> tuple[float, float]:
    return (f - t) ** 2, 2 * (f - t)


@inlined
def logistic(f: float, t: float) -> tuple[float, float]:
    """log(1 + exp(-margin)), written so that nothing overflows."""
    margin = t * f
    small = exp(-abs(margin))
    return max(-margin, 0.0) + log(1 + small), -t * (small if margin > 0 else 1.0) / (1 + small)


@inlined
def hinge(f: float, t: float) -> tuple[float, float]:
    return max(1 - t * f, 0.0), -t if t * f < 1 else 0.0


@inlined
def perceptron(f: float, t: float) -> tuple[float, float]:
    """A point exactly on the boundary counts as a mistake, or zero weights would never move."""
    return max(-t * f, 0.0), -t if t * f <= 0 else 0.0


@inner_jit
def _cross_entropy(scores: Floats, targets: Floats, weights: Floats, gradient: Floats) -> float:
    """-log of the softmax's probability for the true class. Its gradient is that softmax less the truth."""
    points, outputs = scores.shape
    total = 0.0
    for i in range(points):
        best, own = scores[i, 0], 0.0
        for k in range(outputs):
            best = max(best, scores[i, k])
        for k in range(outputs):
            gradient[i, k] = scores[i, k] - best
            own += gradient[i, k] * (targets[i, k] > 0)
        total -= weights[i] * own
    flat, norms, logs = gradient.ravel(), np.zeros(points), np.empty(points)
    for i in range(len(flat)):
        flat[i] = exp(flat[i])
    for k in range(outputs):
        for i in range(points):
            norms[i] += gradient[i, k]
    for i in range(points):
        logs[i], norms[i] = weights[i] * log(norms[i]), 1 / norms[i]
    for k in range(outputs):
        for i in range(points):
            gradient[i, k] = weights[i] * (gradient[i, k] * norms[i] - (targets[i, k] > 0))
    return total + logs.sum()


@jit
def pointwise(kind: int, f: Floats, t: Floats, losses: Floats, gradient: Floats) -> None:
    """A loop for each loss, since a loop with no choice inside it does four points at a time."""
    if kind == SQUARED:
        for i in range(len(f)):
            losses[i], gradient[i] = squared(f[i], t[i])
    elif kind == LOGISTIC:
        for i in range(len(f)):
            losses[i], gradient[i] = logistic(f[i], t[i])
    elif kind == HINGE:
        for i in range(len(f)):
            losses[i], gradient[i] = hinge(f[i], t[i])
    else:
        for i in range(len(f)):
            losses[i], gradient[i] = perceptron(f[i], t[i])


@jit
def evaluate(kind: int, scores: Floats, targets: Floats, weights: Floats, gradient: Floats) -> float:
    """The weighted sum of the points' losses. Fills `gradient` with its derivative by each score."""
    if kind == SOFTMAX:
        return _cross_entropy(scores, targets, weights, gradient)
    losses = np.empty_like(scores)
    pointwise(kind, scores.ravel(), targets.ravel(), losses.ravel(), gradient.ravel())
    total = 0.0
    for k in range(scores.shape[1]):
        for i in range(len(scores)):
            total += weights[i] * losses[i, k]
            gradient[i, k] *= weights[i]
    return total
