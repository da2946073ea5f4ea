"""Drops the vertices that make no visible difference to a line."""

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.runtime.compiling import jit


def simplified(vertices: Floats, starts: Ints, tolerance: float) -> tuple[Floats, Ints]:
    """Polylines that lie end to end, by the Ramer-Douglas-Peucker algorithm. No vertex that is dropped is farther
    than `tolerance` from what is left of its line."""
    kept = np.zeros(len(vertices), np.bool_)
    kept[starts] = kept[starts - 1] = True
    _keep_farthest(vertices, kept, tolerance)
    return vertices[kept], np.cumsum(kept)[starts] - 1


@jit
def _keep_farthest(vertices: Floats, kept: NDArray[np.bool_], tolerance: float) -> None:
    """Between two vertices that are kept, keeps the one farthest from their segment, until none is too far."""
    start = 0
    while start < len(kept) - 1:
        end = start + 1
        while not kept[end]:
            end += 1
        across, up = vertices[end, 0] - vertices[start, 0], vertices[end, 1] - vertices[start, 1]
        inverse = 1 / (across * across + up * up + 1e-300)  # A loop ends where it starts.
        farthest, most = start, tolerance * tolerance
        for i in range(start + 1, end):
            x, y = vertices[i, 0] - vertices[start, 0], vertices[i, 1] - vertices[start, 1]
            share = (x * across + y * up) * inverse
            share = 0.0 if share < 0 else 1.0 if share > 1 else share
            x, y = x - share * across, y - share * up
            if x * x + y * y > most:
                farthest, most = i, x * x + y * y
        kept[farthest] = True
        if farthest == start:
            start = end
