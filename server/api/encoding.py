"""Answers as bytes."""

import math
from typing import Literal

import numpy as np
import orjson
import pybase64
from pydantic import BaseModel

from core.arrays import Floats, Ints
from server.api.answers import Array, TypedArray
from server.api.packing import packed
from server.api.requests import Encoding

MOST_STEPS = 2**24  # between an array's lowest and highest value. More would save nothing.


def to_json(answer: object) -> bytes:
    """One line."""
    return orjson.dumps(answer, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE)


def _plain(value: object) -> object:
    if isinstance(value, BaseModel):
        return value.model_dump()
    if isinstance(value, np.ndarray):  # orjson takes only contiguous ones itself
        return value.tolist()
    raise TypeError(type(value))


def encoded(values: Floats | Ints, encoding: Encoding, exact: bool = False, axes: int = 1) -> Array:
    """Whole numbers must be below 256. Others take four bytes each, unless they must be `exact` or that would
    blur their differences. The last one or two `axes` make a picture, whose neighbouring values are alike."""
    if encoding == "list":
        return np.ascontiguousarray(values)
    dtype: Literal["u1", "f4", "f8"] = "u1"
    if values.dtype.kind == "f":
        dtype = "f8" if exact else _float_type(*_extent(values))
    if encoding == "packed" and dtype != "f8":
        return packed(values, dtype, axes, step=1 if dtype == "u1" else None)
    text = pybase64.b64encode_as_string(values.astype("<" + dtype).tobytes())
    return TypedArray(dtype, text, ",".join(map(str, values.shape)))


def rounded(values: Floats, step: float, axes: int = 1, smooth: bool = False) -> Array:
    """Packed, to within half a step. Unless the values are `smooth`, the lowest and the highest stay as they are."""
    low, high = _extent(values)
    if not 1e-250 < high - low <= MOST_STEPS * step:
        return encoded(values, "packed", axes=axes)
    return packed(values, _float_type(low, high), axes, low, (high - low) / math.ceil((high - low) / step), smooth)


def _extent(values: Floats | Ints) -> tuple[float, float]:
    return (float(values.min()), float(values.max())) if values.size else (0, 1)


def _float_type(low: float, high: float) -> Literal["f4", "f8"]:
    size = max(-low, high)
    return "f4" if 1e-20 < size < 1e20 and high - low > 0.01 * size else "f8"
