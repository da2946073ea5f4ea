"""exp, tanh and log as plain arithmetic. A loop that calls the C library's does one number at a time; a loop
that calls these does four, at the same precision."""

import numpy as np

from core.runtime.compiling import inlined, scalar_jit

LOG2_E = 1.4426950408889634
LN2_HIGH, LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
ROOT_HALF_BITS = 0x3FE6A09E667F3BCD  # the square root of 1/2, read as an integer
ROUNDER = 1.5 * 2.0**52  # Adding it leaves a whole number in a float's last bits.


@inlined
def _split_exp(x: float) -> tuple[float, float]:
    """Writes exp(x) as 2^k * (1 + rest), with `rest` from Taylor's series on what is left of x."""
    x = -708.0 if x < -708.0 else x
    x = 709.0 if x > 709.0 else x
    shifted = x * LOG2_E + ROUNDER
    k = shifted - ROUNDER
    r = (x - k * LN2_HIGH) - k * LN2_LOW
    r2 = r * r
    r4 = r2 * r2
    low = (1 / 2 + r * (1 / 6)) + r2 * (1 / 24 + r * (1 / 120))
    middle = (1 / 720 + r * (1 / 5040)) + r2 * (1 / 40320 + r * (1 / 362880))
    high = (1 / 3628800 + r * (1 / 39916800)) + r2 * (1 / 479001600)
    power = np.int64((np.float64(shifted).view(np.int64) + 1023) << 52).view(np.float64)
    return power, r + r2 * (low + r4 * (middle + r4 * high))


@scalar_jit
def exp(x: float) -> float:
    """Zero below exp(-300), so that no product of two results is subnormal: those are a hundred times slower."""
    power, rest = _split_exp(x)
    return 0.0 if x < -300.0 else power + power * rest


@scalar_jit
def tanh(x: float) -> float:
    power, rest = _split_exp(2 * x)
    less_one = (power - 1) + power * rest
    return less_one / (less_one + 2)


@scalar_jit
def log(x: float) -> float:
    """For x > 0. Writes x as 2^k * m with m near 1, where log m = 2 atanh((m - 1) / (m + 1))."""
    bits = np.float64(x).view(np.int64)
    k = (bits - ROOT_HALF_BITS) >> 52
    m = np.int64(bits - (k << 52)).view(np.float64)
    s = (m - 1) / (m + 1)
    t = s * s
    t2 = t * t
    low = (1 + t * (1 / 3)) + t2 * (1 / 5 + t * (1 / 7))
    high = (1 / 9 + t * (1 / 11)) + t2 * ((1 / 13 + t * (1 / 15)) + t2 * (1 / 17 + t * (1 / 19)))
    return np.int32(k) * (LN2_HIGH + LN2_LOW) + 2 * s * (low + t2 * t2 * high)
