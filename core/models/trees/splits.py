"""The best split of a node: the threshold with the largest `gain`, which is the fall in impurity. That is `gini` or
`entropy` for classes, and `variance` for values.

Each impurity is computed from the total weight n of some rows, and from one sum over them. A node's rows are in order
of the feature, so trying the next threshold only adds one row to those totals. `find_gains` works out the totals on
both sides of every cut, and from them its gain. Then `best_cut` chooses one.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Unsigned
from core.runtime.compiling import bare, inlined, inner_jit
from core.runtime.lanes import largest

GINI, TWO_CLASS_GINI, ENTROPY, VARIANCE = range(4)


@inlined
def gini(sum_of_squared_counts: float, n: float) -> float:
    """Gini impurity is 1 - sum(p²), where a class's share p is its count / n. Times n, that is n - sum(count²) / n.
    The first term is left out: the two sides' n add up to the same for every split."""
    return -sum_of_squared_counts / n


@inlined
def entropy(sum_of_count_log_count: float, n_log_n: float) -> float:
    """Entropy is -sum(p log p). Times n, that is n log n - sum(count log count)."""
    return n_log_n - sum_of_count_log_count


@inlined
def variance(sum_of_y: float, n: float) -> float:
    """Variance is mean(y²) - mean(y)². Times n, that is sum(y²) - sum(y)² / n. Again the first term is left out."""
    return -sum_of_y * sum_of_y / n


@inlined
def gain(left_impurity: float, right_impurity: float) -> float:
    """A split gains its node's impurity less those of its two sides, each times its n. The node's own is the same
    for every split, so it is left out too. With entropy, this ranks splits by their information gain."""
    return -(left_impurity + right_impurity)


class Cuts(NamedTuple):
    """Scratch space for one node and feature. Cut i has the first i + 1 rows on its left, and the rest on its right."""

    left_n: Floats
    left_sum: Floats
    right_n: Floats
    right_sum: Floats
    gains: Floats
    counts: Floats  # (2, classes): the weight of each class so far, on the left and on the right
    logs: Floats  # x log x for whole numbers, if the impurity is entropy


@inlined
def find_gains(cuts: Cuts, criterion: int, rows: Unsigned, y: Floats, weights: Floats, mean: float) -> None:
    """Fills `cuts`, for rows that are in order of a feature. `mean` is that of their values."""
    left_n, left_sum, right_n, right_sum, gains, _, logs = cuts
    count = len(rows) - 1
    if criterion == VARIANCE:
        _sum_values(cuts, rows, y, weights, mean)
        for i in range(count):
            gains[i] = gain(variance(left_sum[i], left_n[i]), variance(right_sum[i], right_n[i]))
    elif criterion == ENTROPY:
        _sum_count_log_counts(cuts, rows, y, weights)
        for i in range(count):
            left = entropy(left_sum[i], _x_log_x(left_n[i], logs))
            gains[i] = gain(left, entropy(right_sum[i], _x_log_x(right_n[i], logs)))
    elif criterion == GINI:
        _sum_squared_counts(cuts, rows, y, weights)
        for i in range(count):
            gains[i] = gain(gini(left_sum[i], left_n[i]), gini(right_sum[i], right_n[i]))
    else:  # With only the classes 0 and 1, the sum of y is the count of class 1.
        _sum_values(cuts, rows, y, weights, 0.0)
        for i in range(count):
            gains[i] = gain(_gini_of_two(left_sum[i], left_n[i]), _gini_of_two(right_sum[i], right_n[i]))


@inlined
def rule_out_ties(gains: Floats, rows: Unsigned, x: Floats) -> None:
    """No threshold lies between two equal values of the feature `x`."""
    later = rows[1:]
    for i in range(len(later)):
        gains[i] -= np.inf if x[rows[i]] == x[later[i]] else 0.0


