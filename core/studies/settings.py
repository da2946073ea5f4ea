"""Numeric settings, found by a path such as `model.training.learning_rate` or `model.hidden.0`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import numpy as np

from core.spec import Control, Spec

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
    within: tuple[float, float]
    control: Control

    @property
    def name(self) -> str:
        return ".".join(map(str, self.path))

    def spanning(self, count: int, rows: int) -> list[Value]:
        """About `count` round values across the setting's slider, for a model that trains on so many rows."""
        low, high = self.control.get("slider", self.within)
        if self.whole and high - low < 1.8 * count:
            return list(range(int(low), int(high) + 1))
        if self.control.get("log") or (self.whole and low > 0 and high > 30 * low):
            decades = math.log10(high / (low or 1))
            if not self.whole:  # the same number of values in every decade, so that they include its ends
                count = 1 + round(decades * max(1, round((count - 1) / decades)))
            inner = [_nearest_round(value, ROUND) for value in np.geomspace(low or 1, high, count)[1:-1]]
        else:
            step = _nearest_round((high - low) / (count - 1), STEPS)
            inner = [float(f"{i * step:.10g}") for i in range(math.ceil(low / step), math.ceil(high / step))]
        rounded = {low, high, *(value for value in inner if low < value < high)}
        if self.control.get("peak"):  # With the intercept, rows - 1 features have as many weights as rows.
            rounded |= {near for share in AROUND_PEAK if low <= (near := share * (rows - 1)) <= self.within[1]}
        return [*sorted({round(value) for value in rounded} if self.whole else rounded)]


def _nearest_round(value: float, multiples: Sequence[float]) -> float:
    """One of `multiples` times a power of ten."""
    power = math.floor(math.log10(value))
    return min((float(f"{multiple}e{power}") for multiple in multiples), key=lambda near: abs(math.log(near / value)))


def numeric_settings(spec: Spec, *path: str | int) -> Iterator[Setting]:
    """Every number with a range that `spec` holds, at any depth."""
    for name, schema in _properties(type(spec)).items():
        yield from _within(getattr(spec, name), schema, schema.get("x-control", {}), (*path, name))


def _within(value: object, schema: dict[str, Any], control: Control, path: Path) -> Iterator[Setting]:
    schema = next(option for option in schema.get("anyOf", [schema]) if option.get("type") != "null")
    if isinstance(value, Spec):
        yield from numeric_settings(value, *path)
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from _within(item, schema.get("items", {}), control, (*path, index))
    elif "minimum" in schema and "maximum" in schema:
        yield Setting(path, schema["type"] == "integer", (schema["minimum"], schema["maximum"]), control)


@cache
def _properties(kind: type[Spec]) -> dict[str, dict[str, Any]]:
    return kind.model_json_schema()["properties"]


def changed(node: Node, path: Path, value: Value) -> Node:
    """A copy with `value` at `path`. It is validated, so a value out of range raises a `ValidationError`."""
    if not path:
        return value  # type: ignore[return-value]
    key, rest = path[0], path[1:]
    if isinstance(node, tuple):
        return tuple(changed(item, rest, value) if i == key else item for i, item in enumerate(node))  # type: ignore[return-value]
    assert isinstance(node, Spec)
    given = {name: getattr(node, name) for name in node.model_fields_set}
    return node.model_validate(given | {str(key): changed(getattr(node, str(key)), rest, value)})
