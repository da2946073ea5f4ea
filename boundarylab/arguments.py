"""What a user gives as `data` or as `fitted`, in the form that `core` takes."""

from typing import Any

import numpy as np

from core.arrays import Floats
from core.data.dataset import Dataset, Splits
from core.data.schema import UNKNOWN, Schema, listed
from core.data.table import Table
from core.models.adapter import FittedEstimator, Reads
from core.models.fitted_model import FittedModel
from core.scores import LARGEST_SCORE, Scores
from core.spec import Task

DataLike = Dataset | tuple[Any, Any]


def is_pair(data: object) -> bool:
    return isinstance(data, tuple) and len(data) == 2 and not isinstance(data[0], Dataset)


def as_dataset(data: Any, task: Task | None = None, partly_labelled: bool = False) -> Dataset:
    """From a dataset, or a pair (X, y)."""
    if is_pair(data):
        return Table(*data, task=task, partly_labelled=partly_labelled)
    if isinstance(data, type):
        raise ValueError(f"data must be an object, not a class: write {data.__name__}().")
    if not isinstance(data, Dataset):
        wanted = "a dataset, such as bl.Moons(), or a pair in brackets, (X, y)"
        raise ValueError(f"data must be {wanted}, not {type(data).__name__}.")
    if task:
        raise ValueError("task is for a pair (X, y). A dataset has its own.")
    return data


def scores_of(fitted: Any, splits: Splits, x: Floats, reads: Reads) -> Scores:
    """Of anything with `predict`, at these points of a dataset, with a row for each of the dataset's classes."""
    if isinstance(fitted, type) or not callable(getattr(fitted, "predict", None)):
        name = fitted.__name__ + "()" if isinstance(fitted, type) else type(fitted).__name__
        raise ValueError(f"This needs a fitted model, with predict(X). Give what fit(X, y) returns, not {name}.")
    schema = splits.schema
    if not isinstance(fitted, FittedModel):
        estimator = FittedEstimator(fitted, schema, reads)
        return Scores(estimator.scores(x), estimator.scale)
    if fitted.task != splits.train.task:
        raise ValueError(f"The model's task is {fitted.task}, but that of the data is {splits.train.task}.")
    scores = fitted.scores(schema.frame(x) if fitted.columns else x)
    return scores if fitted.classes is None else _reordered(scores, fitted.classes, schema)


def _reordered(scores: Scores, classes: Any, schema: Schema) -> Scores:
    assert schema.classes is not None
    rows = schema.indices(classes)
    if (rows == UNKNOWN).any():
        raise ValueError(f"The model's classes are {listed(classes)}, but the data's are {listed(schema.classes)}.")
    absent = 0.0 if scores.scale == "probability" else -2 * LARGEST_SCORE
    values = np.full((len(schema.classes), scores.values.shape[1]), absent)
    values[rows] = scores.values
    return Scores(values, scores.scale)
