"""Learning from positive and unlabelled points (Elkan and Noto, 2008).

Only positives are ever labelled. If each is labelled with the same chance c, whatever its place, then

    P(labelled | x) = c × P(positive | x).

So fit a naive model g to tell labelled points from unlabelled ones, and divide it by c. Where every point is
positive, g is c itself, so c is estimated as the mean of g over labelled points that g was not trained on. That
estimate is too low where the classes overlap, or where g is too smooth to level off.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import numpy as np

from core.arrays import Floats, Ints
from core.data.dataset import Dataset, Splits
from core.data.grid import Inputs
from core.data.labels import POSITIVE
from core.data.points import Points
from core.data.sample import NO_LABEL, Data, Shape
from core.models.contract import Cost, Naive, Run
from core.models.few_labels.wrapping import Wrapper, base_setting, probabilities
from core.models.fitted import Fitted, Step
from core.models.linear.model import Linear
from core.models.predictor import Predictor
from core.randomness import Purpose, key_for, permutation
from core.runtime.cancellation import pause
from core.spec import Int, InvalidSettings, setting
from core.views import Facts, View

if TYPE_CHECKING:
    from core.models import BaseLearner

NO_POSITIVE = "No training point is labelled positive. The positive class is the second of two, or a lone one above 0."


class PositiveUnlabelled(Wrapper, title="Positive-unlabelled", json_schema_extra={"x-data": {"labels": "positive"}}):
    """For when only some positives are labelled: it estimates their share, and corrects for the rest."""

    kind: Literal["positive_unlabelled"] = "positive_unlabelled"
    folds: Int = setting(
        3,
        "Folds",
        "To estimate the labelled share, each of this many parts is held out in turn.",
        within=(2, 20),
        slider=(2, 10),
    )
    base: "BaseLearner" = base_setting(Linear(degree=3, l2=0.001), "The model that tells labelled from unlabelled.")

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        s = _labelled_flags(data)
        naive = self.fit_base(data, s, run.seed)
        share, warnings = self._labelled_share(data, s, naive, run.seed)
        if 0 in run.stops:
            yield Step(0, FittedPositiveUnlabelled(naive, None), "running")
        if negatives := int((data.y == 0).sum()):
            warnings += (f"Negative labels are not used: {negatives:,} of them count as unlabelled.",)
        yield Step(1, FittedPositiveUnlabelled(naive, share), naive.status, naive.step.warnings + warnings)

    def _labelled_share(self, data: Data, s: Ints, naive: Fitted, seed: int) -> tuple[float, tuple[str, ...]]:
        """It is at least the labelled points' share of all points, since no more than all can be positive."""
        labelled, least = s == 1, float(np.average(s, weights=data.weights))
        folds = min(self.folds, int(labelled.sum()), int((~labelled).sum()))
        if folds < 2:
            seen = probabilities(naive, data.x[labelled])[POSITIVE]
            warning = "There are too few points to hold any out, so the labelled share is only a rough guess."
            return max(least, float(np.average(seen, weights=data.weights[labelled]))), (warning,)
        order = permutation(key_for(seed, Purpose.SPLIT), len(data))
        fold, total = np.empty(len(data), np.int64), 0.0
        fold[order[np.argsort(s[order], kind="stable")]] = np.arange(len(data)) % folds
        for part in range(folds):
            pause()
            fitted, held = self.fit_base(data, np.where(fold == part, NO_LABEL, s), seed), labelled & (fold == part)
            total += data.weights[held] @ probabilities(fitted, data.x[held])[POSITIVE]
        return max(least, float(total / data.weights[labelled].sum())), ()

    def splits_of(self, dataset: Dataset) -> Splits:
        """If the user's points have one label, it is the positive class, and the negative one is named 0."""
        if not isinstance(dataset, Points) or dataset.task != "classification":
            return dataset.splits()
        if dataset.y and all(label is None for label in dataset.y):
            raise InvalidSettings(f"No point has a label. {NO_POSITIVE}", "data", "y")
        splits = dataset.splits()
        if len(splits.classes or ()) != 1 or not splits.classes:
            return replace(splits, warnings=())  # They are of classes that no training point has.
        (label,) = splits.classes
        if isinstance(label, int) and label <= 0:
            raise InvalidSettings(NO_POSITIVE, "data", "y")
        test = _as_positive(splits.test) if splits.test else None
        return Splits(_as_positive(splits.train), test, [0, label], None)

    def timeline(self, shape: Shape) -> range:
        """The naive model, then its correction."""
        return range(2)

    def check(self, shape: Shape) -> None:
        if shape.classes > 2:
            raise InvalidSettings(
                f"{self.title} learning is for two classes, and there are {shape.classes}.", "model", "kind"
            )
        self.admit_base(shape, shape.rows + shape.unlabelled)

    def classes_in(self, data: Data) -> Ints:
        """Both, though only one is ever labelled."""
        if data.classes == 1:
            cause = "Errors cannot be measured with no negative point at all."
            raise InvalidSettings(f"{cause} Give `test` points of both classes.", "data", "test")
        if not (data.y == POSITIVE).any():
            raise InvalidSettings(NO_POSITIVE, "data", "y")
        return np.arange(data.classes)

    def cost(self, shape: Shape) -> Cost:
        each = self.base.cost(shape._replace(rows=shape.rows + shape.unlabelled))
        memory = each.memory + 3 * each.kept  # the model of all points, its naive twin, and the fold before
        return Cost((self.folds + 1) * (each.fit + shape.rows * each.point), each.point, memory, kept=each.kept)

    def naive(self, data: Data, seed: int) -> Naive:
        return Naive(
            "Unlabelled as negative", self.fit_base(data, _labelled_flags(data), seed, scaled=False), "The correction"
        )


def _labelled_flags(data: Data) -> Ints:
    """Elkan and Noto's s: 1 for a labelled positive, and 0 for every other point."""
    return (data.y == POSITIVE).astype(np.int64)


def _as_positive(data: Data) -> Data:
    validation = _as_positive(data.validation) if data.validation else None
    return replace(data, y=np.where(data.labelled, POSITIVE, NO_LABEL), classes=2, validation=validation)


@dataclass(frozen=True)
class PositiveUnlabelledDetails:
    labelled_share: float | None
    """The estimate of c, the share of the positives that are labelled. Null at step 0, before the correction."""
    kind: Literal["positive_unlabelled"] = "positive_unlabelled"


class FittedPositiveUnlabelled(Predictor):
    scale = "probability"

    def __init__(self, naive: Fitted, labelled_share: float | None) -> None:
        self.naive, self.labelled_share, self.smooth = naive, labelled_share, naive.predictor.smooth

    def scores(self, x: Inputs) -> Floats:
        positive = np.minimum(probabilities(self.naive, x)[POSITIVE] / (self.labelled_share or 1), 1)
        return np.array([1 - positive, positive])

    def details(self) -> PositiveUnlabelledDetails:
        return PositiveUnlabelledDetails(self.labelled_share)

    def views(self) -> list[View]:
        if self.labelled_share is None:
            return [Facts({"Correction": "None yet: unlabelled points are taken as negative"})]
        return [Facts({"Correction": f"The naive probability is divided by {self.labelled_share:.3f}"})]
