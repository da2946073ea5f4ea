"""CART: growing classification and regression trees (Breiman, Friedman, Olshen and Stone, 1984).

A node is split at the feature and threshold with the largest `gain`, which is the fall in impurity: `gini` or
`entropy` for classes, and `variance` for values. Its two children are then split in the same way.

Each impurity is computed from the total weight n of some rows, and from one sum over them. The rows are sorted by
each feature once, so trying the next threshold only adds one row to those totals.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.data.sample import Data
from core.models.partition import partition
from core.models.trees.storage import LEAF, Trees, allocate, trimmed
from core.randomness import shuffle, subkey
from core.runtime.compiling import inlined, jit, variable


@inlined
def gini(sum_of_squared_counts: float, n: float) -> float:
    """Gini impurity is 1 - sum(p²), where a class's share p is its count / n. Times n, that is n - sum(count²) / n.
    The first term is left out: the two sides' n add up to the same for every split."""
    return -sum_of_squared_counts / n


@inlined
def entropy(sum_of_count_log_count: float, n: float) -> float:
    """Entropy is -sum(p log p). Times n, that is n log n - sum(count log count)."""
    return _x_log_x(n) - sum_of_count_log_count


@inlined
def variance(sum_of_y: float, n: float) -> float:
    """Variance is mean(y²) - mean(y)². Times n, that is sum(y²) - sum(y)² / n. Again the first term is left out."""
    return -sum_of_y * sum_of_y / n


@inlined
def gain(left_impurity: float, right_impurity: float) -> float:
    """A split gains its node's impurity less those of its two sides, each times its n. The node's own is the same
    for every split, so it is left out too. With entropy, this ranks splits by their information gain."""
    return -(left_impurity + right_impurity)


class TreeSettings(NamedTuple):
    max_depth: int
    min_leaf: float  # the least weight in a leaf
    max_features: int  # how many features each split looks at
    use_entropy: bool = False


class SortedData(NamedTuple):
    """The training rows, sorted once for any number of trees."""

    columns: Floats  # (features, rows)
    order: Ints  # (features, rows): the rows, sorted by each feature
    y: Floats  # class indices or values
    classes: int  # 0 for values

    @classmethod
    def of(cls, data: Data) -> "SortedData":
        columns = np.ascontiguousarray(data.x.T)
        return cls(columns, columns.argsort(axis=1), data.y.astype(np.float64), data.classes)


class Workspace(NamedTuple):
    """What growing one tree reads, and its scratch space."""

    data: SortedData
    weights: Floats
    settings: TreeSettings
    order: Ints  # as in `data`, but with each node's rows side by side
    features: Ints  # in the order in which to try them
    counts: Floats  # the weight of each class
    left: Floats  # the impurity of a node's first 1, 2, 3... rows
    right: Floats  # and of its last


@inlined
def best_split(work: Workspace, start: int, end: int, mean: float) -> tuple[int, int]:
    """For the node whose rows are `order[:, start:end]`: the feature to split, or LEAF if none can be, and the place
    in its order at which the right side starts."""
    margin = 1.0 if work.data.classes else 1 + 1e-9  # Rounding, which follows the unit of y, must not break a tie.
    best_gain, best_feature, best_cut = -np.inf, LEAF, 0
    for tried, feature in enumerate(work.features):
        if tried >= work.settings.max_features and best_feature != LEAF:
            continue  # With `break`, Numba would count references to `work` at every node, which is slow.
        rows, x, left, right = work.order[feature, start:end], work.data.columns[feature], work.left, work.right
        _impurities(work, rows[:-1], mean, left)
        _impurities(work, rows[:0:-1], mean, right)
        for i in range(len(rows) - 1):
            split_gain = gain(left[i], right[np.uint64(len(rows) - 2 - i)])
            if split_gain > best_gain * margin and x[rows[i]] < x[rows[i + 1]]:
                best_gain, best_feature, best_cut = split_gain, feature, start + i + 1
    return best_feature, best_cut


