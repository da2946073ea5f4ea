"""What each column of a table holds, and how its cells are kept as floats.

A number is kept as it is, a category as its place among the column's `categories`, and a gap as NaN. So `Data.x` has
one float for each cell, and a column can be shuffled or held at one value whatever it holds.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from numbers import Real
from typing import Any

import numpy as np

from core.arrays import Bools, Floats
from core.spec import LARGEST_INPUT
from core.wording import counted, input_name, listed

MOST_CATEGORIES = 200  # in one column
MOST_INDICATORS = 500  # the categories of all columns together
MOST_NUMERALS = 20  # A column with more different numbers than this, written as text, was not meant as categories.
UNSEEN = -1.0  # in place of a category that the column does not list

Category = str | int | float
Cells = Sequence[Any] | Floats  # of one column. None and NaN are gaps.


class BadColumn(ValueError):
    """`setting` is what to change, if that is not the cells; `row` is the first cell at fault, if one is."""

    def __init__(self, message: str, column: int = 0, row: int | None = None, setting: str | None = None) -> None:
        super().__init__(message)
        self.column, self.row, self.setting = column, row, setting


@dataclass(frozen=True)
class Column:
    name: str
    categories: tuple[Category, ...] | None = None  # None for a column of numbers
    gaps: int = 0  # in the whole table
    log: bool = False  # whether a model is given the logarithm of each number
    coded_from: str | None = None  # the column that it is an indicator of: it then holds 0 or 1, and is never scaled
    log_shift: int = 0  # added before the logarithm is taken: 1 if the column holds 0, which has none

    @property
    def width(self) -> int:
        """The most inputs that a model gets from it: one for each category, and one more for the gaps."""
        return 1 if self.categories is None else len(self.categories) + (self.gaps > 0)

    def logarithm(self, values: Floats) -> Floats:
        return np.log1p(values) if self.log_shift else np.log(values)

    def typical(self, values: Floats, weights: Floats | None = None) -> float:
        """The median of these rows, or their most common category. If all are gaps, any value will do."""
        known = ~np.isnan(values)
        if not known.any():
            return float(self.log)
        values, weights = values[known], None if weights is None else weights[known]
        if self.categories is not None:
            return float(np.bincount(values.astype(np.int64), weights).argmax())
        if weights is None:
            return float(np.median(values))
        order = np.argsort(values)
        below = np.cumsum(weights[order])
        lower, upper = below.searchsorted(below[-1] / 2), below.searchsorted(below[-1] / 2, side="right")
        return float(values[order[lower]] + values[order[upper]]) / 2

    def cells(self, values: Floats) -> list[Any]:
        """As the user would write them, with None for a gap. A place on a plot's axis is the nearest category."""
        if self.categories is None:
            return [None if value != value else value for value in values.tolist()]
        named = dict(enumerate(self.categories))
        return [None if k != k else named.get(k, "(another category)") for k in np.floor(values + 0.5).tolist()]

    def floats(self, cells: Cells, place: int) -> Floats:
        """More cells of this column, which is at this `place` in its table."""
        if self.categories is None:
            values = _numbers(self.name, cells, place)
            if self.log:
                _check_logarithms(self.name, values, values <= -self.log_shift, place)
            return values
        cells = cells.tolist() if isinstance(cells, np.ndarray) else cells
        index = {category: float(k) for k, category in enumerate(self.categories)}
        kinds = {isinstance(category, str) for category in self.categories}
        for cell in _distinct(self.name, cells, place) - index.keys():
            if isinstance(cell, str) not in kinds:
                row = cells.index(cell)
                cause = f"Column {self.name!r} holds the categories {listed(self.categories)}"
                found = "text" if isinstance(cell, str) else "number"
                raise BadColumn(f"{cause}, but row {row} has the {found} {cell!r}.", place, row)
            index[cell] = UNSEEN
        return np.array([index.get(cell, np.nan) for cell in cells], np.float64)


