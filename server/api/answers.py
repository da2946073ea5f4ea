"""The objects that the API answers with. A docstring under a field is its description in /docs."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from numpy.typing import NDArray
from pydantic import ConfigDict

from core.arrays import Floats, Indices, Matrix, Vector, written_as
from core.data.points import Label
from core.evaluation.curves import FitCurves
from core.evaluation.diagnosis import Diagnosis, Finding
from core.evaluation.few_labels import LabelledShare
from core.evaluation.results import FitMetrics
from core.gradient.checkpoint import Checkpoint, History
from core.models import AnyDetails
from core.models.fitted import Status
from core.spec import Task
from core.studies.decomposition import Loss, StandardErrors
from core.views import Reason, View
from server.api.planes import PlaneAnswer
from server.api.plotted_points import PlottedPoints


class Answer:
    __pydantic_config__ = ConfigDict(use_attribute_docstrings=True, json_schema_serialization_defaults_required=True)


@dataclass(frozen=True)
class TypedArray:
    """An array as Plotly reads it."""

    dtype: Literal["u1", "f4", "f8"]
    bdata: str
    """The little-endian bytes, last index fastest, in base64."""
    shape: str
    """Such as "128,128"."""


@dataclass(frozen=True)
class PackedArray:
    """An array as the whole steps by which each value misses a prediction from the others. See docs/packed.md."""

    dtype: Literal["u1", "f4", "f8"]
    shape: str
    axes: int
    """How many of the last axes make one picture: 1 or 2."""
    method: Literal["differences", "interpolation"]
    low: float
    step: float | None
    """A value is `low` plus so many steps. If null, their count holds the bits of the exact `f4` value."""
    digits: str


Nested = list[float] | list[list[float]] | list[list[list[float]]]
Array = Annotated[NDArray[Any], written_as(Nested)] | TypedArray | PackedArray


@dataclass(frozen=True)
class Lines:
    """Several polylines, end to end."""

    x: Array
    y: Array
    starts: Indices
    """Where in `x` and `y` each polyline begins."""


@dataclass(frozen=True)
class Area:
    """The edges of a plot, in the user's units."""

    x: tuple[float, float]
    y: tuple[float, float] | None
    """Null for data with one input."""


@dataclass(frozen=True)
class Cells:
    """Maps over these cells are indexed [y][x], lowest first; just [x] for data with one input."""

    size: int
    area: Area
    x: Vector
    """The centres of the cells, always as a list."""
    y: Vector | None


@dataclass(frozen=True)
class GridAnswer(Cells):
    """A predictor over the plot area."""

    value: Array | None = None
    """Regression: the predicted value."""
    class_index: Array | None = None
    """Classification: the predicted class, as an index into `classes`."""
    strength: Array | None = None
    """For shading: 0 where the two best classes tie, 100 where the winner leads by a probability of 1 or
    by a full margin."""
    probability: Array | None = None
    """One map a class, where the model has probabilities."""
    boundary: Lines | None = None
    """Where the predicted class changes, if `lines` was asked for."""
    levels: Lines | None = None
    """The lines of a `levels` view, if `lines` was asked for."""
    class_lines: list[Lines] | None = None
    """Those of a `class_lines` view, in the order of `classes`."""
    deviation: Array | None = None
    """The standard deviation of `value`, from a model that knows its uncertainty, on a plot over one input."""


@dataclass(frozen=True)
class Health(Answer):
    ready: bool
    """True once every kernel is compiled. Until then, a request waits only for the kernels that it needs."""
    compiling: bool
    """True while kernels are being compiled, as on a first start, and not just loaded."""
    progress: float
    """The share of the start-up work that is done."""
    version: str
    waiting: bool
    """True while some request waits for a kernel to be compiled."""


@dataclass(frozen=True)
class Entry:
    kind: str
    title: str
    description: str
    tasks: list[Task]
    schema: dict[str, Any]
    """JSON Schema. Each property's `x-control` says how a page should offer it."""


@dataclass(frozen=True)
class ModelEntry(Entry):
    family: str
    """A heading to list it under."""


@dataclass(frozen=True)
class RealTable:
    rows: int
    target: str
    """The column that is predicted by default."""
    inputs: list[str]
    """The columns that are its inputs by default."""
    credit: str
    licence: str


@dataclass(frozen=True)
class DatasetEntry(Entry):
    inputs: int | None
    """The number of inputs; null for a table, whose inputs are chosen."""
    real: RealTable | None
    """For a real dataset that is built in. /api/datasets/KIND gives its columns."""


@dataclass(frozen=True)
class Catalog(Answer):
    datasets: list[DatasetEntry]
    models: list[ModelEntry]
    labs: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The JSON Schema of the request of each endpoint that has a tab of its own, by its path under /api/."""
    own_models: bool = False
    """Whether `models` also holds classes of the user's, which may change: see /api/own-models."""


@dataclass(frozen=True)
class InputColumn:
    name: str
    type: Literal["number", "category"]
    categories: list[str | int | float] | None
    """In order. On a plot, each is a band of width 1 around its index."""
    gaps: int
    """In all the splits together."""
    log: bool
    """Whether models get its logarithm. Points and grids stay in the column's own units."""
    log_shift: int
    """Added before the logarithm is taken: 1 if a logged column holds 0, and else 0."""


@dataclass(frozen=True)
class Split:
    x: Annotated[Floats, written_as(list[list[float | None]])]
    """A category is given as its index in its column's `categories`, and a gap as null."""
    y: list[Label | float | None] | None
    """Labels as given, or values; null for an unlabelled point. Null as a whole if unsupervised."""
    rows: Indices
    """Each point's position in the user's `x` (or `test.x`), or in its draw."""


