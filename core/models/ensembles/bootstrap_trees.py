"""Trees that are grown on bootstrap samples, many at a time: a forest, or a bag of plain trees."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.arrays import Floats, Ints
from core.models.ensembles.bootstrap import BootstrapSamples, OutOfBag, bootstrap_sample, left_out
from core.models.ensembles.committee import Committee, Member
from core.models.fitted import Fitted, Step
from core.models.trees.cart import SortedData, TreeSettings, grow
from core.models.trees.forecasts import growing_seconds
from core.models.trees.storage import ALL_LEVELS, Trees
from core.models.trees.tree import FittedTree
from core.models.trees.walking import Nodes, find_leaves
from core.runtime.cancellation import pause, per_slice
from core.runtime.compiling import jit


@jit
def _grow_trees(trees: Trees, data: SortedData, weights: Floats, settings: TreeSettings, key: int, first: int) -> None:
    """Fills `trees`, from number `first` on. A bootstrap sample is a weight for each row: how often it was drawn."""
    for index in range(len(trees.roots) - 1):
        drawn, tree_key = bootstrap_sample(key, first + index, len(weights))
        for row in range(len(weights)):
            drawn[row] *= weights[row]
        grow(trees, index, data, drawn, settings, tree_key)


def grow_on_samples(
    samples: BootstrapSamples, sorted_data: SortedData, settings: TreeSettings, stops: Sequence[int]
) -> Iterator[tuple[int, tuple[Trees, ...]]]:
    """Each of `stops`, with that many trees."""
    data, grown = samples.data, 0
    size = batch_size(stops[-1], len(data), data.x.shape[1], settings.max_depth)
    trees = Trees.allocate(size, len(data), data.classes, settings.max_depth)
    parts: list[Trees] = []
    for stop in stops:
        while grown < stop:
            pause()
            count = min(size, stop - grown)
            _grow_trees(trees.some(0, count), sorted_data, data.weights, settings, samples.key, grown)
            parts.append(trees.trimmed(count))
            grown += count
        yield stop, tuple(parts)


def batch_size(trees: int, rows: int, inputs: int, max_depth: int | None) -> int:
    """How many trees to grow between pauses."""
    return min(100, trees, per_slice(growing_seconds(rows, inputs, max_depth)))


class BootstrapTrees(Committee):
    smooth = False
    parts: tuple[Trees, ...]

    def __init__(self, parts: tuple[Trees, ...], count: int, samples: BootstrapSamples) -> None:
        self.parts, self.count, self.samples, self.outputs = parts, count, samples, max(samples.data.classes, 1)
        self.scale = "probability" if samples.data.classes else "value"

    def member(self, index: int) -> Member:
        ((_, tree),), data = self._from(range(index, index + 1)), self.samples.data
        predictor = FittedTree(tree, ALL_LEVELS, data.classes, data.class_weights)
        return Member(Fitted(Step(0, predictor), None, 0, None), [self.samples.drawn(index)])

    def out_of_bag_error(self) -> float | None:
        return self.samples.out_of_bag_error(self.count, self._add_out_of_bag)

    def _add_out_of_bag(self, members: range, totals: OutOfBag) -> None:
        x = self.samples.data.x
        for first, trees in self._from(members):
            pause()
            _add_left_out(trees.roots, trees.nodes, trees.value, self.samples.key, first, x, *totals)

    def _from(self, members: range) -> Iterator[tuple[int, Trees]]:
        """These trees, in groups, each with the number of its first."""
        start = 0
        for part in self.parts:
            first, end = max(start, members.start), start + len(part.roots) - 1
            if first < min(end, members.stop):
                yield first, part.some(first - start, members.stop - start)
            start = end


@jit
def _add_left_out(
    roots: Ints, nodes: Nodes, value: Floats, key: int, first: int, x: Floats, total: Floats, members: Floats
) -> None:
    """Adds each tree's predictions at the rows that it left out."""
    columns, leaves, moving = np.empty((x.shape[1], len(x))), np.empty(len(x), np.uint32), np.empty(len(x), np.uint32)
    for tree in range(len(roots) - 1):
        rows = left_out(key, first + tree, len(x))
        for j in range(len(columns)):
            for i in range(len(rows)):
                columns[j, i] = x[rows[i], j]
        find_leaves(nodes, roots[tree], roots[tree + 1], columns, leaves[: len(rows)], moving)
        for k in range(len(total)):
            for i in range(len(rows)):
                total[k, rows[i]] += value[leaves[i], k]
        for i in range(len(rows)):
            members[rows[i]] += 1
