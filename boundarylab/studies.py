"""The studies of `core`, for any model and any data.

`model` is one of ours, or any object with `fit(X, y)` and `predict(X)`, which is copied for each fit and never changed.
`data` is a dataset, or a pair `(X, y)`, whose `task` follows from `y` unless it is given.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from boundarylab.arguments import DataLike, as_dataset, is_pair, scores_of
from boundarylab.printing import numbered, value_name
from boundarylab.progress import running
from boundarylab.results import AdviceResult, BiasVarianceResult, ComparisonResult, CrossValidationResult, SweepResult
from core.advice import Advisor
from core.data.dataset import Dataset
from core.data.table import Table
from core.models.adapter import Copied, adapt
from core.models.contract import Model
from core.models.fitted_model import check_inferred_task
from core.runtime.cache import announcing
from core.spec import Task
from core.studies.bias_variance import BiasVariance
from core.studies.comparison import Comparison
from core.studies.cross_validation import CrossValidation
from core.studies.decomposition import Loss
from core.studies.sweep import Sweep
from core.studies.sweep_plan import Axis


def true_error(fitted: Any, data: Dataset) -> float:
    """The error of anything with `predict` over the whole of a generated dataset's distribution: the share that it
    misclassifies, or its mean squared error."""
    with announcing("the true error"):
        splits = as_dataset(data).splits()
        if not (distribution := splits.distribution):
            remedy = "Use bl.cross_validate, or score the model on rows that it was not fitted to."
            raise ValueError(f"Only generated classes and values have a known true error. {remedy}")
        return distribution.true_error(scores_of(fitted, splits, distribution.probes.x, "predict").predicted)


def bias_variance(
    model: Any,
    data: DataLike,
    replicates: int = 200,
    seed: int = 0,
    *,
    loss: Loss | None = None,
    task: Task | None = None,
    progress: bool = True,
) -> BiasVarianceResult:
    """Fits the model to many fresh draws, or to bootstrap samples of your own rows, and splits its mean loss into
    noise, bias and variance. `loss` is "zero_one" or "brier" for classes, and "squared" for values."""
    with running("Bias and variance", progress):
        model, dataset = _prepared(model, data, task, loss)
        study = BiasVariance(dataset, model, replicates, seed, loss)
        (estimate,) = study.estimates()
    return BiasVarianceResult(study, estimate)


def sweep(
    model: Any,
    data: DataLike,
    parameter: str | None = None,
    values: Iterable[Any] | None = None,
    *,
    second_parameter: str | None = None,
    second_values: Iterable[Any] | None = None,
    replicates: int = 20,
    seed: int = 0,
    loss: Loss | None = None,
    task: Task | None = None,
    progress: bool = True,
) -> SweepResult:
    """Bias and variance at each value of a parameter, such as "k", "training.epochs", "svc__C" or "data.n".

    For one of our models, the defaults are its main setting and values across that setting's slider."""
    with running("The sweep", progress):
        model, dataset = _prepared(model, data, task, loss)
        if parameter is None and isinstance(model, Copied):
            raise ValueError(f"Name the parameter of {model.title} to sweep, and give its values.")
        if second_parameter is None and second_values is not None:
            raise ValueError("Name the second_parameter that second_values are for.")
        axes = [_axis(model, dataset, parameter, values)]
        axes += [] if second_parameter is None else [_axis(model, dataset, second_parameter, second_values)]
        study = Sweep(dataset, model, axes, replicates, seed, loss)
        (curve,) = study.curves()
    return SweepResult(study, curve)


def cross_validate(
    model: Any, data: DataLike, folds: int = 5, seed: int = 0, *, task: Task | None = None, progress: bool = True
) -> CrossValidationResult:
    """Tests each of `folds` parts of the training rows on a model that was fitted to the others."""
    with running("Cross-validation", progress):
        model, dataset = _prepared(model, data, task)
        study = CrossValidation(dataset, model, folds, seed)
        return CrossValidationResult(study, dataset, list(study.folds()), study.true_error())


