"""Where compiled kernels are kept between runs: one file for each kernel, signature and processor.

Numba's own store numbers its files through an index that it does not lock, so two processes that fill it at once
can leave one signature's code under another's name. It also fails on a damaged file, and passes over a folder that
it can only read. Here a file is named after all that decides its content, appears whole or not at all, and opens
with a checksum. One that cannot be read or trusted is just compiled again.
"""

import contextlib
import hashlib
import itertools
import os
import pickle
import secrets
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import bytecode, caching, serialize
from platformdirs import user_cache_path

from core.runtime import linking
from core.runtime.fingerprint import fingerprint


def _default_folder() -> Path:
    try:
        return user_cache_path("boundarylab")
    except RuntimeError:  # No home folder. The system's temporary one would let other users plant code.
        return Path(__file__).with_name("__pycache__")


FOLDER = Path(os.environ.get("BOUNDARYLAB_CACHE") or _default_folder()).absolute() / "kernels"
CHECKSUM_BYTES = 32


class Missing(Exception):
    """A kernel that is not in the cache."""

    def __init__(self, module: str, name: str, signature: Any, file: str) -> None:
        self.module, self.name, self.signature, self.file = module, name, signature, file


# Called with the name of its file when a kernel is about to be compiled. It may raise to prevent that.
on_miss: ContextVar[Callable[[str], None]] = ContextVar("on_miss", default=lambda file: None)
on_saved: ContextVar[Callable[[str], None]] = ContextVar("on_saved", default=lambda file: None)
# For the whole process: it gets the chance to put a missing kernel in the cache, and so spare this one compiling it.
supplier: Callable[[Missing], None] | None = None

_announced: set[str] = set()


@contextlib.contextmanager
def announcing(user: str) -> Iterator[None]:
    """Says why there is a wait, if a kernel has to be compiled for `user`, such as a model: once for each."""

    def announce(file: str) -> None:
        if user not in _announced:
            _announced.add(user)
            print(f"Compiling the code for {user}. It is kept, so only this first use is slow.", file=sys.stderr)

    token = on_miss.set(announce)
    try:
        yield
    finally:
        on_miss.reset(token)


# Numba tells functions of one name apart by a counter. Code from several processes is loaded into one, so they
# must not all count from 1.
bytecode.FunctionIdentity._unique_ids = itertools.count(secrets.randbits(48))


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """One kernel's files."""

    cache_path = str(FOLDER)

    def __init__(self, kernel: Any) -> None:
        self.name, self.kernel = f"{kernel.__module__}.{kernel.__name__}", kernel

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        path = self._path(signature, context.codegen())
        with contextlib.suppress(OSError):
            content = path.read_bytes()
            if content[:CHECKSUM_BYTES] == _checksum(path, code := content[CHECKSUM_BYTES:]):
                return linking.unpack(context, *pickle.loads(code))
        on_miss.get()(path.name)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        path = self._path(signature, result.codegen)
        if not result.library.has_dynamic_globals:  # Those are addresses in this process.
            with contextlib.suppress(OSError):
                _write(path, serialize.dumps(linking.pack(result)))
        on_saved.get()(path.name)

    def _path(self, signature: Any, codegen: Any) -> Path:
        tools = sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK
        key = repr((fingerprint(self.kernel, signature), codegen.magic_tuple(), tools))
        return FOLDER / f"{self.name}-{hashlib.sha256(key.encode()).hexdigest()[:16]}"


def _write(path: Path, code: bytes) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{secrets.token_hex(8)}.draft")
    try:
        draft.write_bytes(_checksum(path, code) + code)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def is_empty() -> bool:
    try:
        return not any(FOLDER.iterdir())
    except OSError:
        return True


def writable() -> bool:
    try:
        FOLDER.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=FOLDER).close()
    except OSError:
        return False
    return True


def _checksum(path: Path, code: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + code).digest()
