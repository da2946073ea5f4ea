"""The metrics of one fit, on each split of its data."""

from dataclasses import dataclass

from core.metrics import Metrics


@dataclass(frozen=True)
class TrueMetrics:
    error: float
    """The model's error over the whole distribution."""
    bayes_error: float
    """The least that any model could have."""


@dataclass(frozen=True)
class FitMetrics:
    train: Metrics
    validation: Metrics | None
    test: Metrics | None
    true: TrueMetrics | None
    agreement: float | None = None
    """Of the clusters with the groups that the training points were drawn from: the adjusted Rand index."""
