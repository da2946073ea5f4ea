"""The k-th least of many numbers, without sorting them, in each of eight lanes.

The numbers are the first rows of a table, and none is negative. Row i counts `copies[i]` times. For a small k, one pass
keeps a list of the least so far. For a greater k, a few guesses first come within a short list of the answer.
"""

import numpy as np

from core.arrays import Floats
from core.runtime.compiling import bare, inner_jit
from core.runtime.lanes import LANES, Lanes, bits, everywhere, greatest, load, maximum, minimum, sqrt, store, where

LONGEST_LIST = 7
NEAR_ENOUGH = 4  # A list of so many takes no longer than two more guesses.


@bare
@inner_jit
def kth_least(table: Floats, copies: Floats, k: int, least: Floats) -> Lanes:
    """`least` is scratch space, with 2 * LONGEST_LIST rows."""
    start, sign, rank = everywhere(0), everywhere(1), everywhere(k)
    if k > LONGEST_LIST:
        start, sign, rank = _near_kth(table, copies, k)

    # The list is in order, after as many places of -infinity. A new number pushes the greater ones back by its copies.
    size = int(greatest(rank))
    for place in range(size):
        store(least, place, -np.inf)
        store(least, size + place, np.inf)
    for i in range(len(copies)):
        number, shift = sign * load(table, i), int(copies[i]) if copies[i] < size else size
        number = where(number >= start, number, np.inf)
        if i < 2 * LANES * size or bits(number < load(least, 2 * size - 1)):  # Later on, most are too great.
            for place in range(2 * size - 1, size - 1, -1):
                store(least, place, minimum(load(least, place), maximum(load(least, place - shift), number)))
    found = everywhere(0)
    for place in range(size):
        found = where(rank == place + 1, load(least, size + place), found)
    return abs(found)


@bare
@inner_jit
def _near_kth(table: Floats, copies: Floats, k: int) -> tuple[Lanes, Lanes, Lanes]:
    """Returns a start, a sign and a small rank. With every number times the sign, the k-th least has that rank among
    those from the start upwards. A sign of -1 thus counts down.

    The answer lies from `low` to `high`. In the plane a count grows in step with a squared distance, so each guess is
    interpolated. Where that is slow to close in, every other guess is their geometric mean."""
    low, high, total = everywhere(np.inf), everywhere(0), everywhere(0)
    for i in range(len(copies)):
        number = load(table, i)
        low, high, total = minimum(low, number), maximum(high, number), total + number
    points = 0
    for i in range(len(copies)):
        points += int(copies[i])
    lowest, below, within = low, everywhere(0), everywhere(points)  # how many are below `low`, and up to `high`
    guess, attempt = low + (total / len(copies) - low) * (2 * k / points), 0
    while True:
        up, down = where(low < high, k - below, 1), within - k + 1
        if greatest(minimum(up, down)) <= NEAR_ENOUGH:
            return where(up <= down, low, -high), where(up <= down, 1, -1), minimum(up, down)
        guess = where((low <= guess) & (guess < high), guess, low)
        count, inside, outside = everywhere(0), everywhere(0), everywhere(np.inf)  # the numbers next to the guess
        for i in range(len(copies)):
            number = load(table, i)
            count += where(number <= guess, copies[i], 0)
            inside = maximum(inside, where(number <= guess, number, 0))
            outside = minimum(outside, where(number <= guess, np.inf, number))
        high, within = where(count < k, high, inside), where(count < k, within, count)
        low, below = where(count < k, outside, low), where(count < k, count, below)
        attempt += 1
        guess = low + (high - low) * (k - below - 0.5) / (within - below - 1 + 1e-9)
        if attempt <= 2:  # The greatest number says little.
            onward = lowest + (low - lowest) * k / (below + 1e-9)
            guess = where((within == points) & (low < onward), minimum(guess, onward), guess)
        elif attempt > 3 and attempt % 2:
            guess = sqrt(low) * sqrt(high)
