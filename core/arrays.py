"""Names for the arrays that pass between modules. Kernels compile for exactly these, C-contiguous."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import GetPydanticSchema

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Unsigned = NDArray[np.uint32]  # indices: with no sign, Numba need not check whether they count from the end
Bools = NDArray[np.bool_]
Answers = NDArray[Any]  # class indices or values


def written_as(shape: Any) -> GetPydanticSchema:
    """Describes an array field by the nested lists that it becomes in JSON."""
    return GetPydanticSchema(lambda _, handler: handler(shape))


Vector = Annotated[Floats, written_as(list[float])]
Matrix = Annotated[Floats, written_as(list[list[float]])]
Matrices = Annotated[Floats, written_as(list[list[list[float]]])]
Indices = Annotated[Ints, written_as(list[int])]
Counts = Annotated[Ints, written_as(list[list[int]])]
