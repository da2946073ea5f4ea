"""Kernels do not check their indices, so what a caller gives is checked on its way in.

Each function returns its argument in the form that kernels take, or raises a ValueError that names the cause. An
array that is in that form already is not copied, and costs about a microsecond.
"""

import math
import sys
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.arrays import Floats, Ints
from core.runtime.compiling import jit

LARGEST_FLOAT = sys.float_info.max
LARGEST_INT = 2**63 - 1
_FLOAT, _INT = np.dtype(np.float64), np.dtype(np.int64)

Dimensions = tuple[int | str, ...]  # for each axis, its length, or else a name for any length


def check_floats(
    name: str, given: ArrayLike, shape: Dimensions, largest: float = LARGEST_FLOAT, allow_nan: bool = False
) -> Floats:
    values = _array(name, given, shape, _FLOAT)
    if (place := _first_beyond(values.ravel(), largest, allow_nan)) >= 0:
        rule = f"within ±{largest:g}" if math.isfinite(values.flat[place]) else "finite"
        raise ValueError(f"{_element(name, values, place)}, but every number must be {rule}.")
    return values


def check_indices(name: str, given: ArrayLike, shape: Dimensions, most: int = 2**53, least: int = 0) -> Ints:
    """Whole numbers from `least` to `most`."""
    if type(given) is np.ndarray and given.dtype == _INT:
        values = _array(name, given, shape, _INT)
        if _all_within(values.ravel(), least, most):
            return values
    else:
        values = _array(name, given, shape, _FLOAT)
    if (wrong := ~((values >= least) & (values <= most) & (values == np.floor(values)))).any():
        element = _element(name, values, int(wrong.argmax()))
        raise ValueError(f"{element}, but each must be a whole number from {least:,} to {most:,}.")
    return values.astype(np.int64)


def check_int(name: str, given: object, least: int = 0, most: int = LARGEST_INT) -> int:
    if type(given) is int and least <= given <= most:
        return given
    if isinstance(given, Integral) and not isinstance(given, bool) and least <= int(given) <= most:
        return int(given)
    raise ValueError(f"{name} must be a whole number from {least:,} to {most:,}, not {given!r}.")


def check_float(name: str, given: object, least: float = -LARGEST_FLOAT, most: float = LARGEST_FLOAT) -> float:
    if isinstance(given, Real) and least <= float(given) <= most:
        return float(given)
    raise ValueError(f"{name} must be a number from {least:g} to {most:g}, not {given!r}.")


def check_instance(name: str, given: object, kind: type) -> None:
    if not isinstance(given, kind):
        found = f"the class {given.__name__} itself" if isinstance(given, type) else type(given).__name__
        raise ValueError(f"{name} must be an instance of {kind.__name__}, not {found}.")


def _array(name: str, given: Any, shape: Dimensions, dtype: np.dtype[Any]) -> NDArray[Any]:
    if not (type(given) is np.ndarray and given.dtype == dtype and given.flags.carray):
        given = _converted(name, given, dtype)
    if (found := given.shape) == shape:
        return given
    if len(found) == len(shape):
        for length, wanted in zip(found, shape):  # noqa: B905
            if length != wanted and type(wanted) is not str:
                break
        else:
            return given
    written = str(shape).replace("'", "")
    raise ValueError(f"{name} must have the shape {written}, but it has the shape {found}.")


def _converted(name: str, given: Any, dtype: np.dtype[Any]) -> NDArray[Any]:
    if np.ma.is_masked(given):
        raise ValueError(f"{name} has masked values. Fill them in, or leave out their rows.")
    try:
        values = np.asarray(given)
    except ValueError:
        raise ValueError(f"The rows of {name} must all have the same length.") from None
    if values.dtype.kind not in "biufO":
        raise ValueError(
            f"{name} must hold real numbers, not {'text' if values.dtype.kind in 'SUT' else values.dtype}."
        )
    try:
        return np.array(values, dtype, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must hold real numbers: {error}.") from None


def _element(name: str, values: NDArray[Any], place: int) -> str:
    index = ", ".join(map(str, np.unravel_index(place, values.shape)))
    return f"{name}[{index}] is {values.flat[place]:.15g}".replace(" nan", " NaN")


@jit
def _first_beyond(values: Floats, largest: float, allow_nan: bool) -> int:
    """Or -1. A loop with no early exit takes four numbers at a time, so the search is left to a second one."""
    count = 0
    for i in range(len(values)):
        count += not abs(values[i]) <= largest
    for i in range(len(values) if count else 0):
        if abs(values[i]) > largest or (np.isnan(values[i]) and not allow_nan):
            return i
    return -1


@jit
def _all_within(values: Ints, least: int, most: int) -> bool:
    count = 0
    for i in range(len(values)):
        count += (values[i] < least) | (values[i] > most)
    return count == 0
