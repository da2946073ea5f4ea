"""The optimum of a linear model's objective, by Newton's method: step to the bottom of the parabola that
matches the gradient and curvature here, and shorten the step until the objective really falls.

The hinge loss and the L1 penalty have a corner, where there is no curvature to match. Both are built from
|t|, so that is rounded off over a width mu, which shrinks to nothing as the steps go on. This is the
log-barrier method (Boyd and Vandenberghe, Convex Optimization, chapter 11).

Where the loss has no finite optimum, the last digits of each sum decide where the steps end. So a change to the order
of the arithmetic here, or in least_squares.py, changes the errors that saved links show.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.gradient import factoring
from core.gradient.least_squares import Design
from core.gradient.losses import HINGE, LOGISTIC, SOFTMAX, SQUARED, evaluate
from core.gradient.matrices import cholesky, solve_lower, solve_upper
from core.runtime.cancellation import pause, per_slice
from core.runtime.compiling import inlined, inner_jit, jit
from core.runtime.fastmath import log

MOST_STEPS = 400
WIDTHS = tuple(10.0**-power for power in range(1, 11))
PIECE = 512  # points
DAMPING = 1e-6  # times mu: a tiny L2 penalty, or the rounded corner would push some weights out for ever

RUNNING, CONVERGED, SEPARATED, FAILED = range(4)


class Problem(NamedTuple):
    """In whitened coordinates, where the unknowns are theta: (outputs, coordinates)."""

    loss: int
    z: Floats  # (coordinates, points); the last is the constant 1
    targets: Floats  # (points, outputs)
    shares: Floats
    ridge: Floats  # the L2 penalty is theta' ridge theta
    lasso: Floats  # the L1 penalty is the sum of |lasso * theta|
    unit: float  # the size of the loss at the start
    free: bool  # whether the weights can grow for ever, if the classes are separable


class Iterate(NamedTuple):
    """The objective at one theta."""

    theta: Floats
    value: float
    gradient: Floats
    scores: Floats  # (points, outputs)
    delta: Floats  # the loss's derivative by each score


@dataclass(frozen=True)
class Solution:
    path: list[Floats]  # after each step, (features + 1, outputs): the weights, then the intercept
    converged: bool
    separated: bool  # no point is on the wrong side, and nothing holds the weights back
    partly_separated: bool  # that is so of some of the points, such as one class of three


@inlined
def _soft_abs(t: float, mu: float) -> tuple[float, float]:
    """|t| with its corner rounded, and its derivative."""
    root = np.sqrt(t * t + 4 * mu * mu)
    return root - 2 * mu * log(2 * mu + root), t / (2 * mu + root)


@inlined
def _soft_abs_curvature(t: float, mu: float) -> float:
    root = np.sqrt(t * t + 4 * mu * mu)
    return 2 * mu / (root * (2 * mu + root))


@inner_jit
def _soft_hinge(f: Floats, t: Floats, shares: Floats, mu: float, delta: Floats) -> float:
    """max(0, shortfall) is (shortfall + |shortfall|) / 2."""
    losses = np.empty(len(f))
    for i in range(len(f)):
        shortfall = 1 - t[i] * f[i]
        size, sign = _soft_abs(shortfall, mu)
        losses[i], delta[i] = shares[i] * (shortfall + size) / 2, -t[i] * shares[i] * (1 + sign) / 2
    return losses.sum()


@jit
def _evaluate(problem: Problem, theta: Floats, mu: float) -> Iterate:
    scores = problem.z.T @ theta.T
    delta = np.empty_like(scores)
    if problem.loss == HINGE:
        value = _soft_hinge(scores.ravel(), problem.targets.ravel(), problem.shares, mu, delta.ravel())
    else:
        value = evaluate(problem.loss, scores, problem.targets, problem.shares, delta)
    gradient, ridge = delta.T @ problem.z.T, theta @ problem.ridge
    damping, corner = DAMPING * mu / problem.unit, mu / len(scores)
    for k in range(theta.shape[0]):
        for r in range(theta.shape[1]):
            value += theta[k, r] * (ridge[k, r] + damping * theta[k, r])
            gradient[k, r] += 2 * (ridge[k, r] + damping * theta[k, r])
            if problem.lasso[r]:
                size, sign = _soft_abs(problem.lasso[r] * theta[k, r], corner)
                value += size
                gradient[k, r] += problem.lasso[r] * sign
    return Iterate(theta, value, gradient, scores, delta)


@jit
def _curvatures(problem: Problem, here: Iterate, mu: float) -> Floats:
    """(outputs, points): each point's second derivative by its score. For the softmax, its probabilities, from
    which the second derivative by scores a and b is share * p[a] * ((a == b) - p[b])."""
    shares, targets, curvatures = problem.shares, problem.targets, np.empty(here.scores.shape[::-1])
    for k, row in enumerate(curvatures):
        if problem.loss == SQUARED:
            for i in range(len(row)):
                row[i] = 2 * shares[i]
        elif problem.loss == HINGE:
            scores, signs = here.scores.ravel(), targets.ravel()
            for i in range(len(row)):
                row[i] = shares[i] * _soft_abs_curvature(1 - signs[i] * scores[i], mu) / 2
        elif problem.loss == LOGISTIC:
            delta = here.delta.ravel()
            for i in range(len(row)):
                row[i] = abs(delta[i]) * (1 - abs(delta[i]) / shares[i])
        else:
            for i in range(len(row)):
                row[i] = here.delta[i, k] / shares[i] + (targets[i, k] > 0)
    return curvatures


@inner_jit
def _hessian(problem: Problem, here: Iterate, mu: float) -> Floats:
    """Only the lower triangle is complete."""
    (outputs, size), z, shares = here.theta.shape, problem.z, problem.shares
    curvatures, mixed = _curvatures(problem, here, mu), np.empty(len(shares))
    hessian, weighted = np.zeros((outputs * size, outputs * size)), np.empty_like(z)
    for a in range(outputs):
        for b in range(a + 1):
            curvature = curvatures[a]
            if problem.loss == SOFTMAX:
                for i in range(len(mixed)):
                    mixed[i] = shares[i] * curvatures[a, i] * ((a == b) - curvatures[b, i])
                curvature = mixed
            for r in range(size):
                for i in range(len(curvature)):
                    weighted[r, i] = z[r, i] * curvature[i]
            block = weighted @ z.T
            for r in range(size):
                for s in range(size):
                    hessian[a * size + r, b * size + s] = block[r, s]
    return _penalised(hessian, problem, here, mu)


def _hessian_in_pieces(problem: Problem, here: Iterate, mu: float) -> Floats:
    """The same, with a whole row of blocks as one product."""
    (outputs, size), curvatures = here.theta.shape, _curvatures(problem, here, mu)
    hessian = np.zeros((outputs * size, outputs * size))
    for start in range(0, len(problem.shares), PIECE):
        z, shares, p = (whole[..., start : start + PIECE] for whole in (problem.z, problem.shares, curvatures))
        p = np.where(p > 1e-100, p, 0)  # Their products would be subnormal numbers, which are slow.
        mixed = (p[:, None] * z).reshape(outputs * size, -1)
        for a in range(outputs):
            pause()
            own = slice(a * size, (a + 1) * size)
            weighted = mixed[own]
            if problem.loss == SOFTMAX:
                hessian[own, : own.start] -= (weighted * shares) @ mixed[: own.start].T
                weighted = weighted * (shares * (1 - p[a]))
            hessian[own, own] += weighted @ z.T
    hessian.flat[:: len(hessian) + 1] *= 1 + 1e-13  # more than rounding can take away
    return _penalised(hessian, problem, here, mu)


@jit
def _penalised(hessian: Floats, problem: Problem, here: Iterate, mu: float) -> Floats:
    """Adds the curvature of the penalties to that of the loss."""
    (outputs, size), points = here.theta.shape, len(problem.shares)
    for a in range(outputs):
        for r in range(size):
            row, lasso = hessian[a * size + r], problem.lasso[r]
            for s in range(size):
                row[a * size + s] += 2 * problem.ridge[r, s]
            if problem.loss == SOFTMAX and not lasso:
                # Adding the same to every class changes no probability. Any curvature will do there.
                for b in range(a + 1):
                    row[b * size + r] += 1e-6
            corner = lasso**2 * _soft_abs_curvature(lasso * here.theta[a, r], mu / points) if lasso else 0.0
            row[a * size + r] += corner + 2 * DAMPING * mu / problem.unit
    return hessian


@inner_jit
def _newton_step(lower: Floats, problem: Problem, here: Iterate, mu: float) -> tuple[Iterate, float]:
    """The next iterate, by a backtracking line search, and the squared Newton decrement: twice the fall that the
    parabola predicts. `lower` is the Hessian's Cholesky factor. It stays put if no step is short enough."""
    half = solve_lower(lower, here.gradient.ravel())
    direction, decrement = solve_upper(lower, half), (half**2).sum()
    length = 1.0
    while length > 1e-12:
        there = _evaluate(problem, (here.theta.ravel() - length * direction).reshape(len(here.theta), -1), mu)
        if there.value <= here.value - 1e-4 * length * decrement + 1e-15 * abs(here.value):
            return there, decrement
        length /= 2
    return here, decrement


