"""What `model.fit(X, y)` returns: a fitted model that takes the user's own columns, and gives their own labels."""

import warnings
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats
from core.data.dataset import Dataset
from core.data.sample import Data
from core.data.schema import UNKNOWN, Schema, Target
from core.data.table import read_data, read_weights, task_warnings, with_sample_weight, with_validation
from core.models.contract import Model
from core.models.fitted import Fitted
from core.models.unsupervised import Coder
from core.runtime.cache import announcing
from core.scores import Scores
from core.spec import Task
from core.wording import counted, listed


class ConvergenceWarning(UserWarning):
    """Training diverged, or stopped before it had converged."""


def fit_model(
    model: Model, X: Any, y: Any, task: Task | None, sample_weight: Any, seed: int, standardize: bool | None
) -> "FittedModel":
    with announcing(model.title):
        if isinstance(X, Dataset):
            if y is not None or task:
                raise ValueError("A dataset has its own y and task. Give the seed by name: fit(data, seed=1).")
            splits = model.splits_of(X)
            schema = splits.schema
            data = splits.train if standardize is None else replace(splits.train, standardize=standardize)
        else:
            data = _read(model, X, y, task, standardize is None or standardize)
            assert data.schema
            schema = data.schema
        if sample_weight is not None:
            data = with_sample_weight(data, sample_weight)
            if model.counts_rows and (data.weights != np.round(data.weights)).any():
                cause = f"{model.title} counts a row of weight 3 as three rows"
                raise ValueError(f"{cause}, so each sample_weight must be a whole number.")
        if model.needs_validation and not data.validation:
            data = with_validation(data, seed)
        fitted = model.fit(data, seed)
    for doubt in task_warnings(data):
        warnings.warn(doubt, stacklevel=3)
    if fitted.status != "done":
        cause = " ".join(fitted.step.warnings) or f"Its status is {fitted.status}."
        warnings.warn(f"{model.title}: {cause}", ConvergenceWarning, stacklevel=3)
    return FittedModel(model, fitted, schema, data, seed)


def _read(model: Model, X: Any, y: Any, task: Task | None, standardize: bool) -> Data:
    if model.tasks == ("unsupervised",):
        return read_data(X, None, task or "unsupervised", standardize)
    data = read_data(X, y, task, standardize, model.tasks, model.sees_unlabelled)
    if task is None:
        check_inferred_task(model, data.task)
    return data


def check_inferred_task(model: Model, task: Task) -> None:
    """Refuses a task that followed from `y` and is not the model's, and says how to give another."""
    if task not in model.tasks and "unsupervised" not in (task, *model.tasks):
        found = "floats, which are taken as values" if task == "regression" else "labels"
        advice = f'If that is not what they are, give task="{model.tasks[0]}".'
        raise ValueError(f"{model.title} is for {model.tasks[0]}, but y holds {found}. {advice}")


