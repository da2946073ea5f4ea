"""The one contract that every model keeps, and all that studies and the server know of a model.

A `Model` is a frozen set of settings. `model.steps(data, seed)` yields a `Fitted` at each stage of training,
and `model.fit(data, seed)` is the last of them. A model's own file only has to `train`: it receives rows that
are labelled, prepared and of at least two classes, and yields a `Predictor` for each stage that is asked for.
A model that `sees_unlabelled` receives the unlabelled rows too; in an unsupervised task, those are all there is.
"""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, overload

import numpy as np

from core.arrays import Floats, Ints
from core.data.dataset import Dataset, Splits
from core.data.preparation import Preparation
from core.data.sample import NO_LABEL, Data, Shape
from core.gradient.checkpoint import Checkpoint
from core.models.fitted import Fitted, Step
from core.models.predictor import OnlyClass
from core.spec import InvalidSettings, Spec, Task

if TYPE_CHECKING:
    from core.models.fitted_model import FittedModel


Steps = Iterator[Step]
_AFTER_FITTING = {"predict", "predict_proba", "score", "error", "transform", "classes", "details"}


class Cost(NamedTuple):
    """A rough forecast for one core. It decides what is refused, and how work is cut up; never a result."""

    fit: float  # seconds
    point: float  # seconds to predict at one point
    memory: float = 0  # bytes
    additive: bool = False  # an `Ensemble`: predicting at every step costs no more than at the last
    kept: float = 0  # bytes that a fitted model holds, where that is much more than its training points
    deviation: float = 0  # seconds to work out its uncertainty at one point


class Naive(NamedTuple):
    """What one would fit without a method for unlabelled points."""

    name: str
    fitted: Fitted
    difference: str = "Unlabelled data"  # what it lacks, as the subject of "helps" or "hurts"


@dataclass(frozen=True)
class Run:
    seed: int
    stops: Sequence[int]  # rising: the steps to yield on the way, besides the last
    checkpoint: Checkpoint | None = None

    def until(self, last: int, first: int = 0) -> list[int]:
        """The steps to yield, when the last is known."""
        return [*(stop for stop in self.stops if first <= stop < last), last]


