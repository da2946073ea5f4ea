"""The search for neighbours, at many points at once. It only saves time: the method itself is in nearest.py.

Points that lie close together have nearly the same neighbours. So the points to predict at are divided again and again
into boxes, and each box passes on to its parts only the *candidates*: the training rows that could still be among the k
nearest somewhere inside it. The answer is exactly that of comparing everything with everything.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints, Unsigned
from core.models.neighbours.nearest import Rows, Tables, squared_distance, vote
from core.models.neighbours.selection import kth_least
from core.models.partition import partition
from core.runtime.compiling import bare, inlined, inner_jit, jit, variable
from core.runtime.lanes import LANES, Lanes, bits, everywhere, load, maximum, minimum, store, tables, where

ANCHORS = 200  # the most candidates among which to look for an anchor
DEEPEST = 16


class Boxes(NamedTuple):
    """Scratch space. A box is divided into up to eight parts, one for each lane."""

    order: Unsigned  # of the points, with each box's side by side
    buffer: Unsigned
    lists: Unsigned  # (depths, rows): the candidates of the box that is being divided at each depth
    marks: Unsigned  # (depths, rows): bit b is set if part b keeps that candidate
    spans: Ints  # (depths, parts, 2): where each part's points lie in `order`
    edges: Floats  # (depths, 2, inputs, parts): their least and greatest values
    pending: Ints  # (boxes, 3): the depth, part and number of candidates of boxes that are still to be searched
    widths: Floats  # (inputs, parts)
    anchors: Floats  # (inputs, parts)
    lower: Floats  # (rows, parts): bounds on the squared distances


def search(rows: Rows, k: int, by_distance: bool, outputs: int, points: Floats) -> Floats:
    """(outputs, points): each class's share of the vote, or the mean value. The rows stand for at least k points."""
    (size, inputs), depths, scores = rows.x.shape, DEEPEST + 2, np.zeros((outputs, len(points)))
    boxes = Boxes(
        np.arange(len(points), dtype=np.uint32),
        np.empty(len(points), np.uint32),
        np.empty((depths, size), np.uint32),
        np.empty((depths, size), np.uint32),
        np.empty((depths, LANES, 2), np.int64),
        np.empty((depths, 2, inputs, LANES)),
        np.empty((depths * LANES, 3), np.int64),
        *tables(inputs, inputs, size),
    )
    if len(points):
        _search(rows, k, by_distance, points, scores, boxes, Tables.of(size, inputs, outputs))
    return scores


@bare
@jit
def _search(rows: Rows, k: int, by_distance: bool, points: Floats, scores: Floats, boxes: Boxes, work: Tables) -> None:
    # The first box holds all the points, and every row is a candidate.
    lists, marks, spans, pending = boxes.lists, boxes.marks, boxes.spans, boxes.pending
    for row in range(len(rows.y)):
        lists[0, row], marks[0, row] = row, 1
    spans[0, 0, 0], spans[0, 0, 1] = 0, len(points)
    _enclose(points, boxes.order, boxes.edges[0], variable(0))
    pending[0, 0], pending[0, 1], pending[0, 2] = 0, 0, len(rows.y)
    waiting = 1
    while waiting:
        waiting -= 1
        depth, part, offered = pending[waiting, 0], pending[waiting, 1], pending[waiting, 2]
        inside = boxes.order[spans[depth, part, 0] : spans[depth, part, 1]]
        count, all_alike = _inherit(rows, lists[depth, :offered], marks[depth], part, lists[depth + 1], work.copies)
        near = lists[depth + 1, :count]
        if all_alike and len(scores) > 1:  # One class gets every vote.
            shares = scores[int(rows.y[near[0]])]
            for i in range(len(inside)):
                shares[inside[i]] = 1.0
        elif depth == DEEPEST or not _worth_dividing(len(inside), k, count, offered):
            _vote_at(rows, near, k, by_distance, points, inside, scores, work)
        else:
            _divide(points, depth, part, boxes)
            _mark(rows.x, near, k, depth + 1, boxes, work)
            for part in range(LANES):
                pending[waiting, 0], pending[waiting, 1], pending[waiting, 2] = depth + 1, part, count
                waiting += spans[depth + 1, part, 0] < spans[depth + 1, part, 1]  # An empty part is dropped.


@bare
@inner_jit
def _vote_at(
    rows: Rows,
    near: Unsigned,
    k: int,
    by_distance: bool,
    points: Floats,
    inside: Unsigned,
    scores: Floats,
    work: Tables,
) -> None:
    """Scores the points `inside` a box."""
    for start in range(0, len(inside), LANES):
        group = inside[start : start + LANES]
        for j in range(points.shape[1]):
            for lane in range(LANES):  # Any lanes left over repeat the first point.
                work.places[j, lane] = points[group[lane if lane < len(group) else 0], j]
        vote(rows, near, k, by_distance, work)
        for label in range(len(scores)):
            for lane in range(len(group)):
                scores[label, group[lane]] = work.votes[label, lane]


@inlined
def _worth_dividing(points: int, k: int, candidates: int, offered: int) -> bool:
    """A small box is divided only if that should rid it of many candidates. With many inputs, it seldom does."""
    if points > 8 * LANES:
        return candidates > 1.25 * k + 3
    return points > 2 * LANES and 2 * k + 50 < candidates < 0.75 * offered


