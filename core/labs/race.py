"""One optimizer's walk down a surface, with all that it knew at each point.

Every rule's step has the same form:   next point = point - step_size * direction,   axis by axis.
The direction is the gradient, or the momentum of a rule that keeps one.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.checks import check_floats, check_int
from core.gradient.optimizers import ADAM, MOMENTUM, SGD, Optimizer, Rule, half_life_setting, rate_setting, update
from core.gradient.training import BLOWN_UP, WORSENED
from core.labs.surfaces import Landscape, Place
from core.labs.terrain import Terrain, draw_batch, mean_over, slope_at
from core.randomness import Purpose, key_for, subkey
from core.runtime.cancellation import pause, per_slice
from core.runtime.compiling import jit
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


class Walker(NamedTuple):
    state: Floats  # rows: the weights, their gradient, the rule's velocity and squares
    order: Ints  # of the examples
    batch: Floats  # room for a minibatch; none if every example is used
    key: int

    @classmethod
    def at(cls, start: Place, rows: int, batch_size: int | None, seed: int) -> "Walker":
        state, size = np.zeros((4, 2)), batch_size if batch_size and batch_size < rows else 0
        state[0] = start
        return cls(state, np.arange(rows), np.empty((3, size)), key_for(seed, Purpose.SHUFFLE))


@jit
def take_step(terrain: Terrain, rule: Rule, walker: Walker, rate: float, done: int) -> float:
    """One update, after `done` others. Returns the loss before it, on the examples that it looked at."""
    weights, gradient = walker.state[0], walker.state[1]
    if walker.batch.size:
        draw_batch(terrain.examples, walker.order, subkey(walker.key, done), walker.batch)
        loss, gradient[0], gradient[1] = mean_over(walker.batch, terrain.kind, weights[0], weights[1])
    else:
        loss, gradient[0], gradient[1] = slope_at(terrain, weights[0], weights[1])
    update(rule, weights, gradient, walker.state[2], walker.state[3], rate, done + 1)
    return loss


@jit
def _walk(
    terrain: Terrain, rule: Rule, walker: Walker, rates: Floats, trail: Floats, losses: Floats, first: int
) -> None:
    """Notes each point from `first` on, and the walker's gradient and memory as it leaves that point."""
    state = walker.state
    for step in range(first, len(rates)):
        a, b = state[0, 0], state[0, 1]
        seen = take_step(terrain, rule, walker, rates[step], step)
        losses[step] = slope_at(terrain, a, b)[0] if walker.batch.size else seen
        trail[0, step, 0], trail[0, step, 1] = a, b
        for row in range(1, 4):
            trail[row, step, 0], trail[row, step, 1] = state[row, 0], state[row, 1]


def descend(landscape: Landscape, racer: Racer, start: Place, steps: int, seed: int = 0) -> Path:
    """A path that blows up ends there. With the same seed and batch size, all racers see the same batches."""
    check_floats("start", start, (2,), LARGEST_INPUT)
    steps = check_int("steps", steps)
    terrain, rule, rates = landscape.terrain, racer.rule, racer.rates(steps)
    walker = Walker.at(start, terrain.rows, racer.batch_size, seed)
    usual = terrain.losses(np.array([start, landscape.start], np.float64)).max()
    trail, losses = np.empty((4, steps + 1, 2)), np.empty(steps + 1)
    stride, count = per_slice(2 * terrain.seconds), 0
    while count <= steps and (losses[max(0, count - stride) : count] <= BLOWN_UP * usual).all():
        pause()
        _walk(terrain, rule, walker, rates[: count + stride], trail, losses, count)
        count = min(count + stride, steps + 1)

    (blown,) = np.nonzero(~(losses[:count] <= BLOWN_UP * usual))
    if len(blown):  # The first such point is shown, unless it has overflowed.
        count = blown[0] + bool((np.abs(trail[:, blown[0]]) < 1e300).all() and losses[blown[0]] < 1e300)
    points, gradient, velocity, squares = trail[:, :count]
    momentum, step_size = _memory(rule, velocity, squares, rates[:count, None])
    diverged = bool(len(blown) or losses[count - 1] > WORSENED * usual)
    return Path(points, losses[:count], gradient, momentum, step_size, diverged)


def _memory(rule: Rule, velocity: Floats, squares: Floats, rates: Floats) -> tuple[Floats | None, Floats]:
    """The rule's momentum, if it has one, and its step sizes."""
    if rule.kind == ADAM:
        count = np.arange(1, len(rates) + 1)[:, None]
        velocity, squares = velocity / (1 - rule.velocity_decay**count), squares / (1 - rule.squares_decay**count)
    sizes = rates.repeat(2, axis=1) if rule.kind in (SGD, MOMENTUM) else rates / (np.sqrt(squares) + rule.epsilon)
    return velocity if rule.kind in (MOMENTUM, ADAM) else None, sizes
