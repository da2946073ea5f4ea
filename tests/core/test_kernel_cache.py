"""The cache of compiled kernels, tried on one small kernel."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numba
import pytest

from core import kernel_cache


def halve(x):
    return x / 2


def start(fingerprint="source"):
    """The kernel as a new process has it."""
    kernel = numba.njit(halve)
    kernel._cache = kernel_cache.KernelCache(halve, fingerprint)
    return kernel


def loads(kernel):
    """Checks its answer, and says whether it came from the cache."""
    assert kernel(3) == 1.5
    return bool(kernel.stats.cache_hits)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel_cache, "FOLDER", tmp_path / "kernels")
    return kernel_cache.FOLDER


def test_a_kernel_is_compiled_once_for_each_source():
    assert [loads(start(source)) for source in ("old", "old", "new", "old")] == [False, True, False, True]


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
    assert not kernel_cache.writable()
    assert [loads(start()), loads(start())] == [False, False]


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
