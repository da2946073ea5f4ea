"""Growing classification and regression trees (Breiman, Friedman, Olshen and Stone, 1984).

A node is split at the input and threshold that leave its two halves purest. The rows are sorted by each input
once; a split keeps that order in both halves, so trying every threshold is one sweep with running totals.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.data.sample import Data
from core.models.trees.storage import LEAF, Trees
from core.randomness import shuffle, subkey
from core.runtime.borrowing import borrowed
from core.runtime.compiling import inlined, jit, variable

NO_LIMIT = 2**31


class Rules(NamedTuple):
    max_depth: int
    min_leaf: float  # the least weight in a leaf
    tried: int  # how many inputs each split looks at
    entropy: bool = False


class Table(NamedTuple):
    """The training rows, ready for any number of trees."""

    columns: Floats  # (inputs, rows)
    order: Ints  # (inputs, rows): the rows, sorted by each input
    y: Floats  # class indices or values
    classes: int

    @classmethod
    def of(cls, data: Data) -> "Table":
        columns = np.ascontiguousarray(data.x.T)
        return cls(columns, columns.argsort(axis=1), data.y.astype(np.float64), data.classes)


@jit
def room_for(count: int, table: Table, max_depth: int) -> Trees:
    """Empty trees, with as many nodes as they could need."""
    nodes = count * min(2 * len(table.y), 2 ** min(max_depth + 1, 30))
    links = np.empty((3, nodes), np.int64)
    value = np.empty((nodes, max(table.classes, 1)))
    return Trees(np.zeros(count + 1, np.int64), links[0], links[1], links[2], np.empty(nodes), np.empty(nodes), value)


@jit
def trimmed(trees: Trees, count: int) -> Trees:
    """A copy of the first trees, without the room that they did not use."""
    end = trees.roots[count]
    links = trees.feature[:end].copy(), trees.left[:end].copy(), trees.depth[:end].copy()
    numbers = trees.threshold[:end].copy(), trees.weight[:end].copy(), trees.value[:end].copy()
    return Trees(trees.roots[: count + 1].copy(), links[0], links[1], links[2], numbers[0], numbers[1], numbers[2])


@inlined
def _x_log_x(x: float) -> float:
    return x * np.log(x) if x > 0 else 0.0


@inlined
def _sweep(
    rows: Ints, first: int, step: int, count: int, y: Floats, weights: Floats, mean: float, rules: Rules,
    totals: Floats, purity: Floats,
) -> None:  # fmt: skip
    """purity[i] is that of the first i + 1 rows met: their weight times their negated impurity, up to terms
    that no split changes. For Gini it is sum(class weight^2) / weight; for variance, sum(y)^2 / weight."""
    totals[:] = 0
    weight = running = 0.0
    for i in range(count):
        row = np.uint64(rows[np.uint64(first + step * i)])
        weight += weights[row]
        if len(totals) == 1:
            running += weights[row] * (y[row] - mean)
            purity[i] = running * running / weight
        else:
            label = np.uint64(y[row])
            before = totals[label]
            totals[label] = after = before + weights[row]
            if rules.entropy:
                running += _x_log_x(after) - _x_log_x(before)
                purity[i] = running - _x_log_x(weight)
            else:
                running += weights[row] * (before + after)
                purity[i] = running / weight
        if weight < rules.min_leaf:
            purity[i] = -np.inf


@inlined
def _summarise(rows: Ints, start: int, end: int, y: Floats, weights: Floats, value: Floats) -> tuple[float, bool]:
    """Fills `value` with the class shares, or the mean. Returns the rows' weight, and whether all agree."""
    value[:] = 0
    weight, first, agree = 0.0, y[rows[start]], True
    for i in range(start, end):
        row = np.uint64(rows[np.uint64(i)])
        weight += weights[row]
        agree &= y[row] == first
        if len(value) == 1:
            value[0] += weights[row] * (y[row] - first)
        else:
            value[np.uint64(y[row])] += weights[row]
    for k in range(len(value)):
        value[k] = value[k] / weight + (first if len(value) == 1 else 0.0)
    return weight, agree


@inlined
def _partition(rows: Ints, start: int, end: int, column: Floats, threshold: float, spare: Ints) -> None:
    """Moves the rows at or below the threshold to the front, keeping their order on both sides."""
    below, above = start, 0
    for i in range(start, end):
        row = rows[np.uint64(i)]
        rows[np.uint64(below)] = spare[np.uint64(above)] = row
        is_below = column[np.uint64(row)] <= threshold
        below, above = below + is_below, above + (not is_below)
    for i in range(above):
        rows[below + i] = spare[i]


