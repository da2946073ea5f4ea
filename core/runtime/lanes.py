"""Arithmetic on eight floats at once, as processors can do it. Each of the eight is in its own *lane*.

In a kernel, `load` gives such a value. It takes + - * /, `abs` and comparisons as an array of eight would, and a plain
number beside it stands for itself in every lane. Numba does the same for a simple loop by itself, but not for loops
that are short or nested. All of this works only inside kernels, but for `tables`.
"""

import operator
from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from core.runtime.compiling import inlined

LANES = 8
PLACES = np.arange(float(LANES))  # each lane's own number

Lanes = NDArray[np.float64]
Mask = NDArray[np.bool_]  # what a comparison gives

_INT = ir.IntType(32)
_FLOATS, _INTS = ir.VectorType(ir.DoubleType(), LANES), ir.VectorType(_INT, LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES, _MASK = _LanesType("lanes"), _LanesType("mask")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS if kind == _LANES else ir.VectorType(ir.IntType(1), LANES))


def tables(*heights: int) -> list[Lanes]:
    """Empty tables with a column for each lane. They start on a multiple of 64 bytes, where they are quickest."""
    block = np.empty((sum(heights) + 1) * LANES)
    start = -block.ctypes.data % 64 // 8
    rows = block[start : start - LANES].reshape(-1, LANES)
    return [rows[end - height : end] for height, end in zip(heights, accumulate(heights), strict=True)]


def _in_lanes(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, _LanesType):
        return value
    first = builder.insert_element(_FLOATS(None), context.cast(builder, value, kind, types.float64), _INT(0))
    return builder.shuffle_vector(first, first, _INTS(None))


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    """`emit` writes the instructions, given a builder and the arguments as lanes."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(signature.args, arguments, strict=True)
        return emit(builder, *(_in_lanes(context, builder, kind, value) for kind, value in pairs))

    return lower


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Of the eight items of `array[index]`, for a table with eight columns, or else of those from `index` on."""
    kind, array = signature.args[0], context.make_array(signature.args[0])(context, builder, arguments[0])
    start = context.cast(builder, arguments[1], signature.args[1], types.intp)
    start = builder.mul(start, start.type(LANES if kind.ndim == 2 else 1))
    if context.enable_boundscheck:
        for end in (start, builder.add(start, start.type(LANES - 1))):
            cgutils.do_boundscheck(context, builder, end, array.nitems)
    items = _FLOATS if kind.dtype == types.float64 else _INTS
    return builder.bitcast(builder.gep(array.data, [start]), items.as_pointer())


def _can_hold(array: Any) -> bool:
    """Indices, which must be below 2³¹, are floats while they are in lanes."""
    return array.layout == "C" and array.ndim <= 2 and array.dtype in (types.float64, types.uint32)


def _load(_: Any, array: Any, index: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        items = builder.load(_address(context, builder, signature, arguments), align=4)
        return items if items.type == _FLOATS else builder.sitofp(items, _FLOATS)

    return (_LANES(array, index), lower) if _can_hold(array) else None


def _store(_: Any, array: Any, index: Any, value: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        items = _in_lanes(context, builder, signature.args[2], arguments[2])
        items = items if array.dtype == types.float64 else builder.fptosi(items, _INTS)
        builder.store(items, _address(context, builder, signature, arguments), align=4)

    return (types.none(array, index, value), lower) if _can_hold(array) else None


def _built_in(name: str, *promises: str) -> Callable[..., Any]:
    def emit(builder: Any, *lanes: Any) -> Any:
        kind = ir.FunctionType(_FLOATS, [_FLOATS] * len(lanes))
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f64")
        return builder.call(function, lanes, fastmath=promises)

    return emit


_lesser, _greater = _built_in("minnum", "nnan", "nsz"), _built_in("maxnum", "nnan", "nsz")  # Neither may be NaN.


def _greatest(builder: Any, lanes: Any) -> Any:
    for step in (4, 2, 1):
        lanes = _greater(builder, lanes, builder.shuffle_vector(lanes, lanes, _INTS([i ^ step for i in range(LANES)])))
    return builder.extract_element(lanes, _INT(0))


def _bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), ir.IntType(64))


def _unary(result: Any, emit: Callable[..., Any]) -> Any:
    return intrinsic(lambda _, a: (result(a), _lowering(emit)))


def _binary(emit: Callable[..., Any]) -> Any:
    return intrinsic(lambda _, a, b: (_LANES(a, b), _lowering(emit)))


load: Callable[[NDArray[Any], Any], Lanes] = intrinsic(_load)
store: Callable[[NDArray[Any], Any, Lanes | float], None] = intrinsic(_store)
everywhere: Callable[[float], Lanes] = _unary(_LANES, lambda _, lanes: lanes)  # one number, in every lane
sqrt: Callable[[Lanes], Lanes] = _unary(_LANES, _built_in("sqrt"))
minimum: Callable[[Lanes | float, Lanes | float], Lanes] = _binary(_lesser)
maximum: Callable[[Lanes | float, Lanes | float], Lanes] = _binary(_greater)
greatest: Callable[[Lanes], float] = _unary(types.float64, _greatest)  # of the eight
bits: Callable[[Mask], int] = _unary(types.int64, _bits)  # Bit i is lane i, so this is 0 if no lane is true.
where: Callable[[Mask, Lanes | float, Lanes | float], Lanes] = intrinsic(
    lambda _, mask, a, b: (_LANES(mask, a, b), _lowering(ir.IRBuilder.select))
)


@inlined
def largest(numbers: NDArray[np.float64]) -> float:
    """Of any count of numbers, none of them NaN; or -infinity, if there are none."""
    if len(numbers) < LANES:
        most = -np.inf
        for i in range(len(numbers)):
            most = most if most > numbers[i] else numbers[i]
        return most
    lanes = load(numbers, len(numbers) - LANES)  # The last eight may overlap those before.
    for i in range(0, len(numbers) - LANES, LANES):
        lanes = maximum(lanes, load(numbers, i))
    return greatest(lanes)


def _define(operation: Any, emit: Callable[..., Any], result: Any = _LANES) -> None:
    def typer(a: Any, b: Any = None) -> Any:
        return result if isinstance(a, _LanesType) or isinstance(b, _LanesType) else None

    type_callable(operation)(lambda _: typer)
    for kinds in ((_LanesType,), (_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType)):
        lower_builtin(operation, *kinds)(_lowering(emit))


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.fcmp_ordered(sign, a, b)


for _name in ("add", "sub", "mul", "truediv"):
    for _prefix in ("", "i"):  # a + b, and a += b
        _define(getattr(operator, _prefix + _name), getattr(ir.IRBuilder, "f" + _name.removeprefix("true")))
for _name, _sign in {"lt": "<", "le": "<=", "eq": "==", "ge": ">=", "gt": ">"}.items():
    _define(getattr(operator, _name), _comparison(_sign), _MASK)
_define(operator.and_, ir.IRBuilder.and_, _MASK)
_define(operator.neg, ir.IRBuilder.fneg)
_define(abs, _built_in("fabs"))
