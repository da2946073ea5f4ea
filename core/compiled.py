"""`@kernel` compiles a function to machine code with Numba, and keeps the result between runs.

Numba's cache notices a change to a kernel's own file, but not to a kernel that it calls in another. So a
kernel is kept under a fingerprint of its module's source and that of the `core` modules that it imports kernels
from. Edit any of them and the kernels that could be affected compile again.
"""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import numba
import numpy as np

from core.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., object])

_ROOT = Path(__file__).parent.parent
_COMPILED = re.compile(r"^@\w*(kernel|inlined)|^from numba", re.MULTILINE)
# Numba compiles a kernel again for each constant that another passes to it, unless that is wrapped in this.
variable = cast(Callable[[int], int], np.int64)


def kernel(function: Function) -> Function:
    """Runs without Python's lock, and keeps to IEEE arithmetic but for fused multiply-adds."""
    return _compile(function, fastmath={"contract"})


def summing_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered, which lets the processor add four numbers at a time."""
    return _compile(function, fastmath={"contract", "reassoc", "nsz"})


def inlined(function: Function) -> Function:
    """A small helper that is pasted into the kernels that call it, so that a call costs nothing."""
    return numba.njit(function, inline="always", error_model="numpy")


def _compile(function: Function, fastmath: set[str]) -> Function:
    compiled = numba.njit(function, nogil=True, error_model="numpy", fastmath=fastmath)
    compiled._cache = KernelCache(function, fingerprint(function.__module__))  # in place of cache=True
    return compiled


@cache
def fingerprint(module: str) -> str:
    source = _source(module)
    imported = re.findall(r"^from (core\.[\w.]+) import", source, re.MULTILINE)
    parts = [fingerprint(name) for name in imported if _COMPILED.search(_source(name))]
    return hashlib.sha256("".join([source, _source(__name__), *parts]).encode()).hexdigest()[:16]


@cache
def _source(module: str) -> str:
    path = _ROOT.joinpath(*module.split("."))
    return (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_text(encoding="utf-8")
