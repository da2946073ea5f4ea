"""Bagging (Breiman, 1996): the mean of one model fitted to many bootstrap samples.

A bootstrap sample draws n of the n training points, with replacement, so it misses about 37% of them. The fits
scatter around one another, and their mean scatters less: bagging lowers variance, and does little for bias.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from pydantic import field_validator

from core.data.sample import Data, Shape
from core.models.class_weights import ClassWeighted
from core.models.contract import Cost, Run
from core.models.ensembles.bootstrap import BootstrapSamples, OutOfBag, out_of_bag_fact
from core.models.ensembles.bootstrap_trees import BootstrapTrees, grow_on_samples
from core.models.ensembles.committee import Committee, Member, Voter, forbid_nesting, kept_bytes, points_bytes
from core.models.fitted import Fitted, Step
from core.models.outcomes import Outcomes
from core.models.predictor import Predictor
from core.models.trees.cart import SortedData
from core.models.trees.storage import Trees
from core.models.trees.tree import Tree
from core.runtime.cancellation import pause
from core.spec import Int, inside, setting
from core.views import Facts, View

if TYPE_CHECKING:
    from core.models import SingleModel

Bags = Iterator[tuple[int, Predictor]]  # each with its number of members

MOST_WITH_JUMPS = 10  # Votes jump. But finding the jumps asks every member again at every step, so more go without.


class Bagging(ClassWeighted, title="Bagging"):
    """The mean of one model, fitted to many bootstrap samples of the points."""

    family = "Ensembles"
    step_name = "member"

    kind: Literal["bagging"] = "bagging"
    members: Int = setting(
        50,
        "Members",
        "How many bootstrap samples are fitted.",
        within=(1, 2000),
        slider=(1, 200),
        log=True,
        primary=True,
        effect="regularization",
    )
    base: "SingleModel" = setting(
        Tree(max_depth=None), "Base model", "The model fitted to each bootstrap sample.", primary=True
    )

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        data = data.repeated()
        samples, outcomes, stops = BootstrapSamples(data, run.seed), Outcomes(), run.until(self.members, first=1)
        for stop, bag in self._all_trees(samples, stops, outcomes) or self._one_by_one(samples, stops, outcomes):
            yield Step(stop, bag, outcomes.status(stop == self.members), tuple(outcomes.warnings()))

    def _one_by_one(self, samples: BootstrapSamples, stops: list[int], outcomes: Outcomes) -> Bags:
        members: list[Voter] = []
        for stop in stops:
            members += [Voter(self._member(samples, index, outcomes), soft=True) for index in range(len(members), stop)]
            yield stop, FittedBagging(tuple(members), samples)

    def _member(self, samples: BootstrapSamples, index: int, outcomes: Outcomes) -> Fitted:
        pause()
        data = samples.data
        with inside("base"):
            fitted = self.base.fit(data.weighted(data.weights * samples.counts(index)), samples.learner_key(index))
        outcomes.add(fitted.status, fitted.step.warnings)
        return fitted

    def _all_trees(self, samples: BootstrapSamples, stops: list[int], outcomes: Outcomes) -> Bags | None:
        """A shortcut: plain trees can be grown as a forest's are, from rows that are sorted once. None if that might
        give other trees, since a member scales or weighs its own rows, or rounds its sums over equal values."""
        base, data = self.base, samples.data
        if type(base) is not Tree or base.ccp_alpha or base.class_weight or data.standardize:
            return None
        settings = base.tree_settings(data.x.shape[1])
        sorted_data = SortedData.of(data, data.classes, settings.use_entropy)
        if sorted_data.has_ties.any() and not (data.classes and base.criterion == "gini" and (data.weights == 1).all()):
            return None

        def bags() -> Bags:
            seen = 0
            for stop, parts in grow_on_samples(samples, sorted_data, settings, stops):
                for size in (size for part in parts[seen:] for size in np.diff(part.roots).tolist()):
                    if size == 1 and data.classes:  # Its sample may hold only one class, which earns a warning.
                        self._member(samples, outcomes.statuses.total(), outcomes)
                    else:
                        outcomes.add("done", ())
                seen = len(parts)
                yield stop, FittedBagOfTrees(parts, stop, samples)

        return bags()

    @field_validator("base", mode="before")
    @classmethod
    def _single(cls, base: Any) -> Any:
        return forbid_nesting(base, ("bagging", "voting", "forest", "adaboost", "gradient_boosting"), "bagging")

    @property
    def needs_validation(self) -> bool:
        return self.base.needs_validation

    @property
    def counts_rows(self) -> bool:
        return self.base.counts_rows

    def timeline(self, shape: Shape) -> range:
        return range(1, self.members + 1)

    def check(self, shape: Shape) -> None:
        with inside("base"):
            self.base.admit(shape)

    def cost(self, shape: Shape) -> Cost:
        each = self.base.cost(shape)
        point = each.point + 1e-9 * shape.outputs
        kept = self.members * kept_bytes(each, shape) + points_bytes(shape)
        seconds = self.members * (1e-4 + each.fit + shape.rows * point)
        return Cost(seconds, self.members * point, each.memory + kept, additive=True, kept=kept)


@dataclass(frozen=True)
class BaggingDetails:
    members: int
    out_of_bag_error: float | None
    """Each training point, judged by the members that did not draw it. Null with augmentation."""
    kind: Literal["bagging"] = "bagging"


class FittedBagging(Committee):
    parts: tuple[Voter, ...]

    def __init__(self, members: tuple[Voter, ...], samples: BootstrapSamples) -> None:
        self.parts, self.samples, self.count, self.outputs = (
            members,
            samples,
            len(members),
            max(samples.data.classes, 1),
        )
        self.scale = "probability" if samples.data.classes else "value"
        first = members[0].fitted.predictor
        self.smooth = (first.smooth and first.scale != "margin") or self.count > MOST_WITH_JUMPS

    def member(self, index: int) -> Member:
        return Member(self.parts[index].fitted, [self.samples.drawn(index)])

    def details(self) -> BaggingDetails:
        return BaggingDetails(self.count, self.samples.out_of_bag_error(self.count, self._add_out_of_bag))

    def views(self) -> list[View]:
        return _facts(self.details(), self.samples.data.classes)

    def _add_out_of_bag(self, members: range, totals: OutOfBag) -> None:
        for index in members:
            self.samples.add_out_of_bag(index, self.parts[index], totals)


class FittedBagOfTrees(BootstrapTrees):
    def __init__(self, parts: tuple[Trees, ...], count: int, samples: BootstrapSamples) -> None:
        super().__init__(parts, count, samples)
        self.smooth = count > MOST_WITH_JUMPS

    def details(self) -> BaggingDetails:
        return BaggingDetails(self.count, self.out_of_bag_error())

    def views(self) -> list[View]:
        return _facts(self.details(), self.samples.data.classes)


def _facts(details: BaggingDetails, classes: int) -> list[View]:
    return [Facts({"Members": f"{details.members:,}"} | out_of_bag_fact(details.out_of_bag_error, classes))]
