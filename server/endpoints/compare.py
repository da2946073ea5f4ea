"""POST /api/compare: a table of models by datasets."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, TypeVar

from pydantic import Field, StrictBool

from core.data import AnyDataset, Moons, RandomLabels, Spirals
from core.models import KNN, Linear, Tree
from core.models.contract import spread
from core.models.fitted import Status
from core.runtime.threads import in_order
from core.spec import Int, InvalidSettings, Spec, seed_setting
from core.studies.comparison import Comparison, Standing
from server.api.answers import Answer, GridAnswer
from server.api.canvas import Canvas
from server.api.requests import GridRequest, frames_setting
from server.endpoints.endpoint import Endpoint
from server.limits import check_repeats
from server.own_models.registry import RequestedModel

Cell = TypeVar("Cell")


class CompareRequest(Spec):
    datasets: list[AnyDataset] = Field([Moons(), Spirals(), RandomLabels()], min_length=1, max_length=24)
    models: list[RequestedModel] = Field([Linear(), KNN(), Tree()], min_length=1, max_length=24)
    seed: Int = seed_setting("Fixes the draws, and the learners' own randomness.")
    replicates: Int = Field(10, ge=1, le=10_000, description="How many times to train each model on each dataset.")
    sealed: StrictBool = Field(
        False, description="On your own points, leave the test rows alone, and score on the validation rows."
    )
    grid: GridRequest | None = Field(None, description="Where to draw each model, as /api/fit would train it.")
    grids: Annotated[list[GridRequest], Field(max_length=24)] | None = Field(
        None, description="In place of `grid`: one for each dataset."
    )
    frames: Int = frames_setting(20, most=200)
    repeat_grids: StrictBool = Field(
        True, description="If false, a running frame has null for each grid that an earlier frame had."
    )


@dataclass(frozen=True)
class CompareFrame(Answer):
    """Each table is indexed [dataset][model]. A cell is null until it has a result."""

    status: Status
    warnings: list[str]
    fits: int
    """How many models are trained so far."""
    planned_fits: int
    error: list[list[float | None]]
    """The mean true error. On the user's points, that on `test`, or else on the rows that each resample left out."""
    standard_error: list[list[float | None]]
    train_error: list[list[float | None]]
    seconds: list[list[float | None]]
    """How long the quickest of the fits took."""
    diverged: list[list[int]]
    """How many replicates diverged. They count with their last finite model."""
    bayes_error: list[float | None]
    """One for each dataset."""
    baseline_error: list[float]
    """For each dataset, the `error` of always predicting its most common class, or its mean."""
    grids: list[list[GridAnswer | None]] | None
    """One more fit in each cell, on the dataset's own points: the one that /api/fit makes."""
    grid_error: list[list[float | None]] | None
    """The true error of the fit in `grids`. On the user's points, that on `test`; null if there is none."""
    refusals: list[list[str | None]]
    """Why a model does not suit a dataset. That cell has no mean, and the others are run."""


def frames(request: CompareRequest, streaming: bool) -> Iterator[CompareFrame]:
    planes = request.grids or ([request.grid] * len(request.datasets) if request.grid else [])
    if request.grids and (request.grid or len(planes) != len(request.datasets)):
        raise InvalidSettings("Give `grids` one entry for each dataset, and leave `grid` out.", "grids")
    study = Comparison(request.datasets, request.models, request.replicates, request.seed, request.sealed)
    splits, width = [draws.splits for draws in study.draws], len(request.models)
    canvases = [Canvas(*parts) for parts in zip(planes, request.datasets, splits, strict=False)]
    cells, cost = study.cells, study.cost()
    pictures = len(cells) if canvases else 0
    planned = pictures + len(cells) * request.replicates
    stops = spread(range(1 if pictures else min(width, planned), planned + 1), request.frames if streaming else 1)
    drawing = memory = scoring = 0.0
    for canvas, draws in zip(canvases, study.draws, strict=False):
        drawing += (cost.fit + cost.point * len(canvas)) / len(canvases)
        drawing += canvas.plane_seconds + width * canvas.preparing_seconds
        memory += width * canvas.memory(draws.shape.outputs) + canvas.plane_bytes
        scoring = max(scoring, canvas.scoring_bytes(draws.shape.outputs))
    writing = len(stops) * width * sum(canvas.seconds(1) for canvas in canvases)
    each = cost.fit + (drawing + writing) / request.replicates
    check_repeats(request.replicates, each, cost.memory + memory + scoring, "replicates", 1, "models")
    grids: list[list[GridAnswer | None]] = [[None] * width for _ in canvases]

    grid_error: list[list[float | None]] = [[None] * width for _ in canvases]

    def picture(cell: int) -> tuple[GridAnswer, float | None] | InvalidSettings:
        i, j = cells[cell]
        try:
            fitted = request.models[j].fit(splits[i].train, request.seed)
        except InvalidSettings as refusal:
            return refusal
        return canvases[i].of_model(fitted), study.draws[i].error(fitted, splits[i].train)

    def work() -> Iterator[int]:
        for cell, drawn in enumerate(in_order(picture, pictures, drawing / pictures, cost.memory) if pictures else ()):
            i, j = cells[cell]
            if isinstance(drawn, InvalidSettings):
                study.leave_out(i, j, drawn)
            else:
                grids[i][j], grid_error[i][j] = drawn
            yield cell + 1
        yield from (pictures + fits for fits in study.run())

    def table(read: Callable[[Standing], Cell]) -> list[list[Cell]]:
        return [[read(standing) for standing in row] for row in study.table]

    sent = 0  # cells whose grid is in an earlier frame
    for fits in work():
        if fits in stops:
            shown = [row.copy() for row in grids]
            if not request.repeat_grids and fits < planned:
                for i, j in cells[:sent]:
                    shown[i][j] = None
                sent = min(fits, pictures)
            yield CompareFrame(
                status=study.outcomes.status(fits == planned),
                warnings=[*(warning for one in splits for warning in one.warnings), *study.warnings()],
                fits=fits,
                planned_fits=planned,
                error=table(lambda cell: cell.error.mean if cell.error.count else None),
                standard_error=table(lambda cell: cell.error.standard_error),
                train_error=table(lambda cell: cell.train_error.mean if cell.train_error.count else None),
                seconds=table(lambda cell: cell.seconds if cell.train_error.count else None),
                diverged=table(lambda cell: cell.diverged),
                bayes_error=[one.distribution.bayes_error if one.distribution else None for one in splits],
                baseline_error=[draws.baseline_error for draws in study.draws],
                grids=shown or None,
                grid_error=[row.copy() for row in grid_error] or None,
                refusals=table(lambda cell: str(cell.refusal) if cell.refusal else None),
            )


ENDPOINT = Endpoint(
    "compare",
    "Compare models across datasets",
    CompareRequest,
    CompareFrame,
    frames,
    {
        "No model wins everywhere": {
            "datasets": [{"kind": "gaussians", "n": 50}, {"kind": "xor", "n": 50}, {"kind": "random_labels", "n": 50}],
            "models": [{"kind": "linear"}, {"kind": "knn", "k": 1}],
            "replicates": 5,
        }
    },
)
