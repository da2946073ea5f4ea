"""A model at one stage of its training, taking and giving the user's own units and classes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from core.arrays import Answers, Floats, Ints
from core.data.lattice import Lattice, Where
from core.data.sample import Data
from core.data.scaling import Scaling
from core.gradient.checkpoint import Checkpoint, History
from core.inside.offers import Focus, Viewpoint
from core.metrics import Metrics, classification_metrics, regression_metrics
from core.models.predictor import Ensemble, Predictor
from core.scores import LARGEST_SCORE, Scores, saturate
from core.views import Placed, Reason, View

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


@dataclass(frozen=True)
class Fitted:
    step: Step
    scaling: Scaling | None
    classes: int
    present: Ints | None  # the classes that occur in the training rows: the predictor knows only these

    @property
    def predictor(self) -> Predictor:
        return self.step.predictor

    @property
    def status(self) -> Status:
        return self.step.status

    def predict(self, where: Where) -> Answers:
        """A value or a class index for each point."""
        return self.scores(where).predicted

    def scores(self, where: Where) -> Scores:
        return self.completed(self.step.predictor.scores(self.scaled(where)))

    def scaled(self, where: Where) -> Where:
        return self.scaling.apply(where) if self.scaling else where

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
        loss = self.predictor.loss
        if self.present is None:
            return regression_metrics(data.y, scores.predicted, loss.mean(scores.values, data.y) if loss else None)
        mean_loss = None
        if loss and (len(self.present) == self.classes or np.isin(data.y, self.present).all()):
            mean_loss = loss.mean(scores.values[self.present], np.searchsorted(self.present, data.y))
        return classification_metrics(data.y, scores.predicted, scores.ranking, mean_loss)

    def deviation(self, where: Where) -> Floats | None:
        return self.predictor.deviation(self.scaled(where))

    def details(self) -> Any:
        return self._restored(self.predictor.details())

    def views(self) -> list[View]:
        return [self._restored(view) for view in self.predictor.views()]

    def _restored(self, shown: Any) -> Any:
        return shown.restored(self.scaling, self.present) if isinstance(shown, Placed) else shown

    def viewpoint(self, train: Data, plot: Lattice, focus: Focus) -> Viewpoint:
        """What the predictor's offers need, given the data that it was trained on and the cells of a plot."""
        train, cells = train.usable(), self.scaled(plot)
        assert isinstance(cells, Lattice)
        if self.present is not None and len(self.present) < self.classes:
            train = train.among(self.present)
        scaled = self.scaling.data(train) if self.scaling else train
        return Viewpoint(scaled, cells, plot, self.scaling, self.present, focus)

    def reason(self, x: Floats) -> Reason | None:
        reason = self.predictor.reason(self.scaling.points(x[None])[0] if self.scaling else x)
        if not (reason and reason.box):
            return reason
        box = reason.box.restored(self.scaling, self.present)
        return replace(reason, lines=[*box.conditions(), *reason.lines], box=box)


class Follower:
    """Scores at fixed points through one run. For an ensemble, each step costs only its new members."""

    def __init__(self, where: Where) -> None:
        self.where = where
        self._total = np.empty((0, 0))
        self._added = 0

    def scores(self, fitted: Fitted) -> Scores:
        ensemble = fitted.predictor
        if not isinstance(ensemble, Ensemble):
            return fitted.scores(self.where)
        if not self._added:
            self._total = np.zeros((ensemble.outputs, len(self.where)))
        where = fitted.scaled(self.where)
        for part in ensemble.parts[self._added :]:
            part.add_to(self._total, where)
        self._added = len(ensemble.parts)
        return fitted.completed(ensemble.finish(self._total))
