"""Label spreading (Zhou and others, 2004): labels flow along the links of a graph of all the points.

Y has a row for each class, with 1 at that class's labelled points. From F = Y, each round sets

    F = alpha × F S + (1 - alpha) × Y,

where S is the graph's weights, each divided by the square roots of the degrees at its ends. F settles where it
best trades agreeing with Y against changing little along strong links. A point's probabilities are its shares
of F; a new point takes those of the nearest point that a label has reached. All this assumes that points in one
dense region share a class. Where they do not, the unlabelled points mislead.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.data.lattice import Where
from core.data.sample import Data, Shape
from core.models.contract import Advice, Cost, Model, Naive, Run, widening
from core.models.fitted import Step
from core.models.graph import FAINTEST, MOST_STORED, Graph, NeighbourGraph, RbfGraph, nearest_others
from core.models.knn import KNN, Neighbours
from core.models.predictor import Predictor
from core.pausing import pause
from core.spec import Real, Whole, setting
from core.views import Facts, Links, Memberships, Reason, View
from core.wording import counted

MOST_ROUNDS = 20_000
TOLERANCE = 1e-3  # of each point's total: how far F may be from where it settles
MOST_LINKS_SHOWN = 3000


class LabelSpreading(Model, title="Label spreading", json_schema_extra={"x-data": {"labels": "few"}}):
    """For few labels: they flow from point to point, along a graph that joins each to its neighbours."""

    tasks = ("classification",)
    family = "Few labels"
    step_name = "round"
    sees_unlabelled = True

    kind: Literal["label_spreading"] = "label_spreading"
    graph: Literal["knn", "rbf"] = setting(
        "knn",
        "Graph",
        "Link each point to its nearest few, or to all others with a weight that falls with distance.",
        labels={"knn": "Nearest", "rbf": "RBF"},
    )
    neighbours: Whole = setting(
        10,
        "Neighbours",
        "How many points each is linked to, at most. Too few break the graph apart; too many bridge the classes.",
        within=(1, 200),
        slider=(1, 50),
        log=True,
        primary=True,
        when={"graph": ["knn"]},
    )
    gamma: Real = setting(
        20.0,
        "Gamma",
        "A link weighs exp(−gamma × length²), so a larger gamma makes the graph more local.",
        within=(1e-12, 1e12),
        slider=(0.1, 1000),
        log=True,
        primary=True,
        when={"graph": ["rbf"]},
    )
    alpha: Real = setting(
        0.99,
        "Alpha",
        "How much a point listens to its neighbours rather than to its own label. Near 1, labels carry far.",
        within=(0.001, 0.999),
        slider=(0.01, 0.99),
    )

    def timeline(self, shape: Shape) -> Sequence[int]:
        return widening(MOST_ROUNDS)

    def cost(self, shape: Shape) -> Cost:
        points, rounds = shape.rows + shape.unlabelled, 10 + 10 / (1 - self.alpha)
        finding = KNN(k=self.neighbours).cost(shape._replace(rows=points)).point
        if self.graph == "knn":
            each, memory = 1.5e-9 * points * (self.neighbours + 4) * shape.outputs, 100 * points * self.neighbours
        else:
            computing = 0 if points <= MOST_STORED else 2e-9 + 2e-10 * shape.inputs
            each, memory = points**2 * (4e-10 * shape.outputs + computing), 8 * min(points, MOST_STORED) ** 2
        return Cost(10 * points * finding + rounds * (1e-5 + each), finding, memory + 48 * points * shape.outputs)

    def advice(self) -> Advice:
        return Advice("more labels", "a smaller alpha or a more local graph")

    def naive(self, data: Data, seed: int) -> Naive:
        """Nearest neighbours, with k the square root of the rarest class's labels."""
        counts = np.bincount(data.usable().y)
        k = math.isqrt(int(counts[counts > 0].min()))
        return Naive("Labelled points only", KNN(k=k, weights="distance").fit(data, seed))

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        distances, neighbours = nearest_others(data.x, min(self.neighbours, len(data) - 1))
        graph = NeighbourGraph(distances, neighbours) if self.graph == "knn" else RbfGraph(data.x, self.gamma)
        labels = (data.y == np.arange(data.classes)[:, None]) * data.weights
        stops = set(run.stops)
        for number, (flow, at_rest) in enumerate(self._rounds(graph, labels)):
            if at_rest or number == MOST_ROUNDS:
                break
            if number in stops:
                yield Step(number, Spread(flow, data, neighbours, self.graph == "knn"), "running")
        spread, warnings = Spread(flow, data, neighbours, self.graph == "knn"), []
        if unreached := len(data) - len(spread.reached):
            remedy = "more neighbours" if self.graph == "knn" else "a smaller gamma"
            warnings.append(
                f"No label reaches {counted(unreached, 'point')} along the graph. An unreached point takes after "
                f"the nearest that is reached. Try {remedy}, or reveal a label there."
            )
        if not at_rest:
            warnings.append(f"The labels were still spreading after {MOST_ROUNDS:,} rounds.")
        yield Step(number, spread, "done" if at_rest else "not_converged", tuple(warnings))

    def _rounds(self, graph: Graph, labels: Floats) -> Iterator[tuple[Floats, bool]]:
        """Each change is at most about alpha times the last, so all that is to come is this one / (1 - alpha)."""
        flow, change = labels, np.inf
        while True:
            pause()
            yield flow, change <= TOLERANCE * (1 - self.alpha)
            before, flow = flow, graph.spread(flow)
            change = _blend(flow, labels, self.alpha, before)


