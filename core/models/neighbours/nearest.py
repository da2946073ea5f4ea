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
from core.runtime.borrowing import borrowed
from core.runtime.compiling import inlined, jit, summing_jit

SMALLEST_BOX = 16  # points to predict at
DEEPEST = 48
LANES = 8  # Loops over a multiple of this many numbers have no slow remainder.
INFINITE_BITS = 0x7FF0000000000000

Places = NDArray[np.uint32]  # With no sign, a kernel need not check whether they count from the end.


class Rows(NamedTuple):
    x: Floats  # (inputs, rows)
    y: Floats  # class indices or values
    copies: Floats  # how many points each row stands for


def vote(rows: Rows, k: int, by_distance: bool, outputs: int, points: Floats) -> Floats:
    """(outputs, points): each class's share of the vote, or the mean value."""
    (inputs, count), scores = rows.x.shape, np.zeros((outputs, len(points)))
    indices, candidates = np.empty((2, len(points)), np.uint32), np.empty((DEEPEST + 2, count), np.uint32)
    numbers = np.empty((inputs + 7, max(count + LANES, inputs, outputs)))
    if len(points):
        _search(rows, k, by_distance, points, scores, indices, candidates, numbers)
    return scores


@jit
def _search(
    rows: Rows, k: int, by_distance: bool, points: Floats, scores: Floats, indices: Places, candidates: Places,
    numbers: Floats,
) -> None:  # fmt: skip
    """The arrays after `scores` are room to work in. `candidates` has a row for each depth."""
    rows, points, scores, indices, candidates, numbers = borrowed((rows, points, scores, indices, candidates, numbers))
    order, centre, reach = indices[0], numbers[0, : len(rows.x)], numbers[1, : len(rows.x)]
    near, room = Rows(numbers[7:], numbers[2], numbers[3]), numbers[4:7]
    for i in range(len(order)):
        order[i] = i
    for row in range(len(rows.y)):
        candidates[0, row] = row
    waiting = [(0, len(points), 0, len(rows.y), 0.0)]
    while waiting:
        start, end, depth, count, radius = waiting.pop()
        box, kept = order[start:end], candidates[depth + 1]
        widest = _enclose(points, box, centre, reach)
        count, radius = _prune(rows, candidates[depth, :count], k, radius, centre, reach, room, kept)
        if len(scores) > 1 and _agree(rows.y, kept[:count]):
            for i in box:
                scores[int(rows.y[kept[0]]), i] = 1.0
        elif len(box) <= SMALLEST_BOX or count <= LANES or depth == DEEPEST or reach[widest] == 0:
            _vote(near, _gather(rows, kept[:count], near), k, radius, by_distance, points, box, room, scores)
        else:
            middle = start + _halve(points, box, widest, centre[widest], indices[1])
            waiting.append((middle, end, depth + 1, count, radius))
            if middle > start:
                waiting.append((start, middle, depth + 1, count, radius))


@inlined
def _least(a: float, b: float) -> float:
    """`min` also looks out for NaN, which takes longer than the comparison."""
    return a if a < b else b


@inlined
def _most(a: float, b: float) -> float:
    return a if a > b else b


@jit
def _enclose(points: Floats, box: Places, centre: Floats, reach: Floats) -> int:
    """Fills in the middle of these points and their reach from it. Returns the input along which that is most."""
    widest = 0
    for j in range(len(centre)):
        low, high = np.inf, -np.inf
        for i in box:
            low, high = _least(low, points[i, j]), _most(high, points[i, j])
        centre[j] = (low + high) / 2
        reach[j] = max(high - centre[j], centre[j] - low)
        widest = j if reach[j] > reach[widest] else widest
    return widest


@jit
def _halve(points: Floats, box: Places, column: int, middle: float, spare: Places) -> int:
    """Moves the points below `middle` to the front, and returns how many they are."""
    below = above = 0
    for i in box:
        box[np.uint64(below)] = spare[np.uint64(above)] = i
        is_below = points[i, np.uint64(column)] < middle
        below, above = below + is_below, above + (not is_below)
    rest = box[below:]
    for place in range(above):
        rest[place] = spare[place]
    return below


