"""Sequential minimal optimization (Platt, 1998): the solver of the support vector machine.

It solves the dual problem of dual.py:

    maximise  y'β - epsilon * sum(|β|) - β'Kβ / 2,  with sum(β) = 0 and low <= β <= high.

Raising one β and lowering another by the same amount keeps the sum, and the best amount is the top of a parabola.
Each step raises the β with the largest gradient, and lowers the one that then gains most (Fan, Chen and Lin, 2005).
At the optimum, no β that can rise has a larger gradient than one that can fall: the KKT conditions.

Indices are unsigned in the inner loops, which spares each a test for a negative one.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.models.kernels import Kernel, kernel_row
from core.runtime.compiling import inner_jit, jit, scalar_jit, variable

LEAST_CURVATURE = 1e-12  # stands in for a curvature that is zero, or negative, as the tanh kernel's can be
SHRINK_EVERY = 32  # steps
SMALL_CACHE = 2**17  # numbers: so many fit in the processor's own cache
STEPS, OUTCOME, RISERS, FALLERS, SLOTS_TAKEN, SPARES = range(6)
RUNNING, SOLVED, GIVEN_UP = range(3)


class State(NamedTuple):
    """Of one problem for each pair of classes, or just one for values. From `rows` to `spares`, each array has the
    entries of every problem in turn: those of problem m are from starts[m] to starts[m + 1]."""

    kernel: Kernel
    epsilon: float
    tolerance: float
    x: Floats  # (rows, inputs)
    starts: Ints
    rows: Ints  # the row of `x` that each point is
    columns: Floats  # (inputs, points)
    diagonal: Floats  # of K
    low: Floats
    high: Floats
    beta: Floats
    residual: Floats  # y - Kβ
    up: Floats  # residual + this is the gradient when β rises; -inf if it cannot
    down: Floats  # the same when it falls; +inf if it cannot
    risers: Ints  # the active set, from which the next few steps choose: its points that can rise, in order
    fallers: Ints  # and those that can fall
    slot_of: Ints  # where in the cache a point's row of K is; -1 if it is not there
    point_in: Ints  # by slot
    was_spare: Ints  # 1 once a point has been among the spares
    spares: Ints  # points that have reached a bound, and whose rows may therefore never be needed again
    cache: Floats  # rows of K
    cache_starts: Ints  # by problem
    most_slots: int  # for each problem
    counters: Ints  # (problems, 6): at STEPS, OUTCOME and so on


@inner_jit
def optimize(state: State, m: int, until: int) -> bool:
    """Takes steps on problem m until there have been `until` in all. True if the optimum is reached."""
    beta, residual, up, down, diagonal = state.beta, state.residual, state.up, state.down, state.diagonal
    start, end, cache, counters = state.starts[m], state.starts[m + 1], state.cache, state.counters[m]
    risers, fallers, everyone = state.risers[start:end], state.fallers[start:end], residual[start:end]
    check_all = counters[STEPS] % SHRINK_EVERY == 0
    while True:
        if check_all:
            counters[RISERS], counters[FALLERS] = _shrink(residual, up, down, start, risers, fallers)

        # 1. Choose i, whose β will rise: the one with the largest gradient.
        i, largest = start, -np.inf
        for place in range(counters[RISERS]):
            p = np.uint64(risers[place])
            if residual[p] + up[p] > largest:
                i, largest = risers[place], residual[p] + up[p]
        if state.slot_of[i] < 0:
            _cache_row(state, m, i, variable(-1))
        row_i = state.cache_starts[m] + state.slot_of[i] * (end - start)

        # 2. Choose j, whose β will fall: the one with which the objective gains most.
        j, violation, best_gain, amount = start, 0.0, 0.0, 0.0
        for place in range(counters[FALLERS]):
            p = np.uint64(fallers[place])
            gap = max(largest - (residual[p] + down[p]), 0.0)
            curvature = max(diagonal[i] + diagonal[p] - 2 * cache[np.uint64(row_i - start) + p], LEAST_CURVATURE)
            violation = max(violation, gap)
            if gap * gap > best_gain * curvature:
                j, best_gain, amount = fallers[place], gap * gap / curvature, gap / curvature
        if violation < state.tolerance:
            if check_all:
                return True
            check_all = True
            continue
        if counters[STEPS] >= until:
            return False
        if state.slot_of[j] < 0:
            _cache_row(state, m, j, state.slot_of[i])
        row_j = state.cache_starts[m] + state.slot_of[j] * (end - start)

        # 3. Move both. Stop at a bound, or at zero, where the slope of |β| changes.
        if down[i] == np.inf:
            counters[FALLERS] = _insert(fallers, counters[FALLERS], i)
        if up[j] == -np.inf:
            counters[RISERS] = _insert(risers, counters[RISERS], j)
        ceiling, floor = 0.0 if beta[i] < 0 else state.high[i], 0.0 if beta[j] > 0 else state.low[j]
        amount = min(amount, ceiling - beta[i], beta[j] - floor)
        beta[i] = ceiling if amount == ceiling - beta[i] else beta[i] + amount
        beta[j] = floor if amount == beta[j] - floor else beta[j] - amount
        for moved in (i, j):
            up[moved], down[moved] = offsets(beta[moved], state.low[moved], state.high[moved], state.epsilon)
            if up[moved] != down[moved] and not state.was_spare[moved]:
                state.spares[start + counters[SPARES]], state.was_spare[moved] = moved, 1
                counters[SPARES] += 1

        # 4. Update the residuals, and so the gradients.
        for q in range(len(everyone)):
            everyone[q] -= amount * (cache[np.uint64(row_i + q)] - cache[np.uint64(row_j + q)])
        counters[STEPS] += 1
        check_all = counters[STEPS] % SHRINK_EVERY == 0


@jit
def optimize_each(state: State, first: int, until: int, between: int, budget: int) -> int:
    """`optimize` for each problem from `first` on. It breaks off when one reaches a multiple of `between` steps, or
    after `budget` steps in all. Returns the problem at which it did, or else the number of problems."""
    for m in range(first, len(state.counters)):
        if state.counters[m, OUTCOME] == RUNNING:
            steps = state.counters[m, STEPS]
            stop = min(until, steps + max(budget, 1), (steps // between + 1) * between)
            if optimize(state, m, stop):
                state.counters[m, OUTCOME] = SOLVED
            elif stop < until or (stop > steps and stop % between == 0):
                return m
            budget -= state.counters[m, STEPS] - steps
    return len(state.counters)


@scalar_jit
def offsets(beta: float, low: float, high: float, epsilon: float) -> tuple[float, float]:
    """One point's `up` and `down`."""
    up = -np.inf if beta >= high else -epsilon if beta >= 0 else epsilon
    down = np.inf if beta <= low else epsilon if beta <= 0 else -epsilon
    return up, down


