"""The training sets of a study's replicates, and the points on which their models are judged."""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.data.dataset import Dataset, Generated, Splits
from core.data.distributions import Distribution
from core.data.sample import Data
from core.randomness import Purpose, bootstrap, key_for, subkey
from core.spec import Refusal


class Draws(ABC):
    """Replicate i depends only on the seed and on i."""

    splits: Splits
    x: Floats  # (points, inputs): where models are judged
    truth: Floats  # (outputs, points): P(y | x) or f(x); on the user's points, their own answers
    distribution: Distribution | None = None

    def __init__(self, splits: Splits, seed: int) -> None:
        self.splits = splits
        self._data_key, self._learner_key = key_for(seed, Purpose.REPLICATE), key_for(seed, Purpose.LEARNER)

    @staticmethod
    def of(dataset: Dataset, seed: int, validation: bool) -> "Draws":
        return Fresh(dataset, seed, validation) if isinstance(dataset, Generated) else Resampled(dataset.splits(), seed)

    @abstractmethod
    def data(self, index: int) -> Data: ...

    def judged(self, data: Data) -> Floats | None:
        """1 at the points that may judge a model trained on `data`, else 0. None if all may."""
        return None

    def learner_seed(self, index: int) -> int:
        return subkey(self._learner_key, index)


class Fresh(Draws):
    """New points from the distribution every time, judged over the whole of it."""

    distribution: Distribution

    def __init__(self, dataset: Generated, seed: int, validation: bool) -> None:
        super().__init__(dataset.splits(), seed)
        self.distribution, self._draw, self._validation = dataset.distribution(), dataset.draw, validation
        self.x, self.truth = self.distribution.probes.x, self.distribution.probes.truth

    def data(self, index: int) -> Data:
        return self._draw(subkey(self._data_key, index), self._validation, self.distribution)


class Resampled(Draws):
    """Bootstrap samples of the user's points, judged on the test points, or else on the rows that each left out."""

    def __init__(self, splits: Splits, seed: int) -> None:
        super().__init__(splits, seed)
        (self._labelled,) = splits.train.labelled.nonzero()
        judges = splits.test or replace(splits.train.take(self._labelled), validation=None)
        if splits.train.task != "unsupervised" and not splits.test and len(judges) < 2:
            raise Refusal("A resample of one point never leaves it out. Add points, or give `test`.", "data", "x")
        self.x = judges.x
        self.truth = (
            (judges.y == np.arange(judges.classes)[:, None]).astype(float) if judges.classes else judges.y[None]
        )

    def data(self, index: int) -> Data:
        train = self.splits.train
        weights = counts = bootstrap(subkey(self._data_key, index), len(self._labelled))
        if len(counts) < len(train):
            weights = np.ones(len(train))
            weights[self._labelled] = counts
        return train.weighted(weights)

    def judged(self, data: Data) -> Floats | None:
        return None if self.splits.test else 1.0 * (data.weights[self._labelled] == 0)
