"""Fewest mistakes, by search. The zero-one loss is a staircase: flat between the weights at which some point
changes sides, so its gradient is zero wherever it has one, and points nowhere.

What can be done is to pick a direction, find every place along it where a point changes sides, and go to the
middle of the best stretch. That never makes things worse, but it may stop short of the true minimum, which is
NP-hard to find in general.
"""

import numpy as np

from core.arrays import Floats, Ints
from core.randomness import subkey, uniforms
from core.runtime.cancellation import pause

TRIES = 400
WHY_SEARCH = "The count of mistakes is flat between its jumps, so its gradient is zero and cannot be descended."


def search(z: Floats, y: Ints, weights: Floats, theta: Floats, key: int) -> list[Floats]:
    """`z` is (coordinates, points), and the scores are theta @ z: one row for two classes, else one a class.
    Returns theta, and then each improvement on it."""
    path, scores = [theta], theta @ z
    for attempt in range(TRIES):
        pause()
        k = attempt % len(theta)
        if len(theta) == 1:
            lead, gain = scores[0], weights * (2 * y - 1)
        else:  # Class k takes a point from its best rival, which may or may not have been right.
            others = np.where(np.arange(len(theta))[:, None] == k, -np.inf, scores)
            lead, gain = scores[k] - others.max(axis=0), weights * (1.0 * (y == k) - (y == others.argmax(axis=0)))
        direction = 2 * uniforms(subkey(key, attempt), len(z)) - 1
        if distance := _best_move(lead, direction @ z, gain):
            theta = theta.copy()
            theta[k] += distance * direction
            path.append(theta)
            scores = theta @ z
    return path


def _best_move(lead: Floats, along: Floats, gain: Floats) -> float:
    """The t that collects the most `gain` over the points with lead + t * along > 0; zero if none improves."""
    moving = np.abs(along) > 1e-9
    crossings, changes = -lead[moving] / along[moving], (np.sign(along) * gain)[moving]
    order = np.argsort(crossings)
    crossings, collected = crossings[order], np.concatenate([[0], np.cumsum(changes[order])])
    if not len(crossings):
        return 0.0
    edges = np.concatenate([[crossings[0] - 2], crossings, [crossings[-1] + 2]])
    middles, wide = (edges[1:] + edges[:-1]) / 2, np.diff(edges) > 1e-7 * (1 + np.abs(edges[1:]))
    now = changes @ np.where(changes * gain[moving] > 0, lead[moving] > 0, lead[moving] <= 0)
    best = np.where(wide, collected, -np.inf).argmax()
    return float(middles[best]) if collected[best] > now + 1e-9 else 0.0
