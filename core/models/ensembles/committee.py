"""Ensembles whose members count equally: voting, bagging and random forests."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic_core import PydanticCustomError

from core.arrays import Floats
from core.data.grid import Inputs
from core.data.sample import Shape
from core.models.contract import Cost
from core.models.fitted import Fitted
from core.models.predictor import Ensemble, Predictor
from core.runtime.cancellation import pause
from core.scores import Scores, softmax
from core.spec import InvalidSettings
from core.views import Members, View
from core.views.offers import Offer, Offers, Viewpoint

TIE_BREAK = 1e-9  # of a vote
MOST_SHOWN = 12


@dataclass(frozen=True)
class Voter:
    """A fitted model as a part of a committee."""

    fitted: Fitted
    soft: bool

    def add_to(self, total: Floats, x: Inputs) -> None:
        """Its value; its probabilities if soft and it has any; else one vote. A tiny part of that vote is shared
        out by confidence, so that a tie goes to the more confident side and not to the first class."""
        pause()
        scores = self.fitted.scores(x)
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


class Member(Predictor):
    """A member that is a whole fitted model, with the points that it was given."""

    def __init__(self, fitted: Fitted, drawn: list[View]) -> None:
        self.fitted, self.drawn = fitted, drawn
        self.scale, self.smooth = fitted.predictor.scale, fitted.predictor.smooth

    def scores(self, x: Inputs) -> Floats:
        return self.fitted.scores(x).values

    def views(self) -> list[View]:
        return self.drawn


def forbid_nesting(settings: Any, kinds: tuple[str, ...], parent: str) -> Any:
    if isinstance(settings, dict) and settings.get("kind") in kinds:
        message = f"`{settings['kind']}` cannot be inside `{parent}`, which takes any supervised model but "
        raise PydanticCustomError("nested_ensemble", message + ", ".join(kinds))
    return settings


def points_bytes(shape: Shape) -> float:
    """What any fitted model may keep without saying so in its `cost`: a copy of its points, and its own objects."""
    return 12 * shape.rows * (shape.inputs + shape.outputs + 6) + 6000


def kept_bytes(cost: Cost, shape: Shape) -> float:
    """By one fitted model."""
    return max(cost.kept, points_bytes(shape))