@jit
def _newton_steps(
    problem: Problem, path: Floats, taken: int, until: int, mu: float, before: float, lower: Floats
) -> tuple[int, int]:
    """Goes on from path[taken], to `until` steps at most. Returns how many are taken by then, and the outcome.

    Just after mu has shrunk, the curvature at the width `before` aims far better than that at the new one. If
    `lower` is not empty, it is the factored Hessian for a single step."""
    here, negligible = _evaluate(problem, path[taken].copy(), mu), 1e-3 * min(problem.shares)
    while taken < until:
        factor = lower if len(lower) else cholesky(_hessian(problem, here, before), 1e-14)
        (here, decrement), taken = _newton_step(factor, problem, here, mu), taken + 1
        theta, previous, noted, stuck = here.theta.ravel(), path[taken - 1].ravel(), path[taken].ravel(), True
        for i in range(len(theta)):
            noted[i], stuck = theta[i], stuck and theta[i] == previous[i]
        if problem.free and (_past_margins(problem, here) if problem.loss == HINGE else here.value < negligible):
            return taken, SEPARATED
        if taken == MOST_STEPS or (stuck and not decrement < 1e-6 * problem.unit):
            return taken, FAILED
        if stuck or (mu == before and decrement < max(mu / len(problem.shares), 1e-12 * abs(here.value))):
            return taken, CONVERGED
        before = mu
    return taken, RUNNING


