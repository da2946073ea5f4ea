"""A Python user's `X` and `y`, as training data and as a dataset."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from core.arrays import Floats
from core.checks import check_floats
from core.data.dataset import Dataset, Edges, Splits
from core.data.points import MOST_CLASSES, doubt_about_task, interleaved, padded_edges
from core.data.sample import NO_LABEL, Data
from core.data.schema import UNKNOWN, Reading, Schema, Target
from core.randomness import Purpose, key_for, permutation
from core.spec import Task
from core.wording import counted, listed

VALIDATION_SHARE = 0.2


def task_of(target: Target, tasks: tuple[Task, ...] = ("classification", "regression")) -> Task:
    """Text, booleans and integers are classes, and floats are values. Many different integers could be either.
    To a model whose only task is regression, integers are values."""
    kind = target.given.dtype.kind
    if kind == "f" and not target.categorical:
        return "regression"
    if kind not in "iu" or target.categorical:
        return "classification"
    if tasks == ("regression",):
        return "regression"
    distinct, rows = len(target.classes()), len(target.given)
    if distinct <= max(2, min(rows / 2, MOST_CLASSES)):
        return "classification"
    raise ValueError(
        f"y has {distinct:,} different integers in {rows:,} rows, which could be values or labels. "
        'Say which, with task="regression" or task="classification".'
    )


def read_data(
    X: Any,
    y: Any,
    task: Task | None = None,
    standardize: bool = True,
    tasks: tuple[Task, ...] = ("classification", "regression"),
    partly_labelled: bool = False,
    reading: Reading | None = None,
) -> Data:
    """With `partly_labelled`, None or NaN in `y` marks a row with no answer. `tasks` are those of the model."""
    if task not in (None, "classification", "regression", "unsupervised"):
        raise ValueError(f'task must be "classification" or "regression", not {task!r}.')
    schema, x = Schema.read(X, reading)
    if not x.size:
        raise ValueError(f"X is empty: it has the shape {x.shape}.")
    if task == "unsupervised":
        return Data.unlabelled(x, standardize, schema.described).described(schema)
    if y is None:
        raise ValueError("y is missing: give a label or a value for each row of X.")
    target = Target.read(y, len(x))
    if not (partly_labelled and target.known.any()):
        target.require_all()
    if (task or task_of(target, tasks)) == "regression":
        return Data.of(x, target.values(), 0, standardize, partly_labelled, schema.described).described(schema)
    classes = target.classes()
    if classes.dtype.kind == "f" and not target.categorical and (odd := classes[classes != np.round(classes)]).size:
        raise ValueError(f"Labels are text, booleans or whole numbers, but y holds {odd[0]:g}.")
    guessed = not task and classes.dtype.kind in "iu" and not target.categorical
    schema, indices = replace(schema, classes=classes, guessed=guessed), np.full(len(x), NO_LABEL)
    indices[target.known] = schema.indices(target.given)
    return Data.of(x, indices, len(classes), standardize, partly_labelled, schema.described).described(schema)


def task_warnings(data: Data) -> tuple[str, ...]:
    """For what `read_data` gave."""
    return doubt_about_task(data.classes, len(data)) if data.schema and data.schema.guessed else ()


def read_weights(sample_weight: Any, rows: int) -> Floats:
    weights = check_floats("sample_weight", sample_weight, (rows,))
    if weights.min() < 0:
        raise ValueError(f"sample_weight[{weights.argmin()}] is {weights.min():g}, but no weight may be negative.")
    if not weights.any():
        raise ValueError("Every sample_weight is zero. At least one must be above zero.")
    return weights


def with_sample_weight(data: Data, sample_weight: Any) -> Data:
    """A weight counts copies of a row. Weights that average less than 1 are shares, and are scaled to average 1."""
    weights = read_weights(sample_weight, len(data))
    used = weights[weights > 0]
    scale = used[0] if used.min() == used.max() else used.mean()  # Equal shares become exactly 1.
    return data.weighted(weights / min(scale, 1))


def with_validation(data: Data, seed: int) -> Data:
    """Sets aside a fifth of the labelled rows, with the classes in proportion, for early stopping."""
    order = permutation(key_for(seed, Purpose.SPLIT), len(data))
    order = order[data.labelled[order] & (data.weights[order] > 0)]
    if len(order) < 2:
        raise ValueError("Early stopping needs at least 2 labelled rows, since it sets some aside.")
    aside = np.sort(interleaved(data, order)[-max(1, round(VALIDATION_SHARE * len(order))) :])
    return replace(data.take(np.setdiff1d(np.arange(len(data)), aside)), validation=data.take(aside))


class Table(Dataset, title="Your data"):
    """Your own `X` and `y` as a dataset. `test` and `validation` are more pairs (X, y), never trained on.

    By default our models standardize the columns, and any other gets them as they are. `standardize`, True or False,
    decides it for every model. `categorical` lists the columns whose numbers are categories, and `log` those of which
    to take the logarithm, by name or by place. `names` names the columns of an array."""

    tasks = ("classification", "regression", "unsupervised")
    inputs = None

    _splits: Splits

    def __init__(
        self,
        X: Any,
        y: Any = None,
        *,
        task: Task | None = None,
        test: tuple[Any, Any] | None = None,
        validation: tuple[Any, Any] | None = None,
        standardize: bool | None = None,
        partly_labelled: bool = False,
        names: Sequence[Hashable] | None = None,
        categorical: Sequence[Hashable] = (),
        log: Sequence[Hashable] = (),
    ) -> None:
        super().__init__()
        task = task or ("unsupervised" if y is None else None)
        for name, pair in (("validation", validation), ("test", test)):
            if pair is not None and not (isinstance(pair, tuple | list) and len(pair) == 2):
                raise ValueError(f"{name} must be a pair (X, y).")
        reading = Reading(names, categorical, log, [pair[0] for pair in (validation, test) if pair is not None])
        scaled = standardize is None or standardize
        train = read_data(X, y, task, scaled, partly_labelled=partly_labelled, reading=reading)
        assert train.schema
        train = train.described(replace(train.schema, own_units=not standardize))
        if validation is not None:
            held_out = _held_out("validation", validation, train)
            train = replace(train, validation=replace(held_out, rows=held_out.rows + len(train)))
        assert train.schema
        classes = None if train.schema.classes is None else train.schema.classes.tolist()
        tested = None if test is None else _held_out("test", test, train)
        self._splits = Splits(train, tested, classes, None, task_warnings(train))

    def __str__(self) -> str:
        return f"your {counted(len(self._splits.train), 'row')}"

    def splits(self) -> Splits:
        return self._splits

    def edges(self, splits: Splits) -> list[Edges]:
        return padded_edges(splits.points, splits.train.columns)


def _held_out(name: str, pair: tuple[Any, Any], train: Data) -> Data:
    assert train.schema
    x = train.schema.points(pair[0])
    if train.task == "unsupervised":
        return Data.unlabelled(x, columns=train.columns).described(train.schema)
    target = Target.read(pair[1], len(x))
    target.require_all()
    if not train.classes:
        return Data.of(x, target.values(), columns=train.columns).described(train.schema)
    indices = train.schema.indices(target.given)
    if (unknown := indices == UNKNOWN).any():
        raise ValueError(f"{name} has the label {listed(target.given[unknown][:1])}, which no training row has.")
    return Data.of(x, indices, train.classes, columns=train.columns).described(train.schema)
