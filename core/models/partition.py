"""The stable partition with which trees and the search for neighbours divide their points."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats
from core.runtime.compiling import inlined


@inlined
def partition(indices: NDArray[Any], values: Floats, threshold: float, buffer: NDArray[Any]) -> int:
    """Moves the indices whose value is at or below the threshold to the front, and returns how many they are. Both
    sides keep their order. `buffer` is scratch space, at least as long as `indices`."""
    below = above = 0
    for i in indices:  # Writing to both sides is quicker than a branch that the processor cannot predict.
        indices[np.uint64(below)] = buffer[np.uint64(above)] = i
        is_below = values[np.uint64(i)] <= threshold
        below, above = below + is_below, above + (not is_below)
    for place in range(above):
        indices[np.uint64(below + place)] = buffer[place]
    return below
