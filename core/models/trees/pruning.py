"""Cost-complexity pruning (Breiman, Friedman, Olshen and Stone, 1984).

Of all the trees that are left when branches are cut off a grown one, it keeps the smallest that minimises

    the leaves' impurity, each weighted by its share of the points  +  alpha × the number of leaves.

A split adds one leaf, so it costs alpha. It stays if it and the splits that stay below it gain more than they cost.
"""

import numpy as np
from scipy.special import entr

from core.arrays import Floats, Ints
from core.models.trees.storage import Trees
from core.runtime.cancellation import paced

LEVEL_SECONDS = 2e-5


def pruned(tree: Trees, alpha: float, use_entropy: bool) -> Trees:
    """Of one tree."""
    splits = np.flatnonzero(tree.is_split)
    levels = np.split(splits, np.flatnonzero(np.diff(tree.depth[splits])) + 1)
    profit = np.zeros(len(tree.depth))  # of the best branch from each node: its gains, less its costs
    profit[splits] = _gains(tree, splits, use_entropy) - alpha
    for nodes in paced(reversed(levels), LEVEL_SECONDS):
        left = tree.left[nodes]
        profit[nodes] = np.maximum(0, profit[nodes] + profit[left] + profit[left + 1])

    kept = tree.depth == 0
    for nodes in paced(levels, LEVEL_SECONDS):
        kept[tree.left[nodes]] = kept[tree.left[nodes] + 1] = kept[nodes] & (profit[nodes] > 0)
    is_split, renumbered = profit[kept] > 0, np.cumsum(kept) - 1
    return Trees(
        roots=np.array([0, kept.sum()], dtype=np.int64),
        feature=np.where(is_split, tree.feature[kept], 0),
        left=np.where(is_split, renumbered[tree.left[kept]], renumbered[kept]).astype(np.uint32),
        depth=tree.depth[kept],
        threshold=np.where(is_split, tree.threshold[kept], np.inf),
        weight=tree.weight[kept],
        value=tree.value[kept],
    )


def _gains(tree: Trees, splits: Ints, use_entropy: bool) -> Floats:
    """By how much each split lowers the weighted impurity of the whole tree."""
    share, value, children = tree.weight / tree.weight[0], tree.value, tree.left[splits] + np.array([[0], [1]])
    if value.shape[1] == 1:  # A node's variance is its children's, plus that between their means.
        return (share[children] * (value[children, 0] - value[splits, 0]) ** 2).sum(axis=0)
    impurity = entr(value).sum(axis=1) / np.log(2) if use_entropy else 1 - (value**2).sum(axis=1)
    return (share * impurity)[splits] - (share * impurity)[children].sum(axis=0)