class Model(Spec):
    tasks: ClassVar[tuple[Task, ...]] = ("classification", "regression")
    family: ClassVar[str] = "Single models"  # the heading under which a list of models shows it
    step_name: ClassVar[str] = "step"
    sees_unlabelled: ClassVar[bool] = False
    learns: ClassVar[bool] = True  # False if its settings are its fit: they are then in the data's own units
    thread_safe: ClassVar[bool] = True  # whether a study may run several of its fits at once

    @abstractmethod
    def train(self, data: Data, run: Run) -> Steps:
        """Yields at `run.stops`, and at the end. Only the last step has a status other than "running"."""

    def cost(self, shape: Shape) -> Cost:
        """By default, a guess that suits a quick model. A slow one should give its own."""
        return Cost(fit=1e-3 + 2e-6 * shape.rows, point=1e-6)

    def relatives(self) -> Sequence["Model"]:
        """Models of other kinds that have just the same settings. Advice tries them too."""
        return ()

    def timeline(self, shape: Shape) -> Sequence[int]:
        """The steps worth showing. Training may end before the last of them."""
        return (0,)

    def outputs(self, shape: Shape) -> int:
        """How many numbers it gives for a point."""
        return shape.outputs

    def stops(self, timeline: Sequence[int], count: int) -> list[int]:
        """Which steps to show, if only so many can be."""
        return spread(timeline, count)

    def splits_of(self, dataset: Dataset) -> Splits:
        """The dataset, as this model's task sees it."""
        return dataset.splits()

    def scaled(self, preparation: Preparation) -> Self:
        """The same model for prepared points. It differs only if a setting is in the data's units."""
        return self

    def encodes_for_itself(self, data: Data) -> bool:
        """Whether `train` is to receive this data's categories and gaps as they are."""
        return False

    def automatic(self, data: Data, seed: int) -> dict[str, float]:
        """A value for each setting that is left on Automatic (null), given the data as `train` receives it."""
        return {}

    def class_weights(self, data: Data) -> Floats | None:
        """How much a point of each class counts in training; None if all count alike."""
        return None

    def naive(self, data: Data, seed: int) -> Naive | None:
        return None

    def classes_in(self, data: Data) -> Ints:
        """Those to learn to tell apart."""
        return np.bincount(data.y - NO_LABEL)[1:].nonzero()[0]

    def check(self, shape: Shape) -> None:
        """Raises `InvalidSettings` if these settings cannot work on data of this shape."""

    @property
    def counts(self) -> str:
        """What a step is, in the singular."""
        return self.step_name

    @property
    def resumable(self) -> bool:
        return False

    @property
    def needs_validation(self) -> bool:
        return False

    @property
    def counts_rows(self) -> bool:
        """Whether it can follow only whole-number weights."""
        return False

    def admit(self, shape: Shape) -> None:
        if shape.task not in self.tasks:
            wanted, given = " or ".join(map(_task_name, self.tasks)), _task_name(shape.task)
            raise InvalidSettings(f"This model is for {wanted}, not {given}.", "model", "kind")
        if shape.classes != 1:
            self.check(shape)

    def steps(
        self, data: Data, seed: int = 0, stops: Sequence[int] | None = None, checkpoint: Checkpoint | None = None
    ) -> Iterator[Fitted]:
        """The model at each of `stops` (by default, its whole timeline) that training passes, and at its end."""
        if checkpoint and not self.resumable:
            raise InvalidSettings("Only training by gradient can go on from a checkpoint.", "checkpoint")
        (usable, present, preparation), inputs = self._prepared(data), data.x.shape[1]
        if usable.classes == 1:
            warning = "The training points are all of one class, so that class is predicted everywhere."
            yield Fitted(Step(0, OnlyClass(), "done", (warning,)), preparation, data.classes, present, inputs)
            return
        run = Run(seed, self.timeline(usable.shape) if stops is None else stops, checkpoint)
        for step in (self.scaled(preparation) if preparation else self).train(usable, run):
            yield Fitted(step, preparation, data.classes, present, inputs)

    @overload
    def fit(self, data: Data, /, seed: int = 0) -> Fitted: ...

    @overload
    def fit(
        self,
        X: object,
        y: object = None,
        *,
        task: Task | None = None,
        sample_weight: object = None,
        seed: int = 0,
        standardize: bool | None = None,
    ) -> "FittedModel": ...

    def fit(  # type: ignore[misc]
        self,
        X: object,
        y: Any = None,
        *,
        task: Task | None = None,
        sample_weight: object = None,
        seed: int = 0,
        standardize: bool | None = None,
    ) -> "Fitted | FittedModel":
        """Returns a fitted model, and leaves this one as it is.

        `X` is an array, a list of rows, or a pandas or polars data frame. Text, booleans and integers in `y` are
        classes, and floats are values, unless `task` says otherwise. The columns are standardized first, unless
        `standardize` is False. Text in `X` is one-hot coded, and gaps are filled. `fit(dataset)` trains on a dataset
        just as the page does.

        Inside `core`, `fit(data, seed)` takes a `Data` and returns the last of `steps`.
        """
        if not isinstance(X, Data):
            if not isinstance(self, Model):
                raise ValueError(
                    "The model must be an object, not a class: add brackets. For LDA, write LDA().fit(X, y)."
                )
            from core.models.fitted_model import fit_model  # It builds on this module.

            return fit_model(self, X, y, task, sample_weight, seed, standardize)
        if task or sample_weight is not None or standardize is not None:
            raise ValueError("A Data has its own task, weights and `standardize`.")
        (last,) = self.steps(X, seed if y is None else y, stops=())
        return last

    if not TYPE_CHECKING:  # A type checker would then accept any attribute.

        def __getattr__(self, name: str) -> Any:
            if name in _AFTER_FITTING:
                remedy = f"Use what fit returns: fitted = model.fit(X, y), and then fitted.{name}."
                raise AttributeError(f"{type(self).__name__} holds only settings, and fit does not change it. {remedy}")
            return super().__getattr__(name)

    def resolved(self, data: Data, seed: int = 0) -> Self:
        """The same model, with the value that each of its Automatic settings takes on this data written out."""
        usable, _, _ = self._prepared(data)
        return self if usable.classes == 1 else self.model_copy(update=self.automatic(usable, seed))

    def _prepared(self, data: Data) -> tuple[Data, Ints | None, Preparation | None]:
        """The data as `train` receives it, the classes that occur in it, and how it was prepared."""
        usable = data.usable(self.sees_unlabelled).augmented()
        present = self.classes_in(usable) if data.classes else None
        if not len(usable if present is None else present):
            raise InvalidSettings("No training point has a label or a value.", "data")
        if present is None or len(present) > 1 or data.task not in self.tasks:
            self.admit(data.shape)
        class_weights = self.class_weights(usable)
        if present is not None and len(present) < data.classes:
            usable = usable.among(present)
        usable = usable if self.learns else usable.as_plotted()
        preparation = Preparation.of(usable, encodes=not self.encodes_for_itself(usable))
        usable = preparation.data(usable) if preparation else usable
        return usable if class_weights is None else usable.class_weighted(class_weights[present]), present, preparation


def automatic_facts(model: type[Model], automatic: dict[str, float]) -> dict[str, str]:
    """The values chosen for a model's Automatic settings, as lines for its `Facts`."""
    return {f"{model.model_fields[name].title}, automatic": f"{value:.3g}" for name, value in automatic.items()}


def _task_name(task: Task) -> str:
    return "an unsupervised task" if task == "unsupervised" else task


def widening(last: int, first: int = 0) -> list[int]:
    """A timeline for training of unknown length: every step at first, then a tenth more each time."""
    steps, step = [], first
    while step < last:
        steps.append(step)
        step += step // 10 or 1
    return [*steps, max(first, last)]


def spread(timeline: Sequence[int], count: int) -> list[int]:
    """At most `count` of these steps, the last among them. They are closest early on, where most changes."""
    if count == 1:
        return [timeline[-1]]
    spare = max(0, len(timeline) - count)
    return [timeline[i + spare * i * i // (count - 1) ** 2] for i in range(min(count, len(timeline)))]


def front_loaded(timeline: Sequence[int], count: int) -> list[int]:
    """The same for training that seldom gets far along its timeline: the first steps are all kept."""
    first = 4 * count // 5
    return [*timeline[:first], *spread(timeline[first:], count - first)] if len(timeline) > count else list(timeline)
