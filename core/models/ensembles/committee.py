"""Ensembles whose members have equal say: a vote, a bag, a forest."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic_core import PydanticCustomError

from core.arrays import Floats, Ints
from core.data.grid import Inputs
from core.data.sample import Data, Shape
from core.models.contract import Cost
from core.models.fitted import Fitted
from core.models.predictor import Ensemble, Predictor
from core.randomness import Purpose, bootstrap, key_for, subkey
from core.runtime.cancellation import pause
from core.runtime.compiling import jit
from core.scores import Scores, softmax
from core.spec import InvalidSettings
from core.views import Members, SizedRows, View
from core.views.offers import Offer, Offers, Viewpoint

TIE_BREAK = 1e-9  # of a vote
MOST_SHOWN = 12


def points_bytes(shape: Shape) -> float:
    """What any fitted model may keep without saying so in its `cost`: a copy of its points, and its own objects."""
    return 12 * shape.rows * (shape.inputs + shape.outputs + 6) + 6000


def kept_bytes(cost: Cost, shape: Shape) -> float:
    """By one fitted model."""
    return max(cost.kept, points_bytes(shape))


def forbid_nesting(settings: Any, kinds: tuple[str, ...], parent: str) -> Any:
    if isinstance(settings, dict) and settings.get("kind") in kinds:
        message = f"`{settings['kind']}` cannot be inside `{parent}`, which takes any supervised model but "
        raise PydanticCustomError("nested_ensemble", message + ", ".join(kinds))
    return settings


@dataclass(frozen=True)
class Voter:
    """A fitted model as a part of a committee."""

    fitted: Fitted
    soft: bool

    def add_to(self, total: Floats, where: Inputs) -> None:
        """Its value; its probabilities if soft and it has any; else one vote. A sliver of that vote is shared
        out by confidence, so that a tie goes to the surer side and not to the first class."""
        pause()
        scores = self.fitted.scores(where)
        shares = scores.values if scores.scale == "value" else scores.probability
        if shares is None or (not self.soft and scores.scale != "value"):
            shares = (1 - TIE_BREAK) * scores.votes + TIE_BREAK * (softmax(scores.values) if shares is None else shares)
        total += shares


class Committee(Ensemble):
    count: int

    def finish(self, total: Floats) -> Floats:
        return total / self.count

    @abstractmethod
    def member(self, index: int) -> Predictor:
        """One member alone, counting from 0."""

    def member_name(self, index: int) -> str:
        return str(index + 1)

    def offers(self) -> Offers:
        return {"members": Offer(self._members, maps=MOST_SHOWN)}

    def _members(self, viewpoint: Viewpoint) -> Members:
        first = min(viewpoint.focus.member, (self.count - 1) // MOST_SHOWN * MOST_SHOWN)
        shown = range(first, min(first + MOST_SHOWN, self.count))
        members = [self.member(index) for index in shown]
        maps = np.array([Scores(member.scores(viewpoint.cells), member.scale).predicted for member in members])
        names = [self.member_name(index) for index in shown]
        return Members(self.count, first, names, maps if viewpoint.present is None else viewpoint.present[maps])


def one_member(fitted: Fitted, index: int) -> Fitted:
    committee = fitted.predictor
    if not isinstance(committee, Committee):
        raise InvalidSettings("Only a vote, a bag or a forest has members to show.", "member")
    if index >= committee.count:
        raise InvalidSettings(f"Members count from 0, and the last is {committee.count - 1}.", "member")
    return replace(fitted, step=fitted.step._replace(predictor=committee.member(index)))


class Alone(Predictor):
    """A member that is a whole fitted model, with the points that it was given."""

    def __init__(self, fitted: Fitted, drawn: list[View]) -> None:
        self.fitted, self.drawn = fitted, drawn
        self.scale, self.smooth = fitted.predictor.scale, fitted.predictor.smooth

    def scores(self, where: Inputs) -> Floats:
        return self.fitted.scores(where).values

    def views(self) -> list[View]:
        return self.drawn


class Bags:
    """The bootstrap samples of one run, and its *out-of-bag* error: each training point is judged only by the
    members whose samples missed it. Nothing is worked out until it is asked for, and nothing twice."""

    def __init__(self, data: Data, seed: int) -> None:
        self.data, self.key = data, key_for(seed, Purpose.MEMBER)
        self._errors: list[float] = []
        self._tally: Floats | None = None

    def counts(self, member: int) -> Floats:
        return member_of(self.key, member, len(self.data))[0]

    def learner_key(self, member: int) -> int:
        return member_of(self.key, member, 0)[1]

    def drawn(self, member: int) -> SizedRows:
        return SizedRows("Area: times drawn", self.data.rows, self.counts(member))

    def error(self, count: int, add_member: Callable[[int, Floats, Floats], None]) -> float | None:
        """Of the first `count` members; `add_member(index, total, x)` adds one's scores. None while no point has
        been missed, or if points have augmented copies: those would give them away."""
        data = self.data
        if data.augmentation:
            return None
        if self._tally is None:
            self._tally = np.zeros((max(data.classes, 1) + 2, len(data)))
        y = data.y.astype(np.float64)
        for member in range(len(self._errors), count):
            missed, x = _missed(self.key, member, data.x)
            scores = np.zeros((len(self._tally) - 2, len(missed)))
            add_member(member, scores, x)
            self._errors.append(_judge(self._tally, missed, scores, y))
        return None if math.isnan(error := self._errors[count - 1]) else error


@jit
def member_of(key: int, member: int, rows: int) -> tuple[Floats, int]:
    """How often a member draws each row, and the key of its learner's own randomness."""
    return bootstrap(subkey(key, 2 * member), rows), subkey(key, 2 * member + 1)


@jit
def _missed(key: int, member: int, x: Floats) -> tuple[Ints, Floats]:
    counts, missed, points, size = member_of(key, member, len(x))[0], np.empty(len(x), np.int64), np.empty_like(x), 0
    for row in range(len(x)):
        missed[size] = row
        for j in range(x.shape[1]):
            points[size, j] = x[row, j]
        size += counts[row] == 0
    return missed[:size], points[:size]


@jit
def _judge(tally: Floats, missed: Ints, scores: Floats, y: Floats) -> float:
    """Adds one member's scores at the rows that it missed, and gives the mean loss of the rows judged so far. The
    rows of `tally` are the summed scores, then how many members judge each point, then its loss."""
    total, judges, losses = tally[:-2], tally[-2], tally[-1]
    for i, row in enumerate(missed):
        judges[row] += 1
        winner = 0
        for k in range(len(total)):
            total[k, row] += scores[k, i]
            winner = k if total[k, row] > total[winner, row] else winner
        losses[row] = (total[0, row] / judges[row] - y[row]) ** 2 if len(total) == 1 else winner != y[row]
    judged = 0
    for count in judges:
        judged += count > 0
    return losses.sum() / judged


def out_of_bag_fact(error: float | None, classes: int) -> dict[str, str]:
    return {} if error is None else {"Out-of-bag error": f"{error:.1%}" if classes else f"{error:.3g}"}
