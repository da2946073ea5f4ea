"""The best split of a node: the feature and threshold with the largest `gain`, which is the fall in impurity. That is
`gini` or `entropy` for classes, and `variance` for values.

Each impurity is computed from the total weight n of some rows, and from one sum over them. A node's rows are in order
of the feature, so trying the next threshold only adds one row to those totals. The totals are found first, for both
sides of every cut, and then the gains, eight cuts at a time.
"""

from typing import NamedTuple, TypeVar

import numpy as np

from core.arrays import Floats, Unsigned
from core.runtime.compiling import bare, inlined, inner_jit, scalar_jit
from core.runtime.lanes import (
    LANES,
    PLACES,
    Lanes,
    bits,
    everywhere,
    first,
    greatest,
    load,
    maximum,
    minimum,
    store,
    where,
)

Number = TypeVar("Number", float, Lanes)

GINI, ENTROPY, VARIANCE, TWO_CLASS_GINI = range(4)
NO_CUT = -1.0  # in place of a side's weight, where there can be no cut


@inlined
def gini(sum_of_squared_counts: Number, n: Number) -> Number:
    """Gini impurity is 1 - sum(p²), where a class's share p is its count / n. Times n, that is n - sum(count²) / n.
    The first term is left out: the two sides' n add up to the same for every split."""
    return -sum_of_squared_counts / n


@inlined
def entropy(sum_of_count_log_count: float, n_log_n: float) -> float:
    """Entropy is -sum(p log p). Times n, that is n log n - sum(count log count)."""
    return n_log_n - sum_of_count_log_count


@inlined
def variance(sum_of_y: Number, n: Number) -> Number:
    """Variance is mean(y²) - mean(y)². Times n, that is sum(y²) - sum(y)² / n. Again the first term is left out."""
    return -sum_of_y * sum_of_y / n


@inlined
def gain(left_impurity: Number, right_impurity: Number) -> Number:
    """A split gains its node's impurity less those of its two sides, each times its n. The node's own is the same
    for every split, so it is left out too. With entropy, this ranks splits by their information gain."""
    return -(left_impurity + right_impurity)


class Cuts(NamedTuple):
    """Cut i has a node's first i + 1 rows on its left, and the others on its right."""

    left_n: Floats
    left_sum: Floats
    right_n: Floats
    right_sum: Floats
    gains: Floats


@inlined
def best_cut(cuts: Cuts, count: int, criterion: int, min_leaf: float, best_gain: float) -> tuple[int, float]:
    """Which of `count` cuts gains most, and how much; or -1, if none beats `best_gain`. Of equals, the first wins."""
    left_ns, left_sums, right_ns, right_sums, gains = cuts
    most = everywhere(-np.inf)
    for i in range(0, count, LANES):
        left_n, right_n = load(left_ns, i), load(right_ns, i)
        left = _impurity(criterion, load(left_sums, i), left_n)
        right = _impurity(criterion, load(right_sums, i), right_n)
        fewest = where(load(PLACES, 0) < count - i, minimum(left_n, right_n), NO_CUT)
        allowed_gains = where(fewest >= min_leaf, gain(left, right), -np.inf)
        store(gains, i, allowed_gains)
        most = maximum(most, allowed_gains)

    margin = 1 + 1e-9 if criterion == VARIANCE else 1.0  # Rounding, which follows the unit of y, must not break a tie.
    best, top = -1, greatest(most)
    nearly = top - 1e-6 * abs(top) if criterion == VARIANCE else top
    for i in range(0, count if top > best_gain * margin else 0, LANES):
        contenders = bits(load(gains, i) >= nearly)
        while contenders:
            cut, contenders = i + first(contenders), contenders & (contenders - 1)
            if gains[np.uint64(cut)] > best_gain * margin:
                best, best_gain = cut, gains[np.uint64(cut)]
    return best, best_gain


