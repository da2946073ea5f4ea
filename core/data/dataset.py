"""What every dataset offers: its splits and, if it is generated, its distribution."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import ClassVar

import numpy as np

from core.arrays import Floats
from core.data.distributions import Distribution
from core.data.sample import Data
from core.randomness import Purpose, key_for
from core.spec import Spec, Task, Whole, seed_setting, setting

MOST_POINTS = 10_000
FEWEST_HELD_OUT = 200

Edges = tuple[float, float]


@dataclass(frozen=True)
class Splits:
    train: Data  # carries the validation split too
    test: Data | None
    classes: list[int | str] | None
    distribution: Distribution | None
    warnings: tuple[str, ...] = ()

    @property
    def validation(self) -> Data | None:
        return self.train.validation

    @property
    def points(self) -> Floats:
        return np.concatenate([split.x for split in (self.train, self.validation, self.test) if split])


class Dataset(Spec):
    tasks: ClassVar[tuple[Task, ...]]
    inputs: ClassVar[int | None]

    @abstractmethod
    def splits(self) -> Splits: ...

    @abstractmethod
    def edges(self, splits: Splits) -> list[Edges]:
        """For each input, a range to plot that holds every point."""


class Generated(Dataset):
    """A dataset drawn from a distribution that we know."""

    n: Whole = setting(
        250,
        "Points",
        "How many training points to draw.",
        within=(1, MOST_POINTS),
        slider=(10, 2000),
        log=True,
        primary=True,
    )
    seed: Whole = seed_setting("Another seed gives another draw.")

    @abstractmethod
    def build(self) -> Distribution: ...

    def distribution(self) -> Distribution:
        """Kept for a while, since its probes take some milliseconds and stay as a model's settings change."""
        return _distribution(self.model_copy(update={"n": 1, "seed": 0}))

    def draw(self, seed: int, validation: bool, distribution: Distribution) -> Data:
        """A training set of `n` points."""
        train = distribution.sample(self.n, key_for(seed, Purpose.TRAIN))
        if not validation:
            return train
        return replace(train, validation=self._held_out(seed, Purpose.VALIDATION, distribution))

    def splits(self) -> Splits:
        distribution = self.distribution()
        train = self.draw(self.seed, True, distribution)
        classes: list[int | str] = list(range(train.classes))
        return Splits(train, self._held_out(self.seed, Purpose.TEST, distribution), classes or None, distribution)

    def _held_out(self, seed: int, purpose: Purpose, distribution: Distribution) -> Data:
        return distribution.sample(max(self.n, FEWEST_HELD_OUT), key_for(seed, purpose))


@lru_cache(maxsize=32)
def _distribution(dataset: Generated) -> Distribution:
    return dataset.build()
