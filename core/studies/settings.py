"""Settings, found by a path such as `model.training.learning_rate` or `model.hidden.0`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import numpy as np

from core.models.adapter import Copied
from core.spec import Control, Spec, Task

Path = tuple[str | int, ...]
Value = int | float | None  # None where a setting allows it, as a tree's depth does
Node = TypeVar("Node")

ROUND = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)
STEPS = (1, 2, 5, 10)
AROUND_PEAK = (0.6, 0.85, 1, 1.2, 1.7)


@dataclass(frozen=True)
class Setting:
    path: Path
    whole: bool
    within: tuple[float, float] | None  # None for a parameter of an estimator, which may take any value
    control: Control

    @property
    def name(self) -> str:
        return ".".join(map(str, self.path))

    def spanning(self, count: int, rows: int, automatic: float = 0) -> list[Value]:
        """About `count` round values across the setting's slider, for a model that trains on so many rows."""
        assert self.within
        low, high = self._around(automatic)
        if self.whole and high - low < 1.8 * count:
            return list(range(int(low), int(high) + 1))
        if self.control.get("log") or (self.whole and low > 0 and high > 30 * low):
            decades = math.log10(high / (low or 1))
            if not self.whole:  # the same number of values in every decade, so that they include its ends
                count = 1 + round(decades * max(1, round((count - 1) / decades)))
            inner = [nearest_round(value, ROUND) for value in np.geomspace(low or 1, high, count)[1:-1]]
        else:
            step = nearest_round((high - low) / (count - 1), STEPS)
            inner = [float(f"{i * step:.10g}") for i in range(math.ceil(low / step), math.ceil(high / step))]
        rounded = {low, high, *(value for value in inner if low < value < high)}
        if self.control.get("peak"):  # With the intercept, rows - 1 features have as many weights as rows.
            rounded |= {near for share in AROUND_PEAK if low <= (near := share * (rows - 1)) <= self.within[1]}
        return [*sorted({round(value) for value in rounded} if self.whole else rounded)]

    def _around(self, value: float) -> tuple[float, float]:
        """The slider, moved by powers of ten until an Automatic value, which may be in any unit, lies well inside."""
        assert self.within
        low, high = self.control.get("slider", self.within)
        least, most = (10 * low, high / 10) if self.control.get("log") else (high / 50, high / 2)
        power = (
            max(0, math.ceil(math.log10(value / most))) + min(0, math.floor(math.log10(value / least))) if value else 0
        )
        moved = float(f"{low * 10.0**power:g}"), float(f"{high * 10.0**power:g}")
        return moved if power and self.within[0] <= moved[0] and moved[1] <= self.within[1] else (low, high)


def nearest_round(value: float, multiples: Sequence[float]) -> float:
    """One of `multiples` times a power of ten."""
    power = math.floor(math.log10(value))
    return min((float(f"{multiple}e{power}") for multiple in multiples), key=lambda near: abs(math.log(near / value)))


@dataclass(frozen=True)
class Declared:
    """One field of a `Spec`, with what `setting()` says of it."""

    path: Path
    owner: Spec
    title: str
    schema: dict[str, Any]  # of its values other than None
    control: Control

    @property
    def name(self) -> str:
        return str(self.path[-1])

    @property
    def value(self) -> Any:
        return getattr(self.owner, self.name)

    @property
    def default(self) -> Any:
        return type(self.owner).model_fields[self.name].default

    @property
    def whole(self) -> bool:
        return self.schema.get("type") == "integer"

    @property
    def slider(self) -> tuple[float, float]:
        return self.control.get("slider") or (self.schema["minimum"], self.schema["maximum"])

    def applies(self, task: Task) -> bool:
        """Whether it makes any difference, given the task and the settings beside it."""
        conditions = self.control.get("when", {}).items()
        met = all(getattr(self.owner, name) in values for name, values in conditions)
        return met and task in self.control.get("tasks", [task])

    def parts(self) -> list[tuple[Path, Spec]]:
        """The groups of settings that it holds, such as a network's training or the models of a vote."""
        if isinstance(self.value, tuple):
            return [((*self.path, i), item) for i, item in enumerate(self.value) if isinstance(item, Spec)]
        return [(self.path, self.value)] if isinstance(self.value, Spec) else []


def fields_of(spec: Spec, *path: str | int) -> Iterator[Declared]:
    for name, schema in _properties(type(spec)).items():
        yield Declared((*path, name), spec, schema.get("title", name), _not_null(schema), schema.get("x-control", {}))


def numeric_settings(spec: Spec, *path: str | int) -> Iterator[Setting]:
    """Every number with a range that `spec` holds, at any depth."""
    for field in fields_of(spec, *path):
        yield from _within(field.value, field.schema, field.control, field.path)


def _within(value: object, schema: dict[str, Any], control: Control, path: Path) -> Iterator[Setting]:
    if isinstance(value, Spec):
        yield from numeric_settings(value, *path)
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from _within(item, _not_null(schema.get("items", {})), control, (*path, index))
    elif "minimum" in schema and "maximum" in schema:
        yield Setting(path, schema["type"] == "integer", (schema["minimum"], schema["maximum"]), control)


def _not_null(schema: dict[str, Any]) -> dict[str, Any]:
    return next(option for option in schema.get("anyOf", [schema]) if option.get("type") != "null")


@cache
def _properties(kind: type[Spec]) -> dict[str, dict[str, Any]]:
    return kind.model_json_schema()["properties"]


def changed(node: Node, path: Path, value: Value | Spec) -> Node:
    """A copy with `value` at `path`. It is validated, so a value out of range raises a `ValidationError`."""
    if not path:
        return value  # type: ignore[return-value]
    key, rest = path[0], path[1:]
    if isinstance(node, tuple):
        return tuple(changed(item, rest, value) if i == key else item for i, item in enumerate(node))  # type: ignore[return-value]
    if isinstance(node, Copied):
        return node.with_parameter(str(key), value)
    assert isinstance(node, Spec)
    return node.with_values({str(key): changed(getattr(node, str(key)), rest, value)})