def compare(
    models: Iterable[Any] | Mapping[str, Any],
    data: DataLike | Iterable[DataLike] | Mapping[str, DataLike],
    replicates: int = 10,
    seed: int = 0,
    *,
    task: Task | None = None,
    progress: bool = True,
) -> ComparisonResult:
    """Every model on one dataset, or on each of a list, with the same draws. A dictionary names its entries."""
    with running("The comparison", progress):
        adapted = [adapt(model, "predict") for model in _entries(models, hasattr(models, "fit"))]
        partly_labelled = any(model.sees_unlabelled for model in adapted)
        single = is_pair(data) or not isinstance(data, list | tuple | Mapping)
        datasets = [as_dataset(one, task, partly_labelled, adapted) for one in _entries(data, single)]
        study = Comparison(datasets, adapted, replicates, seed)
        for _ in study.run():
            pass
    return ComparisonResult(study, _names(data, datasets), _names(models, [_told_apart(m, adapted) for m in adapted]))


def advise(
    model: Model, data: DataLike, seed: int = 0, *, task: Task | None = None, progress: bool = True
) -> AdviceResult:
    """Whether one of our models overfits or underfits, and which changes do better, found by trying them."""
    with running("The advice", progress):
        model, dataset = _prepared(model, data, task)
        if isinstance(model, Copied):
            cause = f"Advice tries nearby settings, and it does not know those of {model.title}."
            raise ValueError(f"{cause} Use bl.sweep, with a parameter and its values.")
        advisor = Advisor(dataset, model, seed)
        return AdviceResult(advisor, advisor.advice())


def _prepared(model: Any, data: DataLike, task: Task | None, loss: Loss | None = None) -> tuple[Model, Dataset]:
    adapted = adapt(model, "predict_proba" if loss == "brier" else "predict")
    dataset = as_dataset(data, task, adapted.sees_unlabelled, [adapted])
    if is_pair(data) and not task:
        check_inferred_task(adapted, dataset.splits().train.task)
    if adapted.needs_validation and isinstance(dataset, Table) and not dataset.splits().validation:
        raise ValueError("Early stopping in a study needs validation rows: give bl.Table(X, y, validation=(X2, y2)).")
    return adapted, dataset


def _axis(model: Model, dataset: Dataset, parameter: str | None, values: Iterable[Any] | None) -> Axis:
    """A name without "model." or "data." is the model's, unless only the data has it."""
    if not isinstance(parameter, str | None):
        raise ValueError(f"A parameter is given by its name, as text, not as {type(parameter).__name__}.")
    if isinstance(values, str) or not isinstance(values, Iterable | None):
        raise ValueError(f"The values must be a list, not {values!r}.")
    if parameter and (first := parameter.partition(".")[0]) not in ("model", "data"):
        own = model.parameters() if isinstance(model, Copied) else type(model).model_fields
        of_data = first not in own and first in ("n", *type(dataset).model_fields)
        parameter = f"{'data' if of_data else 'model'}.{parameter}"
    plain = None if values is None else [value.item() if isinstance(value, np.generic) else value for value in values]
    return Axis(parameter, plain)


def _entries(given: Any, single: bool) -> list[Any]:
    if single or not isinstance(given, Iterable):
        return [given]
    return list(given.values() if isinstance(given, Mapping) else given)


def _told_apart(model: Model, models: list[Model]) -> str:
    """As it is written. If others are written the same way, with the parameters in which they differ."""
    if not isinstance(model, Copied):
        return str(model)
    alike = [other.plain_parameters() for other in models if isinstance(other, Copied) and str(other) == str(model)]
    differing = [
        f"{name}={value!r}" if isinstance(value, str) else f"{name}={value_name(value)}"
        for name, value in model.plain_parameters().items()
        if any(str(other.get(name, value)) != str(value) for other in alike)
    ]
    return f"{model.title}({', '.join(differing)})" if differing else str(model)


def _names(given: object, entries: Iterable[object]) -> list[str]:
    """A dictionary's keys, or else each entry as it is written, numbered if that repeats."""
    return numbered(map(str, given if isinstance(given, Mapping) else entries))
