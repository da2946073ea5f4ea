"""POST /api/descend: optimizers race down a loss of two weights."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from contourpy import LineType, contour_generator
from pydantic import Field

from core.arrays import Floats
from core.data import AnyDataset
from core.data.grid import Grid
from core.data.regression import Line
from core.gradient.optimizers import TITLES
from core.labs.surfaces import AnySurface, Bowl, Landscape, Place
from core.labs.trajectories import Path, Racer, descend
from core.labs.two_weights import TwoWeights
from core.spec import Coordinate, Int, InvalidSettings, Spec, seed_setting, setting
from core.wording import counted
from server.api.answers import Answer, Area, Array, Cells, Lines
from server.api.encoding import Encoding, encoded
from server.api.requests import Range
from server.endpoints.endpoint import Endpoint
from server.limits import check_work

MOST_STEPS_IN_ALL = 250_000
CONTOURS = 14


class MapRequest(Spec):
    """The cells on which to draw the loss."""

    size: Int = Field(128, ge=2, le=512, description="Cells a side.")
    x: Range | None = Field(None, description="The least and the greatest a. By default, the surface's own.")
    y: Range | None = Field(None, description="The least and the greatest b.")


class DescendRequest(Spec):
    surface: AnySurface = Bowl()
    data: AnyDataset = Field(Line(), description="The points whose loss the surface `data` is. Others ignore it.")
    start: tuple[Coordinate, Coordinate] | None = Field(None, description="(a, b). By default, the surface's own.")
    steps: Int = setting(
        200,
        "Steps",
        "How many updates each optimizer makes.",
        within=(0, 100_000),
        slider=(10, 2000),
        log=True,
        primary=True,
    )
    optimizers: tuple[Racer, ...] | None = Field(
        None, min_length=1, max_length=16, description="By default all five, each at a rate that suits the surface."
    )
    seed: Int = seed_setting("Fixes which points each batch holds.")
    grid: MapRequest | None = Field(None, description="Where to draw the surface, and with it the model's points.")
    encoding: Encoding = Field("list", description="Nested lists, Plotly typed arrays or packed, for every array.")


@dataclass(frozen=True)
class PathDetails(Answer):
    """Each array has a row for each point of the path. On each axis, the next point is this one less
    `step_size` times `momentum`, or times `gradient` where there is no momentum."""

    status: Literal["done", "diverged"]
    loss: Array
    """Over all the training points, whatever the batch size."""
    gradient: Array
    """Over the batch."""
    momentum: Array | None
    """Momentum's velocity, or Adam's corrected mean gradient."""
    step_size: Array


@dataclass(frozen=True)
class LossMap(Cells, Answer):
    loss: Array
    shade: Array
    """The loss on a scale from 0 to 255 that spreads out the low values. The contours are evenly spaced on it."""
    contours: Lines


@dataclass(frozen=True)
class ModelPoints(Answer):
    """The training points of the two-weight model. Its weights multiply (x - mean) / deviation."""

    x: Array
    """Rows of one input, and then b is the intercept, or of two."""
    y: Array
    """Values, or indices into `classes`."""
    classes: list[int | str] | None
    loss: Literal["squared", "logistic"]
    mean: list[float]
    deviation: list[float]


@dataclass(frozen=True)
class Race(Answer):
    status: Literal["done", "diverged"]
    """`diverged` if any path did."""
    warnings: list[str]
    paths: list[Array]
    """For each optimizer, the points (a, b) that it visited, `start` first. One that blows up ends early."""
    details: list[PathDetails]
    formula: str
    optima: list[Place]
    """Where the loss is least. For the squared loss of data, that is the normal equation's solution."""
    least_loss: float | None
    grid: LossMap | None
    model: ModelPoints | None
    """Only with `grid`, on the surface `data`."""


