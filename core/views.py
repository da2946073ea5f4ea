"""What a fitted model can show of its inside. Panels know these few types, and no model by name.

The first few cost nothing, and come with every frame. The rest are made in core/inside/, and only when asked for.
Their numbers are in the units that the model works in, which are standardized if the data asks for it.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from core.arrays import Counts, Floats, Indices, Ints, Matrices, Matrix, Vector, written_as
from core.data.scaling import Scaling
from core.spec import LARGEST_INPUT
from core.wording import input_name

# In a view that was asked for: an array that the API writes as it does the grid's maps, as lists or as a typed array.
Bulk = Annotated[NDArray[Any], written_as(list[float] | list[list[float]] | dict[str, str])]


class Placed(ABC):
    """A view, or a model's details, that is made in the predictor's units and classes but shown in the user's."""

    @abstractmethod
    def restored(self, scaling: Scaling | None, present: Ints | None) -> Self:
        """`present` gives each of the predictor's classes as an index into the task's."""


@dataclass(frozen=True)
class Box(Placed):
    """A region bounded on each input. An open side is at 1e30 or -1e30."""

    low: Vector
    high: Vector

    def restored(self, scaling: Scaling | None, present: Ints | None) -> Self:
        sides = np.array([self.low, self.high])
        low, high = np.clip(scaling.undo(sides) if scaling else sides, -LARGEST_INPUT, LARGEST_INPUT)
        return replace(self, low=low, high=high)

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
class SizedRows:
    """Training points, each to be drawn with an area in proportion to its size. 1 is the usual size."""

    label: str
    rows: Indices
    sizes: Vector
    kind: Literal["sized_rows"] = "sized_rows"


@dataclass(frozen=True)
class Residuals:
    """How far each training point's value lies above the prediction."""

    label: str
    rows: Indices
    values: Vector
    kind: Literal["residuals"] = "residuals"


@dataclass(frozen=True)
class ClassLines:
    """Where each class's own score has this value. `grid.class_lines` traces them."""

    label: str
    score: float
    kind: Literal["class_lines"] = "class_lines"


@dataclass(frozen=True)
class Band:
    """A band around a fitted curve, this many times `grid.deviation` above and below it."""

    label: str
    deviations: float
    kind: Literal["band"] = "band"


@dataclass(frozen=True)
class Ellipses(Placed):
    """Gaussians, in the user's units."""

    label: str
    class_index: Indices
    means: Matrix
    covariances: Matrices
    kind: Literal["ellipses"] = "ellipses"

    def restored(self, scaling: Scaling | None, present: Ints | None) -> Self:
        view = self if present is None else replace(self, class_index=present[self.class_index])
        if not scaling:
            return view
        return replace(view, means=scaling.undo(self.means), covariances=scaling.undo_covariances(self.covariances))


@dataclass(frozen=True)
class Centres(Placed):
    """Each point belongs to the nearest of these, with its distance along each input divided by `scale`."""

    centers: Matrix
    scale: Vector
    kind: Literal["centres"] = "centres"

    def restored(self, scaling: Scaling | None, present: Ints | None) -> Self:
        return replace(self, centers=scaling.undo(self.centers), scale=scaling.deviation) if scaling else self


@dataclass(frozen=True)
class Memberships(Placed):
    """The class or cluster that the model has given to training points that came with none."""

    label: str
    rows: Indices
    class_index: Indices
    runner_up: Indices | None = None
    share: Vector | None = None
    """Of the first, against the runner-up alone: from 0.5 to 1. Null if membership is all or nothing."""
    kind: Literal["memberships"] = "memberships"

    @classmethod
    def of(cls, label: str, rows: Ints, probability: Floats) -> "Memberships":
        """From (classes, rows)."""
        first, points, others = probability.argmax(axis=0), np.arange(len(rows)), probability.copy()
        others[first, points] = 0
        highest = probability[first, points]
        return cls(label, rows, first, others.argmax(axis=0), (highest / (highest + others.max(axis=0))).round(2))

    def restored(self, scaling: Scaling | None, present: Ints | None) -> Self:
        if present is None:
            return self
        runner_up = None if self.runner_up is None else present[self.runner_up]
        return replace(self, class_index=present[self.class_index], runner_up=runner_up)


@dataclass(frozen=True)
class Links:
    """A graph over the training points."""

    label: str
    rows: Indices
    to: Counts
    """For each of `rows`, the rows that it is linked to."""
    kind: Literal["links"] = "links"


@dataclass(frozen=True)
class Cuts(Placed):
    """A tree's splits, in the user's units. Each is a box that is flat along the input that it asks about."""

    label: str
    cuts: list[Box]
    kind: Literal["cuts"] = "cuts"

    def restored(self, scaling: Scaling | None, present: Ints | None) -> Self:
        return replace(self, cuts=[cut.restored(scaling, present) for cut in self.cuts])


@dataclass(frozen=True)
class Members:
    """Up to 12 of an ensemble's members, from `focus.member` on."""

    count: int
    """How many it has in all."""
    first: int
    names: list[str]
    maps: Bulk
    """Members by cells: each one's predicted value, or class as an index into `classes`."""
    kind: Literal["members"] = "members"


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


@dataclass(frozen=True)
class NetworkInput:
    name: str
    choice: str | None
    """Its value in the setting that chooses the inputs; null for one that is always used."""
    used: bool


@dataclass(frozen=True)
class NetworkLayer:
    shades: Bulk
    """Units by cells of the grid. A unit's output there is (shade - 127) / 127 times its `reach`."""
    reach: Vector
    weights: Bulk
    """One row for each unit in use in the layer before, then a row of biases. Empty for the inputs."""
    dead: Indices
    """The units whose activation is flat at every training point, so that no gradient passes through them."""


