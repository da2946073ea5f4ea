"""How grown trees are stored, and how they predict. Points go down a tree all together, and the cells of a grid as
rectangles, so a leaf is visited once however many fall in it."""

from collections import deque
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.data.grid import Grid, Inputs
from core.models.partition import partition
from core.runtime.cancellation import pause
from core.runtime.compiling import jit
from core.views import Box

LEAF = -1
ALL_LEVELS = 2**31


class Trees(NamedTuple):
    """The nodes of several trees, end to end; each tree's are in order of depth."""

    roots: Ints  # where each tree starts, and where the last one ends
    feature: Ints  # the input that a node splits, or LEAF
    left: Ints  # the child for values at or below the threshold; the other child is the next node
    depth: Ints
    threshold: Floats
    weight: Floats  # of the training rows that reach it
    value: Floats  # (nodes, outputs): what it would predict as a leaf

    def add_to(self, total: Floats, x: Inputs, levels: int = ALL_LEVELS) -> None:
        """Adds every tree's prediction, with the trees cut off below `levels` splits."""
        pause()
        if isinstance(x, Grid):
            _add_on_grid(self, levels, x.xs, x.ys, x.across, x.up, x.held, total)
        else:
            _add_at_points(self, levels, x.T.copy(), total)

    def leaf_of(self, x: Floats, levels: int) -> tuple[int, Box]:
        """Where one point ends in the first tree, and the region that ends there too."""
        node, low, high = 0, np.full(len(x), -np.inf), np.full(len(x), np.inf)
        while self.feature[node] != LEAF and self.depth[node] < levels:
            j, threshold = self.feature[node], self.threshold[node]
            (high if x[j] <= threshold else low)[j] = threshold
            node = self.left[node] + (x[j] > threshold)
        return node, Box(low, high)

    def only(self, index: int) -> "Trees":
        """One of the trees, sharing these nodes."""
        return Trees(self.roots[index : index + 2], *self[1:])

    def splits_of_last(self, inputs: int, most: int) -> list[Box]:
        """The first splits of the last tree, each as a box that is flat along the input that it splits."""
        cuts: list[Box] = []
        pending = deque([(self.roots[-2], np.full(inputs, -np.inf), np.full(inputs, np.inf))])
        while pending and len(cuts) < most:
            node, low, high = pending.popleft()
            if self.feature[node] != LEAF:
                asked = np.arange(inputs) == self.feature[node]
                cut = Box(np.where(asked, self.threshold[node], low), np.where(asked, self.threshold[node], high))
                cuts.append(cut)
                pending += [(self.left[node], low, cut.high), (self.left[node] + 1, cut.low, high)]
        return cuts

    def leaves(self, levels: int = ALL_LEVELS) -> int:
        return int(((self.depth == levels) | ((self.feature == LEAF) & (self.depth < levels))).sum())


@jit
def allocate(count: int, rows: int, classes: int, max_depth: int) -> Trees:
    """Empty trees, with as many nodes as they could need."""
    nodes = count * min(2 * rows, 2 ** min(max_depth + 1, 30))
    feature, left, depth = np.empty(nodes, np.int64), np.empty(nodes, np.int64), np.empty(nodes, np.int64)
    threshold, weight, value = np.empty(nodes), np.empty(nodes), np.empty((nodes, max(classes, 1)))
    return Trees(np.zeros(count + 1, np.int64), feature, left, depth, threshold, weight, value)


@jit
def trimmed(trees: Trees, count: int) -> Trees:
    """A copy of the first trees, without the nodes that they did not use."""
    end = trees.roots[count]
    feature, left, depth = trees.feature[:end].copy(), trees.left[:end].copy(), trees.depth[:end].copy()
    threshold, weight, value = trees.threshold[:end].copy(), trees.weight[:end].copy(), trees.value[:end].copy()
    return Trees(trees.roots[: count + 1].copy(), feature, left, depth, threshold, weight, value)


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


@jit
def _add_at_points(trees: Trees, levels: int, columns: Floats, total: Floats) -> None:
    """`columns` is (inputs, points). Each pending node has the span of `order` whose points reach it."""
    order, buffer = np.empty(columns.shape[1], np.uint32), np.empty(columns.shape[1], np.uint32)
    for root in trees.roots[:-1]:
        for i in range(len(order)):
            order[i] = i
        pending = [(root, 0, len(order))]
        while pending:
            node, start, end = pending.pop()
            if trees.feature[node] == LEAF or trees.depth[node] == levels:
                for k in range(len(total)):
                    value = trees.value[node, k]
                    if value:
                        for place in range(start, end):
                            total[k, order[np.uint64(place)]] += value
                continue
            cut = start + partition(order[start:end], columns[trees.feature[node]], trees.threshold[node], buffer)
            if cut < end:
                pending.append((trees.left[node] + 1, cut, end))
            if cut > start:
                pending.append((trees.left[node], start, cut))


@jit
def _add_on_grid(
    trees: Trees, levels: int, xs: Floats, ys: Floats, across: int, up: int, held: Floats, total: Floats
) -> None:
    """Each pending node has the rectangle of cells that reach it."""
    for root in trees.roots[:-1]:
        pending = [(root, 0, len(xs), 0, len(ys))]
        while pending:
            node, left, right, bottom, top = pending.pop()
            feature, threshold, child = trees.feature[node], trees.threshold[node], trees.left[node]
            if left == right or bottom == top:
                continue
            if feature == LEAF or trees.depth[node] == levels:
                for k in range(len(total)):
                    value = trees.value[node, k]
                    if value:
                        for row in range(bottom, top):
                            corner = np.uint64(row * len(xs) + left)
                            for i in range(right - left):
                                total[k, corner + np.uint64(i)] += value
            elif feature == across:
                cut = _first_above(xs, left, right, threshold)
                pending.append((child, left, cut, bottom, top))
                pending.append((child + 1, cut, right, bottom, top))
            elif feature == up:
                cut = _first_above(ys, bottom, top, threshold)
                pending.append((child, left, right, bottom, cut))
                pending.append((child + 1, left, right, cut, top))
            else:
                pending.append((child + (held[feature] > threshold), left, right, bottom, top))


@jit
def _first_above(ascending: Floats, start: int, end: int, threshold: float) -> int:
    place = start
    for i in range(start, end):
        place += ascending[np.uint64(i)] <= threshold
    return place
