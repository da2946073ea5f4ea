"""One optimizer's path down a surface, with all that it knew at each point.

Every rule's step has the same form:   next point = point - step_size * direction,   axis by axis.
The direction is the gradient, or the momentum of a rule that keeps one.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.checks import check_floats, check_int
from core.gradient.optimizers import (
    ADAM,
    MOMENTUM,
    SGD,
    Optimizer,
    OptimizerState,
    Rule,
    half_life_setting,
    rate_setting,
    update,
)
from core.gradient.training import BLOWN_UP, WORSENED
from core.labs.loss_functions import LossFunction, draw_batch, loss_and_gradient, mean_over
from core.labs.surfaces import Landscape, Place
from core.randomness import Purpose, key_for, subkey
from core.runtime.cancellation import pause, per_slice
from core.runtime.compiling import inlined, jit
from core.spec import LARGEST_INPUT, Int, Real, setting


class Racer(Optimizer, title="Optimizer"):
    learning_rate: Real = rate_setting(0.03, fine=True)
    half_life: Int = half_life_setting("steps")
    batch_size: Int | None = setting(
        None,
        "Batch size",
        "How many points, drawn at random, each step looks at. Fewer make cheaper, noisier steps.",
        within=(1, 1_000_000),
        slider=(1, 200),
        log=True,
        null="All",
        primary=True,
    )

    def rates(self, steps: int) -> Floats:
        """The learning rate at each point of a path, the last included."""
        if self.schedule == "cosine":
            return self.learning_rate * np.append(self.factors(steps), 0.0)
        return self.learning_rate * self.factors(steps + 1)


@dataclass(frozen=True)
class Path:
    """Each array has a row for each point, about the step that leaves it or, at the end, would."""

    points: Floats
    loss: Floats  # over all the examples
    gradient: Floats  # over the batch
    momentum: Floats | None
    step_size: Floats
    diverged: bool


class Batches(NamedTuple):
    """What is needed to draw each step's minibatch."""

    order: Ints  # of the examples
    batch: Floats  # a workspace for one; empty if every example is used
    key: int

    @classmethod
    def of(cls, rows: int, batch_size: int | None, seed: int) -> "Batches":
        size = batch_size if batch_size and batch_size < rows else 0
        return cls(np.arange(rows), np.empty((3, size)), key_for(seed, Purpose.SHUFFLE))


@inlined
def take_step(
    function: LossFunction, rule: Rule, state: OptimizerState, batches: Batches, gradient: Floats, rate: float
) -> float:
    """One update. Returns the loss before it, on the examples that it looked at, and leaves its `gradient`."""
    a, b = state.weights[0], state.weights[1]
    if batches.batch.size:
        draw_batch(function.examples, batches.order, subkey(batches.key, state.count[0]), batches.batch)
        loss, gradient[0], gradient[1] = mean_over(batches.batch, function.kind, a, b)
    else:
        loss, gradient[0], gradient[1] = loss_and_gradient(function, a, b)
    update(rule, state, gradient, rate)
    return loss


@jit
def _record_steps(
    function: LossFunction, rule: Rule, state: OptimizerState, batches: Batches, rates: Floats, record: Floats,
    losses: Floats,
) -> None:  # fmt: skip
    """Goes on to the end of `rates`. Notes each point, and the gradient, mu and nu of the step that leaves it."""
    points, gradients, mu, nu, gradient = record[0], record[1], record[2], record[3], np.empty(2)
    for step in range(state.count[0], len(rates)):
        a, b = points[step, 0], points[step, 1] = state.weights[0], state.weights[1]
        batch_loss = take_step(function, rule, state, batches, gradient, rates[step])
        losses[step] = loss_and_gradient(function, a, b)[0] if batches.batch.size else batch_loss
        for i in range(2):
            gradients[step, i], mu[step, i], nu[step, i] = gradient[i], state.mu[i], state.nu[i]


def descend(landscape: Landscape, optimizer: Racer, start: Place, steps: int, seed: int = 0) -> Path:
    """A path that blows up ends there. With the same seed and batch size, all optimizers see the same batches."""
    check_floats("start", start, (2,), LARGEST_INPUT)
    steps = check_int("steps", steps)
    function, rule, rates = landscape.function, optimizer.rule, optimizer.rates(steps)
    state, batches = (
        OptimizerState.at(np.array(start, np.float64)),
        Batches.of(function.rows, optimizer.batch_size, seed),
    )
    baseline = function.losses(np.array([start, landscape.start], np.float64)).max()
    record, losses = np.empty((4, steps + 1, 2)), np.empty(steps + 1)
    stride, count = per_slice(2 * function.seconds), 0
    while count <= steps and (losses[max(0, count - stride) : count] <= BLOWN_UP * baseline).all():
        pause()
        _record_steps(function, rule, state, batches, rates[: count + stride], record, losses)
        count = min(count + stride, steps + 1)

    (blown,) = np.nonzero(~(losses[:count] <= BLOWN_UP * baseline))
    if len(blown):  # The first such point is shown, unless it has overflowed.
        count = blown[0] + bool((np.abs(record[:, blown[0]]) < 1e300).all() and losses[blown[0]] < 1e300)
    points, gradient, mu, nu = record[:, :count]
    momentum, step_size = _momentum_and_step_size(rule, mu, nu, rates[:count, None])
    diverged = bool(len(blown) or losses[count - 1] > WORSENED * baseline)
    return Path(points, losses[:count], gradient, momentum, step_size, diverged)


def _momentum_and_step_size(rule: Rule, mu: Floats, nu: Floats, rates: Floats) -> tuple[Floats | None, Floats]:
    """The rule's momentum, if it has one, and its step sizes. Adam's are bias-corrected."""
    if rule.kind == ADAM:
        count = np.arange(1, len(rates) + 1)[:, None]
        mu, nu = mu / (1 - rule.b1**count), nu / (1 - rule.b2**count)
    sizes = rates.repeat(2, axis=1) if rule.kind in (SGD, MOMENTUM) else rates / (np.sqrt(nu) + rule.epsilon)
    return mu if rule.kind in (MOMENTUM, ADAM) else None, sizes
