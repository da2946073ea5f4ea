"""What a fit's frames say about a model that learns from few labels, or from none."""

from dataclasses import dataclass

import numpy as np

from core.data.dataset import Splits
from core.data.labels import POSITIVE
from core.data.sample import Data
from core.evaluation.clusters import Finding, agreement, compare_with_groups
from core.evaluation.metrics import Metrics
from core.models.fitted import Fitted
from core.models.unsupervised import Coder
from core.scores import Scores
from server.api.answers import FitMetrics, LabelledShare, NaiveFit

NOTABLE = 0.02  # a difference between two error rates


def unsupervised_metrics(fitted: Fitted, scored: dict[str, Data], splits: Splits, on_train: Scores) -> FitMetrics:
    coder = Coder.of(fitted)
    measured = {name: coder.metrics(data) for name, data in scored.items()}
    match = (
        agreement(on_train.predicted, splits.groups)
        if splits.groups is not None and on_train.scale != "value"
        else None
    )
    return FitMetrics(measured["train"], measured.get("validation"), measured.get("test"), None, match)


def unsupervised_diagnosis(fitted: Fitted, splits: Splits, on_train: Scores) -> Finding | None:
    if splits.groups is None or on_train.scale == "value" or fitted.status == "running":
        return None
    return compare_with_groups(on_train.predicted, splits.groups)


def labelled_share(fitted: Fitted, splits: Splits) -> LabelledShare | None:
    if (estimated := fitted.predictor.labelled_share) is None:
        return None
    if splits.groups is None:
        return LabelledShare(estimated, None)
    return LabelledShare(estimated, float(np.mean(splits.train.y[splits.groups == POSITIVE] == POSITIVE)))


def _has_two_classes(metrics: Metrics) -> bool:
    return metrics.confusion is not None and int(np.count_nonzero(metrics.confusion.sum(axis=1))) > 1


@dataclass(frozen=True)
class Comparison:
    naive: NaiveFit
    difference: str  # what the model has that the naive one lacks

    def diagnosis(self, metrics: FitMetrics) -> Finding | None:
        """By the true errors, or else by validation errors that differ by more than chance. If those are of
        positives alone, they say nothing: to call every point positive would be perfect."""
        theirs = self.naive.metrics
        if metrics.true and theirs.true:
            measure, own, other, notable = "true", metrics.true.error, theirs.true.error, NOTABLE
        elif (mine := metrics.validation) and theirs.validation and _has_two_classes(mine):
            measure, own, other = "validation", mine.error, theirs.validation.error
            notable = max(NOTABLE, 2 * float(np.hypot(mine.standard_error, theirs.validation.standard_error)))
        else:
            return None
        figures = f"{own:.1%} {measure} error, against {other:.1%} for the naive model ({self.naive.name.lower()})."
        if abs(own - other) <= notable:
            return Finding("even", f"No clear difference: {figures}")
        if own < other:
            return Finding("good", f"{self.difference} helps: {figures}")
        return Finding("misled", f"{self.difference} hurts: {figures}")
