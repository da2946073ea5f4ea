"""k nearest neighbours: no training at all. The k training points nearest to x vote, or are averaged.

nearest.py takes the vote, and boxes.py spares it the training points that are too far away to matter.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from core.arrays import Floats
from core.data.grid import Inputs, points_of
from core.data.sample import Data, Shape
from core.models.class_weights import ClassWeighted
from core.models.contract import Cost, Run
from core.models.fitted import Step
from core.models.neighbours.boxes import search
from core.models.neighbours.nearest import Rows
from core.models.predictor import Predictor
from core.runtime.cancellation import in_slices
from core.spec import Int, InvalidSettings, setting
from core.views import Facts, Reason, View
from core.wording import counted


class KNN(ClassWeighted, title="Nearest neighbours"):
    """k-nearest neighbours (kNN): the k nearest training points decide."""

    kind: Literal["knn"] = "knn"
    k: Int = setting(
        5,
        "Neighbours (k)",
        "How many of the nearest points count. More give a smoother fit.",
        within=(1, 10_000),
        slider=(1, 100),
        log=True,
        primary=True,
        effect="regularization",
    )
    weights: Literal["uniform", "distance"] = setting(
        "uniform",
        "Vote weights",
        "Equal votes, or each in proportion to 1 / distance.",
        labels={"uniform": "Uniform", "distance": "By distance"},
        effect="other",
    )

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        yield Step(0, FittedKNN(data, self.k, self.weights == "distance"))

    @property
    def counts_rows(self) -> bool:
        return True

    def check(self, shape: Shape) -> None:
        if self.k > shape.rows:
            message = f"k is {self.k}, but there {'is' if shape.rows == 1 else 'are'} only "
            raise InvalidSettings(
                message + f"{counted(shape.rows, 'point')} to train on: the limit is {shape.rows}.", "model", "k"
            )

    def cost(self, shape: Shape) -> Cost:
        kept = 8 * shape.rows * (2 * shape.inputs + 5) + 6000  # the points, and the search's copy
        return Cost(1e-5, _point_seconds(min(self.k, shape.rows), shape), kept=kept)


def _point_seconds(k: int, shape: Shape) -> float:
    candidates = min(shape.rows, (k + 10) * 1.7**shape.inputs)
    return 6e-8 + 1.5e-10 * candidates * (4 + shape.inputs)


@dataclass(frozen=True)
class KNNDetails:
    stored: int
    """How many training points it keeps: all of them."""
    kind: Literal["knn"] = "knn"


class FittedKNN(Predictor):
    def __init__(self, data: Data, k: int, by_distance: bool) -> None:
        self.data, self.shape, self.k = data, data.shape, k
        rows = Rows(data.x.copy(), data.y.astype(np.float64), data.copies)
        self._search = partial(search, rows, min(k, int(rows.copies.sum())), by_distance, self.shape.outputs)
        self.scale = "probability" if data.classes else "value"
        self.smooth = False

    def scores(self, x: Inputs) -> Floats:
        shares = in_slices(self._search, points_of(x), _point_seconds(self.k, self.shape))
        if self.data.class_weights is None:
            return shares
        votes = shares * self.data.class_weights[:, None]
        return votes / votes.sum(axis=0)

    def details(self) -> KNNDetails:
        return KNNDetails(self.shape.rows)

    def views(self) -> list[View]:
        return [Facts({"Points stored": f"{self.shape.rows:,}", "Neighbours (k)": f"{self.k:,}"})]

    def reason(self, x: Floats) -> Reason:
        data = self.data.repeated()
        nearest = np.argsort(((data.x - x) ** 2).sum(axis=1), kind="stable")[: self.k]
        verb = "vote" if self.data.classes else "are averaged"
        verb += "" if self.data.class_weights is None else ", each with the weight of its class"
        line = "The nearest point decides." if self.k == 1 else f"The {self.k:,} nearest points {verb}."
        return Reason([line], data.rows[nearest].tolist())
