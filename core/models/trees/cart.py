"""CART: growing classification and regression trees (Breiman, Friedman, Olshen and Stone, 1984).

A node is split at the feature and threshold that lower the impurity most: see splits.py. Its two children are then
split in the same way. The rows are sorted by each feature only once, since a split keeps both of its sides in order.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from core.arrays import Bools, Floats, Ints, Unsigned
from core.data.sample import Data
from core.models.partition import partition
from core.models.trees.splits import ENTROPY, GINI, TWO_CLASS_GINI, VARIANCE, Cuts, best_cut, find_gains, rule_out_ties
from core.models.trees.storage import Trees
from core.randomness import shuffle, subkey
from core.runtime.compiling import bare, inlined, inner_jit, jit, scalar_jit

LEAF = -1  # in place of a feature to split
MOST_EXACT = 2**26  # The square of a greater count may be rounded.


class TreeSettings(NamedTuple):
    max_depth: int
    min_leaf: float  # the least weight in a leaf
    max_features: int  # how many features each split looks at
    use_entropy: bool = False


class SortedData(NamedTuple):
    """The training rows, sorted once for any number of trees, and scratch space for growing one at a time."""

    columns: Floats  # (features, rows)
    order: Ints  # (features, rows): the rows, sorted by each feature
    has_ties: Bools  # by feature: whether two rows have the same value
    y: Floats  # class indices or values
    classes: int  # 0 for values
    rows: Unsigned  # as `order`, but with each node's rows side by side; and a spare line
    spans: Ints  # (nodes, 2): where each node's lie in `rows`
    features: Ints  # in the order in which to try them
    sums: Floats  # (5, rows): for `Cuts`, as are the next two
    counts: Floats
    logs: Floats

    @classmethod
    def of(cls, data: Data, classes: int, use_entropy: bool = False) -> "SortedData":
        (size, features), columns = data.x.shape, np.ascontiguousarray(data.x.T)
        order, has_ties = columns.argsort(axis=1), np.zeros(features, np.bool_)
        _find_ties(columns, order, has_ties)
        return cls(
            columns,
            order,
            has_ties,
            data.y.astype(np.float64),
            classes,
            rows=np.empty((features + 1, size), np.uint32),
            spans=np.empty((2 * size, 2), np.int64),
            features=np.arange(features),
            sums=np.empty((5, size)),
            counts=np.empty((2, classes)),
            logs=np.asarray(xlogy(whole := np.arange(size + 1.0), whole)) if use_entropy and classes else np.empty(0),
        )


@bare
@jit
def grow(trees: Trees, index: int, data: SortedData, weights: Floats, settings: TreeSettings, key: int) -> None:
    """Grows tree number `index`, level by level, on the rows whose weight is not zero."""
    rows, spans, columns, criterion = data.rows, data.spans, data.columns, _criterion(data.classes, weights, settings)
    root = trees.roots[index]
    trees.depth[root], spans[0, 0], spans[0, 1] = 0, 0, _with_weight(data.order, weights, rows)
    done, count = 0, 1
    while done < count:
        # 1. Take the next node, and find what it would predict as a leaf.
        node, start, end = root + done, spans[done, 0], spans[done, 1]
        depth, value = trees.depth[node], trees.value[node]
        trees.weight[node], is_pure = _leaf_value(rows[0, start:end], data.y, weights, criterion, value)
        trees.feature[node], trees.threshold[node], trees.left[node] = 0, np.inf, node

        # 2. Find its best split.
        feature, cut = LEAF, 0
        if not is_pure and depth < settings.max_depth:
            if settings.max_features < len(columns):
                shuffle(subkey(key, done), data.features)
            feature, cut = best_split(data, weights, settings, criterion, start, end, value[0])

        # 3. Divide its rows between two new nodes.
        if feature != LEAF:
            threshold = _midpoint(columns[feature, rows[feature, cut - 1]], columns[feature, rows[feature, cut]])
            for other in range(len(columns) if depth + 1 < settings.max_depth else 1):  # A leaf needs only one order.
                if other != feature:
                    partition(rows[other, start:end], columns[feature], threshold, rows[-1])
            trees.feature[node], trees.threshold[node], trees.left[node] = feature, threshold, root + count
            trees.depth[root + count] = trees.depth[root + count + 1] = depth + 1
            spans[count, 0], spans[count, 1] = start, cut
            spans[count + 1, 0], spans[count + 1, 1] = cut, end
            count += 2
        done += 1
    trees.roots[index + 1] = root + count


@inlined
def best_split(
    data: SortedData, weights: Floats, settings: TreeSettings, criterion: int, start: int, end: int, mean: float
) -> tuple[int, int]:
    """For the node whose rows are `data.rows[:, start:end]`: the feature to split, or LEAF if none can be, and the
    place in its order at which the right side starts."""
    cuts = Cuts(data.sums[0], data.sums[1], data.sums[2], data.sums[3], data.sums[4], data.counts, data.logs)
    to_beat, best_feature, place = -np.inf, LEAF, 0
    for tried in range(len(data.features)):
        if tried >= settings.max_features and best_feature != LEAF:
            break
        feature = data.features[tried]
        rows = data.rows[feature, start:end]
        find_gains(cuts, criterion, rows, data.y, weights, mean)
        if data.has_ties[feature]:
            rule_out_ties(cuts.gains, rows, data.columns[feature])
        cut, to_beat = best_cut(cuts, len(rows) - 1, criterion, settings.min_leaf, to_beat)
        if cut >= 0:
            best_feature, place = feature, start + cut + 1
            if len(rows) == 2:  # Every feature that tells them apart gains the same.
                break
    return best_feature, place


@inlined
def _leaf_value(rows: Unsigned, y: Floats, weights: Floats, criterion: int, value: Floats) -> tuple[float, bool]:
    """Fills `value` with the class shares, or the mean. Returns the rows' weight, and whether all have the same y."""
    n, total, first, is_pure = 0.0, 0.0, y[rows[0]], True
    for i in range(len(rows)):
        row = rows[i]
        n, total = n + weights[row], total + weights[row] * (y[row] - first)
        is_pure &= y[row] == first
    if criterion == VARIANCE:
        value[0] = total / n + first
    elif criterion == TWO_CLASS_GINI:
        ones = total + n * first  # the sum of y
        value[0], value[1] = (n - ones) / n, ones / n
    else:
        for k in range(len(value)):
            value[k] = 0
        for i in range(len(rows)):
            value[np.uint32(y[rows[i]])] += weights[rows[i]]
        for k in range(len(value)):
            value[k] /= n
    return n, is_pure


