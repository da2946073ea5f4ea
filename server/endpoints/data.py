"""POST /api/data: a dataset's points, and the truth behind them."""

from collections.abc import Iterator

import numpy as np

from core.data.columns import Column, unnamed
from core.data.dataset import Splits
from core.data.points import Label
from core.data.sample import Data
from core.scores import Scores
from server.api.answers import DataAnswer, GridAnswer, InputColumn, Split
from server.api.canvas import Canvas, default_area
from server.api.planes import described
from server.api.requests import DataRequest
from server.endpoints.endpoint import Endpoint
from server.limits import check_work


def frames(request: DataRequest, streaming: bool) -> Iterator[DataAnswer]:
    splits = request.data.splits()
    canvas = Canvas.of(request.grid, request.data, splits)
    outputs = splits.train.shape.outputs
    drawing = canvas.memory(outputs) + canvas.scoring_bytes(outputs) if canvas and splits.distribution else 0
    drawing += canvas.plane_bytes if canvas and canvas.plane.kind == "principal" else 0
    check_work(0, drawing + 100 * splits.points.size, "", "grid", "size")
    usable = splits.train.usable()
    whole = usable.augmented()
    yield DataAnswer(
        task=splits.train.task,
        classes=splits.classes,
        columns=list(map(_column, splits.train.columns or unnamed(splits.train.x.shape[1]))),
        train=_split(splits.train, splits.classes),
        validation=_split(splits.validation, splits.classes) if splits.validation and request.held_out else None,
        test=_split(splits.test, splits.classes) if splits.test and request.held_out else None,
        augmented=_split(whole.take(np.arange(len(usable), len(whole))), splits.classes)
        if whole is not usable
        else None,
        bayes_error=splits.distribution.bayes_error if splits.distribution else None,
        area=default_area(request.data, splits, canvas.plane if canvas else None),
        plane=described(canvas.plane) if canvas and splits.real_inputs > 2 else None,
        truth=_truth(canvas, splits) if canvas else None,
        warnings=list(splits.warnings),
    )


def _column(column: Column) -> InputColumn:
    if column.categories is None:
        return InputColumn(column.name, "number", None, column.gaps, column.log, column.log_shift)
    return InputColumn(column.name, "category", list(column.categories), column.gaps, False, 0)


def _split(data: Data, classes: list[Label] | None) -> Split:
    if data.task == "unsupervised":
        return Split(data.x, None, data.rows)
    answers = zip(data.y.tolist(), data.labelled.tolist(), strict=True)
    return Split(data.x, [(classes[y] if classes else y) if known else None for y, known in answers], data.rows)


def _truth(canvas: Canvas, splits: Splits) -> GridAnswer | None:
    if not (distribution := splits.distribution):
        return None
    truth = distribution.truth(canvas.centres)
    if not splits.classes:
        return canvas.grid(Scores(truth, "value"))
    # With little noise the probabilities jump between two cells, so the boundary is looked for, not interpolated.
    return canvas.grid(Scores(truth, "probability"), lambda x: np.argmax(distribution.truth(x), axis=0))


ENDPOINT = Endpoint(
    "data",
    "Draw a dataset, or split your own points",
    DataRequest,
    DataAnswer,
    frames,
    {
        "Moons": {"data": {"kind": "moons", "n": 20, "noise": 0.2, "seed": 0}},
        "A real table": {"data": {"kind": "penguins", "columns": ["body_mass_g", "sex"]}},
        "With the best possible boundary": {"data": {"kind": "xor", "n": 20}, "grid": {"size": 8, "lines": True}},
    },
    interactive=True,
)
