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
from core.gradient.borrowing import borrowed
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
def _prune(
    x: Floats,
    centre: Floats,
    reach: Floats,
    candidates: Ints,
    count: int,
    k: int,
    kept: Ints,
    distances: Floats,
    slack: Floats,
) -> int:
    """Writes to `kept` those that could be among the k nearest somewhere within `reach` of `centre`.

    Moving by m from the centre changes a squared distance by -2 m'(row - anchor), plus terms that are the same
    for every row. With the anchor amid the k nearest, that is a small amount for the rows that matter."""
    slack[:count] = 0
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
    x: Floats,
    y: Floats,
    k: int,
    by_distance: bool,
    points: Floats,
    box: Ints,
    candidates: Ints,
    scores: Floats,
    distances: Floats,
    votes: Floats,
) -> None:
    classes, count = len(scores), len(candidates)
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
def _search(
    x: Floats, y: Floats, k: int, by_distance: bool, points: Floats, scores: Floats, indices: Ints, numbers: Floats
) -> None:
    """`indices` and `numbers` are room to work in."""
    x, y, points, scores = borrowed(x), borrowed(y), borrowed(points), borrowed(scores)
    indices, numbers = borrowed(indices), borrowed(numbers)
    order, spare, candidates = indices[0], indices[1], indices[2:]  # The candidates have a row for each depth.
    distances, slack, votes = numbers[0], numbers[1], numbers[2, : len(scores)]
    centre, reach = numbers[3, : x.shape[1]], numbers[4, : x.shape[1]]
    for i in range(len(order)):
        order[i] = candidates[0, i] = i
    boxes = [(0, len(points), 0, len(x))]
    while boxes:
        start, end, depth, count = boxes.pop()
        box, kept = order[start:end], candidates[depth + 1]
        widest = _enclose(points, box, centre, reach)
        count = _prune(x, centre, reach, candidates[depth], count, k, kept, distances, slack)
        if len(box) <= SMALLEST_BOX or count == k or depth == DEEPEST or reach[widest] == 0:
            _vote(x, y, k, by_distance, points, box, kept[:count], scores, distances, votes)
            continue
        below = above = 0
        for i in box:
            box[np.uint64(below)] = spare[np.uint64(above)] = i
            is_below = points[np.uint64(i), widest] < centre[widest]
            below, above = below + is_below, above + (not is_below)
        for place in range(above):
            box[below + place] = spare[place]
        boxes.append((start + below, end, depth + 1, count))
        if below:
            boxes.append((start, start + below, depth + 1, count))


@dataclass(frozen=True)
class KNNDetails:
    stored: int
    """How many training points it keeps: all of them."""
    kind: Literal["knn"] = "knn"


class Neighbours(Predictor):
    def __init__(self, data: Data, k: int, by_distance: bool) -> None:
        self.data, self.shape, self.k, self.by_distance = data, data.shape, k, by_distance
        self.scale = "probability" if data.classes else "value"
        self.smooth = False

    def scores(self, where: Where) -> Floats:
        return in_slices(self._scores, points_of(where), _point_seconds(self.k, self.shape))

    def _scores(self, points: Floats) -> Floats:
        x, scores = self.data.x, np.empty((self.shape.outputs, len(points)))
        room = max(*x.shape, *scores.shape)
        indices, numbers = np.empty((DEEPEST + 4, room), np.int64), np.empty((5, room))
        _search(x, self.data.y.astype(np.float64), self.k, self.by_distance, points, scores, indices, numbers)
        return scores

    def details(self) -> KNNDetails:
        return KNNDetails(len(self.data))

    def views(self) -> list[View]:
        return [Facts({"Points stored": f"{len(self.data):,}", "Neighbours asked": f"{self.k:,}"})]

    def reason(self, x: Floats) -> Reason:
        nearest = np.argsort(((self.data.x - x) ** 2).sum(axis=1), kind="stable")[: self.k]
        verb = "vote" if self.data.classes else "are averaged"
        line = "The nearest point decides." if self.k == 1 else f"The {self.k:,} nearest points {verb}."
        return Reason([line], self.data.rows[nearest].tolist())
