"""Lets a kernel call a large kernel's machine code, where Numba would compile that kernel again.

Numba copies all that a function calls into it, and optimizes and translates the whole. A chain of six kernels thus
compiles the innermost six times. That pays only for a callee that is small enough to be inlined, so only those are
copied here. A kernel's library notes the machine code of the others, which its file in the cache then holds.
"""

import itertools
from typing import Any

from numba.core import codegen, compiler

MOST_INLINED = 400  # instructions: several times as many as LLVM inlines

MachineCode = dict[str, bytes]  # an object file for each kernel's symbol

_loaded: set[str] = set()


class KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.enable_object_caching()
        self.callees: MachineCode = {}
        self.environments: set[Any] = set()  # Numba's, one for each function. A kernel that prints hangs without it.

    def add_linking_library(self, library: Any) -> None:
        self.callees |= getattr(library, "callees", {})  # Numba's own functions have none of these.
        self.environments |= getattr(library, "environments", set())
        if large := getattr(library, "large", None):
            self.callees |= large
        else:
            super().add_linking_library(library)

    def _optimize_functions(self, module: Any) -> None:
        """As Numba's, which also sets up its passes for each function that is only declared."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = KernelLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


def pack(result: Any) -> tuple[Any, MachineCode, MachineCode]:
    """What `unpack` needs of a kernel that has just been compiled. From now on, callers do not copy a large one."""
    library, symbol = result.library, result.fndesc.llvm_func_name
    instructions = (one for block in library.get_function(symbol).blocks for one in block.instructions)
    is_large = any(True for _ in itertools.islice(instructions, MOST_INLINED, None))
    library.large = {symbol: library._get_compiled_object()} if is_large else {}
    _loaded.add(symbol)
    *reduced, environments = result._reduce()
    library.environments = {*environments, *getattr(library, "environments", ())}
    return (*reduced, library.environments), library.large, getattr(library, "callees", {})


def unpack(context: Any, reduced: Any, large: MachineCode, callees: MachineCode) -> Any:
    for symbol in callees.keys() - _loaded:
        context.codegen()._engine._ee.add_object_file(codegen.ll.ObjectFileRef.from_data(callees[symbol]))
    result = compiler.CompileResult._rebuild(context, *reduced)
    result.library.large, result.library.callees = large, callees
    result.library.environments = set(result.referenced_envs)
    _loaded.update(large, callees)
    return result