class Columns(tuple[Column, ...]):
    @cached_property
    def width(self) -> int:
        return sum(column.width for column in self)

    @cached_property
    def plain(self) -> bool:
        """Whether all hold numbers that a model takes as they are, apart from filling and scaling."""
        return not any(column.log or column.categories is not None for column in self)

    @cached_property
    def named(self) -> bool:
        return self.names != unnamed(len(self)).names

    @cached_property
    def has_categories(self) -> bool:
        return any(column.categories is not None for column in self)

    @cached_property
    def indicators(self) -> list[int]:
        return [j for j, column in enumerate(self) if column.coded_from is not None]

    @cached_property
    def as_prepared(self) -> "PreparedColumns":
        """For columns that are `plain`. Every fit of a study then shares what is worked out about them."""
        return PreparedColumns(self)

    @property
    def redundant(self) -> int:
        """How many indicators follow from the others: those of one column always add up to 1."""
        return len({self[j].coded_from for j in self.indicators})

    @property
    def names(self) -> list[str]:
        return [column.name for column in self]

    def typical(self, x: Floats) -> Floats:
        """A row of each column's median or most common category."""
        if not (self.has_categories or has_gaps(x)):
            return np.median(x, axis=0)
        return np.array([column.typical(values) for column, values in zip(self, x.T, strict=True)])

    def floats(self, table: Sequence[Cells]) -> Floats:
        """(rows, columns), from more cells of each column."""
        return np.column_stack([self[j].floats(cells, j) for j, cells in enumerate(table)])

    def unseen(self, x: Floats) -> list[str]:
        """A warning for each column in which these rows have a category that it does not list."""
        return [
            f"Column {column.name!r} has an unknown category in {counted(len(rows), 'row')}, first in row {rows[0]}. "
            f"The model takes it as none of {listed(column.categories)}."
            for column, values in zip(self, x.T, strict=True)
            if column.categories is not None and len(rows := np.flatnonzero(values == UNSEEN))
        ]

    def cells(self, x: Floats) -> list[list[Any]]:
        """Rows as the user would write them."""
        return [list(row) for row in zip(*map(Column.cells, self, x.T), strict=True)]


class PreparedColumns(Columns):
    """As a model gets them, and hands them on to its members: they never have a gap."""


def has_gaps(x: Floats) -> bool:
    """`argmin` stops at the first NaN, and is quicker than `min`."""
    return x.size > 0 and math.isnan(x.flat[x.argmin()])


@lru_cache(maxsize=64)
def unnamed(count: int) -> Columns:
    """So many columns of numbers, with no gaps."""
    return Columns(Column(input_name(j, count)) for j in range(count))


def describe(
    table: Sequence[Cells],
    names: Sequence[Any] | None = None,
    categorical: Iterable[Any] = (),
    log: Iterable[Any] = (),
    held_out: Sequence[Sequence[Cells]] = (),
) -> Columns:
    """From the cells of each column. `categorical` and `log` hold names or places. The tables that are `held_out`
    only add their categories and gaps to the lists; what a model knows of them is up to its training rows."""
    names = list(names or unnamed(len(table)).names)
    if len(names) != len(table):
        raise BadColumn(f"There are {len(table)} columns, but {len(names)} names.", setting="names")
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise BadColumn(f"More than one column is called {repeated!r}. Give each a name of its own.", setting="names")
    declared, logged = places_of(categorical, names, "categorical"), places_of(log, names, "log")
    columns = Columns(
        _described(str(name), j, [cells, *(part[j] for part in held_out)], j in declared, j in logged)
        for j, (name, cells) in enumerate(zip(names, table, strict=True))
    )
    counts = [len(column.categories or ()) for column in columns]
    if sum(counts) > MOST_INDICATORS:
        j = counts.index(max(counts))
        cause = f"The columns have {sum(counts):,} categories in all, and the limit is {MOST_INDICATORS}."
        raise BadColumn(f"{cause} Column {columns[j].name!r} has the most, {counts[j]}. Leave it out.", j)
    return columns


def places_of(chosen: Iterable[Any], names: list[Any], setting: str) -> set[int]:
    places = set()
    for column in [chosen] if isinstance(chosen, str | int) else chosen:
        if column not in names and column not in range(len(names)):
            known = f"The columns are {listed(names)}, or 0 to {len(names) - 1} by place."
            raise BadColumn(f"`{setting}` names the column {column!r}, and there is none. {known}", setting=setting)
        places.add(names.index(column) if column in names else int(column))
    return places


