"""Ensembles whose members have equal say: a vote, a bag, a forest."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic_core import PydanticCustomError

from core.arrays import Floats
from core.data.lattice import Where
from core.data.sample import Data
from core.inside.offers import Offer, Offers, Viewpoint
from core.models.fitted import Fitted
from core.models.predictor import Ensemble, Predictor
from core.pausing import pause
from core.randomness import Purpose, bootstrap, key_for, subkey
from core.scores import Scores, softmax
from core.spec import Refusal
from core.views import Members, SizedRows, View

TIE_BREAK = 1e-9  # of a vote
MOST_SHOWN = 12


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

    def add_to(self, total: Floats, where: Where) -> None:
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
        raise Refusal("Only a vote, a bag or a forest has members to show.", "member")
    if index >= committee.count:
        raise Refusal(f"Members count from 0, and the last is {committee.count - 1}.", "member")
    return replace(fitted, step=fitted.step._replace(predictor=committee.member(index)))


class Alone(Predictor):
    """A member that is a whole fitted model, with the points that it was given."""

    def __init__(self, fitted: Fitted, drawn: list[View]) -> None:
        self.fitted, self.drawn = fitted, drawn
        self.scale, self.smooth = fitted.predictor.scale, fitted.predictor.smooth

    def scores(self, where: Where) -> Floats:
        return self.fitted.scores(where).values

    def views(self) -> list[View]:
        return self.drawn


class Bags:
    """The bootstrap samples of one run, and its *out-of-bag* error: each training point is judged only by the
    members whose samples missed it. Nothing is worked out until it is asked for, and nothing twice."""

    def __init__(self, data: Data, seed: int) -> None:
        self.data, self.key = data, key_for(seed, Purpose.MEMBER)
        self._errors: list[float | None] = []
        self._total: Floats | None = None
        self._judges = np.zeros(len(data))

    def counts(self, member: int) -> Floats:
        return bootstrap(subkey(self.key, 2 * member), len(self.data))

    def learner_key(self, member: int) -> int:
        return subkey(self.key, 2 * member + 1)

    def drawn(self, member: int) -> SizedRows:
        return SizedRows("Area: times drawn", self.data.rows, self.counts(member))

    def error(self, count: int, add_member: Callable[[int, Floats, Floats], None]) -> float | None:
        """Of the first `count` members; `add_member(index, total, x)` adds one's scores. None while no point has
        been missed, or if points have augmented copies: those would give them away."""
        data = self.data
        if data.augmentation:
            return None
        if self._total is None:
            self._total = np.zeros((data.shape.outputs, len(data)))
        for member in range(len(self._errors), count):
            (missed,) = (self.counts(member) == 0).nonzero()
            scores = np.zeros((len(self._total), len(missed)))
            add_member(member, scores, data.x.take(missed, 0))
            self._total[:, missed] += scores
            self._judges[missed] += 1
            self._errors.append(self._error(self._total))
        return self._errors[count - 1]

    def _error(self, total: Floats) -> float | None:
        judged, y = self._judges > 0, self.data.y
        if not judged.any():
            return None
        if self.data.classes:
            return np.count_nonzero(judged & (Scores(total, "probability").predicted != y)) / np.count_nonzero(judged)
        return float(((total[0] / np.maximum(self._judges, 1) - y)[judged] ** 2).mean())


def out_of_bag_fact(error: float | None, classes: int) -> dict[str, str]:
    return {} if error is None else {"Out-of-bag error": f"{error:.1%}" if classes else f"{error:.3g}"}