@inlined
def best_cut(cuts: Cuts, count: int, criterion: int, min_leaf: float, to_beat: float) -> tuple[int, float]:
    """Which of the first `count` cuts gains most, or -1 if none gains more than `to_beat`; and the gain that a later
    cut must beat. Of equals, the first wins."""
    start, end = 0, count  # the cuts that leave enough weight on both sides
    while start < end and cuts.left_n[start] < min_leaf:
        start += 1
    while start < end and cuts.right_n[end - 1] < min_leaf:
        end -= 1
    gains = cuts.gains[start:end]

    margin = 1 + 1e-9 if criterion == VARIANCE else 1.0  # Rounding, which follows the unit of y, must not break a tie.
    best, most = -1, largest(gains)
    if most > to_beat:
        nearly = most - 1e-6 * abs(most)  # It is quicker to pass over the cuts that gain less.
        for i in range(len(gains)):
            if gains[i] >= nearly and gains[i] > to_beat:
                best, to_beat = start + i, gains[i] * margin
                if to_beat >= most:
                    break
    return best, to_beat


@inlined
def _sum_values(cuts: Cuts, rows: Unsigned, y: Floats, weights: Floats, mean: float) -> None:
    """Fills in n and the sum of y - mean. The left side grows from the first row, and the right from the last."""
    later = rows[1:]
    left_n = left = right_n = right = 0.0
    for i in range(len(later)):
        row = rows[i]
        cuts.left_n[i] = left_n = left_n + weights[row]
        cuts.left_sum[i] = left = left + weights[row] * (y[row] - mean)

        j = np.uint64(len(later) - 1 - i)  # Numba checks a signed index for counting from the end.
        row = later[j]
        cuts.right_n[j] = right_n = right_n + weights[row]
        cuts.right_sum[j] = right = right + weights[row] * (y[row] - mean)


@inlined
def _sum_squared_counts(cuts: Cuts, rows: Unsigned, y: Floats, weights: Floats) -> None:
    """The same, with the sum of count² over the classes. A row changes only the count of its own class."""
    later, left_counts, right_counts = rows[1:], cuts.counts[0], cuts.counts[1]
    for k in range(len(left_counts)):
        left_counts[k] = right_counts[k] = 0
    left_n = left = right_n = right = 0.0
    for i in range(len(later)):
        weight = weights[rows[i]]
        before, after = _count(left_counts, y[rows[i]], weight)
        cuts.left_n[i] = left_n = left_n + weight
        cuts.left_sum[i] = left = left + weight * (before + after)  # This adds after² - before².

        j = np.uint64(len(later) - 1 - i)
        weight = weights[later[j]]
        before, after = _count(right_counts, y[later[j]], weight)
        cuts.right_n[j] = right_n = right_n + weight
        cuts.right_sum[j] = right = right + weight * (before + after)


@inlined
def _sum_count_log_counts(cuts: Cuts, rows: Unsigned, y: Floats, weights: Floats) -> None:
    """The same, with the sum of count log count."""
    later, left_counts, right_counts, logs = rows[1:], cuts.counts[0], cuts.counts[1], cuts.logs
    for k in range(len(left_counts)):
        left_counts[k] = right_counts[k] = 0
    left_n = left = right_n = right = 0.0
    for i in range(len(later)):
        weight = weights[rows[i]]
        before, after = _count(left_counts, y[rows[i]], weight)
        cuts.left_n[i] = left_n = left_n + weight
        cuts.left_sum[i] = left = left + (_x_log_x(after, logs) - _x_log_x(before, logs))

        j = np.uint64(len(later) - 1 - i)
        weight = weights[later[j]]
        before, after = _count(right_counts, y[later[j]], weight)
        cuts.right_n[j] = right_n = right_n + weight
        cuts.right_sum[j] = right = right + (_x_log_x(after, logs) - _x_log_x(before, logs))


@inlined
def _count(counts: Floats, label: float, weight: float) -> tuple[float, float]:
    """Counts one more row. Returns the count of its class before and after."""
    before = counts[np.uint32(label)]
    counts[np.uint32(label)] = after = before + weight
    return before, after


@inlined
def _gini_of_two(ones: float, n: float) -> float:
    zeros = n - ones
    return gini(zeros * zeros + ones * ones, n)


@bare
@inner_jit
def _x_log_x(x: float, logs: Floats) -> float:
    """`logs` has the answers for small whole numbers."""
    return logs[np.uint32(x)] if x < len(logs) and x == np.uint32(x) else x * np.log(x)
