"""k nearest neighbours: no training at all. The k training points nearest to x vote, or are averaged.

Points that lie close together have nearly the same neighbours. So the points to predict at are halved again
and again into boxes, and each box passes on to its halves only the training points that could still be among
the k nearest somewhere inside it. The answer is exactly that of comparing everything with everything.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import inlined, kernel
from core.data.lattice import Where, points_of
from core.data.sample import Data, Shape
from core.models.contract import Advice, Cost, Model, Run
from core.models.fitted import Step
from core.models.predictor import Predictor
from core.pausing import in_slices
from core.spec import Refusal, Whole, setting
from core.views import Facts, Reason, View
from core.wording import counted

SMALLEST_BOX = 24  # points to predict at
DEEPEST = 48


class KNN(Model, title="Nearest neighbours"):
    """The nearest training points decide."""

    kind: Literal["knn"] = "knn"
    k: Whole = setting(
        5,
        "Neighbours (k)",
        "How many of the nearest points have a say. More give a smoother fit.",
        within=(1, 10_000),
        slider=(1, 100),
        log=True,
        primary=True,
    )
    weights: Literal["uniform", "distance"] = setting(
        "uniform",
        "Votes",
        "Equal votes, or each in proportion to 1 / distance.",
        labels={"uniform": "Equal", "distance": "By distance"},
    )

    def check(self, shape: Shape) -> None:
        if self.k > shape.rows:
            message = f"k is {self.k}, but there {'is' if shape.rows == 1 else 'are'} only "
            raise Refusal(
                message + f"{counted(shape.rows, 'point')} to train on: the limit is {shape.rows}.", "model", "k"
            )

    def cost(self, shape: Shape) -> Cost:
        return Cost(1e-5, _point_seconds(min(self.k, shape.rows), shape))

    def advice(self) -> Advice:
        return Advice("a larger k" if self.weights == "uniform" else "a larger k with equal votes", "a smaller k")

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        yield Step(0, Neighbours(data.repeated(), self.k, self.weights == "distance"))


def _point_seconds(k: int, shape: Shape) -> float:
    candidates = min(shape.rows, (k + 10) * 1.7**shape.inputs)
    return 5e-8 + 1e-9 * candidates * (2 + shape.inputs) + 3e-11 * k**2 * min(shape.inputs, 4) ** 2


@inlined
def _measure(x: Floats, point: Floats, candidates: Ints, count: int, distances: Floats) -> None:
    """Squared distances."""
    for c in range(count):
        distances[c] = (x[np.uint64(candidates[c]), 0] - point[0]) ** 2
    for j in range(1, len(point)):
        for c in range(count):
            distances[c] += (x[np.uint64(candidates[c]), j] - point[j]) ** 2


@inlined
def _nearest_first(candidates: Ints, count: int, distances: Floats, k: int) -> None:
    """Brings the k nearest to the front, in order; of two equally near, the earlier row. It is an insertion
    sort, which has little to do when they are still in order from the point before."""
    for c in range(1, count):
        place = min(c, k)
        distance = distances[c]
        if distance > distances[np.uint64(place - 1)]:
            continue
        row, last = candidates[c], place
        while place > 0:
            before = np.uint64(place - 1)
            if distances[before] < distance or (distances[before] == distance and candidates[before] < row):
                break
            to = np.uint64(c if place == last else place)
            distances[to], candidates[to] = distances[before], candidates[before]
            place -= 1
        if place < last:
            distances[place], candidates[place] = distance, row


@kernel
def _prune(x: Floats, centre: Floats, reach: Floats, candidates: Ints, count: int, k: int, kept: Ints) -> int:
    """Writes to `kept` those that could be among the k nearest somewhere within `reach` of `centre`.

    Moving by m from the centre changes a squared distance by -2 m'(row - anchor), plus terms that are the same
    for every row. With the anchor amid the k nearest, that is a small amount for the rows that matter."""
    distances, slack = np.empty(count), np.zeros(count)
    _measure(x, centre, candidates, count, distances)
    _nearest_first(candidates, count, distances, k)
    rounding = distances[k - 1]
    for j in range(len(centre)):
        anchor = 0.0
        for c in range(k):
            anchor += x[candidates[c], j] / k
        for c in range(count):
            slack[c] += 2 * reach[j] * abs(x[np.uint64(candidates[c]), j] - anchor)
        rounding += reach[j] ** 2
    bar = 0.0
    for c in range(k):
        bar = max(bar, (distances[c] + slack[c]) * (1 + 1e-9) + 1e-9 * rounding)
    size = 0
    for c in range(count):
        kept[size] = candidates[c]
        size += distances[c] - slack[c] <= bar
    return size


@kernel
def _vote(
    x: Floats, y: Floats, k: int, by_distance: bool, points: Floats, box: Ints, candidates: Ints, scores: Floats
) -> None:
    classes, count = len(scores), len(candidates)
    distances, votes = np.empty(count), np.empty(classes)
    for i in box:
        _measure(x, points[i], candidates, count, distances)
        _nearest_first(candidates, count, distances, k)
        votes[:] = 0
        total = 0.0
        for c in range(k):
            weight = 1.0
            if by_distance:  # A neighbour at no distance outweighs all that are further.
                weight = 1 / np.sqrt(distances[c]) if distances[0] > 0 else 1.0 * (distances[c] == 0)
            answer = y[np.uint64(candidates[c])]
            if classes > 1:
                votes[np.uint64(answer)] += weight
            else:
                votes[0] += weight * answer
            total += weight
        most, tied = 0.0, False
        for label in range(classes):
            scores[label, i] = votes[label] / total
            tied = scores[label, i] == most or (tied and scores[label, i] < most)
            most = max(most, scores[label, i])
        if tied and classes > 1:  # The nearest decides, by the last digit of its class's share.
            c = 0
            while scores[int(y[candidates[c]]), i] < most:
                c += 1
            scores[int(y[candidates[c]]), i] = np.nextafter(most, 2.0)


@kernel
def _enclose(points: Floats, box: Ints, centre: Floats, reach: Floats) -> int:
    """Fills in the middle of these points and their reach from it. Returns the input along which that is most."""
    widest = 0
    for j in range(len(centre)):
        low, high = np.inf, -np.inf
        for i in box:
            low, high = min(low, points[np.uint64(i), j]), max(high, points[np.uint64(i), j])
        centre[j] = (low + high) / 2
        reach[j] = max(high - centre[j], centre[j] - low)
        widest = j if reach[j] > reach[widest] else widest
    return widest


@kernel
def _predict(x: Floats, y: Floats, outputs: int, k: int, by_distance: bool, points: Floats) -> Floats:
    scores, order, spare = (np.empty((outputs, len(points))), np.arange(len(points)), np.empty(len(points), np.int64))
    centre, reach = np.empty(x.shape[1]), np.empty(x.shape[1])
    candidates, counts = np.empty((DEEPEST + 2, len(x)), np.int64), np.full(DEEPEST + 2, len(x))
    for row in range(len(x)):
        candidates[0, row] = row
    boxes = [(0, len(points), 0)]
    while boxes:
        start, end, depth = boxes.pop()
        box = order[start:end]
        widest = _enclose(points, box, centre, reach)
        count = counts[depth + 1] = _prune(x, centre, reach, candidates[depth], counts[depth], k, candidates[depth + 1])
        if len(box) <= SMALLEST_BOX or depth == DEEPEST or reach[widest] == 0:
            _vote(x, y, k, by_distance, points, box, candidates[depth + 1, :count], scores)
            continue
        below = above = 0
        for i in box:
            box[below] = spare[above] = i
            is_below = points[np.uint64(i), widest] < centre[widest]
            below, above = below + is_below, above + (not is_below)
        for place in range(above):
            box[below + place] = spare[place]
        boxes.append((start + below, end, depth + 1))
        if below:
            boxes.append((start, start + below, depth + 1))
    return scores


@dataclass(frozen=True)
class KNNDetails:
    stored: int
    """How many training points it keeps: all of them."""
    kind: Literal["knn"] = "knn"


class Neighbours(Predictor):
    def __init__(self, data: Data, k: int, by_distance: bool) -> None:
        self.data, self.k, self.by_distance = data, k, by_distance
        self.scale = "probability" if data.classes else "value"
        self.smooth = False

    def scores(self, where: Where) -> Floats:
        data, shape = self.data, self.data.shape
        y = data.y.astype(np.float64)
        return in_slices(
            lambda x: _predict(data.x, y, shape.outputs, self.k, self.by_distance, x),
            points_of(where),
            _point_seconds(self.k, shape),
        )

    def details(self) -> KNNDetails:
        return KNNDetails(len(self.data))

    def views(self) -> list[View]:
        return [Facts({"Points stored": f"{len(self.data):,}", "Neighbours asked": f"{self.k:,}"})]

    def reason(self, x: Floats) -> Reason:
        nearest = np.argsort(((self.data.x - x) ** 2).sum(axis=1), kind="stable")[: self.k]
        verb = "vote" if self.data.classes else "are averaged"
        line = "The nearest point decides." if self.k == 1 else f"The {self.k:,} nearest points {verb}."
        return Reason([line], self.data.rows[nearest].tolist())
