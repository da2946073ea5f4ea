"""The vote of the k nearest training points, at many points at once.

`_vote` is the method itself: measure the distances, find the k-th least, and let the rows within it vote. Of two rows
equally near, the earlier counts as the nearer. It takes eight points at a time, one in each of the processor's lanes.

The rest saves time. Points that lie close together have nearly the same neighbours. So the points to predict at are
divided again and again into boxes, and each box passes on to its parts only the *candidates*: the training rows that
could still be among the k nearest somewhere inside it. The answer is exactly that of comparing everything with
everything.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints, Unsigned
from core.models.neighbours.selection import LONGEST_LIST, kth_least
from core.models.partition import partition
from core.runtime.compiling import bare, inlined, inner_jit, jit, variable
from core.runtime.lanes import LANES, Lanes, bits, everywhere, load, maximum, minimum, sqrt, store, tables, where

ANCHORS = 200  # the most candidates among which to look for an anchor
DEEPEST = 16
LAST_DIGIT = 0.6 * 2.0**-52  # Adding this share of a float to it gives the next float.


class Rows(NamedTuple):
    x: Floats  # (rows, inputs)
    y: Floats  # class indices or values
    copies: Floats  # how many points each row stands for


class Workspace(NamedTuple):
    """Scratch space. A table of floats has a column for each lane: a point, or a box."""

    order: Unsigned  # of the points, with each box's side by side
    buffer: Unsigned
    lists: Unsigned  # (depths, rows): the candidates of the box that is being divided at each depth
    marks: Unsigned  # (depths, rows): bit b is set if part b keeps that candidate
    copies: Floats  # of one box's candidates
    spans: Ints  # (depths, parts, 2): where each part's points lie in `order`
    edges: Floats  # (depths, 2, inputs, parts): their least and greatest values
    pending: Ints  # (boxes, 3): the depth, part and number of candidates of boxes that are still to be searched
    places: Floats  # (inputs, lanes)
    widths: Floats  # (inputs, lanes)
    anchors: Floats  # (inputs, lanes)
    distances: Floats  # (rows, lanes): squared
    lower: Floats  # (rows, lanes)
    least: Floats  # for `kth_least`
    votes: Floats  # (outputs, lanes)


def vote(rows: Rows, k: int, by_distance: bool, outputs: int, points: Floats) -> Floats:
    """(outputs, points): each class's share of the vote, or the mean value. The rows stand for at least k points."""
    (size, inputs), depths, scores = rows.x.shape, DEEPEST + 2, np.zeros((outputs, len(points)))
    lists = np.empty((2 * depths, size), np.uint32)
    work = Workspace(
        np.arange(len(points), dtype=np.uint32),
        np.empty(max(size, len(points)), np.uint32),
        lists[:depths],
        lists[depths:],
        np.empty(size),
        np.empty((depths, LANES, 2), np.int64),
        np.empty((depths, 2, inputs, LANES)),
        np.empty((depths * LANES, 3), np.int64),
        *tables(inputs, inputs, inputs, size, size, 2 * LONGEST_LIST, outputs),
    )
    if len(points):
        _search(rows, k, by_distance, points, scores, work)
    return scores


@inlined
def _vote(rows: Rows, near: Unsigned, k: int, by_distance: bool, work: Workspace) -> None:
    """Fills `work.votes` with the scores of the eight points in `work.places`, whose candidates are `near`."""
    distances, votes, voters, copies = work.distances, work.votes, work.buffer, work.copies[: len(near)]
    for c in range(len(near)):
        store(distances, c, _distance(rows.x, near[c], work.places))
    radius = kth_least(distances, copies, k, work.least)

    spare, nearest, count = everywhere(k), radius, 0  # `spare` votes are left for the rows at exactly that distance.
    for c in range(len(near)):
        distance = load(distances, c)
        spare -= where(distance < radius, copies[c], 0)
        nearest = minimum(nearest, distance)
        voters[np.uint64(count)] = c
        count += bits(distance <= radius) != 0

    for label in range(len(votes)):
        store(votes, label, 0)
    weighted = total = everywhere(0)
    for voter in range(count):
        distance, row = load(distances, voters[voter]), near[voters[voter]]
        tied = where(distance == radius, minimum(spare, rows.copies[row]), 0)
        weight, spare = where(distance < radius, rows.copies[row], tied), spare - tied
        if by_distance:  # A neighbour at no distance outweighs all that are further.
            weight = where(nearest == 0, where(distance == 0, weight, 0), weight * (1 / sqrt(distance)))
        if len(votes) == 1:
            weighted, total = weighted + weight * rows.y[row], total + weight
        else:
            store(votes, int(rows.y[row]), load(votes, int(rows.y[row])) + weight)

    if len(votes) == 1:
        store(votes, 0, weighted / total)
    else:
        _share_out(votes, rows.y, near, distances)


@inlined
def _distance(x: Floats, row: int, places: Floats) -> Lanes:
    """Squared, from one row to eight places."""
    difference = x[row, 0] - load(places, 0)
    total = maximum(difference * difference, 0)  # This keeps the product from being fused with the next sum.
    if len(places) == 2:  # The plane is quicker without a loop.
        difference = x[row, 1] - load(places, 1)
        return total + difference * difference
    for j in range(1, len(places)):
        difference = x[row, j] - load(places, j)
        total += difference * difference
    return total