def frames(request: DescendRequest, streaming: bool) -> Iterator[Race]:
    usual = request.surface.usual_rates().items()
    racers = request.optimizers or [Racer(optimizer=name, learning_rate=rate) for name, rate in usual]
    if len(racers) * request.steps > MOST_STEPS_IN_ALL:
        message = f"The limit is {MOST_STEPS_IN_ALL:,} steps in all, so {len(racers)} optimizers can each take"
        raise InvalidSettings(f"{message} {MOST_STEPS_IN_ALL // len(racers):,}.", "steps", kind="too_much_work")
    landscape, encoding = request.surface.landscape(request.data), request.encoding
    steps, cells = len(racers) * request.steps, request.grid.size**2 if request.grid else 0
    seconds = (2 * steps + cells) * landscape.function.seconds
    check_work(seconds, 400 * steps + 100 * cells, "Take fewer steps.", "steps")
    grid = _map(landscape, request.grid, encoding) if request.grid else None
    paths = [
        descend(landscape, racer, request.start or landscape.start, request.steps, request.seed) for racer in racers
    ]
    warnings = [
        _diverged(i, racer, path) for i, (racer, path) in enumerate(zip(racers, paths, strict=True)) if path.diverged
    ]
    if not landscape.model and any(racer.batch_size for racer in racers):
        warnings.append("This surface has no points to draw a batch from, so `batch_size` has no effect.")
    optima = np.array(landscape.optima, np.float64)
    yield Race(
        status="diverged" if any(path.diverged for path in paths) else "done",
        warnings=[*warnings, *landscape.warnings],
        paths=[encoded(path.points, encoding, exact=True) for path in paths],
        details=[_details(path, encoding) for path in paths],
        formula=landscape.formula,
        optima=optima.tolist(),
        least_loss=float(landscape.function.losses(optima)[0]) if len(optima) else None,
        grid=grid,
        model=_points(landscape.model, landscape.classes, encoding) if grid and landscape.model else None,
    )


def _diverged(index: int, racer: Racer, path: Path) -> str:
    return (
        f"Path {index + 1}, {TITLES[racer.optimizer]} at rate {racer.learning_rate:g}, diverged: its steps overshoot, "
        f"so the loss grew. It ends after {counted(len(path.points) - 1, 'step')}. Try a smaller rate."
    )


def _details(path: Path, encoding: Encoding) -> PathDetails:
    def exact(values: Floats) -> Array:
        return encoded(values, encoding, exact=True)

    momentum = None if path.momentum is None else exact(path.momentum)
    status: Literal["done", "diverged"] = "diverged" if path.diverged else "done"
    return PathDetails(status, exact(path.loss), exact(path.gradient), momentum, exact(path.step_size))


def _map(landscape: Landscape, request: MapRequest, encoding: Encoding) -> LossMap:
    x, y = request.x or landscape.a, request.y or landscape.b
    lattice = Grid.over(x, y, request.size)
    loss = landscape.function.losses(lattice.points).reshape(lattice.shape)
    # Linear over the lowest cells and logarithmic above them, so that valley floors and walls both have contours.
    above = loss - loss.min()
    shade = np.log1p(above / max(np.quantile(above, 0.04), 1e-9 * above.max(), 1e-300))
    shade /= shade.max() or 1.0
    generator = contour_generator(lattice.xs, lattice.ys, shade, line_type=LineType.Separate)
    lines = [line for level in (np.arange(CONTOURS) + 0.5) / CONTOURS for line in generator.lines(level)]
    corners, starts = np.concatenate([np.empty((0, 2)), *lines]), np.cumsum([0, *map(len, lines)])[:-1]
    contours = Lines(encoded(corners[:, 0], encoding), encoded(corners[:, 1], encoding), starts)
    shades = encoded(np.rint(255 * shade).astype(np.int64), encoding, axes=2)
    losses = encoded(loss, encoding, axes=2)
    return LossMap(request.size, Area(x, y), lattice.xs, lattice.ys, losses, shades, contours)


def _points(model: TwoWeights, classes: list[int | str] | None, encoding: Encoding) -> ModelPoints:
    x, y = encoded(model.data.x, encoding, exact=True), encoded(model.data.y, encoding)
    mean, deviation = model.scaling.mean.tolist(), model.scaling.deviation.tolist()
    return ModelPoints(x, y, classes, "logistic" if model.logistic else "squared", mean, deviation)


ENDPOINT = Endpoint(
    "descend",
    "Race optimizers down a loss of two weights",
    DescendRequest,
    Race,
    frames,
    {
        "Rosenbrock": {
            "surface": {"kind": "rosenbrock"},
            "start": [-1.2, 1],
            "steps": 10,
            "optimizers": [{"optimizer": "sgd", "learning_rate": 0.001}, {"optimizer": "adam", "learning_rate": 0.1}],
        },
        "A line, by minibatches": {
            "surface": {"kind": "data"},
            "data": {"kind": "line", "n": 20},
            "steps": 10,
            "optimizers": [{"optimizer": "sgd", "learning_rate": 0.1, "batch_size": 2}],
        },
        "Logistic regression, with its map": {
            "surface": {"kind": "data"},
            "data": {"kind": "moons", "n": 20},
            "steps": 3,
            "grid": {"size": 8},
        },
    },
    lab=True,
    interactive=True,
)