@jit
def extreme_gradients(residual: Floats, up: Floats, down: Floats, start: int, end: int) -> tuple[float, float]:
    """The largest gradient of any β that can rise, and the smallest of any that can fall."""
    largest, smallest = -np.inf, np.inf
    for p in range(np.uint64(start), np.uint64(end)):
        largest, smallest = max(largest, residual[p] + up[p]), min(smallest, residual[p] + down[p])
    return largest, smallest


@inner_jit
def _shrink(residual: Floats, up: Floats, down: Floats, start: int, risers: Ints, fallers: Ints) -> tuple[int, int]:
    """Fills the active set, leaving out the points that no step could use just now. Returns its two lengths."""
    largest, smallest = extreme_gradients(residual, up, down, start, start + len(risers))
    rising = falling = 0
    for point in range(start, start + len(risers)):
        p = np.uint64(point)
        if (residual[p] + up[p] > smallest) | (residual[p] + down[p] < largest):
            risers[np.uint64(rising)] = fallers[np.uint64(falling)] = point
            rising += up[p] > -np.inf
            falling += down[p] < np.inf
    return rising, falling


@inner_jit
def _insert(points: Ints, count: int, point: int) -> int:
    """Adds a point to the first `count`, which are in order, unless it is among them. Returns the new count."""
    place, beyond = 0, count
    while place < beyond:
        middle = (place + beyond) // 2
        place, beyond = (middle + 1, beyond) if points[middle] < point else (place, middle)
    if place < count and points[place] == point:
        return count
    for later in range(count, place, -1):
        points[np.uint64(later)] = points[np.uint64(later - 1)]
    points[place] = point
    return count + 1


@inner_jit
def _cache_row(state: State, m: int, point: int, in_use: int) -> None:
    """Computes a row of K. Fresh memory takes as long to write as the row takes to compute, so it goes over the row
    of a spare point if there is one. Else it goes in the next slot, which in a full cache is the oldest."""
    start, size, counters, slot = state.starts[m], state.starts[m + 1] - state.starts[m], state.counters[m], in_use
    while slot == in_use:
        if counters[SPARES] and counters[SLOTS_TAKEN] * size > SMALL_CACHE:
            counters[SPARES] -= 1
            spare = state.spares[start + counters[SPARES]]
            if state.slot_of[spare] >= 0 and state.up[spare] != state.down[spare]:
                slot = state.slot_of[spare]
        else:
            slot = counters[SLOTS_TAKEN] % min(size, state.most_slots)
            counters[SLOTS_TAKEN] += 1
    if state.point_in[start + slot] >= 0:
        state.slot_of[state.point_in[start + slot]] = -1
    state.point_in[start + slot], state.slot_of[point] = point, slot
    row = state.cache_starts[m] + slot * size
    kernel_row(state.kernel, state.x[state.rows[point]], state.columns, start, state.cache[row : row + size])
