"""Reading `X` and `y` as a Python user gives them: arrays, lists, or pandas and polars objects.

Models work on floats and class indices. A `Schema` remembers the column names and the labels, to translate both ways.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bools, Floats, Ints
from core.checks import check_floats
from core.data.columns import Cells, Columns, describe, is_numeral, places_of, unnamed
from core.spec import LARGEST_INPUT
from core.wording import listed

UNKNOWN = -1  # in place of a class index


class Reading(NamedTuple):
    """How to read an X. `categorical` and `log` hold the names or places of columns."""

    names: Sequence[Hashable] | None = None
    categorical: Sequence[Hashable] = ()
    log: Sequence[Hashable] = ()
    held_out: Sequence[Any] = ()  # more X, whose categories are listed too


@dataclass(frozen=True)
class Schema:
    inputs: int
    columns: tuple[Hashable, ...] | None = None  # their names, if X was a data frame
    library: Any = None  # that frame's, as a `narwhals.Implementation`
    dtypes: tuple[tuple[np.dtype, Any], ...] = ()  # of each of its columns: NumPy's, and its library's own
    classes: NDArray[Any] | None = None  # the label of each class index
    guessed: bool = False  # whether those are integers that were taken for labels, with no `task` to say so
    own_units: bool = True  # whether the user's own estimator gets X as it is, even if our models standardize it
    described: Columns | None = None  # what each column holds; None for generated points, which have no gaps

    @classmethod
    def of(cls, inputs: int, described: Columns | None, classes: NDArray[Any] | None) -> "Schema":
        """Of points that did not come from an X."""
        names = tuple(described.names) if described and described.named else None
        return cls(inputs, names, classes=classes, described=described)

    @classmethod
    def read(cls, X: Any, options: Reading | None = None) -> tuple["Schema", Floats]:
        frame, (names, categorical, log, held_out) = _frame(X), options or Reading()
        if frame is not None and names is not None:
            raise ValueError("A data frame has its own names. Rename its columns instead.")
        names = tuple(frame.columns) if frame is not None else None if names is None else tuple(names)
        given = _from_array(X) if frame is None else _from_frame(frame)
        inputs = given.shape[1] if isinstance(given, np.ndarray) else len(given)
        schema = cls(inputs, names) if frame is None else cls(inputs, names, frame.implementation, _dtypes(frame))
        if isinstance(given, np.ndarray) and not (given.size and (options or names or np.isnan(given).any())):
            return replace(schema, described=unnamed(inputs)), given
        declared = places_of(categorical, list(names or unnamed(inputs).names), "categorical")
        declared |= set() if frame is None else _categorical(frame)
        chosen = [names[j] if names else j for j in declared]
        others = [_by_column(schema._cells(part)) for part in held_out]
        described = describe(_by_column(given), names, chosen, log, others)
        return replace(schema, described=described), described.floats(_by_column(given))

    def points(self, X: Any) -> Floats:
        """More rows with these columns. They are matched by name if both sides have names, and else by position."""
        given, described = self._cells(X), self.described or unnamed(self.inputs)
        x = given if isinstance(given, np.ndarray) and described.plain else described.floats(_by_column(given))
        return x if self.described else check_floats("X", x, ("rows", "columns"))

    def _cells(self, X: Any) -> Floats | list[Cells]:
        if (frame := _frame(X)) is not None and self.columns and tuple(frame.columns) != self.columns:
            place = {name: j for j, name in enumerate(frame.columns)}
            if missing := [name for name in self.columns if name not in place]:
                raise ValueError(f"X has no column {listed(missing)}. The columns must be {listed(self.columns)}.")
            frame = frame[:, [place[name] for name in self.columns]]
        given = _from_array(X) if frame is None else _from_frame(frame)
        if (found := given.shape[1] if isinstance(given, np.ndarray) else len(given)) != self.inputs:
            raise ValueError(f"X must have as many columns as in training, {self.inputs}, but it has {found}.")
        return given

    def array(self, x: Floats) -> NDArray[Any]:
        """A copy of these points, with each category written out, and NaN for each gap."""
        if not (self.described and self.described.has_categories):
            return x.copy()
        cells = x.astype(object)
        for j, column in enumerate(self.described):
            if column.categories is not None:
                cells[:, j] = np.array([np.nan if cell is None else cell for cell in column.cells(x[:, j])], object)
        return cells

    def frame(self, x: Floats) -> Any:
        """A copy of these points, as a data frame if X was one. A pipeline may choose columns by their type, so each
        has the type that it had in X, unless that cannot hold its values, as on a plot's grid."""
        if not (self.columns and self.library and self.described):
            return self.array(x)
        import narwhals

        columns: dict[Any, Any] = {}
        extended = {}
        for j, (name, (dtype, extension)) in enumerate(zip(self.columns, self.dtypes, strict=True)):
            values, column = x[:, j], self.described[j]
            if column.categories is not None:
                gap = np.nan if self.library.is_pandas() else None
                columns[name], exact = [gap if cell is None else cell for cell in column.cells(values)], True
            else:
                with np.errstate(invalid="ignore", over="ignore"):
                    cast = values.astype(dtype)
                exact = np.array_equal(cast, values, equal_nan=True)
                columns[name] = cast if exact else values.copy()
            if exact and extension is not None:
                extended[name] = extension
        frame = narwhals.from_dict(columns, backend=self.library).to_native()
        if not extended:
            return frame
        return frame.astype(extended) if self.library.is_pandas() else frame.cast(extended)

    def indices(self, labels: NDArray[Any]) -> Ints:
        """The class index of each label, or UNKNOWN."""
        assert self.classes is not None
        if labels.dtype.kind in "biuf" and self.classes.dtype.kind in "biuf":
            place = np.minimum(self.classes.searchsorted(labels), len(self.classes) - 1)
            return np.where(self.classes[place] == labels, place, UNKNOWN)
        index = {label: k for k, label in enumerate(self.classes.tolist())}
        return np.array([index.get(label, UNKNOWN) for label in labels.tolist()], np.int64)

    def among(self, present: Ints) -> "Schema":
        return self if self.classes is None else replace(self, classes=self.classes[present])


