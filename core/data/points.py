"""The user's own points."""

from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import repeat
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, GetPydanticSchema, StrictBool, StrictInt
from pydantic_core import core_schema

from core.arrays import Floats, Ints
from core.data.columns import BadColumn, Cells, Columns, describe, unnamed
from core.data.dataset import MOST_POINTS, Dataset, Edges, Splits
from core.data.sample import NO_LABEL, Data
from core.randomness import Purpose, key_for, uniforms
from core.spec import LARGEST_INPUT, Int, InvalidSettings, Real, Spec, Task, seed_setting, setting
from core.wording import counted

MOST_CLASSES = 100
MOST_USUAL_CLASSES = 20
MOST_INPUTS = 100
NO_BOOLEANS = ". For true and false, send 1 and 0"

Label = int | str
_CELL = core_schema.union_schema(
    [
        core_schema.float_schema(strict=True, allow_inf_nan=False, ge=-LARGEST_INPUT, le=LARGEST_INPUT),
        core_schema.str_schema(strict=True, max_length=200),
    ],
    mode="left_to_right",
    custom_error_type="cell_type",
    custom_error_message="Input should be a finite number within ±1e30, text of up to 200 characters, or null"
    + NO_BOOLEANS,
)
Cell = Annotated[float | str, GetPydanticSchema(lambda *_: _CELL)] | None
Row = Annotated[list[Cell], Field(min_length=1, max_length=MOST_INPUTS, fail_fast=True)]
Name = Annotated[str, Field(strict=True, min_length=1, max_length=200)]
Rows = Annotated[list[Row], Field(min_length=1, max_length=MOST_POINTS, fail_fast=True)]

_ANSWER = core_schema.union_schema(
    [
        core_schema.int_schema(strict=True, ge=-(2**63), le=2**63 - 1),
        core_schema.float_schema(strict=True, allow_inf_nan=False, ge=-LARGEST_INPUT, le=LARGEST_INPUT),
        core_schema.str_schema(strict=True, max_length=200),
    ],
    custom_error_type="answer_type",
    custom_error_message="Input should be a finite number within ±1e30, or text of up to 200 characters" + NO_BOOLEANS,
)
Answer = Annotated[Label | float, GetPydanticSchema(lambda *_: _ANSWER)]
GivenAnswers = Annotated[list[Answer | None], Field(max_length=MOST_POINTS, fail_fast=True)]


SETS_ASIDE = "Decides which rows are set aside."


def share_for_test(share: float) -> Any:
    return setting(share, "Test share", "The share of rows to set aside as a test.", within=(0, 0.9))


def share_for_validation(share: float) -> Any:
    description = "The share of the remaining rows to set aside for validation."
    return setting(share, "Validation share", description, within=(0, 0.9))


def standardize_setting() -> Any:
    return setting(True, "Standardize", "Scale each input by the mean and standard deviation of the rows trained on.")


class TestPoints(Spec):
    """Points to score on and never to train on."""

    x: Rows
    y: GivenAnswers | None = None