@inlined
def _past_margins(problem: Problem, here: Iterate) -> bool:
    scores, targets, past = here.scores.ravel(), problem.targets.ravel(), True
    for i in range(len(scores)):
        past &= scores[i] * targets[i] >= 1
    return past


def minimise(design: Design, transform: Floats, targets: Floats, loss: int, l2: float, l1: float) -> Solution:
    """`transform` is a whitening; with `l1` it must be diagonal. Only the softmax takes several outputs."""
    rank, (points, outputs), (z, back) = transform.shape[1], targets.shape, design.coordinates(transform)
    lasso = l1 * back[:-1].sum(axis=0) if l1 else np.zeros(rank + 1)
    path, unit = np.empty((MOST_STEPS + 1, outputs, rank + 1)), 1.0
    path[0] = 0
    if loss == SQUARED:
        path[0, 0, -1] = mean = design.shares @ targets[:, 0]
        unit = max(float(design.shares @ (targets[:, 0] - mean) ** 2), 1e-100)
    free = not (l2 or l1) and loss != SQUARED
    ridge = l2 * (back[:-1].T @ back[:-1]) if l2 else np.zeros((rank + 1, rank + 1))
    problem = Problem(loss, z, targets, design.shares, ridge, lasso, unit, free)

    widths = [unit * width for width in WIDTHS] if l1 or loss == HINGE else [0.0]
    work = points * (path[0].size ** 2 + 50 * outputs**2) + path[0].size ** 3
    stride, lower = 1 if work > factoring.LONG else per_slice(2e-10 * work), np.empty((0, 0))
    taken, outcome, before = 0, CONVERGED, widths[0]
    for mu in widths:
        outcome = RUNNING if outcome == CONVERGED else outcome
        while outcome == RUNNING:
            pause()
            if work > factoring.LONG:
                hessian = _hessian_in_pieces(problem, _evaluate(problem, path[taken], mu), before)
                lower = factoring.factor_in_place(hessian)
            taken, outcome = _newton_steps(problem, path, taken, taken + stride, mu, before, lower)
            before = mu
    if l1 and outcome == CONVERGED:  # A weight inside the rounded corner, and too small to matter, is exactly zero.
        theta = path[taken]
        theta[(lasso > 0) & (np.abs(lasso * theta) < 1e3 * before / points) & (theta**2 < 1e-12 * unit)] = 0
    partly = free and loss != HINGE and outcome == CONVERGED and _has_no_optimum(problem, path[: taken + 1])
    return Solution(list(back @ path[: taken + 1].mT), outcome != FAILED, outcome == SEPARATED, partly)


@jit
def _has_no_optimum(problem: Problem, path: Floats) -> bool:
    """Near an optimum, Newton's steps shrink to nothing. If one widened some point's lead over another class, and
    narrowed none, then the loss falls for ever in that direction (Albert and Anderson, 1984). Every step is tried,
    since the last few can be mere rounding error."""
    for step in range(len(path) - 1, 0, -1):  # noqa: SIM110
        if _only_widens(problem, path[step] - path[step - 1]):
            return True
    return False


@inner_jit
def _only_widens(problem: Problem, step: Floats) -> bool:
    gains, targets = problem.z.T @ step.T, problem.targets
    least = most = 0.0
    for i in range(len(gains)):
        own = gains[i, targets[i].argmax()]
        for k in range(gains.shape[1]):
            lead = own - gains[i, k] if problem.loss == SOFTMAX else own * targets[i, k]
            least, most = min(least, lead), max(most, lead)
    return most > 0.1 and least > -1e-6 * most


def minimise_each(design: Design, transform: Floats, targets: Floats, loss: int, l2: float, l1: float) -> Solution:
    """Every loss but the softmax is a separate problem for each output."""
    if loss == SOFTMAX or targets.shape[1] == 1:
        return minimise(design, transform, targets, loss, l2, l1)
    each = [minimise(design, transform, column.reshape(-1, 1), loss, l2, l1) for column in targets.T.copy()]
    steps = range(max(len(one.path) for one in each))
    path = [np.hstack([one.path[min(step, len(one.path) - 1)] for one in each]) for step in steps]
    separated = all(one.separated for one in each)
    partly = not separated and any(one.separated or one.partly_separated for one in each)
    return Solution(path, all(one.converged for one in each), separated, partly)
