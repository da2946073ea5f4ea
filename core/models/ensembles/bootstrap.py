"""The bootstrap samples of bagging and of a forest, and the *out-of-bag* error: each training point is predicted
only by the members whose samples left it out."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.data.sample import Data
from core.randomness import Purpose, bootstrap, key_for, subkey
from core.runtime.compiling import jit
from core.views import SizedRows


@jit
def bootstrap_sample(key: int, member: int, rows: int) -> tuple[Floats, int]:
    """How often a member draws each row, and the key of its learner's own randomness."""
    return bootstrap(subkey(key, 2 * member), rows), subkey(key, 2 * member + 1)


class OutOfBag(NamedTuple):
    """Running totals for each training point, over the members that left it out."""

    scores: Floats  # (outputs, points)
    members: Floats
    losses: Floats  # of those members' mean prediction


class BootstrapSamples:
    """Those of one run. Nothing is worked out until it is asked for, and nothing twice."""

    def __init__(self, data: Data, seed: int) -> None:
        self.data, self.key = data, key_for(seed, Purpose.MEMBER)
        self._errors: list[float] = []
        self._totals: OutOfBag | None = None

    def counts(self, member: int) -> Floats:
        return bootstrap_sample(self.key, member, len(self.data))[0]

    def learner_key(self, member: int) -> int:
        return bootstrap_sample(self.key, member, 0)[1]

    def drawn(self, member: int) -> SizedRows:
        return SizedRows("Area: times drawn", self.data.rows, self.counts(member))

    def out_of_bag_error(self, count: int, add_member: Callable[[int, Floats, Floats], None]) -> float | None:
        """Of the first `count` members; `add_member(index, total, x)` adds one's scores. None while no point has
        been left out, or if points have augmented copies, which a member may have trained on."""
        data, outputs = self.data, max(self.data.classes, 1)
        if data.augmentation:
            return None
        if self._totals is None:
            self._totals = OutOfBag(np.zeros((outputs, len(data))), np.zeros(len(data)), np.zeros(len(data)))
        y = data.y.astype(np.float64)
        for member in range(len(self._errors), count):
            rows, x = _left_out(self.key, member, data.x)
            scores = np.zeros((outputs, len(rows)))
            add_member(member, scores, x)
            self._errors.append(_add_scores(*self._totals, rows, scores, y))
        return None if math.isnan(error := self._errors[count - 1]) else error


@jit
def _left_out(key: int, member: int, x: Floats) -> tuple[Ints, Floats]:
    """The rows that a member did not draw, and their points."""
    counts = bootstrap_sample(key, member, len(x))[0]
    rows, points, size = np.empty(len(x), np.int64), np.empty_like(x), 0
    for row in range(len(x)):
        rows[size] = row
        for j in range(x.shape[1]):
            points[size, j] = x[row, j]
        size += counts[row] == 0
    return rows[:size], points[:size]


@jit
def _add_scores(total: Floats, members: Floats, losses: Floats, rows: Ints, scores: Floats, y: Floats) -> float:
    """Adds one member's scores at the rows that it left out. Returns the mean loss of all rows left out so far."""
    for i, row in enumerate(rows):
        members[row] += 1
        winner = 0
        for k in range(len(total)):
            total[k, row] += scores[k, i]
            winner = k if total[k, row] > total[winner, row] else winner
        losses[row] = (total[0, row] / members[row] - y[row]) ** 2 if len(total) == 1 else winner != y[row]
    predicted = 0
    for count in members:
        predicted += count > 0
    return losses.sum() / predicted


def out_of_bag_fact(error: float | None, classes: int) -> dict[str, str]:
    return {} if error is None else {"Out-of-bag error": f"{error:.1%}" if classes else f"{error:.3g}"}