class Points(Dataset, title="Your points"):
    """Your own rows of numbers and categories, with a label or a value for each."""

    tasks = ("classification", "regression", "unsupervised")
    inputs = None

    kind: Literal["points"] = "points"
    task: Task = setting("classification", "Task", "Whether `y` holds labels or values, or is left out.")
    x: Rows = Field(description="One row a point, each of the same 1 to 100 cells: a number, text, or null for a gap.")
    y: GivenAnswers | None = Field(None, description="Labels (text or integers) or values. Null is unlabelled.")
    classes: GivenAnswers | None = Field(None, description="Labels that count as classes even if no row has them.")
    names: list[Name] | None = Field(None, max_length=MOST_INPUTS, description="A name for each column of `x`.")
    categorical: list[Name | StrictInt] = Field(
        [], max_length=MOST_INPUTS, description="The columns whose numbers are categories, by name or by place from 0."
    )
    log: list[Name | StrictInt] = Field(
        [],
        max_length=MOST_INPUTS,
        description="The columns of which models get the logarithm, by name or by place from 0.",
    )
    test: TestPoints | None = None
    test_fraction: Real = share_for_test(0.0)
    validation_fraction: Real = share_for_validation(0.0)
    standardize: StrictBool = standardize_setting()
    seed: Int = seed_setting(SETS_ASIDE)

    def splits(self) -> Splits:
        if self.test and self.test_fraction:
            raise InvalidSettings("Give `test` or `test_fraction`, not both.", "data", "test_fraction")
        if self.classes and self.task != "classification":
            raise InvalidSettings("Only classification has classes.", "data", "classes")
        classes = self._classes() if self.task == "classification" else None
        columns, x, test_x = self._inputs()
        rest = self._read(self, x, columns, classes, "data")
        test = self._read(self.test, test_x, columns, classes, "data", "test") if self.test else None
        supervised = self.task != "unsupervised"
        if supervised and not rest.labelled.any():
            raise InvalidSettings("No point has a label or a value: every y is null.", "data", "y")
        if test and supervised and not test.labelled.all():
            raise InvalidSettings("A test point needs its answer.", "data", "test", "y", int(test.labelled.argmin()))
        if self.test_fraction:
            rest, test = self._set_aside(rest, self.test_fraction, "test_fraction", 0)
        if self.validation_fraction:
            rest, validation = self._set_aside(rest, self.validation_fraction, "validation_fraction", 1)
            rest = replace(rest, validation=validation)
        return Splits(rest, test, classes, None, self._task_warning() + self._warnings(rest, classes))

    def edges(self, splits: Splits) -> list[Edges]:
        return padded_edges(splits.points, splits.train.columns)

    def _classes(self) -> list[Label]:
        """Integers first, then text, each in order. A whole number written as 1.0 is the label 1."""
        found = {*(self.y or ()), *(self.classes or ()), *((self.test and self.test.y) or ())}
        numbers = sorted(label for label in found if isinstance(label, int | float))
        words = sorted(label for label in found if isinstance(label, str))
        hint = 'If y is a quantity, set "task": "regression".'
        for number in numbers:
            if number != int(number) or abs(number) >= 2**63:
                raise InvalidSettings(f"Labels are text or integers, and {number} is neither. {hint}", "data", "y")
        if len(numbers) + len(words) > MOST_CLASSES:
            count = len(numbers) + len(words)
            raise InvalidSettings(f"y has {count} different labels; the limit is {MOST_CLASSES}. {hint}", "data", "y")
        return [*map(int, numbers), *words]

    def _inputs(self) -> tuple[Columns, Floats, Floats]:
        """The columns, and `x` and `test.x` as floats."""
        width, test_rows = len(self.x[0]), self.test.x if self.test else []
        own, held_out = _cells(self.x, width, "data", "x"), _cells(test_rows, width, "data", "test", "x")
        plain = not (self.names or self.categorical or self.log)
        if plain and isinstance(own, np.ndarray) and isinstance(held_out, np.ndarray):
            return unnamed(width), own.T, held_out.T
        with _refusing("data", "x"):
            columns = describe(list(own), self.names, self.categorical, self.log, [list(held_out)])
            x = columns.floats(list(own))
        with _refusing("data", "test", "x"):
            return columns, x, columns.floats(list(held_out))

    def _read(
        self, part: "Points | TestPoints", x: Floats, columns: Columns, classes: list[Label] | None, *path: str
    ) -> Data:
        if self.task == "unsupervised":
            if part.y is not None:
                raise InvalidSettings("An unsupervised task takes no y.", *path, "y")
            return Data.unlabelled(x, self.standardize, columns)
        if part.y is None or len(part.y) != len(part.x):
            raise InvalidSettings(
                f"x has {len(part.x)} rows, so y needs as many; it has {len(part.y or ())}.", *path, "y"
            )
        if classes is not None:
            index: dict[object, int] = {label: k for k, label in enumerate(classes)}
            y = np.fromiter(map(index.get, part.y, repeat(NO_LABEL)), np.int64, len(x))
            return Data.of(x, y, len(classes) or 1, self.standardize, partly_labelled=True, columns=columns)
        if str in map(type, part.y):
            row = list(map(type, part.y)).index(str)
            raise InvalidSettings(
                'Regression needs numbers. For labels, set "task": "classification".', *path, "y", row
            )
        return Data.of(
            x, np.array(part.y, dtype=np.float64), 0, self.standardize, partly_labelled=True, columns=columns
        )

    def _set_aside(self, data: Data, fraction: float, field: str, draw: int) -> tuple[Data, Data]:
        """Splits off some labelled rows, taking classes in proportion. Each row has a lot of its own, so that
        adding a point moves few others from one split to another."""
        order = np.argsort(uniforms(key_for(self.seed, Purpose.SPLIT, draw), len(self.x))[data.rows], kind="stable")
        if self.task != "unsupervised":
            order = order[data.labelled[order]]
        count = max(1, round(fraction * len(order)))
        if count >= len(order):
            message = f"Setting aside {count} of {len(order)} rows would leave none to train on."
            raise InvalidSettings(message, "data", field)
        aside = np.sort(interleaved(data, order)[-count:])
        return data.take(np.setdiff1d(np.arange(len(data)), aside)), data.take(aside)

    def _task_warning(self) -> tuple[str, ...]:
        """`task` is classification by default, so values that happen to be whole numbers would pass for labels."""
        if "task" in self.model_fields_set or self.classes:
            return ()
        answers = [answer for answer in self.y or () if answer is not None]
        distinct = set(answers)
        return () if str in map(type, distinct) else doubt_about_task(len(distinct), len(answers))

    def _warnings(self, train: Data, classes: list[Label] | None) -> tuple[str, ...]:
        if not classes:
            return ()
        counts = np.bincount(train.y - NO_LABEL, minlength=len(classes) + 1)[1:]
        missing = [f'"{label}"' for label, count in zip(classes, counts.tolist(), strict=True) if not count]
        return (f"No training point is of class {', '.join(missing)}, so it is never predicted.",) if missing else ()


