"""A constructor's arguments as settings, which gives them controls, sweeps and advice."""

import enum
import inspect
import math
import sys
import types
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import Field, StrictBool

from core import spec

EMPTY = inspect.Parameter.empty
SEEDS = ("seed", "random_state")  # These arguments follow the page's seed.
# Arguments that, by scikit-learn's conventions, say how to run and not what to learn.
PLUMBING = {*SEEDS, "verbose", "n_jobs", "copy", "copy_X", "warm_start", "cache_size"}
WIDEST = 10**9
MOST_PRIMARY = 6


@dataclass(frozen=True)
class Argument:
    name: str
    annotation: Any  # of the setting
    field: Any
    choices: dict[str, Any] | None = None  # A menu's choices are text. These are the values that they stand for.

    def value(self, setting: Any) -> Any:
        return self.choices[setting] if self.choices and setting is not None else setting


def parameters_of(owner: type) -> Iterator[tuple[str, Any, Any]]:
    """The name, annotation and default of each argument that can be given by name."""
    for name, parameter in inspect.signature(owner).parameters.items():
        annotation = parameter.annotation
        if isinstance(annotation, str):  # as under `from __future__ import annotations`
            annotation = EMPTY
            with suppress(NameError):  # It may be imported only for a type checker.
                annotation = eval(parameter.annotation, vars(sys.modules[owner.__module__]))
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            yield name, annotation, parameter.default


def arguments_of(parameters: list[tuple[str, Any, Any]], owner: str) -> list[Argument]:
    """Those that are numbers, booleans or choices. Free text is never a setting, since a link could then supply it."""
    found: list[Argument] = []
    for name, annotation, default in parameters:
        if name not in SEEDS and (argument := _argument(name, annotation, default, owner, len(found) < MOST_PRIMARY)):
            found.append(argument)
    return found


def _argument(name: str, annotation: Any, default: Any, owner: str, primary: bool) -> Argument | None:
    kind, nullable, notes = _unwrapped(_type_of(default) if annotation is EMPTY else annotation)
    nullable = nullable or default is None
    description = next((note.description for note in notes if getattr(note, "description", None)), None)
    help_text = description or f"The argument {name} of {owner}."
    control: spec.Control = {"primary": primary, "effect": "other"}
    if name in PLUMBING:
        del control["effect"]
    if choices := _choices(kind):
        names = [text for text, value in choices.items() if value == default]
        if len(choices) < 2 or not (names or default is None or default is EMPTY):
            return None
        first = names[0] if names else None if default is None else next(iter(choices))
        control["labels"] = {text: text for text in choices}
        field = spec.setting(first, name, help_text, **control)
        menu: Any = Literal[tuple(choices)]
        return Argument(name, menu | None if nullable else menu, field, choices)
    if kind is bool and (default is EMPTY or isinstance(default, bool)):
        return Argument(name, StrictBool, spec.setting(default is True, name, help_text, **control))
    if kind not in (int, float) or not (default is EMPTY or default is None or _type_of(default) in (int, kind)):
        return None
    low, high = _bounds(notes, kind, 0 if default is EMPTY else default or 0)
    start = kind(min(max(1, low), high)) if default is EMPTY else None if default is None else kind(default)
    if not (low < high and (start is None or low <= start <= high)):
        raise ValueError(f"The argument {name} of {owner} needs a range that holds its default and another value")
    slider = _slider(start, low, high, kind)
    within = slider if slider[0] < 0 else (max(low, 0), min(high, max(WIDEST, slider[1])))
    control["slider"], control["log"] = slider, slider[0] > 0 and slider[1] / slider[0] > 99
    if nullable and kind is int and slider[0] <= 0:  # Advice looks for a value in place of None by ratios.
        control.pop("effect", None)
    if start is not None and start < 0 and low == -math.inf:  # It may be a code, as max_iter=-1 is for "no limit".
        control.pop("effect", None)
    number: Any = spec.Int if kind is int else spec.Real
    field = spec.setting(start, name, help_text, within=within, **control)
    return Argument(name, number | None if nullable else number, field)


def _type_of(value: object) -> type | None:
    if isinstance(value, bool | enum.Enum):
        return type(value)
    if isinstance(value, Integral):
        return int
    return float if isinstance(value, Real) and math.isfinite(value) else None


def _unwrapped(annotation: Any) -> tuple[Any, bool, list[Any]]:
    """The type itself, whether None is allowed too, and what `Annotated` adds."""
    parts = get_args(annotation)
    if get_origin(annotation) is Annotated:
        kind, nullable, notes = _unwrapped(parts[0])
        return kind, nullable, [*notes, *parts[1:]]
    if get_origin(annotation) in (Union, types.UnionType):
        others = [part for part in parts if part is not type(None)]
        kind, _, notes = _unwrapped(float if others in ([int, float], [float, int]) else others[0])
        return kind, len(others) < len(parts), notes
    return annotation, False, []


def _choices(kind: Any) -> dict[str, Any]:
    if isinstance(kind, enum.EnumType):
        return dict(kind.__members__)
    return {str(value): value for value in get_args(kind)} if get_origin(kind) is Literal else {}


def _bounds(notes: list[Any], kind: type, default: float) -> tuple[float, float]:
    """The lowest and the highest value that `Field(ge=..., le=...)` allows. `gt` and `lt` move in by one step."""
    rules = [rule for note in notes for rule in (note.metadata if isinstance(note, type(Field())) else [note])]
    given = {
        name: bound
        for rule in rules
        for name in ("ge", "gt", "le", "lt")
        if (bound := getattr(rule, name, None)) is not None
    }
    low, high = given.get("ge", given.get("gt", -math.inf)), given.get("le", given.get("lt", math.inf))
    step = 1 if kind is int else min(filter(None, [1, high - low, abs(default - low), abs(high - default)])) / 100
    return low + step * ("gt" in given), high - step * ("lt" in given)


def _slider(default: float | None, low: float, high: float, kind: type) -> tuple[float, float]:
    """An end that is not declared is guessed from the default."""
    guess: tuple[float, float]
    if default is None:
        guess = (1, 20) if kind is int else (0.01, 100)
    elif default > 0:
        guess = (
            (1, max(10, 10 * default))
            if kind is int
            else (float(f"{default / 100:.3g}"), float(f"{default * 100:.3g}"))
        )
    else:
        guess = (10 * default, -10 * default or (20 if kind is int else 1))
    first, last = (bound if math.isfinite(bound) else end for bound, end in zip((low, high), guess, strict=True))
    if first < last:
        return first, last
    return (first, first + guess[1]) if math.isfinite(low) else (last - guess[1], last)
