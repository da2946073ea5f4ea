"""Sequential minimal optimization (Platt, 1998): the solver of the support vector machine.

It solves the dual problem of dual.py:

    maximise  y'β - epsilon * sum(|β|) - β'Kβ / 2,  with sum(β) = 0 and low <= β <= high.

Raising one β and lowering another by the same amount keeps the sum, and the best amount is the top of a parabola.
Each step raises the β with the largest gradient, and lowers the one that then gains most (Fan, Chen and Lin, 2005).
At the optimum, no β that can rise has a larger gradient than one that can fall: the KKT conditions.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.models.kernels import Kernel, kernel_diagonal, kernel_row
from core.runtime.compiling import inlined, jit, variable

LEAST_CURVATURE = 1e-12  # stands in for a curvature that is zero, or negative, as the tanh kernel's can be
SHRINK_EVERY = 32
STEPS, ACTIVE, NEXT_SLOT = range(3)


class State(NamedTuple):
    kernel: Kernel
    x: Floats  # (points, inputs)
    columns: Floats  # (inputs, points)
    diagonal: Floats  # of K
    epsilon: float
    tolerance: float
    low: Floats
    high: Floats
    beta: Floats
    residual: Floats  # y - Kβ
    up: Floats  # residual + this is the gradient when β rises; -inf if it cannot
    down: Floats  # the same when it falls; +inf if it cannot
    active: Ints  # the active set: the points that the next few steps choose from
    cache: Floats  # (slots, points): rows of K
    slot_of: Ints  # by point; -1 if its row is not cached
    point_in: Ints  # by slot
    counters: Ints  # at STEPS, ACTIVE and NEXT_SLOT


@jit
def optimize(state: State, until: int) -> bool:
    """Takes steps until there have been `until` in all. True if the optimum is reached."""
    beta, residual, up, down, diagonal = (state.beta, state.residual, state.up, state.down, state.diagonal)
    active, cache, slot_of, counters = state.active, state.cache, state.slot_of, state.counters
    check_all = counters[STEPS] % SHRINK_EVERY == 0
    while True:
        if check_all:
            counters[ACTIVE] = _shrink(residual, up, down, active)

        # 1. Choose i, whose β will rise: the one with the largest gradient.
        i, largest = 0, -np.inf
        for place in range(counters[ACTIVE]):
            p = np.uint64(active[place])
            if residual[p] + up[p] > largest:
                i, largest = active[place], residual[p] + up[p]
        if slot_of[i] < 0:
            _cache_row(state, i, variable(-1))
        row_i = np.uint64(slot_of[i])

        # 2. Choose j, whose β will fall: the one with which the objective gains most.
        j, violation, best_gain, amount = 0, 0.0, 0.0, 0.0
        for place in range(counters[ACTIVE]):
            p = np.uint64(active[place])
            gap = max(largest - (residual[p] + down[p]), 0.0)
            curvature = max(diagonal[i] + diagonal[p] - 2 * cache[row_i, p], LEAST_CURVATURE)
            violation = max(violation, gap)
            if gap * gap > best_gain * curvature:
                j, best_gain, amount = active[place], gap * gap / curvature, gap / curvature
        if violation < state.tolerance:
            if check_all:
                return True
            check_all = True
            continue
        if counters[STEPS] >= until:
            return False

        # 3. Move both. Stop at a bound, or at zero, where the slope of |β| changes.
        ceiling, floor = 0.0 if beta[i] < 0 else state.high[i], 0.0 if beta[j] > 0 else state.low[j]
        amount = min(amount, ceiling - beta[i], beta[j] - floor)
        beta[i] = ceiling if amount == ceiling - beta[i] else beta[i] + amount
        beta[j] = floor if amount == beta[j] - floor else beta[j] - amount
        up[i], down[i] = _offsets(beta[i], state.low[i], state.high[i], state.epsilon)
        up[j], down[j] = _offsets(beta[j], state.low[j], state.high[j], state.epsilon)

        # 4. Update the residuals, and so the gradients.
        if slot_of[j] < 0:
            _cache_row(state, j, slot_of[i])
        row_j = np.uint64(slot_of[j])
        for q in range(len(residual)):
            residual[q] -= amount * (cache[row_i, q] - cache[row_j, q])
        counters[STEPS] += 1
        check_all = counters[STEPS] % SHRINK_EVERY == 0


@jit
def intercept(state: State) -> float:
    """A point whose β is free to go both ways lies exactly on the margin, or on the edge of the tube."""
    total, free = 0.0, 0
    for i in range(len(state.beta)):
        if state.up[i] == state.down[i]:
            total, free = total + state.residual[i] + state.up[i], free + 1
    largest, smallest = extreme_gradients(state.residual, state.up, state.down)
    return total / free if free else (largest + smallest) / 2


@jit
def initial_state(
    kernel: Kernel, x: Floats, y: Floats, low: Floats, high: Floats, epsilon: float, tolerance: float, cache: Floats
) -> State:
    n = len(x)
    state = State(
        kernel=kernel,
        x=x,
        columns=x.T.copy(),
        diagonal=kernel_diagonal(kernel, x),
        epsilon=epsilon,
        tolerance=tolerance,
        low=low,
        high=high,
        beta=np.zeros(n),
        residual=y.copy(),
        up=np.empty(n),
        down=np.empty(n),
        active=np.empty(n, np.int64),
        cache=cache,
        slot_of=np.full(n, -1),
        point_in=np.full(len(cache), -1),
        counters=np.zeros(3, np.int64),
    )
    for i in range(n):
        state.up[i], state.down[i] = _offsets(0.0, low[i], high[i], epsilon)
    return state


@inlined
def _offsets(beta: float, low: float, high: float, epsilon: float) -> tuple[float, float]:
    """One point's `up` and `down`."""
    up = -np.inf if beta >= high else -epsilon if beta >= 0 else epsilon
    down = np.inf if beta <= low else epsilon if beta <= 0 else -epsilon
    return up, down


@jit
def _cache_row(state: State, point: int, in_use: int) -> None:
    """Computes a row of K, over the oldest in the cache."""
    slot = state.counters[NEXT_SLOT]
    if slot == in_use:
        slot = (slot + 1) % len(state.cache)
    state.counters[NEXT_SLOT] = (slot + 1) % len(state.cache)
    if state.point_in[slot] >= 0:
        state.slot_of[state.point_in[slot]] = -1
    state.point_in[slot], state.slot_of[point] = point, slot
    kernel_row(state.kernel, state.x[point], state.columns, state.cache[slot])


@jit
def extreme_gradients(residual: Floats, up: Floats, down: Floats) -> tuple[float, float]:
    """The largest gradient of any β that can rise, and the smallest of any that can fall."""
    largest, smallest = -np.inf, np.inf
    for i in range(len(residual)):
        largest, smallest = max(largest, residual[i] + up[i]), min(smallest, residual[i] + down[i])
    return largest, smallest


@jit
def _shrink(residual: Floats, up: Floats, down: Floats, active: Ints) -> int:
    """Fills `active`, leaving out the points that no step could use just now. Returns how many are left in."""
    largest, smallest = extreme_gradients(residual, up, down)
    count = 0
    for i in range(len(residual)):
        active[count] = i
        count += (residual[i] + up[i] > smallest) | (residual[i] + down[i] < largest)
    return count