@scalar_jit
def _impurity(criterion: int, total: Lanes, n: Lanes) -> Lanes:
    if criterion == VARIANCE:
        return variance(total, n)
    if criterion == TWO_CLASS_GINI:  # The sum of y counts the second class.
        return gini(total * total + (n - total) * (n - total), n)
    return gini(total, n) if criterion == GINI else total


@inlined
def sum_values(cuts: Cuts, rows: Unsigned, y: Floats, weights: Floats, mean: float) -> None:
    """Fills `cuts` with sums of y - mean. It works inwards from both ends of the rows at once."""
    left_ns, left_sums, right_ns, right_sums, _ = cuts
    later = rows[1:]
    left_n = left = right_n = right = 0.0
    for i in range(len(later)):
        j = np.uint64(len(later) - 1 - i)
        low, high = rows[i], later[j]
        left_n, left = left_n + weights[low], left + weights[low] * (y[low] - mean)
        right_n, right = right_n + weights[high], right + weights[high] * (y[high] - mean)
        left_ns[i], left_sums[i], right_ns[j], right_sums[j] = left_n, left, right_n, right


@bare
@inner_jit
def sum_classes(cuts: Cuts, rows: Unsigned, y: Floats, weights: Floats, counts: Floats) -> None:
    """The same, with sums of the classes' squared counts. `counts` is scratch space, (2, classes)."""
    left_ns, left_sums, right_ns, right_sums, _ = cuts
    later, left_counts, right_counts = rows[1:], counts[0], counts[1]
    for k in range(len(left_counts)):
        left_counts[k] = right_counts[k] = 0
    left_n = left = right_n = right = 0.0
    for i in range(len(later)):
        j = np.uint64(len(later) - 1 - i)
        low, high = rows[i], later[j]
        left_n, left = left_n + weights[low], left + _count(left_counts, y[low], weights[low])
        right_n, right = right_n + weights[high], right + _count(right_counts, y[high], weights[high])
        left_ns[i], left_sums[i], right_ns[j], right_sums[j] = left_n, left, right_n, right


@inlined
def _count(counts: Floats, y: float, weight: float) -> float:
    """Counts one more row, and returns by how much the square of its class's count grows."""
    before = counts[np.uint32(y)]
    counts[np.uint32(y)] = after = before + weight
    return weight * (before + after)  # after² - before²


@bare
@inner_jit
def sum_entropies(cuts: Cuts, rows: Unsigned, y: Floats, weights: Floats, counts: Floats, logs: Floats) -> None:
    """The same with the entropies themselves, one side after the other."""
    for side in range(2):
        ns, entropies = (cuts.right_n, cuts.right_sum) if side else (cuts.left_n, cuts.left_sum)
        for k in range(counts.shape[1]):
            counts[side, k] = 0
        n = total = 0.0
        for added in range(len(rows) - 1):
            cut = np.uint64(len(rows) - 2 - added if side else added)
            row = rows[cut + np.uint64(side)]
            before = counts[side, np.uint32(y[row])]
            counts[side, np.uint32(y[row])] = after = before + weights[row]
            n, total = n + weights[row], total + (_x_log_x(after, logs) - _x_log_x(before, logs))
            ns[cut], entropies[cut] = n, entropy(total, _x_log_x(n, logs))


@bare
@inner_jit
def rule_out_ties(cuts: Cuts, rows: Unsigned, x: Floats) -> None:
    """No threshold lies between two equal values."""
    left_ns, later = cuts.left_n, rows[1:]
    for i in range(len(later)):
        left_ns[i] *= 2 * (x[rows[i]] < x[later[i]]) - 1  # A weight below 0 is too little for any leaf.


@bare
@inner_jit
def _x_log_x(x: float, logs: Floats) -> float:
    """`logs` has the answers for small whole numbers."""
    return logs[np.uint32(x)] if x < len(logs) and x == np.uint32(x) else x * np.log(x)
