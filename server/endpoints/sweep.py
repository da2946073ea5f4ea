"""POST /api/sweep: errors, bias and variance across the values of one setting, or of two."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, StrictBool

from core.models.contract import spread
from core.models.fitted import Status
from core.spec import Int, InvalidSettings, Real
from core.studies.decomposition import Loss
from core.studies.settings import Value
from core.studies.sweep import Sweep, SweepRow
from core.studies.sweep_plan import Axis
from server.api.answers import Answer
from server.api.requests import ModelRequest, frames_setting
from server.endpoints.endpoint import Endpoint
from server.limits import WORK_SECONDS, check_repeats

Parameter = Annotated[str, Field(max_length=200)]
Values = Annotated[list[Real | None], Field(min_length=1, max_length=200)]


class SweepRequest(ModelRequest):
    parameter: Parameter | None = Field(
        None,
        description="The path of a numeric setting, such as `model.degree`, `model.hidden.0` or `data.n`. "
        "By default, the model's main one.",
    )
    values: Values | None = Field(None, description="By default, those across the setting's slider that can run.")
    second_parameter: Parameter | None = Field(None, description="Another setting: every pair of values is run.")
    second_values: Values | None = None
    replicates: Int = Field(20, ge=2, le=10_000, description="How many models to train at each value.")
    loss: Loss | None = Field(None, description="By default `zero_one` for classes, `squared` for values.")
    sealed: StrictBool = Field(
        False, description="On your own points, leave the test rows alone, and score as if none were set aside."
    )
    frames: Int = frames_setting(30, most=200)


@dataclass(frozen=True)
class SweepFrame(Answer):
    status: Status
    warnings: list[str]
    fits: int
    """How many models are trained so far."""
    planned_fits: int
    loss: Loss
    parameter: str
    values: list[Value]
    second_parameter: str | None
    second_values: list[Value] | None
    rows: list[SweepRow]
    """Those that have a result so far, in the order of `values`, with `second_values` running fastest."""
    best: int | None
    """The index of the row of least true error; on the user's points, of least validation error."""


def frames(request: SweepRequest, streaming: bool) -> Iterator[SweepFrame]:
    axes = [Axis(request.parameter, request.values)]
    if request.second_parameter is not None:
        axes.append(Axis(request.second_parameter, request.second_values))
    elif request.second_values:
        raise InvalidSettings("Name the setting that `second_values` are for.", "second_parameter")
    sweep = Sweep(
        request.data, request.model, axes, request.replicates, request.seed, request.loss, request.sealed, WORK_SECONDS
    )
    cost, two = sweep.cost(), len(axes) == 2
    check_repeats(request.replicates, cost.fit, cost.memory, "replicates", otherwise="values")
    for curve in sweep.curves(spread(range(1, sweep.stages + 1), request.frames) if streaming else ()):
        yield SweepFrame(
            **vars(curve),
            planned_fits=request.replicates * len(sweep.cells),
            loss=sweep.loss,
            parameter=sweep.settings[0].name,
            values=sweep.values[0],
            second_parameter=sweep.settings[1].name if two else None,
            second_values=sweep.values[1] if two else None,
        )


ENDPOINT = Endpoint(
    "sweep",
    "Follow error, bias and variance across the values of a setting",
    SweepRequest,
    SweepFrame,
    frames,
    {
        "The capacity curve of a polynomial": {
            "data": {"kind": "sine", "n": 30},
            "model": {"kind": "linear"},
            "parameter": "model.degree",
            "values": [0, 1, 3, 9],
        },
        "A learning curve": {
            "data": {"kind": "moons"},
            "model": {"kind": "tree"},
            "parameter": "data.n",
            "values": [10, 30, 100],
            "replicates": 10,
        },
        "C against gamma": {
            "data": {"kind": "moons", "n": 50},
            "model": {"kind": "svm"},
            "parameter": "model.c",
            "values": [0.1, 10],
            "second_parameter": "model.gamma",
            "second_values": [0.1, 10],
            "replicates": 3,
        },
    },
)
