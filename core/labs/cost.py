"""What three ways of learning cost as the data grows, by the clock.

One update of stochastic gradient descent reads only its batch. The normal equation reads every point. A kernel
SVM compares every point with every support vector, and on noisy data those grow in number with the points.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.data import Moons
from core.gradient.optimizers import Optimizer, OptimizerState, Rule
from core.labs.loss_functions import LossFunction
from core.labs.trajectories import Batches, take_step
from core.labs.two_weights import TwoWeights
from core.models.svm.model import SVM
from core.runtime.cancellation import pause
from core.runtime.compiling import jit

BATCH_SIZE = 10
UPDATES = 2000  # at a time, since one is too quick for the clock
PATIENCE = 0.02  # seconds, after which a measurement is not repeated


@dataclass(frozen=True)
class Timing:
    seconds: float


@dataclass(frozen=True)
class Costs:
    n: int
    sgd_update: Timing
    """One update of a two-weight least-squares model, on a batch of 10."""
    normal_equation: Timing
    """The whole fit of the same model."""
    kernel_svm: Timing
    """The whole fit of an RBF machine with c = 1 and gamma = 1."""


@jit
def _updates(function: LossFunction, rule: Rule, state: OptimizerState, batches: Batches, count: int) -> None:
    gradient = np.empty(2)
    for _ in range(count):
        take_step(function, rule, state, batches, gradient, 0.01)


def _quickest(work: Callable[[], object]) -> float:
    """Whatever else the machine is doing can only add time, so the least of several is the truest."""
    work()  # The first run finds the caches cold.
    times: list[float] = []
    while len(times) < 2 or sum(times) < PATIENCE:
        pause()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def costs(n: int, seed: int = 0) -> Costs:
    """On `n` points of the noisy moons."""
    moons = Moons(n=n)
    data = moons.draw(seed, False, moons.distribution())
    model, rule = TwoWeights.of(data, logistic=False), Optimizer(optimizer="sgd").rule
    state, batches = OptimizerState.at(np.zeros(2)), Batches.of(n, BATCH_SIZE, seed)
    return Costs(
        n,
        Timing(_quickest(lambda: _updates(model.function, rule, state, batches, UPDATES)) / UPDATES),
        Timing(_quickest(model.optimum)),
        Timing(_quickest(lambda: SVM().fit(data))),
    )
