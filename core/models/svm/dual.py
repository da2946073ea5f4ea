"""The dual problem of a support vector machine. With K the kernel between every two training points:

    maximise  y'β - epsilon * sum(|β|) - β'Kβ / 2,  with sum(β) = 0 and low <= β <= high.

For classes, y = ±1, epsilon = 0 and β = y * alpha, where 0 <= alpha <= C. That makes it the textbook's

    maximise  sum(alpha_i) - sum(alpha_i alpha_j y_i y_j K(x_i, x_j)) / 2,  with sum(alpha_i y_i) = 0.

For values, -C <= β <= C. A point's weight multiplies its C. smo.py is the solver.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.data.sample import Data
from core.models.contract import widening
from core.models.fitted import Status
from core.models.kernels import POLY, TANH, Kernel
from core.models.svm import smo
from core.runtime.cancellation import pause, per_slice
from core.spec import InvalidSettings

TOLERANCE = 1e-3  # as in LIBSVM
PATIENT_C = 1e4  # Up to this C, the end of its slider, the solver uses all its steps: they still improve the fit.
CACHE_BYTES = 2**27  # for rows of K
THINNEST_MARGIN = 1e-5  # of the data's size
PROGRESS_CHECKS = 32  # how often, within its most steps, the solver asks whether it can finish


class BinarySVM(NamedTuple):
    """f(x) = sum(beta * K(support, x)) + intercept. It is positive for the second of its classes."""

    classes: tuple[int, int]
    support: Floats
    beta: Floats
    intercept: float
    rows: Ints
    squared_norm: float  # w'w


@dataclass(frozen=True)
class DualProblem:
    """For one pair of classes, or for values."""

    kernel: Kernel
    data: Data
    classes: tuple[int, int]
    y: Floats
    y_offset: float  # taken off the values, and put back in the intercept
    epsilon: float
    tolerance: float
    cached_rows: int  # of K

    def start(self, c: float) -> smo.State:
        """The solver at β = 0, with the bounds that C sets."""
        pause()
        high = c * self.data.weights
        low = -high
        if self.data.classes:
            low, high = np.where(self.y > 0, 0, low), np.where(self.y > 0, high, 0)
        cache = np.empty((self.cached_rows, len(self.y)))  # NumPy asks for large pages, which are far quicker to touch.
        state = smo.initial_state(self.kernel, self.data.x, self.y, low, high, self.epsilon, self.tolerance, cache)
        if self.kernel.kind != TANH and not np.abs(state.diagonal).max() + abs(self._off_diagonal_bound) < 1e200:
            raise InvalidSettings("The kernel's values overflow. Lower gamma or the degree.", "model", "gamma")
        return state

    def solve(self, state: smo.State, until: int, max_steps: int) -> Status:
        """Goes on to step `until`, unless it converges or gives up first."""
        between = max(1, max_steps // PROGRESS_CHECKS)
        while True:
            steps = int(state.counters[smo.STEPS])
            if steps and not steps % between and self._is_too_slow(state, steps / max_steps):
                return "not_converged"
            next_check = (steps // between + 1) * between
            if _optimize(state, min(until, next_check)):
                return "done"
            if until < next_check:
                return "not_converged" if until >= max_steps else "running"

    def solution(self, state: smo.State) -> BinarySVM:
        (support,) = state.beta.nonzero()
        intercept, squared_norm = (self.y_offset + smo.intercept(state), float(state.beta @ (self.y - state.residual)))
        return BinarySVM(
            self.classes,
            state.x.take(support, 0),
            state.beta[support],
            intercept,
            self.data.rows[support],
            squared_norm,
        )

    def margin_bound(self, max_steps: int) -> float | None:
        """None if a hard margin is found. Else a bound on its width: whatever β is, 2w / sum(|β|) joins a point
        inside one class's convex hull to a point inside the other's, and no margin is wider than that."""
        state = self.start(np.inf)
        size = np.sqrt(state.diagonal.max())
        for stop in widening(max_steps, first=1):
            if _optimize(state, stop):
                return None
            width = 2 * np.sqrt(max(self.solution(state).squared_norm, 0)) / np.abs(state.beta).sum()
            if width <= THINNEST_MARGIN * size:
                return float(max(width, THINNEST_MARGIN * size))
        is_second = self.y > 0
        f = self.y - state.residual
        return None if f[is_second].min() > f[~is_second].max() else float(width)

    @property
    def _off_diagonal_bound(self) -> float:
        """With a negative offset, a polynomial is largest between opposite points, not on the diagonal."""
        kind, gamma, degree, coef0 = self.kernel
        if coef0 >= 0 or kind != POLY:
            return 0.0
        return min(gamma * float((self.data.x**2).sum(axis=1).max()) - coef0, 1e250 ** (1 / degree)) ** degree

    def _is_too_slow(self, state: smo.State, used: float) -> bool:
        """With a huge C, the dual objective rises by a little each step towards the primal one, which it meets at
        the optimum. This is true if at its pace so far it would not get there, given the share of the steps `used`.
        While no β is at its limit, the points may be separable, and then the primal objective can fall at once."""
        beta, epsilon = state.beta, self.epsilon
        top, bottom = smo.extreme_gradients(state.residual, state.up, state.down)
        limits = np.maximum(state.high, -state.low)
        c = (limits / self.data.weights).max() * min(1, TOLERANCE / self.tolerance)  # An automatic one counts as 1.
        if c < 1.001 * PATIENT_C or top - bottom < 100 * self.tolerance or not (np.abs(beta) == limits).any():
            return False
        misses, half_norm = state.residual - smo.intercept(state), self.solution(state).squared_norm / 2
        losses = np.maximum(self.y * misses if self.data.classes else np.abs(misses) - epsilon, 0)
        return bool(self.y @ beta - epsilon * np.abs(beta).sum() - half_norm < used * (half_norm + limits @ losses))


def dual_problems(data: Data, kernel: Kernel, epsilon: float, tolerance: float) -> list[DualProblem]:
    """One for each pair of classes, or just one for values."""

    def cached_rows(rows: int) -> int:
        return max(2, min(rows, CACHE_BYTES // (8 * len(data) * max(1, data.classes - 1))))

    if not data.classes:
        y_offset = float(data.y.max() + data.y.min()) / 2
        return [
            DualProblem(kernel, data, (0, 0), data.y - y_offset, y_offset, epsilon, tolerance, cached_rows(len(data)))
        ]
    problems = []
    for first, second in combinations(range(data.classes), 2):
        pair = data if data.classes == 2 else data.take(((data.y == first) | (data.y == second)).nonzero()[0])
        y = np.where(pair.y == second, 1.0, -1.0)
        problems.append(DualProblem(kernel, pair, (first, second), y, 0.0, 0.0, tolerance, cached_rows(len(pair))))
    return problems


def _optimize(state: smo.State, until: int) -> bool:
    """`smo.optimize`, with pauses."""
    pause()
    stride = per_slice(1e-7 + 2e-9 * state.x.size)
    while not smo.optimize(state, min(until, state.counters[smo.STEPS] + stride)):
        if state.counters[smo.STEPS] >= until:
            return False
        pause()
    return True
