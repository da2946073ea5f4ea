"""POST /api/fit: one model, trained and scored, step by step."""

from collections.abc import Iterator, Sequence

from core.arrays import Floats
from core.data.dataset import Splits
from core.data.sample import Shape
from core.evaluation.curves import check_curves
from core.evaluation.evaluator import Evaluator
from core.models import MODELS
from core.models.ensembles.committee import one_member
from core.models.fitted import Fitted, Status
from core.scores import Scores
from core.spec import InvalidSettings, variants
from server.api.answers import FitFrame
from server.api.canvas import Canvas
from server.api.fit_encoder import FitEncoder
from server.api.fit_forecast import FitForecast
from server.api.planes import query_points
from server.api.requests import FitRequest
from server.endpoints.endpoint import Body, Endpoint

MOST_EXPLAINED = 16


def frames(request: FitRequest, streaming: bool) -> Iterator[FitFrame]:
    """Checks the request; then, step by step, trains, evaluates and encodes."""
    model, splits = request.model, request.model.splits_of(request.data)
    streaming = streaming and request.member is None  # A member is the same at every step.
    timeline, canvas = _timeline(request, splits), Canvas.of(request.grid, request.data, splits)
    _check_judging(request, splits.train.shape)
    evaluator = Evaluator(splits, _checked_query(request, splits), request.threshold)
    stops = _checked_stops(request, timeline, streaming, FitForecast(model, evaluator, canvas))

    naive = evaluator.evaluate_naive(model, request.seed)
    encoder = FitEncoder(request, evaluator, canvas, naive, len(stops))
    for fitted, status in _train(request, splits, stops, streaming):
        yield encoder.encode(fitted, evaluator.evaluate(fitted, naive), status)


def _train(request: FitRequest, splits: Splits, stops: list[int], streaming: bool) -> Iterator[tuple[Fitted, Status]]:
    """The models to show. One that is cut short by `until` counts as done."""
    for fitted in request.model.steps(splits.train, request.seed, stops, request.checkpoint):
        cut_short = fitted.status == "running" and request.until is not None and fitted.step.number >= stops[-1]
        if streaming or cut_short or fitted.status != "running":
            shown = fitted if request.member is None else one_member(fitted, request.member)
            yield shown, "done" if cut_short else fitted.status
        if cut_short:
            return


def _check_judging(request: FitRequest, shape: Shape) -> None:
    request.check_threshold(shape)
    if request.curves and shape.task == "unsupervised":
        raise InvalidSettings("These curves need labels or values, and this task has none.", "curves")
    check_curves(request.curves, Scores.empty(shape.classes))


def _checked_query(request: FitRequest, splits: Splits) -> Floats:
    query = query_points(request.query, splits, request.query_plane)
    if request.explain and len(query) > MOST_EXPLAINED:
        raise InvalidSettings(f"Reasons are given for up to {MOST_EXPLAINED} points at a time.", "explain")
    return query


def _checked_stops(request: FitRequest, timeline: Sequence[int], streaming: bool, forecast: FitForecast) -> list[int]:
    """The steps to show. Unless the request names them, there are only as many as the limit on work allows."""
    stops = request.model.stops(timeline, request.frames if streaming else 1)
    if request.steps is None and (affordable := forecast.most_frames()) < len(stops):
        stops = request.model.stops(timeline, affordable)
    if streaming and request.early and request.steps is None:
        stops = [*forecast.early_steps(timeline), timeline[-1]]
    if streaming and request.steps is not None:
        stops = [*sorted({step for step in request.steps if timeline[0] <= step < timeline[-1]}), timeline[-1]]
    forecast.check(len(stops))
    return stops


def _timeline(request: FitRequest, splits: Splits) -> Sequence[int]:
    """The model's steps from the checkpoint on, and up to `until`."""
    timeline = request.model.timeline(splits.train.shape)
    if request.checkpoint:
        timeline = timeline[min(request.checkpoint.epoch, len(timeline) - 1) :]
    if request.until is None or request.until >= timeline[-1]:
        return timeline
    return [*(step for step in timeline if step < request.until), max(request.until, timeline[0])]


def _warm_up_requests() -> list[list[Body]]:
    """Every model, with each choice in its menus, on each kind of data."""
    own = {"kind": "points", "x": [[i, i % 3, i % 5] for i in range(12)], "y": [0, 1] * 6}
    datasets = [{"kind": "blobs", "n": 12}, {"kind": "sine", "n": 12}, own, own | {"task": "regression"}]
    shown = {"grid": {"size": 4, "lines": True}, "frames": 2, "explain": True}
    return [
        [
            {"data": data, "model": variant, "query": [[0] * inputs], **shown}
            for variant in variants(model)
            if "class_weight" not in variant  # Weights reach no other kernel.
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
        "A threshold for a rare class that is costly to miss": {
            "data": {"kind": "imbalanced"},
            "model": {"kind": "linear"},
            "threshold": 0.2,
            "curves": ["precision_recall", "cost", "calibration"],
            "costs": {"false_positive": 1, "false_negative": 4},
            "grid": {"size": 8},
        },
        "The two inputs that say most, with the others following them": {
            "data": {"kind": "penguins"},
            "model": {"kind": "knn"},
            "grid": {"size": 8, "columns": "best", "others": "follow", "points": True},
        },
        "A run to be played, in few bytes": {
            "data": {"kind": "moons", "n": 50},
            "model": {"kind": "mlp", "hidden": [4], "training": {"epochs": 20}},
            "grid": {"size": 16, "encoding": "packed", "probability": False, "lines": True},
            "frames": 3,
            "running_roc": False,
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
