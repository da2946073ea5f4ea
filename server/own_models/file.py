"""The file that `--models` names. It is looked at whenever its models are asked for, and run again if it was saved."""

import hashlib
import inspect
import linecache
import sys
import threading
import time
from contextvars import copy_context
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from core.runtime import cancellation
from core.spec import kind_of
from server.own_models.failures import explained
from server.own_models.model import TIME_LIMIT, OwnModel, from_class
from server.own_models.registry import Loaded, Registry
from server.own_models.supervisor import Failed, supervised

MODULE = "boundarylab_own_models"
SAVING_SECONDS = 0.05  # An editor may empty or remove a file before it writes it.


class Save(NamedTuple):
    source: bytes = b""
    time: int = 0
    unreadable: str | None = None


class SavedAgain(Exception):
    """What is being loaded is out of date."""


class ModelsFile(Registry):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path.absolute()
        self._save: Save | None = None
        self._loading = threading.Lock()

    def current(self) -> Loaded:
        with self._loading:
            while (save := self._read()) != self._save:
                time.sleep(SAVING_SECONDS)
                try:
                    self.loaded, self._save = copy_context().run(self._load, save), save
                except SavedAgain:
                    continue
                break
            return self.loaded

    def _read(self) -> Save:
        try:
            return Save(self.path.read_bytes(), self.path.stat().st_mtime_ns)
        except OSError as error:
            return Save(unreadable=f"{self.path.name} cannot be read: {error.strerror}.")

    def _load(self, save: Save) -> Loaded:
        def check() -> None:
            if self._read() != save:
                raise SavedAgain

        check()
        cancellation.hook.set(check)
        name, revision = self.path.name, hashlib.sha256(repr(save).encode()).hexdigest()[:8]
        try:
            if not save.unreadable and (models := supervised(lambda: self._run(save.source), TIME_LIMIT)):
                return Loaded(name, revision, {kind_of(model): model for model in models})
            problem = save.unreadable or f"{name} has no class with the methods fit(X, y) and predict(X)."
        except Failed as failure:
            problem = str(explained(failure, TIME_LIMIT, str(self.path)))
        return Loaded(name, revision, self.loaded.models, problem)

    def _run(self, source: bytes) -> list[type[OwnModel]]:
        """Not by `import`, whose cached bytecode misses a save of the same length within the same second."""
        filename, module = str(self.path), ModuleType(MODULE)
        module.__file__, sys.modules[MODULE] = filename, module
        text = decode_source(source)
        linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
        exec(compile(text, filename, "exec", dont_inherit=True), vars(module))
        return [from_class(found, name, filename) for name, found in vars(module).items() if _is_model(name, found)]


def _is_model(name: str, found: object) -> bool:
    if not inspect.isclass(found) or found.__module__ != MODULE or name != found.__name__ or name.startswith("_"):
        return False
    return not inspect.isabstract(found) and all(callable(getattr(found, m, None)) for m in ("fit", "predict"))