@dataclass(frozen=True, repr=False, eq=False)
class FittedModel:
    """X is an array, a list of rows, or a pandas or polars data frame, whose columns are matched by name."""

    model: Model
    fitted: Fitted  # the same model on floats and class indices, with its `details()` and `views()`
    schema: Schema
    train: Data
    seed: int
    threshold: float | None = None

    @property
    def task(self) -> Task:
        return self.train.task

    @property
    def classes(self) -> NDArray[Any] | None:
        """The labels, in the order of the columns of `predict_proba`. None unless it classifies."""
        return None if self.schema.classes is None else self.schema.classes.copy()

    @property
    def columns(self) -> list[Hashable] | None:
        """Their names, if it was fitted to a data frame."""
        return list(self.schema.columns) if self.schema.columns else None

    @property
    def warnings(self) -> list[str]:
        return [*task_warnings(self.train), *self.fitted.step.warnings]

    def details(self) -> Any:
        """What is particular to the model, such as its weights or its support vectors."""
        with announcing(self.model.title):
            return self.fitted.details()

    def with_threshold(self, threshold: float) -> "FittedModel":
        """The same model, predicting the second of two classes wherever its `predict_proba` is above `threshold`."""
        if self.task != "classification":
            raise ValueError(f"A threshold is for two classes, and this model's task is {self.task}.")
        Scores.empty(self.train.classes).at_threshold(threshold)  # It refuses what is wrong.
        return replace(self, threshold=float(threshold))

    def scores(self, X: Any, calibrated: bool = False) -> Scores:
        """If `calibrated`, or if there is a threshold, a classifier's margins are turned into logits."""
        with announcing(self.model.title):
            scores = self.fitted.scores(self._points(X))
            if (
                scores.scale == "margin"
                and self.task == "classification"
                and (calibrated or self.threshold is not None)
            ):
                scores = Scores(scores.values / self._temperature, "logit")
        return scores.at_threshold(self.threshold)

    def _points(self, X: Any) -> Floats:
        x, columns = self.schema.points(X), self.schema.described
        if columns and columns.has_categories:
            for sentence in columns.unseen(x):
                warnings.warn(sentence, stacklevel=4)
        return x

    def predict(self, X: Any) -> NDArray[Any]:
        """A label, a value or the number of a cluster for each row."""
        with announcing(self.model.title):
            predicted = self.scores(X).predicted
        return predicted if self.schema.classes is None else self.schema.classes.take(predicted)

    def predict_proba(self, X: Any) -> Floats:
        """(rows, classes). A model that has only margins, such as an SVM, is calibrated at the first call."""
        with announcing(self.model.title):
            probability = self.scores(X, calibrated=True).probability
        if probability is None:
            raise ValueError(f"{self.model.title} gives no probabilities here: its task is {self.task}.")
        return probability.T.copy()

    @cached_property
    def _temperature(self) -> float:
        from core.models.calibration import temperature  # SciPy's optimizers are slow to import.

        return temperature(lambda data: self.model.fit(data, self.seed), self.train, self.seed)

    def transform(self, X: Any) -> Floats:
        """(rows, units): how a model without labels describes each row, such as by its principal components."""
        if self.task != "unsupervised":
            raise ValueError(f"Only a model without labels, such as PCA, can transform. {self.model.title} predicts.")
        with announcing(self.model.title):
            return Coder.of(self.fitted).code(self._points(X))

    def error(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The share misclassified, or the mean squared error. Without labels: the mean squared distance from a row to
        its cluster's centre, or to its reconstruction."""
        if self.task != "unsupervised":
            losses, _, weights = self._losses(X, y, sample_weight)
            return float(np.average(losses, weights=weights))
        if sample_weight is not None:
            raise ValueError("The error of a model without labels takes no sample_weight.")
        with announcing(self.model.title):
            return Coder.of(self.fitted).metrics(Data.unlabelled(self._points(X), columns=self.train.columns)).error

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy, or R squared. If y does not vary, R squared is 1 for a perfect fit and 0 for any other."""
        if self.task == "unsupervised":
            raise ValueError(f"{self.model.title} has no labels to be scored on. Use error(X).")
        losses, answers, weights = self._losses(X, y, sample_weight)
        if self.task == "classification":
            return float(np.average(1 - losses, weights=weights))
        error, offsets = np.average(losses, weights=weights), answers - answers[0]
        variance = np.average((offsets - np.average(offsets, weights=weights)) ** 2, weights=weights)
        return float(1 - error / variance if variance else error == 0)

    def _losses(self, X: Any, y: Any, sample_weight: Any) -> tuple[Floats, NDArray[Any], Floats | None]:
        """The loss, the answer and the weight of each row."""
        with announcing(self.model.title):
            predicted = self.scores(X).predicted
        if not len(predicted):
            raise ValueError("X is empty: there is nothing to score.")
        target = Target.read(y, len(predicted))
        target.require_all()
        weights = None if sample_weight is None else read_weights(sample_weight, len(predicted))
        if self.task == "regression":
            return (predicted - (values := target.values())) ** 2, values, weights
        indices = self.schema.indices(target.given)
        if (indices == UNKNOWN).all():
            known, given = listed(self.schema.classes), listed(target.classes())
            raise ValueError(f"y has none of the model's classes. They are {known}, and y holds {given}.")
        if (unknown := indices == UNKNOWN).any():
            strange, known = listed(dict.fromkeys(target.given[unknown].tolist())), listed(self.schema.classes)
            cause = f"y holds {strange}, but the model was fitted only on the classes {known}."
            warnings.warn(f"{cause} That makes {counted(int(unknown.sum()), 'row')} count as wrong.", stacklevel=3)
        return 1.0 * (predicted != indices), indices, weights

    def __repr__(self) -> str:
        lines = [
            f"{self.model}, fitted to {counted(len(self.train), 'row')} of {counted(self.schema.inputs, 'column')}",
            f"task: {self.task}",
            *([f"columns: {listed(self.columns)}"] if self.columns else []),
            *([] if self.classes is None else [f"classes: {listed(self.classes)}"]),
            *([] if self.threshold is None else [f"threshold: {self.threshold:g}"]),
            *(f"warning: {warning}" for warning in self.warnings),
        ]
        return "\n  ".join(lines)