@bare
@inner_jit
def _share_out(votes: Floats, y: Floats, rows: Unsigned, distances: Floats) -> None:
    """Turns votes into shares. Among classes that tie, the one with the nearest point wins, by its last digit."""
    total = most = winners = everywhere(0)
    for label in range(len(votes)):
        total += load(votes, label)
    for label in range(len(votes)):
        store(votes, label, load(votes, label) / total)
        most = maximum(most, load(votes, label))
    for label in range(len(votes)):
        winners += where(load(votes, label) == most, 1, 0)
    if bits(winners > 1):
        least, winner = everywhere(np.inf), everywhere(-1)
        for c in range(len(rows)):
            label, distance = int(y[rows[c]]), load(distances, c)
            better = (winners > 1) & (load(votes, label) == most) & (distance < least)
            least, winner = where(better, distance, least), where(better, label, winner)
        for label in range(len(votes)):
            store(votes, label, where(winner == label, most + most * LAST_DIGIT, load(votes, label)))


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
    work: Workspace,
) -> None:
    """Scores the points `inside` a box."""
    for start in range(0, len(inside), LANES):
        group = inside[start : start + LANES]
        for j in range(points.shape[1]):
            for lane in range(LANES):  # Any lanes left over repeat the first point.
                work.places[j, lane] = points[group[lane if lane < len(group) else 0], j]
        _vote(rows, near, k, by_distance, work)
        for label in range(len(scores)):
            for lane in range(len(group)):
                scores[label, group[lane]] = work.votes[label, lane]


@bare
@jit
def _search(rows: Rows, k: int, by_distance: bool, points: Floats, scores: Floats, work: Workspace) -> None:
    for row in range(len(rows.y)):
        work.lists[0, row], work.marks[0, row] = row, 1
    work.spans[0, 0, 0], work.spans[0, 0, 1] = 0, len(points)
    _enclose(points, work.order, work.edges[0], variable(0))
    pending, waiting = work.pending, 1
    pending[0, 0], pending[0, 1], pending[0, 2] = 0, 0, len(rows.y)
    while waiting:
        waiting -= 1
        depth, part, offered = pending[waiting, 0], pending[waiting, 1], pending[waiting, 2]
        inside = work.order[work.spans[depth, part, 0] : work.spans[depth, part, 1]]
        count, all_alike = _inherit(
            rows, work.lists[depth, :offered], work.marks[depth], part, work.lists[depth + 1], work.copies
        )
        near = work.lists[depth + 1, :count]
        if all_alike and len(scores) > 1:
            shares = scores[int(rows.y[near[0]])]
            for i in range(len(inside)):
                shares[inside[i]] = 1.0
        elif depth == DEEPEST or not _worth_dividing(len(inside), k, count, offered):
            _vote_at(rows, near, k, by_distance, points, inside, scores, work)
        else:
            _divide(points, depth, part, work)
            _mark(rows.x, near, k, work.edges[depth + 1], work.marks[depth + 1], work)
            for part in range(LANES):
                pending[waiting, 0], pending[waiting, 1], pending[waiting, 2] = depth + 1, part, count
                waiting += work.spans[depth + 1, part, 0] < work.spans[depth + 1, part, 1]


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
def _divide(points: Floats, depth: int, box: int, work: Workspace) -> None:
    """Into up to eight parts, by halving the part with most points, along the input in which it is widest."""
    spans, edges, inputs = work.spans[depth + 1], work.edges[depth + 1], points.shape[1]
    for part in range(LANES):
        spans[part, 0] = work.spans[depth, box, 0]
        spans[part, 1] = work.spans[depth, box, 0 if part else 1]
        for j in range(inputs):
            edges[0, j, part], edges[1, j, part] = work.edges[depth, 0, j, box], work.edges[depth, 1, j, box]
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
        cut = start + partition(work.order[start:end], points[:, widest], middle, work.buffer)
        spans[old, 1], spans[new, 0], spans[new, 1] = cut, cut, end
    for part in range(LANES):
        _enclose(points, work.order[spans[part, 0] : spans[part, 1]], edges, part)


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
def _mark(x: Floats, near: Unsigned, k: int, edges: Floats, marks: Unsigned, work: Workspace) -> None:
    """Marks, for each of eight boxes, the candidates that could be among the k nearest somewhere inside it.

    Moving by m from a box's centre changes a squared distance by -2 m'(row - anchor), plus terms that are the same for
    every row, whatever the anchor. With an anchor near the centre, that is little for the rows that matter."""
    places, upper, lower, low, high = work.places, work.distances, work.lower, edges[0], edges[1]
    widths, anchors, allowance = work.widths, work.anchors, everywhere(0)  # the last is for rounding
    for j in range(len(places)):
        centre = (load(low, j) + load(high, j)) / 2
        half_width = maximum(load(high, j) - centre, centre - load(low, j))
        allowance += 1e-9 * half_width * half_width
        store(places, j, centre)
        store(widths, j, 2 * half_width)

    least, nearest = everywhere(np.inf), everywhere(0)
    for c in range(0, len(near), 1 + len(near) // ANCHORS):
        square = _distance(x, near[c], places)
        nearest, least = where(square < least, near[c], nearest), minimum(least, square)
    store(work.least, 0, nearest)
    for lane in range(LANES):
        for j in range(len(places)):
            anchors[j, lane] = x[int(work.least[0, lane]), j]

    allowance += 1e-9 * least
    for c in range(len(near)):
        row = near[c]
        square = _distance(x, row, places)
        slack = allowance + 1e-9 * square
        if len(places) == 2:
            slack += _slack(x, row, 0, widths, anchors) + _slack(x, row, 1, widths, anchors)
        else:
            for j in range(len(places)):
                slack += _slack(x, row, j, widths, anchors)
        store(lower, c, square - slack)
        store(upper, c, square + slack)
    radius = kth_least(upper, work.copies[: len(near)], k, work.least)
    for c in range(len(near)):
        marks[c] = bits(load(lower, c) <= radius)


@inlined
def _slack(x: Floats, row: int, j: int, widths: Floats, anchors: Floats) -> Lanes:
    return load(widths, j) * abs(x[row, j] - load(anchors, j))
