"""POST /api/fit: one model, trained and scored, step by step."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Floats
from core.data.dataset import Splits
from core.data.points import matrix_of
from core.evaluation.clusters import Finding
from core.evaluation.diagnosis import Baselines, Diagnosis, diagnose
from core.models import MODELS
from core.models.ensembles.committee import one_member
from core.models.fitted import Fitted, Follower, Status
from core.models.unsupervised import Coder
from core.scores import LARGEST_SCORE, Scores
from core.spec import InvalidSettings, variants
from core.wording import counted
from server.api.answers import FitFrame, FitMetrics, NaiveFit, Query, TrueMetrics
from server.api.canvas import Canvas
from server.api.requests import FitRequest
from server.api.unlabelled import Comparison, labelled_share, unsupervised_diagnosis, unsupervised_metrics
from server.api.views import RequestedViews
from server.endpoints.endpoint import Body, Endpoint
from server.limits import WORK_SECONDS, check_work

MOST_EXPLAINED = 16
SATURATED = f"Some predictions are beyond ±{LARGEST_SCORE:.0e}, and are given as that."


def frames(request: FitRequest, streaming: bool) -> Iterator[FitFrame]:
    splits = request.model.splits_of(request.data)
    streaming = streaming and request.member is None  # A member is the same at every step.
    timeline = _timeline(request, splits)
    stops = request.model.stops(timeline, request.frames if streaming else 1)
    if streaming and request.steps is not None:
        stops = [*sorted({step for step in request.steps if timeline[0] <= step < timeline[-1]}), timeline[-1]]
    reporter = Reporter(request, splits, len(stops))
    if request.steps is None and (affordable := reporter.most_frames()) < len(stops):
        stops = request.model.stops(timeline, affordable)
    reporter.check_work(len(stops))
    comparison = reporter.compare()
    for fitted in request.model.steps(splits.train, request.seed, stops, request.checkpoint):
        cut_short = fitted.status == "running" and request.until is not None and fitted.step.number >= stops[-1]
        if streaming or cut_short or fitted.status != "running":
            shown = fitted if request.member is None else one_member(fitted, request.member)
            yield reporter.frame(shown, "done" if cut_short else fitted.status, comparison)
        if cut_short:
            return


def _timeline(request: FitRequest, splits: Splits) -> Sequence[int]:
    """The model's steps from the checkpoint on, and up to `until`."""
    timeline = request.model.timeline(splits.train.shape)
    if request.checkpoint:
        timeline = timeline[min(request.checkpoint.epoch, len(timeline) - 1) :]
    if request.until is None or request.until >= timeline[-1]:
        return timeline
    return [*(step for step in timeline if step < request.until), max(request.until, timeline[0])]


def query_points(rows: list[list[float]] | None, splits: Splits) -> Floats:
    """Irrelevant inputs that are left out are held at their medians, as on the grid."""
    inputs = splits.train.x.shape[1]
    if splits.irrelevant and rows:
        held = np.median(splits.train.x[:, splits.real_inputs :], axis=0).tolist()
        rows = [row + held if len(row) == splits.real_inputs else row for row in rows]
    return matrix_of(rows or [], inputs, "query")


class Forecast(NamedTuple):
    training: float  # seconds
    showing_once: float
    showing_each_frame: float
    memory: float  # bytes