def _described(name: str, place: int, parts: list[Cells], declared: bool, log: bool) -> Column:
    own = parts[0]
    if not declared and (isinstance(own, np.ndarray) or not any(issubclass(kind, str) for kind in set(map(type, own)))):
        values = _numbers(name, own, place)
        gaps = [int(np.isnan(values).sum())]
        gaps += [sum(cell is None or cell != cell for cell in part) for part in parts[1:] if not _complete(part)]
        if gaps[0] == len(own):
            raise _all_gaps(name, place)
        if log:
            _check_logarithms(name, values, values < 0, place)
        return Column(name, None, sum(gaps), log, log_shift=int(log and any(0 in part for part in parts)))
    lists = [part.tolist() if isinstance(part, np.ndarray) else part for part in parts]
    if not (found := _distinct(name, lists[0], place)):
        raise _all_gaps(name, place)
    if not declared:
        _check_text(name, place, lists[0], found)
    if log:
        raise BadColumn(f"Column {name!r} holds categories, which have no logarithm.", place, setting="log")
    for part in lists[1:]:
        found |= {cell for cell in _distinct(name, part, place) if declared or isinstance(cell, str)}
    if len(found) > MOST_CATEGORIES:
        cause = f"Column {name!r} has {len(found):,} different categories, and the limit is {MOST_CATEGORIES}."
        raise BadColumn(f"{cause} If it holds ids or free text, leave it out.", place)
    words = sorted(str(cell) for cell in found if isinstance(cell, str))
    numbers = sorted(_plain_number(cell) for cell in found if not isinstance(cell, str))
    return Column(name, (*numbers, *words), sum(cell not in found for part in lists for cell in part))


def _check_logarithms(name: str, values: Floats, too_low: Bools, place: int) -> None:
    if too_low.any():
        row = int(too_low.argmax())
        cause = f"Column {name!r} has {values[row]:g} in row {row}"
        raise BadColumn(f"{cause}, and only a number above 0 has a logarithm.", place, row)


def _complete(cells: Cells) -> bool:
    return isinstance(cells, np.ndarray) and not has_gaps(cells)


def _plain_number(cell: Any) -> int | float:
    if isinstance(cell, bool | np.bool_):
        return bool(cell)
    return int(cell) if abs(cell) < 2**63 and cell == int(cell) else float(cell)


def _all_gaps(name: str, place: int) -> BadColumn:
    return BadColumn(f"Column {name!r} has no values: every cell is a gap. Leave it out.", place)


def _check_text(name: str, place: int, cells: Sequence[Any], found: set[Any]) -> None:
    """Refuses a column of numbers that would pass for categories because of a stray "?" or the way it was read."""
    remedy = "Make each cell a number or a gap, or name the column in `categorical`."
    if not all(isinstance(cell, str) for cell in found):
        row = next(i for i, cell in enumerate(cells) if isinstance(cell, str))
        raise BadColumn(f"Column {name!r} mixes numbers and text: row {row} has {cells[row]!r}. {remedy}", place, row)
    numerals = sorted(cell for cell in found if is_numeral(cell))
    if len(numerals) > max(MOST_NUMERALS, len(found) / 2):
        raise BadColumn(f"Column {name!r} holds numbers written as text, such as {numerals[0]!r}. {remedy}", place)


def is_numeral(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _check_kinds(name: str, cells: Sequence[Any], place: int) -> set[type]:
    kinds = set(map(type, cells))
    for kind in kinds:
        if not issubclass(kind, str | Real | Decimal | np.bool_ | None):
            raise BadColumn(f"Column {name!r} must hold real numbers or text, not {kind.__name__}.", place)
    return kinds


def _distinct(name: str, cells: Sequence[Any], place: int) -> set[Any]:
    _check_kinds(name, cells, place)
    return {cell for cell in set(cells) if cell is not None and cell == cell}


def _numbers(name: str, cells: Cells, place: int) -> Floats:
    if not isinstance(cells, np.ndarray) and any(issubclass(kind, str) for kind in _check_kinds(name, cells, place)):
        row = next(i for i, cell in enumerate(cells) if isinstance(cell, str))
        raise BadColumn(f"Column {name!r} holds numbers, but row {row} has the text {cells[row]!r}.", place, row)
    try:
        values = np.asarray(cells, np.float64)
    except OverflowError:
        raise BadColumn(f"Column {name!r} has a number beyond ±{LARGEST_INPUT:g}.", place) from None
    if (beyond := np.abs(values) > LARGEST_INPUT).any():
        row = int(beyond.argmax())
        rule = f"every number must be finite, and within ±{LARGEST_INPUT:g}"
        raise BadColumn(f"Column {name!r} has {values[row]:g} in row {row}, but {rule}.", place, row)
    return values
