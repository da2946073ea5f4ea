"""The bootstrap samples of bagging and of a forest, and the *out-of-bag* error: each training point is predicted
only by the members whose samples left it out."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Unsigned
from core.data.sample import Data
from core.models.predictor import Part
from core.randomness import Purpose, bootstrap, key_for, subkey
from core.runtime.compiling import jit
from core.scores import winners
from core.views import SizedRows


@jit
def bootstrap_sample(key: int, member: int, rows: int) -> tuple[Floats, int]:
    """How often a member draws each row, and the key of its learner's own randomness."""
    return bootstrap(subkey(key, 2 * member), rows), subkey(key, 2 * member + 1)


class OutOfBag(NamedTuple):
    """Running totals for each training point, over the members that left it out."""

    scores: Floats  # (outputs, points)
    members: Floats


class BootstrapSamples:
    """Those of one run. Nothing is worked out until it is asked for, and nothing twice."""

    def __init__(self, data: Data, seed: int) -> None:
        self.data, self.key = data, key_for(seed, Purpose.MEMBER)
        self._errors: dict[int, float | None] = {}
        self._totals: OutOfBag | None = None
        self._added = 0  # members in the totals

    def counts(self, member: int) -> Floats:
        return bootstrap_sample(self.key, member, len(self.data))[0]

    def learner_key(self, member: int) -> int:
        return bootstrap_sample(self.key, member, 0)[1]

    def drawn(self, member: int) -> SizedRows:
        return SizedRows("Area: times drawn", self.data.rows, self.counts(member))

    def out_of_bag_error(self, count: int, add_members: Callable[[range, OutOfBag], None]) -> float | None:
        """Of the first `count` members; `add_members` adds some of them to the totals. None while no point has been
        left out, or if points have augmented copies, which a member may have trained on."""
        data = self.data
        if data.augmentation:
            return None
        if count not in self._errors:
            totals, self._totals = self._totals, None  # If this is cancelled halfway, they are of no use.
            if totals is None or count < self._added:
                totals, self._added = OutOfBag(np.zeros((max(data.classes, 1), len(data))), np.zeros(len(data))), 0
            add_members(range(self._added, count), totals)
            self._totals, self._added, self._errors[count] = totals, count, _mean_loss(totals, data)
        return self._errors[count]

    def add_out_of_bag(self, member: int, part: Part, totals: OutOfBag) -> None:
        """Adds one member's scores at the rows that it left out."""
        rows = left_out(self.key, member, len(self.data))
        scores = np.zeros((len(totals.scores), len(rows)))
        part.add_to(scores, self.data.x.take(rows, axis=0))
        _add_scores(*totals, rows, scores)


def _mean_loss(totals: OutOfBag, data: Data) -> float | None:
    judged = totals.members > 0
    if not (count := np.count_nonzero(judged)):
        return None
    if data.classes:
        return np.count_nonzero(judged & (winners(totals.scores) != data.y)) / count
    misses = (totals.scores[0] / np.maximum(totals.members, 1) - data.y) * judged
    return float((misses * misses).sum() / count)


@jit
def left_out(key: int, member: int, count: int) -> Unsigned:
    """Which of so many rows a member did not draw."""
    times, rows, size = bootstrap_sample(key, member, count)[0], np.empty(count, np.uint32), 0
    for row in range(count):
        rows[np.uint64(size)] = row
        size += times[row] < 1
    return rows[:size]


@jit
def _add_scores(total: Floats, members: Floats, rows: Unsigned, scores: Floats) -> None:
    for i in range(len(rows)):
        members[rows[i]] += 1
        for k in range(len(total)):
            total[k, rows[i]] += scores[k, i]


def out_of_bag_fact(error: float | None, classes: int) -> dict[str, str]:
    return {} if error is None else {"Out-of-bag error": f"{error:.1%}" if classes else f"{error:.3g}"}
