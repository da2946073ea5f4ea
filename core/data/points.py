"""The user's own points."""

from dataclasses import replace
from itertools import chain, repeat
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, GetPydanticSchema, StrictBool
from pydantic_core import core_schema

from core.arrays import Floats, Ints
from core.data.dataset import MOST_POINTS, Dataset, Edges, Splits
from core.data.sample import NO_LABEL, Data
from core.randomness import Purpose, key_for, uniforms
from core.spec import LARGEST_INPUT, Coordinate, Int, InvalidSettings, Real, Spec, Task, seed_setting, setting

MOST_CLASSES = 100
MOST_USUAL_CLASSES = 20
MOST_INPUTS = 50

Label = int | str
Row = Annotated[list[Coordinate], Field(min_length=1, max_length=MOST_INPUTS, fail_fast=True)]
Rows = Annotated[list[Row], Field(min_length=1, max_length=MOST_POINTS, fail_fast=True)]

_ANSWER = core_schema.union_schema(
    [
        core_schema.int_schema(strict=True, ge=-(2**63), le=2**63 - 1),
        core_schema.float_schema(strict=True, allow_inf_nan=False, ge=-LARGEST_INPUT, le=LARGEST_INPUT),
        core_schema.str_schema(strict=True, max_length=200),
    ],
    custom_error_type="answer_type",
    custom_error_message="Input should be a finite number within ±1e30, or text of up to 200 characters",
)
Answer = Annotated[Label | float, GetPydanticSchema(lambda *_: _ANSWER)]
GivenAnswers = Annotated[list[Answer | None], Field(max_length=MOST_POINTS, fail_fast=True)]


class TestPoints(Spec):
    """Points to score on and never to train on."""

    x: Rows
    y: GivenAnswers | None = None


class Points(Dataset, title="Your points"):
    """Your own rows of numbers, with a label or a value for each."""

    tasks = ("classification", "regression", "unsupervised")
    inputs = None

    kind: Literal["points"] = "points"
    task: Task = setting("classification", "Task", "Whether `y` holds labels or values, or is left out.")
    x: Rows = Field(description="One row a point, each with the same 1 to 50 numbers.")
    y: GivenAnswers | None = Field(None, description="Labels (text or integers) or values. Null is unlabelled.")
    classes: GivenAnswers | None = Field(None, description="Labels that count as classes even if no row has them.")
    test: TestPoints | None = None
    test_fraction: Real = setting(0.0, "Test share", "The share of rows to set aside as a test.", within=(0, 0.9))
    validation_fraction: Real = setting(
        0.0, "Validation share", "The share of the remaining rows to set aside for validation.", within=(0, 0.9)
    )
    standardize: StrictBool = setting(
        True, "Standardize", "Scale each input by the mean and standard deviation of the rows trained on."
    )
    seed: Int = seed_setting("Decides which rows are set aside.")

    def splits(self) -> Splits:
        if self.test and self.test_fraction:
            raise InvalidSettings("Give `test` or `test_fraction`, not both.", "data", "test_fraction")
        if self.classes and self.task != "classification":
            raise InvalidSettings("Only classification has classes.", "data", "classes")
        classes = self._classes() if self.task == "classification" else None
        rest = self._read(self, classes, "data")
        test = self._read(self.test, classes, "data", "test") if self.test else None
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
        return padded_edges(splits.points)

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

    def _read(self, part: "Points | TestPoints", classes: list[Label] | None, *path: str) -> Data:
        x = matrix_of(part.x, len(self.x[0]), *path, "x")
        if self.task == "unsupervised":
            if part.y is not None:
                raise InvalidSettings("An unsupervised task takes no y.", *path, "y")
            return Data.unlabelled(x, self.standardize)
        if part.y is None or len(part.y) != len(part.x):
            raise InvalidSettings(
                f"x has {len(part.x)} rows, so y needs as many; it has {len(part.y or ())}.", *path, "y"
            )
        if classes is not None:
            index: dict[object, int] = {label: k for k, label in enumerate(classes)}
            y = np.fromiter(map(index.get, part.y, repeat(NO_LABEL)), np.int64, len(x))
            return Data.of(x, y, len(classes) or 1, self.standardize, partly_labelled=True)
        if str in map(type, part.y):
            row = list(map(type, part.y)).index(str)
            raise InvalidSettings(
                'Regression needs numbers. For labels, set "task": "classification".', *path, "y", row
            )
        return Data.of(x, np.array(part.y, dtype=np.float64), 0, self.standardize, partly_labelled=True)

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
        if str in map(type, distinct) or len(distinct) <= max(2, min(len(answers) / 2, MOST_USUAL_CLASSES)):
            return ()
        return (
            f"No `task` was given, so the {len(distinct)} different numbers in y are taken as {len(distinct)} classes. "
            'If y is a quantity, set "task": "regression"; if they are labels, set "task": "classification".',
        )

    def _warnings(self, train: Data, classes: list[Label] | None) -> tuple[str, ...]:
        present = set(train.y.tolist()) if classes else set()
        missing = [f'"{label}"' for k, label in enumerate(classes or ()) if k not in present]
        return (f"No training point is of class {', '.join(missing)}, so it is never predicted.",) if missing else ()


def padded_edges(points: Floats) -> list[Edges]:
    """Each input is padded by its own range, however unlike the others' that is."""
    columns = points.T.copy()
    low, high = columns.min(axis=1), columns.max(axis=1)
    size = np.maximum(np.abs(low), np.abs(high))
    padding = np.where(high > low, 0.08 * (high - low), np.where(size > 0, 0.1 * size, 1))
    padding = np.maximum(padding, np.maximum(size * 1e-12, 1e-300))
    return list(zip((low - padding).tolist(), (high + padding).tolist(), strict=True))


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


def matrix_of(rows: list[list[float]], inputs: int, *path: str) -> Floats:
    check_width(rows, inputs, *path)
    return np.fromiter(chain.from_iterable(rows), np.float64, len(rows) * inputs).reshape(-1, inputs)


def check_width(rows: list[list[float]], inputs: int, *path: str) -> None:
    if set(map(len, rows)) - {inputs}:
        index, row = next((index, row) for index, row in enumerate(rows) if len(row) != inputs)
        raise InvalidSettings(
            f"Each row needs {inputs} numbers, like the data's; this one has {len(row)}.", *path, index
        )
