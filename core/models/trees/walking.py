"""How trees predict at scattered points: each point walks from the root to a leaf, and takes that leaf's value.

Which way a point goes cannot be foreseen, and a processor is slow at such choices. So a step is a sum and not a
choice, `left + (x > threshold)`, and many points step in turn. A point that has reached its leaf steps to that leaf.
"""

import numpy as np

from core.arrays import Floats, Ints, Unsigned
from core.runtime.compiling import bare, inlined, inner_jit, jit
from core.runtime.lanes import LANES, load, store, where

BLOCK = 1024  # points that walk together: few enough for the processor's quickest memory
SMALL_TREE = 31  # nodes
TOP = 128  # The first so many nodes may be busy ones,
BUSY_SHARE = 0.1  # which at least this share of the training points reach.
STEPS = 2  # between two looks at which points have arrived
MIXED = 2**32 - 1

Nodes = tuple[Unsigned, Unsigned, Floats, Floats]  # `feature`, `left`, `threshold` and `weight`, as in `Trees`


@bare
@inner_jit
def find_leaves(nodes: Nodes, root: int, end: int, columns: Floats, leaves: Unsigned, moving: Unsigned) -> None:
    """Fills `leaves` with the node at which each point ends, in the tree whose nodes are those from `root` to `end`.
    `columns` is (inputs, points), and `moving` is scratch space for a block."""
    feature, left, threshold, weight = nodes
    for start in range(0, len(leaves), BLOCK):
        block, unasked = leaves[start : start + BLOCK], (end - root) // 2
        for i in range(len(block)):
            block[i] = root

        # 1. At a busy node, it is quickest to ask all the points, eight at a time, and move those that are there.
        for node in range(root, end if end - root < TOP else root + TOP):
            is_busy = end - root <= SMALL_TREE or weight[node] >= BUSY_SHARE * weight[root]
            if left[node] != node and is_busy and len(block) >= LANES:
                _ask_all(node, left[node], threshold[node], columns[feature[node], start:], block)
                unasked -= 1

        # 2. The points that are not yet at a leaf take a few steps, again and again.
        count = 0
        for i in range(len(block) if unasked else 0):
            moving[np.uint64(count)] = start + i
            count += left[block[i]] != block[i]
        while count:
            for _ in range(STEPS):
                for i in range(count):
                    point = moving[i]
                    at = leaves[point]
                    leaves[point] = left[at] + (columns[feature[at], point] > threshold[at])
            before, count = count, 0
            for i in range(before):
                moving[np.uint64(count)] = point = moving[i]
                count += left[leaves[point]] != leaves[point]


@inlined
def _ask_all(node: int, left: int, threshold: float, x: Floats, block: Unsigned) -> None:
    for start in range(0, len(block), LANES):
        i = start if start < len(block) - LANES else len(block) - LANES  # The last eight may overlap those before.
        at = load(block, i)
        store(block, i, where(at == node, where(load(x, i) > threshold, left + 1, left), at))


@bare
@jit
def add_at_points(
    roots: Ints, nodes: Nodes, value: Floats, columns: Floats, total: Floats, leaves: Unsigned, spare: Unsigned
) -> None:
    """Adds every tree's values to `total`, which is (outputs, points). The last two are scratch space."""
    for tree in range(len(roots) - 1):
        root, end = roots[tree], roots[tree + 1]
        find_leaves(nodes, root, end, columns, leaves, spare)
        if len(total) <= 3 or len(leaves) < end - root:
            for k in range(len(total)):
                if not _has_any(value[root:end], k):  # In gradient boosting, a tree adds to only one class.
                    continue
                for i in range(len(leaves)):
                    total[k, i] += value[leaves[i], k]
        else:
            _add_sparse(value[root:end], root, leaves, total, spare)


@inlined
def _has_any(value: Floats, k: int) -> bool:
    node = len(value) - 1
    while node and value[node, k] == 0:
        node -= 1
    return value[node, k] != 0


@inlined
def _add_sparse(value: Floats, root: int, leaves: Unsigned, total: Floats, only: Unsigned) -> None:
    """The same, for many classes: most leaves add to only one."""
    for node in range(len(value)):
        count = last = 0
        for k in range(len(total)):
            count, last = count + (value[node, k] != 0), k if value[node, k] != 0 else last
        only[node] = last if count <= 1 else MIXED
    for i in range(len(leaves)):
        leaf = np.uint64(leaves[i] - root)
        if only[leaf] != MIXED:
            total[only[leaf], i] += value[leaf, only[leaf]]
        else:
            for k in range(len(total)):
                total[k, i] += value[leaf, k]
