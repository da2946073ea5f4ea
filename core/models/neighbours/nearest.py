"""The vote of the k nearest training points, at many points at once.

Points that lie close together have nearly the same neighbours. So the points to predict at are halved again and
again into boxes, and each box passes on to its halves only the *candidates*: the training rows that could still be
among the k nearest somewhere inside it. The answer is exactly that of comparing everything with everything; of two
rows equally near, the earlier counts as the nearer.

Nothing is sorted. Counting the candidates within a radius is quick, since the processor takes several at a time,
and a few guesses find the radius that holds k.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats
from core.models.partition import partition
from core.runtime.compiling import inlined, jit, summing_jit

SMALLEST_BOX = 16  # points to predict at
DEEPEST = 48
LANES = 8  # Loops over a multiple of this many numbers have no slow remainder.
INFINITE_BITS = 0x7FF0000000000000

Unsigned = NDArray[np.uint32]  # indices: with no sign, Numba need not check whether they count from the end


class Rows(NamedTuple):
    x: Floats  # (inputs, rows)
    y: Floats  # class indices or values
    copies: Floats  # how many points each row stands for


class Workspace(NamedTuple):
    """Scratch space, with a place for each candidate."""

    nearby: Rows  # a box's candidates, side by side
    lower: Floats  # bounds on the squared distances from a box
    upper: Floats
    gathered: Floats  # one input of the candidates, or their copies
    distances: Floats  # squared, from one point
    weights: Floats  # of the votes at one point
    present: NDArray[np.bool_]  # by class: whether any candidate has it


class Box(NamedTuple):
    centre: Floats
    half_width: Floats


class Query(NamedTuple):
    k: int
    by_distance: bool
    points: Floats
    scores: Floats  # (outputs, points): the answer


def vote(rows: Rows, k: int, by_distance: bool, outputs: int, points: Floats) -> Floats:
    """(outputs, points): each class's share of the vote, or the mean value."""
    scores = np.zeros((outputs, len(points)))
    if len(points):
        _search(rows, k, by_distance, points, scores)
    return scores


@jit
def _search(rows: Rows, k: int, by_distance: bool, points: Floats, scores: Floats) -> None:
    query, work = Query(k, by_distance, points, scores), _workspace(rows, len(scores))
    box = Box(np.empty(len(rows.x)), np.empty(len(rows.x)))
    order, buffer = np.arange(len(points), dtype=np.uint32), np.empty(len(points), np.uint32)
    candidates = np.empty((DEEPEST + 2, len(rows.y)), np.uint32)  # for the box at each depth
    for row in range(len(rows.y)):
        candidates[0, row] = row
    pending = [(0, len(points), 0, len(rows.y), 0.0)]
    while pending:
        start, end, depth, count, radius = pending.pop()
        inside, kept = order[start:end], candidates[depth + 1]
        widest = _enclose(points, inside, box)
        count, radius = _prune(rows, candidates[depth, :count], k, radius, box, work, kept)
        if len(scores) > 1 and _all_one_class(rows.y, kept[:count]):
            for i in inside:
                scores[int(rows.y[kept[0]]), i] = 1.0
        elif len(inside) <= SMALLEST_BOX or count <= LANES or depth == DEEPEST or box.half_width[widest] == 0:
            _vote(query, inside, work, _gather(rows, kept[:count], work.nearby), radius)
        else:
            middle = start + partition(inside, points[:, widest], box.centre[widest], buffer)
            if middle < end:
                pending.append((middle, end, depth + 1, count, radius))
            pending.append((start, middle, depth + 1, count, radius))


