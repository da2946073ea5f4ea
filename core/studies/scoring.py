"""One model's loss on rows whose answers are known."""

import numpy as np

from core.arrays import Answers, Floats
from core.scores import Scores
from core.studies.decomposition import Loss


def losses(scores: Scores, y: Answers, loss: Loss | None = None) -> Floats:
    """For each row; by default the zero-one loss for classes, and the squared loss for values."""
    if scores.scale == "value":
        return (scores.values[0] - y) ** 2
    if loss == "brier":
        shares = scores.votes if (probability := scores.probability) is None else probability
        return ((shares - (y == np.arange(len(shares))[:, None])) ** 2).sum(axis=0)
    return 1.0 * (scores.predicted != y)


def weighted_mean(values: Floats, weights: Floats | None = None) -> float | None:
    """None if nothing has any weight, as when a resample leaves no row out."""
    if weights is None:
        return float(values.sum()) / len(values)
    total = float(weights.sum())
    return float(values @ weights) / total if total else None
