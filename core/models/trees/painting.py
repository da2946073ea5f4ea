"""How trees predict on a grid. The cells that reach a node form a rectangle, so a leaf is visited only once, however
many cells fall in it."""

import numpy as np

from core.arrays import Floats, Ints
from core.models.trees.walking import Nodes
from core.runtime.compiling import bare, inlined, inner_jit, jit
from core.runtime.lanes import LANES, PLACES, load, store, where

# A grid's values across followed by its values up, how many are across, and its `across`, `up` and `held`.
Cells = tuple[Floats, int, int, int, Floats]


@jit
def add_on_grid(roots: Ints, nodes: Nodes, value: Floats, cells: Cells, total: Floats) -> None:
    """Adds every tree's values to `total`, which is (outputs, cells)."""
    most = 0
    for tree in range(len(roots) - 1):
        most = roots[tree + 1] - roots[tree] if roots[tree + 1] - roots[tree] > most else most
    boxes, lists = np.empty((most, 4), np.int64), np.empty((2, most), np.int64)
    _add_trees(roots, nodes, value, cells, total, boxes, lists)


@bare
@inner_jit
def _add_trees(roots: Ints, nodes: Nodes, value: Floats, cells: Cells, total: Floats, boxes: Ints, lists: Ints) -> None:
    """`boxes` is scratch space for each node's rectangle, as four places in `ticks`, and `lists` for two of nodes."""
    (feature, left, threshold, _), splits, leaves = nodes, lists[0], lists[1]
    ticks, width, across, up, held = cells
    per_x, per_y = _per_unit(ticks[:width]), _per_unit(ticks[width:])
    for tree in range(len(roots) - 1):
        root = splits[0] = leaves[0] = roots[tree]
        boxes[0, 0], boxes[0, 1], boxes[0, 2], boxes[0, 3] = 0, width, width, len(ticks)
        done, found, ended = 0, int(left[root] != root), int(left[root] == root)
        while done < found:
            node = np.uint64(splits[done])
            box, child, asked = boxes[np.uint64(splits[done] - root)], np.int64(left[node]), np.int64(feature[node])
            side = np.uint64(2 * (asked == up))
            low, high = box[side], box[side + np.uint64(1)]
            if (asked == across) | (asked == up):
                cut = _first_above(ticks, low, high, threshold[node], per_y if asked == up else per_x)
            else:
                cut = low if held[asked] > threshold[node] else high
            below, above = boxes[np.uint64(child - root)], boxes[np.uint64(child + 1 - root)]
            for edge in range(4):
                below[edge] = above[edge] = box[edge]
            below[side + np.uint64(1)] = above[side] = cut
            for reached, has_cells in ((child, low < cut), (child + 1, cut < high)):
                splits[np.uint64(found)] = leaves[np.uint64(ended)] = reached
                is_leaf = left[np.uint64(reached)] == reached
                found, ended = found + (has_cells & (not is_leaf)), ended + (has_cells & is_leaf)
            done += 1
        for k in range(len(total)):
            count = 0
            for i in range(ended):
                splits[np.uint64(count)] = leaves[i]
                count += value[np.uint64(leaves[i]), k] != 0
            for i in range(count):
                _paint(total[k], width, boxes[np.uint64(splits[i] - root)], value[np.uint64(splits[i]), k])


@inlined
def _per_unit(ascending: Floats) -> float:
    """How many values there are to one unit of their axis."""
    return (len(ascending) - 1) / (ascending[-1] - ascending[0])


@inlined
def _first_above(ascending: Floats, low: int, high: int, threshold: float, per_unit: float) -> int:
    """From `low` to `high`. The first guess is right if the values are evenly spaced."""
    guess = (threshold - ascending[np.uint64(low)]) * per_unit + 1
    guess = guess if guess > 0 else 0.0
    place = low + int(guess if guess < high - low else high - low)
    while (place < high) & (ascending[np.uint64(place - (place == high))] <= threshold):
        place += 1
    while (place > low) & (ascending[np.uint64(place - (place > low))] > threshold):
        place -= 1
    return place


@inlined
def _paint(cells: Floats, width: int, box: Ints, value: float) -> None:
    """Adds to a rectangle, eight cells at a time. Of a row's last eight, some may lie outside it, and get 0."""
    left, right = box[0], box[1]
    if width < LANES:
        for row in range(box[2] - width, box[3] - width):
            for i in range(row * width + left, row * width + right):
                cells[i] += value
        return
    rest = left + (right - left - 1) // LANES * LANES
    last = rest if rest < width - LANES else width - LANES
    places = load(PLACES, 0) + last
    tail = where((places >= rest) & (places < right), value, 0)
    for row in range(box[2] - width, box[3] - width):
        i = row * width + left
        while i < row * width + rest:
            store(cells, i, load(cells, i) + value)
            i += LANES
        store(cells, row * width + last, load(cells, row * width + last) + tail)
