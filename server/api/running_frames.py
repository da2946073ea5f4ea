"""Makes the running frames of a fit lighter, by rounding or leaving out lists that are only drawn."""

import math
from collections.abc import Callable
from dataclasses import replace

from core.evaluation.results import FitMetrics
from core.metrics import Roc
from core.views import Residuals, SizedRows, View
from server.api.canvas import Canvas

DECIMALS = 3  # of a rate, or of a size where 1 is usual
RESIDUAL_LEVELS = 2000  # at least, over the range of the targets


def without_roc(metrics: FitMetrics) -> FitMetrics:
    return _with_roc(metrics, lambda _: None)


def with_rounded_roc(metrics: FitMetrics) -> FitMetrics:
    def rounded(curve: Roc) -> Roc:
        across, up = curve.false_positive_rate.round(DECIMALS), curve.true_positive_rate.round(DECIMALS)
        return Roc(curve.class_index, across, up, curve.auc)

    return _with_roc(metrics, lambda curves: list(map(rounded, curves)))


def _with_roc(metrics: FitMetrics, change: Callable[[list[Roc]], list[Roc] | None]) -> FitMetrics:
    train, validation, test = (
        replace(split, roc=change(split.roc)) if split and split.roc else split
        for split in (metrics.train, metrics.validation, metrics.test)
    )
    return replace(metrics, train=train or metrics.train, validation=validation, test=test)


def rounded_view(view: View, canvas: Canvas) -> View:
    if isinstance(view, SizedRows):
        return replace(view, sizes=view.sizes.round(DECIMALS))
    may_be_magnified = canvas.request.x is not None and not canvas.area.y  # Over one input, a residual is a length.
    if isinstance(view, Residuals) and canvas.target_range > 1e-100 and not may_be_magnified:
        return replace(view, values=view.values.round(math.ceil(math.log10(RESIDUAL_LEVELS / canvas.target_range))))
    return view