class Reporter:
    """Turns each step of one run into a frame. All the points to be scored go to the model together."""

    def __init__(self, request: FitRequest, splits: Splits, frames: int) -> None:
        self.request, self.splits, self.unsupervised = request, splits, splits.train.task == "unsupervised"
        self.canvas = Canvas.of(request.grid, request.data, splits)
        self.requested_views = RequestedViews(request, splits, self.canvas, frames) if request.views else None
        self.query = query_points(request.query, splits)
        if request.explain and len(self.query) > MOST_EXPLAINED:
            raise InvalidSettings(f"Reasons are given for up to {MOST_EXPLAINED} points at a time.", "explain")
        scored = {"train": splits.train.usable(), "validation": splits.validation, "test": splits.test}
        self.scored = {name: data for name, data in scored.items() if data is not None}
        points = {name: data.x for name, data in self.scored.items()} | {"query": self.query}
        if splits.distribution:
            points["probes"] = splits.distribution.probes.x
        edges = pairwise(accumulate(map(len, points.values()), initial=0))
        self.places = {name: slice(*span) for name, span in zip(points, edges, strict=True)}
        self.on_points = Follower(np.concatenate(list(points.values())))
        self.on_cells = Follower(self.canvas.lattice) if self.canvas else None
        self.baselines = None if self.unsupervised else Baselines.of(splits)
        self._forecast = self._foresee()

    def _foresee(self) -> Forecast:
        shape = self.splits.train.shape
        cost, outputs = self.request.model.cost(shape), self.request.model.outputs(shape)
        points = len(self.on_points.where) + (len(self.canvas.lattice) if self.canvas else 0)
        reporting = 3e-4 + 1e-7 * (outputs * (3 * shape.rows + len(self.query)) + 5 * shape.unlabelled)
        reporting += self.canvas.seconds(outputs) if self.canvas else 0
        once, each = (points * cost.point, reporting) if cost.additive else (0, points * cost.point + reporting)
        memory = cost.memory + points * (64 * outputs + 16 * shape.inputs)
        memory += 64 * self.query.size if self.unsupervised else 0  # codes and reconstructions
        return Forecast(cost.fit, once + cost.deviation * (len(self.query) + 512), each, memory)

    def most_frames(self) -> int:
        """How many fit in the limit on work, with a tenth of it to spare."""
        training, once, each, _ = self._forecast
        return max(1, int((0.9 * WORK_SECONDS - training - once) / each))

    def check_work(self, frames: int) -> None:
        training, once, each, memory = self._forecast
        remedy, field = "Use fewer points, or a smaller model that trains for less long.", "model"
        if training < once + frames * each:
            remedy = "Ask for a smaller grid or a shorter query, or use a smaller model."
            if frames > 1:
                remedy, field = f"Up to {counted(self.most_frames(), 'step')} would fit.", "steps"
        check_work(training + once + frames * each, memory, remedy, field)

    def frame(self, fitted: Fitted, status: Status, comparison: Comparison | None) -> FitFrame:
        step, predictor, last = fitted.step, fitted.predictor, status != "running"
        everywhere = self.on_points.scores(fitted)
        scores = self._parted(everywhere)
        offers = predictor.offers()
        asked_for = self.requested_views.views(fitted, offers, last) if self.requested_views else []
        metrics, views, shown = self._metrics(fitted, scores), fitted.views(), [everywhere]
        grid = None
        if self.canvas and self.on_cells:
            shown.append(self.on_cells.scores(fitted))
            grid = self.canvas.grid(shown[-1], None if predictor.smooth else fitted.predict, views)
            if not self.canvas.area.y and (deviation := fitted.deviation(self.canvas.lattice)) is not None:
                grid = replace(grid, deviation=self.canvas.map(deviation))
        saturated = everywhere.scale == "value" and any(np.abs(s.values).max() >= LARGEST_SCORE for s in shown)
        return FitFrame(
            status=status,
            warnings=[*self.splits.warnings, *step.warnings, *([SATURATED] if saturated else [])],
            step=step.number,
            step_name=self.request.model.counts,
            classes=self.splits.classes,
            metrics=metrics,
            loss_name=predictor.loss_name,
            diagnosis=self._diagnosis(fitted, metrics, scores["train"], comparison),
            naive=comparison.naive if comparison else None,
            labelled_share=labelled_share(fitted, self.splits),
            grid=grid,
            query=None if self.request.query is None else self._answers(fitted, scores["query"]),
            details=fitted.details(),
            views=[*views, *asked_for],
            offered=list(offers),
            history=step.history if last else None,
            checkpoint=step.checkpoint() if last and step.checkpoint else None,
        )

    def _parted(self, everywhere: Scores) -> dict[str, Scores]:
        return {name: Scores(everywhere.values[:, at].copy(), everywhere.scale) for name, at in self.places.items()}

    def compare(self) -> Comparison | None:
        train = self.splits.train
        if not (naive := self.request.model.naive(train, self.request.seed) if train.shape.unlabelled else None):
            return None
        fitted, boundary = naive.fitted, None
        if self.canvas and self.canvas.traces_lines:
            predict = None if fitted.predictor.smooth else fitted.predict
            boundary = self.canvas.boundary(fitted.scores(self.canvas.lattice), predict)
        metrics = self._metrics(fitted, self._parted(fitted.scores(self.on_points.where)))
        return Comparison(NaiveFit(naive.name, metrics, boundary), naive.difference)

    def _metrics(self, fitted: Fitted, scores: dict[str, Scores]) -> FitMetrics:
        if self.unsupervised:
            return unsupervised_metrics(fitted, self.scored, self.splits, scores["train"])
        measured = {name: fitted.metrics(data, scores[name]) for name, data in self.scored.items()}
        true = None
        if distribution := self.splits.distribution:
            true = TrueMetrics(distribution.true_error(scores["probes"].predicted), distribution.bayes_error)
        return FitMetrics(measured["train"], measured.get("validation"), measured.get("test"), true)

    def _diagnosis(
        self, fitted: Fitted, metrics: FitMetrics, on_train: Scores, comparison: Comparison | None
    ) -> Diagnosis | Finding | None:
        if fitted.status == "diverged" or self.request.member is not None:
            return None
        if self.unsupervised:
            return unsupervised_diagnosis(fitted, self.splits, on_train)
        if comparison:
            return comparison.diagnosis(metrics)
        new = metrics.true or metrics.validation
        return diagnose(metrics.train.error, new.error, self.baselines) if new and self.baselines else None

    def _answers(self, fitted: Fitted, scores: Scores) -> Query:
        predicted: list[Any] = scores.predicted.tolist()
        classes, probability = self.splits.classes, scores.probability
        return Query(
            prediction=[classes[k] for k in predicted] if classes else predicted,
            probability=None if probability is None else probability.T.copy(),
            deviation=fitted.deviation(self.query),
            reasons=[fitted.reason(x) for x in self.query] if self.request.explain else None,
            code=Coder.of(fitted).code(self.query) if self.unsupervised else None,
            reconstruction=Coder.of(fitted).rebuild(self.query) if self.unsupervised else None,
        )


