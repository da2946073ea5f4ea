"""The cells of a plot. Their regular layout lets models predict all of them faster than one by one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats
from core.checks import check_floats, check_int


@dataclass(frozen=True)
class Grid:
    """Every pair of a value of `xs` and a value of `ys`, x running fastest.

    `xs` goes in input `across` and `ys` in input `up`; the other inputs are held at `held`. A plot over one
    input has `up` = -1 and a single, unused, value in `ys`.
    """

    xs: Floats
    ys: Floats
    across: int
    up: int
    held: Floats

    def __post_init__(self) -> None:
        for name in ("xs", "ys", "held"):
            values = vars(self)[name] = check_floats(name, getattr(self, name), ("values",))
            if not len(values):
                raise ValueError(f"{name} is empty: a grid needs at least one value there.")
        last = len(self.held) - 1
        vars(self).update(across=check_int("across", self.across, 0, last), up=check_int("up", self.up, -1, last))
        if self.across == self.up:
            raise ValueError(f"A grid runs over two different inputs, but both are {self.up}.")
        if self.up < 0 and len(self.ys) > 1:
            raise ValueError(f"A grid over one input takes one value in ys, not {len(self.ys)}.")

    @classmethod
    def over(
        cls,
        x: tuple[float, float],
        y: tuple[float, float] | None,
        size: int,
        columns: tuple[int, int] = (0, 1),
        held: Floats | None = None,
    ) -> "Grid":
        """The centres of `size` cells a side between these edges."""
        centres = (np.arange(check_int("size", size, 1)) + 0.5) / size
        xs = x[0] + centres * (x[1] - x[0])
        if y is None:
            return cls(xs, np.zeros(1), 0, -1, np.zeros(1) if held is None else held)
        return cls(xs, y[0] + centres * (y[1] - y[0]), *columns, np.zeros(2) if held is None else held)

    def moved(self, xs: Floats, ys: Floats, held: Floats) -> "Grid":
        """The same cells in other units. The arrays are not checked again, so they must be of our own making."""
        grid = object.__new__(Grid)
        vars(grid).update(xs=xs, ys=ys, across=self.across, up=self.up, held=held)
        return grid

    def __len__(self) -> int:
        return len(self.xs) * len(self.ys)

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.xs),) if self.up < 0 else (len(self.ys), len(self.xs))

    def values_of(self, column: int) -> Floats:
        """The values that one input takes."""
        if column == self.across:
            return self.xs
        return self.ys if column == self.up else self.held[column : column + 1]

    def at(self, x: Floats, y: Floats) -> Floats:
        """(points, inputs): the points at these places on the plot. `x` and `y` broadcast together."""
        points = np.empty((*np.broadcast(x, y).shape, len(self.held)))
        if len(self.held) > 1 + (self.up >= 0):
            points[...] = self.held
        points[..., self.across] = x
        if self.up >= 0:
            points[..., self.up] = y
        return points.reshape(-1, len(self.held))

    @cached_property
    def points(self) -> Floats:
        return self.at(self.xs, self.ys[:, None])


Inputs = Floats | Grid


def check_inputs(name: str, x: Inputs, inputs: int) -> Inputs:
    """Finite points with so many inputs, as compiled functions take them."""
    if not isinstance(x, Grid):
        return check_floats(name, x, ("points", inputs))
    if len(x.held) != inputs:
        raise ValueError(f"{name} must have as many inputs as the data, {inputs}, but the grid has {len(x.held)}.")
    return x


def points_of(x: Inputs) -> Floats:
    return x.points if isinstance(x, Grid) else x