@bare
@inner_jit
def _inherit(
    rows: Rows, offered: Unsigned, marks: Unsigned, part: int, kept: Unsigned, copies: Floats
) -> tuple[int, bool]:
    """Lists those of a box's candidates that it marked for one part, and their copies. Returns how many they are, and
    whether all have the same y."""
    count = alike = 0
    for c in range(len(offered)):
        kept[np.uint64(count)] = offered[c]
        count += marks[c] >> part & 1
    y = rows.y[kept[0]]
    for c in range(count):
        copies[c] = rows.copies[kept[c]]
        alike += rows.y[kept[c]] == y
    return count, alike == count


@bare
@inner_jit
def _divide(points: Floats, depth: int, box: int, boxes: Boxes) -> None:
    """Into up to eight parts, by halving the part with most points, along the input in which it is widest."""
    spans, edges, inputs = boxes.spans[depth + 1], boxes.edges[depth + 1], points.shape[1]
    for part in range(LANES):
        spans[part, 0] = boxes.spans[depth, box, 0]
        spans[part, 1] = boxes.spans[depth, box, 0 if part else 1]
        for j in range(inputs):
            edges[0, j, part], edges[1, j, part] = boxes.edges[depth, 0, j, box], boxes.edges[depth, 1, j, box]
    for new in range(1, LANES):
        old = widest = 0
        for part in range(new):
            old = part if spans[part, 1] - spans[part, 0] > spans[old, 1] - spans[old, 0] else old
        start, end = spans[old, 0], spans[old, 1]
        if end - start <= LANES:
            break
        for j in range(inputs):
            low, high = edges[0, j, new], edges[1, j, new] = edges[0, j, old], edges[1, j, old]
            widest = j if high - low > edges[1, widest, old] - edges[0, widest, old] else widest
        middle = edges[1, widest, old] = edges[0, widest, new] = (edges[0, widest, old] + edges[1, widest, old]) / 2
        cut = start + partition(boxes.order[start:end], points[:, widest], middle, boxes.buffer)
        spans[old, 1], spans[new, 0], spans[new, 1] = cut, cut, end
    for part in range(LANES):
        _enclose(points, boxes.order[spans[part, 0] : spans[part, 1]], edges, part)


@bare
@inner_jit
def _enclose(points: Floats, inside: Unsigned, edges: Floats, part: int) -> None:
    """Fits a part's edges around the points `inside` it, if it has any."""
    for j in range(points.shape[1] if len(inside) else 0):
        low, high = np.inf, -np.inf
        for i in range(len(inside)):
            value = points[inside[i], j]
            low, high = low if low < value else value, high if high > value else value
        edges[0, j, part], edges[1, j, part] = low, high


@bare
@inner_jit
def _mark(x: Floats, near: Unsigned, k: int, depth: int, boxes: Boxes, work: Tables) -> None:
    """Marks, for each part at this depth, the candidates that could be among the k nearest somewhere inside it.

    Moving by m from a box's centre changes a squared distance by -2 m'(row - anchor), plus terms that are the same for
    every row, whatever the anchor. With an anchor near the centre, that is little for the rows that matter."""
    places, upper, lower, widths, anchors = work.places, work.distances, boxes.lower, boxes.widths, boxes.anchors
    low, high, marks = boxes.edges[depth, 0], boxes.edges[depth, 1], boxes.marks[depth]

    # 1. Find each box's centre and widths.
    allowance = everywhere(0)  # for rounding
    for j in range(len(places)):
        centre = (load(low, j) + load(high, j)) / 2
        half_width = maximum(load(high, j) - centre, centre - load(low, j))
        allowance += 1e-9 * half_width * half_width
        store(places, j, centre)
        store(widths, j, 2 * half_width)

    # 2. Take a candidate near the centre as the anchor.
    least, nearest = everywhere(np.inf), everywhere(0)
    for c in range(0, len(near), 1 + len(near) // ANCHORS):
        square = squared_distance(x, near[c], places)
        nearest, least = where(square < least, near[c], nearest), minimum(least, square)
    store(work.least, 0, nearest)
    for lane in range(LANES):
        for j in range(len(places)):
            anchors[j, lane] = x[int(work.least[0, lane]), j]

    # 3. Bound each candidate's distance, from below and from above.
    allowance += 1e-9 * least
    for c in range(len(near)):
        row = near[c]
        square = squared_distance(x, row, places)
        slack = allowance + 1e-9 * square
        if len(places) == 2:
            slack += _slack(x, row, 0, widths, anchors) + _slack(x, row, 1, widths, anchors)
        else:
            for j in range(len(places)):
                slack += _slack(x, row, j, widths, anchors)
        store(lower, c, square - slack)
        store(upper, c, square + slack)

    # 4. A candidate is ruled out if k others are surely nearer.
    radius = kth_least(upper, work.copies[: len(near)], k, work.least)
    for c in range(len(near)):
        marks[c] = bits(load(lower, c) <= radius)


@inlined
def _slack(x: Floats, row: int, j: int, widths: Floats, anchors: Floats) -> Lanes:
    return load(widths, j) * abs(x[row, j] - load(anchors, j))