def _warm_up_requests() -> list[list[Body]]:
    """Every model, with each choice in its menus, on each kind of data."""
    own = {"kind": "points", "x": [[i, i % 3, i % 5] for i in range(12)], "y": [0, 1] * 6}
    datasets = [{"kind": "blobs", "n": 12}, {"kind": "sine", "n": 12}, own, own | {"task": "regression"}]
    shown = {"grid": {"size": 4, "lines": True}, "frames": 2, "explain": True}
    return [
        [
            {"data": data, "model": variant, "query": [[0] * inputs], **shown}
            for variant in variants(model)
            for data, inputs in zip(datasets, (2, 1, 3, 3), strict=True)
        ]
        for model in MODELS
    ]


ENDPOINT = Endpoint(
    "fit",
    "Train a model",
    FitRequest,
    FitFrame,
    frames,
    {
        "A network on the moons": {
            "data": {"kind": "moons", "n": 250, "noise": 0.2},
            "model": {"kind": "mlp", "hidden": [8, 8], "training": {"epochs": 50}},
            "grid": {"size": 8},
            "frames": 5,
        },
        "Your own points": {
            "data": {"kind": "points", "x": [[0, 1], [1, 1], [2, 3], [3, 3]], "y": ["cat", "cat", "dog", "dog"]},
            "model": {"kind": "svm", "kernel": "linear"},
            "grid": None,
            "query": [[0.5, 0.5], [3, 2]],
        },
        "Clusters, with no labels": {
            "data": {"kind": "points", "task": "unsupervised", "x": [[0, 0], [0, 1], [5, 5], [6, 5]]},
            "model": {"kind": "kmeans", "k": 2},
            "grid": None,
            "query": [[1, 1]],
        },
        "One label a class": {
            "data": {"kind": "moons", "noise": 0.08, "labels": "few", "labels_per_class": 1},
            "model": {"kind": "label_spreading"},
            "grid": {"size": 8},
            "frames": 5,
        },
        "Inside a network": {
            "data": {"kind": "xor", "n": 20},
            "model": {"kind": "mlp", "hidden": [3], "training": {"epochs": 20}},
            "views": ["network", "gradients", "backprop", "warp", "margins"],
            "focus": {"row": 7},
            "grid": {"size": 4},
            "steps": [0, 10],
        },
        "A cubic through a sine": {
            "data": {"kind": "sine", "n": 30},
            "model": {"kind": "linear", "degree": 3},
            "grid": {"size": 16},
        },
    },
    warm_up_requests=_warm_up_requests,
    interactive=True,
)
