"""Reading `X` and `y` as a Python user gives them: arrays, lists, or pandas and polars objects.

Models work on floats and class indices. A `Schema` remembers the column names and the labels, to translate both ways.
"""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bools, Floats, Ints
from core.checks import check_floats
from core.spec import LARGEST_INPUT

UNKNOWN = -1  # in place of a class index
MOST_LISTED = 8


@dataclass(frozen=True)
class Schema:
    inputs: int
    columns: tuple[Hashable, ...] | None = None  # their names, if X was a data frame
    library: Any = None  # that frame's, as a `narwhals.Implementation`
    dtypes: tuple[tuple[np.dtype, Any], ...] = ()  # of each of its columns: NumPy's, and pandas' own if it has one
    classes: NDArray[Any] | None = None  # the label of each class index
    guessed: bool = False  # whether those are integers that were taken for labels, with no `task` to say so
    own_units: bool = True  # whether the user's own estimator gets X as it is, even if our models standardize it

    @classmethod
    def read(cls, X: Any) -> tuple["Schema", Floats]:
        if (frame := _frame(X)) is None:
            x = _from_array(X)
            return cls(x.shape[1]), x
        x = _from_frame(frame)
        return cls(x.shape[1], tuple(frame.columns), frame.implementation, _dtypes(frame)), x

    def points(self, X: Any) -> Floats:
        """More rows with these columns. They are matched by name if both sides have names, and else by position."""
        if (frame := _frame(X)) is not None and self.columns and tuple(frame.columns) != self.columns:
            place = {name: j for j, name in enumerate(frame.columns)}
            if missing := [name for name in self.columns if name not in place]:
                raise ValueError(f"X has no column {listed(missing)}. The columns must be {listed(self.columns)}.")
            frame = frame[:, [place[name] for name in self.columns]]
        x = _from_array(X) if frame is None else _from_frame(frame)
        if x.shape[1] != self.inputs:
            raise ValueError(f"X must have as many columns as in training, {self.inputs}, but it has {x.shape[1]}.")
        return x

    def frame(self, x: Floats) -> Any:
        """A copy of these points, as a data frame if X was one. A pipeline may choose columns by their type, so each
        has the type that it had in X, unless that cannot hold its values, as on a plot's grid."""
        if not self.columns:
            return x.copy()
        import narwhals

        columns: dict[Any, NDArray[Any]] = {}
        extended = {}
        for name, values, (dtype, extension) in zip(self.columns, x.T, self.dtypes, strict=True):
            with np.errstate(invalid="ignore", over="ignore"):
                cast = values.astype(dtype)
            exact = np.array_equal(cast, values)
            columns[name] = cast if exact else values.copy()
            if exact and extension is not None:
                extended[name] = extension
        frame = narwhals.from_dict(columns, backend=self.library).to_native()
        return frame.astype(extended) if extended else frame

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


def listed(items: Any) -> str:
    names = [repr(item) for item in (items.tolist() if isinstance(items, np.ndarray) else items)]
    return ", ".join(names[:MOST_LISTED]) + (f" and {len(names) - MOST_LISTED:,} more" * (len(names) > MOST_LISTED))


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
    found = []
    for column in frame.head(1).iter_columns():
        dtype = column.to_numpy().dtype
        own = column.to_native().dtype if frame.implementation.is_pandas() else dtype
        extension = None if isinstance(own, np.dtype) else own
        found.append((dtype, extension) if dtype.kind in "biuf" else (np.dtype(float), None))
    return tuple(found)


def _from_array(X: Any) -> Floats:
    if hasattr(X, "toarray"):
        raise ValueError("X is a sparse matrix. Give X.toarray() instead.")
    try:
        return check_floats("X", X, ("rows", "columns"), LARGEST_INPUT)
    except ValueError as error:
        if np.array(X, object).ndim == 1 and "must have the shape" in str(error):
            advice = "For one column, give np.reshape(X, (-1, 1)); for one row, give [X]."
            raise ValueError(f"{error} {advice}") from None
        raise


def _from_frame(frame: Any) -> Floats:
    import narwhals

    for name, dtype in frame.schema.items():
        if not (dtype.is_numeric() or dtype == narwhals.Boolean):
            advice = "Leave it out, or encode it as numbers, such as one column of 0 and 1 for each category."
            raise ValueError(f"Column {name!r} of X holds {dtype}, not numbers. {advice}")
    try:
        return check_floats("X", frame.to_numpy(), ("rows", "columns"), LARGEST_INPUT)
    except ValueError:
        for name in frame.columns:  # The same again, so that the message can name the column.
            column = frame.get_column(name)
            if column.null_count():
                row = column.is_null().to_numpy().argmax()
                advice = "Fill it in, or leave out its row."
                raise ValueError(f"Column {name!r} of X is missing (NaN or null) in row {row}. {advice}") from None
            check_floats(f"X[{name!r}]", column.to_numpy(), ("rows",), LARGEST_INPUT)
        raise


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