@jit
def grow(trees: Trees, index: int, table: Table, weights: Floats, rules: Rules, key: int) -> None:
    """Grows tree number `index`, level by level, on the rows whose weight is not zero."""
    inputs, size = table.columns.shape
    indices, numbers = np.empty((inputs + 2, max(size, inputs)), np.int64), np.empty((3, max(size, table.classes)))
    _grow(trees, index, table, weights, rules, key, indices, numbers)


@jit
def _grow(
    trees: Trees, index: int, table: Table, weights: Floats, rules: Rules, key: int, indices: Ints, numbers: Floats
) -> None:
    """`indices` and `numbers` are room to work in."""
    trees, table, weights, indices, numbers = borrowed((trees, table, weights, indices, numbers))
    columns, y, inputs = table.columns, table.y, len(table.columns)
    order, spare, choices = indices[2:], indices[0], indices[1, :inputs]
    left_purity, right_purity, totals = numbers[0], numbers[1], numbers[2, : trees.value.shape[1]]
    clearly = 1.0 if table.classes else 1 + 1e-9  # Rounding, which follows the unit of y, must not break a tie.
    used = 0
    for j in range(inputs):
        choices[j], used = j, 0
        for row in table.order[j]:
            order[j, used] = row
            used += weights[row] > 0

    root = node = trees.roots[index]
    spans = [(0, used)]  # for each node, where its rows lie in `order`
    trees.depth[root] = 0
    while node < root + len(spans):
        start, end = spans[node - root]
        count, value = end - start, trees.value[node]
        trees.weight[node], agree = _summarise(order[0], start, end, y, weights, value)
        best, feature, cut = -np.inf, LEAF, 0
        if not agree and trees.depth[node] < rules.max_depth:
            if rules.tried < inputs:
                shuffle(subkey(key, node - root), choices)
            for tried in range(inputs):
                if tried >= rules.tried and feature != LEAF:
                    break
                j = choices[tried]
                rows, column = order[j], columns[j]
                _sweep(rows, start, 1, count - 1, y, weights, value[0], rules, totals, left_purity)
                _sweep(rows, end - 1, -1, count - 1, y, weights, value[0], rules, totals, right_purity)
                for i in range(count - 1):
                    purity = left_purity[i] + right_purity[np.uint64(count - 2 - i)]
                    if purity > best * clearly and column[rows[start + i]] < column[rows[start + i + 1]]:
                        best, feature, cut = purity, j, start + i + 1
        trees.feature[node], trees.left[node], trees.threshold[node] = feature, 0, 0.0
        if feature != LEAF:
            low, high = columns[feature, order[feature, cut - 1]], columns[feature, order[feature, cut]]
            middle = (low + high) / 2
            threshold = middle if middle < high else low  # Neighbouring floats have nothing between them.
            for j in range(inputs):
                if j != feature:
                    _partition(order[j], start, end, columns[feature], threshold, spare)
            left = root + len(spans)
            trees.threshold[node], trees.left[node] = threshold, left
            trees.depth[left] = trees.depth[left + 1] = trees.depth[node] + 1
            spans.append((start, cut))
            spans.append((cut, end))
        node += 1
    trees.roots[index + 1] = node


@jit
def grow_one(table: Table, weights: Floats, rules: Rules) -> Trees:
    trees = room_for(variable(1), table, rules.max_depth)
    grow(trees, variable(0), table, weights, rules, variable(0))
    return trimmed(trees, variable(1))


@jit
def leaves_of(trees: Trees, index: int, columns: Floats) -> Ints:
    """The leaf of one tree in which each row ends. All rows go down one level at a time."""
    feature, left, threshold = trees.feature, trees.left, trees.threshold
    nodes = np.full(columns.shape[1], trees.roots[index])
    for _ in range(trees.depth[trees.roots[index + 1] - 1]):
        for i in range(len(nodes)):
            node = np.uint64(nodes[i])
            child = left[node] + (columns[np.uint64(max(feature[node], 0)), i] > threshold[node])
            nodes[i] = nodes[i] if feature[node] == LEAF else child
    return nodes


def growing_seconds(rows: int, inputs: int, max_depth: int | None) -> float:
    return 2e-6 + 7e-9 * rows * inputs * min(max_depth or NO_LIMIT, 1.5 * np.log2(rows + 1))
