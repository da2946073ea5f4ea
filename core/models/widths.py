"""Kernel widths that follow the data, for settings that are left on Automatic.

The usual rule, gamma = 1 / (the inputs' total variance), makes an RBF kernel about as wide as the data. That suits
most tables, and is too wide for a pattern with fine detail. Trying the model itself at several widths would multiply
its cost, so a far cheaper predictor is tried in its place: the kernel-weighted mean of the other points' answers
(Nadaraya-Watson), scored by leaving one point out, and its widest kernel that is not clearly worse than its best is
found. A model that fits its coefficients does best wider still, the more so the more inputs there are: it takes that
gamma divided by twice their number, and by at least 4.
"""

import numpy as np

from core.arrays import Floats, Ints
from core.data.sample import Data
from core.runtime.compiling import inner_jit, jit, summing_jit, variable
from core.runtime.fastmath import exp

GAMMAS = (1e-12, 1e12)  # the range that a setting accepts
DOUBLINGS = 10  # of gamma, from the usual rule's
MOST_LEFT_OUT = 128  # points
MOST_AVERAGED = 512  # points


def usual_gamma(data: Data) -> float:
    """1 / (the inputs' total variance): on standardized points, scikit-learn's `gamma="scale"`."""
    variance = _total_variance(data.x, data.weights)
    return min(max(1 / variance, GAMMAS[0]), GAMMAS[1]) if variance > 1e-300 else 1.0


def rbf_gamma(data: Data) -> float:
    """The usual rule's gamma, or a larger one where the answers change over shorter distances."""
    usual = usual_gamma(data)
    errors = _leave_one_out_errors(data.x, data.y.astype(np.float64), data.weights, data.classes > 0, usual)
    return min(usual * max(1, 2 ** _first_within_two_errors(errors) / (2 * max(2, data.x.shape[1]))), GAMMAS[1])


def graph_gamma(data: Data, distances: Floats) -> float:
    """From each point's distances to its nearest few. The link to the last of them then typically weighs 1/e of
    that to the first, however many inputs there are."""
    gaps = (distances[:, -1:] ** 2 - distances[:, :1] ** 2).ravel()
    usual = usual_gamma(data)
    gaps = gaps[gaps * usual > 1e-9]  # Points on a grid, and copies, have equal distances but for rounding.
    return min(max(1 / float(np.median(gaps)), GAMMAS[0]), GAMMAS[1]) if len(gaps) else usual


@summing_jit
def _total_variance(x: Floats, weights: Floats) -> float:
    total, squares = weights.sum(), 0.0
    for j in range(x.shape[1]):
        shift = 0.0
        for i in range(len(x)):
            shift += weights[i] * (x[i, j] - x[0, j])
        for i in range(len(x)):
            squares += weights[i] * (x[i, j] - x[0, j] - shift / total) ** 2
    return squares / total


@inner_jit
def _evenly_by_weight(weights: Floats, most: int) -> Ints:
    """At most this many rows, in order. A row of weight 3 is taken as three copies of it would be."""
    total = 0.0
    for weight in weights:
        total += weight
    count = max(1, min(most, round(total)))
    rows, row, end = np.empty(count, np.int64), 0, weights[0]
    for place in range(count):
        while end < (place + 0.4999) * (total / count):
            row += 1
            end += weights[row]
        rows[place] = row
    return rows


@summing_jit
def _mean_and_square(weights: Floats, values: Floats) -> float:
    """The weighted mean. Squares the weights, which doubles their kernel's gamma."""
    total = weighted = 0.0
    for i in range(len(weights)):
        total += weights[i]
        weighted += weights[i] * values[i]
        weights[i] = weights[i] ** 2 if weights[i] > 1e-20 else 0.0  # Subnormal numbers are slow.
    return weighted / total


@jit
def _leave_one_out_errors(x: Floats, y: Floats, weights: Floats, classifying: bool, gamma: float) -> Floats:
    """(points, gammas): the kernel-weighted mean's squared error, at this gamma and each doubling of it. A point's
    copies are left out with it. For classes, the miss is the other classes' share of the weight."""
    left_out = _evenly_by_weight(weights, variable(MOST_LEFT_OUT))
    others = _evenly_by_weight(weights, variable(MOST_AVERAGED))
    errors = np.zeros((len(left_out), DOUBLINGS + 1))
    columns, answers = x[others].T.copy(), y[others]
    distances, kernel, misses = np.empty(len(others)), np.empty(len(others)), np.empty(len(others))
    for place, row in enumerate(left_out):
        distances[:] = 0  # squared
        for j in range(len(columns)):
            for i in range(len(others)):
                distances[i] += (columns[j, i] - x[row, j]) ** 2
        nearest = np.inf
        for distance in distances:
            nearest = min(nearest, distance if distance > 0 else np.inf)
        if nearest == np.inf:
            continue
        for i in range(len(others)):  # Relative to the nearest point's, so that they never all vanish.
            kernel[i] = exp(-gamma * max(distances[i] - nearest, 0.0)) * (distances[i] > 0)
            misses[i] = answers[i] != y[row] if classifying else answers[i] - y[row]
        for doublings in range(DOUBLINGS + 1):
            errors[place, doublings] = _mean_and_square(kernel, misses) ** 2
    return errors


@jit
def _first_within_two_errors(errors: Floats) -> int:
    """The first column whose mean is within two standard errors of the best's, or negligibly above it."""
    (points, columns), best = errors.shape, 0
    means = np.zeros(columns)
    for column in range(columns):
        for i in range(points):
            means[column] += errors[i, column]
        means[column] /= points
        best = column if means[column] < means[best] else best
    for column in range(best):
        excess, variance = means[column] - means[best], 0.0
        for i in range(points):
            variance += (errors[i, column] - errors[i, best] - excess) ** 2 / points
        if excess <= 2 * np.sqrt(variance / points) + 0.002 * means[0]:
            return column
    return best
