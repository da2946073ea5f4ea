"""The `packed` encoding, which docs/packed.md describes for those who read it.

Each number is predicted from those before it, and only what the prediction misses is written: its *residual*, in whole
steps. Most residuals of a picture are 0, and a run of zeros is written as its length.
"""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.runtime.compiling import jit
from server.api.answers import PackedArray

MOST_DIGITS = 8  # of one residual, which is below 2**37
LAST_DIGIT, EARLIER_DIGIT = ord("0"), ord("_")  # Each begins 32 characters that JSON does not escape.
FINER_FROM = 4  # Interpolation counts cells this far apart in half steps, since so many others depend on them.


def packed(
    values: Floats | Ints,
    dtype: Literal["u1", "f4", "f8"],
    axes: int,
    low: float = 0,
    step: float | None = 1,
    smooth: bool = False,
) -> PackedArray:
    """Each value to within half a `step`; with no step, exactly as four bytes hold it. The last one or two `axes`
    make a picture. `smooth` pictures are predicted by interpolation, and the others by differences."""
    if step is None:
        steps = values.astype(np.float32, order="C").view(np.int32).astype(np.float64)
    elif (low, step) == (0, 1):
        steps = np.ascontiguousarray(values, np.float64)
    else:
        steps = np.multiply(values - low if low else values, 1 / step, order="C")
    residuals, digits = np.empty(steps.size, np.int64), np.empty(MOST_DIGITS * steps.size, np.uint8)
    if steps.size:
        pictures = steps.reshape(-1, steps.shape[-2] if axes == 2 else 1, steps.shape[-1])
        if smooth:
            _by_interpolation(pictures, np.empty(pictures[0].size), residuals)
        else:
            _by_differences(pictures, np.empty(steps.shape[-1], np.int64), residuals)
    text = digits[: _write(residuals, digits)].tobytes().decode()
    shape = ",".join(map(str, values.shape))
    return PackedArray(dtype, shape, axes, "interpolation" if smooth else "differences", low, step, text)


@jit
def _by_differences(pictures: Floats, rises: Ints, residuals: Ints) -> None:
    """Each cell is predicted to rise from its left neighbour as much as the cell in the row before did."""
    count, height, width = pictures.shape
    written = 0
    for picture in range(count):
        for row in range(height):
            left = 0
            for column in range(width):
                here = round(pictures[picture, row, column])
                residuals[written] = here - left - (rises[column] if row else 0)
                rises[column], left = here - left, here
                written += 1


@jit
def _by_interpolation(pictures: Floats, known: Floats, residuals: Ints) -> None:
    """From coarse to fine: each pass fills in the cells midway between those that are known, across and then up.
    `known` holds what a reader will have, so errors do not add up."""
    count, height, width = pictures.shape
    written = 0
    for picture in range(count):
        residuals[written] = round(2 * pictures[picture, 0, 0])
        known[0] = residuals[written] / 2
        written += 1
        gap = 1
        while 2 * gap < height or 2 * gap < width:
            gap *= 2
        while gap:
            parts = 2.0 if gap >= FINER_FROM else 1.0
            for up in range(2):
                apart, length = (gap * width, height) if up else (gap, width)
                for row in range(gap * up, height, 2 * gap):
                    for column in range(gap * (1 - up), width, gap * (2 - up)):
                        cell, place = row * width + column, row if up else column
                        guess = known[cell - apart]
                        if place + gap < length:
                            guess = (guess + known[cell + apart]) / 2
                            if 3 * gap <= place < length - 3 * gap:  # the cubic through four cells
                                guess += (2 * guess - known[cell - 3 * apart] - known[cell + 3 * apart]) / 16
                        elif place >= 3 * gap:
                            guess += (guess - known[cell - 3 * apart]) / 2
                        residuals[written] = missed = round((pictures[picture, row, column] - guess) * parts)
                        known[cell] = guess + missed / parts
                        written += 1
            gap //= 2


@jit
def _write(residuals: Ints, digits: NDArray[np.uint8]) -> int:
    """As codes in base 32, lowest digit first. 0, 2, 4... stand for 1, 2, 3... zeros, and 1, 3, 5, 7... for the
    residuals 1, -1, 2, -2... Returns the number of digits."""
    read = written = 0
    while read < len(residuals):
        first, residual = read, residuals[read]
        read += 1
        if residual:
            code = 4 * residual - 3 if residual > 0 else -4 * residual - 1
        else:
            while read < len(residuals) and not residuals[read]:
                read += 1
            code = 2 * (read - first - 1)
        while code >= 32:
            digits[written] = EARLIER_DIGIT + (code & 31)
            code >>= 5
            written += 1
        digits[written] = LAST_DIGIT + code
        written += 1
    return written