@kernel
def _blend(flow: Floats, labels: Floats, alpha: float, before: Floats) -> float:
    """Mixes the labels into `flow`. Returns the largest change at any point, as a share of its total there."""
    totals, changes = np.zeros(flow.shape[1]), np.zeros(flow.shape[1])
    for k in range(len(flow)):
        for i in range(len(totals)):
            value = alpha * flow[k, i] + (1 - alpha) * labels[k, i]
            flow[k, i] = value if value > FAINTEST else 0.0
            totals[i] += flow[k, i]
            changes[i] += abs(flow[k, i] - before[k, i])
    largest = 0.0
    for i in range(len(totals)):
        largest = max(largest, changes[i] / max(totals[i], FAINTEST))
    return largest


@dataclass(frozen=True)
class SpreadingDetails:
    labelled: int
    reached: int
    """How many training points have some label by now, the labelled ones included."""
    unreached: int
    kind: Literal["label_spreading"] = "label_spreading"


class Spread(Predictor):
    scale = "probability"
    smooth = False

    def __init__(self, flow: Floats, data: Data, neighbours: Ints, whole_graph: bool) -> None:
        self.data, self.neighbours, self.whole_graph = data, neighbours, whole_graph
        totals = flow.sum(axis=0)
        (self.reached,) = totals.nonzero()
        self.shares = flow.take(self.reached, axis=1) / totals[self.reached]

    @cached_property
    def _nearest(self) -> Neighbours:
        """Predicts the position, among the reached points, of the nearest one."""
        return Neighbours(Data.of(self.data.x[self.reached], np.arange(len(self.reached))), 1, False)

    def scores(self, where: Where) -> Floats:
        return self.shares.take(self._nearest.scores(where)[0].astype(np.int64), axis=1)

    def details(self) -> SpreadingDetails:
        reached = len(self.reached)
        return SpreadingDetails(int(self.data.labelled.sum()), reached, len(self.data) - reached)

    def views(self) -> list[View]:
        rows, details, guessed = self.data.rows, self.details(), ~self.data.labelled[self.reached]
        shown = self.neighbours[:, : max(1, MOST_LINKS_SHOWN // len(rows))]
        label = "Graph" if self.whole_graph and shown.size == self.neighbours.size else "Shortest links"
        return [
            Facts({"Labelled points": f"{details.labelled:,}", "Reached": f"{details.reached:,} of {len(rows):,}"}),
            Links(label, rows, rows[shown]),
            Memberships.of("Reached", rows[self.reached[guessed]], self.shares[:, guessed]),
        ]

    def reason(self, x: Floats) -> Reason:
        nearest = self.reached[int(self._nearest.scores(x[None])[0, 0])]
        return Reason(["It takes after the nearest point that a label has reached."], [int(self.data.rows[nearest])])