@jit
def _vote(query: Query, inside: Unsigned, work: Workspace, count: int, guess: float) -> None:
    """Scores the points `inside` a box, whose candidates are the first `count` rows of `work.nearby`."""
    (k, by_distance, points, scores), nearby, present = query, work.nearby, work.present
    distances, weights = work.distances[:count], work.weights[:count]
    y, copies = nearby.y[:count], nearby.copies[:count]
    present.fill(False)
    for c in range(count if len(scores) > 1 else 0):
        present[int(y[c])] = True
    for i in inside:
        for j in range(points.shape[1]):
            column, place = nearby.x[j], points[i, j]
            for c in range(count):
                distances[c] = (distances[c] if j else 0.0) + (column[c] - place) ** 2
        radius, surplus, guess = _kth_distance(distances, copies, k, guess)
        _vote_weights(distances, copies, radius, surplus, by_distance, weights)
        if len(scores) == 1:
            scores[0, i] = _mean(y, weights)
            continue
        total = 0.0
        for label in range(len(scores)):
            scores[label, i] = _votes_for(label, y, weights, by_distance) if present[label] else 0.0
            total += scores[label, i]
        for label in range(len(scores)):
            scores[label, i] /= total
        _break_tie(scores[:, i], y, distances)


@inlined
def _workspace(rows: Rows, outputs: int) -> Workspace:
    size = len(rows.y) + LANES
    nearby = Rows(np.empty((len(rows.x), size)), np.empty(size), np.empty(size))
    lower, upper, gathered = np.empty(size), np.empty(size), np.empty(size)
    distances, weights = np.empty(size), np.empty(size)
    return Workspace(nearby, lower, upper, gathered, distances, weights, np.empty(outputs, np.bool_))


@inlined
def _min(a: float, b: float) -> float:
    """`min` also looks out for NaN, which takes longer than the comparison."""
    return a if a < b else b


@inlined
def _max(a: float, b: float) -> float:
    return a if a > b else b


@jit
def _enclose(points: Floats, inside: Unsigned, box: Box) -> int:
    """Fits the box around the points `inside`. Returns the input along which it is widest."""
    (centre, half_width), widest = box, 0
    for j in range(len(centre)):
        low, high = np.inf, -np.inf
        for i in inside:
            low, high = _min(low, points[i, j]), _max(high, points[i, j])
        centre[j] = (low + high) / 2
        half_width[j] = max(high - centre[j], centre[j] - low)
        widest = j if half_width[j] > half_width[widest] else widest
    return widest


@jit
def _prune(
    rows: Rows, candidates: Unsigned, k: int, guess: float, box: Box, work: Workspace, kept: Unsigned
) -> tuple[int, float]:
    """Writes to `kept` those that could be among the k nearest somewhere in the box. Returns how many they
    are, and roughly the squared radius that holds k.

    Moving by m from the centre changes a squared distance by -2 m'(row - anchor), plus terms that are the same for
    every row, whatever the anchor. With the anchor amid the candidates, that is little."""
    (centre, half_width), size = box, len(candidates)
    low, high, gathered = work.lower[:size], work.upper[:size], work.gathered[:size]
    low.fill(0.0)
    high.fill(0.0)
    for j in range(len(centre)):
        column, middle, half, first, last = rows.x[j], centre[j], half_width[j], np.inf, -np.inf
        for c, row in enumerate(candidates):
            gathered[c], first, last = column[row], _min(first, column[row]), _max(last, column[row])
        anchor = _min(_max(middle, first), last)
        for c in range(len(gathered)):
            square = (gathered[c] - middle) ** 2
            slack = 2 * half * abs(gathered[c] - anchor) + 1e-9 * (square + half * half)  # and some for rounding
            low[c] += square - slack
            high[c] += square + slack
    for c, row in enumerate(candidates):
        gathered[c] = rows.copies[row]
    radius, count = _kth_distance(high, gathered, k, guess)[0], 0
    for c, row in enumerate(candidates):
        kept[np.uint64(count)] = row
        count += low[c] <= radius
    return count, radius


@jit
def _all_one_class(y: Floats, candidates: Unsigned) -> bool:
    c = 1
    while c < len(candidates) and y[candidates[c]] == y[candidates[0]]:
        c += 1
    return c == len(candidates)