def doubt_about_task(distinct: int, rows: int) -> tuple[str, ...]:
    """A warning, if so many different whole numbers, taken as classes by default, look more like values."""
    if distinct <= max(2, min(rows / 2, MOST_USUAL_CLASSES)):
        return ()
    return (
        f"No `task` was given, so the {distinct} different numbers in y are taken as {distinct} classes. "
        'If y is a quantity, set `task` to "regression"; if they are labels, set it to "classification".',
    )


def padded_edges(points: Floats, columns: Columns | None) -> list[Edges]:
    """Each input is padded by its own range, however unlike the others' that is. A category has a band of width 1."""
    values = points.T.copy()
    low, high = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
    size = np.maximum(np.abs(low), np.abs(high))
    padding = np.where(high > low, 0.08 * (high - low), np.where(size > 0, 0.1 * size, 1))
    padding = np.maximum(padding, np.maximum(size * 1e-12, 1e-300))
    edges = list(zip((low - padding).tolist(), (high + padding).tolist(), strict=True))
    for j, column in enumerate(columns or ()):
        if column.categories is not None:
            edges[j] = (-0.5, column.width - 0.5)  # Its gaps have the last band.
        elif column.log:  # It has no logarithm from -log_shift down.
            edges[j] = (max(edges[j][0], float(low[j] - column.log_shift) / 2), edges[j][1])
    return edges


def interleaved(data: Data, order: Ints) -> Ints:
    """These rows, rearranged so that every stretch has the classes in proportion. Each class's first row
    comes at the very start, so that cutting off the end leaves training a point of every class."""
    if not data.classes:
        return order
    labels, position = data.y[order], np.empty(len(order))
    for label in np.unique(labels):
        members = labels == label
        position[members] = (np.arange(members.sum()) + 0.5) / members.sum()
        position[members.argmax()] = 0
    return order[np.argsort(position, kind="stable")]


def matrix_of(rows: list[list[Cell]], like: Data, *path: str) -> Floats:
    """More rows with the columns of this data."""
    width = like.x.shape[1]
    cells, columns = _cells(rows, width, *path), like.columns or unnamed(width)
    if isinstance(cells, np.ndarray) and columns.plain:
        return cells.T
    with _refusing(*path):
        x = columns.floats(list(cells))
    if not like.columns and (gaps := np.argwhere(np.isnan(x))).size:
        raise InvalidSettings("Generated points have no gaps, so this must be a number.", *path, *gaps[0].tolist())
    return x


def _cells(rows: list[list[Cell]], width: int, *path: str) -> Floats | list[Cells]:
    """Column by column. It is an array if all are numbers."""
    check_width(rows, width, *path)
    numbers = array("d")
    try:
        for row in rows:
            numbers.fromlist(row)  # type: ignore[arg-type]
    except TypeError:
        return list(zip(*rows, strict=True))
    return np.array(numbers).reshape(-1, width).T


@contextmanager
def _refusing(*path: str) -> Iterator[None]:
    """Makes a column's fault lead to its setting, or to its cell among the rows at `path`."""
    try:
        yield
    except BadColumn as fault:
        cell = () if fault.row is None else (fault.row, fault.column)
        raise InvalidSettings(str(fault), *(("data", fault.setting) if fault.setting else (*path, *cell))) from None


def check_width(rows: list[list[Any]], inputs: int, *path: str) -> None:
    if set(map(len, rows)) - {inputs}:
        index, row = next((index, row) for index, row in enumerate(rows) if len(row) != inputs)
        message = f"Each row needs {counted(inputs, 'cell')}, like the data's; this one has {len(row)}."
        raise InvalidSettings(message, *path, index)
