"""What a fitted model can show of its inside. Panels know these few types, and no model by name.

The first few cost nothing, and come with every frame. The rest are made in core/inside/, and only when asked for.
Their numbers are in the units that the model works in, which are standardized if the data asks for it.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from numpy.typing import NDArray

from core.arrays import Indices, Matrix, Vector, written_as
from core.spec import LARGEST_INPUT
from core.wording import input_name

# In a view that was asked for: an array that the API writes as it does the grid's maps, as lists or as a typed array.
Bulk = Annotated[NDArray[Any], written_as(list[float] | list[list[float]] | dict[str, str])]


@dataclass(frozen=True)
class Facts:
    """A few named figures, ready to print."""

    items: dict[str, str]
    kind: Literal["facts"] = "facts"


@dataclass(frozen=True)
class MarkedRows:
    """Training points that matter more than the others."""

    label: str
    rows: Indices
    """Values of the training split's `rows`."""
    kind: Literal["marked_rows"] = "marked_rows"


@dataclass(frozen=True)
class Levels:
    """Where the second class's score leads the first's by these amounts. `grid.levels` traces them."""

    label: str
    leads: tuple[float, ...]
    kind: Literal["levels"] = "levels"


@dataclass(frozen=True)
class Tube:
    """A band of constant height around a fitted curve."""

    label: str
    half_width: float
    kind: Literal["tube"] = "tube"


@dataclass(frozen=True)
class Weights:
    """A weight for each named feature."""

    label: str
    names: list[str]
    values: Matrix
    """One row a class, in the order of `classes`; a single row for two classes or for regression."""
    kind: Literal["weights"] = "weights"


@dataclass(frozen=True)
class Margins:
    """Losses against the margin: a point's score, signed so that it is positive on the right side."""

    names: list[str]
    trained: str | None
    """The loss that training minimised, if it is among them."""
    means: Vector
    """Each loss, averaged over all training points."""
    y: Indices
    """The class of each of up to 500 training points, as an index into `classes`."""
    margins: Bulk
    losses: Bulk
    """Losses by points."""
    along: Bulk
    """The margins at which `curves` are given."""
    curves: Bulk
    """One row a loss."""
    kind: Literal["margins"] = "margins"


View = Facts | MarkedRows | Levels | Tube | Weights | Margins


@dataclass(frozen=True)
class Box:
    """A region bounded on each input. An open side is at 1e30 or -1e30."""

    low: Vector
    high: Vector

    def conditions(self) -> list[str]:
        """One for each input that is bounded, such as "0.5 < x₁ ≤ 2"."""
        lines = []
        for j, (low, high) in enumerate(zip(self.low, self.high, strict=True)):
            name = input_name(j, len(self.low))
            above, below = low > -LARGEST_INPUT, high < LARGEST_INPUT
            if below:
                lines.append(f"{low:.4g} < {name} ≤ {high:.4g}" if above else f"{name} ≤ {high:.4g}")
            elif above:
                lines.append(f"{name} > {low:.4g}")
        return lines


@dataclass(frozen=True)
class Reason:
    """Why a model predicts what it does at one point."""

    lines: list[str]
    """Short sentences."""
    rows: list[int] = field(default_factory=list)
    """The training points that decide, as values of the training split's `rows`."""
    box: Box | None = None
    """The region that shares this prediction."""
