"""The baseline: a model that ignores the inputs. A model whose error is no lower has learned nothing of use."""

import numpy as np

from core.data.distributions import Distribution
from core.data.sample import Data


def baseline_prediction(train: Data) -> float:
    """The index of the most common class in `train`, or its mean value."""
    labelled = train.labelled
    y, weights = train.y[labelled], train.weights[labelled]
    return int(np.bincount(y, weights).argmax()) if train.classes else float(np.average(y, weights=weights))


def baseline_error(prediction: float, test: Data) -> float:
    return float(np.mean(test.y != prediction if test.classes else (test.y - prediction) ** 2))


def true_baseline_error(prediction: float, distribution: Distribution) -> float:
    return distribution.true_error(np.full(len(distribution.probes.x), prediction))
