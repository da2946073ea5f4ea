"""AdaBoost, in its form for any number of classes K (SAMME: Zhu, Zou, Rosset and Hastie, 2009).

Each round fits a small tree to the weighted points. If its weighted error is e, the tree's own weight is

    alpha = ln((1 - e) / e) + ln(K - 1),

and the points that it got wrong have their weights multiplied by exp(alpha). A class's score is the sum of the
alphas of the trees that vote for it. Those sums estimate log-probabilities.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from core.arrays import Floats, Unsigned, Vector
from core.data.sample import Data, Shape
from core.models.contract import Run
from core.models.ensembles.boosting import Boosting, FittedBoosting, rounds_setting
from core.models.fitted import Step, status_at
from core.models.trees.cart import SortedData, TreeSettings, grow
from core.models.trees.storage import Trees
from core.models.trees.tree import depth_setting
from core.models.trees.walking import find_leaves
from core.runtime.cancellation import pause
from core.runtime.compiling import bare, inlined, jit
from core.spec import Int, Real, setting
from core.views import Facts, SizedRows, View

RUNNING, PERFECT, NO_BETTER_THAN_CHANCE = range(3)


class State(NamedTuple):
    weights: Floats  # of the points; they sum to 1
    alphas: Floats  # by round
    errors: Floats  # by round
    leaves: Unsigned  # of the points, in the newest tree


@bare
@jit
def boost(
    trees: Trees, data: SortedData, settings: TreeSettings, learning_rate: float, state: State, first: int
) -> tuple[int, int]:
    """Fills `trees` with a round each, from number `first` on. Returns how many it grew, and how the last one ended."""
    (weights, alphas, errors, leaves), count = state, len(trees.roots) - 1
    nodes, misclassified = (trees.feature, trees.left, trees.threshold, trees.weight), data.rows[-1]
    for m in range(count):
        # 1. Fit a tree to the weighted points.
        grow(trees, m, data, weights, settings, m)
        _vote_for_majority(trees, m)

        # 2. Find its weighted error.
        error = 0.0
        find_leaves(nodes, trees.roots[m], trees.roots[m + 1], data.columns, leaves, data.rows[-1])
        for i in range(len(leaves)):
            misclassified[i] = trees.value[leaves[i], np.uint32(data.y[i])] < 1
            error += weights[i] * misclassified[i]
        if error >= 1 - 1 / data.classes - 1e-12:
            return m, NO_BETTER_THAN_CHANCE

        # 3. Weight its vote by alpha.
        alpha = learning_rate * np.log((1 - error) / error * (data.classes - 1))
        if error == 0:  # Alpha is infinite. Any that outvotes all the earlier trees predicts the same.
            alpha = 10 + _sum(alphas[: first + m])
        alphas[first + m], errors[first + m] = alpha, error
        _scale_votes(trees, m, alpha)
        if error == 0:
            return m + 1, PERFECT

        # 4. Reweight the points, and normalise. Dividing the correct ones by exp(alpha) comes to the same as
        # multiplying the misclassified ones, and cannot overflow.
        shrink = np.exp(-alpha)
        total = error + (1 - error) * shrink
        for i in range(len(weights)):
            weight = weights[i] * (1.0 if misclassified[i] else shrink) / total
            weights[i] = 1e-100 if weight < 1e-100 else weight
    return count, RUNNING


@inlined
def _vote_for_majority(trees: Trees, index: int) -> None:
    """Replaces each node's class shares by one vote for the largest."""
    for node in range(trees.roots[index], trees.roots[index + 1]):
        majority = 0
        for k in range(trees.value.shape[1]):
            majority = k if trees.value[node, k] > trees.value[node, majority] else majority
        for k in range(trees.value.shape[1]):
            trees.value[node, k] = k == majority


@inlined
def _sum(numbers: Floats) -> float:
    total = 0.0
    for number in numbers:
        total += number
    return total


@inlined
def _scale_votes(trees: Trees, index: int, alpha: float) -> None:
    for node in range(trees.roots[index], trees.roots[index + 1]):
        for k in range(trees.value.shape[1]):
            trees.value[node, k] *= alpha


class AdaBoost(Boosting, title="AdaBoost"):
    """Weak learners (small trees) in turn, each giving more weight to the points that those before got wrong."""

    tasks = ("classification",)

    kind: Literal["adaboost"] = "adaboost"
    rounds: Int = rounds_setting(50)
    max_depth: Int | None = depth_setting(1, most=6)
    learning_rate: Real = setting(
        1.0,
        "Learning rate",
        "Multiplies alpha, the weight of each tree's vote.",
        within=(1e-6, 100),
        slider=(0.01, 2),
        log=True,
        effect="other",
    )

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        sorted_data, settings = SortedData.of(data, data.classes), self.tree_settings(data)
        batch_size, leaves = self.batch_size(data.shape), np.empty(len(data), np.uint32)
        state = State(data.weights / data.weights.sum(), np.zeros(self.rounds), np.zeros(self.rounds), leaves)
        parts: list[Trees] = []
        done, outcome = 0, RUNNING
        for stop in run.until(self.rounds, first=1):
            while done < stop and outcome == RUNNING:
                pause()
                trees = Trees.allocate(min(batch_size, stop - done), len(data), data.classes, settings.max_depth)
                count, outcome = boost(trees, sorted_data, settings, self.learning_rate, state, done)
                parts.append(trees.trimmed(count))
                done += count
            fitted = FittedAdaBoost(tuple(parts), data, state.alphas[:done], state.errors[:done], state.weights.copy())
            if outcome != RUNNING:
                warning = self._why_it_stopped(outcome, done, data.classes)
                yield Step(done + (outcome != PERFECT), fitted, "done", (warning,))
                return
            yield Step(done, fitted, status_at(done, self.rounds))

    def timeline(self, shape: Shape) -> range:
        return range(1, self.rounds + 1)

    def trees_per_round(self, shape: Shape) -> int:
        return 1

    def _why_it_stopped(self, outcome: int, done: int, classes: int) -> str:
        learner = "stump" if self.max_depth == 1 else "tree"
        if outcome == PERFECT:
            return f"The {learner} of round {done} gets every training point right, so boosting stopped there."
        return (
            f"No {learner} beats chance ({1 - 1 / classes:.0%} weighted error) in round {done + 1}, so boosting "
            "stopped. Try more depth."
        )


@dataclass(frozen=True)
class AdaBoostDetails:
    members: int
    weights: Vector
    """Each member's alpha: the weight of its vote."""
    errors: Vector
    """Each member's weighted error on the points as they were weighted for it."""
    kind: Literal["adaboost"] = "adaboost"


class FittedAdaBoost(FittedBoosting):
    scale = "logit"

    def __init__(self, parts: tuple[Trees, ...], data: Data, alphas: Floats, errors: Floats, weights: Floats) -> None:
        self.parts, self.data, self.outputs = parts, data, data.classes
        self.alphas, self.errors, self.weights = alphas, errors, weights

    def finish(self, total: Floats) -> Floats:
        return total.copy()

    def details(self) -> AdaBoostDetails:
        return AdaBoostDetails(len(self.alphas), self.alphas, self.errors)

    def views(self) -> list[View]:
        facts = {"Trees": f"{len(self.alphas):,}"}
        if len(self.alphas):
            facts |= {"Newest tree's weighted error": f"{self.errors[-1]:.1%}", "Its alpha": f"{self.alphas[-1]:.3g}"}
        sizes = SizedRows("Area: next weight", self.data.rows, self.weights * len(self.weights))
        return [Facts(facts), sizes, *self.newest_cuts()]
