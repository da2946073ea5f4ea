"""A model at one stage of its training, taking and giving the user's own units and classes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from core.arrays import Answers, Floats, Ints
from core.checks import check_floats
from core.data.grid import Grid, Inputs, check_inputs, points_of
from core.data.planes import Plane
from core.data.preparation import Preparation
from core.data.sample import Data
from core.data.scaling import FARTHEST
from core.gradient.checkpoint import Checkpoint, History
from core.metrics import Metrics, classification_metrics, regression_metrics
from core.models.predictor import Ensemble, Part, Predictor
from core.scores import LARGEST_SCORE, Scores, saturate
from core.views import Placed, Reason, View
from core.views.offers import Focus, Offers, Viewpoint

Status = Literal["running", "done", "diverged", "not_converged"]


class Step(NamedTuple):
    """What `Model.train` yields."""

    number: int
    predictor: Predictor
    status: Status = "done"
    warnings: tuple[str, ...] = ()
    history: History | None = None
    checkpoint: Callable[[], Checkpoint] | None = None


def status_at(step: int, last: int) -> Status:
    return "done" if step == last else "running"


def checked_points(x: Inputs, inputs: int, gaps: bool = False) -> Inputs:
    """With so many inputs, and near enough that the squares of their distances are finite."""
    if not isinstance(x, Grid):
        return check_floats("x", x, ("points", inputs), FARTHEST, gaps)
    for name in ("xs", "ys", "held"):
        check_floats(name, getattr(x, name), ("values",), FARTHEST)
    return check_inputs("x", x, inputs)


@dataclass(frozen=True)
class Fitted:
    step: Step
    preparation: Preparation | None
    classes: int
    present: Ints | None  # the classes that occur in the training rows: the predictor knows only these
    inputs: int | None = None  # None for a part of another model, whose points have been checked

    @property
    def predictor(self) -> Predictor:
        return self.step.predictor

    @property
    def status(self) -> Status:
        return self.step.status

    def predict(self, x: Inputs) -> Answers:
        """A value or a class index for each point."""
        return self.scores(x).predicted

    def scores(self, x: Inputs) -> Scores:
        return self.completed(self.step.predictor.scores(self.scaled(x)))

    def scaled(self, x: Inputs) -> Inputs:
        """The caller's points as the predictor takes them. Every method that is given points goes through this."""
        if self.inputs is not None:
            x = checked_points(x, self.inputs, self._allows_gaps)
        return self.preparation.apply(x) if self.preparation else x

    @property
    def _allows_gaps(self) -> bool:
        return self.preparation is not None and self.preparation.allows_gaps

    def completed(self, values: Floats) -> Scores:
        """The predictor's scores, with a row for each class that it never saw."""
        scale = self.step.predictor.scale
        if scale != "probability":
            saturate(values)
        if self.present is not None and len(self.present) < self.classes:
            known = values
            values = np.full((self.classes, known.shape[1]), 0.0 if scale == "probability" else -2 * LARGEST_SCORE)
            values[self.present] = known
        return Scores(values, scale)

    def metrics(self, data: Data, scores: Scores) -> Metrics:
        """How these scores, at the points of `data`, match its answers."""
        loss, expected = self.predictor.loss, (max(self.classes, 1), len(data))
        if data.classes != self.classes:
            raise ValueError(f"The model was fitted to {self.classes} classes, but this data has {data.classes}.")
        if (found := scores.values.shape) != expected:
            raise ValueError(f"The scores at this data's points have the shape {expected}, but these have {found}.")
        if not data.labelled.all():
            raise ValueError("Every point needs its answer to be scored: use `data.usable()`.")
        if self.present is None:
            return regression_metrics(data.y, scores.predicted, loss.mean(scores.values, data.y) if loss else None)
        mean_loss = None
        if loss and (len(self.present) == self.classes or np.isin(data.y, self.present).all()):
            mean_loss = loss.mean(scores.values[self.present], np.searchsorted(self.present, data.y))
        return classification_metrics(data.y, scores.predicted, scores.ranking, mean_loss)

    def deviation(self, x: Inputs) -> Floats | None:
        return self.predictor.deviation(self.scaled(x))

    def details(self) -> Any:
        return self._restored(self.predictor.details())

    def views(self) -> list[View]:
        return [view for view in map(self._restored, self.predictor.views()) if view is not None]

    def offers(self) -> Offers:
        """The predictor's. A lift is drawn over the user's own two inputs, so those must be what it was given."""
        plain = not self.preparation or self.preparation.columns.plain
        return {kind: offer for kind, offer in self.predictor.offers().items() if plain or kind != "lift"}

    def _restored(self, shown: Any) -> Any:
        return shown.restored(self.preparation, self.present) if isinstance(shown, Placed) else shown

    def viewpoint(
        self, train: Data, plot: Grid, focus: Focus, plane: Plane | None = None, rows: Inputs | None = None
    ) -> Viewpoint:
        """What the predictor's offers need, given the data that it was trained on and the cells of a plot. Unless
        that is a slice, give its `plane` and the `rows` of its cells."""
        train, cells = train.usable(), self.scaled(plot if rows is None else rows)
        if self.present is not None and len(self.present) < self.classes:
            train = train.among(self.present)
        scaled = self.preparation.data(train) if self.preparation else train
        return Viewpoint(scaled, cells, plot, self.preparation, self.present, focus, plane)

    def reason(self, x: Floats) -> Reason | None:
        point = check_floats("x", x, (self.inputs or "inputs",), allow_nan=self._allows_gaps)
        reason = self.predictor.reason(points_of(self.scaled(point[None]))[0])
        if not reason:
            return None
        conditions = reason.box.conditions(self.preparation) if reason.box else []
        notes = self.preparation.notes(point) if self.preparation else []
        return replace(reason, lines=[*conditions, *reason.lines, *notes], box=self._restored(reason.box))


class Follower:
    """Scores at fixed points through one run. For an ensemble, each step costs only its new members."""

    def __init__(self, x: Inputs) -> None:
        self.where = x
        self._total = np.empty((0, 0))
        self._added: Sequence[Part] = ()

    def scores(self, fitted: Fitted) -> Scores:
        ensemble = fitted.predictor
        if not isinstance(ensemble, Ensemble):
            return fitted.scores(self.where)
        x = fitted.scaled(self.where)
        if not self._added:
            self._total = np.zeros((ensemble.outputs, len(x)))
        elif len(ensemble.parts) < len(self._added) or ensemble.parts[len(self._added) - 1] is not self._added[-1]:
            raise ValueError("A Follower takes the steps of one run, in order. Make a new one for this model.")
        for part in ensemble.parts[len(self._added) :]:
            part.add_to(self._total, x)
        self._added = ensemble.parts
        return fitted.completed(ensemble.finish(self._total))
