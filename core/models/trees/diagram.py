"""A tree as a diagram, each node with the region of the plot that reaches it."""

import numpy as np

from core.models.trees.storage import LEAF, Trees
from core.spec import LARGEST_INPUT
from core.views.offered import TreeDiagram
from core.views.offers import Viewpoint
from core.wording import input_name

MOST_NODES = 2000


def tree_diagram(tree: Trees, levels: int, viewpoint: Viewpoint) -> TreeDiagram:
    """Of one tree, cut off below `levels` splits."""
    shown = min(levels, tree.depth[MOST_NODES] - 1) if len(tree.depth) > MOST_NODES else levels
    count = int(np.searchsorted(tree.depth, shown, side="right"))
    depth, value, scaling, present = tree.depth[:count], tree.value[:count], viewpoint.scaling, viewpoint.present
    asked = np.where(depth < levels, tree.feature[:count], LEAF)
    left = np.where((asked != LEAF) & (depth < shown), tree.left[:count], -1)
    threshold = tree.threshold[:count]
    if scaling:
        threshold = threshold * scaling.deviation[asked] + scaling.mean[asked]
    threshold = np.where(asked == LEAF, 0.0, threshold)

    plot, regions = viewpoint.cells, np.zeros((count, 4))
    regions[0] = -LARGEST_INPUT, LARGEST_INPUT, -LARGEST_INPUT, LARGEST_INPUT
    for node in (left >= 0).nonzero()[0]:
        below, above, column = left[node], left[node] + 1, asked[node]
        if column not in (plot.across, plot.up):  # The whole plane goes one way.
            regions[above if plot.held[column] > tree.threshold[node] else below] = regions[node]
        elif regions[node].any():
            side = 0 if column == plot.across else 2
            regions[below] = regions[above] = regions[node]
            regions[below, side + 1] = regions[above, side] = threshold[node]

    inputs = len(plot.held)
    return TreeDiagram(
        names=[input_name(column, inputs) for column in range(inputs)],
        depth=depth,
        left=left,
        input=asked,
        threshold=threshold,
        count=tree.weight[:count],
        prediction=value[:, 0] if present is None else present[value.argmax(axis=1)],
        share=None if present is None else value.max(axis=1),
        regions=regions,
    )