@dataclass(frozen=True)
class NetworkDiagram:
    """What every unit computes over the plot, and the weights between them."""

    inputs: list[NetworkInput]
    layers: list[NetworkLayer]
    """All of `inputs`, used or not; each hidden layer; the outputs."""
    settings: dict[str, str]
    """The names of the model's settings that hold the hidden layers' `widths`, and the chosen `inputs`."""
    kind: Literal["network"] = "network"


@dataclass(frozen=True)
class Neuron:
    """One unit's output at each cell of the grid."""

    layer: int
    unit: int
    values: Bulk
    reach: float
    """As in the network's diagram."""
    kind: Literal["neuron"] = "neuron"


@dataclass(frozen=True)
class Gradients:
    """How much the mean training loss, without penalties, depends on each layer's weights."""

    sizes: Vector
    """For each hidden layer and the outputs: the root mean square of the gradient by its incoming weights."""
    widths: Indices
    dead: Indices
    """How many of its units pass no gradient."""
    settings: list[str]
    """The names of the model's settings that matter most to this."""
    kind: Literal["gradients"] = "gradients"


@dataclass(frozen=True)
class BackpropLayer:
    weights: Bulk
    """One row for each unit of the layer before, then a row of biases."""
    sums: Vector
    outputs: Vector
    slopes: Vector
    """The derivative of each output by its sum."""
    blame: Vector
    """The derivative of the loss by each sum."""
    gradient: Bulk
    """The derivative of the loss by each of `weights`."""


@dataclass(frozen=True)
class Backprop:
    """Every number in the forward and the backward pass for one training point, without dropout or penalties."""

    row: int
    names: list[str]
    inputs: Vector
    standardized: bool
    """Whether the inputs, and a value to predict, were standardized first."""
    activation: str
    layers: list[BackpropLayer]
    """Each hidden layer, then the outputs."""
    classes: Indices | None
    """The classes that the network knows, as indices into `classes`. Two share one output, the second's lead."""
    probability: Vector | None
    """Of each of those classes."""
    target: float
    """The point's value, or its class's place among those."""
    loss: float
    kind: Literal["backprop"] = "backprop"


@dataclass(frozen=True)
class Warp:
    """The grid's cells and some training points, each placed by the outputs of one layer."""

    layer: int
    widths: Indices
    """Of the inputs and each hidden layer."""
    kept: float
    """A layer of over two units is seen along its two main directions: their share of the points' variance."""
    cells: Bulk
    """Across and up, by cells."""
    points: Bulk
    """Across and up, by up to 500 training points."""
    y: Vector
    """Their values, or their classes as indices into `classes`."""
    kind: Literal["warp"] = "warp"


@dataclass(frozen=True)
class Lift:
    """The plot with a height as a third input, and a plane that parts the classes there."""

    height: str
    formula: str
    surface: Bulk
    """The height at each cell."""
    points: Bulk
    """The plot's x, its y and the height, by up to 500 training points."""
    y: Indices
    """Their classes, as indices into `classes`."""
    plane: Vector
    """(a, b, c, d): the second class is predicted where a x + b y + c height + d is above zero."""
    trace: list[Matrix]
    """Where the plane cuts the surface: lines of (x, y, height)."""
    error: float
    """The share of those points on the wrong side of the plane."""
    kind: Literal["lift"] = "lift"


@dataclass(frozen=True)
class TreeDiagram:
    """A tree's nodes in order of depth, in the user's units. Only whole levels of up to 2,000 nodes are given."""

    names: list[str]
    """Of the inputs."""
    depth: Indices
    left: Indices
    """The child for an input at or below the threshold, or -1 if none is given. The other child is the next node."""
    input: Indices
    """The input that the node asks about, or -1 for a leaf."""
    threshold: Vector
    count: Vector
    """How many training points reach it."""
    prediction: Vector
    """What it would predict as a leaf: a value, or an index into `classes`."""
    share: Vector | None
    """The share of its training points that are of that class."""
    regions: Matrix
    """Its left, right, bottom and top on the grid's plane; open sides are at ±1e30. All zero if it is off the plane."""
    kind: Literal["tree"] = "tree"


@dataclass(frozen=True)
class WeightPath:
    """The best weights at each weight decay, the other settings held."""

    setting: str
    """The name of the model's setting that holds the decay."""
    decays: Vector
    """Rising; the model's own is among them unless it is zero."""
    names: list[str]
    """The features of up to 24 weights: those that grow largest."""
    classes: Indices | None
    """With three classes or more, the one that each weight is for."""
    total: int
    """How many weights there are, intercepts aside."""
    values: Matrix
    """Weights by decays."""
    kind: Literal["weight_path"] = "weight_path"


View = (
    Facts
    | MarkedRows
    | Levels
    | Tube
    | Weights
    | SizedRows
    | Residuals
    | ClassLines
    | Band
    | Ellipses
    | Centres
    | Memberships
    | Links
    | Cuts
    | Members
    | Margins
    | NetworkDiagram
    | Neuron
    | Gradients
    | Backprop
    | Warp
    | Lift
    | TreeDiagram
    | WeightPath
)


@dataclass(frozen=True)
class Reason:
    """Why a model predicts what it does at one point."""

    lines: list[str]
    """Short sentences."""
    rows: list[int] = field(default_factory=list)
    """The training points that decide, as values of the training split's `rows`."""
    box: Box | None = None
    """The region that shares this prediction."""
