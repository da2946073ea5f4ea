"""The cache of compiled kernels, tried on one small kernel."""

import errno
import importlib
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

import numba
import pytest

from core.runtime import cache


def halve(x):
    return x / 2


def start(**options):
    """The kernel as a new process has it."""
    kernel = numba.njit(halve, **options)
    kernel._cache = cache.KernelCache(kernel)
    return kernel


def loads(kernel):
    """Checks its answer, and says whether it came from the cache."""
    assert kernel(3) == 1.5
    return bool(kernel.stats.cache_hits)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "FOLDER", tmp_path / "kernels")
    return cache.FOLDER


def test_a_kernel_is_compiled_once_for_each_set_of_options():
    assert [loads(start(fastmath=fast)) for fast in (False, False, True, False)] == [False, True, False, True]


SOURCES = {
    "lab_constants": """
import numpy as np
from typing import NamedTuple
SCALE, SHIFT, TABLE, UNUSED = 2, 10, np.array([100]), 0
class Pair(NamedTuple):
    first: int; second: int
""",
    "lab_inner": """
import lab_constants
from core.runtime.compiling import inlined, jit
from lab_constants import SCALE
@inlined
def shifted(x):
    return x + lab_constants.SHIFT
@jit
def scaled(x, more=0):
    return shifted(SCALE * x) + more
""",
    "lab_outer": """
from core.runtime.compiling import jit
from lab_constants import TABLE, Pair
from lab_inner import scaled
@jit
def total(pair):
    return scaled(pair.first) + TABLE[0]
""",
}


@pytest.fixture
def imported(tmp_path, monkeypatch):
    """Writes the modules with one edit, and imports them as a new process would."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for name in SOURCES:
            sys.modules.pop(name, None)

    def load(old="", new=""):
        forget()
        for name, source in SOURCES.items():
            (tmp_path / f"{name}.py").write_text(source.replace(old, new))
        importlib.invalidate_caches()
        return importlib.import_module("lab_outer")

    yield load
    forget()


def total(module):
    return module.total(module.Pair(first=1, second=3)), bool(module.total.stats.cache_hits)


def test_a_kernel_is_compiled_again_only_after_an_edit_to_what_it_uses(imported):
    assert total(imported()) == (112, False)
    assert total(imported("= 2, 10", "= 3, 10")) == (113, False)
    assert total(imported("= 2, 10", "= 2, 20")) == (122, False)
    assert total(imported("[100]", "[200]")) == (212, False)
    assert total(imported("x + lab", "x - lab")) == (92, False)
    assert total(imported("more=0", "more=5")) == (117, False)
    assert total(imported("first: int; second", "second: int; first")) == (112, False)
    assert total(imported("]), 0", "]), 1")) == (112, True)
    assert total(imported("@jit", "# a comment\n@jit")) == (112, True)


def test_a_constant_changed_in_a_running_process_leaves_no_stale_code_for_the_next(imported):
    module = imported()
    module.scaled(1)
    sys.modules["lab_inner"].SCALE = 3
    assert total(module) == (112, False)
    assert total(imported("= 2, 10", "= 3, 10")) == (113, False)


def python(*arguments, **environment):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])} | environment
    return subprocess.check_output([sys.executable, *arguments], env=environment, text=True, timeout=100).strip()


CHAIN = """
from core.runtime import linking
from core.runtime.compiling import inner_jit, jit, scalar_jit
linking.MOST_INLINED = 0
@scalar_jit
def half(x): return x / 2
@inner_jit
def inner(x):
    if x < 0: raise ValueError("negative")
    return x + 1
@jit
def middle(x): return 3 * inner(x)
@jit
def outer(x): return middle(x) - 2
@inner_jit
def shout(x): print(x)
@jit
def loud(x): shout(x + 1)
"""


def test_a_kernels_file_holds_the_machine_code_of_those_that_it_calls(tmp_path):
    (tmp_path / "chain.py").write_text(CHAIN)
    (tmp_path / "script.py").write_text("""
from chain import *
print(outer(4), len(outer.stats.cache_hits), len(middle.signatures), inner(4), half(4))
try: outer(-1)
except ValueError as error: print(error)
loud(6)
""")
    assert python(tmp_path / "script.py", BOUNDARYLAB_CACHE=str(tmp_path)) == "13 0 1 5 2.0\nnegative\n7"
    for callee in [*tmp_path.glob("kernels/chain.inner-*"), *tmp_path.glob("kernels/chain.middle-*")]:
        callee.unlink()
    assert python(tmp_path / "script.py", BOUNDARYLAB_CACHE=str(tmp_path)) == "13 1 0 5 2.0\nnegative\n7"


def test_a_kernel_runs_in_a_script_and_in_code_with_no_file(tmp_path):
    code = "from core.runtime.compiling import jit\n@jit\ndef twice(x): return 2 * x\nprint(twice(21))\n"
    (tmp_path / "script.py").write_text(f"{code}exec({code!r}, {{}})")
    assert python(tmp_path / "script.py", BOUNDARYLAB_CACHE=str(tmp_path)).split() == ["42", "42"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows always has a folder for caches.")
def test_no_home_folder_is_needed():
    code = "import pwd; pwd.getpwuid = {}.__getitem__; from core.runtime import cache; print(cache.FOLDER)"
    folder = python("-c", code, HOME="", XDG_CACHE_HOME="", BOUNDARYLAB_CACHE="")
    assert Path(folder) == Path(cache.__file__).parent / "__pycache__" / "kernels"


DAMAGE = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[:-100],
    "one bit": lambda content: content[:900] + bytes([content[900] ^ 1]) + content[901:],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_replaced(folder, damage):
    loads(start())
    (file,) = folder.iterdir()
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [loads(start()), loads(start())] == [False, True]


def test_another_signatures_code_is_never_run(folder):
    loads(start())
    (for_integers,) = folder.iterdir()
    start()(1.0)
    (for_reals,) = set(folder.iterdir()) - {for_integers}
    for_reals.replace(for_integers)
    assert not loads(start())


def test_no_folder_is_needed(folder):
    folder.write_text("a file in its way")
    assert not cache.writable()
    assert [loads(start()), loads(start())] == [False, False]


def test_a_folder_that_may_not_be_entered_counts_as_empty(monkeypatch):
    with monkeypatch.context() as forbidden:
        for call in ("stat", "listdir", "scandir"):
            forbidden.setattr(os, call, Mock(side_effect=PermissionError(errno.EACCES, "Permission denied")))
        empty = cache.is_empty()
    assert empty


def test_writers_that_overlap_keep_every_signature(folder, monkeypatch):
    compiled = start()
    compiled(1), compiled(1.0)
    for file in folder.iterdir():
        file.unlink()
    together, replace = threading.Barrier(4, timeout=30), Path.replace
    monkeypatch.setattr(Path, "replace", lambda *paths: (together.wait(), replace(*paths)))
    with ThreadPoolExecutor(4) as writers:
        list(writers.map(lambda pair: compiled._cache.save_overload(*pair), [*compiled.overloads.items()] * 2))
    kernel = start()
    assert (kernel(3), kernel(5.0), len(kernel.stats.cache_hits), len(list(folder.iterdir()))) == (1.5, 2.5, 2, 2)
