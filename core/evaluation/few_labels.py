"""Whether unlabelled points helped: a model that uses them, against a naive model that does not."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.data.dataset import Splits
from core.data.labels import POSITIVE
from core.evaluation.diagnosis import Finding
from core.evaluation.results import FitMetrics
from core.metrics import Metrics
from core.models.contract import Naive
from core.models.fitted import Fitted

NOTABLE = 0.02  # a difference between two error rates


class NaiveResult(NamedTuple):
    model: Naive
    metrics: FitMetrics


@dataclass(frozen=True)
class LabelledShare:
    """The share of the positive training points that are labelled."""

    estimated: float
    true: float | None
    """Null for the user's own points."""


def compare_with_naive(metrics: FitMetrics, naive: NaiveResult) -> Finding | None:
    """By the true errors, or else by validation errors that differ by more than chance. If those are of
    positives alone, they say nothing: to call every point positive would be perfect."""
    model, theirs = naive
    if metrics.true and theirs.true:
        measure, own, other, notable = "true", metrics.true.error, theirs.true.error, NOTABLE
    elif (mine := metrics.validation) and theirs.validation and _has_two_classes(mine):
        measure, own, other = "validation", mine.error, theirs.validation.error
        notable = max(NOTABLE, 2 * float(np.hypot(mine.standard_error, theirs.validation.standard_error)))
    else:
        return None
    figures = f"{own:.1%} {measure} error, against {other:.1%} for the naive model ({model.name.lower()})."
    if abs(own - other) <= notable:
        return Finding("even", f"No clear difference: {figures}")
    if own < other:
        return Finding("good", f"{model.difference} helps: {figures}")
    return Finding("misled", f"{model.difference} hurts: {figures}")


def labelled_share(fitted: Fitted, splits: Splits) -> LabelledShare | None:
    if (estimated := fitted.predictor.labelled_share) is None:
        return None
    if splits.groups is None:
        return LabelledShare(estimated, None)
    return LabelledShare(estimated, float(np.mean(splits.train.y[splits.groups == POSITIVE] == POSITIVE)))


def _has_two_classes(metrics: Metrics) -> bool:
    return metrics.confusion is not None and int(np.count_nonzero(metrics.confusion.sum(axis=1))) > 1
