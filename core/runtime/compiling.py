"""`@jit` compiles a function to machine code with Numba, and keeps the result between runs.

It is compiled again after an edit to it, or to a function or constant that it uses. A kernel in a script or a notebook
is compiled in every run.
"""

import sys
from collections.abc import Callable
from typing import TypeVar, cast

import numba
import numpy as np

from core.runtime.cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., object])

# Numba compiles a kernel again for each constant that another passes to it, unless that is wrapped in this.
variable = cast(Callable[[int], int], np.int64)


def jit(function: Function) -> Function:
    """Runs without Python's lock, and keeps to IEEE arithmetic but for fused multiply-adds."""
    return _compile(function, fastmath={"contract"})


def summing_jit(function: Function) -> Function:
    """A kernel whose sums may be reordered, which lets the processor add four numbers at a time."""
    return _compile(function, fastmath={"contract", "reassoc", "nsz"})


def inlined(function: Function) -> Function:
    """A small helper that is pasted into the kernels that call it, so that a call costs nothing."""
    return numba.njit(function, inline="always", error_model="numpy")


def _compile(function: Function, fastmath: set[str]) -> Function:
    compiled = numba.njit(function, nogil=True, error_model="numpy", fastmath=fastmath)
    if function.__module__ != "__main__" and function.__module__ in sys.modules:  # Loading it imports its module.
        compiled._cache = KernelCache(compiled)  # in place of cache=True
    return compiled
