"""The optimum of a linear model's objective, by Newton's method: step to the bottom of the parabola that
matches the gradient and curvature here, and shorten the step until the objective really falls.

The hinge loss and the L1 penalty have a corner, where there is no curvature to match. Both are built from
|t|, so that is rounded off over a width mu, which shrinks to nothing as the steps go on. This is the
log-barrier method (Boyd and Vandenberghe, Convex Optimization, chapter 11).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.gradient import factoring
from core.gradient.least_squares import Design
from core.gradient.losses import HINGE, SOFTMAX, SQUARED, pointwise
from core.gradient.matrices import cholesky, combinations, dot, solve_lower, solve_upper, weighted_products
from core.runtime.cancellation import pause, per_slice
from core.runtime.compiling import inlined, inner_jit, jit, scalar_jit
from core.runtime.fastmath import exp, log

MOST_STEPS = 400
WIDTHS = tuple(10.0**-power for power in range(1, 11))
PIECE = 512  # points
DAMPING = 1e-6  # times mu: a tiny L2 penalty, or the rounded corner would push some weights out for ever

RUNNING, CONVERGED, SEPARATED, FAILED = range(4)


class Problem(NamedTuple):
    """In whitened coordinates, where the unknowns are theta: (outputs, coordinates)."""

    loss: int
    z: Floats  # (coordinates, points); the last is the constant 1
    targets: Floats  # (outputs, points)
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
    scores: Floats  # (outputs, points); for the softmax, the probabilities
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


@scalar_jit
def _soft_abs_curvature(t: float, mu: float) -> float:
    root = np.sqrt(t * t + 4 * mu * mu)
    return 2 * mu / (root * (2 * mu + root))


@inner_jit
def _soft_hinge(f: Floats, t: Floats, mu: float, losses: Floats, delta: Floats) -> None:
    """max(0, shortfall) is (shortfall + |shortfall|) / 2."""
    for i in range(len(f)):
        shortfall = 1 - t[i] * f[i]
        size, sign = _soft_abs(shortfall, mu)
        losses[i], delta[i] = (shortfall + size) / 2, -t[i] * (1 + sign) / 2


@inner_jit
def _softmax(scores: Floats, targets: Floats, losses: Floats, delta: Floats) -> None:
    """The cross-entropy of losses.py, with a row for each class, which suits many points. It turns the scores into
    probabilities."""
    outputs, points = scores.shape
    best, total = np.empty(points), np.zeros(points)
    for k in range(outputs):
        for i in range(points):
            best[i] = max(best[i], scores[k, i]) if k else scores[k, i]
    for k in range(outputs):
        for i in range(points):
            losses[i] = (losses[i] if k else 0.0) + (best[i] - scores[k, i]) * (targets[k, i] > 0)
        for i in range(points):
            scores[k, i] = exp(scores[k, i] - best[i])
            total[i] += scores[k, i]
    for i in range(points):
        losses[i], total[i] = losses[i] + log(total[i]), 1 / total[i]
    for k in range(outputs):
        for i in range(points):
            scores[k, i] *= total[i]
            delta[k, i] = scores[k, i] - (targets[k, i] > 0)


@jit
def _evaluate(problem: Problem, theta: Floats, mu: float) -> Iterate:
    z, targets, shares = problem.z, problem.targets, problem.shares
    scores, losses, delta = combinations(theta, z), np.empty(len(shares)), np.empty(targets.shape)
    if problem.loss == SOFTMAX:
        _softmax(scores, targets, losses, delta)
    elif problem.loss == HINGE:
        _soft_hinge(scores[0], targets[0], mu, losses, delta[0])
    else:
        pointwise(problem.loss, scores[0], targets[0], losses, delta[0])
    value, gradient, ridge = dot(shares, losses), np.empty(theta.shape), combinations(theta, problem.ridge)
    damping, corner, weighted = DAMPING * mu / problem.unit, mu / len(shares), losses
    for k in range(len(theta)):
        for i in range(len(shares)):
            weighted[i] = shares[i] * delta[k, i]
        for r in range(len(z)):
            value += theta[k, r] * (ridge[k, r] + damping * theta[k, r])
            gradient[k, r] = dot(weighted, z[r]) + 2 * (ridge[k, r] + damping * theta[k, r])
            if problem.lasso[r]:
                size, sign = _soft_abs(problem.lasso[r] * theta[k, r], corner)
                value += size
                gradient[k, r] += problem.lasso[r] * sign
    return Iterate(theta, value, gradient, scores, delta)


@jit
def _curvatures(problem: Problem, here: Iterate, mu: float) -> Floats:
    """(outputs, points): each point's share of the second derivative by its score. For the softmax, its probabilities,
    from which that by scores a and b is share * p[a] * ((a == b) - p[b])."""
    if problem.loss == SOFTMAX:
        return here.scores
    shares, curvatures = problem.shares, np.empty(here.scores.shape)
    f, t, delta, row = here.scores[0], problem.targets[0], here.delta[0], curvatures[0]
    if problem.loss == HINGE:
        for i in range(len(row)):
            row[i] = shares[i] * _soft_abs_curvature(1 - t[i] * f[i], mu) / 2
    else:
        for i in range(len(row)):
            row[i] = shares[i] * (2.0 if problem.loss == SQUARED else abs(delta[i]) * (1 - abs(delta[i])))
    return curvatures


@inner_jit
def _hessian(problem: Problem, here: Iterate, mu: float) -> Floats:
    """Only the lower triangle is complete. The softmax has a block for each two classes. Since 1 - p[a] is the sum of
    the other probabilities, a class's own block is minus the sum of its others."""
    (outputs, size), z, shares = here.theta.shape, problem.z, problem.shares
    curvatures = _curvatures(problem, here, mu)
    if problem.loss != SOFTMAX:
        return _penalised(weighted_products(z, curvatures[0]), problem, here, mu)
    hessian, mixed = np.zeros((outputs * size, outputs * size)), np.empty(len(shares))
    for a in range(outputs):
        for b in range(a):
            for i in range(len(mixed)):
                mixed[i] = shares[i] * curvatures[a, i] * curvatures[b, i]
            block = weighted_products(z, mixed)
            for r in range(size):
                for s in range(size):
                    hessian[a * size + r, b * size + s] = -block[r, s]
                    hessian[a * size + r, a * size + s] += block[r, s]
                    hessian[b * size + r, b * size + s] += block[r, s]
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
    direction, decrement = solve_upper(lower, half), dot(half, half)
    length = 1.0
    while length > 1e-12:
        there = _evaluate(problem, _moved(here.theta, -length, direction), mu)
        if there.value <= here.value - 1e-4 * length * decrement + 1e-15 * abs(here.value):
            return there, decrement
        length /= 2
    return here, decrement