@inlined
def _impurities(work: Workspace, rows: Ints, mean: float, out: Floats) -> None:
    """Sets out[i] to the impurity of the first i + 1 rows, or to infinity if they are too few for a leaf."""
    y, weights, counts, settings = work.data.y, work.weights, work.counts, work.settings
    counts[:] = 0
    n = total = 0.0
    for i in range(len(rows)):
        row = np.uint64(rows[i])  # Numba checks a signed index for counting from the end.
        n += weights[row]
        if len(counts) == 1:
            total += weights[row] * (y[row] - mean)
            out[i] = variance(total, n)
        else:
            label = np.uint64(y[row])
            before = counts[label]
            counts[label] = after = before + weights[row]
            if settings.use_entropy:
                total += _x_log_x(after) - _x_log_x(before)
                out[i] = entropy(total, n)
            else:
                total += weights[row] * (before + after)  # after² - before²
                out[i] = gini(total, n)
        if n < settings.min_leaf:
            out[i] = np.inf


@jit
def grow(trees: Trees, index: int, data: SortedData, weights: Floats, settings: TreeSettings, key: int) -> None:
    """Grows tree number `index`, level by level, on the rows whose weight is not zero."""
    work, used = _workspace(data, weights, settings)
    order, columns, buffer = work.order, data.columns, np.empty(used, np.int64)
    root = node = trees.roots[index]
    trees.depth[root] = 0
    spans = [(0, used)]  # for each node so far, where its rows lie in `order`
    while node < root + len(spans):
        start, end = spans[node - root]
        trees.weight[node], is_pure = _leaf_value(order[0, start:end], data.y, weights, trees.value[node])
        feature, cut = LEAF, 0
        if not is_pure and trees.depth[node] < settings.max_depth:
            if settings.max_features < len(columns):
                shuffle(subkey(key, node - root), work.features)
            feature, cut = best_split(work, start, end, trees.value[node, 0])
        trees.feature[node], trees.left[node], trees.threshold[node] = feature, 0, 0.0
        if feature != LEAF:
            threshold = _midpoint(columns[feature, order[feature, cut - 1]], columns[feature, order[feature, cut]])
            for other in range(len(columns)):
                if other != feature:
                    partition(order[other, start:end], columns[feature], threshold, buffer)
            left = root + len(spans)
            trees.threshold[node], trees.left[node] = threshold, left
            trees.depth[left] = trees.depth[left + 1] = trees.depth[node] + 1
            spans.append((start, cut))
            spans.append((cut, end))
        node += 1
    trees.roots[index + 1] = node


@jit
def grow_one(data: SortedData, weights: Floats, settings: TreeSettings) -> Trees:
    trees = allocate(variable(1), len(weights), data.classes, settings.max_depth)
    grow(trees, variable(0), data, weights, settings, variable(0))
    return trimmed(trees, variable(1))


@inlined
def _leaf_value(rows: Ints, y: Floats, weights: Floats, value: Floats) -> tuple[float, bool]:
    """Fills `value` with the class shares, or the mean. Returns the rows' weight, and whether all have the same y."""
    value[:] = 0
    n, first, is_pure = 0.0, y[rows[0]], True
    for i in range(len(rows)):
        row = np.uint64(rows[i])
        n += weights[row]
        is_pure &= y[row] == first
        if len(value) == 1:
            value[0] += weights[row] * (y[row] - first)
        else:
            value[np.uint64(y[row])] += weights[row]
    for k in range(len(value)):
        value[k] = value[k] / n + (first if len(value) == 1 else 0.0)
    return n, is_pure


@inlined
def _workspace(data: SortedData, weights: Floats, settings: TreeSettings) -> tuple[Workspace, int]:
    """Also returns how many rows have weight. Only those are in its `order`."""
    order, used = np.empty_like(data.order), 0
    for feature in range(len(order)):
        used = 0
        for row in data.order[feature]:
            order[feature, used] = row
            used += weights[row] > 0
    counts, left, right = np.empty(max(data.classes, 1)), np.empty(used), np.empty(used)
    return Workspace(data, weights, settings, order, np.arange(len(order)), counts, left, right), used


@inlined
def _midpoint(low: float, high: float) -> float:
    middle = (low + high) / 2
    return middle if middle < high else low  # Neighbouring floats have nothing between them.


@inlined
def _x_log_x(x: float) -> float:
    return x * np.log(x) if x > 0 else 0.0
