"""Which requests may share one computation and have their answer stored: those that hold nothing of the user's own.

Every rule here says what is allowed. So a new endpoint, dataset, model, text or list is private until it is added.
"""

import hashlib
from functools import cache, lru_cache
from typing import Literal, get_args, get_origin

from core.data.dataset import Dataset, Drawn
from core.data.real.dataset import RealDataset
from core.labs.language.corpus import Source
from core.labs.language.sources import KnownSource
from core.models import MODELS
from core.models.contract import Model
from core.spec import Spec
from server.api.requests import BiasVarianceRequest

# `compare` and `cost` are not here, since their answers hold measured times.
ENDPOINTS = frozenset({
    "data", "describe", "distances", "fit", "advise", "bias-variance", "sweep", "cross-validate", "leakage", "explain",
    "transfer", "descend", "convolution", "elbow", "reinforce", "language", "scaling",
})  # fmt: skip
BUILT_IN: dict[type, tuple[type, ...]] = {Dataset: (Drawn, RealDataset), Source: (KnownSource,), Model: MODELS}
# The fields that may hold a list or free text. Each is a setting, or names a part of built-in data.
SETTINGS = frozenset({
    "revealed", "target", "columns", "categorical", "log",  # of data
    "hidden", "inputs", "models", "rate_changes",  # of models
    "x", "y", "held", "steps", "views", "curves",  # of what is shown
    "parameter", "values", "second_parameter", "second_values", "only", "column", "by", "frozen",  # of studies
    "start", "optimizers", "sizes", "tokens",  # of labs
})  # fmt: skip
LONGEST_LIST = 200


class Private(Exception):
    """This may be the user's own."""


def key_of(path: str, streaming: bool, request: Spec) -> bytes | None:
    """The same for requests that say the same, or None if this one must not be shared."""
    if path not in ENDPOINTS:
        return None
    try:
        said = _said(request, SETTINGS | {"query"} if _asks_about_the_plot(request) else SETTINGS)
    except Private:
        return None
    return hashlib.sha256(repr((path, streaming, said)).encode()).digest()


def _asks_about_the_plot(request: Spec) -> bool:
    """Whether its query is the one place on the plot that the darts are thrown at. More could be the user's rows."""
    query = request.query if isinstance(request, BiasVarianceRequest) else None
    return query is not None and len(query) == 1 and len(query[0]) <= 2


def _said(value: object, settings: frozenset[str]) -> object:
    """As plain values, without the fields that were left out."""
    if isinstance(value, Spec) and _is_built_in(type(value)):
        said: list[object] = [type(value).__name__]
        for name in sorted(value.model_fields_set):
            member = getattr(value, name)
            free = isinstance(member, list | tuple | str) and member and member not in _choices(type(value), name)
            if free and name not in settings:
                raise Private
            said.append((name, _said(member, settings)))
        return said
    if isinstance(value, list | tuple) and len(value) <= LONGEST_LIST:
        return [_said(item, settings) for item in value]
    if value is None or isinstance(value, int | float | str):
        return value
    raise Private


@lru_cache(maxsize=512)  # Each save of the user's own models makes new classes.
def _is_built_in(spec: type[Spec]) -> bool:
    ours = spec.__module__.startswith(("core.", "server.api.", "server.endpoints."))
    return ours and all(issubclass(spec, known) for base, known in BUILT_IN.items() if issubclass(spec, base))


@cache
def _choices(spec: type[Spec], name: str) -> tuple[object, ...]:
    """The values of a field that are ours: its default, and those of its menu."""
    field = spec.model_fields[name]
    return (field.default, *_literals(field.annotation))


def _literals(annotation: object) -> list[object]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [value for part in get_args(annotation) for value in _literals(part)]