@dataclass(frozen=True)
class Target:
    """`y`, before it is known whether it holds labels or values."""

    given: NDArray[Any]  # without the missing ones
    known: Bools  # for each row
    categorical: bool = False

    @classmethod
    def read(cls, y: Any, rows: int) -> "Target":
        column, categorical = _column(y)
        if len(column) != rows:
            raise ValueError(f"X has {rows:,} rows, so y needs as many, but it has {len(column):,}.")
        if column.dtype.kind == "O":
            known = np.array([item is not None and item == item for item in column.tolist()], bool)
            return cls(label_array(column[known].tolist()), known, categorical)
        if column.dtype.kind not in "biufSUT":
            raise ValueError(f"y must hold text, booleans or real numbers, not {column.dtype}.")
        known = column == column
        return cls(column if known.all() else column[known], known, categorical)

    def require_all(self) -> None:
        if not self.known.all():
            raise ValueError(f"y[{self.known.argmin()}] is missing (None or NaN). Fill it in, or leave out its row.")

    def values(self) -> Floats:
        """For each row; NaN where it is missing."""
        if self.given.dtype.kind not in "biuf":
            raise ValueError("Regression needs numbers, but y holds text.")
        values = np.full(len(self.known), np.nan)
        values[self.known] = self.given
        return check_floats("y", values, ("rows",), LARGEST_INPUT, allow_nan=True)

    def classes(self) -> NDArray[Any]:
        """The different labels in order, numbers before text."""
        if self.given.dtype.kind == "O":
            return label_array(sorted(set(self.given.tolist()), key=lambda label: (isinstance(label, str), label)))
        return np.unique(self.given)


def label_array(labels: list[Any]) -> NDArray[Any]:
    """NumPy alone would turn [1, "a"] into text."""
    kinds = set(map(type, labels))
    if strange := [kind for kind in kinds if not issubclass(kind, str | Real | np.bool_)]:
        raise ValueError(f"y must hold text, booleans or real numbers, not {strange[0].__name__}.")
    mixed = len({issubclass(kind, str) for kind in kinds}) > 1
    array = np.array(labels, object if mixed else None)
    fractions = array.dtype.kind == "O" and not any(issubclass(kind, str | Integral) for kind in kinds)
    return array.astype(float) if fractions else array


def _native(given: Any) -> Any:
    """As narwhals sees it, if it is a data frame or a series. Arrays and lists are spared the import."""
    if isinstance(given, np.ndarray | list | tuple):
        return None
    import narwhals

    try:
        found = narwhals.from_native(given, pass_through=True, allow_series=True)
    except narwhals.exceptions.DuplicateError:
        repeated = listed(name for name, count in Counter(given.columns).items() if count > 1)
        raise ValueError(f"More than one column is called {repeated}. Give each a name of its own.") from None
    if isinstance(found, narwhals.LazyFrame):
        raise ValueError("A lazy frame has no rows yet. Call its collect() first.")
    return found if isinstance(found, narwhals.DataFrame | narwhals.Series) else None


def _frame(given: Any) -> Any:
    found = _native(given)
    return found if hasattr(found, "columns") else None


def _dtypes(frame: Any) -> tuple[tuple[np.dtype, Any], ...]:
    found, categorical = [], _categorical(frame)
    for j, column in enumerate(frame.head(1).iter_columns()):
        dtype = column.to_numpy().dtype
        own = column.to_native().dtype if frame.implementation.is_pandas() else dtype
        if j in categorical:
            found.append((dtype, column.to_native().dtype if frame.implementation.is_polars() else own))
        elif dtype.kind in "biuf":
            found.append((dtype, None if isinstance(own, np.dtype) else own))
        else:
            found.append((np.dtype(float), None))
    return tuple(found)


