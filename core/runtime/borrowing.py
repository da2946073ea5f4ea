"""Numba counts the references to an array every time it is sliced or passed on. On a minibatch of ten points, or a
tree's node of three, that counting takes as long as the arithmetic."""

from typing import Any, Protocol, TypeVar, cast

from numba import types
from numba.extending import intrinsic

Arrays = TypeVar("Arrays")


class _Same(Protocol):
    def __call__(self, arrays: Arrays, /) -> Arrays: ...


def _uncounted(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        parts = [_uncounted(context, builder, own, builder.extract_value(value, i)) for i, own in enumerate(kind)]
        return context.make_tuple(builder, kind, parts)
    if not isinstance(kind, types.Array):
        return value
    view = context.make_array(kind)(context, builder, value)
    view.meminfo = view.meminfo.type(None)
    return view._getvalue()


def _borrow(typing_context: Any, kind: Any) -> Any:
    return kind(kind), lambda context, builder, _, arguments: _uncounted(context, builder, kind, arguments[0])


# Inside a kernel: the same array, or tuple of arrays and numbers, uncounted. Use it only on the kernel's own arguments,
# which its caller keeps alive, and never return it.
borrowed = cast(_Same, intrinsic(_borrow))
