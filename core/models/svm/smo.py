"""Sequential minimal optimization (Platt, 1998): the solver of the support vector machine.

It maximises  y'β - epsilon * (sum of |β|) - β'Kβ / 2  with sum(β) = 0 and each β between its bounds.
Raising one β and lowering another by the same amount keeps the sum, and the best amount is the top of a
parabola. Each step raises the β with the steepest slope, and lowers the one that then gains most
(Fan, Chen and Lin, 2005). At the optimum no β that can rise has a steeper slope than one that can fall.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.data.kernels import Kernel, compare, to_itself
from core.runtime.compiling import inlined, jit, variable

FLATTEST = 1e-12  # stands in for a curvature that is zero, or negative, as the tanh kernel's can be
SHORTLIST_EVERY = 32
STEPS, SHORTLISTED, NEXT_SLOT = range(3)


class Dual(NamedTuple):
    kernel: Kernel
    x: Floats  # (points, inputs)
    columns: Floats  # (inputs, points)
    diagonal: Floats
    epsilon: float
    tolerance: float
    low: Floats
    high: Floats
    beta: Floats
    residual: Floats  # y - Kβ
    rising: Floats  # residual + this is the slope when β rises; -inf if it cannot
    falling: Floats  # the same when it falls; +inf if it cannot
    shortlist: Ints  # the points worth looking at in the next few steps
    cache: Floats  # (slots, points): rows of K
    slot_of: Ints  # by point; -1 if its row is not cached
    point_in: Ints  # by slot
    counters: Ints


@jit
def start(
    kernel: Kernel, x: Floats, y: Floats, low: Floats, high: Floats, epsilon: float, tolerance: float, cache: Floats
) -> Dual:
    n = len(x)
    dual = Dual(
        kernel,
        x,
        x.T.copy(),
        to_itself(kernel, x),
        epsilon,
        tolerance,
        low,
        high,
        np.zeros(n),
        y.copy(),
        np.empty(n),
        np.empty(n),
        np.empty(n, np.int64),
        cache,
        np.full(n, -1),
        np.full(len(cache), -1),
        np.zeros(3, np.int64),
    )
    for i in range(n):
        dual.rising[i], dual.falling[i] = _shifts(0.0, low[i], high[i], epsilon)
    return dual


@inlined
def _shifts(beta: float, low: float, high: float, epsilon: float) -> tuple[float, float]:
    rising = -np.inf if beta >= high else -epsilon if beta >= 0 else epsilon
    falling = np.inf if beta <= low else epsilon if beta <= 0 else -epsilon
    return rising, falling


@jit
def _load(dual: Dual, point: int, in_use: int) -> None:
    """Computes a row of K, over the oldest in the cache."""
    slot = dual.counters[NEXT_SLOT]
    if slot == in_use:
        slot = (slot + 1) % len(dual.cache)
    dual.counters[NEXT_SLOT] = (slot + 1) % len(dual.cache)
    if dual.point_in[slot] >= 0:
        dual.slot_of[dual.point_in[slot]] = -1
    dual.point_in[slot], dual.slot_of[point] = point, slot
    compare(dual.kernel, dual.x[point], dual.columns, dual.cache[slot])


@jit
def extremes(residual: Floats, rising: Floats, falling: Floats) -> tuple[float, float]:
    """The steepest slope of any β that can rise, and the gentlest of any that can fall."""
    top, bottom = -np.inf, np.inf
    for i in range(len(residual)):
        top, bottom = max(top, residual[i] + rising[i]), min(bottom, residual[i] + falling[i])
    return top, bottom


@jit
def _make_shortlist(residual: Floats, rising: Floats, falling: Floats, shortlist: Ints) -> int:
    """Leaves out the points that no step could use just now: near the end, nearly all of them."""
    top, bottom = extremes(residual, rising, falling)
    count = 0
    for i in range(len(residual)):
        shortlist[count] = i
        count += (residual[i] + rising[i] > bottom) | (residual[i] + falling[i] < top)
    return count


@jit
def advance(dual: Dual, until: int) -> bool:
    """Takes steps until there have been `until` in all. True if the optimum is reached."""
    beta, residual, rising, falling, diagonal = (dual.beta, dual.residual, dual.rising, dual.falling, dual.diagonal)
    shortlist, cache, slot_of, counters = dual.shortlist, dual.cache, dual.slot_of, dual.counters
    look_at_all = counters[STEPS] % SHORTLIST_EVERY == 0
    while True:
        if look_at_all:
            counters[SHORTLISTED] = _make_shortlist(residual, rising, falling, shortlist)
        i, top = 0, -np.inf
        for place in range(counters[SHORTLISTED]):
            p = np.uint64(shortlist[place])
            if residual[p] + rising[p] > top:
                i, top = shortlist[place], residual[p] + rising[p]
        if slot_of[i] < 0:
            _load(dual, i, variable(-1))
        row_i = np.uint64(slot_of[i])
        j, widest, best_gain, amount = 0, 0.0, 0.0, 0.0
        for place in range(counters[SHORTLISTED]):
            p = np.uint64(shortlist[place])
            gap = max(top - (residual[p] + falling[p]), 0.0)
            curvature = max(diagonal[i] + diagonal[p] - 2 * cache[row_i, p], FLATTEST)
            widest = max(widest, gap)
            if gap * gap > best_gain * curvature:
                j, best_gain, amount = shortlist[place], gap * gap / curvature, gap / curvature
        if widest < dual.tolerance:
            if look_at_all:
                return True
            look_at_all = True
            continue
        if counters[STEPS] >= until:
            return False

        # Stop at a bound, or at zero, where the slope of |β| changes.
        ceiling, floor = 0.0 if beta[i] < 0 else dual.high[i], 0.0 if beta[j] > 0 else dual.low[j]
        amount = min(amount, ceiling - beta[i], beta[j] - floor)
        beta[i] = ceiling if amount == ceiling - beta[i] else beta[i] + amount
        beta[j] = floor if amount == beta[j] - floor else beta[j] - amount
        rising[i], falling[i] = _shifts(beta[i], dual.low[i], dual.high[i], dual.epsilon)
        rising[j], falling[j] = _shifts(beta[j], dual.low[j], dual.high[j], dual.epsilon)
        if slot_of[j] < 0:
            _load(dual, j, slot_of[i])
        row_j = np.uint64(slot_of[j])
        for q in range(len(residual)):
            residual[q] -= amount * (cache[row_i, q] - cache[row_j, q])
        counters[STEPS] += 1
        look_at_all = counters[STEPS] % SHORTLIST_EVERY == 0


@jit
def intercept(dual: Dual) -> float:
    """A point whose β is free to go both ways lies exactly on the margin, or on the edge of the tube."""
    total, free = 0.0, 0
    for i in range(len(dual.beta)):
        if dual.rising[i] == dual.falling[i]:
            total, free = total + dual.residual[i] + dual.rising[i], free + 1
    top, bottom = extremes(dual.residual, dual.rising, dual.falling)
    return total / free if free else (top + bottom) / 2
