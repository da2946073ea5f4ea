"""What every dataset offers: its splits and, if it is generated, its distribution."""

import math
from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.data.augmentation import Augment, Augmentation
from core.data.distributions import Distribution
from core.data.irrelevant import Padded
from core.data.sample import Data
from core.data.schema import Schema, label_array
from core.randomness import Purpose, key_for
from core.runtime.cache import announcing
from core.spec import Int, InvalidSettings, Spec, Task, seed_setting, setting

MOST_POINTS = 10_000
MOST_AUGMENTED = 20_000
MOST_IRRELEVANT = 48
FEWEST_HELD_OUT = 200

Edges = tuple[float, float]


@dataclass(frozen=True)
class Splits:
    train: Data  # carries the validation split too
    test: Data | None
    classes: list[int | str] | None
    distribution: Distribution | None
    warnings: tuple[str, ...] = ()
    irrelevant: int = 0  # how many of the last inputs are pure noise
    groups: Ints | None = None  # each training row's true group or class, if we drew it; no model is given this

    @property
    def real_inputs(self) -> int:
        return self.train.x.shape[1] - self.irrelevant

    @property
    def schema(self) -> Schema:
        classes = label_array(self.classes) if self.classes else None
        return self.train.schema or Schema.of(self.train.x.shape[1], self.train.columns, classes)

    @property
    def validation(self) -> Data | None:
        return self.train.validation

    @property
    def points(self) -> Floats:
        return np.concatenate([split.x for split in (self.train, self.validation, self.test) if split])

    def square(self) -> list[Edges]:
        """The same edges for every input, either side of zero."""
        half = max(1.5, math.ceil(np.abs(self.points[:, : self.real_inputs]).max() * 4.08) / 4)
        return [(-half, half)] * self.real_inputs


class Dataset(Spec):
    tasks: ClassVar[tuple[Task, ...]]
    inputs: ClassVar[int | None]

    @abstractmethod
    def splits(self) -> Splits: ...

    @abstractmethod
    def edges(self, splits: Splits) -> list[Edges]:
        """For each input, a range to plot that holds every point."""

    def without_answers(self) -> Splits:
        """As a model without labels is given it."""
        return self.splits()

    def sample(
        self, split: Literal["train", "validation", "test"] = "train", labelled: bool = False
    ) -> tuple[NDArray[Any], NDArray[Any] | None]:
        """`X, y`: its training points, or those of another split. A label that is hidden is None in `y`, unless only
        the `labelled` points are asked for. `y` itself is None if the task has no answers. If a column holds
        categories, `X` is an array of objects. A gap is NaN."""
        with announcing(self.title):
            splits = self.splits()
            found = {"train": splits.train, "validation": splits.validation, "test": splits.test}
            if (data := found.get(split)) is None:
                names = ", ".join(repr(name) for name, points in found.items() if points)
                raise ValueError(f"This dataset has no split {split!r}. It has {names}.")
            data = data.usable() if labelled else data
        x, classes = splits.schema.array(data.x), splits.schema.classes
        if classes is None:
            return x, None if data.task == "unsupervised" else data.y.copy()
        labels: Any = classes[data.y]
        return x, labels if data.labelled.all() else np.where(data.labelled, labels, np.array(None))


class Drawn(Dataset):
    """A dataset of as many random points as are asked for."""

    n: Int = setting(
        250,
        "Training points",
        "How many training points to draw.",
        within=(1, MOST_POINTS),
        slider=(10, 2000),
        log=True,
        primary=True,
    )
    seed: Int = seed_setting("Another seed gives another draw.")

    @property
    def held_out(self) -> int:
        """The size of the validation and test splits."""
        return max(self.n, FEWEST_HELD_OUT)


class Generated(Drawn):
    """A dataset drawn from a distribution that we know."""

    irrelevant: Int = setting(
        0,
        "Irrelevant inputs",
        "Extra inputs of pure noise. The plot is the slice through their middle.",
        within=(0, MOST_IRRELEVANT),
        slider=(0, MOST_IRRELEVANT),
    )
    augment: Augment = Augment()

    @abstractmethod
    def build(self) -> Distribution: ...

    def distribution(self) -> Distribution:
        """Kept for a while, since its probes take some milliseconds and stay as a model's settings change."""
        plain = self.model_copy(update={"n": 1, "seed": 0, "irrelevant": 0, "augment": Augment()})
        return _padded(plain, self.irrelevant) if self.irrelevant else _distribution(plain)

    def draw(self, seed: int, validation: bool, distribution: Distribution) -> Data:
        """A training set of `n` points."""
        train = distribution.sample(self.n, key_for(seed, Purpose.TRAIN))
        if self.augment.copies:
            train = replace(train, augmentation=self._augmentation(seed))
        if not validation:
            return train
        return replace(train, validation=self._held_out(seed, Purpose.VALIDATION, distribution))

    def splits(self) -> Splits:
        distribution = self.distribution()
        train = self.draw(self.seed, True, distribution)
        classes: list[int | str] = list(range(train.classes))
        return Splits(
            train,
            self._held_out(self.seed, Purpose.TEST, distribution),
            classes or None,
            distribution,
            (),
            self.irrelevant,
        )

    def without_answers(self) -> Splits:
        """Generated classes lose their labels, which become the groups to compare the clusters with."""
        splits = self.splits()
        if "unsupervised" not in self.tasks:
            return splits
        test = splits.test.without_answers() if splits.test else None
        return replace(splits, train=splits.train.without_answers(), test=test, classes=None, distribution=None)

    def _augmentation(self, seed: int) -> Augmentation:
        if (total := self.n * (1 + self.augment.copies)) > MOST_AUGMENTED:
            message = f"With its copies this is {total:,} points, and the limit is {MOST_AUGMENTED:,}."
            raise InvalidSettings(
                f"{message} Up to {MOST_AUGMENTED // self.n - 1} copies would fit.", "data", "augment", "copies"
            )
        if self.inputs == 1 and (self.augment.rotation or self.augment.reflection == "up_down"):
            setting = "rotation" if self.augment.rotation else "reflection"
            raise InvalidSettings("That needs two inputs, and this dataset has one.", "data", "augment", setting)
        return Augmentation(self.augment, key_for(seed, Purpose.AUGMENT), self.n, self.inputs or 0)

    def _held_out(self, seed: int, purpose: Purpose, distribution: Distribution) -> Data:
        return distribution.sample(self.held_out, key_for(seed, purpose))


@lru_cache(maxsize=128)  # one for each student in a hall
def _distribution(dataset: Generated) -> Distribution:
    return dataset.build()


@lru_cache(maxsize=16)  # These are up to ten times as large.
def _padded(dataset: Generated, irrelevant: int) -> Distribution:
    return Padded(_distribution(dataset), irrelevant)


def forget_distributions() -> None:
    """With many classes or inputs, those that are kept come to 200 MB."""
    _padded.cache_clear()
    _distribution.cache_clear()
