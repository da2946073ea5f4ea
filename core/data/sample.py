"""Points with their answers: what a model trains on."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Answers, Bools, Floats, Ints
from core.compiled import inlined, kernel, summing_kernel
from core.data.augmentation import Augmentation
from core.spec import Task

NO_LABEL = -1


class Shape(NamedTuple):
    """All that is needed to tell whether a model can run, and how long it will take."""

    task: Task
    rows: int
    inputs: int
    classes: int
    has_validation: bool
    unlabelled: int = 0  # rows besides `rows`, which only a model that `sees_unlabelled` is given

    @property
    def outputs(self) -> int:
        return max(self.classes, 1)


@dataclass(frozen=True)
class Data:
    task: Task
    x: Floats  # (rows, inputs)
    y: Answers  # (rows,): class indices or values; NO_LABEL or NaN where unlabelled
    classes: int  # how many the task has, whether or not each occurs here; 0 unless classifying
    weights: Floats  # (rows,): a row of weight 3 counts as three copies of it
    rows: Ints  # (rows,): where each row came from
    standardize: bool = False  # whether a model should scale the inputs first
    validation: "Data | None" = None  # for early stopping; never trained on
    augmentation: Augmentation | None = None  # copies that a model should add first

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike, classes: int = 0, standardize: bool = False) -> "Data":
        """Equally weighted rows. With `classes`, `y` holds class indices; without, values."""
        points = np.ascontiguousarray(x, dtype=np.float64)
        answers = np.ascontiguousarray(y, dtype=np.int64 if classes else np.float64)
        task: Task = "classification" if classes else "regression"
        return cls(task, points, answers, classes, np.ones(len(points)), np.arange(len(points)), standardize)

    @classmethod
    def unlabelled(cls, x: ArrayLike, standardize: bool = False) -> "Data":
        """For an unsupervised task."""
        return cls.of(x, [], 0, standardize).without_answers()

    def without_answers(self) -> "Data":
        y, validation = np.full(len(self), np.nan), self.validation.without_answers() if self.validation else None
        return replace(self, task="unsupervised", y=y, classes=0, validation=validation)

    def __len__(self) -> int:
        return len(self.x)

    @property
    def labelled(self) -> Bools:
        return self.y != NO_LABEL if self.classes else ~np.isnan(self.y)

    @property
    def shape(self) -> Shape:
        copies = 1 + (self.augmentation.pending if self.augmentation else 0)
        total, labelled = map(round, _totals(self.y, self.classes, self.weights))
        rows = total if self.task == "unsupervised" else labelled
        inputs, has_validation = self.x.shape[1], self.validation is not None
        return Shape(self.task, copies * rows, inputs, self.classes, has_validation, copies * (total - rows))

    @property
    def copies(self) -> Floats:
        """The weights as whole numbers, of at least 1."""
        return np.floor(np.maximum(self.weights + 0.5, 1))

    def take(self, index: Ints) -> "Data":
        x, y, weights, rows = self.x.take(index, 0), self.y[index], self.weights[index], self.rows[index]
        return Data(self.task, x, y, self.classes, weights, rows, self.standardize, self.validation, self.augmentation)

    def weighted(self, weights: Floats) -> "Data":
        return Data(
            self.task,
            self.x,
            self.y,
            self.classes,
            weights,
            self.rows,
            self.standardize,
            self.validation,
            self.augmentation,
        )

    def usable(self, unlabelled: bool = False) -> "Data":
        """The rows that a model can learn from. Those with no answer count if asked for, or if none has one."""
        index = _usable(self.y, self.classes, self.weights, unlabelled or self.task == "unsupervised")
        return self if len(index) == len(self) else self.take(index)

    def augmented(self) -> "Data":
        """These rows, and then their copies."""
        if not (self.augmentation and self.augmentation.pending):
            return self
        x, rows = self.augmentation.copies(self.x, self.rows)
        whole = self.take(np.tile(np.arange(len(self)), 1 + self.augmentation.pending))
        x, rows = np.concatenate([self.x, x]), np.concatenate([self.rows, rows])
        return replace(whole, x=x, rows=rows, augmentation=replace(self.augmentation, applied=True))

    def repeated(self) -> "Data":
        """The same data with a row of weight 3 written out three times, for methods that count rows."""
        if self.weights.max() <= 1:
            return self
        copies = self.copies
        return self.weighted(self.weights / copies).take(np.arange(len(self)).repeat(copies.astype(np.int64)))

    def among(self, present: Ints) -> "Data":
        """The rows of these classes, renumbered from 0, and the unlabelled ones."""
        (index,) = np.isin(self.y, [*present, NO_LABEL]).nonzero()
        kept = self.take(index)
        validation = self.validation.among(present) if self.validation else None
        y = np.where(kept.labelled, np.searchsorted(present, kept.y), NO_LABEL)
        return replace(kept, y=y, classes=len(present), validation=validation)


@inlined
def _is_labelled(y: float, classes: int) -> bool:
    return y != NO_LABEL if classes else not np.isnan(y)


@summing_kernel
def _totals(y: Answers, classes: int, weights: Floats) -> tuple[float, float]:
    """The weight of all rows, and of the labelled ones. A study asks this of every replicate."""
    total = labelled = 0.0
    for i in range(len(y)):
        total += weights[i]
        labelled += weights[i] * _is_labelled(y[i], classes)
    return total, labelled


@kernel
def _usable(y: Answers, classes: int, weights: Floats, unlabelled: bool) -> Ints:
    index, count = np.empty(len(y), np.int64), 0
    for i in range(len(y)):
        index[count] = i
        count += (weights[i] != 0) & (unlabelled | _is_labelled(y[i], classes))
    return index[:count]
