"""AdaBoost, in its form for any number of classes K (SAMME: Zhu, Zou, Rosset and Hastie, 2009).

Each round grows a small tree on weighted points. If its weighted error is e, it gets a say of

    alpha = ln((1 - e) / e) + ln(K - 1),

and the points that it got wrong have their weight multiplied by exp(alpha). A class's score is the sum of the
says of the trees that vote for it. Those sums estimate log-probabilities.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Floats, Vector
from core.data.sample import Data, Shape
from core.models.contract import Run
from core.models.ensembles.boosting import Boosted, Boosting, rounds_setting
from core.models.fitted import Step, status_at
from core.models.trees.cart import Rules, Table, grow, leaves_of, room_for, trimmed
from core.models.trees.storage import Trees
from core.models.trees.tree import depth_setting
from core.runtime.cancellation import pause
from core.runtime.compiling import jit
from core.spec import Int, Real, setting
from core.views import Facts, SizedRows, View

GOING, PERFECT, NO_BETTER_THAN_CHANCE = range(3)


class AdaBoost(Boosting, title="AdaBoost"):
    """Small trees in turn, each paying more heed to the points that the ones before got wrong."""

    tasks = ("classification",)

    kind: Literal["adaboost"] = "adaboost"
    rounds: Int = rounds_setting(50)
    max_depth: Int | None = depth_setting(1, most=6)
    learning_rate: Real = setting(
        1.0,
        "Learning rate",
        "Multiplies each tree's say.",
        within=(1e-6, 100),
        slider=(0.01, 2),
        log=True,
        effect="other",
    )

    def timeline(self, shape: Shape) -> range:
        return range(1, self.rounds + 1)

    def trees_a_round(self, shape: Shape) -> int:
        return 1

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        table, rules, stride = Table.of(data), self.rules(data), self.stride(data.shape)
        weights, says, errors = data.weights / data.weights.sum(), np.zeros(self.rounds), np.zeros(self.rounds)
        parts: list[Trees] = []
        done, outcome = 0, GOING
        for stop in run.until(self.rounds, first=1):
            while done < stop and outcome == GOING:
                pause()
                count = min(stride, stop - done)
                trees, outcome = _boost(table, rules, self.learning_rate, weights, says, errors, done, count)
                done += len(trees.roots) - 1
                parts.append(trees)
            vote = WeightedVote(tuple(parts), data, says[:done], errors[:done], weights.copy())
            if outcome != GOING:
                yield Step(
                    done + (outcome != PERFECT), vote, "done", (self._why_it_stopped(outcome, done, data.classes),)
                )
                return
            yield Step(done, vote, status_at(done, self.rounds))

    def _why_it_stopped(self, outcome: int, done: int, classes: int) -> str:
        learner = "stump" if self.max_depth == 1 else "tree"
        if outcome == PERFECT:
            return f"The {learner} of round {done} gets every training point right, so boosting stopped there."
        return (
            f"No {learner} beats chance ({1 - 1 / classes:.0%} weighted error) in round {done + 1}, so boosting "
            "stopped. Try more depth."
        )


@jit
def _boost(
    table: Table, rules: Rules, rate: float, weights: Floats, says: Floats, errors: Floats, done: int, count: int
) -> tuple[Trees, int]:
    """Up to `count` more rounds. A tree that is no better than chance is not kept."""
    trees, classes = room_for(count, table, rules.max_depth), table.classes
    wrong = np.empty(len(weights), np.bool_)
    for index in range(count):
        grow(trees, index, table, weights, rules, index)
        nodes = range(trees.roots[index], trees.roots[index + 1])
        for node in nodes:  # A leaf gives its whole vote to its heaviest class.
            heaviest = trees.value[node].argmax()
            for k in range(classes):
                trees.value[node, k] = k == heaviest
        error = 0.0
        for i, leaf in enumerate(leaves_of(trees, index, table.columns)):
            wrong[i] = trees.value[leaf, int(table.y[i])] == 0
            error += weights[i] * wrong[i]
        if error >= 1 - 1 / classes - 1e-12:
            return trimmed(trees, index), NO_BETTER_THAN_CHANCE
        # With no error the say is infinite. Any that outvotes all the earlier trees predicts the same.
        say = rate * np.log((1 - error) / error * (classes - 1)) if error else 10 + says[: done + index].sum()
        says[done + index], errors[done + index] = say, error
        for node in nodes:
            for k in range(classes):
                trees.value[node, k] *= say
        if not error:
            return trimmed(trees, index + 1), PERFECT
        # Shrinking the right points' weights is the same as growing the wrong ones', and cannot overflow.
        shrink = np.exp(-say)
        total = error + (1 - error) * shrink
        for i in range(len(weights)):
            weights[i] = max(weights[i] * (1.0 if wrong[i] else shrink) / total, 1e-100)
    return trimmed(trees, count), GOING


@dataclass(frozen=True)
class AdaBoostDetails:
    members: int
    weights: Vector
    """Each member's say, alpha."""
    errors: Vector
    """Each member's weighted error on the points as they were weighted for it."""
    kind: Literal["adaboost"] = "adaboost"


class WeightedVote(Boosted):
    scale = "logit"

    def __init__(self, parts: tuple[Trees, ...], data: Data, says: Floats, errors: Floats, weights: Floats) -> None:
        self.parts, self.data, self.outputs = parts, data, data.classes
        self.says, self.errors, self.weights = says, errors, weights

    def finish(self, total: Floats) -> Floats:
        return total.copy()

    def details(self) -> AdaBoostDetails:
        return AdaBoostDetails(len(self.says), self.says, self.errors)

    def views(self) -> list[View]:
        facts = {"Trees": f"{len(self.says):,}"}
        if len(self.says):
            facts |= {"Newest tree's weighted error": f"{self.errors[-1]:.1%}", "Its say": f"{self.says[-1]:.3g}"}
        sizes = SizedRows("Area: next weight", self.data.rows, self.weights * len(self.weights))
        return [Facts(facts), sizes, *self.newest_cuts()]
