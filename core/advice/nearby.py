"""The settings near a model's own that are worth trying. They follow from what `setting()` declares."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from core.data.sample import Data
from core.models.contract import Model
from core.spec import InvalidSettings, Spec, Task
from core.studies.settings import ROUND, Declared, Path, changed, fields_of, nearest_round

FACTORS = (3, 10, 1.7)  # for a setting with a logarithmic slider
STEPS = (2, 1, 4)  # for a small whole number, such as a degree
SHARES = (0.25, 0.1, 0.5)  # of the slider, for any other number
PLACES = (0.5, 0.7, 0.33, 0.85, 0.15)  # along the slider, for a setting that is off or automatic


@dataclass(frozen=True)
class Change:
    """One setting at another value."""

    path: Path
    label: str
    set: dict[str, Any]  # what to put in a request, by path
    model: Model
    capacity: float = 0  # how far it moves the setting: above 0 for more capacity or less penalty, 0 if not declared
    ladder: int = 0  # which of its setting's series of values it is in, such as the larger ones or the smaller
    rank: int = 0  # its place in that series


def nearby(model: Model, data: Data) -> list[Change]:
    """The most promising first, so that a slow model can try only those. `data` is what it trains on."""
    changes: dict[Model, Change] = {}
    for change in sorted(_changes(model, data, model, (), None), key=lambda change: change.rank):
        changes.setdefault(change.model, change)
    return list(changes.values())


def _changes(model: Model, data: Data, part: Spec, path: Path, inner: Model | None) -> Iterator[Change]:
    """Those of one part of the model, at `path`. `inner` is the model inside it, if any, to which that belongs."""

    def change(new: Spec, edits: list[str], label: str, capacity: float = 0, *place: int) -> Change:
        other, values = changed(model, path, new), new.model_dump(mode="json")
        request = {".".join(map(str, ("model", *path, name))): values[name] for name in edits}
        if inner:  # It is given whole, since the request may have left it to its default.
            request = {f"model.{path[0]}": other.model_dump(mode="json")[str(path[0])]}
        return Change((*path, edits[0]), label, request, other, capacity, *place)

    for relative in part.relatives() if isinstance(part, Model) else ():
        yield change(relative, ["kind"], f"{relative.title} in place of {part.title}")
    resolved = _resolved(part, data)
    for setting in fields_of(part, *path):
        present = getattr(resolved, setting.name)
        if setting.control.get("hidden") or not setting.applies(data.task):
            continue
        for at, held in setting.parts():
            yield from _changes(model, data, held, at, held if isinstance(held, Model) else inner)
        for ladder, rank, value in () if setting.parts() else _values(setting, present, data.task):
            edits = {setting.name: value, **_implied(setting, value)}
            label = f"{f'{inner.title}, ' if inner else ''}{_title(setting)} = {_written(setting, value)}"
            with suppress(ValidationError):
                yield change(part.with_values(edits), list(edits), label, _capacity(setting, value), ladder, rank)


def _resolved(part: Spec, data: Data) -> Spec:
    """With numbers in place of Automatic. A model inside another may be unable to train on this data by itself."""
    with suppress(InvalidSettings):
        return part.resolved(data) if isinstance(part, Model) else part
    return part


def _implied(setting: Declared, choice: Any) -> dict[str, object]:
    """The settings that the new choice needs. Those that only the present one needed go back to their defaults, and
    so do Automatic ones that depend on it: a gamma that suits RBF can make a polynomial kernel train for minutes."""
    implies = setting.control.get("implies", {})
    reset = {
        other.name: other.default
        for other in fields_of(setting.owner)
        if other.name in implies.get(setting.value, {})
        or (other.default is None and other.value is not None and setting.name in other.control.get("when", {}))
    }
    return {**reset, **implies.get(choice, {})}


def _values(setting: Declared, value: Any, task: Task) -> Iterator[tuple[int, int, Any]]:
    """Values other than this, each with its ladder and its rank there. A setting that declares no effect is only
    tried at its default."""
    control, schema = setting.control, setting.schema
    ladders: list[list[Any]] = [[setting.default]]
    if "effect" not in control:
        pass
    elif "enum" in schema:
        ladders += [
            [choice] for choice in schema["enum"] if task in control.get("choice_tasks", {}).get(choice, [task])
        ]
    elif isinstance(value, bool):
        ladders.append([not value])
    elif isinstance(value, tuple):
        ladders += _layers(value)
    elif value is None or (value == 0 and control.get("log")):
        spread = [_along_slider(setting, place) for place in PLACES]
        ladders += [spread[0::2], spread[1::2]]
    else:
        ladders += [_ladder(setting, value, 1), _ladder(setting, value, -1)]
    for index, ladder in enumerate(ladders):
        others = [other for other in dict.fromkeys(ladder) if other not in (value, setting.value)]
        yield from ((index, rank, other) for rank, other in enumerate(others))


def _layers(widths: tuple[int, ...]) -> list[list[tuple[int, ...]]]:
    wider, narrower = tuple(2 * width for width in widths), tuple(max(1, width // 2) for width in widths)
    return [[wider, widths + widths[-1:]], [narrower, widths[:-1]]]


def _ladder(setting: Declared, value: float, sign: int) -> list[float]:
    """Values above this one, or below. They stay on the slider, unless this one is in the data's own unit."""
    low, high = setting.slider
    in_own_unit = bool(value) and (setting.value is None or not low <= value <= high)
    if setting.control.get("log") or (in_own_unit and not setting.whole):
        values = [nearest_round(value * factor**sign, ROUND) for factor in FACTORS]
    elif setting.whole:
        values = [value + sign * step for step in STEPS]
        values = [value * 2.0**sign, *values, value * 3.0**sign] if value > 5 else values
    else:
        values = [round(value + sign * share * (high - low), 2) for share in SHARES]
    if in_own_unit:
        low, high = setting.schema["minimum"], setting.schema["maximum"]
    values = [min(max(other, low), high) for other in values]
    return [round(other) for other in values] if setting.whole else values


def _along_slider(setting: Declared, place: float) -> float:
    low, high = setting.slider
    if setting.control.get("log") or setting.whole:
        value = nearest_round(low * (high / low) ** place, ROUND if setting.whole else (1, 3, 10))
        return round(value) if setting.whole else value
    return round(low + place * (high - low), 2)


def _capacity(setting: Declared, value: Any) -> float:
    """Automatic takes another value on each draw, so a change from it, or to it, has no known direction."""
    present = setting.value
    sign = {"capacity": 1, "regularization": -1}.get(setting.control.get("effect", ""), 0)
    if not sign or value is None or present is None:
        return 0
    return sign * (sum(value) - sum(present) if isinstance(value, tuple) else value - present)


def _title(setting: Declared) -> str:
    """ "k" for "Neighbours (k)"."""
    return setting.name if setting.title.endswith(f"({setting.name})") else setting.title


def _written(setting: Declared, value: Any) -> str:
    labels = setting.control.get("labels", {})
    if value is None:
        return setting.control.get("null", "Default")
    if isinstance(value, bool):
        return "On" if value else "Off"
    if isinstance(value, tuple):
        return ", ".join(_written(setting, item) for item in value) or "None"
    return labels.get(value, value) if isinstance(value, str) else f"{value:,g}"
