"""POST /api/bias-variance: the terms of a learner's loss, as its replicates come in."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from core.arrays import Floats
from core.models.contract import spread
from core.scores import Scores
from core.studies.bias_variance import BiasVariance, Estimate, PointTerms
from server.api.answers import Array, BiasVarianceFrame, Darts, TermMaps
from server.api.canvas import Canvas
from server.api.planes import query_points
from server.api.requests import BiasVarianceRequest
from server.api.sketches import sketch_on
from server.endpoints.endpoint import Endpoint
from server.limits import check_repeats

FIRST_FRAME = 4  # replicates


def frames(request: BiasVarianceRequest, streaming: bool) -> Iterator[BiasVarianceFrame]:
    study = BiasVariance(request.data, request.model, request.replicates, request.seed, request.loss, request.sealed)
    splits, count = study.draws.splits, request.replicates
    canvas = Canvas.of(request.grid, request.data, splits)
    query = query_points(request.query, splits, request.query_plane)
    stops = spread(range(min(FIRST_FRAME, count), count + 1), request.frames if streaming else 1)
    drawn = {stops[round(place)] for place in np.linspace(len(stops) - 1, 0, request.grid_frames)}
    cost = study.cost(len(query) + (len(canvas) if canvas else 0))
    drawing = len(drawn) * 4 * canvas.seconds(study.shape.outputs) if canvas else 0
    drawing += canvas.plane_seconds + count * canvas.preparing_seconds if canvas else 0
    darts = count * len(query) * study.shape.outputs
    memory = cost.memory + 50 * darts + (canvas.scoring_bytes(study.shape.outputs) if canvas else 0)
    check_repeats(count, cost.fit + (drawing + 5e-8 * darts * len(stops)) / count, memory, "replicates")

    sketch = partial(sketch_on, canvas) if canvas else None
    for estimate in study.estimates(stops, canvas.centres if canvas else None, query if len(query) else None, sketch):
        terms = estimate.terms
        yield BiasVarianceFrame(
            status=estimate.status,
            warnings=[*splits.warnings, *estimate.warnings],
            loss=study.chosen,
            classes=splits.classes,
            replicates=estimate.replicates,
            diverged=estimate.diverged,
            not_converged=estimate.not_converged,
            total=terms.total,
            baseline_error=None if study.chosen == "brier" else study.draws.baseline_error,
            noise=terms.noise,
            bias=terms.bias,
            bias_bound=terms.bias_bound,
            variance=terms.variance,
            disagreement=terms.disagreement,
            standard_error=terms.standard_error,
            grid=_maps(canvas, estimate.cells, estimate.sketches, bool(splits.classes))
            if canvas and estimate.cells and estimate.replicates in drawn
            else None,
            query=None
            if request.query is None
            else _darts(query, estimate, request.query if request.query_plane else None),
        )


def _maps(canvas: Canvas, terms: PointTerms, sketches: list[Any], classifying: bool) -> TermMaps:
    def drawn(values: Floats | None) -> Array | None:
        return None if values is None else canvas.term_map(values)

    parts = [part for part in (terms.noise, terms.bias, terms.variance) if part is not None]
    return TermMaps(
        **canvas.cells,
        main=canvas.grid(Scores(terms.main, "probability" if classifying else "value")),
        total=drawn(np.sum(parts, axis=0) if len(parts) == 3 else None),
        noise=drawn(terms.noise),
        bias=drawn(terms.bias),
        variance=drawn(terms.variance),
        disagreement=drawn(terms.disagreement),
        curves=canvas.value_map(np.array(sketches)) if sketches and not classifying else None,
        boundaries=sketches if sketches and classifying else None,
    )


def _darts(query: Floats, estimate: Estimate, places: list[Any] | None) -> list[Darts]:
    if not (terms := estimate.query):
        return []
    thrown = np.array(estimate.darts)
    return [
        Darts(
            x.tolist(),
            None if terms.truth is None else terms.truth[:, i].copy(),
            thrown[:, :, i].copy(),
            places[i] if places else None,
            *(None if term is None else float(term[i]) for term in (terms.noise, terms.bias, terms.variance)),
        )
        for i, x in enumerate(query)
    ]


ENDPOINT = Endpoint(
    "bias-variance",
    "Split a learner's loss into noise, bias and variance",
    BiasVarianceRequest,
    BiasVarianceFrame,
    frames,
    {
        "A constant through two points of a sine": {
            "data": {"kind": "sine", "n": 2, "noise": 0},
            "model": {"kind": "linear", "degree": 0},
            "replicates": 500,
            "grid": None,
        },
        "Nearest neighbours on the moons": {
            "data": {"kind": "moons"},
            "model": {"kind": "knn", "k": 15},
            "replicates": 20,
            "grid": {"size": 8},
        },
        "Your own points, by bootstrap": {
            "data": {"kind": "points", "x": [[0], [1], [2], [3], [4], [5]], "y": [0, 0, 1, 0, 1, 1]},
            "model": {"kind": "tree"},
            "loss": "brier",
            "replicates": 50,
            "grid": None,
        },
    },
)
