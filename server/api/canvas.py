"""Draws scores on a request's grid: maps of the cells, and lines where the predicted class changes."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any, Literal

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from core.arrays import Answers, Floats
from core.data.columns import Column, unnamed
from core.data.dataset import Dataset, Edges, Splits
from core.data.grid import Inputs
from core.data.planes import KNOTS, Plane, Principal
from core.models.fitted import Fitted
from core.runtime.cancellation import pause
from core.scores import LARGEST_SCORE, Scores
from core.spec import InvalidSettings
from core.views import ClassLines, Levels, View
from server.api.answers import Area, Array, GridAnswer, Lines
from server.api.encoding import encoded, rounded
from server.api.packing import packed
from server.api.planes import pairing_cost, plane_for
from server.api.polylines import simplified
from server.api.requests import GridRequest

HALVINGS = 4  # A boundary that jumps is placed to within 1/32 of a cell.

# How the `packed` encoding rounds. A "rough" picture is one step of a run that is being played.
Fidelity = Literal["exact", "fine", "rough"]
LINE_TOLERANCES = {"fine": 1 / 32, "rough": 1 / 20}  # in cells. Vertices are rounded by a quarter of that.
CURVE_LEVELS = 2**16  # so many that a curve can be magnified
MAP_LEVELS = 256  # as many as a scale has colours
# In a rough picture, by whether the model is smooth. Interpolation leaves no bands, so it can take longer steps.
STRENGTH_STEPS, SURFACE_LEVELS = {False: 2, True: 4}, {False: 80, True: 256}
SIGNED_PERCENT = np.array([100.0, -100.0])  # for even and odd classes

Predict = Callable[[Floats], Answers]


def default_area(dataset: Dataset, splits: Splits, plane: Plane | None = None) -> Area:
    if isinstance(plane, Principal):
        return Area(*plane.edges)
    edges, (across, up) = dataset.edges(splits), (plane and plane.columns) or (0, 1)
    return Area(edges[0], None) if len(edges) == 1 else Area(edges[across], edges[up])


@lru_cache(maxsize=4)
def _cell_numbers(size: int) -> tuple[Floats, Floats]:
    """The column of each cell, and its row."""
    rows, columns = np.indices((size, size), np.float64)
    return columns, rows


def _either_side(vertices: Floats) -> tuple[Floats, Floats]:
    """The two neighbouring cells between which each vertex of a contour lies."""
    return np.floor(vertices + 1e-6), np.ceil(vertices - 1e-6)


def _leads(values: Floats, winners: Answers) -> Floats:
    """How far each class is ahead of the best of the others. It is above 0 just where that class wins."""
    if len(values) == 2:  # Only the second is ever outlined.
        ahead = values[1] - values[0]
        return np.broadcast_to(np.where(winners, np.maximum(ahead, 1e-300), np.minimum(ahead, 0)), values.shape)
    leads, won = np.subtract(values, values.max(axis=0), order="C"), winners * len(winners) + np.arange(len(winners))
    leads.ravel()[won] = -np.inf
    leads.ravel()[won] = np.maximum(-leads.max(axis=0), 1e-300)
    return leads


def _edges(given: Edges | None, usual: Edges, column: Column, axis: str) -> Edges:
    """Where a model takes the logarithm of a column, the area stops short of the numbers that have none."""
    floor = -column.log_shift
    if not (given and column.log and given[0] <= floor):
        return given or usual
    if given[1] <= floor:
        raise InvalidSettings(f"Column {column.name!r} is logged, so it has no values from {floor} down.", "grid", axis)
    return min(usual[0], (given[1] + floor) / 2), given[1]


class Canvas:
    def __init__(self, request: GridRequest, dataset: Dataset, splits: Splits) -> None:
        self.request, self._train = request, splits.train
        self._features = splits.train.shape.inputs
        self.plane = plane = plane_for(request, splits)
        self._pairing = pairing_cost(splits.train) if request.columns == "best" else (0, 0)
        usual = default_area(dataset, splits, plane)
        described = splits.train.columns or unnamed(splits.real_inputs)
        across, up = [described[j] for j in plane.columns] if plane.columns else unnamed(2)
        self.area = Area(_edges(request.x, usual.x, across, "x"), usual.y and _edges(request.y, usual.y, up, "y"))
        self.layout = plane.grid(self.area.x, self.area.y, request.size)

    def __len__(self) -> int:
        return len(self.layout)

    @cached_property
    def centres(self) -> Inputs:
        """What a model is given for the cells. Off a slice they are rows, so check the work before asking."""
        return self.plane.cells(self.layout)

    @classmethod
    def of(cls, request: GridRequest | None, dataset: Dataset, splits: Splits) -> "Canvas | None":
        return cls(request, dataset, splits) if request else None

    @property
    def cells(self) -> dict[str, Any]:
        """The fields of `Cells`."""
        ys = self.layout.ys if self.area.y else None
        return {"size": self.request.size, "area": self.area, "x": self.layout.xs, "y": ys}

    @property
    def traces_lines(self) -> bool:
        return self.request.lines and self.area.y is not None

    @property
    def packs(self) -> bool:
        return self.request.encoding == "packed"

    @property
    def axes(self) -> int:
        return len(self.layout.shape)

    @cached_property
    def target_range(self) -> float:
        return float(np.ptp(self._train.usable().y))

    def seconds(self, outputs: int) -> float:
        """To draw and write out one frame."""
        numbers = 2 + (outputs if self.request.probability else 0)
        writing = numbers * (4e-8 if self.request.encoding == "list" else 5e-9)
        return len(self) * ((3e-8 if self.traces_lines else 1e-8) * outputs + writing)

    @property
    def plane_seconds(self) -> float:
        """To choose the plane and work out the row of every cell, once. A slice's cells stay a grid."""
        rows = 0 if self.plane.kind == "slice" else len(self) + len(self._train) + KNOTS**2
        return self._pairing[0] + 1e-7 * rows * self._features

    @property
    def plane_bytes(self) -> int:
        """The cells' rows, and the training rows' features from which they come."""
        if self.plane.kind == "slice":
            return self._pairing[1]
        learning = 32 * (len(self._train) + KNOTS**2) * self._features
        return self._pairing[1] + learning + 8 * len(self) * self._train.x.shape[1]

    @property
    def preparing_seconds(self) -> float:
        """For one model to check, code and scale the cells' rows."""
        return 0 if self.plane.kind == "slice" else 1e-8 * len(self) * self._features

    def memory(self, outputs: int) -> int:
        """Of one grid, kept and written out."""
        numbers = 2 + (outputs if self.request.probability else 0)
        return len(self) * numbers * (48 if self.request.encoding == "list" else 16)

    def scoring_bytes(self, outputs: int) -> int:
        """While one model is drawn: the cells' inputs, as given, coded and standardized, and its scores there."""
        return self.plane_bytes + len(self) * (8 * self._train.x.shape[1] + 16 * self._features + 24 * outputs)

    def of_model(self, fitted: Fitted) -> GridAnswer:
        return self.grid(fitted.scores(self.centres), None if fitted.predictor.smooth else fitted.predict)

    def map(self, values: Answers) -> Array:
        """From (points,) or (maps, points), with nothing rounded."""
        return encoded(self.shaped(values), self.request.encoding, axes=self.axes)

    def term_map(self, values: Floats) -> Array:
        """For values that are drawn on a scale of their own."""
        if self.packs and self.area.y:
            return rounded(self.shaped(values), float(np.ptp(values)) / MAP_LEVELS, self.axes)
        return self.map(values)

    def value_map(self, values: Floats, fidelity: Fidelity = "fine", smooth: bool = False) -> Array:
        """For predictions, which are drawn on the scale of the targets, however far they stray from it."""
        if not self.packs or fidelity == "exact":
            return self.map(values)
        if self.area.y:
            step = self.target_range / (SURFACE_LEVELS[smooth] if fidelity == "rough" else MAP_LEVELS)
        else:
            step = min(self.target_range, float(np.ptp(values))) / CURVE_LEVELS
        return rounded(self.shaped(values), step, self.axes, smooth and fidelity == "rough")

    def _strength_map(self, strength: Floats, winners: Answers, fidelity: Fidelity, smooth: bool) -> Array:
        if self.packs and fidelity == "rough":
            # A reader drops the sign. With it, the map passes smoothly through 0 at most boundaries.
            percent = strength * SIGNED_PERCENT.take(winners, mode="wrap") if smooth else 100 * strength
            return packed(self.shaped(percent), "u1", self.axes, 0, STRENGTH_STEPS[smooth], smooth)
        return self.map((100 * strength + 0.5).astype(np.uint8))

    def shaped(self, values: Answers) -> Answers:
        return values.reshape(*values.shape[:-1], *self.layout.shape)

    def grid(
        self, scores: Scores, predict: Predict | None = None, views: Sequence[View] = (), fidelity: Fidelity = "fine"
    ) -> GridAnswer:
        """`predict` is for a model whose scores jump: it is asked where, between two cells, they do."""
        if scores.scale == "value":
            return GridAnswer(**self.cells, value=self.value_map(scores.values[0], fidelity, not predict))
        probability, winners = scores.probability, scores.predicted
        strength = (scores if probability is None else Scores(probability, "probability", scores.threshold)).strength
        leads = [lead for view in views if isinstance(view, Levels) for lead in view.leads]
        levels = class_lines = None
        if self.traces_lines and (own := next((view for view in views if isinstance(view, ClassLines)), None)):
            class_lines = [self._lines(self._contours(row, own.score), fidelity) for row in scores.values]
        if leads and self.traces_lines:
            first, second = scores.values[scores.values[:, 0] >= -LARGEST_SCORE]  # the two that it was trained on
            levels = self._lines([line for lead in leads for line in self._contours(second - first, lead)], fidelity)
        return GridAnswer(
            **self.cells,
            class_index=self.map(winners),
            strength=self._strength_map(strength, winners, fidelity, not predict),
            probability=self.map(probability) if self.request.probability and probability is not None else None,
            boundary=self._boundary(scores.decision, winners, predict, fidelity) if self.traces_lines else None,
            levels=levels,
            class_lines=class_lines,
        )

    def boundary(self, scores: Scores, predict: Predict | None = None, fidelity: Fidelity = "fine") -> Lines:
        return self._boundary(scores.decision, scores.predicted, predict, fidelity)

    def _boundary(self, values: Floats, winners: Answers, predict: Predict | None, fidelity: Fidelity) -> Lines:
        """Each stretch once: where two classes meet, it is taken from the outline of the later one."""
        present = np.bincount(winners).nonzero()[0]
        outlines = []
        leads = None if predict or len(present) < 2 else _leads(values, winners)
        for k in present[1:]:
            inside = winners == k
            lines = self._contours(1.0 * inside, 0.5) if leads is None else self._contours(leads[k], 0)
            if k != present[-1]:
                lines = [part for line in lines for part in self._clear_of(winners > k, line)]
            outlines += self._pinned(lines, inside, k, predict) if predict and lines else lines
        return self._lines(outlines, fidelity)

    def _clear_of(self, marked: Answers, line: Floats) -> list[Floats]:
        """The parts of a line that pass no marked cell, each one vertex longer, so that they reach a junction."""
        low, high = _either_side(line)
        clear = ~(self._at(marked, low) | self._at(marked, high))
        ends = np.diff(clear, prepend=False, append=False).nonzero()[0].reshape(-1, 2)
        return [line[max(start - 1, 0) : end + 1] for start, end in ends]

    def _at(self, field: Answers, cells: Floats) -> Answers:
        return field.reshape(self.layout.shape)[cells[:, 1].astype(int), cells[:, 0].astype(int)]

    def _contours(self, field: Floats, level: float) -> list[Floats]:
        """Polylines of (column, row), counted in cells."""
        pause()
        # `contour_generator` would take longer to check its input than this takes to trace it.
        generator = SerialContourGenerator(
            *_cell_numbers(self.request.size),
            field.reshape(self.layout.shape),
            None,  # type: ignore[arg-type]
            corner_mask=True,
            line_type=LineType.Separate,
            fill_type=FillType.OuterOffset,
            quad_as_tri=False,
            z_interp=ZInterp.Linear,
        )
        return generator.lines(level)  # type: ignore[return-value]

    def _pinned(self, lines: list[Floats], inside: Answers, k: int, predict: Predict) -> list[Floats]:
        """Each vertex lies midway between a cell of class k and one of another. Moves it to the real change."""
        low, high = _either_side(np.concatenate(lines))
        low_inside = self._at(inside, low)
        start, end = (np.column_stack(self._placed(corners)) for corners in (low, high))
        share = np.full((len(low), 1), 0.5)  # of the way from low to high
        for halving in range(HALVINGS):
            like_low = (predict(self.plane.rows_at(start + share * (end - start))) == k) == low_inside
            share[:, 0] += (like_low - 0.5) / 2 ** (halving + 1)
        return np.split(low + share * (high - low), np.cumsum([len(line) for line in lines[:-1]]))

    def _placed(self, corners: Floats) -> tuple[Floats, Floats]:
        cells = np.arange(self.request.size)
        return np.interp(corners[:, 0], cells, self.layout.xs), np.interp(corners[:, 1], cells, self.layout.ys)

    def _lines(self, lines: list[Floats], fidelity: Fidelity) -> Lines:
        vertices, starts = np.concatenate([np.empty((0, 2)), *lines]), np.cumsum([0, *map(len, lines)])[:-1]
        if not self.packs or fidelity == "exact":
            x, y = (encoded(places, self.request.encoding) for places in self._placed(vertices))
            return Lines(x, y, starts)
        vertices, starts = simplified(vertices, starts, tolerance := LINE_TOLERANCES[fidelity])
        x, y = (
            packed(places, "f8", 1, float(centres[0]), step)
            if (step := tolerance / 2 * float(centres[-1] - centres[0]) / (len(centres) - 1)) > 1e-250
            else encoded(places, "packed")
            for places, centres in zip(self._placed(vertices), (self.layout.xs, self.layout.ys), strict=True)
        )
        return Lines(x, y, starts)