@jit
def _prune(
    rows: Rows, candidates: Places, k: int, guess: float, centre: Floats, reach: Floats, room: Floats, kept: Places
) -> tuple[int, float]:
    """Writes to `kept` those that could be among the k nearest within `reach` of `centre`. Returns how many they
    are, and roughly the squared radius that holds k.

    Moving by m from the centre changes a squared distance by -2 m'(row - anchor), plus terms that are the same for
    every row, whatever the anchor. With the anchor amid the candidates, that is little."""
    low, high, gathered = room[0, : len(candidates)], room[1, : len(candidates)], room[2, : len(candidates)]
    low.fill(0.0)
    high.fill(0.0)
    for j in range(len(centre)):
        column, middle, half, first, last = rows.x[j], centre[j], reach[j], np.inf, -np.inf
        for c, row in enumerate(candidates):
            gathered[c], first, last = column[row], _least(first, column[row]), _most(last, column[row])
        anchor = _least(_most(middle, first), last)
        for c in range(len(gathered)):
            square = (gathered[c] - middle) ** 2
            slack = 2 * half * abs(gathered[c] - anchor) + 1e-9 * (square + half * half)  # and some for rounding
            low[c] += square - slack
            high[c] += square + slack
    for c, row in enumerate(candidates):
        gathered[c] = rows.copies[row]
    bar, count = _radius(high, gathered, k, guess)[0], 0
    for c, row in enumerate(candidates):
        kept[np.uint64(count)] = row
        count += low[c] <= bar
    return count, bar


@jit
def _agree(y: Floats, candidates: Places) -> bool:
    c = 1
    while c < len(candidates) and y[candidates[c]] == y[candidates[0]]:
        c += 1
    return c == len(candidates)


@jit
def _gather(rows: Rows, candidates: Places, near: Rows) -> int:
    """Copies the candidates side by side, and then the last again, counting for nothing, to fill the lanes."""
    count = -(-len(candidates) // LANES) * LANES
    for c in range(count):
        row = candidates[min(c, len(candidates) - 1)]
        near.y[c], near.copies[c] = rows.y[row], rows.copies[row] * (c < len(candidates))
        for j in range(len(rows.x)):
            near.x[j, c] = rows.x[j, row]
    return count


@summing_jit
def _within(distances: Floats, copies: Floats, radius: float) -> tuple[float, float, float]:
    """How many points lie within `radius`, and the distances just inside and outside it. Positive floats are in
    the same order as their bits, and the processor is quicker to find the least of those."""
    count, inside, outside = 0.0, 0, INFINITE_BITS
    for c in range(len(distances)):
        bits, is_inside = int(np.float64(distances[c]).view(np.int64)), distances[c] <= radius
        count += copies[c] * is_inside
        inside, outside = max(inside, bits if is_inside else 0), min(outside, INFINITE_BITS if is_inside else bits)
    return count, np.int64(inside).view(np.float64), np.int64(outside).view(np.float64)


@jit
def _radius(distances: Floats, copies: Floats, k: int, guess: float) -> tuple[float, float, float]:
    """The k-th least distance, how many points beyond k are just as near, and a guess for a like question.

    It lies from `low` to `high`. In the plane a count grows in step with a squared distance, so a guess is
    interpolated. Where that is slow to close in, every other guess is their geometric mean."""
    low, high, below, within = 0.0, np.inf, 0.0, 0.0
    for attempt in range(len(distances) + 3):
        count, inside, outside = _within(distances, copies, guess)
        if count == k:
            return inside, 0.0, (inside + _least(outside, 2 * inside)) / 2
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
def _vote(
    near: Rows, count: int, k: int, guess: float, by_distance: bool, points: Floats, box: Places, room: Floats,
    scores: Floats,
) -> None:  # fmt: skip
    """The first `count` rows of `near` are the candidates."""
    distances, weights, y, copies = room[0, :count], room[1, :count], near.y[:count], near.copies[:count]
    present = room[2, : len(scores)]
    present.fill(False)
    for c in range(count if len(scores) > 1 else 0):
        present[int(y[c])] = True
    for i in box:
        for j in range(points.shape[1]):
            column, place = near.x[j], points[i, j]
            for c in range(count):
                distances[c] = (distances[c] if j else 0.0) + (column[c] - place) ** 2
        radius, surplus, guess = _radius(distances, copies, k, guess)
        _weigh(distances, copies, radius, surplus, by_distance, weights)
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
def _weigh(
    distances: Floats, copies: Floats, radius: float, surplus: float, by_distance: bool, weights: Floats
) -> None:
    for c in range(len(weights)):
        weights[c] = copies[c] * (distances[c] <= radius)
    c = len(weights)
    while surplus > 0:  # The last rows on the rim give way.
        c -= 1
        if distances[np.uint64(c)] == radius:
            dropped = _least(weights[c], surplus)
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
        most, tied = _most(most, share), (share == most) | (tied & (share < most))
    if tied:
        least, winner = np.inf, 0
        for c in range(len(y)):
            if distances[c] < least and shares[int(y[c])] == most:
                least, winner = distances[c], int(y[c])
        shares[winner] = np.nextafter(most, 2.0)
