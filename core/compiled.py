"""`@kernel` compiles a function to machine code with Numba, and keeps the result between runs.

Numba's cache notices a change to a kernel's own file, but not to a kernel that it calls in another. So each
module gets a cache folder named after its source and that of the `core` modules that it imports kernels
or constants from. Edit any of them and the kernels that could be affected compile again.
"""

import hashlib
import os
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import numba
import numpy as np
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., object])

CACHE = Path(os.environ.get("BOUNDARYLAB_CACHE") or user_cache_path("boundarylab")) / "kernels"
_ROOT = Path(__file__).parent.parent
# Numba compiles a kernel again for each constant that another passes to it, unless that is wrapped in this.
variable = cast(Callable[[int], int], np.int64)
_FOLDERS: set[str] = set()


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
    usual = numba.config.CACHE_DIR
    _FOLDERS.add(fingerprint(function.__module__))
    numba.config.CACHE_DIR = str(CACHE / fingerprint(function.__module__))
    try:
        return numba.njit(function, cache=True, nogil=True, error_model="numpy", fastmath=fastmath)
    finally:
        numba.config.CACHE_DIR = usual


def edition() -> str:
    """Changes whenever a kernel that has been imported would have to be compiled again."""
    parts = [*sorted(_FOLDERS), numba.__version__, sys.version, str(_ROOT)]
    return hashlib.sha256("".join(parts).encode()).hexdigest()[:16]


@cache
def fingerprint(module: str) -> str:
    source = _source(module)
    imported = re.findall(r"^from (core\.[\w.]+) import", source, re.MULTILINE)
    parts = [fingerprint(name) for name in imported if re.search(r"^@\w*(kernel|inlined)", _source(name), re.M)]
    return hashlib.sha256("".join([source, _source(__name__), *parts]).encode()).hexdigest()[:16]


@cache
def _source(module: str) -> str:
    path = _ROOT.joinpath(*module.split("."))
    return (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_text(encoding="utf-8")
