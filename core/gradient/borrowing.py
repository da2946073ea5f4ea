"""Numba counts the references to an array every time it is sliced or passed on. On a minibatch of ten points,
that counting takes as long as the arithmetic."""

from typing import Any, Protocol, TypeVar, cast

from numba.extending import intrinsic

Array = TypeVar("Array")


class _Same(Protocol):
    def __call__(self, array: Array, /) -> Array: ...


def _without_owner(typing_context: Any, array: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        view = context.make_array(array)(context, builder, arguments[0])
        view.meminfo = view.meminfo.type(None)
        return view._getvalue()

    return array(array), build


# Inside a kernel: the same array, uncounted. Use it only on the kernel's own arguments, which its caller keeps
# alive, and never return it.
borrowed = cast(_Same, intrinsic(_without_owner))
