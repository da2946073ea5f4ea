"""Answers as bytes."""

import base64
from typing import Literal

import numpy as np
import orjson
from pydantic import BaseModel

from core.arrays import Floats, Ints
from server.api.answers import Array, TypedArray

Encoding = Literal["list", "base64"]


def to_json(answer: object) -> bytes:
    """One line."""
    return orjson.dumps(answer, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE)


def _plain(value: object) -> object:
    if isinstance(value, BaseModel):
        return value.model_dump()
    if isinstance(value, np.ndarray):  # orjson takes only contiguous ones itself
        return value.tolist()
    raise TypeError(type(value))


def encoded(values: Floats | Ints, encoding: Encoding, exact: bool = False) -> Array:
    """Whole numbers must be below 256. Others take four bytes each, unless they must be `exact` or that would
    blur their differences."""
    if encoding == "list":
        return np.ascontiguousarray(values)
    dtype: Literal["u1", "f4", "f8"] = "u1"
    if values.dtype.kind == "f":
        low, high = (values.min(), values.max()) if values.size else (0, 1)
        size = max(-low, high)
        dtype = "f4" if not exact and 1e-20 < size < 1e20 and high - low > 0.01 * size else "f8"
    packed = base64.b64encode(values.astype("<" + dtype).tobytes()).decode()
    return TypedArray(dtype, packed, ",".join(map(str, values.shape)))
