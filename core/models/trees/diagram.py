"""A tree as a diagram, each node with the region of the plot that reaches it."""

import numpy as np

from core.arrays import Floats
from core.data.columns import Column
from core.data.preparation import GAP, Preparation
from core.models.trees.storage import Trees
from core.spec import LARGEST_INPUT
from core.views.offered import TreeDiagram
from core.views.offers import Viewpoint

MOST_NODES = 2000
LEAF = -1  # in place of an input


def points_in(tree: Trees, class_weights: Floats | None) -> tuple[Floats, Floats]:
    """How many training points reach each node, and the share of them in each class, without any class weights."""
    if class_weights is None:
        return tree.weight, tree.value
    counts = (tree.weight[:, None] * tree.value / class_weights).round(6)
    return counts.sum(axis=1), counts / counts.sum(axis=1, keepdims=True)


def tree_diagram(tree: Trees, levels: int, class_weights: Floats | None, viewpoint: Viewpoint) -> TreeDiagram:
    """Of one tree, cut off below `levels` splits."""
    shown = min(levels, int(tree.depth[MOST_NODES]) - 1) if len(tree.depth) > MOST_NODES else levels
    count = int(np.searchsorted(tree.depth, shown, side="right"))
    depth, value, present = tree.depth[:count].astype(np.int64), tree.value[:count], viewpoint.present
    preparation = viewpoint.preparation or Preparation(viewpoint.train)
    asked = np.where((depth < levels) & tree.is_split[:count], tree.feature[:count].astype(np.int64), LEAF)
    left = np.where((asked != LEAF) & (depth < shown), tree.left[:count].astype(np.int64), -1)
    threshold = np.where(asked == LEAF, 0.0, preparation.in_own_units(tree.threshold[:count], asked))

    plot, regions = viewpoint.plot, np.zeros((count, 4))
    held = preparation.points(plot.at(plot.xs[:1], plot.ys[:1]))[0] if viewpoint.is_slice else None
    regions[0] = -LARGEST_INPUT, LARGEST_INPUT, -LARGEST_INPUT, LARGEST_INPUT
    for node in (left >= 0).nonzero()[0]:
        below, above, (column, category) = left[node], left[node] + 1, preparation.features[asked[node]]
        if column not in viewpoint.axes or category == GAP:
            if held is not None:  # All of a slice goes one way. On another plane, the two regions are no rectangles.
                regions[above if held[asked[node]] > tree.threshold[node] else below] = regions[node]
        elif regions[node].any():
            side = 0 if column == viewpoint.axes[0] else 2
            regions[below] = regions[above] = regions[node]
            if category is None:
                regions[below, side + 1] = regions[above, side] = threshold[node]
            else:
                _part(regions[below], regions[above], side, category, preparation.columns[column])

    names = [
        preparation.columns[column].name if category is None else preparation.condition(feature)
        for feature, (column, category) in enumerate(preparation.features)
    ]
    points, shares = points_in(tree, class_weights)
    return TreeDiagram(
        names=names,
        depth=depth,
        left=left,
        input=asked,
        threshold=threshold,
        count=points[:count],
        prediction=value[:, 0] if present is None else present[value.argmax(axis=1)],
        share=None if present is None else shares[np.arange(count), value.argmax(axis=1)],
        regions=regions,
    )


def _part(others: Floats, own: Floats, side: int, category: int, column: Column) -> None:
    """Narrows two copies of a region: one to a category's band, and one to the rest. If the rest lies on both sides
    of the band it is no rectangle, and is not given."""
    first, last = others[side] > category - 1 or not category, others[side + 1] < category + 1
    own[side : side + 2] = category - 0.5, category + 0.5
    if first:
        others[side] = category + 0.5
    elif last or category == len(column.categories or ()) - 1:
        others[side + 1] = category - 0.5
    else:
        others[:] = 0
