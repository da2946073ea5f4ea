"""Numba counts the references to an array every time it is sliced or passed on. On a minibatch of ten points,
that counting takes as long as the arithmetic."""

from collections.abc import Callable
from typing import Any, cast

from numba.extending import intrinsic

from core.arrays import Floats


def _without_owner(typing_context: Any, array: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        view = context.make_array(array)(context, builder, arguments[0])
        view.meminfo = view.meminfo.type(None)
        return view._getvalue()

    return array(array), build


# Inside a kernel: the same array, uncounted. Use it only on the kernel's own arguments, which its caller keeps
# alive, and never return it.
borrowed = cast(Callable[[Floats], Floats], intrinsic(_without_owner))
