"""`@jit` compiles a function to machine code with Numba, and keeps the result between runs.

It is compiled again after an edit to it, or to a function or constant that it uses. A kernel in a script or a notebook
is compiled in every run.
"""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from core.runtime import cache
from core.runtime.linking import KernelCompiler

Function = TypeVar("Function", bound=Callable[..., object])

# Numba compiles a kernel again for each constant that another passes to it, unless that is wrapped in this.
variable = cast(Callable[[int], int], np.int64)

_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "fastmath": {"contract"}, "no_cfunc_wrapper": True}


def jit(function: Function) -> Function:
    """Runs without Python's lock, and keeps to IEEE arithmetic but for fused multiply-adds."""
    return _compile(function, _Kernel)


def summing_jit(function: Function) -> Function:
    """A kernel whose sums may be reordered, which lets the processor add four numbers at a time."""
    return _compile(function, _Kernel, fastmath={"contract", "reassoc", "nsz"})


def inner_jit(function: Function) -> Function:
    """A kernel that only kernels call. It compiles sooner, with no code to convert its arguments from Python's."""
    return _compile(function, _Inner, no_cpython_wrapper=True)


def scalar_jit(function: Function) -> Function:
    """An inner kernel of a few numbers. It is compiled once, and the result is pasted into those that call it."""
    return _compile(function, _Inner, no_cpython_wrapper=True, forceinline=True)


def bare(kernel: Function) -> Function:
    """Goes above the decorator of a kernel that makes and returns no array. Numba then counts no references to the
    arrays in it, which is slow where a loop takes slices or makes calls."""
    cast(Any, kernel).targetoptions["_nrt"] = False
    return kernel


def inlined(function: Function) -> Function:
    """A small helper that is pasted into the kernels that call it, and compiled anew at each call."""
    return numba.njit(function, inline="always", error_model="numpy")


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    def compile(self, signature: Any) -> Any:
        """Loads it, or else compiles it. The cache's supplier is awaited outside Numba's lock, which loading takes."""
        if cache.supplier and not global_compiler_lock.is_locked():

            def refuse(file: str) -> None:
                raise cache.Missing(self.__module__, self.__name__, signature, file)

            token = cache.on_miss.set(refuse)
            try:
                return super().compile(signature)
            except cache.Missing as missing:
                cache.supplier(missing)
            finally:
                cache.on_miss.reset(token)
        return super().compile(signature)


class _Inner(CPUDispatcher):  # type: ignore[misc]
    """If Python calls it all the same, it runs as plain Python."""

    def add_overload(self, result: Any) -> None:
        self.overloads[tuple(result.signature.args)] = result

    def _compile_for_args(self, *arguments: object) -> Any:
        return self.py_func


def _compile(function: Function, kind: type, **options: object) -> Function:
    compiled = kind(function, targetoptions=_OPTIONS | options, pipeline_class=KernelCompiler)
    if function.__module__ != "__main__" and function.__module__ in sys.modules:  # Loading it imports its module.
        compiled._cache = cache.KernelCache(compiled)  # in place of cache=True
    return cast(Function, compiled)
