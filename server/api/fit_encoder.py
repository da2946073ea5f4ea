"""Writes each step of a fit, with its evaluation, as a frame."""

from dataclasses import replace
from typing import Any

import numpy as np

from core.evaluation.curves import check_curves
from core.evaluation.evaluator import Evaluation, Evaluator
from core.evaluation.few_labels import NaiveResult
from core.models.fitted import Fitted, Follower, Status
from core.models.unsupervised import Coder
from core.scores import LARGEST_SCORE, Scores
from server.api.answers import FitFrame, NaiveFit, Query
from server.api.canvas import Canvas, Predict
from server.api.plotted_points import PointChecker
from server.api.requests import FitRequest
from server.api.running_frames import rounded_view, with_rounded_roc, without_roc
from server.api.views import RequestedViews

SATURATED = f"Some predictions are beyond ±{LARGEST_SCORE:.0e}, and are given as that."


class FitEncoder:
    """For one run, of at most so many `frames`."""

    def __init__(
        self, request: FitRequest, evaluator: Evaluator, canvas: Canvas | None, naive: NaiveResult | None, frames: int
    ) -> None:
        self.request, self.evaluator, self.splits, self.canvas = request, evaluator, evaluator.splits, canvas
        self.requested_views = RequestedViews(request, self.splits, canvas, frames) if request.views else None
        self.on_cells = Follower(canvas.centres) if canvas else None
        self.checker = None
        if canvas and canvas.request.points:
            self.checker = PointChecker(self.splits, canvas.plane, canvas.request.probability)
        self.naive = self._naive(naive) if naive else None
        columns = self.splits.train.columns
        self.unseen = columns.unseen(evaluator.query) if columns and request.query and not request.query_plane else []

    def encode(self, fitted: Fitted, evaluation: Evaluation, status: Status) -> FitFrame:
        step, predictor, last = fitted.step, fitted.predictor, status != "running"
        request, offers = self.request, fitted.offers()
        check_curves(request.curves, evaluation.scores)
        curves = self.evaluator.curves(evaluation, request.curves, request.costs) if last and request.curves else None
        asked_for = self.requested_views.views(fitted, offers, last) if self.requested_views else []
        views, shown, grid = fitted.views() if last or request.running_views else [], [evaluation.scores], None
        metrics, naive = evaluation.metrics, self.naive
        if not (last or request.running_roc):
            metrics, naive = without_roc(metrics), naive and replace(naive, metrics=without_roc(naive.metrics))
        if not last and self.canvas and self.canvas.packs:
            metrics, views = with_rounded_roc(metrics), [rounded_view(view, self.canvas) for view in views]
        if self.canvas and self.on_cells:
            shown.append(self.on_cells.scores(fitted).at_threshold(request.threshold))
            # A warp can magnify the boundary a hundred times.
            exact = last or ("warp" in request.views and bool(self.splits.classes))
            grid = self.canvas.grid(
                shown[-1], self._predict_between_cells(fitted), views, "exact" if exact else "rough"
            )
            if not self.canvas.area.y and (deviation := fitted.deviation(self.canvas.centres)) is not None:
                grid = replace(grid, deviation=self.canvas.map(deviation))
        saturated = any(s.scale == "value" and np.abs(s.values).max() >= LARGEST_SCORE for s in shown)
        return FitFrame(
            status=status,
            warnings=[*self.splits.warnings, *self.unseen, *step.warnings, *([SATURATED] if saturated else [])],
            step=step.number,
            step_name=self.request.model.counts,
            classes=self.splits.classes,
            has_probabilities=evaluation.scores.scale in ("probability", "logit"),
            threshold=request.threshold,
            metrics=metrics,
            curves=curves,
            loss_name=predictor.loss_name,
            diagnosis=evaluation.diagnosis if self.request.member is None else None,
            naive=naive,
            labelled_share=evaluation.labelled_share,
            grid=grid,
            points=self.checker.check(fitted, evaluation.scores) if self.checker else None,
            query=None if self.request.query is None else self._query(fitted, evaluation.query),
            parameters=predictor.parameter_count(),
            details=fitted.details(),
            views=[*views, *asked_for],
            offered=list(offers),
            history=step.history if last else None,
            checkpoint=step.checkpoint() if last and step.checkpoint else None,
        )

    def _predict_between_cells(self, fitted: Fitted) -> Predict | None:
        """Only a model whose scores jump is asked where they do."""
        if fitted.predictor.smooth:
            return None
        return lambda x: fitted.scores(x).at_threshold(self.request.threshold).predicted

    def _naive(self, naive: NaiveResult) -> NaiveFit:
        fitted, boundary = naive.model.fitted, None
        if self.canvas and self.canvas.traces_lines:
            scores = fitted.scores(self.canvas.centres).at_threshold(self.request.threshold)
            boundary = self.canvas.boundary(scores, self._predict_between_cells(fitted))
        return NaiveFit(naive.model.name, naive.metrics, boundary)

    def _query(self, fitted: Fitted, scores: Scores) -> Query:
        predicted: list[Any] = scores.predicted.tolist()
        x, classes, probability = self.evaluator.query, self.splits.classes, scores.probability
        coder = Coder.of(fitted) if self.evaluator.unsupervised else None
        return Query(
            prediction=[classes[k] for k in predicted] if classes else predicted,
            probability=None if probability is None else probability.T.copy(),
            deviation=fitted.deviation(x),
            reasons=[fitted.reason(point) for point in x] if self.request.explain else None,
            code=coder.code(x) if coder else None,
            reconstruction=coder.rebuild(x) if coder else None,
            x=x if self.request.query_plane else None,
        )
