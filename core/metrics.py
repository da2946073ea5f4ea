"""How well predictions match known answers."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Counts, Floats, Ints, Vector

ROC_POINTS = 200


@dataclass(frozen=True)
class Roc:
    """One class against the rest as the threshold falls: the curve's corners, thinned to 200 at most."""

    class_index: int
    false_positive_rate: Vector
    true_positive_rate: Vector
    auc: float
    """The area under the whole curve, before thinning."""


@dataclass(frozen=True)
class Metrics:
    count: int
    error: float
    """The share misclassified, or the mean squared error. Unsupervised: the mean squared distance from a point
    to its cluster's centre, or to its reconstruction."""
    standard_error: float
    """Of `error`, from the spread over these points."""
    loss: float | None = None
    """The mean of the loss that the model descends, without penalties."""
    confusion: Counts | None = None
    """Counts, indexed [true class][predicted class]."""
    f1: float | None = None
    """For two classes, that of the second; for more, the mean over those that occur or are predicted."""
    auc: float | None = None
    """The mean over `roc`."""
    roc: list[Roc] | None = None
    """For two classes, one curve, of the second; for more, one for each class that occurs."""
    r_squared: float | None = None
    """1 - error / the variance of the targets; null if they do not vary."""


def regression_metrics(y: Floats, predicted: Floats, loss: float | None = None) -> Metrics:
    losses = (predicted - y) ** 2
    error, spread = float(losses.mean()), float((y - y[0]).var())
    return Metrics(
        count=len(y),
        error=error,
        standard_error=float(losses.std()) / len(y) ** 0.5,
        loss=loss,
        r_squared=1 - error / spread if spread > error * 1e-300 else None,
    )


def classification_metrics(y: Ints, predicted: Ints, ranking: Floats, loss: float | None = None) -> Metrics:
    """`ranking` is (classes, points): the higher, the more a point seems to be of that class."""
    classes = len(ranking)
    confusion = np.bincount(y * classes + predicted, minlength=classes**2).reshape(classes, classes)
    error = int((y != predicted).sum()) / len(y)
    actual = confusion.sum(axis=1)
    occurrences = actual + confusion.sum(axis=0)
    positives = [1] if classes == 2 else range(classes)
    f1 = [2 * float(confusion[k, k] / occurrences[k]) for k in positives if occurrences[k]]
    curves = [roc(y == k, ranking[k], k) for k in positives if 0 < actual[k] < len(y)]
    return Metrics(
        count=len(y),
        error=error,
        standard_error=(error * (1 - error) / len(y)) ** 0.5,
        loss=loss,
        confusion=confusion,
        f1=sum(f1) / len(f1) if f1 else None,
        auc=sum(curve.auc for curve in curves) / len(curves) if curves else None,
        roc=curves,
    )


def roc(positive: np.ndarray, ranking: Floats, class_index: int) -> Roc:
    """Lowers the threshold past one distinct score at a time, so that tied points enter together."""
    order = np.argsort(-ranking)
    ranked = ranking[order]
    taken = np.concatenate(([0], np.flatnonzero(ranked[1:] != ranked[:-1]) + 1, [len(order)]))
    hits = np.concatenate(([0], np.cumsum(positive[order])))[taken]
    alarms = taken - hits
    across, up = alarms[1:] - alarms[:-1], hits[1:] - hits[:-1]
    area = float(across @ (hits[1:] + hits[:-1]) / (2 * hits[-1] * alarms[-1]))
    corners = np.flatnonzero(np.concatenate(([True], across[1:] * up[:-1] != across[:-1] * up[1:], [True])))
    if len(corners) > ROC_POINTS:
        corners = corners[np.linspace(0, len(corners) - 1, ROC_POINTS).astype(int)]
    return Roc(class_index, alarms[corners] / alarms[-1], hits[corners] / hits[-1], area)
