"""The stable partition with which trees and the search for neighbours divide their points."""

import numpy as np

from core.arrays import Floats, Unsigned
from core.runtime.compiling import inlined


@inlined
def partition(indices: Unsigned, values: Floats, threshold: float, buffer: Unsigned) -> int:
    """Moves the indices whose value is at or below the threshold to the front, and returns how many they are. Both
    sides keep their order. `buffer` is scratch space, at least as long as `indices`."""
    below = 0
    for place in range(len(indices)):  # Writing to both sides is quicker than a branch that cannot be predicted.
        i = indices[place]
        indices[np.uint64(below)] = buffer[np.uint64(place - below)] = i
        below += values[i] <= threshold
    for place in range(len(indices) - below):
        indices[np.uint64(below + place)] = buffer[place]
    return below