@inner_jit
def _moved(theta: Floats, length: float, direction: Floats) -> Floats:
    """theta + length * direction, where `direction` has the rows end to end."""
    moved = np.empty(theta.shape)
    for k in range(len(theta)):
        for r in range(theta.shape[1]):
            moved[k, r] = theta[k, r] + length * direction[k * theta.shape[1] + r]
    return moved


@jit
def _newton_steps(
    problem: Problem, path: Floats, taken: int, until: int, mu: float, before: float, lower: Floats
) -> tuple[int, int]:
    """Goes on from path[taken], to `until` steps at most. Returns how many are taken by then, and the outcome.

    Just after mu has shrunk, the curvature at the width `before` aims far better than that at the new one. If
    `lower` is not empty, it is the factored Hessian for a single step."""
    here = _evaluate(problem, path[taken], mu)
    while taken < until:
        factor = lower if len(lower) else cholesky(_hessian(problem, here, before), 1e-14)
        (here, decrement), taken = _newton_step(factor, problem, here, mu), taken + 1
        theta, previous, noted, stuck = here.theta.ravel(), path[taken - 1].ravel(), path[taken].ravel(), True
        for i in range(len(theta)):
            noted[i], stuck = theta[i], stuck and theta[i] == previous[i]
        if problem.free and _separates(problem, here):
            return taken, SEPARATED
        if taken == MOST_STEPS or (stuck and not decrement < 1e-6 * problem.unit):
            return taken, FAILED
        if stuck or (mu == before and decrement < max(mu / len(problem.shares), 1e-12 * abs(here.value))):
            return taken, CONVERGED
        before = mu
    return taken, RUNNING


@inner_jit
def _separates(problem: Problem, here: Iterate) -> bool:
    """Whether every point is beyond the hinge's corner, or has next to no cross-entropy."""
    for i in range(len(problem.shares)):
        if problem.loss == HINGE:
            if not here.scores[0, i] * problem.targets[0, i] >= 1:
                return False
        elif not here.value < 1e-3 * problem.shares[i]:
            return False
    return True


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
    problem = Problem(loss, z, np.ascontiguousarray(targets.T), design.shares, ridge, lasso, unit, free)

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
    targets = problem.targets
    for step in range(len(path) - 1, 0, -1):
        gains = combinations(_moved(path[step], -1.0, path[step - 1].ravel()), problem.z)
        least = most = 0.0
        for i in range(gains.shape[1]):
            own = gains[0, i]
            for k in range(1, len(gains)):
                own = gains[k, i] if targets[k, i] > 0 else own
            for k in range(len(gains)):
                lead = own - gains[k, i] if problem.loss == SOFTMAX else own * targets[k, i]
                least, most = min(least, lead), max(most, lead)
        if most > 0.1 and least > -1e-6 * most:
            return True
    return False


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
