"""The curse of dimensionality, as a histogram: with many inputs, every point is about as far as every other."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Vector
from core.checks import check_floats

MOST_POINTS = 500
EDGES = np.linspace(0, 3, 46)


@dataclass(frozen=True)
class Distances:
    inputs: int
    shares: Vector
    """The share of pairs in each bin of distance over mean distance. The last bin takes all beyond it."""
    mean: float
    spread: float
    """The distances' standard deviation over their mean."""
    nearest_over_farthest: float
    """A point's distance to its nearest other point, over that to its farthest, averaged over the points."""


def distances(x: Floats) -> Distances | None:
    """Between every pair among the first 500 rows. None if those are all at one place."""
    from scipy.spatial.distance import pdist, squareform  # Slow to import: not while the server is starting.

    pairs = pdist(check_floats("x", x, ("points", "inputs"))[:MOST_POINTS])
    if not pairs.any():
        return None
    mean, table = float(pairs.mean()), squareform(pairs)
    farthest = table.max(axis=1)
    np.fill_diagonal(table, np.inf)
    counts, _ = np.histogram(np.minimum(pairs / mean, EDGES[-1]), EDGES)
    contrast = float((table.min(axis=1) / farthest).mean())
    return Distances(len(x[0]), counts / len(pairs), mean, float(pairs.std()) / mean, contrast)
