"""The dual problem of a support vector machine. With K the kernel between every two training points:

    maximise  y'β - epsilon * sum(|β|) - β'Kβ / 2,  with sum(β) = 0 and low <= β <= high.

For classes, y = ±1, epsilon = 0 and β = y * alpha, where 0 <= alpha <= C. That makes it the textbook's

    maximise  sum(alpha_i) - sum(alpha_i alpha_j y_i y_j K(x_i, x_j)) / 2,  with sum(alpha_i y_i) = 0.

For values, -C <= β <= C. A point's weight multiplies its C. smo.py is the solver.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.data.sample import Data
from core.models.contract import widening
from core.models.fitted import Status
from core.models.kernels import POLY, TANH, Kernel, kernel_diagonal
from core.models.svm import smo
from core.runtime.cancellation import pause, per_slice
from core.runtime.compiling import jit
from core.spec import InvalidSettings

TOLERANCE = 1e-3  # as in LIBSVM
PATIENT_C = 1e4  # Up to this C, the end of its slider, the solver uses all its steps: they still improve the fit.
CACHE_BYTES = 2**27  # for rows of K
THINNEST_MARGIN = 1e-5  # of the data's size
PROGRESS_CHECKS = 32  # how often, within its most steps, the solver asks whether it can finish


class Machines(NamedTuple):
    """One for each problem. Machine m is f(x) = sum(beta * K(support, x)) + intercepts[m], over the entries from
    starts[m] to starts[m + 1]. It is positive for the second of its classes."""

    starts: Ints
    support: Floats
    beta: Floats
    rows: Ints
    intercepts: Floats
    squared_norms: Floats  # w'w


@lru_cache(maxsize=16)
def pairs_of(classes: int) -> Ints:
    """(pairs, 2): every two classes, the lower first."""
    return np.column_stack(np.triu_indices(classes, 1))


@dataclass(frozen=True)
class DualProblems:
    """One for each pair of classes, or just one for values. They are solved together, so that a small one costs no
    Python of its own: problem m has the entries of `rows` and `y` from starts[m] to starts[m + 1]."""

    kernel: Kernel
    data: Data
    starts: Ints
    rows: Ints  # of `data`
    y: Floats
    y_offset: float  # taken off the values, and put back in the intercept
    epsilon: float
    tolerance: float

    @classmethod
    def of(cls, data: Data, kernel: Kernel, epsilon: float, tolerance: float) -> "DualProblems":
        if data.classes:
            return cls(kernel, data, *_in_pairs(data.y, data.classes, pairs_of(data.classes)), 0.0, 0.0, tolerance)
        starts, y_offset = np.array([0, len(data)]), float(data.y.max() + data.y.min()) / 2
        return cls(kernel, data, starts, np.arange(len(data)), data.y - y_offset, y_offset, epsilon, tolerance)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def sizes(self) -> list[int]:
        """How many points each problem has."""
        return [end - start for start, end in pairwise(self.starts.tolist())]

    def start(self, cs: Floats, in_one_go: bool) -> smo.State:
        """The solver at β = 0, with the bounds that each problem's C sets. Problems that are solved `in_one_go`, each
        to its end, can all use the same memory for their rows of K."""
        pause()
        data, count = self.data, len(self.y)
        most_slots = max(2, CACHE_BYTES // (8 * len(data) * max(1, data.classes - 1)))
        cache_sizes = [size * min(size, most_slots) for size in self.sizes]
        state = smo.State(
            kernel=self.kernel,
            epsilon=self.epsilon,
            tolerance=self.tolerance,
            x=data.x,
            starts=self.starts,
            rows=self.rows,
            columns=np.empty((data.x.shape[1], count)),
            diagonal=np.empty(count),
            low=np.empty(count),
            high=np.empty(count),
            beta=np.empty(count),
            residual=np.empty(count),
            up=np.empty(count),
            down=np.empty(count),
            risers=np.empty(count, np.int64),
            fallers=np.empty(count, np.int64),
            slot_of=np.empty(count, np.int64),
            point_in=np.empty(count, np.int64),
            was_spare=np.empty(count, np.int64),
            spares=np.empty(count, np.int64),
            # NumPy asks for large pages, which are far quicker to write to than Numba's.
            cache=np.empty(max(cache_sizes) if in_one_go else sum(cache_sizes)),
            cache_starts=np.zeros(len(self), np.int64) if in_one_go else np.cumsum([0, *cache_sizes[:-1]]),
            most_slots=most_slots,
            counters=np.zeros((len(self), 6), np.int64),
        )
        largest = _fill(state, self.y, data.weights, cs, data.classes > 0)
        if self.kernel.kind != TANH and not largest + abs(self._off_diagonal_bound) < 1e200:
            raise InvalidSettings("The kernel's values overflow. Lower gamma or the degree.", "model", "gamma")
        return state

    def solve(self, state: smo.State, until: int, max_steps: int, may_give_up: bool = True) -> Status:
        """Takes each problem on to step `until`, unless it converges or gives up first."""
        between, m = max(1, max_steps // PROGRESS_CHECKS), 0
        budget = per_slice(1e-7 + 2e-9 * self.data.x.shape[1] * max(self.sizes))
        pause()
        while (m := smo.optimize_each(state, m, until, between, budget)) < len(self):
            pause()
            steps = int(state.counters[m, smo.STEPS])
            if may_give_up and not steps % between and self._is_too_slow(state, m, steps / max_steps):
                state.counters[m, smo.OUTCOME] = smo.GIVEN_UP
        outcomes = set(state.counters[:, smo.OUTCOME].tolist())
        if smo.RUNNING in outcomes and until < max_steps:
            return "running"
        return "done" if outcomes == {smo.SOLVED} else "not_converged"

    def solution(self, state: smo.State) -> Machines:
        starts, rows, beta, intercepts, squared_norms = _solution(state, self.y, self.y_offset)
        return Machines(starts, state.x.take(rows, 0), beta, self.data.rows[rows], intercepts, squared_norms)

    def margin_bounds(self, max_steps: int) -> Floats:
        """For each problem, NaN if a hard margin is found. Else a bound on its width: whatever β is, 2w / sum(|β|)
        joins a point inside one class's convex hull to a point inside the other's, and no margin is wider than that."""
        state, firsts = self.start(np.full(len(self), np.inf), in_one_go=False), self.starts[:-1]
        thinnest = THINNEST_MARGIN * np.sqrt(np.maximum.reduceat(state.diagonal, firsts))
        outcomes = state.counters[:, smo.OUTCOME]
        for stop in widening(max_steps, first=1):
            self.solve(state, stop, max_steps, may_give_up=False)
            f = self.y - state.residual
            norms = np.sqrt(np.maximum(np.add.reduceat(state.beta * f, firsts), 0))
            widths = 2 * norms / np.add.reduceat(np.abs(state.beta), firsts)
            outcomes[(outcomes == smo.RUNNING) & (widths <= thinnest)] = smo.GIVEN_UP
            if smo.RUNNING not in outcomes:
                break
        lowest = np.minimum.reduceat(np.where(self.y > 0, f, np.inf), firsts)
        highest = np.maximum.reduceat(np.where(self.y > 0, -np.inf, f), firsts)
        found = (outcomes == smo.SOLVED) | ((outcomes == smo.RUNNING) & (lowest > highest))
        return np.where(found, np.nan, np.maximum(widths, thinnest))

    @property
    def _off_diagonal_bound(self) -> float:
        """With a negative offset, a polynomial is largest between opposite points, not on the diagonal."""
        kind, gamma, degree, coef0 = self.kernel
        if coef0 >= 0 or kind != POLY:
            return 0.0
        return min(gamma * float((self.data.x**2).sum(axis=1).max()) - coef0, 1e250 ** (1 / degree)) ** degree

    def _is_too_slow(self, state: smo.State, m: int, used: float) -> bool:
        """With a huge C, the dual objective rises by a little each step towards the primal one, which it meets at
        the optimum. This is true if at its pace so far it would not get there, given the share of the steps `used`.
        While no β is at its limit, the points may be separable, and then the primal objective can fall at once."""
        own = slice(self.starts[m], self.starts[m + 1])
        beta, y, epsilon = state.beta[own], self.y[own], self.epsilon
        top, bottom = smo.extreme_gradients(state.residual, state.up, state.down, own.start, own.stop)
        limits = np.maximum(state.high[own], -state.low[own])
        c = (limits / self.data.weights[self.rows[own]]).max()
        c *= min(1, TOLERANCE / self.tolerance)  # An automatic one counts as 1.
        if c < 1.001 * PATIENT_C or top - bottom < 100 * self.tolerance or not (np.abs(beta) == limits).any():
            return False
        intercept, squared_norm = _intercept_and_norm(state, self.y, m)
        misses, half_norm = state.residual[own] - intercept, squared_norm / 2
        losses = np.maximum(y * misses if self.data.classes else np.abs(misses) - epsilon, 0)
        return bool(y @ beta - epsilon * np.abs(beta).sum() - half_norm < used * (half_norm + limits @ losses))


@jit
def _in_pairs(labels: Ints, classes: int, pairs: Ints) -> tuple[Ints, Ints, Floats]:
    """The `starts`, `rows` and `y` of the problems."""
    starts, count = np.empty(len(pairs) + 1, np.int64), 0
    rows, y = np.empty(len(labels) * (classes - 1) + 1, np.int64), np.empty(len(labels) * (classes - 1) + 1)
    for m in range(len(pairs)):
        starts[m], first, second = count, pairs[m, 0], pairs[m, 1]
        for row in range(len(labels)):
            rows[count], y[count] = row, 1.0 if labels[row] == second else -1.0
            count += (labels[row] == first) | (labels[row] == second)
    starts[-1] = count
    return starts, rows[:count], y[:count]


@jit
def _fill(state: smo.State, y: Floats, weights: Floats, cs: Floats, classifying: bool) -> float:
    """Sets a new state to β = 0. Returns the largest size of K(point, point)."""
    diagonal, largest = kernel_diagonal(state.kernel, state.x), 0.0
    for m in range(len(cs)):
        for p in range(state.starts[m], state.starts[m + 1]):
            row = state.rows[p]
            low = 0.0 if classifying and y[p] > 0 else -cs[m] * weights[row]
            high = 0.0 if classifying and y[p] < 0 else cs[m] * weights[row]
            state.low[p], state.high[p], state.beta[p], state.residual[p] = low, high, 0.0, y[p]
            state.up[p], state.down[p] = smo.offsets(0.0, low, high, state.epsilon)
            state.diagonal[p], state.slot_of[p], state.point_in[p], state.was_spare[p] = diagonal[row], -1, -1, 0
            for j in range(len(state.columns)):
                state.columns[j, p] = state.x[row, j]
            largest = max(largest, abs(diagonal[row]))
    return largest


@jit
def _intercept_and_norm(state: smo.State, y: Floats, m: int) -> tuple[float, float]:
    """Problem m's intercept and w'w. The intercept follows from the points whose β is free to go both ways: those lie
    exactly on the margin, or on the edge of the tube."""
    start, end = state.starts[m], state.starts[m + 1]
    total, free, squared_norm = 0.0, 0, 0.0
    for p in range(start, end):
        if state.beta[p]:
            squared_norm += state.beta[p] * (y[p] - state.residual[p])
        if state.up[p] == state.down[p]:
            total, free = total + state.residual[p] + state.up[p], free + 1
    largest, smallest = smo.extreme_gradients(state.residual, state.up, state.down, start, end)
    return total / free if free else (largest + smallest) / 2, squared_norm


@jit
def _solution(state: smo.State, y: Floats, y_offset: float) -> tuple[Ints, Ints, Floats, Floats, Floats]:
    """The machines' `starts`, their support vectors' rows of x and β, and their intercepts and w'w."""
    problems, count = len(state.counters), 0
    for p in range(len(y)):
        count += state.beta[p] != 0
    starts, rows, beta = np.empty(problems + 1, np.int64), np.empty(count, np.int64), np.empty(count)
    intercepts, squared_norms, count = np.empty(problems), np.empty(problems), 0
    for m in range(problems):
        starts[m] = count
        for p in range(state.starts[m], state.starts[m + 1]):
            if state.beta[p]:
                rows[count], beta[count], count = state.rows[p], state.beta[p], count + 1
        intercept, squared_norms[m] = _intercept_and_norm(state, y, m)
        intercepts[m] = y_offset + intercept
    starts[-1] = count
    return starts, rows, beta, intercepts, squared_norms