@bare
@inner_jit
def _criterion(classes: int, weights: Floats, settings: TreeSettings) -> int:
    """Two classes have a shortcut, which needs sums that are not rounded."""
    if not classes:
        return VARIANCE
    if settings.use_entropy:
        return ENTROPY
    is_exact = classes == 2
    for i in range(len(weights)):
        is_exact &= (weights[i] == np.floor(weights[i])) & (weights[i] * len(weights) < MOST_EXACT)
    return TWO_CLASS_GINI if is_exact else GINI


@bare
@inner_jit
def _with_weight(order: Ints, weights: Floats, rows: Unsigned) -> int:
    """Copies to `rows` those in `order` that have weight, and returns how many they are."""
    used = 0
    for feature in range(len(order)):
        used = 0
        for i in range(len(weights)):
            rows[feature, np.uint64(used)] = row = np.uint32(order[feature, i])
            used += weights[row] > 0
    return used


@bare
@jit
def _find_ties(columns: Floats, order: Ints, has_ties: Bools) -> None:
    for feature in range(len(columns)):
        x, rows, ties = columns[feature], order[feature], 0
        for i in range(1, len(rows)):
            ties += x[np.uint64(rows[i - 1])] == x[np.uint64(rows[i])]
        has_ties[feature] = ties > 0


@scalar_jit
def _midpoint(low: float, high: float) -> float:
    middle = (low + high) / 2
    return middle if middle < high else low  # Neighbouring floats have nothing between them.