@jit
def _gather(rows: Rows, candidates: Unsigned, nearby: Rows) -> int:
    """Copies the candidates side by side, and then the last again, counting for nothing, to fill the lanes."""
    count = -(-len(candidates) // LANES) * LANES
    for c in range(count):
        row = candidates[min(c, len(candidates) - 1)]
        nearby.y[c], nearby.copies[c] = rows.y[row], rows.copies[row] * (c < len(candidates))
        for j in range(len(rows.x)):
            nearby.x[j, c] = rows.x[j, row]
    return count


@summing_jit
def _count_within(distances: Floats, copies: Floats, radius: float) -> tuple[float, float, float]:
    """How many points lie within `radius`, and the distances just inside and outside it. Positive floats are in
    the same order as their bits, and the processor is quicker to find the least of those."""
    count, inside, outside = 0.0, 0, INFINITE_BITS
    for c in range(len(distances)):
        bits, is_inside = int(np.float64(distances[c]).view(np.int64)), distances[c] <= radius
        count += copies[c] * is_inside
        inside, outside = max(inside, bits if is_inside else 0), min(outside, INFINITE_BITS if is_inside else bits)
    return count, np.int64(inside).view(np.float64), np.int64(outside).view(np.float64)


@jit
def _kth_distance(distances: Floats, copies: Floats, k: int, guess: float) -> tuple[float, float, float]:
    """The k-th least distance, how many points beyond k are just as near, and a guess for a nearby point.

    It lies from `low` to `high`. In the plane a count grows in step with a squared distance, so a guess is
    interpolated. Where that is slow to close in, every other guess is their geometric mean."""
    low, high, below, within = 0.0, np.inf, 0.0, 0.0
    for attempt in range(len(distances) + 3):
        count, inside, outside = _count_within(distances, copies, guess)
        if count == k:
            return inside, 0.0, (inside + _min(outside, 2 * inside)) / 2
        if count > k:
            high, within = inside, count
        else:
            low, below = outside, count
        if low >= high:
            break
        if high == np.inf:
            guess = low * (k + 0.5) / (below + 1) if below else low
        elif attempt > 3 and attempt % 2:
            guess = np.sqrt(low) * np.sqrt(high)
        else:
            guess = low + (high - low) * (k - below - 0.5) / (within - below - 1 + 1e-9)
        guess = guess if low <= guess < high else low
    return high, within - k, high


@jit
def _mean(y: Floats, weights: Floats) -> float:
    """Summed in the order of the rows, so that even the last digit does not depend on the box."""
    weighted = total = 0.0
    for c in range(len(y)):
        weighted, total = weighted + weights[c] * y[c], total + weights[c]
    return weighted / total


@jit
def _votes_for(label: int, y: Floats, weights: Floats, by_distance: bool) -> float:
    """Whole votes are counted as integers, which may be added several at a time."""
    whole, shared = 0, 0.0
    for c in range(0 if by_distance else len(y)):
        whole += np.int32(weights[c]) * (y[c] == label)
    for c in range(len(y) if by_distance else 0):
        shared += weights[c] * (y[c] == label)
    return whole + shared


@jit
def _vote_weights(
    distances: Floats, copies: Floats, radius: float, surplus: float, by_distance: bool, weights: Floats
) -> None:
    for c in range(len(weights)):
        weights[c] = copies[c] * (distances[c] <= radius)
    c = len(weights)
    while surplus > 0:  # Of the rows at exactly that distance, the last are dropped.
        c -= 1
        if distances[np.uint64(c)] == radius:
            dropped = _min(weights[c], surplus)
            weights[c], surplus = weights[c] - dropped, surplus - dropped
    if by_distance:  # A neighbour at no distance outweighs all that are further.
        touching = 0
        for c in range(len(weights)):
            touching += distances[c] == 0
        for c in range(len(weights)):
            weights[c] *= 1.0 * (distances[c] == 0) if touching else 1 / np.sqrt(distances[c])


@jit
def _break_tie(shares: Floats, y: Floats, distances: Floats) -> None:
    """Among classes that tie, the one with the nearest point wins, by the last digit of its share."""
    most, tied = -np.inf, False
    for share in shares:
        most, tied = _max(most, share), (share == most) | (tied & (share < most))
    if tied:
        least, winner = np.inf, 0
        for c in range(len(y)):
            if distances[c] < least and shares[int(y[c])] == most:
                least, winner = distances[c], int(y[c])
        shares[winner] = np.nextafter(most, 2.0)
