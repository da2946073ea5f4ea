"""Trials: a training set, and a way to measure the error on points that are not in it.

Every model that advice compares gets the same trials, so that the luck of a draw cancels out of the difference.
"""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from core.data.dataset import Generated, Splits
from core.data.points import interleaved
from core.data.sample import Data, Shape
from core.evaluation.diagnosis import Baselines, guessing_error
from core.models.contract import Model
from core.models.fitted import Fitted, Status
from core.randomness import Purpose, key_for, permutation
from core.studies.cross_validation import dealt
from core.studies.draws import Fresh
from core.studies.scoring import losses

FEWEST_PROBES = 2048  # The first of a distribution's probes are evenly spread by themselves.
PROBE_SECONDS = 4e-4
FOLDS = 10


class Outcome(NamedTuple):
    error: float
    train_error: float
    status: Status


class Trials(ABC):
    shape: Shape  # of the smallest training set
    points: int  # on how many a model is judged
    most: int  # how many trials there are whose errors are measured on different points
    baselines: Baselines

    @abstractmethod
    def fit(self, model: Model, index: int) -> tuple[Fitted, Data]: ...

    @abstractmethod
    def error(self, fitted: Fitted, index: int) -> float: ...

    def run(self, model: Model, index: int) -> Outcome:
        fitted, data = self.fit(model, index)
        return Outcome(self.error(fitted, index), error_on(fitted, data.usable()), fitted.status)

    def seconds(self, model: Model) -> float:
        """A forecast for one trial."""
        cost = model.cost(self.shape)
        return 2e-4 + cost.fit + (self.points + self.shape.rows) * cost.point


def error_on(fitted: Fitted, data: Data) -> float:
    return float(losses(fitted.scores(data.x), data.y).mean())


class FreshDraws(Trials):
    """New training points each time, judged against the truth. If predicting is most of `model`'s work, they are
    judged on only some of the probes."""

    most = 50

    def __init__(self, dataset: Generated, seed: int, model: Model) -> None:
        self._draws = draws = Fresh(dataset, seed, validation=True)
        self._data = lru_cache(4)(draws.data)
        cost = model.cost(draws.shape)
        quick = len(draws.x) * cost.point < max(PROBE_SECONDS, cost.fit / 4)
        self.points = len(draws.x) if quick else FEWEST_PROBES
        self._x, self._truth = draws.x[: self.points], draws.truth[:, : self.points]
        self.shape, self.baselines = draws.shape, Baselines.known(draws.distribution, bool(draws.shape.classes))

    def fit(self, model: Model, index: int) -> tuple[Fitted, Data]:
        data = self._data(index) if model.needs_validation else replace(self._data(index), validation=None)
        return model.fit(data, self._draws.learner_seed(index)), data

    def error(self, fitted: Fitted, index: int) -> float:
        """The Bayes error, plus the mean of what the model adds to it."""
        predicted, truth = fitted.predict(self._x), self._truth
        if self.baselines.classifying:
            excess = truth.max(axis=0) - truth[predicted, np.arange(len(predicted))]
        else:
            excess = (predicted - truth[0]) ** 2
        return self._draws.distribution.bayes_error + float(excess.mean())


class Folds(Trials):
    """Cross-validation on the user's training and validation rows. After the last fold the rows are dealt anew.

    With `halved`, a model trains on only half of the other folds' rows."""

    def __init__(self, splits: Splits, seed: int, halved: bool = False) -> None:
        self.data, self._seed, self._halved = _pooled(splits), seed, halved
        self.most = min(FOLDS, int(self.data.labelled.sum()))
        self._deal = cache(lambda deal, data=self.data, folds=self.most: dealt(data, folds, seed + deal))
        self._validation_share = 1 - len(splits.train) / len(self.data)
        self.points = len(self._deal(0)[0])  # No fold is larger than the first.
        self.shape = self._train(0, False).shape._replace(has_validation=splits.validation is not None)
        guesses = [guessing_error(self._train(i, False), self._test(i)) for i in range(self.most)]
        self.baselines = Baselines(bool(splits.classes), float(np.mean(guesses)))

    def _test(self, index: int) -> Data:
        return self.data.take(self._deal(index // self.most)[index % self.most])

    def _train(self, index: int, validation: bool) -> Data:
        train = self.data.take(np.flatnonzero(~np.isin(self.data.rows, self._test(index).rows)))
        if self._halved:
            train = self._split(train, 0.5, index)[0]
        if validation and self._validation_share and train.labelled.sum() > 1:
            train, held_out = self._split(train, self._validation_share, index)
            train = replace(train, validation=held_out)
        return train

    def _split(self, data: Data, share: float, index: int) -> tuple[Data, Data]:
        """Sets aside a share of the labelled rows, with the classes in proportion. One row at least is left."""
        order = permutation(key_for(self._seed, Purpose.SPLIT, index), len(data))
        order = interleaved(data, order[data.labelled[order]])
        aside = order[max(1, min(len(order) - 1, round((1 - share) * len(order)))) :]
        return data.take(np.setdiff1d(np.arange(len(data)), aside)), data.take(aside)

    def fit(self, model: Model, index: int) -> tuple[Fitted, Data]:
        data = self._train(index, model.needs_validation)
        return model.fit(data, self._seed), data

    def error(self, fitted: Fitted, index: int) -> float:
        return error_on(fitted, self._test(index))


def _pooled(splits: Splits) -> Data:
    train, validation = splits.train, splits.validation
    if validation is None:
        return train
    both = (train, validation)
    pooled = replace(
        train,
        x=np.concatenate([part.x for part in both]),
        y=np.concatenate([part.y for part in both]),
        weights=np.concatenate([part.weights for part in both]),
        rows=np.concatenate([part.rows for part in both]),
        validation=None,
    )
    return pooled.take(np.argsort(pooled.rows))
