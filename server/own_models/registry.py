"""The user's models that a server has just now, and how a request names one."""

from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import ValidatorFunctionWrapHandler, WrapValidator
from pydantic_core import PydanticCustomError

from core.models import AnyModel
from core.models.adapter import Copied
from core.spec import Task, kind_of
from server.own_models.model import PREFIX, OwnModel, from_object

LONGEST_NAME = 80


@dataclass(frozen=True)
class Loaded:
    """Never changed, so a request that is under way keeps the code that it began with."""

    file: str | None = None
    revision: str = ""  # changes when the code of any of them may have
    models: Mapping[str, type[OwnModel]] = field(default_factory=dict)  # by kind
    problem: str | None = None  # why the file did not load. `models` are then its last, and none of them is run.

    def model(self, given: dict[str, Any]) -> OwnModel:
        """The page sends the `revision` that it knows, only so that it can tell its own requests apart."""
        if not self.problem and given["kind"] in self.models:
            return self.models[given["kind"]].model_validate({k: v for k, v in given.items() if k != "revision"})
        message = self.problem or self._lacks(given["kind"].removeprefix(PREFIX)[:LONGEST_NAME])
        raise PydanticCustomError("own_model", "{message}", {"message": message.encode(errors="replace").decode()})

    def _lacks(self, name: str) -> str:
        if not self.file:
            remedy = "Start Boundary Lab with --models and the file that has that class, or choose another model."
            return f"This server has no model called {name}. {remedy}"
        others = ", ".join(kind.removeprefix(PREFIX) for kind in self.models)
        return f"{self.file} has no class {name} with fit and predict. It has {others}."


class Registry:
    """Those that were given as objects, in Python."""

    def __init__(self) -> None:
        self.loaded = Loaded()

    def current(self) -> Loaded:
        return self.loaded

    def add(self, copied: Copied, task: Task) -> str:
        """Gives its kind. A later object of the same class is numbered, since a page may still show the earlier."""
        name, models, number = copied.title, self.loaded.models, 1
        while PREFIX + name in models:
            number += 1
            name = f"{copied.title} {number}"
        model = from_object(copied, name, task)
        self.loaded = Loaded(models={**models, kind_of(model): model})
        return kind_of(model)


# Those of the server whose request is being read.
available: ContextVar[Loaded] = ContextVar("available", default=Loaded())  # noqa: B039


def _own_or_ours(given: Any, ours: ValidatorFunctionWrapHandler) -> Any:
    kind = given.get("kind") if isinstance(given, dict) else None
    return available.get().model(given) if isinstance(kind, str) and kind.startswith(PREFIX) else ours(given)


RequestedModel = Annotated[AnyModel, WrapValidator(_own_or_ours)]
