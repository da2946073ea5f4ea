"""A sweep: the same bias/variance study at each value of one setting, or at each pair of values of two.

Replicate i has the same draw and the same learner's seed at every value, so the differences between values are
the setting's doing, and curves are smooth. Sweeping `data.n` gives the learning curve: a larger draw keeps the
points of a smaller one.
"""

import math
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

from pydantic import ValidationError

from core.arrays import Floats
from core.data.dataset import Dataset, Generated
from core.models.contract import Cost, Model
from core.models.fitted import Status
from core.models.outcomes import Outcomes
from core.pausing import pause
from core.spec import Refusal
from core.studies.average import Average
from core.studies.bias_variance import NO_PROBABILITIES, chosen_loss, overall_noise, predictions
from core.studies.decomposition import GROUPS, Loss, StandardErrors, Tally
from core.studies.draws import Draws, Resampled
from core.studies.parallel import in_order
from core.studies.scoring import losses, weighted_mean
from core.studies.settings import Path, Setting, Value, changed, numeric_settings

MOST_CELLS = 900
DRAWS_KEPT = 16  # They can be large.
USUAL_VALUES = (11, 7)  # for a curve, and for a side of a heat map
PREVIEW = 2  # replicates that every value gets before any gets the rest, so that the whole curve shows early
SIZE = ("data", "n")
NO_EFFECT = "Every value gave the same errors. The setting may not apply with the others as they are."

Edits = tuple[tuple[Path, Value], ...]


class Axis(NamedTuple):
    """What to sweep. Left out, it is the model's main setting, across its slider."""

    parameter: str | None = None
    values: Sequence[Value] | None = None


@dataclass(frozen=True)
class RowErrors(StandardErrors):
    train_error: float | None
    validation_error: float | None


@dataclass(frozen=True)
class SweepRow:
    value: Value
    second_value: Value
    replicates: int
    """How many are in so far."""
    diverged: int
    """How many of them diverged. They count with their last finite model."""
    not_converged: int
    train_error: float
    """The models' mean loss on their own training points."""
    validation_error: float | None
    """On the user's points: their mean loss on the validation rows, or else on the rows that each left out."""
    total: float
    """noise + bias + variance, as in a bias/variance study. For generated data, the mean true error."""
    noise: float | None
    bias: float
    variance: float
    standard_error: RowErrors


@dataclass(frozen=True)
class Curve:
    status: Status
    warnings: list[str]
    fits: int
    rows: list[SweepRow]
    best: int | None


class _Replicate(NamedTuple):
    status: Status
    warnings: tuple[str, ...]
    predictions: Floats
    judged: Floats | None
    train_error: float | None
    validation_error: float | None


@dataclass
class _Sums:
    """All that is kept of one value's replicates."""

    tally: Tally
    noise: float | None
    train: Average = field(default_factory=Average)
    validation: Average = field(default_factory=Average)
    outcomes: Outcomes = field(default_factory=Outcomes)

    def add(self, result: _Replicate) -> None:
        self.tally.add(result.predictions, result.judged)
        self.train.add(result.train_error)
        self.validation.add(result.validation_error)
        self.outcomes.add(result.status, ())

    def row(self, value: Value, second_value: Value = None) -> SweepRow | None:
        if not (terms := self.tally.overall(self.noise)):
            return None
        return SweepRow(
            value,
            second_value,
            self.tally.added,
            self.outcomes.statuses["diverged"],
            self.outcomes.statuses["not_converged"],
            self.train.mean,
            self.validation.mean if self.validation.count else None,
            terms.total,
            terms.noise,
            terms.bias,
            terms.variance,
            RowErrors(
                **vars(terms.standard_error),
                train_error=self.train.standard_error,
                validation_error=self.validation.standard_error,
            ),
        )


class _Cell(NamedTuple):
    """One value, or one pair of values."""

    values: tuple[Value, ...]
    model: Model
    draws: Callable[[], Draws]
    cost: Cost  # of one replicate
    group_bytes: int