def _categorical(frame: Any) -> set[int]:
    """The places of the columns whose type says that they are categories."""
    import narwhals

    return {j for j, dtype in enumerate(frame.schema.values()) if dtype in (narwhals.Categorical, narwhals.Enum)}


def _by_column(given: Floats | list[Cells]) -> list[Cells]:
    return list(given.T) if isinstance(given, np.ndarray) else given


def _from_array(X: Any) -> Floats | list[Cells]:
    """A matrix if it holds only numbers and NaN, and else the cells of each column."""
    if hasattr(X, "toarray"):
        raise ValueError("X is a sparse matrix. Give X.toarray() instead.")
    try:
        if (cells := _mixed(X)) is not None:
            return cells
        return check_floats("X", X, ("rows", "columns"), LARGEST_INPUT, allow_nan=True)
    except ValueError:
        if (flat := np.array(X, object)).ndim == 1 and not any(map(np.ndim, flat)):
            cause = f"X must have the shape (rows, columns), but it has the shape {flat.shape}."
            advice = "For one column, give np.reshape(X, (-1, 1)); for one row, give [X]."
            raise ValueError(f"{cause} {advice}") from None
        raise


def _mixed(X: Any) -> list[Cells] | None:
    """The cells of each column, if X is rows of text or of objects."""
    try:
        values = np.asarray(X)
    except ValueError:
        return None
    if values.dtype.kind not in "OUT" or values.ndim != 2 or not values.size or np.ma.is_masked(X):
        return None
    columns = np.array(X, object).T.tolist()
    if isinstance(X, np.ndarray) and values.dtype.kind != "O":
        for j, cells in enumerate(columns):
            if all(map(is_numeral, set(cells))):
                advice = "NumPy turns mixed rows into text, so give a list of rows, or an array with dtype=object."
                raise ValueError(f"Column {j} of X must hold real numbers, not text such as {cells[0]!r}. {advice}")
    return [[None if type(cell).__name__ == "NAType" else cell for cell in cells] for cells in columns]  # pandas.NA


def _from_frame(frame: Any) -> Floats | list[Cells]:
    import narwhals

    numeric = [dtype.is_numeric() or dtype == narwhals.Boolean for dtype in frame.schema.values()]
    if all(numeric):
        with suppress(ValueError):  # Column by column, the message can name the one at fault.
            return check_floats("X", frame.to_numpy(), ("rows", "columns"), LARGEST_INPUT, allow_nan=True)
    text = (narwhals.String, narwhals.Categorical, narwhals.Enum, narwhals.Object, narwhals.Unknown)
    table: list[Cells] = []
    for column, is_numeric in zip(frame.iter_columns(), numeric, strict=True):
        if not (is_numeric or column.dtype in text):
            advice = "Leave it out, or turn it into numbers."
            raise ValueError(f"Column {column.name!r} of X holds {column.dtype}, not numbers or text. {advice}")
        if is_numeric and (values := column.to_numpy()).dtype.kind in "biuf":
            table.append(values.astype(np.float64))
        else:
            gaps = column.is_null().to_list()
            table.append([None if gap else cell for cell, gap in zip(column.to_list(), gaps, strict=True)])
    return table


def _column(y: Any) -> tuple[NDArray[Any], bool]:
    """One entry for each row, with None or NaN for a missing one, and whether its type says that it is categorical."""
    if (series := _native(y)) is not None:
        import narwhals

        if hasattr(series, "columns"):
            if len(series.columns) != 1:
                raise ValueError(f"y must be one column, but it has {len(series.columns)}: {listed(series.columns)}.")
            series = series.get_column(series.columns[0])
        categorical = series.dtype in (narwhals.Categorical, narwhals.Enum)
        if series.dtype == narwhals.Decimal:
            series = series.cast(narwhals.Float64)
        if not series.null_count():
            return series.to_numpy(), categorical
        column = np.array(series.to_list(), object)  # With gaps, NumPy would turn integers into floats.
        column[series.is_null().to_numpy()] = None
        return column, categorical
    if getattr(getattr(y, "dtype", None), "name", None) == "category":  # pandas' Categorical, outside a series
        return np.array(y.tolist(), object), True
    if np.ma.is_masked(y):
        raise ValueError("y has masked values. Fill them in, or leave out their rows.")
    column = np.array(y, object) if isinstance(y, list | tuple) else np.asarray(y)
    if column.ndim != 1 and column.shape[1:] != (1,):
        raise ValueError(f"y must have one label or value for each row, but it has the shape {column.shape}.")
    return column.ravel(), False