@dataclass(frozen=True)
class DataAnswer(Answer):
    task: Task
    classes: list[Label] | None
    columns: list[InputColumn]
    train: Split
    validation: Split | None
    test: Split | None
    augmented: Split | None
    """The copies that augmentation adds to the training points."""
    bayes_error: float | None
    """The error of the best possible predictor; null for the user's own points."""
    area: Area
    """The plot area that grids cover by default."""
    plane: PlaneAnswer | None
    """What the `grid` runs over, if one was asked for and there are more than two inputs."""
    truth: GridAnswer | None
    """The best possible predictor, if a `grid` was asked for and the distribution is known."""
    warnings: list[str]
    status: Literal["done"] = "done"


@dataclass(frozen=True)
class NaiveFit:
    """What one would get without a method for unlabelled points."""

    name: str
    metrics: FitMetrics
    boundary: Lines | None
    """If `grid.lines` was asked for."""


@dataclass(frozen=True)
class Query:
    prediction: list[Label | float]
    probability: Matrix | None
    """Rows by classes, where the model has probabilities."""
    deviation: Vector | None
    """The standard deviation of each predicted value, without the noise, from a model that knows it."""
    reasons: list[Reason | None] | None
    """With `explain`, one a row: null from a model that has no short reason to give."""
    code: Matrix | None = None
    """Unsupervised: how the model describes each row. One-hot clusters, responsibilities, or components."""
    reconstruction: Matrix | None = None
    """Unsupervised: each row, rebuilt from its code."""
    x: Matrix | None = None
    """With `query_plane`: the row that each place stands for, written as a split's `x` is."""


@dataclass(frozen=True)
class FitFrame(Answer):
    status: Status
    warnings: list[str]
    step: int
    step_name: str
    """What `step` counts, in the singular: "epoch", "tree", "level"."""
    classes: list[Label] | None
    has_probabilities: bool
    threshold: float | None
    """The request's."""
    metrics: FitMetrics
    curves: FitCurves | None
    """Those that the request named, on the last frame."""
    loss_name: str | None
    """What each split's `loss` is; null for a model that descends no loss."""
    diagnosis: Diagnosis | Finding | None
    """What the errors say, if they decide anything."""
    naive: NaiveFit | None
    """From a model that uses unlabelled points, if there are any."""
    labelled_share: LabelledShare | None
    """From positive-unlabelled learning."""
    grid: GridAnswer | None
    points: PlottedPoints | None
    """With `grid.points`."""
    query: Query | None
    parameters: int | None
    """How many weights and biases a linear model or a network has; null for the other models."""
    details: AnyDetails | None
    """What is particular to the model; null if the training points hold only one class."""
    views: list[View]
    """Those that always come, then those that the request named."""
    offered: list[str]
    """The kinds of view that a request can name."""
    history: History | None
    """On the last frame of gradient training."""
    checkpoint: Checkpoint | None
    """On the last frame of gradient training."""


@dataclass(frozen=True)
class TermMaps(Cells):
    """The terms at each cell. Only `variance` for values and Brier, or `disagreement`, can be mapped on the
    user's own points: the others need the truth."""

    main: GridAnswer
    """The main prediction. Its `strength` is the lead in votes, or in mean probability."""
    total: Array | None
    noise: Array | None
    bias: Array | None
    variance: Array | None
    disagreement: Array | None
    curves: Array | None
    """With `lines`, for regression on one input: the first replicates' fits, one a row."""
    boundaries: list[Lines] | None
    """With `lines`, for classes on two inputs: the first replicates' boundaries."""


@dataclass(frozen=True)
class Darts:
    """Every replicate's prediction at one point."""

    x: list[float]
    truth: Vector | None
    """The true value (one number) or the true probability of each class; null on the user's points."""
    predictions: Matrix
    """One row a replicate: a value, each class's probability (`brier`), or 1 for its class (`zero_one`)."""
    place: list[float] | None
    """With `query_plane`: the place that `x` was asked for."""
    noise: float | None
    bias: float | None
    variance: float | None
    """The terms at this point, as in the maps."""


@dataclass(frozen=True)
class BiasVarianceFrame(Answer):
    status: Status
    warnings: list[str]
    loss: Loss
    classes: list[Label] | None
    replicates: int
    """How many are in so far."""
    diverged: int
    """How many of them diverged. They count with their last finite model."""
    not_converged: int
    total: float
    """The models' mean loss: noise + bias + variance."""
    baseline_error: float | None
    """The loss of always predicting the most common class, or the mean, at the same points. Null for `brier`."""
    noise: float | None
    """The loss of the best possible predictor; null on the user's points, where `bias` includes it."""
    bias: float
    """The loss of the main prediction, minus noise. For `squared` and `brier` this is the squared bias,
    corrected for the number of replicates, and never negative."""
    bias_bound: float | None
    """Null, unless the variance swamps a squared bias: `bias` is within two standard errors of 0, so it cannot be told
    from 0. It is then probably below this bound, which is `bias` plus two standard errors."""
    variance: float
    """The models' mean loss minus the main prediction's. For `zero_one` it can be negative."""
    disagreement: float | None
    """For `zero_one`: how often a model differs from the main prediction."""
    standard_error: StandardErrors
    grid: TermMaps | None
    query: list[Darts] | None


@dataclass(frozen=True)
class Problem:
    loc: list[str | int]
    """The path to the field at fault, such as ["body", "model", "c"]."""
    msg: str
    type: str


@dataclass(frozen=True)
class Refused(Answer):
    detail: list[Problem]


@dataclass(frozen=True)
class ErrorFrame(Answer):
    """Ends a stream that failed after it began."""

    warnings: list[str]
    detail: list[Problem]
    status: Literal["error"] = "error"