class Sweep:
    def __init__(
        self,
        dataset: Dataset,
        model: Model,
        axes: Sequence[Axis] = (Axis(),),
        replicates: int = 20,
        seed: int = 0,
        loss: Loss | None = None,
        sealed: bool = False,
        most_seconds: float = math.inf,
    ) -> None:
        """With `sealed`, the user's test rows are never looked at: the validation rows take their place.

        A forecast draws each dataset. With many, it is given up as soon as it passes `most_seconds`."""
        self.dataset, self.model, self.replicates, self.seed, self.sealed = dataset, model, replicates, seed, sealed
        # Nothing here refers back to the sweep, so its draws are freed as soon as it ends.
        self._draws = lru_cache(DRAWS_KEPT)(partial(_new_draws, dataset, seed, model.needs_validation, sealed))
        train = self._draws(()).splits.train
        self.loss = chosen_loss(loss, train.classes)
        rows = int(train.labelled.sum())
        self.settings: list[Setting] = []
        self.values: list[list[Value]] = []
        for axis, prefix in zip(axes, ("", "second_"), strict=False):
            setting = self._setting(axis.parameter, rows, prefix + "parameter")
            self.settings.append(setting)
            if axis.values is None:
                self.values.append(setting.spanning(USUAL_VALUES[len(axes) - 1], train.shape.rows))
            else:
                self.values.append(self._checked(setting, axis.values, prefix + "values"))
        if (count := math.prod(map(len, self.values))) > MOST_CELLS:
            raise Refusal(f"These make {count:,} pairs of values, and the limit is {MOST_CELLS}.", "second_values")
        self.cells = self._admitted([axis.values is not None for axis in axes], most_seconds)
        for i, values in enumerate(self.values):
            running = {cell.values[i] for cell in self.cells}
            self.values[i] = [value for value in values if value in running]

    def _setting(self, parameter: str | None, rows: int, blamed: str) -> Setting:
        found = [*numeric_settings(self.model, "model"), *numeric_settings(self.dataset, "data")]
        if not isinstance(self.dataset, Generated):
            found.insert(0, Setting(SIZE, True, (1, rows), {"slider": (max(1, rows // 30), rows), "log": True}))
        free = {setting.name: setting for setting in found if setting not in self.settings}
        if parameter is None:
            return next((one for one in free.values() if one.control.get("primary")), next(iter(free.values())))
        if parameter in free:
            return free[parameter]
        if self.settings and parameter == self.settings[0].name:
            raise Refusal("The two settings must differ.", blamed)
        names = ", ".join(get_close_matches(parameter, free, 12, 0))
        raise Refusal(f"That path names no numeric setting of this model or data. These do: {names}.", blamed)

    def _checked(self, setting: Setting, given: Sequence[Value], blamed: str) -> list[Value]:
        for index, value in enumerate(given):
            if problem := self._out_of_range(setting, value):
                raise Refusal(f"{_named([setting], [value])} is not allowed: {problem}.", blamed, index)
        return [round(value) if setting.whole and value is not None else value for value in given]

    def _out_of_range(self, setting: Setting, value: Value) -> str | None:
        low, high = setting.within
        fitting = f"it takes {'whole numbers' if setting.whole else 'numbers'} from {low:g} to {high:g}"
        if value is not None:
            return None if low <= value <= high and (value == int(value) or not setting.whole) else fitting
        try:
            changed(self.model if setting.path[0] == "model" else self.dataset, setting.path[1:], None)
        except (ValidationError, AttributeError):
            return fitting
        return None

    def _admitted(self, given: Sequence[bool], most_seconds: float) -> list[_Cell]:
        """Cells that cannot run are left out if they are only usual. A value that was given is never dropped."""
        cells, refused, seconds = [], [], 0.0
        for values in product(*self.values):
            if seconds > most_seconds and self._draws.cache_info().misses > DRAWS_KEPT:
                excess = f"This would take more than the limit of {most_seconds:g} s of computing."
                raise Refusal(f"{excess} Use fewer values, replicates or points.", "values", kind="too_much_work")
            try:
                cells.append(self._cell(values))
                seconds += self.replicates * cells[-1].cost.fit
            except ValidationError as error:
                refused.append((values, Refusal(error.errors()[0]["msg"].removeprefix("Value error, "))))
            except Refusal as refusal:
                if refusal.path == ("model", "kind"):
                    raise
                refused.append((values, refusal))
        running = [{cell.values[axis] for cell in cells} for axis in range(len(given))]
        for values, cause in refused:
            lost = [axis for axis, value in enumerate(values) if given[axis] and value not in running[axis]]
            if lost or all(given) or not cells:
                axis = lost[0] if lost else int(cause.path == self.settings[-1].path) * (len(values) - 1)
                path = (("values", "second_values")[axis], self.values[axis].index(values[axis]))
                raise Refusal(f"At {_named(self.settings, values)}: {cause}", *(path if given[axis] else cause.path))
        return cells

    def _cell(self, values: tuple[Value, ...]) -> _Cell:
        pause()
        model, edits = self.model, []
        for setting, value in zip(self.settings, values, strict=True):
            if setting.path[0] == "model":
                model = changed(model, setting.path[1:], value)
            else:
                edits.append((setting.path, value))
        key = tuple(edits)
        draws = self._draws(key)
        shape = draws.shape
        model.admit(shape)
        cost, points, rows = model.cost(shape), len(draws.x), shape.outputs + 2
        seconds = 1e-4 + 1e-7 * shape.rows + cost.fit + (points + shape.rows) * (cost.point + 2e-9 * rows)
        if key:  # Its dataset is drawn for the forecast, for the preview, and once more.
            seconds += 3 * 4e-8 * (points + 3 * shape.rows) * (shape.inputs + rows) / self.replicates
        kept = (DRAWS_KEPT if key else 1) * 8 * (points * rows + (points + 3 * shape.rows) * shape.inputs)
        return _Cell(values, model, partial(self._draws, key), Cost(seconds, 0, cost.memory + kept), 8 * rows * points)

    def cost(self) -> Cost:
        """Of one replicate at every value, with the memory of the whole sweep."""
        sums = sum(PREVIEW * cell.group_bytes for cell in self.cells)
        largest = max(cell.cost.memory + 3 * GROUPS * cell.group_bytes for cell in self.cells)
        return Cost(sum(cell.cost.fit for cell in self.cells), 0, sums + largest)

    @property
    def stages(self) -> int:
        """Each value's preview is a stage, and then the rest of its replicates."""
        return len(self.cells) * (1 + (self.replicates > PREVIEW))

    def result(self) -> list[SweepRow]:
        (last,) = self.curves()
        return last.rows

    def curves(self, stops: Container[int] = ()) -> Iterator[Curve]:
        """After each of `stops` stages, and after all."""
        cells, later = self.cells, self.replicates - PREVIEW
        previews, fits = PREVIEW * len(cells), self.replicates * len(cells)

        def place(task: int) -> tuple[int, int]:
            """The cell and the replicate."""
            if task < previews:
                return divmod(task, PREVIEW)
            cell, index = divmod(task - previews, later)
            return cell, PREVIEW + index

        def replicate(task: int) -> _Replicate:
            cell, index = place(task)
            return self._replicate(cells[cell], index)

        sums: dict[int, _Sums] = {}
        rows: dict[int, SweepRow | None] = {}
        outcomes, stage = Outcomes(), 0
        for task, result in enumerate(in_order(replicate, fits, self.cost().fit / len(cells))):
            cell, index = place(task)
            if index == 0:
                draws = cells[cell].draws()
                tally = Tally(self.loss, draws.truth, min(GROUPS, self.replicates))
                sums[cell] = _Sums(tally, overall_noise(draws, self.loss))
            sums[cell].add(result)
            outcomes.add(result.status, result.warnings)
            if index == self.replicates - 1:
                if not (row := sums.pop(cell).row(*cells[cell].values)):
                    raise Refusal("No point was left out of two resamples. Use more replicates.", "replicates")
                rows[cell] = row
            elif index != PREVIEW - 1:
                continue
            stage += 1
            if stage in stops or stage == self.stages:
                rows |= {cell: sums[cell].row(*cells[cell].values) for cell in sums.keys() - rows.keys()}
                yield self._curve([row for _, row in sorted(rows.items()) if row], outcomes, stage == self.stages)

    def _replicate(self, cell: _Cell, index: int) -> _Replicate:
        draws, loss = cell.draws(), self.loss
        data = draws.data(index)
        fitted = cell.model.fit(data, draws.learner_seed(index))
        scores, judged, warnings = fitted.scores(draws.x), draws.judged(data), fitted.step.warnings
        if loss == "brier" and scores.scale == "margin":
            warnings += (NO_PROBABILITIES,)
        validation_error = None
        if isinstance(draws, Resampled):
            own, drawn, held_out = draws.own, draws.drawn(data), draws.splits.validation
            on_own = losses(fitted.scores(own.x) if judged is None else scores, own.y, loss)
            train_error = weighted_mean(on_own, drawn)
            if held_out:
                on_held_out = scores if self.sealed else fitted.scores(held_out.x)
                validation_error = weighted_mean(losses(on_held_out, held_out.y, loss))
            else:
                validation_error = weighted_mean(on_own, 1.0 * (drawn == 0))
        else:
            data = data.usable()
            train_error = weighted_mean(losses(fitted.scores(data.x), data.y, loss))
        return _Replicate(fitted.status, warnings, predictions(scores, loss), judged, train_error, validation_error)

    def _curve(self, rows: list[SweepRow], outcomes: Outcomes, finished: bool) -> Curve:
        """The best row is chosen by true error, or else by validation error: never on test rows."""
        errors = [row.validation_error if row.noise is None else row.total for row in rows]
        known = [error for error in errors if error is not None]
        flat = finished and len({row.total for row in rows}) == len({row.train_error for row in rows}) == 1
        warnings = [*self._draws(()).splits.warnings, *outcomes.warnings()]
        warnings += [NO_EFFECT] if flat and len({cell.values for cell in self.cells}) > 1 else []
        best = errors.index(min(known)) if known else None
        return Curve(outcomes.status(finished), warnings, outcomes.statuses.total(), rows, best)


def _new_draws(dataset: Dataset, seed: int, validation: bool, sealed: bool, edits: Edits) -> Draws:
    size = None
    for path, value in edits:
        if path == SIZE and not isinstance(dataset, Generated):
            size = int(value or 0)
        else:
            dataset = changed(dataset, path[1:], value)
    if isinstance(dataset, Generated):
        return Draws.of(dataset, seed, validation)
    splits = dataset.splits()
    return Resampled(replace(splits, test=splits.validation) if sealed else splits, seed, size)


def _named(settings: Sequence[Setting], values: Sequence[Value]) -> str:
    written = ("null" if value is None else f"{value:.10g}" for value in values)
    return " and ".join(f"{setting.name} = {value}" for setting, value in zip(settings, written, strict=True))
