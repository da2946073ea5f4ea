"""POST /api/hall: many people's fits, each of another draw, as one ensemble."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from core.data import AnyDataset, Moons
from core.models import AnyModel
from core.models.fitted import Status
from core.scores import Scores
from core.spec import Int, Spec, seed_setting
from core.studies.decomposition import Loss
from core.studies.hall import FAR_OFF, Entry, Hall, Reason
from server import limits
from server.api.answers import Answer, Array, GridAnswer, Lines
from server.api.canvas import Canvas
from server.api.requests import GridRequest
from server.api.sketches import sketch_on
from server.endpoints.endpoint import Endpoint

MOST_FITS = 1000
REASONS: dict[Reason, str] = {
    "invalid": "the settings cannot be used on this data",
    "too_large": "training would take too much time or memory",
    "diverged": "training diverged",
    "far_off": f"the error is over {FAR_OFF} times that of the best constant prediction",
}


class HallFit(Spec):
    model: AnyModel
    seed: Int = seed_setting("Takes the place of the data's own seed.")


def _or_none(given: object, validate: ValidatorFunctionWrapHandler) -> object:
    try:
        return validate(given)
    except ValidationError:
        return None


class HallRequest(Spec):
    data: AnyDataset = Field(Moons(), description="It must be generated, so that each seed gives another draw.")
    fits: list[Annotated[HallFit | None, WrapValidator(_or_none)]] = Field(
        min_length=1, max_length=MOST_FITS, description="One that cannot be used is left out, and counted."
    )
    seed: Int = seed_setting("Fixes every learner's own randomness.")
    grid: GridRequest | None = GridRequest(size=64)


@dataclass(frozen=True)
class HallAnswer(Answer):
    status: Status
    warnings: list[str]
    loss: Loss
    errors: list[float]
    """The true error of each fit that was used, lowest first."""
    left_out: int
    """How many were not used. The warnings say why."""
    error: float
    """The true error of their average, or of their majority vote: `noise` + `bias`."""
    beaten: int
    """How many fits have a higher true error than that."""
    tied: int
    noise: float
    bias: float
    variance: float
    """The mean of `errors`, less `error`. For classes it can be negative."""
    main: GridAnswer | None
    """The average, or the majority vote."""
    curves: Array | None
    """With `lines`, for regression on one input: every fit, one a row."""
    boundaries: list[Lines] | None
    """With `lines`, for classes on two inputs: every fit's boundary."""


def frames(request: HallRequest, streaming: bool) -> Iterator[HallAnswer]:
    hall = Hall(request.data, [Entry(fit.model, fit.seed) if fit else None for fit in request.fits], request.seed)
    splits, outputs = hall.draws.splits, hall.draws.shape.outputs
    canvas = Canvas.of(request.grid, request.data, splits)
    cells = len(canvas) if canvas else 0
    hall.keep_within(limits.WORK_SECONDS / 2, limits.MEMORY_BYTES / 2, cells)
    costs = [hall.cost(entry, cells) for entry in hall.entries]
    seconds, memory = sum(cost.fit for cost in costs), max((cost.memory for cost in costs), default=0)
    if canvas:
        seconds += canvas.plane_seconds + len(costs) * (canvas.seconds(outputs) + canvas.preparing_seconds)
        memory += canvas.scoring_bytes(outputs) + len(costs) * 500 * canvas.request.size
    limits.check_work(seconds, memory, "Use a smaller grid.", "grid")

    result = hall.result(canvas.centres, partial(sketch_on, canvas)) if canvas else hall.result()
    sketches = result.sketches
    main = None if result.main is None else Scores(result.main, "probability" if splits.classes else "value")
    yield HallAnswer(
        status="done",
        warnings=[
            f"{count:,} {'fit is' if count == 1 else 'fits are'} left out, because {REASONS[reason]}."
            for reason, count in result.left_out.items()
        ],
        loss=hall.loss,
        errors=sorted(result.errors),
        left_out=sum(result.left_out.values()),
        error=result.error,
        beaten=result.beaten,
        tied=result.tied,
        noise=result.noise,
        bias=result.bias,
        variance=result.variance,
        main=canvas.grid(main) if canvas and main else None,
        curves=canvas.value_map(np.array(sketches)) if canvas and sketches and not splits.classes else None,
        boundaries=sketches if sketches and splits.classes else None,
    )


ENDPOINT = Endpoint(
    "hall",
    "Combine many people's fits, each of another draw, into one ensemble",
    HallRequest,
    HallAnswer,
    frames,
    {
        "Two lines by hand and a polynomial": {
            "data": {"kind": "sine", "n": 10},
            "fits": [
                {"model": {"kind": "hand_line", "w1": 0.5, "bias": 0.2}, "seed": 1},
                {"model": {"kind": "hand_line", "w1": 1.2, "bias": -0.1}, "seed": 2},
                {"model": {"kind": "linear", "degree": 3}, "seed": 3},
            ],
            "grid": None,
        },
        "A vote of three nearest-neighbour models": {
            "data": {"kind": "moons", "n": 30},
            "fits": [{"model": {"kind": "knn", "k": k}, "seed": k} for k in (1, 3, 5)],
            "grid": {"size": 8, "lines": True},
        },
    },
    streams=False,
)
