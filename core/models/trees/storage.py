"""Grown trees, and their predictions. Points are sent down a tree all together, and the cells of a plot as
rectangles, so a leaf is visited once however many fall in it."""

from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.data.grid import Grid, Inputs
from core.runtime.borrowing import borrowed
from core.runtime.cancellation import pause
from core.runtime.compiling import jit
from core.views import Box

LEAF = -1
ALL_LEVELS = 2**31


class Trees(NamedTuple):
    """The nodes of several trees, end to end; each tree's are in order of depth."""

    roots: Ints  # where each tree starts, and where the last one ends
    feature: Ints  # the input that a node asks about, or LEAF
    left: Ints  # the child for answers at or below the threshold; the other child is the next node
    depth: Ints
    threshold: Floats
    weight: Floats  # of the training rows that reach it
    value: Floats  # (nodes, outputs): what it would predict as a leaf

    def add_to(self, total: Floats, where: Inputs, levels: int = ALL_LEVELS) -> None:
        """Adds every tree's prediction, with the trees cut off below `levels` splits."""
        pause()
        if isinstance(where, Grid):
            _paint(self, levels, where.xs, where.ys, where.across, where.up, where.held, total)
        else:
            _send_down(self, levels, where.T.copy(), total, np.empty((2, len(where)), np.uint32))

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

    def cuts_of_last(self, inputs: int, most: int) -> list[Box]:
        """The first splits of the last tree, each as a box that is flat along the input that it asks about."""
        cuts: list[Box] = []
        waiting = deque([(self.roots[-2], np.full(inputs, -np.inf), np.full(inputs, np.inf))])
        while waiting and len(cuts) < most:
            node, low, high = waiting.popleft()
            if self.feature[node] != LEAF:
                asked = np.arange(inputs) == self.feature[node]
                cut = Box(np.where(asked, self.threshold[node], low), np.where(asked, self.threshold[node], high))
                cuts.append(cut)
                waiting += [(self.left[node], low, cut.high), (self.left[node] + 1, cut.low, high)]
        return cuts

    def leaves(self, levels: int = ALL_LEVELS) -> int:
        return int(((self.depth == levels) | ((self.feature == LEAF) & (self.depth < levels))).sum())


@jit
def _send_down(trees: Trees, levels: int, columns: Floats, total: Floats, indices: NDArray[np.uint32]) -> None:
    """`columns` is (inputs, points), and `indices` is room to work in."""
    trees, columns, total, indices = borrowed((trees, columns, total, indices))
    order, spare = indices[0], indices[1]
    for root in trees.roots[:-1]:
        for i in range(len(order)):
            order[i] = i
        waiting = [(root, 0, len(order))]
        while waiting:
            node, start, end = waiting.pop()
            points = order[start:end]
            if trees.feature[node] == LEAF or trees.depth[node] == levels:
                for k in range(len(total)):
                    value = trees.value[node, k]
                    if value:
                        for i in points:
                            total[k, i] += value
                continue
            column, threshold = columns[trees.feature[node]], trees.threshold[node]
            below = above = 0
            for i in points:
                points[np.uint64(below)] = spare[np.uint64(above)] = i
                is_below = column[i] <= threshold
                below, above = below + is_below, above + (not is_below)
            rest = points[below:]
            for place in range(above):
                rest[place] = spare[place]
            if above:
                waiting.append((trees.left[node] + 1, start + below, end))
            if below:
                waiting.append((trees.left[node], start, start + below))


@jit
def _paint(
    trees: Trees, levels: int, xs: Floats, ys: Floats, across: int, up: int, held: Floats, total: Floats
) -> None:
    trees, xs, ys, total = borrowed((trees, xs, ys, total))
    for root in trees.roots[:-1]:
        waiting = [(root, 0, len(xs), 0, len(ys))]
        while waiting:
            node, left, right, bottom, top = waiting.pop()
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
                waiting.append((child, left, cut, bottom, top))
                waiting.append((child + 1, cut, right, bottom, top))
            elif feature == up:
                cut = _first_above(ys, bottom, top, threshold)
                waiting.append((child, left, right, bottom, cut))
                waiting.append((child + 1, left, right, cut, top))
            else:
                waiting.append((child + (held[feature] > threshold), left, right, bottom, top))


@jit
def _first_above(rising: Floats, start: int, end: int, threshold: float) -> int:
    place = start
    for i in range(start, end):
        place += rising[np.uint64(i)] <= threshold
    return place


def tree_bytes(leaves: float, outputs: int, max_depth: int | None) -> float:
    """For one tree, with at most so many leaves."""
    return 2 * min(leaves, 2 ** min(max_depth or 30, 30)) * 8 * (5 + outputs)


def walking_seconds(rows: int, outputs: int, max_depth: int | None) -> float:
    """For one point and one tree."""
    return 1e-9 * (outputs + 1.5 * min(max_depth or ALL_LEVELS, np.log2(rows + 1)))
