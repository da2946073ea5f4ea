"""Lloyd's algorithm and its starts, for k-means and the Gaussian mixture. `columns` is (inputs, points)."""

import math
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.randomness import uniform
from core.runtime.cancellation import in_slices, pause, per_slice
from core.runtime.compiling import inlined, jit, summing_jit


class Result(NamedTuple):
    start: Floats
    centres: Floats
    clusters: Ints  # always by the nearest of `centres`
    inertia: float
    moves: int
    converged: bool


def lloyd(columns: Floats, weights: Floats, start: Floats, max_moves: int) -> Result:
    """Assigns and moves in turn, from the centres `start`."""
    centres, clusters, moves = start.copy(), np.empty(len(weights), np.int64), 0
    stride = per_slice(len(weights) * point_seconds(*start.shape))
    while True:
        pause()
        moved, converged, inertia = _iterate(columns, weights, centres, clusters, min(stride, max_moves - moves))
        moves += moved
        if converged or moves == max_moves:
            return Result(start, centres, clusters, inertia, moves, converged)


@jit
def _iterate(columns: Floats, weights: Floats, centres: Floats, clusters: Ints, most: int) -> tuple[int, bool, float]:
    """Always ends on an assignment. Returns the moves made, whether the last changed nothing, and the inertia."""
    points = len(weights)
    nearest, distances, before = np.empty(points), np.empty(points), np.full(points, -1)
    moves = 0
    while True:
        _assign(columns, centres, clusters, nearest, distances)
        changed = 0
        for i in range(points):
            changed += clusters[i] != before[i]
            before[i] = clusters[i]
        if not changed or moves == most:
            break
        _move(columns, weights, clusters, centres)
        moves += 1
    inertia = 0.0
    for i in range(points):
        inertia += weights[i] * nearest[i]
    return moves, changed == 0, inertia


@inlined
def _assign(columns: Floats, centres: Floats, clusters: Ints, nearest: Floats, distances: Floats) -> None:
    """Gives each point to its nearest centre, and puts its squared distance from that in `nearest`."""
    for i in range(len(clusters)):
        clusters[i], nearest[i] = 0, np.inf
    for c in range(len(centres)):
        _squared_distances(columns, centres[c], distances)
        for i in range(len(clusters)):
            clusters[i] = c if distances[i] < nearest[i] else clusters[i]
            nearest[i] = min(nearest[i], distances[i])


@inlined
def _move(columns: Floats, weights: Floats, clusters: Ints, centres: Floats) -> None:
    """Puts each centre at the mean of its points. That is measured from one of those points, so that the mean of
    copies of a point is exactly it."""
    sizes, anchors = np.zeros(len(centres)), np.zeros(len(centres), np.int64)
    for i in range(len(clusters)):
        sizes[np.uint64(clusters[i])] += weights[i]
        anchors[np.uint64(clusters[i])] = i
    for j, values in enumerate(columns):
        shifts = np.zeros(len(centres))
        for i in range(len(clusters)):
            c = np.uint64(clusters[i])
            shifts[c] += weights[i] * (values[i] - values[np.uint64(anchors[c])])
        for k in range(len(centres)):
            if sizes[k]:
                centres[k, j] = values[anchors[k]] + shifts[k] / sizes[k]


@inlined
def _squared_distances(columns: Floats, centre: Floats, distances: Floats) -> None:
    for i in range(len(distances)):
        distances[i] = (columns[0, i] - centre[0]) ** 2
    for j in range(1, len(centre)):
        for i in range(len(distances)):
            distances[i] += (columns[j, i] - centre[j]) ** 2


def initial_centres(columns: Floats, weights: Floats, k: int, key: int, plus_plus: bool) -> Floats:
    """With `plus_plus`, this is k-means++ (Arthur and Vassilvitskii, 2007): each next centre is drawn in proportion
    to its squared distance from those so far, and of several such draws, the one that leaves the least inertia is
    kept. Without, every point that is not yet a centre is equally likely."""
    # Twice the usual log k, since the chance that a start misses a group grows with their number.
    tries = 2 + int(2 * math.log(k)) if plus_plus else 0
    centres, nearest = np.empty((k, len(columns))), np.full(len(weights), np.inf)
    stride = per_slice(len(weights) * point_seconds(tries + 2, len(columns)))
    for first in range(0, k, stride):
        pause()
        _choose_centres(columns, weights, centres[: first + stride], nearest, first, tries, key)
    return centres


@summing_jit
def _choose_centres(
    columns: Floats, weights: Floats, centres: Floats, nearest: Floats, first: int, tries: int, key: int
) -> None:
    """Places the centres from `first` on. `nearest` has each point's squared distance to the nearest so far."""
    inputs, points = columns.shape
    candidate, distances, cumulative = np.empty(inputs), np.empty(points), np.empty(points)
    for c in range(first, len(centres)):
        total, least = 0.0, np.inf
        for i in range(points):
            total += weights[i] * (nearest[i] if c and tries else 1.0 * (nearest[i] > 0))
            cumulative[i] = total
        for attempt in range(tries if c and tries else 1):
            drawn = min(np.searchsorted(cumulative, total * uniform(key, 64 * c + attempt)), points - 1)
            for j in range(inputs):
                candidate[j] = columns[j, drawn]
            _squared_distances(columns, candidate, distances)
            inertia = 0.0
            for i in range(points):
                inertia += weights[i] * min(nearest[i], distances[i])
            if inertia < least:
                least = inertia
                for j in range(inputs):
                    centres[c, j] = candidate[j]
        _squared_distances(columns, centres[c], distances)
        for i in range(points):
            nearest[i] = min(nearest[i], distances[i])


def negative_squared_distances(centres: Floats, x: Floats) -> Floats:
    """(centres, points): minus the squared distance, from `x` as (points, inputs)."""
    return in_slices(lambda part: _negative_squared_distances(centres, part), x, point_seconds(*centres.shape))


@jit
def _negative_squared_distances(centres: Floats, x: Floats) -> Floats:
    columns, scores = x.T.copy(), np.empty((len(centres), len(x)))
    for c, row in enumerate(scores):
        _squared_distances(columns, centres[c], row)
        for i in range(len(row)):
            row[i] = -row[i]
    return scores


def point_seconds(k: int, inputs: int) -> float:
    return 1e-9 * inputs + 3e-10 * k * (inputs + 2)
