"""A name for all that Numba builds into a kernel: its code, and the functions and constants that it reaches.

Numba's own cache looks only at the date of the kernel's file, so it runs stale code after a change in another. A
fingerprint is taken of the live objects, wherever they come from, and changes only if one of them does.
"""

import hashlib
import sys
from collections import defaultdict
from collections.abc import Iterable
from enum import EnumMeta
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import types

LIBRARIES = {"numpy", "numba", "llvmlite", *sys.stdlib_module_names}  # Their versions stand for them.
_CODE = ("co_code", "co_consts", "co_names", "co_varnames", "co_argcount", "co_exceptiontable")

# A function keeps the constants that it was compiled with, even if a reload changes them later. So it stands for
# every version of itself that this process has seen.
_versions: defaultdict[object, set[str]] = defaultdict(set)


def fingerprint(kernel: object, signature: Iterable[object]) -> str:
    reached, parts = [kernel], [_described(tuple(signature), [], set())]
    for function in reached:  # which grows
        _versions[function].add(_digest(_contents(function, reached)))
        parts += sorted(_versions[function])
    return _digest(repr(parts))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _contents(function: Any, reached: list[object]) -> str:
    plain = getattr(function, "__wrapped__", function)
    names, scope = _names(plain.__code__), plain.__globals__
    used = {name: scope[name] for name in names if name in scope}
    enclosed = [cell.cell_contents for cell in plain.__closure__ or ()]
    options = getattr(function, "targetoptions", None)
    return _described((plain.__code__, plain.__defaults__, options, used, enclosed), reached, names)


def _names(code: CodeType) -> set[str]:
    """Of the globals and attributes that it reads."""
    return set(code.co_names).union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _described(value: Any, reached: list[object], names: set[str]) -> str:
    """The same text in every process. A function is only named, and added to `reached`. Of a module, only the
    attributes among `names` count."""

    def joined(*parts: object) -> str:
        return f"({','.join(_described(part, reached, names) for part in parts)})"

    match value:
        case tuple() | list():
            return joined(type(value), *value)
        case set() | frozenset():
            return joined(*sorted(value, key=repr))
        case dict():
            return joined(*(part for name in sorted(value, key=repr) for part in (name, value[name])))
        case np.ndarray():
            return joined(value.dtype, value.shape, value.tobytes())
        case CodeType():
            return joined(*(getattr(value, part) for part in _CODE))
        case ModuleType() if not _in_library(value.__name__):
            used = {name: item for name, item in vars(value).items() if name in names}
            return _described(used, reached, names - {value.__name__.rpartition(".")[2]})
        case EnumMeta():
            return joined(repr(value), dict(value.__members__))
        case type():
            return joined(repr(value), getattr(value, "_fields", None), getattr(value, "_field_defaults", None))
        case types.BaseTuple():  # Its own text leaves out the names of its fields.
            return joined(getattr(value, "instance_class", None), *value)
    if isinstance(getattr(value, "__wrapped__", value), FunctionType):
        if not _in_library(value.__module__ or "") and value not in reached:
            reached.append(value)
        return f"{value.__module__}.{value.__qualname__}"
    return value.__name__ if isinstance(value, ModuleType) else repr(value)


def _in_library(module: str) -> bool:
    return module.partition(".")[0] in LIBRARIES
