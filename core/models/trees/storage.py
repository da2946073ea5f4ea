"""How grown trees are stored. They predict at points as walking.py says, and on a grid as painting.py does."""

from collections import deque
from typing import NamedTuple

import numpy as np

from core.arrays import Bools, Floats, Ints, Unsigned
from core.data.grid import Grid, Inputs
from core.models.trees.painting import add_on_grid
from core.models.trees.walking import SMALL_TREE, Nodes, add_at_points
from core.runtime.cancellation import pause
from core.views import Box

ALL_LEVELS = 2**31
WORTH_SORTING = 1000  # points on a line


class Trees(NamedTuple):
    """The nodes of several trees, end to end; each tree's are in order of depth."""

    roots: Ints  # where each tree starts, and where the last one ends
    feature: Unsigned  # the input that a node splits; 0 in a leaf
    left: Unsigned  # the child for values at or below the threshold; the other is the next node. A leaf has itself.
    depth: Unsigned
    threshold: Floats  # infinite in a leaf
    weight: Floats  # of the training rows that reach it
    value: Floats  # (nodes, outputs): what it would predict as a leaf

    @classmethod
    def allocate(cls, count: int, rows: int, classes: int, max_depth: int) -> "Trees":
        """Empty trees, with as many nodes as they could need."""
        nodes = count * min(2 * rows, 2 ** min(max_depth + 1, 30))
        feature, left, depth = np.empty(nodes, np.uint32), np.empty(nodes, np.uint32), np.empty(nodes, np.uint32)
        threshold, weight, value = np.empty(nodes), np.empty(nodes), np.empty((nodes, max(classes, 1)))
        return cls(np.zeros(count + 1, np.int64), feature, left, depth, threshold, weight, value)

    def trimmed(self, count: int) -> "Trees":
        """A copy of the first trees, without the nodes that they did not use."""
        end = int(self.roots[count])
        return Trees._make([self.roots[: count + 1].copy(), *[field[:end].copy() for field in self[1:]]])

    def cut_off(self, levels: int) -> "Trees":
        """Of one tree: its first `levels` splits."""
        start, end = self.depth.searchsorted((levels, levels + 1))
        tree = Trees(np.array([0, end]), *self[1:]).trimmed(1)
        tree.feature[start:], tree.left[start:], tree.threshold[start:] = 0, np.arange(start, end), np.inf
        return tree

    @property
    def nodes(self) -> Nodes:
        return self.feature, self.left, self.threshold, self.weight

    @property
    def is_split(self) -> Bools:
        return self.left != np.arange(len(self.left))

    @property
    def _are_many_and_deep(self) -> bool:
        return len(self.roots) > 8 and self.roots[1] - self.roots[0] > SMALL_TREE

    def add_to(self, total: Floats, x: Inputs) -> None:
        """Adds every tree's prediction."""
        pause()
        if isinstance(x, Grid) and not (_ascends(x.xs) and _ascends(x.ys)):  # A leaf's cells are then no rectangle.
            x = x.points
        if isinstance(x, Grid):
            cells = np.concatenate((x.xs, x.ys)), len(x.xs), x.across, x.up, x.held
            add_on_grid(self.roots, self.nodes, self.value, cells, total)
        elif x.shape[1] == 1 and len(x) >= WORTH_SORTING and self._are_many_and_deep:
            order = x[:, 0].argsort()  # In order, they are a grid.
            in_order = total.take(order, axis=1)
            self.add_to(in_order, Grid(x[order, 0], np.zeros(1), 0, -1, np.zeros(1)))
            total[:, order] = in_order
        else:
            leaves, spare = np.empty(len(x), np.uint32), np.empty(len(x), np.uint32)
            add_at_points(self.roots, self.nodes, self.value, x.T.copy(), total, leaves, spare)

    def leaf_of(self, x: Floats) -> tuple[int, Box]:
        """Where one point ends in the first tree, and the region that ends there too."""
        node, low, high = self.roots[0], np.full(len(x), -np.inf), np.full(len(x), np.inf)
        while self.left[node] != node:
            j, threshold = self.feature[node], self.threshold[node]
            (high if x[j] <= threshold else low)[j] = threshold
            node = self.left[node] + (x[j] > threshold)
        return int(node), Box(low, high)

    def some(self, start: int, stop: int) -> "Trees":
        """A run of the trees, sharing these nodes."""
        return Trees(self.roots[start : stop + 1], *self[1:])

    def splits_of_last(self, inputs: int, most: int) -> list[Box]:
        """The first splits of the last tree, each as a box that is flat along the input that it splits."""
        cuts: list[Box] = []
        pending = deque([(self.roots[-2], np.full(inputs, -np.inf), np.full(inputs, np.inf))])
        while pending and len(cuts) < most:
            node, low, high = pending.popleft()
            if self.left[node] != node:
                asked = np.arange(inputs) == self.feature[node]
                cut = Box(np.where(asked, self.threshold[node], low), np.where(asked, self.threshold[node], high))
                cuts.append(cut)
                pending += [(self.left[node], low, cut.high), (self.left[node] + 1, cut.low, high)]
        return cuts

    def leaves(self) -> int:
        """Of all the trees. Each has one more leaf than it has splits."""
        return int(self.roots[-1] - self.roots[0] + len(self.roots) - 1) // 2


def _ascends(values: Floats) -> bool:
    return not np.count_nonzero(values[1:] < values[:-1])
