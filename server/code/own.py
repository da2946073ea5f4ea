"""The statements that make one of the user's own models."""

import re
from enum import Enum
from pathlib import Path

from server.code.python import Call, Source, Statement
from server.own_models.model import OwnModel

ADAPT = "core.models.adapter.adapt"


def own_model(model: OwnModel, seed: int) -> list[Statement]:
    if model.template:
        return [
            "# model is the object that you gave to bl.show.",
            ("model", Call(ADAPT, Source("model"))),
            *(
                f"model = model.with_parameter({name!r}, {_in_notebook(value)})"
                for name, value in model.moved().items()
            ),
        ]
    module = re.sub(r"\W|^(?=\d)", "_", Path(model.filename or "").stem)
    given = {name: _imported(value, module) for name, value in model.given(seed).items()}
    return [
        f"# Run this beside your file, as {module}.py.",
        ("model", Call(ADAPT, Call(f"{module}.{model.owner.__name__}", **given))),
    ]


def _imported(value: object, module: str) -> object:
    return Call(f"{module}.{type(value).__name__}", value.value) if isinstance(value, Enum) else value


def _in_notebook(value: object) -> str:
    return f"{type(value).__name__}.{value.name}" if isinstance(value, Enum) else repr(value)
